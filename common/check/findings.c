#include "common/check/findings.h"

#include "common/model/value_text.h"

Finding describe_call(const Chunk *chunk, Width width, size_t lane, const Truths *exact, Verdict verdict) {
    const Subject *subject = chunk->subject;
    const Arguments in = chunk_arguments(chunk, lane);
    uint64_t got[MAX_OUTPUTS];
    chunk_results(chunk, chunk->output, width, lane, got);
    Finding finding = chunk->origin;
    finding.order = order_of(chunk, lane);
    finding.lane = place_of(chunk, lane);
    finding.failed = verdict.outcome == JUDGED_FAIL;
    finding.rule = verdict.rule;
    finding.arity = (uint32_t)subject->arity;
    finding.output_count = (uint32_t)subject->output_count;
    for (size_t k = 0; k < subject->arity; k++) {
        finding.arguments[k] = (Value){subject->argument_types[k], in.bits[k]};
    }
    for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        // Undoes what the kernel did to a vector's true.
        const uint64_t factor = subject->outputs[k]->result == ROLE_BOOLEAN && width != V1 ? UINT64_MAX : 1;
        const uint64_t mask = all_bits(subject->output_formats[k]);
        finding.got[k] = (Value){subject->output_types[k], (got[k] * factor) & mask};
        finding.want[k] =
            (Value){subject->output_types[k], (judge_wanted(subject, exact, k) * factor) & mask};
    }
    if (is_real(subject->output_formats[0])) {
        finding.error = verdict.most_error;
        g_strlcpy(finding.exact, truth_text(exact->outputs[0]).text, sizeof finding.exact);
        g_strlcpy(finding.budget, bound_text(judge_bound(subject, in)).text, sizeof finding.budget);
    }
    return finding;
}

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

void chart_error(Tally *tallies, uint32_t widths, const Subject *subject, Arguments in, double error,
                 bool sampled) {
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
