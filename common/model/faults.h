// From cells to faults: the failures that share a rule and a region of the inputs.
#pragma once

#include "common/model/cells.h"
#include "common/model/explanation.h"

// The sum of neighbouring cells.
typedef Cell Fault;

// NULL if it has none, or there is no fault.
static inline const Explanation *fault_explanation(const Fault *fault) {
    return fault ? fault->example->explanation : NULL;
}

// A few for each rule, in the order of their examples. Cells of different known regions stay apart. `cells`
// may be NULL, and may be faults. Free the result.
GArray *faults_of(const GArray *cells);

// Whether two faults, perhaps of different cases, break one rule in much the same region.
bool faults_are_alike(const Fault *one, const Fault *other);

// The gaps between two regions of one function's calls, summed over the arguments. It is 0 if they overlap.
double binades_apart(const Region *one, const Region *other);

// The region in which other inputs may be expected to show the same fault: wider than where it was seen, by
// more the fewer failures there were, and with round ends.
Region fault_reach(const Fault *fault);

// Other inputs find a larger error, so a ceiling leaves room, and more of it above few failures. The format
// of the result has this precision.
double error_ceiling(double largest, uint64_t count, int precision);
