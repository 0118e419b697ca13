// The rules of the work-group and sub-group functions, against worked values and against MPFR.
#include <mpfr.h>

#include "common/check/packed.h"
#include "test_group/inputs.h"
#include "tests/support/testing.h"

enum { MOST = 64, GROUPS = 1500, ORDERS = 4 };

#define UNDEFINED_RESULT UINT64_MAX

// Six work-items of at most eight, of which the second and the fifth are inactive. Clusters are of four.
static void check_call(Collective collective, int32_t index, const uint64_t want[4]) {
    static const bool active[] = {true, false, true, true, false, true};
    static const uint64_t values[] = {3, 1, 7, 0, 4, 6};
    const int32_t indices[] = {index, index, index, index, index, index};
    const CollectiveCall call = {
        type_format(TYPE_UINT), &(Rules){.may_flush = false}, 1, 6, 8, 4, active, values, indices};
    CollectiveResult results[6 * BALLOT_LANES];
    collective_results(collective, &call, results);
    for (size_t id = 0; id < 6; id++) {
        const CollectiveResult *result = &results[id * collective_result_lanes(collective, 1)];
        assert_int_equal(result->demand == ANYTHING ? UNDEFINED_RESULT : result->bits,
                         active[id] ? *want++ : UNDEFINED_RESULT);
    }
}

TEST(only_the_active_work_items_take_part) {
    const uint64_t none = UNDEFINED_RESULT;
    check_call((Collective){REDUCE, FOLD_ADD}, 0, (uint64_t[]){16, 16, 16, 16});
    check_call((Collective){REDUCE, FOLD_ADD, true}, 0, (uint64_t[]){10, 10, 10, 6});
    check_call((Collective){SCAN_INCLUSIVE, FOLD_MUL}, 0, (uint64_t[]){3, 21, 0, 0});
    check_call((Collective){SCAN_EXCLUSIVE, FOLD_MIN}, 0, (uint64_t[]){UINT32_MAX, 3, 3, 0});
    check_call((Collective){SCAN_INCLUSIVE, LOGICAL_XOR}, 0, (uint64_t[]){1, 0, 0, 1});
    check_call((Collective){BROADCAST}, 1, (uint64_t[]){none, none, none, none});
    check_call((Collective){SHUFFLE_XOR}, 1, (uint64_t[]){none, 0, 7, none});
    check_call((Collective){SHUFFLE_UP}, 2, (uint64_t[]){none, 3, none, 0});
    check_call((Collective){SHUFFLE_DOWN}, 3, (uint64_t[]){0, 6, none, none});
    check_call((Collective){ROTATE}, 3, (uint64_t[]){0, 6, none, 3});
    check_call((Collective){ROTATE}, -3, (uint64_t[]){none, none, 3, 7});
    check_call((Collective){ROTATE, .clustered = true}, 2, (uint64_t[]){7, 3, none, none});
    check_call((Collective){ELECT}, 0, (uint64_t[]){1, 0, 0, 0});
    check_call((Collective){BALLOT}, 0, (uint64_t[]){0x25, 0x25, 0x25, 0x25});
    check_call((Collective){MASK_GT}, 0, (uint64_t[]){0xfe, 0xf8, 0xf0, 0xc0});
}

static CollectiveResult folded(Operation operation, Type type, const Rules *rules, const uint64_t *values,
                               size_t count) {
    Fold fold = fold_start(operation, type_format(type), rules);
    for (size_t i = 0; i < count; i++) {
        fold_add(&fold, values[i]);
    }
    return fold_result(&fold);
}

TEST(what_some_order_leaves_undefined_is_not_judged) {
    const Rules rules = {0};
    assert_int_equal(folded(FOLD_ADD, TYPE_CHAR, &rules, (uint64_t[]){100, 0x80, 27}, 3).bits, 0xff);
    assert_int_equal(folded(FOLD_ADD, TYPE_CHAR, &rules, (uint64_t[]){100, 0x80, 28}, 3).demand, ANYTHING);
    assert_int_equal(folded(FOLD_MUL, TYPE_CHAR, &rules, (uint64_t[]){16, 0, 8}, 3).demand, ANYTHING);
    assert_int_equal(folded(FOLD_ADD, TYPE_HALF, &rules, (uint64_t[]){0x7bff, 0xfbff, 0x7bff}, 3).demand,
                     ANYTHING);
    assert_int_equal(folded(FOLD_MAX, TYPE_HALF, &rules, (uint64_t[]){0x3c00, 0x7e00}, 2).demand, ANYTHING);
}

