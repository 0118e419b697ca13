#include "common/check/scan.h"

#include "common/check/packed.h"
#include "common/check/poison.h"
#include "reference/measure.h"
#include "reference/output.h"

_Static_assert((uint8_t)UNKNOWN_BITS == FIRST_POISON, "a result that equals it must be a suspect");

LANE void find_expected(Format format, const TruthBlock *restrict truths, double slack, uint64_t free_bits,
                        bool whole, ExpectedBlock *restrict expected_block, size_t *nontrivial) {
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const Expected expected = expected_of(format, real_truth_at(format, truths, i), slack, free_bits);
        expected_block->nearest[i] = expected.nearest;
        count += is_nontrivial(format, expected.nearest);
        if (whole) {
            expected_block->nearest_error[i] = expected.nearest_error;
            expected_block->high[i] = expected.high;
            expected_block->ulp_exponent[i] = expected.ulp_exponent;
        }
        if (whole && format.bits == 64) {
            expected_block->low[i] = expected.low;
        }
    }
    *nontrivial = count;
}

VECTORISED size_t scan_expected(Format format, const TruthBlock *truths, double slack, uint64_t free_bits,
                                ExpectedBlock *expected_block) {
    size_t nontrivial = 0;
    WITH_CONSTANT_FORMAT(format, find_expected, truths, slack, free_bits, true, expected_block, &nontrivial)
    return nontrivial;
}

LANE void find_directed(Format format, Rounding rounding, const TruthBlock *restrict truths,
                        ExpectedBlock *restrict expected_block, size_t *nontrivial) {
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        expected_block->nearest[i] = round_screened(format, real_truth_at(format, truths, i), rounding);
        count += is_nontrivial(format, expected_block->nearest[i]);
    }
    *nontrivial = count;
}

VECTORISED size_t scan_nearest(Format format, Rounding rounding, const TruthBlock *truths,
                               ExpectedBlock *expected_block) {
    size_t nontrivial = 0;
    if (rounding == TO_NEAREST_EVEN) {
        WITH_CONSTANT_FORMAT(format, find_expected, truths, 0, 0, false, expected_block, &nontrivial)
    } else {
        WITH_CONSTANT_FORMAT(format, find_directed, rounding, truths, expected_block, &nontrivial)
    }
    return nontrivial;
}

// same_value in the results' own width, which is for float twice as fast as in 64 bits. An integer is never
// NaN.
#define COMPARE_AS(type)                                                                                   \
    LANE void compare_##type(Results results, const uint64_t *restrict want, uint8_t *restrict suspects) { \
        const type size = is_real(results.format) ? (type)(sign_bit(results.format) - 1) : 0;              \
        const type quiet_nan = is_real(results.format) ? (type)quiet_nan_bits(results.format) : 1;         \
        for (size_t i = 0; i < BLOCK_LANES; i++) {                                                         \
            const type got = ((const type *)results.got)[i];                                               \
            const type value = (type)(got & size) >= quiet_nan ? quiet_nan : got;                          \
            suspects[i] |= (uint8_t)((value != (type)want[i]) | (got == (type)results.poison));            \
        }                                                                                                  \
    }

COMPARE_AS(uint8_t)
COMPARE_AS(uint16_t)
COMPARE_AS(uint32_t)
COMPARE_AS(uint64_t)

#define COMPARE(bits, ...) compare_uint##bits##_t(__VA_ARGS__)

VECTORISED void scan_bits(Results results, const uint64_t *restrict want, uint8_t *restrict suspects) {
    WITH_CONSTANT_SIZE(results.format.bits, COMPARE, results, want, suspects);
}

// In two loops, since bytes beside doubles would need more registers than there are.
LANE void measure(Format format, const void *restrict packed, uint64_t poison,
                  const ExpectedBlock *restrict expected_block, double limit, bool by_lane, OwnBounds own,
                  uint8_t *restrict suspects, double *restrict errors) {
    const uint64_t free_sign = own.zeros_unsigned ? sign_bit(format) : 0;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const Expected expected = {expected_block->nearest[i], expected_block->nearest_error[i],
                                   expected_block->high[i], format.bits == 64 ? expected_block->low[i] : 0,
                                   expected_block->ulp_exponent[i]};
        const uint64_t got = packed_at(format.bits, packed, i);
        const uint64_t turn = magnitude_bits(format, got) == 0 ? (got ^ expected.nearest) & free_sign : 0;
        errors[i] = plain_error(format, expected, got ^ turn);
    }
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const double allowed = by_lane ? under_by(own.allowed[i], own.slack) : limit;
        suspects[i] |= (uint8_t)is_suspect(errors[i], allowed < limit ? allowed : limit,
                                           packed_at(format.bits, packed, i), poison);
    }
}

VECTORISED void scan_errors(Results results, const ExpectedBlock *expected_block, double limit,
                            uint8_t *suspects, double *errors) {
    WITH_CONSTANT_FORMAT(results.format, measure, results.got, results.poison, expected_block, limit, false,
                         (OwnBounds){0}, suspects, errors)
}

VECTORISED void scan_own_errors(Results results, const ExpectedBlock *expected_block, double limit,
                                OwnBounds own, uint8_t *suspects, double *errors) {
    WITH_CONSTANT_FORMAT(results.format, measure, results.got, results.poison, expected_block, limit, true,
                         own, suspects, errors)
}

// measure_error's least, where its most is as good as the same.
LANE double distance_of(Format format, Truth truth, double slack, uint64_t got) {
    const Target target = screened_target(format, truth);
    const uint64_t size = magnitude_bits(format, target.nearest), normal = smallest_normal_bits(format);
    // At a power of two the ulp is the gap below, and only an exact screen can tell that it is there.
    const bool at_power = ((size & (normal - 1)) == 0) & (size > normal) & (size < infinity_bits(format)) &
                          (offset_of(format, target) <= slack);
    const double factor = !at_power ? 1 : slack == 0 ? 2 : DOUBLE_NAN;
    const double distance =
        (magnitude(in_ulps(format, got, target.ulp_exponent) - target.high - target.low) - slack) * factor;
    const double reach = power_of_two(format.precision + 1), height = magnitude(target.high);
    const bool is_measured =
        (distance < LARGEST_ERROR / 2) & (height < reach - 4) & !is_inf_or_nan_bits(format, got);
    const bool is_infinite = (is_nan(truth.high) != is_nan_bits(format, got)) | (height > reach + 4);
    const double wrong = is_infinite ? DOUBLE_INFINITY : is_measured ? distance : DOUBLE_NAN;
    return ((got == target.nearest) | is_unknown(truth)) ? DOUBLE_NAN : wrong;
}

LANE void find_distances(Format format, const void *restrict packed, const TruthBlock *restrict truths,
                         size_t first_lane, double slack, double *restrict distances) {
    for (size_t i = first_lane; i < first_lane + DISTANCE_LANES; i++) {
        distances[i] =
            distance_of(format, real_truth_at(format, truths, i), slack, packed_at(format.bits, packed, i));
    }
}

VECTORISED void scan_distances(Results results, const TruthBlock *truths, size_t first_lane, double slack,
                               double *distances) {
    WITH_CONSTANT_FORMAT(results.format, find_distances, results.got, truths, first_lane, slack, distances)
}
