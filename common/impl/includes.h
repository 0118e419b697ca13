// A user's OpenCL C with its headers written into it. Every conditional stays, for the driver to decide, so a
// header is written in wherever it is named. One that is not found is left to the driver, which has its own.
#pragma once

#include "common/impl/preprocessor_options.h"

// The headers of -include, and then the file, which may be NULL. Adds the path of each file that it reads to
// `read`. Quits if one cannot be read. Free the result.
char *source_with_headers(const char *path, const PreprocessorOptions *options, GPtrArray *read);
