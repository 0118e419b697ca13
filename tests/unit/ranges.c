// The searches along one argument and their words, against a stand-in for the device.
#include "common/explain/range_text.h"
#include "tests/support/testing.h"

typedef struct {
    double least, most; // Both are inside. An unused one is all zeros.
    Showing showing;
} Stretch;

// Values in no stretch are right.
typedef struct {
    Type type;
    Stretch stretches[2];
} Driver;

static void try_values(void *context, const uint64_t *values, size_t count, Showing *showings) {
    const Driver *driver = context;
    const Format format = type_format(driver->type);
    for (size_t i = 0; i < count; i++) {
        const double x =
            is_real(format) ? decode_real(format, values[i]) : (double)decode_integer(format, values[i]);
        showings[i] = RIGHT;
        for (size_t k = 0; k < G_N_ELEMENTS(driver->stretches); k++) {
            const Stretch *stretch = &driver->stretches[k];
            if (stretch->most != stretch->least && x >= stretch->least && x <= stretch->most) {
                showings[i] = stretch->showing;
            }
        }
    }
}

static uint64_t value_bits(Type type, double x) {
    const Format format = type_format(type);
    return is_real(format) ? encode_real(format, x) : (uint64_t)(int64_t)x & all_bits(format);
}

TEST(a_range_is_found_to_the_last_bit) {
    const double over_100 = nextafter(100, 101), under_20 = nextafter(20, 0);
    const struct {
        Driver driver;
        double start, simplest;
        const char *text;
        bool has_more;
    } table[] = {{{TYPE_DOUBLE, {{over_100, 101.3, WRONG}}}, 100.123, 101, "100 < x <= 101.3"},
                 {{TYPE_DOUBLE, {{0x1p40, DOUBLE_INFINITY, WRONG}, {-DOUBLE_INFINITY, -0x1p40, WRONG}}},
                  3e13,
                  0x1p40,
                  "|x| >= 2^40"},
                 {{TYPE_DOUBLE, {{-0.37, nextafter(-0.125, -1), WRONG}}}, -0.3, -0.25, "-0.37 <= x < -0.125"},
                 {{TYPE_DOUBLE, {{-3, under_20, WRONG}}}, 17.77, 0, "-3 <= x < 20"},
                 {{TYPE_INT, {{1, INT32_MAX, WRONG}}}, 12345, 1, "x >= 1"},
                 {{TYPE_INT, {{-49, -32, WRONG}}}, -41, -32, "-49 <= x <= -32"},
                 // A known fault next to it, or a second range far off, is no part of it.
                 {{TYPE_FLOAT, {{0, 2, UNSETTLED}, {2, 3, WRONG}}}, 2.7, 2, "2 <= x <= 3"},
                 {{TYPE_FLOAT, {{2, 3, WRONG}, {1e20, 1e30, WRONG}}}, 2.7, 2, "2 <= x <= 3", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        Driver driver = table[i].driver;
        const SearchAxis axis = {driver.type, try_values, &driver};
        const uint64_t start = value_bits(driver.type, table[i].start);
        const WrongRange range = find_wrong_range(&axis, start, NULL, NO_SIZE);
        g_autofree char *text = range_text(&range, "x");
        assert_string_equal(text, table[i].text);
        assert_true(range.fraction == 1);
        assert_int_equal(is_wrong_outside(&axis, &range), table[i].has_more);
        assert_int_equal(simplest_value(&axis, start, ANY_SIZE, EITHER_SIGN),
                         value_bits(driver.type, table[i].simplest));
    }
}

TEST(the_least_integer_is_named_only_if_it_is_wrong) {
    const struct {
        Extent positive, negative;
        const char *text;
    } table[] = {{{0, 127}, {1, 128}, ""},
                 {{0, 127}, {1, 127}, "x >= -127"},
                 {{5, 127}, {5, 128}, "|x| >= 5"},
                 {{127, 127}, {127, 128}, "x <= -127 or x = 127"}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const WrongRange range = {TYPE_CHAR, {true, true}, {table[i].positive, table[i].negative}, 1};
        g_autofree char *text = range_text(&range, "x");
        assert_string_equal(text, table[i].text);
    }
}

TEST(nothing_is_claimed_of_a_range_that_could_not_be_tried) {
    Driver driver = {TYPE_FLOAT, {{-DOUBLE_INFINITY, DOUBLE_INFINITY, UNSETTLED}}};
    const SearchAxis axis = {driver.type, try_values, &driver};
    const WrongRange range = find_wrong_range(&axis, value_bits(driver.type, 2), NULL, NO_SIZE);
    assert_true(range_is_one_value(&range));
    assert_true(isnan(range.fraction));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_is_found_to_the_last_bit),
        cmocka_unit_test(the_least_integer_is_named_only_if_it_is_wrong),
        cmocka_unit_test(nothing_is_claimed_of_a_range_that_could_not_be_tried)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
