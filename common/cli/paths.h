// The files that a command reads and writes. Files are compared by what they are, whatever their names.
#pragma once

#include "common/cli/options.h"

// Quits if an output would replace an input or another output. If a report goes to standard output, the text
// for people goes to standard error from then on. Call it before anything is printed or written.
void paths_settle(const Options *options);

// Of the outputs that paths_settle permits, this holds only for updates: --write-expect of an --expect file,
// and --json of the --baseline.
bool paths_is_input(const Options *options, const char *path);
