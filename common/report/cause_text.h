// The words for a cause and its faults, which the summary and the page share. Free each.
#pragma once

#include "common/model/causes.h"

// Such as "sin|cos.float ldexp.float|double and 3 more functions". `cases` are of CaseResult.
char *function_names_text(const GPtrArray *cases);

// The same for those that have the cause's faults, with the first fault's first.
char *cause_names_text(const Cause *cause);

// Such as "ulp-budget, up to 5.2 ulp: wrong for x > 100".
char *function_fault_text(const FunctionFault *joined);

// In a few words, such as "51 faults with -cl-denorms-are-zero".
char *cause_title(const Cause *cause);

// What holds of all its faults or, where they differ, its title and then the first fault.
char *cause_text(const Cause *cause);
