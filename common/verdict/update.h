// Making or updating an expectation file. An update adds entries, removes those whose faults are gone, and
// renews the record of the cases that were run. It never widens an entry, nor changes what the user wrote.
#pragma once

#include "common/verdict/expectations.h"

// The cases whose records an update would change. They are worth a second run, to see whether their results
// vary. The set has the cases' names. Free it.
GHashTable *cases_to_run_again(const RunResults *results);

// The results are of a complete run, and have the verdict of `earlier`. `again` is that second run, or NULL.
// The text is the next version of the file that `path` names or, if `earlier` has no such file, of all its
// files as one. The results get a notice of what only an update of another file can accept. Free the text.
char *expectations_text(RunResults *results, const RunResults *again, const Expectations *earlier,
                        const char *path);
