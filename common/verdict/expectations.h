// The --expect files, and what they say of each case.
#pragma once

#include "common/plan/selection.h"
#include "common/verdict/entry_text.h"
#include "common/verdict/head.h"

typedef struct {
    const char *path;
    Head head;
    GPtrArray *sections;
    GHashTable *entries; // A WrittenEntry by its Section.
} ExpectationFile;

typedef struct {
    Texts *texts;        // Pairs of a path and that file's text.
    GPtrArray *files;    // Of ExpectationFile.
    GArray *runs;        // Of RecordedRun, from all the records. A later file's come first.
    GHashTable *records; // A CaseRecord by case name, for those that failed.
    GHashTable *by_case; // An Expectation by case name.
    GHashTable *nearby;  // By a name such as "sin.float", a GArray of the Scopes of all its cases.
    Texts *idle;         // Advice on each pattern that matches no case.
} Expectations;

// With no path, it expects nothing. Both quit on a bad file, naming the line.
Expectations *expectations_load(const GPtrArray *paths);
Expectations *expectations_from_texts(const Texts *texts);

// Those that the parts of a merged run were given.
Expectations *expectations_of_parts(const RunResults *results);

void expectations_free(Expectations *expectations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expectations, expectations_free)

// NULL for a case that no file names.
static inline const Expectation *expectation_of(const Expectations *expectations, const char *case_name) {
    return g_hash_table_lookup(expectations->by_case, case_name);
}

// Has the plan run the recorded inputs and the entries' calls, and leave out the cases to skip.
void expectations_guide(const Expectations *expectations, Selection *selection);

// Quits if a file is for another device or route. Notes in the run what its device has lost of the one that
// they record.
void expectations_check_device(const Expectations *expectations, RunResults *results);

// The names of the cases that match any of the patterns, but for the entry's exceptions. Free them.
Texts *entry_cases(const WrittenEntry *written, const Texts *patterns);
