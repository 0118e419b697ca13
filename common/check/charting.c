#include "common/check/charting.h"

#include "reference/portable/expected.h"

// Bands of magnitude, negative values first.
LANE size_t band_of(Format format, uint64_t bits) {
    static const double edges[PLANE_SIDE / 2 - 1] = {0x1p-64, 0x1p-8, 0.5, 1, 2, 0x1p8, 0x1p64};
    const double value = is_real(format) ? decode_real(format, bits) : (double)decode_integer(format, bits);
    size_t band = 0;
    UNROLLED for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        band += bits_of(magnitude(value)) >= bits_of(edges[i]);
    }
    return signbit(value) ? PLANE_SIDE / 2 - 1 - band : PLANE_SIDE / 2 + band;
}

static void add_to_histogram(Tally *tallies, uint32_t widths, const Subject *subject, Arguments in,
                             double error, bool sampled) {
    const int64_t bucket =
        error > 0.5 ? clamp_integer(exponent_of(double_of(bits_of(error) - 1)) + 2, 0, HISTOGRAM_BUCKETS - 1)
                    : 0;
    const Format format = subject->argument_formats[0];
    // A function of one argument has the top of that argument's significand as its second axis.
    const size_t row = subject->arity > 1 ? band_of(subject->argument_formats[1], in.bits[1])
                                          : (in.bits[0] >> MAX(format.precision - 5, 0)) % PLANE_SIDE;
    const size_t column = band_of(format, in.bits[0]);
    FOR_EACH_WIDTH (width, widths) {
        uint8_t *cell = &tallies[width].plane[row][column];
        *cell = MAX(*cell, (uint8_t)(bucket + 1));
        tallies[width].histogram[bucket] += sampled;
    }
}

// The judge measures only sizes. Of two real outputs, the one that is further off gives the sign.
static bool is_under(const Subject *subject, const Truths *truths, const uint64_t *got) {
    double furthest = 0;
    for (size_t k = 0; k < subject->output_count && is_real(subject->output_formats[k]); k++) {
        const Format format = subject->output_formats[k];
        const Target target = target_of(format, truths->outputs[k]);
        const double distance = (in_ulps(format, got[k], target.ulp_exponent) - target.high) - target.low;
        furthest = fabs(distance) > fabs(furthest) ? distance : furthest;
    }
    return furthest < 0;
}

void chart_result(Charting *charting, const Block *block, uint32_t widths, const Charted *result) {
    const Chunk *chunk = block->chunk;
    const Subject *subject = chunk->subject;
    if (!is_real(subject->output_formats[0])) {
        return;
    }
    const Arguments in = arguments_at(&block->in, result->lane);
    add_to_histogram(charting->tallies, widths, subject, in, result->error, result->sampled);
    // Most of a type's range gives 0, 1, inf or NaN for many a function, and would leave little of the axis
    // to the rest. The arguments of a nested call are not the function's.
    const bool nontrivial =
        is_nontrivial(subject->output_formats[0], block->expected[0].nearest[result->lane]);
    if (chunk->origin.witness.composition ||
        !(nontrivial || result->failed || result->error >= NEGLIGIBLE_ERROR || chunk->sampling.ranged)) {
        return;
    }
    PlotPoint point = {
        .error = result->error, .failed = result->failed, .counted = result->sampled && nontrivial};
    for (size_t k = 0; k < MIN(subject->arity, PLOT_AXES); k++) {
        point.at[k] = plot_coordinate(subject->argument_formats[k], in.bits[k]);
    }
    if (result->error > 0) {
        uint64_t got[MAX_OUTPUTS];
        chunk_results(chunk, first_width(widths), block->first_lane + result->lane, got);
        point.error *= is_under(subject, result->truths, got) ? -1 : 1;
    }
    GArray **points = &charting->points[widths];
    *points = g_array_append_val(*points ? *points : g_array_new(FALSE, FALSE, sizeof point), point);
}

void finish_charts(Charting *charting, const Subject *subject) {
    for (uint32_t widths = 0; widths < G_N_ELEMENTS(charting->points); widths++) {
        g_autoptr(GArray) points = charting->points[widths];
        g_autoptr(Plot) plot = NULL;
        if (points) {
            plot_add_points(&plot, (uint32_t)subject->arity, &g_array_index(points, PlotPoint, 0),
                            points->len);
        }
        FOR_EACH_WIDTH (width, widths) {
            plot_merge(&charting->tallies[width].plot, plot);
        }
    }
}
