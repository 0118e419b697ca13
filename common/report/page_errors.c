#include "common/report/page_errors.h"

#include "common/report/charts.h"
#include "common/report/plots.h"
#include "common/report/ticks.h"
#include "common/support/console.h"

// Whether the result is under the exact value, by the output that is furthest from the right one. If each is
// the right one, the exact value tells.
static bool is_under(const Finding *finding) {
    long double furthest = 0;
    for (uint32_t k = 0; k < finding->output_count; k++) {
        const Format format = type_format(finding->got[k].type);
        const long double steps = (long double)rank_of(format, finding->got[k].bits) -
                                  (long double)rank_of(format, finding->want[k].bits);
        if (is_real(format) && fabsl(steps) > fabsl(furthest)) {
            furthest = steps;
        }
    }
    const Format format = type_format(finding->got[0].type);
    return furthest != 0 || !is_real(format)
               ? furthest < 0
               : (long double)decode_real(format, finding->got[0].bits) < strtold(finding->exact, NULL);
}

// Returns whether the plot has a place for it.
static bool add_finding(Plot *plot, const Finding *finding, PlotPoint *point) {
    const double size = isnan(finding->error) ? 0 : finding->error;
    *point = (PlotPoint){.error = is_under(finding) ? -size : size, .failed = finding->failed};
    if (MIN(finding->arity, PLOT_AXES) != plot->axis_count) {
        return false;
    }
    for (size_t k = 0; k < plot->axis_count; k++) {
        point->at[k] = plot_coordinate(type_format(finding->arguments[k].type), finding->arguments[k].bits);
    }
    plot_add_points(&plot, finding->arity, point, 1);
    return !isunordered(point->at[0], point->at[1]);
}

// The sample may miss the worst input, and a fault among many.
static void add_case(Plot **plot, const CaseResult *result) {
    const Tally *tally = &result->tally;
    if (!tally->plot) {
        return;
    }
    PlotPoint point;
    plot_merge(plot, tally->plot);
    if (tally->worst.present) {
        add_finding(*plot, &tally->worst, &point);
    }
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault->region.composition) {
            add_finding(*plot, fault->example, &point);
        }
    }
}

static void write_statistics(Markup *markup, const char *label, const Plot *plot, double largest) {
    if (plot && !isnan(plot_rms(plot))) {
        g_autofree char *count = short_count((double)plot->count);
        markup_element(markup, "p", NULL,
                       "%s: largest error %s ulp. Mean %+.3f ulp and RMS %.3f ulp, of %s sampled results%s.",
                       label, number_text(largest, 4), plot_mean(plot), plot_rms(plot), count,
                       largest > MOST_SUMMED_ERROR ? kept_format(" within %g ulp", MOST_SUMMED_ERROR) : "");
    }
}

void write_line_errors(Markup *markup, const TableLine *line, GHashTable *earlier) {
    g_autoptr(Plot) plot = NULL;
    g_autoptr(Plot) baseline = NULL;
    double largest_before = 0;
    FOR_EACH_CASE (result, line->cases) {
        const CaseResult *before = earlier ? g_hash_table_lookup(earlier, result->id) : NULL;
        add_case(&plot, result);
        if (before) {
            add_case(&baseline, before);
            largest_before = fmax(largest_before, before->tally.worst.error);
        }
    }
    const Finding *worst = &line->worst->tally.worst;
    // A run that has become exact is shown beside what it was.
    if (!plot && baseline) {
        plot = plot_new(baseline->axis_count, baseline->axes);
    }
    if (plot && baseline && baseline->axis_count != plot->axis_count) {
        g_clear_pointer(&baseline, plot_free);
    }
    markup_open(markup, "div", "charts");
    if (plot && MIN(worst->arity, PLOT_AXES) == plot->axis_count) {
        PlotPoint point;
        const bool is_marked = worst->error > 0 && add_finding(plot, worst, &point);
        if (baseline) {
            plot_cover(plot, baseline->axes);
            plot_cover(baseline, plot->axes);
        }
        write_plot(markup, &(Drawing){plot,
                                      baseline,
                                      {worst->arguments[0].type, worst->arguments[1].type},
                                      line->first->budget_ulp,
                                      is_marked ? &point : NULL});
    }
    if (worst->error > 0) {
        write_histogram(markup, line);
    }
    markup_close(markup);
    write_statistics(markup, "This run", plot, worst->error);
    write_statistics(markup, "Baseline", baseline, largest_before);
    if ((!plot && worst->error > 0) || (!baseline && largest_before > 0)) {
        markup_element(markup, "p", "note", "The %s has no plot of this function.",
                       plot ? "baseline" : "run");
    }
}
