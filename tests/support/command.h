// Running the built command as a user would, on PoCL unless OCL_ICD_VENDORS says otherwise.
#pragma once

#include "tests/support/json.h"
#include "tests/support/testing.h"

typedef struct {
    int exit_code; // 128 plus the signal if it was killed.
    char *out, *err;
    json_t *report; // NULL if none was written.
} Ran;

void ran_clear(Ran *ran);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ran, ran_clear)

// Runs a line of sh in the scratch folder, with build/bin first on PATH and SOURCE_DIR set. Afterwards
// `report` is report.json there, if the line wrote it.
Ran run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The same for "ulpgate --json=report.json" followed by these words. Faults are explained only if they ask.
Ran run_ulpgate(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Runs the words of a "replay" array.
Ran run_replay(const json_t *replay);

// A folder of this test program's own, removed when it exits.
const char *scratch_folder(void);
void write_scratch_file(const char *name, const char *contents);

// Fails the test if the report has no such case.
const json_t *case_of(const Ran *ran, const char *id);

void check_exit(const Ran *ran, int expected);
void check_status(const Ran *ran, const char *id, const char *expected);
