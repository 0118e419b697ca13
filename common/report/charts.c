#include "common/report/charts.h"

#include <inttypes.h>
#include <math.h>

// Each picture is a grid of 16 by 16 steps, with a margin for its labels.
enum { STEP = 8, SIDE = STEP * PLANE_SIDE, MARGIN = 26, OVER_BUDGET = 5, NO_SAMPLE = -1 };

static const char *const shade_labels[] = {"≤ ½ ulp", "≤ 1", "≤ 2", "≤ 4", "more", "over the budget"};

static double bucket_limit(int bucket) {
    return ldexp(1, bucket - 1);
}

static int shade_of(const DigestRow *row, int bucket) {
    const bool over = bucket > 0 && bucket_limit(bucket - 1) >= row->first->budget_ulp;
    return over ? OVER_BUDGET : MIN(bucket, OVER_BUDGET - 1);
}

static void open_chart(Markup *markup, const char *description) {
    markup_open(markup, "svg", "chart");
    markup_attribute(markup, "viewBox", "%d -4 %d %d", -MARGIN, SIDE + MARGIN + 8, SIDE + MARGIN + 4);
    markup_attribute(markup, "role", "img");
    markup_attribute(markup, "aria-label", "%s", description);
}

static void open_shape(Markup *markup, int shade, const char *path) {
    markup_open(markup, "path", NULL);
    markup_attribute(markup, "class", "shade%d", shade);
    markup_attribute(markup, "d", "%s", path);
}

static void write_label(Markup *markup, int x, int y, const char *text) {
    markup_open(markup, "text", NULL);
    markup_attribute(markup, "x", "%d", x);
    markup_attribute(markup, "y", "%d", y);
    markup_text(markup, "%s", text);
    markup_close(markup);
}

static void close_chart(Markup *markup, const char *caption) {
    markup_open(markup, "path", "frame");
    markup_attribute(markup, "d", "M0 0V%dH%d", SIDE, SIDE);
    markup_close(markup);
    write_label(markup, SIDE / 2, SIDE + 23, caption);
    markup_close(markup);
}

void write_histogram(Markup *markup, const DigestRow *row) {
    enum { DECADES = 6 };
    uint64_t counts[HISTOGRAM_BUCKETS] = {0};
    double total = 0;
    FOR_EACH_CASE (result, row->cases) {
        for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
            counts[bucket] += result->tally.histogram[bucket];
            total += (double)result->tally.histogram[bucket];
        }
    }
    open_chart(markup, "Histogram of sampled errors");
    for (int bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        if (counts[bucket] > 0) {
            const double share = (double)counts[bucket] / total;
            g_autofree char *bar =
                g_strdup_printf("M%d %dv-%.0fh%dV%dz", bucket * STEP + 1, SIDE,
                                fmax(2, SIDE * (1 + log10(share) / DECADES)), STEP - 1, SIDE);
            const bool last = bucket == HISTOGRAM_BUCKETS - 1;
            open_shape(markup, shade_of(row, bucket), bar);
            markup_element(markup, "title", NULL, "%s %g ulp: %" PRIu64 " sampled (%.3g%%)",
                           last ? "over" : "up to", bucket_limit(bucket - last), counts[bucket], 100 * share);
            markup_close(markup);
        }
    }
    static const char *const errors[] = {"½", "4", "32", "256", "2k", ">8k"};
    for (int i = 0; i < (int)G_N_ELEMENTS(errors); i++) {
        write_label(markup, 3 * i * STEP + STEP / 2, SIDE + 11, errors[i]);
    }
    static const char *const shares[] = {"all", "1%", "10⁻⁴"};
    for (int i = 0; i < (int)G_N_ELEMENTS(shares); i++) {
        write_label(markup, -MARGIN / 2, 2 * i * SIDE / DECADES + 4, shares[i]);
    }
    close_chart(markup, "error in ulps");
}

void write_plane(Markup *markup, const DigestRow *row) {
    int shades[PLANE_SIDE * PLANE_SIDE];
    for (size_t cell = 0; cell < G_N_ELEMENTS(shades); cell++) {
        int bucket = NO_SAMPLE;
        FOR_EACH_CASE (result, row->cases) {
            bucket = MAX(bucket, result->tally.plane[cell / PLANE_SIDE][cell % PLANE_SIDE] - 1);
        }
        shades[cell] = shade_of(row, bucket);
    }
    open_chart(markup, "Largest sampled error in each region of the inputs");
    for (int shade = 0; shade <= OVER_BUDGET; shade++) {
        g_autoptr(GString) path = g_string_new(NULL);
        for (int cell = 0, run = 0; cell < PLANE_SIDE * PLANE_SIDE; cell += MAX(run, 1)) {
            for (run = 0; cell % PLANE_SIDE + run < PLANE_SIDE && shades[cell + run] == shade;) {
                run++;
            }
            if (run > 0) {
                g_string_append_printf(path, "M%d %dh%dv-%dh-%dz", cell % PLANE_SIDE * STEP,
                                       SIDE - cell / PLANE_SIDE * STEP, run * STEP, STEP, run * STEP);
            }
        }
        if (path->len > 0) {
            open_shape(markup, shade, path->str);
            markup_close(markup);
        }
    }
    const bool binary = row->worst->tally.worst.arity > 1;
    static const char *const values[] = {"−∞", "−1", "0", "1", "∞"};
    static const char *const significands[] = {"1", "1¼", "1½", "1¾", "2"};
    for (int i = 0; i < (int)G_N_ELEMENTS(values); i++) {
        write_label(markup, i * SIDE / 4, SIDE + 11, values[i]);
        write_label(markup, -MARGIN / 2, SIDE - i * SIDE / 4 + 3, (binary ? values : significands)[i]);
    }
    close_chart(markup, binary ? "argument 1 → argument 2 ↑" : "argument → significand ↑");
}

void write_chart_legend(Markup *markup) {
    markup_open(markup, "p", "legend");
    for (size_t shade = 0; shade < G_N_ELEMENTS(shade_labels); shade++) {
        markup_open(markup, "i", NULL);
        markup_attribute(markup, "class", "shade%zu", shade);
        markup_close(markup);
        markup_element(markup, "span", NULL, "%s", shade_labels[shade]);
    }
    markup_close(markup);
}
