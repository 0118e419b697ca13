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

// A fault with fewer failures may reach well beyond them.
enum { WELL_SEEN_COUNT = 1024 };

// A few for each rule, in the order of their examples. Cells of different known regions stay apart. `cells`
// may be NULL, and may be faults. Free the result.
GArray *faults_of(const GArray *cells);

// Whether other inputs may show it even outside its reach: it had few failures, it depends on other lanes, or
// it has an end in a wide range of one of several arguments, where that may only be the end of what was tried
// together.
bool fault_may_stray(const Fault *fault);

// The region in which other inputs may be expected to show the same fault: wider than where it was seen, by
// more the fewer failures there were, and with round ends.
Region fault_reach(const Fault *fault);
