// A set of calls that break one rule: a box over the sizes and signs of their arguments, and the size of
// their right result.
#pragma once

#include "common/model/finding.h"

enum { RESULT_AXIS = MAX_ARGUMENTS, REGION_AXES };
enum { POSITIVE = 1, NEGATIVE = 2, EITHER_SIGN = POSITIVE | NEGATIVE };

extern const char *const axis_names[REGION_AXES];

// Sizes, as size_of_value gives them. Both ends are inside.
typedef struct {
    uint64_t least, most;
} Extent;

#define ANY_SIZE ((Extent){0, UINT64_MAX})

typedef struct {
    Rule rule;
    uint32_t composition; // As in a witness.
    uint32_t arity;       // 0 where failures have no arguments to tell them apart.
    Type types[REGION_AXES];
    Extent extents[REGION_AXES]; // An integer result has size 0.
    uint8_t signs[MAX_ARGUMENTS];
    // In each of the calls, the first argument is at least this large in some lane of the vector.
    uint64_t largest_lane;
    uint64_t expression; // The key of the smallest expression that the failures shrink to, or 0.
} Region;

// A hash of its text, in which blanks do not count. 0 for "".
uint64_t expression_key(const char *text);

LANE bool is_negative_value(Format format, uint64_t bits) {
    return format.is_signed & ((bits & sign_bit(format)) != 0);
}

// Grows with the absolute value. NaNs are above infinity.
LANE uint64_t size_of_value(Format format, uint64_t bits) {
    const uint64_t of_integer = is_negative_value(format, bits) ? 0 - bits : bits;
    return is_real(format) ? magnitude_bits(format, bits) : of_integer & all_bits(format);
}

// Under 2^11. Subnormals share one, and so do infinity and the NaNs.
LANE uint64_t binade_of(Format format, uint64_t size) {
    return is_real(format) ? size >> (format.precision - 1)
                           : (uint64_t)(63 - __builtin_clzll(size | 1)) + (size != 0);
}

static inline uint64_t binade_start(Format format, uint64_t binade) {
    return is_real(format) ? binade << (format.precision - 1) : binade ? UINT64_C(1) << (binade - 1) : 0;
}

// The largest size that the format has, infinity for a real one.
static inline uint64_t top_size(Format format) {
    return is_real(format) ? infinity_bits(format) : format.is_signed ? sign_bit(format) : all_bits(format);
}

Region region_anywhere(Rule rule);

// Whether any call might be in both, and whether each call of `inner` is in `outer`.
bool regions_meet(const Region *one, const Region *other);
bool region_holds(const Region *outer, const Region *inner);

// Whether the arguments of the finding are inside.
bool region_has_call(const Region *region, const Finding *finding);

// Grows it to the least region that holds the other too.
void region_join(Region *region, const Region *other);
