// Reduces a failing call to the least that still shows its fault, and notes what could not be taken away.
#pragma once

#include "common/explain/elementwise/variation.h"
#include "common/explain/values.h"

typedef struct {
    Trials *trials;
    Variation variation; // The smallest so far,
    Attempt attempt;     // and what it gave. That is not WRONG if no plain kernel shows the fault.
    double least_error;  // A simpler value must show the fault about as plainly.
    Texts *conditions;   // Such as "with a literal NaN". Each was tried without.
    uint32_t wrong_widths, right_widths;
} Shrinking;

// The call of a finding in this case, as its witness has it, with one work-item.
Variation variation_of(Trials *trials, Group group, Width width, const Finding *finding);

// Values stay within `seen`, so that they are the same fault's. `right_widths` are known to lack it.
Shrinking shrink(Trials *trials, const Unexplained *unexplained, const Finding *finding,
                 uint32_t right_widths);

// Whether the variation breaks the same rule.
Showing shrinking_try(const Shrinking *shrinking, const Variation *variation);

// The same at another width, whose answer it notes.
Showing shrinking_try_width(Shrinking *shrinking, Width width);

// The lanes whose arguments are not the judged lane's.
uint32_t other_lanes(const Variation *variation);

// The arguments of the first of those or, without any, of the judged lane.
const Arguments *first_other(const Variation *variation);

// A least error for a search of a range.
#define ANY_ERROR (-1.0)

// Some lanes of one argument.
typedef struct {
    const Shrinking *shrinking;
    uint32_t lanes;
    size_t position;
    double least_error;
} Varied;

Axis axis_of(const Varied *varied);

// Variations that differ from the smallest only in their lanes. All are unsettled if its launch is large.
void shrinking_try_many(const Shrinking *shrinking, const Variation *variations, size_t count,
                        double least_error, Showing *showings);
