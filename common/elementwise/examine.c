// The judge's verdict on single lanes, into the tallies.
#include "common/elementwise/checker_state.h"
#include "common/elementwise/findings.h"
#include "common/run/link.h"
#include "reference/output.h"

void disagree(const Checker *checker, Arguments in) {
    link_abandon(REPLY_HARNESS_ERROR,
                 "the screen of %s.%s disagrees with the reference at %s; --screen off avoids it",
                 catalog_function(checker->job->group.function)->name, type_name(checker->subject->type),
                 arguments_text(checker->subject, in));
}

const Truths *exact_truths(Checker *checker, size_t lane) {
    if (!checker->have_exact[lane]) {
        checker->have_exact[lane] = true;
        checker->exact[lane] =
            subject_truths(checker->subject, BY_REFERENCE, arguments_at(&checker->in, lane));
        const Truths screened = checker->screened ? screened_truths(checker, lane) : checker->exact[lane];
        if (checker->screened && !screen_encloses(checker->subject, &screened, &checker->exact[lane])) {
            disagree(checker, arguments_at(&checker->in, lane));
        }
    }
    return &checker->exact[lane];
}

static bool could_be_worst(const Checker *checker, Width width, Verdict verdict, uint64_t order) {
    return is_real(checker->subject->output_formats[0]) && isfinite(verdict.least_error) &&
           outranks(error_rank(verdict.most_error, verdict.outcome == JUDGED_FAIL), order,
                    &checker->standings[width]);
}

static bool is_only_input(const Checker *checker, uint64_t order) {
    const Segment *segment = &checker->job->segment;
    return segment->inputs == 1 && segment->kind == INPUTS_LISTED && segment->number != WITNESS_SEGMENT &&
           order == job_order(checker->job, 0);
}

static bool could_be_shown(const Checker *checker, uint32_t widths, Verdict verdict, uint64_t order) {
    const int64_t rank = error_rank(verdict.most_error, verdict.outcome == JUDGED_FAIL);
    bool shown = is_only_input(checker, order);
    FOR_EACH_WIDTH (width, widths) {
        const Standing *standing = &checker->standings[width];
        shown = shown || (rank >= standing->rank && could_be_worst(checker, width, verdict, order));
    }
    return shown;
}

// Beside a power of two the screen knows an error only to a factor of 2, too vague for a rule's largest.
static bool could_raise_ceiling(const Checker *checker, uint32_t widths, Verdict verdict) {
    bool raises = false;
    FOR_EACH_WIDTH (width, verdict.outcome == JUDGED_FAIL &&
                                   verdict.most_error > 1.01 * verdict.least_error + NEGLIGIBLE_ERROR
                               ? widths
                               : 0) {
        raises = raises || verdict.most_error > 1.001 * checker->tallies[width].most_error[verdict.rule];
    }
    return raises;
}

// `error` counts toward the rule's largest. The verdict's own, which is the same whichever lanes happened to
// need MPFR, goes to the cell.
static void count_verdict(Checker *checker, size_t lane, uint32_t widths, Verdict verdict, double error) {
    if (verdict.outcome == JUDGED_FAIL) {
        count_failures(checker->tallies, widths, verdict.rule, 1, error);
        place_failures(checker, widths, &(Failure){(uint16_t)lane, verdict.rule, verdict.most_error}, 1);
        return;
    }
    FOR_EACH_WIDTH (width, verdict.observation != OBSERVED_NOTHING ? widths : 0) {
        checker->tallies[width].observed[verdict.observation]++;
    }
}

static void keep_findings(Checker *checker, size_t lane, uint32_t widths, const uint64_t *got,
                          Verdict verdict) {
    const uint64_t order = job_order(checker->job, place_of(checker, lane));
    FOR_EACH_WIDTH (width, widths) {
        Tally *tally = &checker->tallies[width];
        if (!could_be_shown(checker, ONLY(width), verdict, order)) {
            continue;
        }
        Standing *standing = &checker->standings[width];
        const Call call = {arguments_at(&checker->in, lane), got, exact_truths(checker, lane), verdict};
        const Finding finding =
            describe_call(checker->job, &checker->layout->variant, width, place_of(checker, lane), call);
        if (is_only_input(checker, order)) {
            tally->only = finding;
        }
        if (could_be_worst(checker, width, verdict, order)) {
            tally->worst = finding;
            standing->rank = error_rank(finding.error, finding.failed);
            standing->order = order;
        }
    }
}

