// Making or updating an expectation file.
#pragma once

#include "common/verdict/expectations.h"

// The results are of a complete run, with the expectations applied. The text is that of the `earlier` file
// that `path` names, or else of all of them, with new lines for the cases that they no longer describe. Free
// it.
char *expectations_text(const RunResults *results, const Expectations *earlier, const char *path);
