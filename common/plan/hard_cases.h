// Inputs that have shown a fault on some driver. Every level runs them: see hard-cases.txt.
#pragma once

#include "common/plan/plan.h"

enum { MOST_HARD_CASE_BYTES = 1 << 20 };

// For --hard-cases, in place of a file.
#define NO_HARD_CASES "none"

// Reads the file, or the built-in one if the path is NULL. Quits if a line is wrong.
HardCases *hard_cases_load(const char *path);
void hard_cases_free(HardCases *cases);

// Of the calls alone, so that a comment does not change it.
const char *hard_cases_digest(const HardCases *cases);

// Gives the group a segment of the hard cases of its function and type that lie in the ranges, if it has any.
void add_hard_cases(const Plan *plan, PlannedGroup *planned, const Range ranges[MAX_ARGUMENTS]);

// For Settings.expressions.
const char *hard_expressions(const HardCases *cases);
