#include "common/report/plots.h"

#include <math.h>

#include "common/report/charts.h"
#include "common/report/ticks.h"
#include "common/support/texts.h"

// The frame, the margins round it, and the room that text takes.
enum { WIDTH = 560, HEIGHT = 200, LEFT = 52, TOP = 26, RIGHT = 22, BOTTOM = 32, LETTER = 6, LINE = 14 };
enum { MAP_SHADES = 5 };

typedef struct {
    Markup *markup;
    const Drawing *drawing;
    double steps[PLOT_AXES]; // The width of a column and the height of a row.
    // Errors up to `linear` have a linear scale. Any beyond, up to `largest`, have a logarithmic one outside
    // it.
    double linear, largest;
    double legend_end;
} Canvas;

static double cell_error(const PlotCell *cell) {
    return error_of_level(MAX(cell->most, (int16_t)-cell->least));
}

// Of all cells, or of those with no failure.
static double largest_error(const Plot *plot, bool only_passing) {
    double largest = 0;
    if (!plot) {
        return largest;
    }
    for (uint32_t i = 0; i < plot->cells->len; i++) {
        const PlotCell *cell = &g_array_index(plot->cells, PlotCell, i);
        if (!cell->failed || !only_passing) {
            largest = fmax(largest, cell_error(cell));
        }
    }
    return largest;
}

// A curve shows a budget that is anywhere near the errors. A map spends its shades on the passing errors.
static void fit_scale(Canvas *canvas) {
    const Drawing *drawing = canvas->drawing;
    const bool is_map = drawing->plot->axis_count > 1;
    const double largest =
        fmax(largest_error(drawing->plot, is_map), largest_error(drawing->baseline, is_map));
    const double budget = drawing->budget;
    double usual = largest;
    if (largest > 2 * MOST_SUMMED_ERROR) {
        usual = budget >= 0 ? budget : 4;
    }
    const bool shows_budget = !is_map && budget > 0 && budget <= 8 * largest;
    canvas->linear = round_number_above(
        shows_budget ? fmax(1.05 * budget, largest <= 4 * budget ? largest : 0) : fmax(usual, 0.5));
    canvas->largest = largest > canvas->linear ? fmax(largest, 10 * canvas->linear) : canvas->linear;
}

static double height_of(const Canvas *canvas, double error) {
    const double inner = canvas->largest > canvas->linear ? 0.6 : 1;
    const double size = fmin(fabs(error), canvas->largest);
    const double share = size <= canvas->linear ? inner * size / canvas->linear
                                                : inner + (1 - inner) * log(size / canvas->linear) /
                                                              log(canvas->largest / canvas->linear);
    return HEIGHT / 2.0 * (1 - copysign(share, error));
}

// Takes the path.
static void write_made_path(Markup *markup, const char *class, GString *path) {
    if (path->len > 0) {
        write_path(markup, class, path->str);
    }
    g_string_free(path, TRUE);
}

static void append_box(GString *path, double left, double right, double top, double bottom) {
    g_string_append_printf(path, "M%.0f %.0fH%.0fV%.0fH%.0fz", left, top, right, bottom, left);
}

static void write_ring(Markup *markup, const char *class, double x, double y) {
    markup_open(markup, "circle", class);
    markup_attribute(markup, "cx", "%.0f", x);
    markup_attribute(markup, "cy", "%.0f", y);
    markup_attribute(markup, "r", "4");
    markup_close(markup);
}

// Keys go in a row above the frame. The shape is relative to its left end; NULL is the ring of the worst
// input.
static void write_key(Canvas *canvas, const char *class, const char *shape, const char *text) {
    const double x = canvas->legend_end;
    if (shape) {
        write_path(canvas->markup, class, kept_format("M%.0f -14%s", x, shape));
    } else {
        write_ring(canvas->markup, class, x + 5, -14);
    }
    write_label(canvas->markup, "start", x + 14, -10.5, text);
    canvas->legend_end += 22 + (LETTER - 0.6) * (double)g_utf8_strlen(text, -1);
}

#define BOX_KEY "m0-5h10v10h-10z"
#define LINE_KEY "h10"

static void write_argument_axis(const Canvas *canvas, size_t k) {
    const Drawing *drawing = canvas->drawing;
    const double step = canvas->steps[k];
    g_autoptr(GArray) ticks = axis_ticks(&drawing->plot->axes[k], type_format(drawing->types[k]), LINE / step,
                                         k == 0 ? LETTER / step : 0);
    GString *marks = g_string_new(NULL);
    for (uint32_t i = 0; i < ticks->len; i++) {
        const Tick *tick = &g_array_index(ticks, Tick, i);
        const double at = k == 0 ? tick->column * step : HEIGHT - tick->column * step;
        g_string_append_printf(marks, "M%.0f %.0f%s", k == 0 ? at : 0, k == 0 ? HEIGHT : at,
                               k == 0 ? "v3" : "h-3");
        write_label(canvas->markup, k == 0 ? NULL : "end", k == 0 ? at : -5, k == 0 ? HEIGHT + LINE : at + 3,
                    tick->label);
    }
    write_made_path(canvas->markup, "frame", marks);
}

