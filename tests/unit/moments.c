// The references of moments, and the rows that it draws.
#include <glib.h>

#include "test_integer/moments_inputs.h"
#include "tests/support/testing.h"

static void check_sums(const PixelRow *row, Moments want) {
    const Moments exact = moments_exact(row), fast = moments_fast(row);
    assert_memory_equal(&exact, &want, sizeof want);
    assert_memory_equal(&fast, &want, sizeof want);
}

TEST(both_references_give_worked_sums) {
    // 5 + 7 - 2 + 3, 7 - 4 + 9, 7 - 8 + 27 and 7 - 16 + 81. The 99 is past the end.
    check_sums(&(PixelRow){{5, 7, -2, 3, 99}, 4, false}, (Moments){{13, 12, 26, 72}});
    check_sums(&(PixelRow){{5, 7, -2, 3, 99}, 4, true}, (Moments){{1, 0, 2, 12}});
    check_sums(&(PixelRow){{5}, 0, false}, (Moments){{0, 0, 0, 0}});
    check_sums(&(PixelRow){{[31] = 65535}, 32, false}, (Moments){{65535, 2031585, 62979135, 1952353185}});
    PixelRow full = {.length = TILE_SIDE, .binary = true};
    for (size_t x = 0; x < TILE_SIDE; x++) {
        full.pixels[x] = 255;
    }
    // Faulhaber's sums up to 31.
    check_sums(&full, (Moments){{32, 31 * 32 / 2, 31 * 32 * 63 / 6, 496 * 496}});
}

static void check_drawn_rows(Type type, int32_t least, int32_t most) {
    uint64_t lengths = 0;
    uint32_t saw_least = 0, saw_most = 0;
    for (uint64_t i = 0; i < 20000; i++) {
        PixelRow row = {.binary = i % 3 == 0}, magnitudes;
        draw_pixel_row(type_format(type), random_word(type, i), i % 2, &row);
        check_sums(&row, moments_exact(&row));
        lengths |= UINT64_C(1) << row.length;
        magnitudes = (PixelRow){.length = row.length};
        for (uint32_t x = 0; x < TILE_SIDE; x++) {
            assert_true(row.pixels[x] >= least && row.pixels[x] <= most);
            magnitudes.pixels[x] = ABS(row.pixels[x]);
            saw_least |= (uint32_t)(x < row.length && row.pixels[x] == least) << x;
            saw_most |= (uint32_t)(x < row.length && row.pixels[x] == most) << x;
        }
        const Moments bounds = moments_fast(&magnitudes);
        for (size_t order = 0; order < MOMENT_ORDERS; order++) {
            assert_true(bounds.sums[order] <= INT32_MAX);
        }
    }
    assert_int_equal(lengths, (UINT64_C(2) << TILE_SIDE) - 1);
    assert_int_equal(saw_least & saw_most, UINT32_MAX);
}

TEST(drawn_rows_reach_every_extreme_and_cannot_overflow) {
    check_drawn_rows(TYPE_UCHAR, 0, UINT8_MAX);
    check_drawn_rows(TYPE_SHORT, INT16_MIN, INT16_MAX);
    check_drawn_rows(TYPE_USHORT, 0, UINT16_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_references_give_worked_sums),
                                       cmocka_unit_test(drawn_rows_reach_every_extreme_and_cannot_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
