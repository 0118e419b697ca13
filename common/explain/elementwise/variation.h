// A failing call, varied, in a kernel as plain as a person would write.
#pragma once

#include "common/engines/elementwise/variant.h"
#include "common/explain/trials.h"
#include "reference/judge.h"

typedef struct {
    Group group;
    Width width;
    const char *build_options; // The user's.
    uint32_t composition;
    Arguments lanes[MAX_LANES];
    uint32_t lane; // The one that is judged.
    // The kernel's calls, which differ in their literals or narrowing, and the one that is judged.
    Literal calls[BLOCK_ROWS];
    uint32_t call_count, call;
    uint32_t work_items, local_size; // All have the same arguments.
} Variation;

static inline uint32_t variation_literals(const Variation *variation) {
    return variation->calls[variation->call].positions;
}

// It sets the build options of the trials, which then suit the variation.
Variant variation_variant(Trials *trials, const Variation *variation);

// What the judged call gets in this lane, where a scalar is the judged lane's and a literal is the call's.
Arguments variation_arguments(const Variation *variation, const Variant *variant, uint32_t lane);

typedef struct {
    Showing showing;
    Verdict verdict;
    uint64_t got[MAX_OUTPUTS];
} Attempt;

// Runs variations that differ only in their lanes. Each of several must be one whole work-group.
void variations_run(Trials *trials, const Variation *variations, size_t count, Attempt *attempts);

// For one that was wrong: fills in the smallest call and its reproducer.
void variation_describe(Trials *trials, const Variation *variation, const Attempt *attempt,
                        Explanation *explanation);
