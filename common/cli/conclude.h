// The end of a command: the gate, the files that the user asked for, and the summary.
#pragma once

#include "common/cli/options.h"
#include "common/plan/plan.h"
#include "common/verdict/expectations.h"

// The command, with the files that it names read before anything runs.
typedef struct {
    char **words;
    Options options;
    Expectations *expectations;
    RunResults *baseline; // Or NULL.
} Command;

// Quits if an output could not be written.
void require_outputs(const Options *options);

// `plan` is NULL after a merge.
ExitCode conclude(const Command *command, RunResults *results, const Plan *plan);

// So that no earlier run's report is taken for this one's, each is replaced by one that has no verdict, for
// this reason. Before a run, that is only done to the files that are there.
void write_no_verdict(const Command *command, const char *reason, bool is_final);
