// Counts a block's plainest failures without the judge, so that a driver that is wrong everywhere takes
// little longer than one that is right. It clears nothing, and leaves every failure that could be shown.
#include "common/elementwise/checker_state.h"
#include "common/elementwise/findings.h"

// A block with this many plain failures leaves them off the chart.
enum { MANY_FAILURES = BLOCK_LANES / 8 };

static bool has_one_plain_rule(const Checker *checker) {
    const Subject *subject = checker->subject;
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    const bool decisive = !is_rounded_only(checker->tightest) || definition->screen->rounds_correctly;
    const bool stores_an_integer = subject->output_count == 2 && !is_real(subject->output_formats[1]) &&
                                   !is_rounded_only(checker->tightest) && rules->edge_cases_bind;
    const bool bounded = subject->output_count == 1 && checker->tightest.force == BINDING;
    return checker->screened && !checker->places && decisive && (bounded || stores_an_integer) &&
           !definition->tolerates && !rules->bound_at && !rules->finite_only && !rules->zeros_unsigned &&
           !rules->may_give_plus_zero && !rules->toward_zero && checker->tightest.absolute == 0;
}

// Whether flushing, a signaling NaN or a prescription could bear on the lane.
static bool is_exceptional(const Checker *checker, size_t lane, uint64_t got) {
    const Subject *subject = checker->subject;
    const Definition *definition = subject->outputs[0];
    const Arguments in = arguments_at(&checker->in, lane);
    if (!is_real(subject->format)) {
        return false;
    }
    bool exceptional = subject->rules.may_flush && magnitude_bits(subject->output_formats[0], got) == 0;
    for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
        const Format format = subject->argument_formats[k];
        exceptional |=
            is_real(format) && (is_nan_bits(format, in.bits[k]) ||
                                (subject->rules.may_flush && is_subnormal_bits(format, in.bits[k])));
    }
    return exceptional || (definition->prescription && !definition->prescribes_only_powers_of_two &&
                           definition->prescription(subject->format, in) != BY_BUDGET);
}

static bool lacks_its_nan(const Checker *checker, size_t lane, uint64_t got) {
    const Format format = checker->subject->format;
    return isnan(checker->truths[0].high[lane]) &&
           (!is_nan_bits(format, got) ||
            (checker->subject->outputs[0]->nan_must_be_quiet && is_signaling(format, got)));
}

// Of a function with two outputs: the scan has found the first within its budget, and the second is wrong.
static bool stored_wrongly(const Checker *checker, Results stored, size_t lane) {
    const Subject *subject = checker->subject;
    const Mismatch mismatch = {subject->format, arguments_at(&checker->in, lane),
                               packed_at(stored.format.bits, stored.got, lane),
                               checker->truths[1].integer[lane] & all_bits(stored.format), &subject->rules};
    return checker->errors[0][lane] < surely_under(subject, checker->tightest.ulps) &&
           mismatch.got != mismatch.want && mismatch.got != stored.poison &&
           !(subject->outputs[1]->tolerates && subject->outputs[1]->tolerates(&mismatch));
}

// Marks the listed lanes that plainly fail, and sets their errors. Returns how many do.
static size_t mark_plain_failures(Checker *checker, const uint8_t *output, Width width) {
    const bool has_two = checker->subject->output_count == 2;
    const Results results = results_of(checker, output, width, 0);
    const Results stored = results_of(checker, output, width, has_two);
    const bool real = is_real(results.format);
    double distances[BLOCK_LANES];
    size_t measured = 0;
    size_t count = 0;
    for (size_t i = 0; i < checker->listed_count; i++) {
        const size_t lane = checker->listed[i];
        const uint64_t got = packed_at(results.format.bits, results.got, lane);
        double error = has_two ? checker->errors[0][lane] : 0;
        if (real && !has_two && lacks_its_nan(checker, lane, got)) {
            error = DOUBLE_INFINITY;
        } else if (real && !has_two) {
            if (lane >= measured) {
                measured = round_up(lane + 1, DISTANCE_LANES);
                scan_distances(results, checker->truths, measured - DISTANCE_LANES,
                               checker->subject->slack[0], distances);
            }
            error = distances[lane];
        }
        const bool wrong = has_two ? stored_wrongly(checker, stored, lane)
                           : real  ? error * (1 - 0x1p-48) > checker->tightest.ulps
                                   : got != (checker->truths[0].integer[lane] & all_bits(results.format));
        if (wrong && got != results.poison && !is_exceptional(checker, lane, got)) {
            checker->suspects[lane] |= IN_BULK;
            checker->errors[0][lane] = error;
            count++;
        }
    }
    return count;
}

void count_plain_failures(Checker *checker, const uint8_t *output, uint32_t widths) {
    const size_t failures = checker->listed_count > 0 && has_one_plain_rule(checker)
                                ? mark_plain_failures(checker, output, (Width)__builtin_ctz(widths))
                                : 0;
    if (failures == 0) {
        return;
    }
    const Subject *subject = checker->subject;
    const bool real = is_real(subject->output_formats[0]);
    const uint64_t order = job_order(checker->job, checker->first_lane);
    const Rule rules[] = {!real || subject->output_count == 2  ? RULE_EXACT
                          : is_rounded_only(checker->tightest) ? RULE_CORRECT_ROUNDING
                                                               : RULE_ULP_BUDGET,
                          RULE_NAN};
    bool has_first[] = {true, true};
    FOR_EACH_WIDTH (width, widths) {
        for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
            has_first[i] = has_first[i] && checker->standings[width].first_order[rules[i]] < order;
        }
    }
    // A failure wins a tie for the worst, so the limit is that of an input that comes first.
    const double limit = clearing_limit(subject, checker->standings, widths, (Bound){.force = UNBOUNDED}, 0) -
                         subject->slack[0];
    uint64_t counts[] = {0, 0};
    double most[] = {0, DOUBLE_INFINITY};
    size_t kept = 0;
    for (size_t i = 0; i < checker->listed_count; i++) {
        const uint16_t lane = checker->listed[i];
        bool counted = false;
        if (checker->suspects[lane] & IN_BULK) {
            const double error = checker->errors[0][lane];
            const bool of_nan = error == DOUBLE_INFINITY;
            counted = checker->suspects[lane] == (SUSPECT | IN_BULK) && has_first[of_nan] &&
                      (of_nan || !real || error < limit);
            counts[of_nan] += counted;
            most[of_nan] = MAX(most[of_nan], error);
            if (real && failures < MANY_FAILURES) {
                chart_error(checker->tallies, widths, subject, arguments_at(&checker->in, lane), error,
                            false);
            }
        }
        checker->listed[kept] = lane;
        kept += !counted;
    }
    checker->listed_count = kept;
    FOR_EACH_WIDTH (width, widths) {
        for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
            Tally *tally = &checker->tallies[width];
            tally->broken[rules[i]] += counts[i];
            tally->most_error[rules[i]] = MAX(tally->most_error[rules[i]], counts[i] ? most[i] : 0);
        }
    }
}
