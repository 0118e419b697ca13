// The command line.
#pragma once

#include "common/report/outputs.h"
#include "common/run/selection.h"

typedef struct {
    Selection selection;
    bool list, list_devices, fail_fast;
    const char *device, *impl, *build_options;
    ScreenPlace screen;
    double max_ulp, timeout_seconds, time_limit_seconds;
    Outputs outputs;
} Options;

// Quits on bad usage, and after --help and --version. The result points into argv.
Options options_parse(int argc, char **argv);
void options_free(Options *options);

// How the user started this program, for the commands that it prints.
const char *program_name(void);
