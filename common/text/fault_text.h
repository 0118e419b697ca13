// A fault in one sentence.
#pragma once

#include "common/model/faults.h"

// Where the fault's failures were seen, as in "where 0x1p+0 <= x <= 0x1.8p+0". Free it.
char *fault_region_text(const Fault *fault);

// Its explanation or, without one, where it was seen.
const char *fault_sentence(const Fault *fault);

// Its name in brackets, and its link if it has one. Free it.
char *entry_title(const Entry *entry);
