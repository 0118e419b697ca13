#include "common/model/plot.h"

#include <math.h>

enum { LEVEL_SHIFT = 52 - 5, LEVELS_AN_ULP = 8, FRACTION_BITS = 58 };

double plot_coordinate(Format format, uint64_t bits) {
    if (!is_real(format)) {
        return bits == 0 ? 0.5 : format.is_signed ? (double)decode_integer(format, bits) : (double)bits;
    }
    const uint64_t size = magnitude_bits(format, bits);
    return decode_real(format, bits + (size == 0) - (size == infinity_bits(format)));
}

// Grows with a magnitude, by the logarithm of its distance from 1 in binades: most functions do all their
// work in a few binades, and a type has hundreds. Over a short range it is linear. It is under 2^63.
static uint64_t place_of_magnitude(double size) {
    const uint64_t one = bits_of(1), bits = bits_of(size);
    const uint64_t distance = (bits > one ? bits - one : one - bits) + (UINT64_C(1) << 53);
    const int zeros = __builtin_clzll(distance);
    const uint64_t logarithm =
        (uint64_t)(10 - zeros) << FRACTION_BITS | distance << zeros << 1 >> (64 - FRACTION_BITS);
    return (UINT64_C(10) << FRACTION_BITS) + (bits > one ? logarithm : 0 - logarithm);
}

static void join_span(PlotSpan *span, PlotSpan other) {
    if (other.most > 0) {
        *span = (PlotSpan){span->most > 0 ? MIN(span->least, other.least) : other.least,
                           MAX(span->most, other.most)};
    }
}

// Bands only ever widen, so the search starts from the axis's own.
static void cut_into_bands(PlotAxis *axis, uint64_t most_bands) {
    for (;; axis->shift++) {
        uint64_t total = 0;
        for (size_t side = 0; side < SIDES; side++) {
            const PlotSpan span = axis->spans[side];
            axis->first_bands[side] = place_of_magnitude(span.least) >> axis->shift;
            const uint64_t count =
                span.most > 0 ? (place_of_magnitude(span.most) >> axis->shift) - axis->first_bands[side] + 1
                              : 0;
            axis->band_counts[side] = (uint32_t)count;
            total += count;
        }
        if (total <= most_bands) {
            return;
        }
    }
}

uint32_t axis_columns(const PlotAxis *axis) {
    return MAX(axis->band_counts[NEGATIVE_SIDE] + axis->band_counts[POSITIVE_SIDE], 1);
}

static uint8_t column_of_place(const PlotAxis *axis, int side, uint64_t place) {
    const uint64_t band = (place >> axis->shift) - axis->first_bands[side];
    return (uint8_t)(side == NEGATIVE_SIDE ? axis->band_counts[NEGATIVE_SIDE] - 1 - band
                                           : axis->band_counts[NEGATIVE_SIDE] + band);
}

// The axis spans all that `from` does.
static uint8_t column_from(const PlotAxis *axis, const PlotAxis *from, uint32_t column) {
    const uint32_t negatives = from->band_counts[NEGATIVE_SIDE];
    const int side = column < negatives ? NEGATIVE_SIDE : POSITIVE_SIDE;
    const uint64_t band =
        from->first_bands[side] + (side == NEGATIVE_SIDE ? negatives - 1 - column : column - negatives);
    return column_of_place(axis, side, band << from->shift);
}

double axis_position(const PlotAxis *axis, double value) {
    const int side = value < 0 ? NEGATIVE_SIDE : POSITIVE_SIDE;
    const int64_t offset =
        (int64_t)(place_of_magnitude(fabs(value)) - (axis->first_bands[side] << axis->shift));
    return axis->band_counts[NEGATIVE_SIDE] +
           copysign(1, value) * ldexp((double)offset + 0.5, -(int)axis->shift);
}

static uint16_t *slot_of(const Plot *plot, uint32_t column, uint32_t row) {
    return &plot->slots[row * axis_columns(&plot->axes[0]) + column];
}

const PlotCell *plot_cell(const Plot *plot, uint32_t column, uint32_t row) {
    const uint16_t slot = *slot_of(plot, column, row);
    return slot ? &g_array_index(plot->cells, PlotCell, slot - 1) : NULL;
}

void plot_add_cell(Plot *plot, PlotCell cell) {
    uint16_t *slot = slot_of(plot, cell.columns[0], cell.columns[1]);
    if (!*slot) {
        *slot = (uint16_t)g_array_append_val(plot->cells, cell)->len;
    }
    PlotCell *own = &g_array_index(plot->cells, PlotCell, *slot - 1);
    own->least = MIN(own->least, cell.least);
    own->most = MAX(own->most, cell.most);
    own->failed |= cell.failed;
}

static void add_cells(Plot *plot, const Plot *from) {
    for (uint32_t i = 0; i < from->cells->len; i++) {
        PlotCell cell = g_array_index(from->cells, PlotCell, i);
        for (size_t k = 0; k < plot->axis_count; k++) {
            cell.columns[k] = column_from(&plot->axes[k], &from->axes[k], cell.columns[k]);
        }
        plot_add_cell(plot, cell);
    }
}

