// What running variations of a fault on the device has shown.
#pragma once

#include "common/model/finding.h"

typedef struct Reproducer Reproducer;

// Faults in several cases share one where they were found to be the same fault.
struct Explanation {
    const char *sentence; // Such as "wrong only with a literal NaN".
    // The simplest call that shows it in a plain kernel, if `present`, and the case that makes such calls.
    // Its witness is tried only if that case's own kernel shows it too.
    Finding smallest;
    const char *case_id;
    const Reproducer *reproducer; // Of the smallest. NULL in a stored report.
};

// A copy that lives as long as the program, as texts do.
Explanation *kept_explanation(Explanation explanation);
