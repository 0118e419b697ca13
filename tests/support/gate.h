// What the tests of expectations, baselines, parts and resuming share.
#pragma once

#include "tests/support/icd.h"

#define POW_V1 "pow.float.strict.buffer.v1"
#define POW_V4 "pow.float.strict.buffer.v4"

// In terms of a planted pow's arguments and result: many inputs, and no special value among them.
#define OFTEN "x > 2.1f && x < 2.4f && r > 1.1f && r < 1e30f"

// Writes an --impl file whose float pow runs this statement on r, the driver's result for x and y.
void plant_pow(const char *name, const char *statement);

// Plants these, each named for what it does OFTEN: right.cl, off-5.cl, off-20.cl, off-50.cl and
// off-20-nan.cl.
int plant_usual_faults(void **state);

// Runs a line of sh that must end with this exit code and print this on one stream or the other.
void check_says(int exit_code, const char *part, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Fails the test unless the two reports have the very same cases and exit code.
void check_same_cases(const Ran *ran, const Ran *other);

// Deletes the members of a case that come of a sample of its errors, as a screen measures them.
void drop_samples(json_t *item);

// Reads a report in the scratch folder, sets or, for NULL, deletes a member of its first case, and saves it.
void spoil_first_case(const char *name, const char *new_name, const char *key, const char *json);