void plot_cover(Plot *plot, const PlotAxis *axes) {
    const Plot old = *plot;
    bool same_bands = plot->cells != NULL;
    for (size_t k = 0; k < plot->axis_count; k++) {
        PlotAxis *axis = &plot->axes[k];
        for (size_t side = 0; side < SIDES; side++) {
            join_span(&axis->spans[side], axes[k].spans[side]);
        }
        axis->shift = MAX(axis->shift, axes[k].shift);
        cut_into_bands(axis, plot->axis_count == 1 ? CURVE_BANDS : MAP_BANDS);
        same_bands = same_bands && axis->shift == old.axes[k].shift &&
                     axis_columns(axis) == axis_columns(&old.axes[k]);
    }
    if (!same_bands) {
        plot->cells = g_array_new(FALSE, FALSE, sizeof(PlotCell));
        plot->slots = g_new0(uint16_t, (size_t)axis_columns(&plot->axes[0]) * axis_columns(&plot->axes[1]));
    }
    if (!same_bands && old.cells) {
        add_cells(plot, &old);
        g_array_unref(old.cells);
        g_free(old.slots);
    }
}

Plot *plot_new(uint32_t axis_count, const PlotAxis *axes) {
    Plot *plot = g_new0(Plot, 1);
    plot->axis_count = axis_count;
    plot_cover(plot, axes);
    return plot;
}

void plot_free(Plot *plot) {
    g_array_unref(plot->cells);
    g_free(plot->slots);
    g_free(plot);
}

// False if the plot has other axes, as only one from a damaged file can.
static bool make_room(Plot **plot, uint32_t axis_count, const PlotAxis *axes) {
    if (!*plot) {
        *plot = plot_new(axis_count, axes);
    } else if ((*plot)->axis_count == axis_count) {
        plot_cover(*plot, axes);
    }
    return (*plot)->axis_count == axis_count;
}

static void add_sums(Plot *plot, uint64_t count, uint64_t sum, uint64_t squares) {
    plot->count += count;
    plot->sum += sum;
    plot->squares = MIN(plot->squares + squares, (uint64_t)INT64_MAX);
}

void plot_merge(Plot **into, const Plot *other) {
    if (other && make_room(into, other->axis_count, other->axes)) {
        add_cells(*into, other);
        add_sums(*into, other->count, other->sum, other->squares);
    }
}

static int16_t level_of_error(double error) {
    const uint64_t above_one = bits_of(1 + LEVELS_AN_ULP * fabs(error)) - bits_of(1);
    const int16_t level = (int16_t)MIN(((above_one >> (LEVEL_SHIFT - 1)) + 1) / 2, TOP_LEVEL);
    return (int16_t)(error < 0 ? -level : level);
}

double error_of_level(int16_t level) {
    return copysign((double_of(bits_of(1) + ((uint64_t)ABS(level) << LEVEL_SHIFT)) - 1) / LEVELS_AN_ULP,
                    level);
}

static bool has_place(const PlotPoint *point) {
    return !isunordered(point->at[0], point->at[1]);
}

static void add_point(Plot *plot, const PlotPoint *point) {
    const int16_t level = level_of_error(point->error);
    PlotCell cell = {{0}, level, level, point->failed};
    for (size_t k = 0; k < plot->axis_count; k++) {
        cell.columns[k] =
            column_of_place(&plot->axes[k], point->at[k] > 0, place_of_magnitude(fabs(point->at[k])));
    }
    plot_add_cell(plot, cell);
    if (point->counted && fabs(point->error) <= MOST_SUMMED_ERROR) {
        const double units = point->error * MOST_SUMMED_ERROR;
        add_sums(plot, 1, (uint64_t)llrint(units), (uint64_t)llrint(units * point->error));
    }
}

void plot_add_points(Plot **plot, uint32_t arity, const PlotPoint *points, size_t count) {
    const uint32_t axis_count = MIN(arity, PLOT_AXES);
    PlotAxis axes[PLOT_AXES] = {0};
    bool any = false;
    for (const PlotPoint *point = points; point < points + count; point++) {
        for (size_t k = 0; k < axis_count && has_place(point); k++) {
            join_span(&axes[k].spans[point->at[k] > 0], (PlotSpan){fabs(point->at[k]), fabs(point->at[k])});
            any = true;
        }
    }
    if (any && make_room(plot, axis_count, axes)) {
        for (const PlotPoint *point = points; point < points + count; point++) {
            if (has_place(point)) {
                add_point(*plot, point);
            }
        }
    }
}

bool plot_is_flat(const Plot *plot) {
    bool flat = true;
    for (uint32_t i = 0; flat && i < plot->cells->len; i++) {
        const PlotCell *cell = &g_array_index(plot->cells, PlotCell, i);
        flat = cell->least == 0 && cell->most == 0 && !cell->failed;
    }
    return flat;
}

// While the squares fit, so does the sum.
static double average(const Plot *plot, double total) {
    return plot->count > 0 && plot->squares < INT64_MAX ? total / MOST_SUMMED_ERROR / (double)plot->count
                                                        : DOUBLE_NAN;
}

double plot_mean(const Plot *plot) {
    return average(plot, (double)(int64_t)plot->sum);
}

double plot_rms(const Plot *plot) {
    return sqrt(average(plot, (double)plot->squares));
}