static void write_error_line(const Canvas *canvas, GString *grid, double error) {
    const double y = height_of(canvas, error);
    const char *beyond = error > 0 ? "≥ " : "≤ ";
    g_autofree char *label = g_strconcat(fabs(error) >= error_of_level(TOP_LEVEL) ? beyond : "",
                                         number_text(error, fabs(error) < 1e5 ? 5 : 1), NULL);
    g_string_append_printf(grid, "M-3 %.0fH%d", y, WIDTH);
    write_label(canvas->markup, "end", -5, y + 3, label);
}

static void write_error_axis(const Canvas *canvas) {
    const double errors[] = {canvas->linear, canvas->linear / 2, 0, canvas->largest};
    const size_t count = G_N_ELEMENTS(errors) - (canvas->largest == canvas->linear);
    GString *grid = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        write_error_line(canvas, grid, errors[i]);
        if (errors[i] > 0) {
            write_error_line(canvas, grid, -errors[i]);
        }
    }
    write_made_path(canvas->markup, "grid", grid);
}

// From the least error to the largest, in a column. It is never too thin to see.
static void append_bar(GString *path, const Canvas *canvas, uint32_t column, double least, double most) {
    if (least <= most) {
        append_box(path, column * canvas->steps[0], (column + 1) * canvas->steps[0],
                   height_of(canvas, most) - 0.6, height_of(canvas, least) + 0.6);
    }
}

static void write_baseline_curve(Canvas *canvas) {
    const Plot *baseline = canvas->drawing->baseline;
    GString *path = g_string_new(NULL);
    for (int edge = 0; edge < 2; edge++) {
        for (uint32_t column = 0; column < axis_columns(&baseline->axes[0]); column++) {
            const PlotCell *cell = plot_cell(baseline, column, 0);
            if (!cell) {
                continue;
            }
            const double y =
                height_of(canvas, edge ? error_of_level(cell->most) : error_of_level(cell->least));
            if (column > 0 && plot_cell(baseline, column - 1, 0)) {
                g_string_append_printf(path, "V%.0f", y);
            } else {
                g_string_append_printf(path, "M%.0f %.0f", column * canvas->steps[0], y);
            }
            g_string_append_printf(path, "H%.0f", (column + 1) * canvas->steps[0]);
        }
    }
    write_made_path(canvas->markup, "earlier", path);
    write_key(canvas, "earlier key", LINE_KEY, "baseline");
}

static void write_curve(Canvas *canvas) {
    Markup *markup = canvas->markup;
    const Plot *plot = canvas->drawing->plot;
    const double budget = canvas->drawing->budget;
    GString *failing = g_string_new(NULL), *bars = g_string_new(NULL), *beyond = g_string_new(NULL);
    for (uint32_t column = 0; column < axis_columns(&plot->axes[0]); column++) {
        const PlotCell *cell = plot_cell(plot, column, 0);
        if (!cell) {
            continue;
        }
        const double least = error_of_level(cell->least), most = error_of_level(cell->most);
        append_bar(bars, canvas, column, least, most);
        if (cell->failed) {
            append_bar(failing, canvas, column, -DOUBLE_INFINITY, DOUBLE_INFINITY);
        }
        if (cell->failed && budget >= 0 && cell_error(cell) > 0) {
            append_bar(beyond, canvas, column, fmax(least, budget), most);
            append_bar(beyond, canvas, column, least, fmin(most, -budget));
        }
    }
    write_key(canvas, "errors key", BOX_KEY, "least to largest error");
    if (failing->len > 0) {
        write_key(canvas, "failing key", BOX_KEY, "has failures");
    }
    write_made_path(markup, "failing", failing);
    write_error_axis(canvas);
    write_made_path(markup, "errors", bars);
    write_made_path(markup, "shade5", beyond);
    if (budget > 0 && budget <= canvas->linear) {
        write_path(markup, "budget",
                   kept_format("M0 %.0fH%dM0 %.0fH%d", height_of(canvas, budget), WIDTH,
                               height_of(canvas, -budget), WIDTH));
        write_key(canvas, "budget key", LINE_KEY, kept_format("budget, %g ulp", budget));
    } else if (budget > 0) {
        write_key(canvas, "budget key", LINE_KEY, kept_format("budget, %g ulp: off the scale", budget));
    }
    if (canvas->drawing->baseline) {
        write_baseline_curve(canvas);
    }
}

