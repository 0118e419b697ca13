#include "common/elementwise/checker.h"

#include "common/elementwise/findings.h"
#include "common/elementwise/scan.h"
#include "common/run/link.h"

// MPFR rechecks a lane of each of a segment's first blocks, and then of one block in so many. The histogram
// takes the first blocks whole, and a row's worth of lanes from each of the others that is audited.
enum { FIRST_BLOCKS = 4, AUDIT_PERIOD = 128 };

// Why a lane goes to the judge.
enum { SUSPECT = 1, SAMPLED = 2, AUDITED = 4 };

struct Checker {
    ArgumentBlock in;
    TruthBlock truths[MAX_OUTPUTS];
    AimBlock aims[MAX_OUTPUTS];
    double errors[MAX_OUTPUTS][BLOCK_LANES];
    Truths exact[BLOCK_LANES];
    bool have_exact[BLOCK_LANES];
    uint8_t suspects[BLOCK_LANES];
    bool undefined[BLOCK_LANES];
    const Job *job;
    const Layout *layout;
    const Subject *subject;
    Tally *tallies;
    Standing standings[WIDTH_COUNT];
    RunAgain *run_again;
    void *context;
    const uint32_t *places;
    bool screened, has_gaps;
    // Of the current block.
    size_t first_lane, nontrivial;
    Bound tightest;
};

Checker *checker_new(const Job *job, const Layout *layout, Tally *tallies, RunAgain *run_again,
                     void *context) {
    Checker *checker = g_aligned_alloc(1, sizeof *checker, _Alignof(Checker));
    const Subject *subject = &layout->variant.subject;
    memset(&checker->job, 0, sizeof *checker - offsetof(Checker, job));
    memset(checker->in.bits[subject->arity - 1], 0,
           (MAX_ARGUMENTS + 1 - subject->arity) * sizeof checker->in.bits[0]);
    memset(checker->undefined, 0, sizeof checker->undefined);
    memcpy(checker->standings, job->standings, sizeof checker->standings);
    checker->job = job;
    checker->layout = layout;
    checker->subject = subject;
    checker->tallies = tallies;
    checker->run_again = run_again;
    checker->context = context;
    checker->screened = job->settings->screen != SCREEN_OFF && subject_is_screened(subject);
    checker->has_gaps = layout->variant.padded || subject->outputs[0]->defined || subject->rules.bound_at ||
                        subject->rules.finite_only;
    checker->tightest = bound_under_ceiling(subject->rules.bound, subject->rules.ceiling);
    return checker;
}

void checker_free(Checker *checker) {
    g_aligned_free(checker);
}

void checker_set_places(Checker *checker, const uint32_t *places) {
    checker->places = places;
}

static uint64_t place_of(const Checker *checker, size_t lane) {
    return checker->places ? checker->places[checker->first_lane + lane] : checker->first_lane + lane;
}

static Truths screened_truths(const Checker *checker, size_t lane) {
    Truths truths = {.source = BY_SCREEN};
    for (size_t k = 0; k < checker->subject->output_count; k++) {
        const Format format = checker->subject->output_formats[k];
        truths.outputs[k] = is_real(format) ? real_truth_at(format, &checker->truths[k], lane)
                                            : integer_truth(checker->truths[k].integer[lane]);
    }
    return truths;
}

static _Noreturn void disagree(const Checker *checker, size_t lane) {
    link_abandon(REPLY_HARNESS_ERROR,
                 "the screen of %s.%s disagrees with the reference at %s; --screen off avoids it",
                 catalog_function(checker->job->group.function)->name, type_name(checker->subject->type),
                 arguments_text(checker->subject, arguments_at(&checker->in, lane)));
}

static const Truths *exact_truths(Checker *checker, size_t lane) {
    if (!checker->have_exact[lane]) {
        checker->have_exact[lane] = true;
        checker->exact[lane] =
            subject_truths(checker->subject, BY_REFERENCE, arguments_at(&checker->in, lane));
        const Truths screened = checker->screened ? screened_truths(checker, lane) : checker->exact[lane];
        if (checker->screened && !screen_encloses(checker->subject, &screened, &checker->exact[lane])) {
            disagree(checker, lane);
        }
    }
    return &checker->exact[lane];
}

