#include "common/report/charts.h"

#include <inttypes.h>
#include <math.h>

// The histogram is a square of 16 steps, with a margin for its labels.
enum { STEP = 8, SIDE = STEP * HISTOGRAM_BUCKETS, MARGIN = 26 };

static double bucket_limit(int bucket) {
    return ldexp(1, bucket - 1);
}

void open_chart(Markup *markup, const char *class, const char *view_box, const char *description) {
    markup_open(markup, "svg", class);
    markup_attribute(markup, "viewBox", "%s", view_box);
    markup_attribute(markup, "role", "img");
    markup_attribute(markup, "aria-label", "%s", description);
}

static void open_path(Markup *markup, const char *class, const char *path) {
    markup_open(markup, "path", class);
    markup_attribute(markup, "d", "%s", path);
}

void write_path(Markup *markup, const char *class, const char *path) {
    open_path(markup, class, path);
    markup_close(markup);
}

void write_label(Markup *markup, const char *class, double x, double y, const char *text) {
    markup_open(markup, "text", class);
    markup_attribute(markup, "x", "%.0f", x);
    markup_attribute(markup, "y", "%.0f", y);
    markup_text(markup, "%s", text);
    markup_close(markup);
}

void write_histogram(Markup *markup, const TableLine *line) {
    enum { DECADES = 6 };
    uint64_t counts[HISTOGRAM_BUCKETS] = {0};
    double total = 0;
    FOR_EACH_CASE (result, line->cases) {
        for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
            counts[bucket] += result->tally.histogram[bucket];
            total += (double)result->tally.histogram[bucket];
        }
    }
    open_chart(markup, "histogram", kept_format("%d -8 %d %d", -MARGIN, SIDE + MARGIN + 8, SIDE + MARGIN + 8),
               "Histogram of sampled errors");
    for (int bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        if (counts[bucket] > 0) {
            const double fraction = (double)counts[bucket] / total;
            g_autofree char *bar =
                g_strdup_printf("M%d %dv-%.0fh%dV%dz", bucket * STEP + 1, SIDE,
                                fmax(2, SIDE * (1 + log10(fraction) / DECADES)), STEP - 1, SIDE);
            const bool last = bucket == HISTOGRAM_BUCKETS - 1;
            const bool over = bucket > 0 && bucket_limit(bucket - 1) >= line->first->budget_ulp;
            open_path(markup, over ? "shade5" : "errors", bar);
            markup_element(markup, "title", NULL, "%s %g ulp: %" PRIu64 " sampled (%.3g%%)",
                           last ? "over" : "up to", bucket_limit(bucket - last), counts[bucket],
                           100 * fraction);
            markup_close(markup);
        }
    }
    static const char *const errors[] = {"½", "4", "32", "256", "2k", ">8k"};
    for (int i = 0; i < (int)G_N_ELEMENTS(errors); i++) {
        write_label(markup, NULL, (3 * i + 0.5) * STEP, SIDE + 11, errors[i]);
    }
    static const char *const fractions[] = {"all", "1%", "10⁻⁴"};
    for (int i = 0; i < (int)G_N_ELEMENTS(fractions); i++) {
        write_label(markup, "end", -3, 2.0 * i * SIDE / DECADES + 4, fractions[i]);
    }
    write_path(markup, "frame", kept_format("M0 0V%dH%d", SIDE, SIDE));
    write_label(markup, NULL, SIDE / 2.0, SIDE + 23, "error in ulps");
    markup_close(markup);
}
