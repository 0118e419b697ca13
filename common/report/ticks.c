#include "common/report/ticks.h"

#include <math.h>

#include "common/support/texts.h"

typedef struct {
    const PlotAxis *axis;
    Format format;
    double gap, letter;
    GArray *ticks;
} Ticking;

double round_number_above(double value) {
    static const double factors[] = {1, 1.5, 2, 3, 4, 5, 6, 8, 10};
    const double power = pow(10, floor(log10(value)));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(factors) && factors[i] * power < value) {
        i++;
    }
    return factors[i] * power;
}

const char *number_text(double value, int digits) {
    g_autofree char *text = g_strdup_printf("%.*g", digits, value);
    const char *exponent = strchr(text, 'e');
    return exponent ? kept_format("%.*se%d", (int)(exponent - text), text,
                                  (int)g_ascii_strtoll(exponent + 1, NULL, 10))
                    : kept_text(text);
}

// Adds the tick, unless its label would crowd an earlier one.
static void add_tick(const Ticking *ticking, Tick tick) {
    for (uint32_t i = 0; i < ticking->ticks->len; i++) {
        const Tick *other = &g_array_index(ticking->ticks, Tick, i);
        if (fabs(other->column - tick.column) <
            ticking->gap + ticking->letter * (double)(strlen(other->label) + strlen(tick.label)) / 2) {
            return;
        }
    }
    g_array_append_val(ticking->ticks, tick);
}

// Adds a tick on each side of the axis that has this magnitude. A range's end may have been rounded inward.
static void offer(const Ticking *ticking, double size) {
    const PlotAxis *axis = ticking->axis;
    const double negatives = axis->band_counts[NEGATIVE_SIDE];
    if (!(size > 0 && isfinite(size))) {
        return;
    }
    for (size_t side = 0; side < SIDES; side++) {
        const double value = side == NEGATIVE_SIDE ? -size : size;
        const double column = axis->band_counts[side] ? axis_position(axis, value) : DOUBLE_NAN;
        const double outward = side == NEGATIVE_SIDE ? negatives - column : column - negatives;
        if (outward > -0.1 && outward < axis->band_counts[side] + 0.1 &&
            size < 1.5 * axis->spans[side].most && size > axis->spans[side].least / 1.5 &&
            (is_real(ticking->format) || size == floor(size))) {
            add_tick(ticking, (Tick){column, number_text(value, size < 1e4 || axis->shift < 50 ? 15 : 4)});
        }
    }
}

// Multiples of round steps, for a range within a few powers of ten.
static void offer_steps(const Ticking *ticking, PlotSpan span) {
    static const double factors[] = {1, 0.5, 0.2, 0.1};
    const double step = pow(10, floor(log10(span.most - span.least)));
    if (!(step > span.most * 1e-13)) {
        return; // Its labels would need more digits than a double has.
    }
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        const double first = floor(span.least / (step * factors[i]));
        for (int k = 0; k <= 11 / factors[i]; k++) {
            offer(ticking, (first + k) * step * factors[i]);
        }
    }
}

GArray *axis_ticks(const PlotAxis *axis, Format format, double gap, double letter) {
    static const int exponents[] = {0, 1, 3, 10, 30, 2, 6, 100, 300, 20, 4, 5};
    const Ticking ticking = {axis, format, gap, letter, g_array_new(FALSE, FALSE, sizeof(Tick))};
    const PlotSpan negative = axis->spans[NEGATIVE_SIDE], positive = axis->spans[POSITIVE_SIDE];
    const PlotSpan wider = negative.most > positive.most ? negative : positive;
    if ((negative.most > 0 && positive.most > 0) || wider.least <= plot_coordinate(format, 0)) {
        add_tick(&ticking, (Tick){axis->band_counts[NEGATIVE_SIDE], "0"});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(exponents); i++) {
        offer(&ticking, pow(10, exponents[i]));
        offer(&ticking, pow(10, -exponents[i]));
    }
    if (wider.most < 1e4 || wider.most < 1e3 * wider.least) {
        offer_steps(&ticking, wider);
    }
    for (int exponent = DBL_MIN_10_EXP; exponent <= DBL_MAX_10_EXP; exponent++) {
        if (ticking.ticks->len < 4) {
            offer(&ticking, pow(10, exponent));
        }
    }
    if (ticking.ticks->len == 0) {
        offer(&ticking, wider.least);
    }
    return ticking.ticks;
}
