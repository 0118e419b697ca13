// Few patterns for many cases.
#pragma once

#include "common/run/selection.h"

// A text to free, or NULL.
typedef char *DescribeCase(void *context, Group group, Width width);

// Lines of "pattern,text", in catalog order. Each pattern matches only cases that have that very text, and
// every case that has a text is matched. Free it.
char *cover_catalog(DescribeCase *describe, void *context);