// Marks the lanes that are not judged, and finds the tightest bound on the others.
static void find_gaps(Checker *checker, size_t lanes) {
    const Subject *subject = checker->subject;
    checker->tightest = (Bound){DOUBLE_INFINITY, 0, BINDING};
    for (size_t lane = 0; lane < lanes; lane++) {
        const Bound bound = judge_bound(subject, arguments_at(&checker->in, lane));
        Outcome standing = bound.force == UNDEFINED ? JUDGED_UNDEFINED : JUDGED_UNSURE;
        if (standing == JUDGED_UNSURE && checker->screened) {
            const Truths screened = screened_truths(checker, lane);
            standing = judge_input(subject, bound, &screened);
        }
        if (standing == JUDGED_UNSURE) {
            standing = judge_input(subject, bound, exact_truths(checker, lane));
        }
        checker->undefined[lane] =
            standing == JUDGED_UNDEFINED || (checker->layout->variant.padded && lane % 4 == 3);
        if (!checker->undefined[lane] && bound.ulps < checker->tightest.ulps) {
            checker->tightest = bound;
        }
    }
    // One lane's freedom from a bound is not another's.
    checker->tightest.force = subject->rules.bound_at ? BINDING : checker->tightest.force;
}

static const uint8_t *results_at(const Checker *checker, const uint8_t *output, Width width, size_t k) {
    return output + checker->layout->output_offsets[width][k] +
           checker->first_lane * format_bytes(checker->subject->output_formats[k]);
}

static bool is_rounded_only(Bound bound) {
    return bound.ulps == 0 && bound.absolute == 0;
}

// This block's results, and the next block's arguments.
static void plan_lookahead(const Checker *checker, const uint8_t *input, const uint8_t *output,
                           Lookahead *ahead) {
    const Subject *subject = checker->subject;
    const size_t next = checker->first_lane + BLOCK_LANES;
    ahead->count = 0;
    for (size_t k = 0; k < subject->arity && next < checker->layout->lanes; k++, ahead->count++) {
        const size_t bytes = format_bytes(subject->argument_formats[k]);
        ahead->streams[ahead->count].start = input + checker->layout->argument_offsets[k] + next * bytes;
        ahead->streams[ahead->count].row_bytes = ROW_LANES * bytes;
    }
    FOR_EACH_WIDTH (width, checker->job->widths) {
        for (size_t k = 0; k < subject->output_count; k++, ahead->count++) {
            ahead->streams[ahead->count].start = results_at(checker, output, width, k);
            ahead->streams[ahead->count].row_bytes = ROW_LANES * format_bytes(subject->output_formats[k]);
        }
    }
}

static void prepare_block(Checker *checker, const uint8_t *input, const uint8_t *output, size_t lanes) {
    const Subject *subject = checker->subject;
    layout_load_block(checker->layout, &checker->in, checker->first_lane, input);
    memset(checker->have_exact, 0, sizeof checker->have_exact);
    plan_lookahead(checker, input, output, &checker->truths[0].ahead);
    checker->truths[1].ahead.count = 0;
    for (size_t k = 0; checker->screened && k < subject->output_count; k++) {
        subject->outputs[k]->screen->block(subject->format, &checker->in, &checker->truths[k]);
    }
    if (checker->has_gaps) {
        find_gaps(checker, lanes);
    }
    for (size_t k = subject->output_count; checker->screened && k-- > 0;) {
        if (is_real(subject->output_formats[k])) {
            checker->nontrivial =
                is_rounded_only(checker->tightest)
                    ? scan_nearest(subject->format, &checker->truths[k], &checker->aims[k])
                    : scan_aims(subject->format, &checker->truths[k], subject->slack[k],
                                free_bits_of(subject->outputs[k], subject->format), &checker->aims[k]);
        }
    }
}

double clearing_limit(const Subject *subject, const Standing *standings, uint32_t widths, Bound bound,
                      uint64_t order) {
    double limit = bound.force == UNBOUNDED ? DOUBLE_INFINITY : bound.ulps;
    FOR_EACH_WIDTH (width, widths) {
        limit = fmin(limit, error_to_outrank(&standings[width], order));
    }
    // The scan's own roundings count where errors are huge.
    return limit * (1 - 0x1p-48) - fmax(subject->slack[0], subject->slack[1]);
}

// A right result of a correctly rounded function has no error, and counts only until there is a worst input.
static bool has_worst(const Checker *checker, uint32_t widths, uint64_t order) {
    bool all = true;
    FOR_EACH_WIDTH (width, widths) {
        all = all && error_to_outrank(&checker->standings[width], order) > 0;
    }
    return all;
}

