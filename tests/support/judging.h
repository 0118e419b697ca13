// The judge, with a check that the screen leads it to the same verdict.
#pragma once

#include "reference/judge.h"

// The verdict by the reference. Fails the test if the judge decides otherwise from the screen's values.
Verdict judge_every_way(const Subject *subject, Arguments in, const Truths *exact, const uint64_t *got);

// "pass", "undefined", or the name of the rule broken or the observation made.
const char *verdict_name(Verdict verdict);

// Reads "ARGUMENTS = RESULTS", with blanks between the values.
void read_call(const Subject *subject, const char *text, Arguments *in, uint64_t got[MAX_OUTPUTS]);
