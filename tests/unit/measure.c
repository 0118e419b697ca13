// The spec's ulp and correct rounding, against values worked out from their definitions alone.
#include "reference/measure.h"

#include <glib.h>

#include "reference/types.h"
#include "tests/support/testing.h"

#define INF DOUBLE_INFINITY
#define FLOAT_MAX 0x1.fffffep127
#define DOUBLE_MAX 0x1.fffffffffffffp1023
#define H TYPE_HALF
#define F TYPE_FLOAT
#define D TYPE_DOUBLE

// (high + low) * 2^exponent, to be given in this type.
typedef struct {
    Type type;
    double high, low;
    int64_t exponent;
} Exact;

static Target target(Exact exact, double sign) {
    return target_of(type_format(exact.type), truth_of(sign * exact.high, sign * exact.low, exact.exponent));
}

static Measurement measured(Exact exact, double sign, double slack, double got, double ulps) {
    const Format format = type_format(exact.type);
    return measure_error(format, target(exact, sign), slack, encode_real(format, sign * got), ulps, 0);
}

static const double signs[] = {1, -1};

TEST(errors_are_in_the_specs_ulp) {
    static const struct {
        Exact exact;
        double got, error;
    } rows[] = {
        // Within a binade.
        {{F, 1.5}, 0x1.800002p0, 1},
        {{F, 0x1.8000008p0}, 1.5, 0.25},
        {{H, 1000.125}, 1002, 3.75},
        {{D, 1.5, 0x1p-54}, 0x1.8000000000003p0, 2.75},
        // At a power of two the ulp is the gap below, and just above it the gap above.
        {{F, 1}, 0x1.000002p0, 2},
        {{F, 1}, 0x1.fffffep-1, 1},
        {{F, 0x1.00000002p0}, 0x1.000002p0, 1 - 0x1p-8},
        {{F, 0x1.00000002p0}, 0x1.fffffep-1, 0.5 + 0x1p-8},
        {{F, 0x1.fffffffep-1}, 0x1.000002p0, 2 + 0x1p-8},
        {{H, 2048}, 2050, 2},
        {{D, 1, 0, 700}, 0x1.0000000000001p700, 2},
        {{D, 1, 0x1p-72}, 0x1.0000000000001p0, 1 - 0x1p-20},
        {{D, 1, -0x1p-72}, 0x1.0000000000001p0, 2 + 0x1p-19},
        // Zero, the subnormals and the lowest normal binade share one ulp.
        {{F, 0}, 0x3p-149, 3},
        {{F, 0x1p-151}, -0x1p-149, 1.25},
        {{F, 0x1p-149}, 0, 1},
        {{F, 0x1p-130}, 0x1.00002p-130, 1},
        {{F, 0x1p-126}, 0x1.000002p-126, 1},
        {{F, 0x1p-125}, 0x1.000002p-125, 2},
        {{H, 0x1p-14}, 0, 1024},
        {{D, 1.25, 0, -1075}, 0x1p-1074, 0.375},
        {{D, 1, 0, -1022}, 0x1.0000000000001p-1022, 1},
        {{D, 1, 0, -1000000}, 0x2p-1074, 2},
        // At the top the ulp stays that of the largest number, and inf stands for the next power of two.
        {{F, FLOAT_MAX}, INF, 1},
        {{F, 0x1.fffffe8p127}, INF, 0.75},
        {{F, 0x1.ffffffp127}, INF, 0},
        {{F, 0x1.ffffffp127}, FLOAT_MAX, 0.5},
        {{F, 0x1p128}, FLOAT_MAX, 1},
        {{F, 0x1.000004p128}, FLOAT_MAX, 5},
        {{F, 0x1p200}, INF, 0},
        {{F, 0x1p200}, FLOAT_MAX, INF},
        {{F, 0x1p200}, -INF, INF},
        {{H, 65408}, INF, 4},
        {{H, 65600}, 65504, 3},
        {{D, 0x1.ffffffffffffdp0, 0, 1023}, INF, 3},
        {{D, 0x1.0000000000001p0, 0, 1024}, DOUBLE_MAX, 3},
        {{D, 1, 0, -1074}, 1, LARGEST_ERROR},
        {{F, INF}, INF, 0},
        {{F, INF}, FLOAT_MAX, INF},
        {{F, 1}, DOUBLE_NAN, INF}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        const Measurement error = measured(rows[i / 2].exact, signs[i % 2], 0, rows[i / 2].got, 16);
        if (error.least != rows[i / 2].error || error.most != rows[i / 2].error) {
            fail_msg("row %zu: %a to %a", i / 2, error.least, error.most);
        }
        assert_int_equal(error.within, rows[i / 2].error <= 16 ? YES : NO);
    }
}

