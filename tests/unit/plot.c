// A plot holds its points, and depends on nothing but them.
#include "common/store/plot_json.h"
#include "tests/support/testing.h"

enum { POINTS = 400, PARTS = 5, TRIALS = 60 };

static uint64_t draw(uint64_t limit) {
    static uint64_t counter;
    return random_word(2, counter++) % limit;
}

// From a few neighbouring doubles to all there are, with zeros, infinities and NaNs among the floats.
static void make_points(PlotPoint *points, uint32_t arity) {
    const Format format = draw(2) ? FLOAT_FORMAT : DOUBLE_FORMAT;
    const uint64_t first = draw(infinity_bits(format)), spread = UINT64_C(1) << draw((uint64_t)format.bits);
    const uint64_t sign = draw(2) ? sign_bit(format) : 0;
    for (size_t i = 0; i < POINTS; i++) {
        points[i] = (PlotPoint){.error = ldexp((double)draw(2001) - 1000, (int)draw(24) - 16),
                                .failed = draw(50) == 0,
                                .counted = draw(4) > 0};
        for (size_t k = 0; k < arity; k++) {
            const uint64_t size =
                draw(500) ? (first + draw(spread)) % sign_bit(format) : draw(2) * infinity_bits(format);
            points[i].at[k] = plot_coordinate(format, size | draw(2) * sign);
        }
    }
}

static Plot *stored_and_read(const Plot *plot) {
    g_autoptr(json_t) object = plot_json(plot);
    g_autofree char *text = json_dumps(object, 0);
    g_autoptr(json_t) read = json_loads(text, 0, NULL);
    return plot_from_json((Origin){"a plot", "a test"}, read);
}

static void check_point(const Plot *plot, const PlotPoint *point) {
    uint32_t columns[PLOT_AXES] = {0};
    for (size_t k = 0; k < plot->axis_count; k++) {
        const double position = axis_position(&plot->axes[k], point->at[k]);
        // A band's own end, as near as a double tells.
        columns[k] = (uint32_t)(position == floor(position) && point->at[k] < 0 ? position - 1 : position);
        assert_true(columns[k] < axis_columns(&plot->axes[k]));
    }
    const PlotCell *cell = plot_cell(plot, columns[0], columns[1]);
    assert_non_null(cell);
    const double room = 0x1p-8 + 0.02 * fabs(point->error);
    assert_true(error_of_level(cell->least) <= point->error + room &&
                error_of_level(cell->most) >= point->error - room);
    assert_true(cell->failed || !point->failed);
}

TEST(parts_merge_in_any_order_to_the_plot_of_all_their_points) {
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const uint32_t arity = 1 + (uint32_t)draw(2);
        PlotPoint points[PARTS * POINTS];
        Plot *parts[PARTS] = {0};
        for (size_t i = 0; i < PARTS; i++) {
            make_points(&points[i * POINTS], arity);
            plot_add_points(&parts[i], arity, &points[i * POINTS], POINTS);
        }
        for (size_t left = PARTS; left > 1; left--) {
            const size_t from = draw(left);
            g_autoptr(Plot) read = parts[from] ? stored_and_read(parts[from]) : NULL;
            plot_merge(&parts[(from + 1 + draw(left - 1)) % left], read);
            g_clear_pointer(&parts[from], plot_free);
            parts[from] = g_steal_pointer(&parts[left - 1]);
        }
        g_autoptr(Plot) merged = parts[0];
        g_autoptr(Plot) whole = NULL;
        plot_add_points(&whole, arity, points, G_N_ELEMENTS(points));
        g_autoptr(json_t) got = plot_json(merged);
        g_autoptr(json_t) want = plot_json(whole);
        assert_true(json_equal(got, want));
        assert_in_range(axis_columns(&whole->axes[0]), 1, arity == 1 ? CURVE_BANDS : MAP_BANDS);
        for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
            if (!isunordered(points[i].at[0], points[i].at[1])) {
                check_point(merged, &points[i]);
            }
        }
    }
}

TEST(the_mean_and_the_rms_are_of_the_counted_errors) {
    const PlotPoint points[] = {
        {{1}, -3, .counted = true}, {{2}, 1, .counted = true}, {{3}, 100}, {{4}, 1e9, .counted = true}};
    g_autoptr(Plot) plot = NULL;
    plot_add_points(&plot, 1, points, G_N_ELEMENTS(points));
    assert_true(plot_mean(plot) == -1 && plot_rms(plot) == sqrt(5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_merge_in_any_order_to_the_plot_of_all_their_points),
        cmocka_unit_test(the_mean_and_the_rms_are_of_the_counted_errors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
