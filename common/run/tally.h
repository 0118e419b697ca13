// What is known of one case. Merging is associative and commutative, so threads, shards and resumed runs all
// end with the same tally.
#pragma once

#include "reference/rules.h"
#include "reference/types.h"

enum { EXACT_TEXT_SIZE = 48, NOTE_SIZE = 160, HISTOGRAM_BUCKETS = 16, PLANE_SIDE = 16 };

typedef struct {
    Type type;
    uint64_t bits;
} Value;

// One call, with all that a report says of it.
typedef struct {
    bool present;
    bool failed;
    bool fails_alone; // --at shows it again; otherwise it needs its chunk.
    bool intermittent;
    Rule rule;
    uint64_t order; // Its place among the case's inputs.
    uint64_t seed, chunk, chunk_inputs, lane;
    uint32_t arity, output_count;
    Value arguments[MAX_ARGUMENTS], got[MAX_OUTPUTS], want[MAX_OUTPUTS];
    double error; // In ulps; NaN for an integer result.
    Bound bound;
    char exact[EXACT_TEXT_SIZE];
    char note[NOTE_SIZE];
} Finding;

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
    Finding only; // The call of --at, right or wrong.
    Finding first[RULE_COUNT];
} Tally;

// What a finding must beat to enter a tally.
typedef struct {
    int64_t rank; // Negative while there is no worst.
    uint64_t order;
    uint64_t first_order[RULE_COUNT];
} Standing;

uint64_t tally_failures(const Tally *tally);
void tally_merge(Tally *into, const Tally *other);
Standing tally_standing(const Tally *tally);

// Counts a failure, and keeps it if it is the earliest of its rule.
void tally_add_failure(Tally *tally, const Finding *finding);

#define NEGLIGIBLE_ERROR 0x1p-7

// Errors that agree to 16 bits rank equal, and so do all under 2^-7 ulp; a failure wins a tie, and then the
// earlier input. The screen can then dismiss nearly every tie without MPFR.
int64_t error_rank(double error, bool failed);
bool outranks(int64_t rank, uint64_t order, const Standing *standing);

// A passing result at `order` or later cannot outrank the standing if its error is under this.
double error_to_outrank(const Standing *standing, uint64_t order);