// Joins terms at random, as a device with these rules might. A flushing one drops every subnormal.
static uint64_t in_some_order(Operation operation, Format format, const Rules *rules, const uint64_t *values,
                              size_t count, uint64_t key) {
    uint64_t left[MOST] = {0};
    memcpy(left, values, count * sizeof *left);
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    mpfr_t result;
    mpfr_init2(result, format.precision);
    for (; count > 1; count--) {
        const size_t other = key % 2 ? count - 2 : random_word(key, count) % (count - 1);
        const uint64_t pair[] = {left[count - 1], left[other]};
        for (size_t k = 0; k < 2; k++) {
            mpfr_set_d(k ? b : a,
                       rules->may_flush && is_subnormal_bits(format, pair[k]) ? 0
                                                                              : decode_real(format, pair[k]),
                       MPFR_RNDN);
        }
        (operation == FOLD_ADD ? mpfr_add : mpfr_mul)(result, a, b,
                                                      rules->rounding == TOWARD_ZERO ? MPFR_RNDZ : MPFR_RNDN);
        left[count - 1] = left[count - 2];
        left[other] = encode_real(format, mpfr_get_d(result, MPFR_RNDN));
    }
    mpfr_clear(result);
    return left[0];
}

// The bound is no looser than (k - 1)u / (1 - (k - 1)u) of the magnitudes, about MPFR's value.
static void check_bound(Operation operation, Format format, const uint64_t *values, size_t count,
                        const CollectiveResult *result) {
    MPFR_DECL_INIT(exact, 4096);
    const bool adds = operation == FOLD_ADD;
    double sizes = 0;
    mpfr_set_ui(exact, !adds, MPFR_RNDN);
    for (size_t i = 0; i < count; i++) {
        (adds ? mpfr_add_d : mpfr_mul_d)(exact, exact, decode_real(format, values[i]), MPFR_RNDN);
        sizes += fabs(decode_real(format, values[i]));
    }
    const double scale = adds ? sizes : fabs(mpfr_get_d(exact, MPFR_RNDN));
    mpfr_sub_d(exact, exact, result->exact.high, MPFR_RNDN);
    mpfr_sub_d(exact, exact, result->exact.low, MPFR_RNDN);
    assert_true(fabs(mpfr_get_d(exact, MPFR_RNDN)) <= result->bound * 0x1p-32);
    assert_true(result->bound <= ldexp(scale, -format.precision) * (double)(count - 1) * 1.04 + 0x1p-1068);
}

static void try_orders(Operation operation, Type type) {
    const Format format = type_format(type);
    const Rules all_rules[] = {{.may_flush = false}, {.may_flush = true}, {.rounding = TOWARD_ZERO}};
    uint32_t exact = 0, bounded = 0;
    for (uint64_t key = 0; key < GROUPS; key++) {
        const CollectiveInputs inputs = {
            {REDUCE, operation}, format, scramble(key), 2 + (uint32_t)key % (MOST - 1), 1};
        uint32_t controls[MOST];
        uint64_t packed[MOST], values[MOST];
        make_group_inputs(&inputs, controls, packed);
        for (size_t i = 0; i < inputs.size; i++) {
            values[i] = value_at((const uint8_t *)packed + i * format_bytes(format), format);
        }
        for (size_t k = 0; k < 3; k++) {
            const CollectiveResult result = folded(operation, type, &all_rules[k], values, inputs.size);
            for (uint64_t order = 0; order < ORDERS; order++) {
                assert_true(result_permits(&result, format,
                                           in_some_order(operation, format, &all_rules[k], values,
                                                         inputs.size, key * ORDERS + order)));
            }
            if (k == 0 && result.demand == WITHIN_BOUND) {
                check_bound(operation, format, values, inputs.size, &result);
                *(result.bound > 0 ? &bounded : &exact) += 1;
            }
        }
    }
    assert_true(exact > GROUPS / 5 && bounded > GROUPS / 5);
}

TEST(every_order_of_reals_passes_and_the_bound_is_no_looser_than_stated) {
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        try_orders(FOLD_ADD, type);
        try_orders(FOLD_MUL, type);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_active_work_items_take_part),
        cmocka_unit_test(what_some_order_leaves_undefined_is_not_judged),
        cmocka_unit_test(every_order_of_reals_passes_and_the_bound_is_no_looser_than_stated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
