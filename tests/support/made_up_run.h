// Whole runs with no driver: the real plan, inputs, checker and gate, round results that the test computes.
#pragma once

#include "common/verdict/expectations.h"

// What a made-up driver gives for one lane of a case of rotate.uint or floor.float. `right` is the right
// result.
typedef uint32_t Implementation(const void *context, const char *case_name, Arguments in, uint32_t right);

typedef struct {
    const char *patterns; // With blanks between them.
    uint64_t seed, inputs;
    Implementation *implementation;
    const void *context;
    // Unless NULL, it gets a hash of all the results on recorded inputs.
    uint64_t *recorded_outputs;
} MadeUpRun;

// Of a file named known.txt with this text; none for NULL. Free them.
Expectations *expectations_of_text(const char *text);

// The results have no verdict yet. Free them.
RunResults *made_up_results(const MadeUpRun *run, const Expectations *expectations);

// The file after an update by this run. `text` may be NULL. Free it.
char *made_up_update(const MadeUpRun *run, const char *text);

// The exit code of a gate, and in `said` its reasons, errors and statuses. That may be NULL. Free it.
ExitCode made_up_gate(const MadeUpRun *run, const char *text, char **said);