static void find_suspects(Checker *checker, const uint8_t *output, uint32_t widths) {
    const Subject *subject = checker->subject;
    const uint64_t order = job_order(checker->job, checker->places ? 0 : checker->first_lane);
    const bool rounded_only = is_rounded_only(checker->tightest);
    memset(checker->suspects, checker->screened ? 0 : SUSPECT, sizeof checker->suspects);
    for (size_t k = 0; checker->screened && k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        const Results results = {format, results_at(checker, output, (Width)__builtin_ctz(widths), k),
                                 poison_of(format, FIRST_POISON)};
        if (!is_real(format)) {
            scan_bits(results, checker->truths[k].integer, checker->suspects);
        } else if (!rounded_only) {
            scan_errors(results, &checker->aims[k],
                        clearing_limit(subject, checker->standings, widths, checker->tightest, order),
                        checker->suspects, checker->errors[k]);
        } else if (subject->outputs[k]->screen->rounds_correctly && !subject->rules.toward_zero &&
                   has_worst(checker, widths, order)) {
            scan_bits(results, checker->aims[k].nearest, checker->suspects);
        } else {
            memset(checker->suspects, SUSPECT, sizeof checker->suspects);
        }
    }
}

static void mark_samples(Checker *checker, size_t lanes) {
    const uint64_t block = (job_first_input(checker->job) + checker->first_lane) / BLOCK_LANES;
    const uint64_t chance = random_word(checker->job->segment.seed, block);
    if (checker->places || (block >= FIRST_BLOCKS && chance % AUDIT_PERIOD != 0)) {
        return;
    }
    const size_t audited = (chance >> 32) % lanes;
    const size_t step = block < FIRST_BLOCKS ? 1 : BLOCK_ROWS + 1;
    for (size_t lane = audited % step; lane < lanes; lane += step) {
        checker->suspects[lane] |= SAMPLED;
    }
    checker->suspects[audited] |= AUDITED;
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
    bool shown = is_only_input(checker, order);
    FOR_EACH_WIDTH (width, widths) {
        shown =
            shown || could_be_worst(checker, width, verdict, order) ||
            (verdict.outcome == JUDGED_FAIL && order < checker->standings[width].first_order[verdict.rule]);
    }
    return shown;
}

static void tally_verdict(Checker *checker, size_t lane, uint32_t widths, const uint64_t *got,
                          Verdict verdict) {
    const uint64_t order = job_order(checker->job, place_of(checker, lane));
    FOR_EACH_WIDTH (width, widths) {
        Tally *tally = &checker->tallies[width];
        if (verdict.outcome == JUDGED_FAIL) {
            tally->broken[verdict.rule]++;
        } else if (verdict.observation != OBSERVED_NOTHING) {
            tally->observed[verdict.observation]++;
        }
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
        if (finding.failed && order < standing->first_order[finding.rule]) {
            tally->first[finding.rule] = finding;
            standing->first_order[finding.rule] = order;
        }
    }
}

static void examine(Checker *checker, size_t lane, uint32_t widths, const uint64_t *got) {
    const Subject *subject = checker->subject;
    const Arguments in = arguments_at(&checker->in, lane);
    Verdict verdict = {.outcome = JUDGED_UNSURE};
    if (checker->screened) {
        const Truths screened = screened_truths(checker, lane);
        verdict = judge(subject, in, &screened, got);
    }
    const Verdict first = verdict;
    if (first.outcome == JUDGED_UNSURE || (checker->suspects[lane] & AUDITED) ||
        could_be_shown(checker, widths, first, job_order(checker->job, place_of(checker, lane)))) {
        verdict = judge(subject, in, exact_truths(checker, lane), got);
    }
    const bool cleared_wrongly = !(checker->suspects[lane] & SUSPECT) && verdict.outcome != JUDGED_PASS;
    if (cleared_wrongly || (first.outcome != JUDGED_UNSURE && first.outcome != verdict.outcome)) {
        disagree(checker, lane);
    }
    tally_verdict(checker, lane, widths, got, verdict);
    // The histogram must not depend on which lanes happened to need MPFR.
    const double error = first.outcome == JUDGED_UNSURE ? verdict.least_error : first.least_error;
    if (is_real(subject->output_formats[0]) &&
        ((checker->suspects[lane] & SAMPLED) || verdict.outcome == JUDGED_FAIL)) {
        chart_error(checker->tallies, widths, subject, in, error, checker->suspects[lane] & SAMPLED);
    }
    FOR_EACH_WIDTH (width, verdict.outcome == JUDGED_FAIL ? widths : 0) {
        double *most = &checker->tallies[width].most_error[verdict.rule];
        *most = error > *most ? error : *most;
    }
    checker->errors[0][lane] = verdict.least_error;
    checker->errors[1][lane] = 0;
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
            const Verdict unwritten = {JUDGED_FAIL, RULE_UNWRITTEN, OBSERVED_NOTHING, DOUBLE_INFINITY,
                                       DOUBLE_INFINITY};
            tally_verdict(checker, lane, ONLY(width), got, unwritten);
            return;
        }
    }
    examine(checker, lane, ONLY(width), got);
}

