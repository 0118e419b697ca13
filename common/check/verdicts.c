// The judge's verdict on single lanes, into the tallies.
#include "common/check/findings.h"
#include "common/check/stages.h"
#include "reference/output.h"

// One lane of the block, with the results that these widths have there.
typedef struct {
    const Block *block;
    size_t lane;
    uint32_t widths;
    uint64_t got[MAX_OUTPUTS];
} Call;

static bool could_be_worst(const Call *call, const WorstSoFar *worst, Verdict verdict) {
    const Chunk *chunk = call->block->chunk;
    return is_real(chunk->subject->output_formats[0]) && isfinite(verdict.least_error) &&
           outranks(error_rank(verdict.most_error, verdict.outcome == JUDGED_FAIL),
                    order_of(chunk, call->block->first_lane + call->lane), worst);
}

static bool is_only_input(const Call *call) {
    const Chunk *chunk = call->block->chunk;
    return chunk->keeps_only && call->block->first_lane + call->lane == chunk->first_judged;
}

static bool could_be_shown(const Call *call, const Score *score, Verdict verdict) {
    bool shown = is_only_input(call);
    FOR_EACH_WIDTH (width, call->widths) {
        shown = shown || could_be_worst(call, &score->worst_so_far[width], verdict);
    }
    return shown;
}

// Beside a power of two the screen knows an error only to a factor of 2, too vague for a rule's largest.
static bool could_raise_largest(const Call *call, const Score *score, Verdict verdict) {
    const bool vague =
        verdict.outcome == JUDGED_FAIL && verdict.most_error > 1.01 * verdict.least_error + NEGLIGIBLE_ERROR;
    bool raises = false;
    if (vague) {
        FOR_EACH_WIDTH (width, call->widths) {
            raises = raises || verdict.most_error > 1.001 * score->tallies[width].most_error[verdict.rule];
        }
    }
    return raises;
}

// `error` counts toward the rule's largest. The verdict's own, which is the same whichever lanes happened to
// need MPFR, goes to the cell.
static void count_verdict(const Call *call, Verdict verdict, double error, Exact *exact, Score *score) {
    if (verdict.outcome == JUDGED_FAIL) {
        count_failures(score->tallies, call->widths, verdict.rule, 1, error);
        const uint16_t lane = (uint16_t)call->lane;
        const Failures failure = {verdict.rule, 1, &lane, &verdict.most_error};
        place_failures(&score->placing, call->block, exact, call->widths, failure);
        list_failures(&score->listed, call->block, call->widths, failure);
        return;
    }
    count_observation(score->tallies, call->widths, verdict.observation);
}

static void keep_findings(const Call *call, Verdict verdict, Exact *exact, Score *score) {
    const size_t lane = call->block->first_lane + call->lane;
    FOR_EACH_WIDTH (width, call->widths) {
        Tally *tally = &score->tallies[width];
        if (is_only_input(call)) {
            tally->only = describe_call(call->block->chunk, width, lane,
                                        exact_truths(exact, call->block, lane), verdict);
        }
        if (could_be_worst(call, &score->worst_so_far[width], verdict)) {
            tally->worst = describe_call(call->block->chunk, width, lane,
                                         exact_truths(exact, call->block, lane), verdict);
            score->worst_so_far[width] = tally_worst_so_far(tally);
        }
    }
}

