#include "common/store/plot_json.h"

#include <math.h>

// Cells go row by row. An empty one is a dot. Any other is four digits in base 64, of a number that has
// whether it failed, and then its least and its largest level from -TOP_LEVEL up.
#define DIGITS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/"
enum { CELL_DIGITS = 4, DIGIT_BITS = 6, LEVEL_BITS = 11 };

static const Member span_members[] = {
    {"least", AS_NUMBER, offsetof(PlotSpan, least)}, {"most", AS_NUMBER, offsetof(PlotSpan, most)}, {0}};

static const Member axis_members[] = {
    {"negative", AS_OBJECT, offsetof(PlotAxis, spans[NEGATIVE_SIDE]), .members = span_members},
    {"positive", AS_OBJECT, offsetof(PlotAxis, spans[POSITIVE_SIDE]), .members = span_members},
    {0}};

static const Member sum_members[] = {{"count", AS_COUNT, offsetof(Plot, count)},
                                     {"sum", AS_BITS, offsetof(Plot, sum)},
                                     {"squares", AS_COUNT, offsetof(Plot, squares)},
                                     {0}};

static void append_cell(GString *text, const PlotCell *cell) {
    const uint32_t number = (uint32_t)cell->failed << 2 * LEVEL_BITS |
                            (uint32_t)(cell->least + TOP_LEVEL) << LEVEL_BITS |
                            (uint32_t)(cell->most + TOP_LEVEL);
    for (int digit = CELL_DIGITS; digit-- > 0;) {
        g_string_append_c(text, DIGITS[(number >> digit * DIGIT_BITS) % (1 << DIGIT_BITS)]);
    }
}

json_t *plot_json(const Plot *plot) {
    json_t *axes = json_array();
    for (size_t k = 0; k < plot->axis_count; k++) {
        json_array_append_new(axes, members_write(NULL, axis_members, &plot->axes[k]));
    }
    g_autoptr(GString) cells = g_string_new(NULL);
    for (uint32_t row = 0; row < axis_columns(&plot->axes[1]); row++) {
        for (uint32_t column = 0; column < axis_columns(&plot->axes[0]); column++) {
            const PlotCell *cell = plot_cell(plot, column, row);
            if (cell) {
                append_cell(cells, cell);
            } else {
                g_string_append_c(cells, '.');
            }
        }
    }
    // json_real gives NULL for a NaN.
    return json_pack(
        "{s:o*, s:o*, s:o}", "mean_ulp", json_real(plot_mean(plot)), "rms_ulp", json_real(plot_rms(plot)),
        "plot", members_write(json_pack("{s:o, s:s}", "axes", axes, "cells", cells->str), sum_members, plot));
}

static PlotAxis read_axis(Origin origin, const json_t *object) {
    PlotAxis axis = {0};
    members_read(origin, object, axis_members, &axis);
    for (const PlotSpan *span = axis.spans; span < axis.spans + SIDES; span++) {
        require_member(
            origin, isfinite(span->most) && span->least <= span->most && (span->least > 0 || span->most == 0),
            "axes");
    }
    require_member(origin, axis.spans[NEGATIVE_SIDE].most > 0 || axis.spans[POSITIVE_SIDE].most > 0, "axes");
    return axis;
}

// Returns the rest of the text.
static const char *read_cell(Origin origin, const char *text, Plot *plot, PlotCell cell) {
    if (*text == '.') {
        return text + 1;
    }
    const char *const digits = DIGITS;
    uint32_t number = 0;
    for (int digit = 0; digit < CELL_DIGITS; digit++, text++) {
        const char *found = digits + strcspn(digits, (char[]){*text, '\0'});
        require_member(origin, *found != '\0', "cells");
        number = number << DIGIT_BITS | (uint32_t)((1 << DIGIT_BITS) - strlen(found));
    }
    cell.failed = number >> 2 * LEVEL_BITS != 0;
    cell.least = (int16_t)((int32_t)((number >> LEVEL_BITS) % (1 << LEVEL_BITS)) - TOP_LEVEL);
    cell.most = (int16_t)((int32_t)(number % (1 << LEVEL_BITS)) - TOP_LEVEL);
    require_member(origin, cell.least <= cell.most && cell.most <= TOP_LEVEL, "cells");
    plot_add_cell(plot, cell);
    return text;
}

Plot *plot_from_json(Origin origin, const json_t *object) {
    object = json_object_get(object, "plot");
    if (!object) {
        return NULL;
    }
    const json_t *stored = json_object_get(object, "axes");
    const char *text = json_string_value(json_object_get(object, "cells"));
    const uint32_t count = (uint32_t)json_array_size(stored);
    require_member(origin, text && count >= 1 && count <= PLOT_AXES, "plot");
    g_assert(text);
    PlotAxis axes[PLOT_AXES] = {0};
    for (size_t k = 0; k < MIN(count, PLOT_AXES); k++) {
        axes[k] = read_axis(origin, json_array_get(stored, k));
    }
    Plot *plot = plot_new(count, axes);
    members_read(origin, object, sum_members, plot);
    for (uint32_t row = 0; row < axis_columns(&plot->axes[1]); row++) {
        for (uint32_t column = 0; column < axis_columns(&plot->axes[0]); column++) {
            text = read_cell(origin, text, plot, (PlotCell){{(uint8_t)column, (uint8_t)row}});
        }
    }
    require_member(origin, !*text, "cells");
    return plot;
}