TEST(a_budget_is_inclusive_and_compared_exactly) {
    static const struct {
        Exact exact;
        double got, ulps;
        Answer within;
    } rows[] = {{{F, 1.5}, 0x1.80002p0, 16, YES},
                {{F, 1.5, -0x1p-100}, 0x1.80002p0, 16, NO},
                {{F, 1.5, 0x1p-100}, 0x1.80002p0, 16, YES},
                {{F, 1.5, 0x1p-100}, 0x1.7fffep0, 16, NO},
                {{F, 0x1.800001p0}, 0x1.800006p0, 2.5, YES},
                {{F, 1}, 0x1.00001p0, 16, YES},
                {{F, 1}, 0x1.000012p0, 16, NO},
                {{F, 1, 0x1p-100}, 0x1.00002p0, 16, YES},
                {{D, 1.5}, 0x1.800000000001p0, 16, YES},
                {{D, 1.5, -0x1p-103}, 0x1.800000000001p0, 16, NO},
                {{D, 1, 0, -5000}, 0x10p-1074, 16, YES},
                {{D, 1, 0, -5000}, -0x10p-1074, 16, NO},
                {{F, 0x1.ffffep127}, INF, 16, YES},
                {{F, 0x1.ffffep127, -1}, INF, 16, NO}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        if (measured(rows[i / 2].exact, signs[i % 2], 0, rows[i / 2].got, rows[i / 2].ulps).within !=
            rows[i / 2].within) {
            fail_msg("row %zu", i / 2);
        }
    }
}

TEST(an_enclosure_decides_only_what_all_its_values_agree_on) {
    const double slack = 0x1p-10;
    assert_int_equal(measured((Exact){F, 1.5}, 1, slack, 0x1.80002p0, 16).within, UNSURE);
    assert_int_equal(measured((Exact){F, 0x1.8000001p0}, 1, slack, 0x1.80002p0, 16).within, YES);
    assert_int_equal(measured((Exact){F, 0x1.7ffffffp0}, 1, slack, 0x1.80002p0, 16).within, NO);
    // Across a power of two, 12 steps up are 12 or 24 ulp.
    const Exact across[] = {{F, 1}, {F, 1 + 0x1p-40}, {F, 1 - 0x1p-40}};
    for (size_t i = 0; i < G_N_ELEMENTS(across); i++) {
        const Measurement error = measured(across[i], 1, slack, 0x1.000018p0, 16);
        assert_int_equal(error.within, UNSURE);
        assert_true(error.least < 12 && error.least > 11.9 && error.most > 24 && error.most < 24.1);
        assert_int_equal(measured(across[i], 1, slack, 0x1.00000ep0, 16).within, YES);
        assert_int_equal(measured(across[i], 1, slack, 0x1.000022p0, 16).within, NO);
    }
    assert_false(
        round_target(FLOAT_FORMAT, target((Exact){F, 0x1.000001p0}, 1), slack, TO_NEAREST_EVEN).sure);
    assert_false(round_target(FLOAT_FORMAT, target((Exact){F, 1.5}, 1), slack, TOWARD_ZERO).sure);
    assert_true(round_target(FLOAT_FORMAT, target((Exact){F, 1.5}, 1), slack, TO_NEAREST_EVEN).sure);
}

TEST(an_absolute_budget_takes_no_notice_of_ulps) {
    const Format format = FLOAT_FORMAT;
    const Target tiny = target((Exact){F, 0x1p-100}, 1);
    assert_int_equal(measure_error(format, tiny, 0, encode_real(format, 0x1p-11), 0, 0x1p-11).within, YES);
    assert_int_equal(measure_error(format, tiny, 0, encode_real(format, -0x1p-11), 0, 0x1p-11).within, NO);
}