static Verdict examine(Checker *checker, size_t lane, uint32_t widths, const uint64_t *got) {
    const Subject *subject = checker->subject;
    const Arguments in = arguments_at(&checker->in, lane);
    const uint8_t why = checker->suspects[lane];
    Verdict verdict = {.outcome = JUDGED_UNSURE};
    if (checker->screened) {
        const Truths screened = screened_truths(checker, lane);
        verdict = judge(subject, in, &screened, got);
    }
    const Verdict first = verdict;
    const bool vague = first.outcome == JUDGED_UNSURE || could_raise_ceiling(checker, widths, first);
    const bool shown =
        vague || could_be_shown(checker, widths, first, job_order(checker->job, place_of(checker, lane)));
    if (shown || (why & AUDITED)) {
        verdict = judge(subject, in, exact_truths(checker, lane), got);
    }
    const bool cleared_wrongly = !(why & SUSPECT) && verdict.outcome != JUDGED_PASS;
    if (cleared_wrongly || (first.outcome != JUDGED_UNSURE && first.outcome != verdict.outcome)) {
        disagree(checker, arguments_at(&checker->in, lane));
    }
    // Charts and ceilings must not depend on which lanes happened to need MPFR.
    const double error = first.outcome == JUDGED_UNSURE ? verdict.least_error : first.least_error;
    Verdict counted = verdict;
    counted.most_error = why & IN_BULK                    ? checker->errors[0][lane]
                         : first.outcome == JUDGED_UNSURE ? verdict.most_error
                                                          : first.most_error;
    count_verdict(checker, lane, widths, counted,
                  why & IN_BULK ? checker->errors[0][lane]
                  : vague       ? verdict.least_error
                                : error);
    if (shown) {
        keep_findings(checker, lane, widths, got, verdict);
    }
    if (is_real(subject->output_formats[0]) &&
        ((why & SAMPLED) || (verdict.outcome == JUDGED_FAIL && !(why & IN_BULK)))) {
        chart_error(checker->tallies, widths, subject, &in, error, why & SAMPLED);
    }
    checker->errors[0][lane] = verdict.least_error;
    checker->errors[1][lane] = 0;
    return verdict;
}

// Returns whether any of them is this poison.
static bool read_results(const Checker *checker, const uint8_t *output, Width width, size_t lane,
                         uint8_t poison, uint64_t *got) {
    bool poisoned = false;
    for (size_t k = 0; k < checker->subject->output_count && k < MAX_OUTPUTS; k++) {
        const Format format = checker->subject->output_formats[k];
        got[k] = packed_at(format.bits, results_at(checker, output, width, k), lane);
        poisoned = poisoned || got[k] == poison_of(format, poison);
    }
    return poisoned;
}

// A result that is the poison was not written, unless it comes again under another poison.
static void examine_poisoned(Checker *checker, size_t lane, Width width, uint64_t *got) {
    uint64_t again[MAX_OUTPUTS] = {0};
    read_results(checker, checker->run_again(checker->context), width, lane, SECOND_POISON, again);
    for (size_t k = 0; k < checker->subject->output_count && k < MAX_OUTPUTS; k++) {
        const Format format = checker->subject->output_formats[k];
        if (got[k] == poison_of(format, FIRST_POISON) && again[k] != got[k]) {
            count_verdict(checker, lane, ONLY(width), UNWRITTEN_VERDICT, DOUBLE_INFINITY);
            keep_findings(checker, lane, ONLY(width), got, UNWRITTEN_VERDICT);
            return;
        }
    }
    examine(checker, lane, ONLY(width), got);
}

// A driver may give whole binades of zeros the wrong sign. Where the true value is as good as zero and
// nothing may be flushed, the verdict on those depends only on the prescription.
static bool is_plain_wrong_zero(const Checker *checker, size_t lane, uint64_t got) {
    const Subject *subject = checker->subject;
    return is_real(subject->output_formats[0]) && magnitude_bits(subject->output_formats[0], got) == 0 &&
           checker->suspects[lane] == SUSPECT && subject->output_count == 1 && !subject->rules.may_flush &&
           has_one_plain_rule(checker) && !is_rounded_only(checker->tightest) &&
           checker->expected[0].nearest[lane] == (got ^ sign_bit(subject->output_formats[0])) &&
           checker->expected[0].nearest_error[lane] < 0x1p-60;
}

void examine_suspects(Checker *checker, const uint8_t *output, uint32_t widths) {
    Verdict of_zeros[UNLISTED + 1];
    uint32_t zeros_judged = 0;
    for (size_t i = 0; i < checker->listed_count; i++) {
        const size_t lane = checker->listed[i];
        uint64_t got[MAX_OUTPUTS] = {0};
        if (read_results(checker, output, (Width)__builtin_ctz(widths), lane, FIRST_POISON, got)) {
            FOR_EACH_WIDTH (width, widths) {
                examine_poisoned(checker, lane, width, got);
            }
        } else if (!is_plain_wrong_zero(checker, lane, got[0])) {
            examine(checker, lane, widths, got);
        } else {
            const Prescription kind = prescription_of(checker->subject, 0, arguments_at(&checker->in, lane));
            if (zeros_judged & ONLY(kind)) {
                count_verdict(checker, lane, widths, of_zeros[kind], 0);
            } else {
                of_zeros[kind] = examine(checker, lane, widths, got);
                zeros_judged |= ONLY(kind);
            }
        }
    }
}
