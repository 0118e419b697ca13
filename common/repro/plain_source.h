// A job's OpenCL C source for a person to read.
#pragma once

#include "common/catalog/engine.h"

// job_source with the templates' macros expanded, so that the compiler still sees the same code. An --impl
// file stays as it was written. Free it.
char *job_plain_source(const Job *job);