TEST(rounding_is_done_once) {
    static const struct {
        Exact exact;
        double nearest, toward_zero;
    } rows[] = {{{F, 1.5}, 1.5, 1.5},
                {{F, 0}, 0, 0},
                {{F, 0x1.000001p0}, 1, 1},
                {{F, 0x1.000003p0}, 0x1.000004p0, 0x1.000002p0},
                {{F, 0x1.000001p0, 0x1p-90}, 0x1.000002p0, 1},
                {{F, 0x1.000003p0, -0x1p-90}, 0x1.000002p0, 0x1.000002p0},
                {{F, 1, -0x1p-90}, 1, 0x1.fffffep-1},
                {{F, 0x1p-150}, 0, 0},
                {{F, 0x1p-150, 0x1p-240}, 0x1p-149, 0},
                {{F, 0x3p-150}, 0x2p-149, 0x1p-149},
                {{F, 0x1.fffffep-127}, 0x1p-126, 0x1.fffffcp-127},
                {{F, 0x1.ffffffp127, -1}, FLOAT_MAX, FLOAT_MAX},
                {{F, 0x1.ffffffp127}, INF, FLOAT_MAX},
                {{F, 0x1p128}, INF, FLOAT_MAX},
                {{F, 1, 0, 100000}, INF, FLOAT_MAX},
                {{F, INF}, INF, INF},
                {{H, 2049}, 2048, 2048},
                {{H, 2051}, 2052, 2050},
                {{H, 65519}, 65504, 65504},
                {{H, 65520}, INF, 65504},
                {{H, 0x5p-25}, 0x2p-24, 0x2p-24},
                {{D, 1, 0x1p-53}, 1, 1},
                {{D, 1, -0x1p-80}, 1, 0x1.fffffffffffffp-1},
                {{D, 1, 0, -1075}, 0, 0},
                {{D, 1, 0x1p-100, -1075}, 0x1p-1074, 0},
                {{D, 0x1.0000000000001p0, 0, -1023}, 0x1p-1023, 0x1p-1023},
                {{D, 0x1.0000000000001p0, 0x1p-100, -1023}, 0x0.8000000000001p-1022, 0x1p-1023},
                {{D, 1, -0x1p-54, 1024}, INF, DOUBLE_MAX}};
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(rows); i++) {
        const Format format = type_format(rows[i / 4].exact.type);
        const bool toward_zero = (i & 2) != 0;
        const double want = signs[i % 2] * (toward_zero ? rows[i / 4].toward_zero : rows[i / 4].nearest);
        const Rounded rounded = round_target(format, target(rows[i / 4].exact, signs[i % 2]), 0,
                                             toward_zero ? TOWARD_ZERO : TO_NEAREST_EVEN);
        if (!rounded.sure || rounded.bits != encode_real(format, want)) {
            fail_msg("row %zu: %a, not %a", i / 4, decode_real(format, rounded.bits), want);
        }
    }
}

TEST(subnormal_is_decided_before_rounding) {
    static const struct {
        Exact exact;
        double ulps;
        Answer answer;
    } rows[] = {{{F, 0}, 0, NO},        {{F, 1, 0, -100000}, 0, YES},      {{F, 0x1p-126, -0x1p-200}, 0, YES},
                {{F, 0x1p-126}, 0, NO}, {{F, 0x1.00001fp-126}, 16, YES},   {{F, 0x1.00002p-126}, 16, NO},
                {{F, 1}, 8192, NO},     {{D, 1, -0x1p-90, -1022}, 0, YES}, {{D, 1, 0, -1022}, 0, NO}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        const Exact exact = rows[i / 2].exact;
        assert_int_equal(subnormal_before_rounding(type_format(exact.type), target(exact, signs[i % 2]), 0,
                                                   rows[i / 2].ulps),
                         rows[i / 2].answer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_in_the_specs_ulp),
        cmocka_unit_test(a_budget_is_inclusive_and_compared_exactly),
        cmocka_unit_test(an_enclosure_decides_only_what_all_its_values_agree_on),
        cmocka_unit_test(an_absolute_budget_takes_no_notice_of_ulps),
        cmocka_unit_test(rounding_is_done_once),
        cmocka_unit_test(subnormal_is_decided_before_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
