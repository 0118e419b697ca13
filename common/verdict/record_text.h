// The [record] section: the runs that made it, and a line for each function and type that failed in them.
//
//     run.1=--seed=1 sin.float
//     sin.float=strict.buffer.v2|v4 3680 5d1c0e7a99b2 7b36f6c9, noopt.buffer.v8 crash
//
// The numbers are those of a CaseRecord.
#pragma once

#include "common/model/expectation.h"
#include "common/verdict/sections.h"

// The digits of a digest that a file has.
#define RECORDED_DIGEST_MASK ((UINT64_C(1) << 48) - 1)

// An empty table of CaseRecord by case name, which frees both.
GHashTable *case_records_new(void);

// Adds to both. Quits on a line that is damaged.
void record_read(const Section *section, GArray *runs, GHashTable *records);

// The lines after the section's name. Free them.
char *record_lines(const GArray *runs, GHashTable *records);
