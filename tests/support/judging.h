// The judge, with a check that the quicker ways to a verdict agree with it.
#pragma once

#include "reference/judge.h"

// The verdict by the reference. Fails the test if the screen decides otherwise, or if the scan would clear a
// result that fails, is observed, or has a larger error than the scan saw.
Verdict judge_every_way(const Subject *subject, Arguments in, const Truths *exact, const uint64_t *got);
