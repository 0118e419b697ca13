// One call, with all that a report says of it.
#pragma once

#include "reference/rules.h"
#include "reference/types.h"

enum { EXACT_TEXT_SIZE = 48, NOTE_SIZE = 320, EXPRESSION_SIZE = 512, MAX_LANES = 16 };

typedef struct {
    Type type;
    uint64_t bits;
} Value;

// A call that shows a fault, by its values alone, so that it outlives any change to the input families.
typedef struct {
    uint32_t lane_count; // 0 if there is none. The last lane given fills the rest of the vector.
    Arguments lanes[MAX_LANES];
    uint32_t literal_positions;      // The arguments that are written as literals.
    Narrowing narrowing;             // Of the arguments, in the narrow form.
    uint32_t composition;            // Of the function's compositions, from 1; 0 for the plain call.
    bool padded;                     // Width 3 as a type in memory.
    uint32_t work_items, local_size; // A launch shape; 0 for the usual one.
} Witness;

typedef struct Explanation Explanation;

// An order has a segment's number in its top byte, and the input's place in that segment in its low 48 bits.
// The byte between tells apart the segments of one number that the expectations add.
#define ORDER_REPEAT_BITS (UINT64_C(0xff) << 48)

typedef struct {
    bool present;
    bool failed;
    bool fails_alone; // --at shows it again; otherwise it needs its chunk.
    bool intermittent;
    bool beside_undefined; // Another lane of its vector is outside the function's stated domain.
    Rule rule;
    uint64_t order; // Its place among the case's inputs.
    uint64_t seed, chunk, chunk_inputs, lane;
    uint32_t arity, output_count;
    Value arguments[MAX_ARGUMENTS], got[MAX_OUTPUTS], want[MAX_OUTPUTS];
    double error; // In ulps; NaN for an integer result.
    char exact[EXACT_TEXT_SIZE], budget[EXACT_TEXT_SIZE];
    char note[NOTE_SIZE];
    // What is called, as --expression spells it, with the arguments for its variables; or "" for a function.
    char expression[EXPRESSION_SIZE];
    bool witness_is_tried; // Until then, `witness` is the whole call as it was run.
    Witness witness;
    // For the example of a fault, in the parent; or NULL. The second is its smallest call as a witness, where
    // that fails in this case too.
    const Explanation *explanation;
    const char *shrunk_witness;
} Finding;

static inline Arguments finding_arguments(const Finding *finding) {
    return (Arguments){{finding->arguments[0].bits, finding->arguments[1].bits, finding->arguments[2].bits}};
}

// The better example is the one that a vendor cannot dispute, and then the earlier.
static inline bool is_plainer(const Finding *finding, const Finding *other) {
    return finding->beside_undefined != other->beside_undefined ? other->beside_undefined
                                                                : finding->order < other->order;
}