// By the screen's values, and again by the reference's if that is unsure, or is to be shown or audited.
static Verdict judge_call(const Call *call, Pending *pending, Exact *exact, Score *score) {
    const Block *block = call->block;
    const Subject *subject = block->chunk->subject;
    const Arguments in = arguments_at(&block->in, call->lane);
    const uint8_t marks = pending->marks[call->lane];
    const Truths screened = block_truths(block, call->lane);
    const Verdict first = block->chunk->screened ? judge(subject, in, &screened, call->got) : unsure;
    const bool sure = first.outcome != JUDGED_UNSURE;
    // The screen may know that an infinity is wrong, and not whether its error is finite.
    const bool measures =
        sure && (first.outcome != JUDGED_FAIL || isinf(first.least_error) || !isinf(first.most_error));
    const bool vague = !measures || could_raise_largest(call, score, first);
    const bool shown = vague || could_be_shown(call, score, first);
    const Verdict verdict =
        shown || (marks & AUDITED)
            ? judge(subject, in, exact_truths(exact, block, block->first_lane + call->lane), call->got)
            : first;
    if ((sure && first.outcome != verdict.outcome) ||
        (!(marks & SUSPECT) && verdict.outcome != JUDGED_PASS) ||
        ((marks & FAILED_FAST) && verdict.outcome != JUDGED_FAIL)) {
        disagree(exact, in);
    }
    // Charts and cells must not depend on which lanes happened to need MPFR.
    const Verdict measured = measures ? first : verdict;
    Verdict counted = verdict;
    counted.most_error = marks & FAILED_FAST ? pending->errors[0][call->lane] : measured.most_error;
    count_verdict(call, counted,
                  marks & FAILED_FAST ? counted.most_error : (vague ? verdict : first).least_error, exact,
                  score);
    if (shown) {
        keep_findings(call, verdict, exact, score);
    }
    if ((marks & SAMPLED) || (verdict.outcome == JUDGED_FAIL && !(marks & FAILED_FAST))) {
        const Truths *truths =
            measures ? &screened : exact_truths(exact, block, block->first_lane + call->lane);
        chart_result(&score->charting, block, call->widths,
                     &(Charted){call->lane, truths, measured.least_error, verdict.outcome == JUDGED_FAIL,
                                marks & SAMPLED});
    }
    pending->errors[0][call->lane] = verdict.least_error;
    pending->errors[1][call->lane] = 0;
    return verdict;
}

// Widths that are alike in one run need not be in the second.
static void judge_poisoned(Call call, Pending *pending, Exact *exact, Score *score) {
    const Chunk *chunk = call.block->chunk;
    const uint32_t widths = call.widths;
    FOR_EACH_WIDTH (width, widths) {
        const uint8_t *second_output = chunk->run_again(chunk->context);
        bool unwritten = false;
        for (size_t k = 0; k < chunk->subject->output_count && k < MAX_OUTPUTS; k++) {
            const Format format = chunk->subject->output_formats[k];
            const uint64_t again = packed_at(format.bits, second_output + chunk->output_offsets[width][k],
                                             call.block->first_lane + call.lane);
            unwritten = unwritten || is_unwritten(format, call.got[k], again);
        }
        call.widths = ONLY(width);
        if (unwritten) {
            count_verdict(&call, UNWRITTEN_VERDICT, DOUBLE_INFINITY, exact, score);
            keep_findings(&call, UNWRITTEN_VERDICT, exact, score);
            const Truths truths = block_truths(call.block, call.lane);
            chart_result(&score->charting, call.block, call.widths,
                         &(Charted){call.lane, &truths, DOUBLE_INFINITY, true});
        } else {
            judge_call(&call, pending, exact, score);
        }
    }
}

// A driver may give whole binades of zeros the wrong sign. Where the true value is as good as zero, the
// verdict on those depends only on the prescription.
static bool is_plain_wrong_zero(const Call *call, uint8_t marks) {
    const Block *block = call->block;
    const Format format = block->chunk->subject->output_formats[0];
    return block->shortcuts.zeros_alike && !block->chunk->places && marks == SUSPECT &&
           magnitude_bits(format, call->got[0]) == 0 &&
           block->expected[0].nearest[call->lane] == (call->got[0] ^ sign_bit(format)) &&
           block->expected[0].nearest_error[call->lane] < 0x1p-60;
}

void judge_pending(const Block *block, const Alike *alike, Pending *pending, Exact *exact, Score *score) {
    const Subject *subject = block->chunk->subject;
    Verdict of_zeros[UNLISTED + 1];
    uint32_t zeros_judged = 0;
    for (size_t i = 0; i < pending->count; i++) {
        Call call = {block, pending->lanes[i], alike->widths};
        bool poisoned = false;
        for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
            call.got[k] = packed_at(alike->results[k].format.bits, alike->results[k].got, call.lane);
            poisoned = poisoned || call.got[k] == alike->results[k].poison;
        }
        if (poisoned) {
            judge_poisoned(call, pending, exact, score);
        } else if (!is_plain_wrong_zero(&call, pending->marks[call.lane])) {
            judge_call(&call, pending, exact, score);
        } else {
            const Prescription kind = prescription_of(subject, 0, arguments_at(&block->in, call.lane));
            if (zeros_judged & ONLY(kind)) {
                count_verdict(&call, of_zeros[kind], 0, exact, score);
            } else {
                of_zeros[kind] = judge_call(&call, pending, exact, score);
                zeros_judged |= ONLY(kind);
            }
        }
    }
}
