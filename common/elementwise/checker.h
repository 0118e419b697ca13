// Turns blocks of results into tallies: the scans first, then the judge with the screen's values, then with
// MPFR's. Widths whose results are the same are checked once.
#pragma once

#include "common/elementwise/layout.h"

typedef struct Checker Checker;

// The output of the same launches with SECOND_POISON.
typedef const uint8_t *RunAgain(void *context);

// The job, the layout and the tallies must outlive it.
Checker *checker_new(const Job *job, const Layout *layout, Tally *tallies, RunAgain *run_again,
                     void *context);

// Completes the tallies, and frees it. The buffers that it has checked must still be there.
void checker_finish(Checker *checker);

// The largest error in a block, whether or not it passed; 0 if there is none.
typedef struct {
    double error;
    Arguments in;
} Peak;

// Checks the block that starts at this lane of buffers with the checker's layout. `peak` may be NULL.
void checker_check(Checker *checker, const uint8_t *input, const uint8_t *output, size_t first_lane,
                   Peak *peak);

// From now on, lane i of those buffers stands for input places[i] of the chunk. They are the device screen's
// suspects, so the checker counts no inputs and samples no errors.
void checker_set_places(Checker *checker, const uint32_t *places);

// The errors under which a result can neither fail nor be the largest, by the standings so far.
double clearing_limit(const Subject *subject, const Standing *standings, uint32_t widths, Bound bound,
                      uint64_t order);