static void examine_suspects(Checker *checker, const uint8_t *output, uint32_t widths, size_t lanes) {
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t eight = 0;
        memcpy(&eight, &checker->suspects[lane & ~(size_t)7], sizeof eight);
        if (eight == 0) {
            lane |= 7;
        } else if (checker->suspects[lane] && !checker->undefined[lane]) {
            uint64_t got[MAX_OUTPUTS] = {0};
            const bool poisoned =
                read_results(checker, output, (Width)__builtin_ctz(widths), lane, FIRST_POISON, got);
            FOR_EACH_WIDTH (width, poisoned ? widths : 0) {
                examine_poisoned(checker, lane, width, got);
            }
            if (!poisoned) {
                examine(checker, lane, widths, got);
            }
        }
    }
}

static void count_inputs(Checker *checker, uint32_t widths, size_t lanes) {
    const Subject *subject = checker->subject;
    size_t inputs = lanes;
    size_t nontrivial = checker->nontrivial;
    if (lanes < BLOCK_LANES || checker->has_gaps || !checker->screened) {
        inputs = nontrivial = 0;
        for (size_t lane = 0; lane < lanes; lane++) {
            inputs += !checker->undefined[lane];
            if (!checker->undefined[lane] && is_real(subject->output_formats[0])) {
                nontrivial +=
                    is_nontrivial(subject->format,
                                  checker->screened ? checker->aims[0].nearest[lane]
                                                    : judge_wanted(subject, exact_truths(checker, lane), 0));
            }
        }
    }
    FOR_EACH_WIDTH (width, widths) {
        checker->tallies[width].inputs += inputs;
        checker->tallies[width].nontrivial += nontrivial;
    }
}

static void raise_peak(const Checker *checker, size_t lanes, Peak *peak) {
    for (size_t k = 0; k < checker->subject->output_count; k++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            const double error = checker->errors[k][lane];
            if (error > peak->error && isfinite(error) && !checker->undefined[lane]) {
                *peak = (Peak){error, arguments_at(&checker->in, lane)};
            }
        }
    }
}

static size_t lanes_in_block(const Checker *checker, Width width) {
    const size_t judged = checker->layout->judged[width];
    return judged > checker->first_lane ? MIN(judged - checker->first_lane, (size_t)BLOCK_LANES) : 0;
}

// Those of the widths whose results are the first one's.
static uint32_t widths_alike(const Checker *checker, const uint8_t *output, uint32_t widths) {
    const Width first = (Width)__builtin_ctz(widths);
    const size_t lanes = lanes_in_block(checker, first);
    uint32_t alike = ONLY(first);
    FOR_EACH_WIDTH (width, widths & ~ONLY(first)) {
        bool same = lanes_in_block(checker, width) == lanes;
        for (size_t k = 0; same && k < checker->subject->output_count; k++) {
            same = memcmp(results_at(checker, output, first, k), results_at(checker, output, width, k),
                          lanes * format_bytes(checker->subject->output_formats[k])) == 0;
        }
        alike |= same ? ONLY(width) : 0;
    }
    return alike;
}

void checker_check(Checker *checker, const uint8_t *input, const uint8_t *output, size_t first_lane,
                   Peak *peak) {
    checker->first_lane = first_lane;
    size_t most_lanes = 0;
    uint32_t left = 0;
    FOR_EACH_WIDTH (width, checker->job->widths) {
        most_lanes = MAX(most_lanes, lanes_in_block(checker, width));
        left |= lanes_in_block(checker, width) ? ONLY(width) : 0;
    }
    if (left) {
        prepare_block(checker, input, output, most_lanes);
    }
    while (left) {
        const uint32_t widths = widths_alike(checker, output, left);
        const size_t lanes = lanes_in_block(checker, (Width)__builtin_ctz(widths));
        if (peak) {
            memset(checker->errors, 0, sizeof checker->errors);
        }
        find_suspects(checker, output, widths);
        mark_samples(checker, lanes);
        examine_suspects(checker, output, widths, lanes);
        if (!checker->places) {
            count_inputs(checker, widths, lanes);
        }
        if (peak) {
            raise_peak(checker, lanes, peak);
        }
        left &= ~widths;
    }
}
