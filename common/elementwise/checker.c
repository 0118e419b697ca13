#include "common/elementwise/checker_state.h"

#include "reference/judge.h"

// MPFR rechecks a lane of each of a segment's first blocks, and then of one block in so many. The histogram
// takes the first blocks whole, and a row's worth of lanes from each of the others that is audited.
enum { FIRST_BLOCKS = 4, AUDIT_PERIOD = 128 };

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
    checker->screened = job->settings->screen != SCREEN_OFF;
    checker->has_gaps = layout->variant.padded || subject->domain.limited || job->segment.first_judged ||
                        subject->outputs[0]->defined || subject->rules.bound_at || subject->rules.finite_only;
    checker->tightest = bound_under_ceiling(subject->rules.bound, subject->rules.ceiling);
    return checker;
}

void checker_finish(Checker *checker) {
    flush_failures(checker);
    describe_examples(checker);
    g_aligned_free(checker);
}

void checker_set_places(Checker *checker, const uint32_t *places) {
    checker->places = places;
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

// The mode in which a correctly rounded output's screen gives the right result.
static Rounding scanned_rounding(const Subject *subject, size_t output) {
    return subject->outputs[output]->screen->rounds_any_way ? subject->rules.rounding : TO_NEAREST_EVEN;
}

static void prepare_block(Checker *checker, const uint8_t *input, const uint8_t *output, size_t lanes) {
    const Subject *subject = checker->subject;
    layout_load_block(checker->layout, &checker->in, checker->first_lane, input);
    memset(checker->have_exact, 0, sizeof checker->have_exact);
    plan_lookahead(checker, input, output, &checker->truths[0].ahead);
    checker->truths[1].ahead.count = 0;
    // With --screen off too, where it only counts nontrivial results, so that the count is the same.
    for (size_t k = 0; k < subject->output_count; k++) {
        subject->outputs[k]->screen->block(subject, &checker->in, &checker->truths[k]);
    }
    if (checker->has_gaps) {
        find_gaps(checker, lanes);
        memset(checker->undefined, true, checker->job->segment.first_judged);
    }
    for (size_t k = subject->output_count; k-- > 0;) {
        const Format format = subject->output_formats[k];
        if (is_real(format)) {
            checker->nontrivial =
                is_rounded_only(checker->tightest)
                    ? scan_nearest(format, scanned_rounding(subject, k), &checker->truths[k],
                                   &checker->expected[k])
                    : scan_expected(format, &checker->truths[k], subject->slack[k],
                                    free_bits_of(subject->outputs[k], format), &checker->expected[k]);
        }
    }
}

double clearing_limit(const Subject *subject, const Standing *standings, uint32_t widths, Bound bound,
                      uint64_t order) {
    double limit = bound.force == UNBOUNDED ? DOUBLE_INFINITY : bound.ulps;
    FOR_EACH_WIDTH (width, widths) {
        limit = fmin(limit, error_to_outrank(&standings[width], order));
    }
    return surely_under(subject, limit);
}

// A right result of a correctly rounded function has no error, and counts only until there is a worst input.
static bool has_worst(const Checker *checker, uint32_t widths, uint64_t order) {
    bool all = true;
    FOR_EACH_WIDTH (width, widths) {
        all = all && error_to_outrank(&checker->standings[width], order) > 0;
    }
    return all;
}

static void find_suspects(Checker *checker, const uint8_t *output, uint32_t widths, uint64_t order) {
    const Subject *subject = checker->subject;
    const bool rounded_only = is_rounded_only(checker->tightest);
    memset(checker->suspects, checker->screened ? 0 : SUSPECT, sizeof checker->suspects);
    for (size_t k = 0; checker->screened && k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        const Results results = results_of(checker, output, (Width)__builtin_ctz(widths), k);
        if (!is_real(format)) {
            scan_bits(results, checker->truths[k].integer, checker->suspects);
        } else if (!rounded_only) {
            scan_errors(results, &checker->expected[k],
                        clearing_limit(subject, checker->standings, widths, checker->tightest, order),
                        checker->suspects, checker->errors[k]);
        } else if (subject->outputs[k]->screen->rounds_correctly &&
                   scanned_rounding(subject, k) == subject->rules.rounding &&
                   has_worst(checker, widths, order)) {
            scan_bits(results, checker->expected[k].nearest, checker->suspects);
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

static void count_inputs(Checker *checker, uint32_t widths, size_t lanes) {
    const Subject *subject = checker->subject;
    size_t inputs = lanes;
    size_t nontrivial = checker->nontrivial;
    if (lanes < BLOCK_LANES || (checker->has_gaps && memchr(checker->undefined, true, lanes))) {
        inputs = nontrivial = 0;
        for (size_t lane = 0; lane < lanes; lane++) {
            inputs += !checker->undefined[lane];
        }
        for (size_t lane = 0; is_real(subject->output_formats[0]) && lane < lanes; lane++) {
            nontrivial += !checker->undefined[lane] &
                          is_nontrivial(subject->output_formats[0], checker->expected[0].nearest[lane]);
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
    checker->input = input;
    checker->output = output;
    const uint64_t order = job_order(checker->job, checker->places ? 0 : first_lane);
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
        find_suspects(checker, output, widths, order);
        mark_samples(checker, lanes);
        list_suspects(checker, lanes);
        // Either order gives the same tallies, but the first step looks at every suspect.
        if (checker->mostly_failures) {
            count_plain_failures(checker, output, widths);
            clear_by_second_look(checker, output, widths, order);
        } else {
            clear_by_second_look(checker, output, widths, order);
            count_plain_failures(checker, output, widths);
        }
        examine_suspects(checker, output, widths);
        if (!checker->places) {
            count_inputs(checker, widths, lanes);
        }
        if (peak) {
            raise_peak(checker, lanes, peak);
        }
        left &= ~widths;
    }
    if (checker->places) {
        flush_failures(checker);
    }
}
