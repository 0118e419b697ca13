// Shortcuts for the commonest right results that the scan cannot clear. Each costs a fraction of the judge.
#include "common/check/stages.h"
#include "reference/output.h"

// Whether the result passes with no error and nothing to observe, though it is not the nearest: another NaN,
// a flushed subnormal, or the other result that a correctly rounded function may give.
static bool is_excused(const Subject *subject, Arguments in, Truth truth, uint64_t nearest, uint64_t got) {
    const Format format = subject->output_formats[0];
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    if (is_nan_bits(format, got) && is_nan_bits(format, nearest)) {
        return serves_as_nan(definition, format, got) && !has_wrong_nan_sign(definition, format, truth, got);
    }
    // A zero of the wrong sign, or in place of a prescribed result, is an observation.
    const bool is_zero = magnitude_bits(format, got) == 0;
    if (rules->rounding != TO_NEAREST_EVEN || (is_zero && (magnitude_bits(format, nearest) == 0 ||
                                                           prescription_of(subject, 0, in) == PRESCRIBED))) {
        return false;
    }
    if (is_zero && may_flush_results(rules) && is_subnormal_bits(format, nearest)) {
        return true;
    }
    return definition->tolerates && definition->screen->rounds_correctly && is_rounded_only(rules->bound) &&
           !rules->bound_at && !is_unknown(truth) &&
           definition->tolerates(&(Mismatch){subject->format, in, got, nearest, rules});
}

LANE void measure_freely(Format format, Truth truth, double slack, uint64_t got, double *error) {
    const Expected expected = expected_of(format, truth, slack, all_bits(format));
    const bool has_finer_ulp = (expected.nearest & (smallest_normal_bits(format) - 1)) == 0;
    const double plain = plain_error(format, expected, got);
    *error = has_finer_ulp ? 2 * plain + slack : plain;
}

// As plain_error, for a true value at or next to a number of the format, and by the finer ulp where there are
// two.
static double error_beside_a_number(const Subject *subject, Arguments in, Truth truth, uint64_t got) {
    double error = DOUBLE_INFINITY;
    if (prescription_of(subject, 0, in) == BY_BUDGET) {
        WITH_CONSTANT_FORMAT(subject->output_formats[0], measure_freely, truth, subject->slack[0], got,
                             &error)
    }
    return error;
}

static bool passes_unremarkably(const Block *block, size_t lane, uint64_t got, double to_outrank,
                                double *error) {
    const Subject *subject = block->chunk->subject;
    const Arguments in = arguments_at(&block->in, lane);
    const Truth truth = real_truth_at(subject->output_formats[0], block->truths, lane);
    if (is_excused(subject, in, truth, block->expected[0].nearest[lane], got)) {
        *error = 0;
        return true;
    }
    // The scan gives a NaN of the wrong sign no error.
    if (block->rounded_only || isnan(truth.high)) {
        return false;
    }
    *error = isnan(*error) ? error_beside_a_number(subject, in, truth, got) : *error;
    return *error < MIN(to_outrank, surely_under(subject, block->allowed[0][lane]));
}

void fast_pass(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far, Pending *pending) {
    if (pending->count == 0 || !block->shortcuts.fast_pass) {
        return;
    }
    const Results results = alike->results[0];
    const double to_outrank = clearing_limit(block->chunk->subject, worst_so_far, alike->widths,
                                             (Bound){.force = UNBOUNDED}, block_order(block));
    size_t kept = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const uint16_t lane = pending->lanes[i];
        const uint64_t got = packed_at(results.format.bits, results.got, lane);
        if (to_outrank > 0 && got != results.poison && !(pending->marks[lane] & FAILED_FAST) &&
            passes_unremarkably(block, lane, got, to_outrank, &pending->errors[0][lane])) {
            pending->marks[lane] &= (uint8_t)~SUSPECT;
        }
        pending->lanes[kept] = lane;
        kept += pending->marks[lane] != 0;
    }
    pending->count = kept;
}
