// From the failures that no entry lists to the scopes that will: few, and each no wider than what was seen
// calls for. One driver's bug shows in many modes, forms and widths, and those become one draft.
#pragma once

#include "common/catalog/catalog.h"
#include "common/model/results.h"

typedef struct {
    const CaseResult *result;
    const Fault *fault; // NULL for a halt.
    Halt halt;
    bool varies;
} Unlisted;

enum { MODE_AXIS, FORM_AXIS, WIDTH_AXIS, CASE_AXES };

// Cases of one function and type: those whose mode, form and width are each in its mask.
typedef struct {
    uint32_t masks[CASE_AXES];
} CaseBox;

typedef struct {
    Group group;     // Its function and type.
    CaseBox seen;    // The least box round the cases that failed so.
    CaseBox listed;  // With the cases that were not run, where they would likely fail too.
    Unlisted first;  // In the plainest case.
    Fault sum;       // Of all its faults. The example is borrowed.
    GArray *members; // Of Unlisted.
} Draft;

// `unlisted` is in the order of the results' cases, and so are the drafts. Free them.
GArray *drafts_of(const RunResults *results, const GArray *unlisted);

// What follows the function and type in a pattern for the box, as in ".ftz.v1|v4". Free it.
char *case_box_text(Group group, CaseBox box);
