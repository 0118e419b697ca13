// The command line.
#pragma once

#include "common/impl/sources.h"
#include "common/plan/selection.h"

// Paths, or NULL.
typedef struct {
    const char *json, *junit, *html, *failures, *repro;
} Outputs;

typedef struct {
    Selection selection;
    bool list, list_devices, dry_run, fail_fast, has_timeout, verbose;
    const char *device, *build_options, *translator;
    GPtrArray *impl; // Of paths.
    Sources sources;
    ScreenPlace screen;
    Route route;
    double max_ulp, budget, timeout_seconds, time_limit_seconds;
    double explain_seconds; // NaN for the default.
    Outputs outputs;
    GPtrArray *expect; // Of paths.
    GPtrArray *parts;  // The files of --merge; NULL without it.
    const char *write_expect, *baseline, *resume, *cts_results;
    int64_t local_rank; // Negative without --shard auto.
    GStringChunk *made; // Holds the texts that are not in argv.
} Options;

// Also reads the --impl files and settles the paths: see paths.h. Quits on bad usage, and after --help and
// --version. The result points into argv.
Options options_parse(int argc, char **argv);
void options_free(Options *options);

// How the user started this program, for the commands that it prints.
const char *program_name(void);
