// Kernels as people read them.
#pragma once

#include "common/catalog/engine.h"

// What the group's kernels start with, and then the text with ulpgate's macros expanded and a line for each
// statement. A host without cpp gets the text as it is. Free it.
char *plain_source(Group group, const Settings *settings, const char *text);
