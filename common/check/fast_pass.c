// Shortcuts for the commonest right results that the scan cannot clear. Each costs a fraction of the judge.
#include "common/check/stages.h"
#include "reference/output.h"

// Whether the result passes with no error and nothing to observe, though it is not the nearest: another NaN,
// a flushed subnormal, or the other result that a correctly rounded function may give.
LANE bool is_excused(Format format, const Block *block, Arguments in, Truth truth, uint64_t nearest,
                     uint64_t got) {
    const Subject *subject = block->chunk->subject;
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    if (is_nan_bits(format, got) && is_nan_bits(format, nearest)) {
        return serves_as_nan(definition, format, got) && !has_wrong_nan_sign(definition, format, truth, got);
    }
    // A zero of the wrong sign for a true zero, or in place of a prescribed result, may be an observation.
    const bool is_zero = magnitude_bits(format, got) == 0;
    if (is_zero && may_flush_results(rules) && got != nearest &&
        magnitude_bits(format, nearest) < smallest_normal_bits(format) &&
        (rules->rounding == TO_NEAREST_EVEN || block->rounded_only)) {
        return truth.high == 0 ? rules->zeros_unsigned : prescription_of(subject, 0, in) != PRESCRIBED;
    }
    return definition->tolerates && definition->screen->rounds_correctly && block->rounded_only &&
           rules->rounding == TO_NEAREST_EVEN && !is_unknown(truth) &&
           !(is_zero &&
             (magnitude_bits(format, nearest) == 0 || prescription_of(subject, 0, in) == PRESCRIBED)) &&
           definition->tolerates(&(Mismatch){subject->format, in, got, nearest, rules, subject});
}

// As plain_error, for a true value at or next to a number of the format, and by the finer ulp where there are
// two.
LANE double error_beside_a_number(Format format, const Subject *subject, Arguments in, Truth truth,
                                  uint64_t got) {
    if (prescription_of(subject, 0, in) != BY_BUDGET) {
        return DOUBLE_INFINITY;
    }
    const Expected expected = expected_of(format, truth, subject->slack[0], all_bits(format));
    const bool has_finer_ulp = (expected.nearest & (smallest_normal_bits(format) - 1)) == 0;
    const double plain = plain_error(format, expected, got);
    return has_finer_ulp ? 2 * plain + subject->slack[0] : plain;
}

// Whether the result would have no error and nothing to observe, if flushed arguments explained it. One that
// is within the bound anyway keeps its error, unless it is a zero or an infinity. `error` is for the
// arguments as they are, and may be twice the true one.
LANE bool leaves_no_trace(Format format, const Block *block, size_t lane, uint64_t got, double error) {
    const Subject *subject = block->chunk->subject;
    const Truth truth = real_truth_at(format, block->truths, lane);
    if (is_nan(truth.high) || is_unknown(truth) ||
        prescription_of(subject, 0, arguments_at(&block->in, lane)) == PRESCRIBED) {
        return false;
    }
    if (magnitude_bits(format, got) == 0) {
        return subject->rules.zeros_unsigned || got == (block->expected[0].nearest[lane] & sign_bit(format));
    }
    const Bound bound = block_bound(block, lane);
    return block->rounded_only || is_inf_or_nan_bits(format, got) ||
           (bound.absolute == 0 && error > 4 * (bound.ulps + subject->slack[0]));
}

// Whether the result is within the bound for these arguments, in place of the lane's own.
LANE bool is_right_for(Format format, const Block *block, Arguments in, uint64_t got) {
    const Subject *subject = block->chunk->subject;
    const Truths truths = {BY_SCREEN, {subject->outputs[0]->screen->one(subject, in)}};
    const Bound bound = judge_bound(subject, in);
    if (judge_input(subject, bound, &truths) != JUDGED_PASS) {
        return false;
    }
    // The commonest case, without the cost of judge_output.
    if (block->rounded_only && block->shortcuts.scan_rounded && subject->rules.rounding == TO_NEAREST_EVEN &&
        !is_nan_bits(format, got) && !is_unknown(truths.outputs[0]) &&
        got == screened_target(format, truths.outputs[0]).nearest) {
        return true;
    }
    return judge_output(subject, in, bound, &truths, 0, got).outcome == JUDGED_PASS;
}

LANE bool passes_unremarkably(Format format, const Block *block, size_t lane, uint64_t got, double to_outrank,
                              double *error) {
    const Subject *subject = block->chunk->subject;
    const Arguments in = arguments_at(&block->in, lane);
    const Truth truth = real_truth_at(format, block->truths, lane);
    if (is_excused(format, block, in, truth, block->expected[0].nearest[lane], got)) {
        *error = 0;
        return true;
    }
    // The scan gives a NaN of the wrong sign no error.
    if (!block->rounded_only && !is_nan(truth.high)) {
        *error = is_nan(*error) ? error_beside_a_number(format, subject, in, truth, got) : *error;
        if (*error < MIN(to_outrank, surely_under(subject, block->allowed[0][lane]))) {
            return true;
        }
    }
    const Arguments flushed = block->shortcuts.flushed_arguments ? with_subnormals_flushed(subject, in) : in;
    if (((flushed.bits[0] ^ in.bits[0]) | (flushed.bits[1] ^ in.bits[1]) | (flushed.bits[2] ^ in.bits[2])) &&
        leaves_no_trace(format, block, lane, got, *error) && is_right_for(format, block, flushed, got)) {
        *error = 0;
        return true;
    }
    return false;
}

LANE void clear_unremarkable(Format format, const Block *block, Results results, double to_outrank,
                             Pending *pending) {
    size_t kept = 0;
    for (size_t i = 0, listed = pending->count; i < listed; i++) {
        const uint16_t lane = pending->lanes[i];
        const uint64_t got = packed_at(format.bits, results.got, lane);
        if (got != results.poison && (pending->marks[lane] & (SUSPECT | FAILED_FAST)) == SUSPECT &&
            passes_unremarkably(format, block, lane, got, to_outrank, &pending->errors[0][lane])) {
            pending->marks[lane] &= (uint8_t)~SUSPECT;
        }
        pending->lanes[kept] = lane;
        kept += pending->marks[lane] != 0;
    }
    pending->count = kept;
}

void fast_pass(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far, Pending *pending) {
    if (pending->count == 0 || !block->shortcuts.fast_pass) {
        return;
    }
    const double to_outrank = clearing_limit(block->chunk->subject, worst_so_far, alike->widths,
                                             (Bound){.force = UNBOUNDED}, block_order(block));
    if (to_outrank > 0) {
        WITH_CONSTANT_FORMAT(alike->results[0].format, clear_unremarkable, block, alike->results[0],
                             to_outrank, pending)
    }
}
