// What a tally keeps of single calls.
#pragma once

#include "common/elementwise/variant.h"
#include "reference/judge.h"

typedef struct {
    Arguments in;
    const uint64_t *got;
    const Truths *exact;
    Verdict verdict;
} Call;

// `lane` is the call's place in the chunk.
Finding describe_call(const Job *job, const Variant *variant, Width width, uint64_t lane, Call call);

// Marks the error on the input plane and, for a sampled input, counts it in the histogram.
void chart_error(Tally *tallies, uint32_t widths, const Subject *subject, const Arguments *in, double error,
                 bool sampled);

// As --at takes them. Free it.
char *arguments_text(const Subject *subject, Arguments in);