// MAP_SHADES for a failure, and -1 for no cell.
static int shade_at(const Canvas *canvas, const Plot *plot, uint32_t column, uint32_t row) {
    const PlotCell *cell =
        plot && column < axis_columns(&plot->axes[0]) ? plot_cell(plot, column, row) : NULL;
    return !cell ? -1
           : cell->failed
               ? MAP_SHADES
               : (int)CLAMP(ceil(MAP_SHADES * cell_error(cell) / canvas->linear) - 1, 0, MAP_SHADES - 1);
}

static const char *shade_label(const Canvas *canvas, int shade) {
    if (shade == MAP_SHADES) {
        return "fails";
    }
    if (shade == MAP_SHADES - 1 && canvas->largest > canvas->linear) {
        return "more";
    }
    return kept_format("≤ %g%s", canvas->linear * (shade + 1) / MAP_SHADES, shade ? "" : " ulp");
}

// The baseline has the lower left half of each cell in which it differs.
static void write_map(Canvas *canvas) {
    const Drawing *drawing = canvas->drawing;
    const Plot *plot = drawing->plot;
    GString *boxes[MAP_SHADES + 1], *halves[MAP_SHADES + 1];
    for (int shade = 0; shade <= MAP_SHADES; shade++) {
        boxes[shade] = g_string_new(NULL);
        halves[shade] = g_string_new(NULL);
    }
    const double width = canvas->steps[0], height = canvas->steps[1];
    for (uint32_t row = 0; row < axis_columns(&plot->axes[1]); row++) {
        const double bottom = HEIGHT - row * height;
        for (uint32_t column = 0, first = 0; column < axis_columns(&plot->axes[0]); column++) {
            const int shade = shade_at(canvas, plot, column, row),
                      before = shade_at(canvas, drawing->baseline, column, row);
            const bool ends_run = shade != shade_at(canvas, plot, column + 1, row);
            if (ends_run && shade >= 0) {
                append_box(boxes[shade], first * width, (column + 1) * width, bottom - height, bottom);
            }
            first = ends_run ? column + 1 : first;
            if (before >= 0 && before != shade) {
                g_string_append_printf(halves[before], "M%.0f %.0fV%.0fH%.0fz", column * width,
                                       bottom - height, bottom, (column + 1) * width);
            }
        }
    }
    for (int shade = 0; shade <= MAP_SHADES; shade++) {
        if (shade < MAP_SHADES || boxes[shade]->len + halves[shade]->len > 0) {
            write_key(canvas, kept_format("shade%d key", shade), BOX_KEY, shade_label(canvas, shade));
        }
        write_made_path(canvas->markup, kept_format("shade%d", shade), boxes[shade]);
    }
    for (int shade = 0; shade <= MAP_SHADES; shade++) {
        write_made_path(canvas->markup, kept_format("shade%d before", shade), halves[shade]);
    }
    if (drawing->baseline) {
        write_key(canvas, "frame", "m0-5h10v10h-10zl10 10", "baseline at lower left");
    }
    write_argument_axis(canvas, 1);
}

void write_plot(Markup *markup, const Drawing *drawing) {
    const PlotAxis *axes = drawing->plot->axes;
    const bool is_map = drawing->plot->axis_count > 1;
    Canvas canvas = {
        markup, drawing, {(double)WIDTH / axis_columns(&axes[0]), (double)HEIGHT / axis_columns(&axes[1])}};
    fit_scale(&canvas);
    open_chart(
        markup, "plot", kept_format("%d %d %d %d", -LEFT, -TOP, LEFT + WIDTH + RIGHT, TOP + HEIGHT + BOTTOM),
        is_map ? "Largest error in each region of two arguments" : "Signed error against the argument");
    (is_map ? write_map : write_curve)(&canvas);
    write_argument_axis(&canvas, 0);
    write_path(markup, "frame", kept_format("M0 0V%dH%dV0z", HEIGHT, WIDTH));
    write_label(markup, NULL, WIDTH / 2.0, HEIGHT + 2 * LINE, "x");
    write_label(markup, "end", -5, -10.5, is_map ? "y" : "ulp");
    const PlotPoint *worst = drawing->worst;
    if (worst) {
        write_ring(markup, "worst", axis_position(&axes[0], worst->at[0]) * canvas.steps[0],
                   is_map ? HEIGHT - axis_position(&axes[1], worst->at[1]) * canvas.steps[1]
                          : height_of(&canvas, worst->error));
        write_key(&canvas, "worst key", NULL, "worst input");
    }
    markup_close(markup);
}
