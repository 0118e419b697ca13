// Cells are bounded and do not depend on the order of the failures, and faults come apart as they were
// planted.
#include "common/model/results.h"
#include "tests/support/testing.h"

enum { FAILURES = 3000, PARTS = 5 };

typedef bool Fails(float x, float y);

static void add_failure(GArray **cells, float x, float y, uint64_t order) {
    Cell cell = {{RULE_ULP_BUDGET, 0, 2, {TYPE_FLOAT, TYPE_FLOAT, TYPE_HALF, TYPE_FLOAT}},
                 .count = 1,
                 .error = (double)(order % 7),
                 .example = finding_shared(&(Finding){.order = order})};
    const float values[REGION_AXES] = {x, y, 0, 1};
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        const uint64_t size = magnitude_bits(FLOAT_FORMAT, encode_real(FLOAT_FORMAT, (double)values[axis]));
        cell.region.extents[axis] = (Extent){size, size};
    }
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        cell.region.signs[k] = signbit(values[k]) ? NEGATIVE : POSITIVE;
    }
    cells_append(cells, &cell);
    g_rc_box_release(cell.example);
}

// Of either sign, from 2^-16 to 2^16, and now and then 3.
static float draw(uint64_t seed, uint64_t number) {
    const uint64_t word = random_word(seed, number);
    return word % 16 == 0 ? 3
                          : ldexpf((word & 16 ? -1.0f : 1.0f) * (1 + (float)(word >> 41) * 0x1p-23f),
                                   (int)(word >> 8 & 31) - 16);
}

// Dealt among so many parts, each of which settles as it goes.
static GArray *cells_where(Fails *fails, uint64_t seed, size_t parts) {
    GArray *each[PARTS] = {0};
    for (uint64_t i = 0, count = 0; count < FAILURES; i++) {
        const float x = draw(seed, 2 * i), y = draw(seed, 2 * i + 1);
        if (fails(x, y)) {
            GArray **part = &each[(x > 1 ? 0 : scramble(i)) % parts];
            add_failure(part, x, y, i);
            cells_settle(++count % 50 ? NULL : *part);
        }
    }
    GArray *all = NULL;
    for (size_t part = parts; part-- > 0;) {
        cells_settle(each[part]);
        FOR_EACH_FAULT (cell, each[part]) {
            cells_append(&all, cell);
        }
        cells_settle(all);
        g_clear_pointer(&each[part], g_array_unref);
    }
    return all;
}

static bool everywhere(float x, float y) {
    return isfinite(x + y);
}

static bool in_two_ranges(float x, float y) {
    return isfinite(y) && ((x > 1 && x < 2) || (x > 5 && x < 5.5f));
}

static bool in_a_cross(float x, float y) {
    return (x > 2.1f && x < 2.4f) || y == 3;
}

TEST(cells_are_few_and_the_same_however_the_failures_are_dealt) {
    Fails *const kinds[] = {everywhere, in_two_ranges, in_a_cross};
    for (uint64_t seed = 0; seed < 3 * G_N_ELEMENTS(kinds); seed++) {
        g_autoptr(GArray) whole = cells_where(kinds[seed % 3], seed, 1);
        g_autoptr(GArray) dealt = cells_where(kinds[seed % 3], seed, PARTS);
        assert_in_range(whole->len, 2, 64);
        assert_int_equal(whole->len, dealt->len);
        uint64_t count = 0;
        for (uint32_t i = 0; i < whole->len; i++) {
            const Cell *one = &g_array_index(whole, Cell, i), *other = &g_array_index(dealt, Cell, i);
            assert_true(region_holds(&one->region, &other->region) &&
                        region_holds(&other->region, &one->region));
            assert_true(one->count == other->count && one->error == other->error);
            assert_int_equal(one->example->order, other->example->order);
            assert_ptr_equal(cells_find(dealt, one), other);
            count += one->count;
        }
        assert_int_equal(count, FAILURES);
    }
}

static uint32_t faults_that_reach(const GArray *faults, float x, float y) {
    g_autoptr(GArray) point = NULL;
    add_failure(&point, x, y, 0);
    uint32_t count = 0;
    FOR_EACH_FAULT (fault, faults) {
        const Region reach = fault_reach(fault);
        count += region_holds(&reach, &g_array_index(point, Cell, 0).region);
    }
    return count;
}

TEST(two_ranges_are_two_faults_that_reach_a_little_past_their_ends) {
    g_autoptr(GArray) cells = cells_where(in_two_ranges, 1, 1);
    g_autoptr(GArray) faults = faults_of(cells);
    assert_int_equal(faults->len, 2);
    assert_int_equal(faults_that_reach(faults, 2, -7), 1);
    assert_int_equal(faults_that_reach(faults, 5, 7), 1);
    assert_int_equal(faults_that_reach(faults, 4, 7), 0);
    assert_int_equal(faults_that_reach(faults, -1.5f, 7), 0);
}

TEST(faults_that_cross_do_not_cover_what_lies_between_them) {
    g_autoptr(GArray) cells = cells_where(in_a_cross, 1, 1);
    g_autoptr(GArray) faults = faults_of(cells);
    assert_true(faults_that_reach(faults, 2.2f, -1000) > 0);
    assert_true(faults_that_reach(faults, -1000, 3) > 0);
    assert_int_equal(faults_that_reach(faults, -1000, -1000), 0);
    assert_int_equal(faults_that_reach(faults, -0.001f, -5), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_few_and_the_same_however_the_failures_are_dealt),
        cmocka_unit_test(two_ranges_are_two_faults_that_reach_a_little_past_their_ends),
        cmocka_unit_test(faults_that_cross_do_not_cover_what_lies_between_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
