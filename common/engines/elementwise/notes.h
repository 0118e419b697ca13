// What a finding's rule and values leave unsaid.
#pragma once

#include "common/engines/elementwise/variant.h"

// Says how each of the tally's findings was called, and explains the failures.
void add_notes(const Job *job, const Variant *variant, Tally *tally);

// The same for one finding, from its witness.
void note_call(const Variant *variant, Finding *finding);

void explain_failure(const Subject *subject, Arguments in, GString *note);

// For a function of whole vectors: adds the other lanes of each call, without which a finding tells nothing.
void note_whole_calls(const Variant *variant, Width width, const Arguments *call_inputs, Tally *tally);
