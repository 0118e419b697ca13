// What a tally keeps of single calls.
#pragma once

#include "common/check/checker.h"
#include "reference/judge.h"

#define UNWRITTEN_VERDICT \
    ((Verdict){JUDGED_FAIL, RULE_UNWRITTEN, OBSERVED_NOTHING, DOUBLE_INFINITY, DOUBLE_INFINITY})

// All but the note and the witness, which depend on how the call was made.
Finding describe_call(const Chunk *chunk, Width width, size_t lane, const Truths *exact, Verdict verdict);
