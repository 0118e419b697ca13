// The signals that ask a run to stop and report what it has.
#pragma once

#include <signal.h>

// Returns where the signal's number will be. One that was ignored at the start, as under nohup, stays so.
const volatile sig_atomic_t *catch_interrupts(void);
