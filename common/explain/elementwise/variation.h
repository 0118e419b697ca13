// A variation is one call of an element-wise function, with all that decides how it is compiled and launched.
// Explaining a fault is changing one thing at a time in the failing call, and trying each variation.
#pragma once

#include "common/engines/elementwise/variant.h"
#include "common/explain/trials.h"
#include "common/model/witness.h"

typedef struct {
    Group group;
    Width width;
    // The call. All MAX_LANES are given, so that it suits any width. With no launch shape, one work-item
    // makes it; otherwise all make it with the same arguments.
    Witness witness;
    uint32_t lane;            // The one that is judged.
    uint64_t dropped_options; // Bit i leaves out word i of the user's build options.
    // A compiler's fault may need the other calls of the test's kernel, which have other literals. The judged
    // call takes the place `call` among them.
    Literal page[BLOCK_ROWS];
    uint32_t call_count, call;
    const Expectation *origin; // Of the case that failed, or NULL.
} Variation;

// The call of a finding in the fault's case, alone in its kernel and made by one work-item.
Variation variation_of(const Unexplained *unexplained, const Finding *finding);

bool same_variation(const Variation *one, const Variation *other);

// Replaces the lanes with the witness's, and judges the first.
void variation_take_lanes(Variation *variation, const Witness *witness);

// Gives an argument this value in a set of lanes.
void variation_set_value(Variation *variation, uint32_t lanes, size_t position, uint64_t bits);

static inline Arguments judged_arguments(const Variation *variation) {
    return variation->witness.lanes[variation->lane];
}

// The set of lanes whose arguments are not the judged lane's.
uint32_t other_lanes(const Variation *variation);

// The arguments of the first of those or, without any, of the judged lane.
Arguments other_arguments(const Variation *variation);

// The set of lanes that change together when this argument of the judged lane is varied: all, unless the
// other lanes differ in it.
uint32_t own_lanes(const Variation *variation, size_t position);

// The literals of one of the kernel's calls.
Literal variation_call(const Variation *variation, uint32_t call);

Launch variation_launch(const Variation *variation);

// It also sets the build options of the trials to the variation's.
Variant variation_variant(Trials *trials, const Variation *variation);

// What the judged call gets in this lane. A scalar or a literal has one value, which is the judged lane's.
Arguments variation_arguments(const Variation *variation, const Variant *variant, uint32_t lane);

// The call as a report gives it, in as few lanes as say the same.
Witness variation_witness(const Variation *variation, const Variant *variant);
