// What is known of one case. Merging is associative and commutative, so threads, shards and resumed runs all
// end with the same tally.
#pragma once

#include "common/model/cells.h"
#include "common/model/failing_inputs.h"
#include "common/model/plot.h"

enum { HISTOGRAM_BUCKETS = 16, PLANE_SIDE = 16 };

typedef struct {
    uint64_t chunks, inputs;
    uint64_t nontrivial; // Inputs whose result is other than 0, 1, -1, inf and NaN.
    uint64_t broken[RULE_COUNT];
    double most_error[RULE_COUNT]; // Of each rule's failures; may be infinite.
    uint64_t observed[OBSERVATION_COUNT];
    // From a sample of the inputs. Bucket b holds errors up to 2^(b - 1) ulp, and the last all larger ones.
    uint64_t histogram[HISTOGRAM_BUCKETS];
    uint8_t plane[PLANE_SIDE][PLANE_SIDE]; // One more than the largest bucket seen in each region.
    Finding worst;
    Finding only;           // The call of --at, right or wrong.
    uint32_t inputs_digest; // Of the recorded inputs. It tells whether a record is of the same values.
    GArray *cells;          // Settled, or NULL while nothing has failed.
    Plot *plot;             // Or NULL.
    GArray *failing;        // For --failures: settled, or NULL.
} Tally;

// What a result must beat to be the worst.
typedef struct {
    int64_t rank; // Negative while there is no worst.
    uint64_t order;
} WorstSoFar;

uint64_t tally_failures(const Tally *tally);
void tally_merge(Tally *into, const Tally *other);
WorstSoFar tally_worst_so_far(const Tally *tally);

// Frees what it holds, and zeroes it.
void tally_clear(Tally *tally);

// For failures that have no region, as a generator's have not. `finding` is the earliest of them, and
// `digest` the sum of wrong_call_digest over them all.
void tally_add_failures(Tally *tally, const Finding *finding, uint64_t count, uint64_t digest);

// Between processes of one program. Unpacking merges into the tally, and returns the end of what it read.
void tally_pack(const Tally *tally, GByteArray *bytes);
const uint8_t *tally_unpack(const uint8_t *bytes, Tally *into);

#define NEGLIGIBLE_ERROR 0x1p-7

// Errors that agree to 16 bits rank equal, and so do all under 2^-7 ulp; a failure wins a tie, and then the
// earlier input. The screen can then dismiss nearly every tie without MPFR.
int64_t error_rank(double error, bool failed);
bool outranks(int64_t rank, uint64_t order, const WorstSoFar *so_far);
bool worst_has_failed(const WorstSoFar *so_far);

// A passing result at `order` or later cannot outrank the worst so far if its error is under this. Nor can a
// failure, if the order is 0 or the worst has failed too.
double error_to_outrank(const WorstSoFar *so_far, uint64_t order);
