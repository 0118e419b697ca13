// From cells to faults: the failures that share a rule and a region of the inputs.
#pragma once

#include "common/model/cells.h"

// The sum of neighbouring cells.
typedef Cell Fault;

// A few for each rule, in the order of their examples. Cells of different known regions stay apart. `cells`
// may be NULL, and may be faults. Free the result.
GArray *faults_of(const GArray *cells);

// The region in which other inputs may be expected to show the same fault: wider than where it was seen, by
// more the fewer failures there were, and with round ends.
Region fault_reach(const Fault *fault);
