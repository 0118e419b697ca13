// Counts a block's plainest failures without the judge, so that a driver that is wrong everywhere takes
// little longer than one that is right. It clears nothing, and leaves every failure that could be the worst.
#include "common/elementwise/checker_state.h"
#include "common/elementwise/findings.h"
#include "reference/output.h"

// A block with this many plain failures leaves them off the chart.
enum { MANY_FAILURES = BLOCK_LANES / 8 };

bool has_one_plain_rule(const Checker *checker) {
    const Subject *subject = checker->subject;
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    const bool decisive = !is_rounded_only(checker->tightest) || definition->screen->rounds_correctly;
    const bool stores_an_integer = subject->output_count == 2 && !is_real(subject->output_formats[1]) &&
                                   !is_rounded_only(checker->tightest) && rules->edge_cases_bind;
    const bool bounded = subject->output_count == 1 && checker->tightest.force == BINDING;
    return checker->screened && !checker->places && decisive && (bounded || stores_an_integer) &&
           !definition->tolerates && !rules->bound_at && !rules->finite_only && !rules->zeros_unsigned &&
           !rules->may_give_plus_zero &&
           (rules->rounding == TO_NEAREST_EVEN || !is_real(subject->output_formats[0])) &&
           checker->tightest.absolute == 0;
}

// Whether flushing, a signaling NaN or a prescription could bear on the lane.
LANE bool is_exceptional(const Checker *checker, size_t lane, uint64_t got) {
    const Subject *subject = checker->subject;
    const Definition *definition = subject->outputs[0];
    const bool may_flush = subject->rules.may_flush;
    bool exceptional = may_flush && magnitude_bits(subject->output_formats[0], got) == 0;
    UNROLLED for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const uint64_t bits = checker->in.bits[k][lane];
        const Format format = subject->argument_formats[k];
        exceptional |=
            is_real(format) && (is_nan_bits(format, bits) | (may_flush && is_subnormal_bits(format, bits)));
    }
    return exceptional ||
           (definition->prescription && !definition->prescribes_only_powers_of_two &&
            definition->prescription(subject->format, arguments_at(&checker->in, lane)) != BY_BUDGET);
}

LANE bool lacks_its_nan(Format format, const Checker *checker, size_t lane, uint64_t got) {
    return isnan(checker->truths[0].high[lane]) && !serves_as_nan(checker->subject->outputs[0], format, got);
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

// Marks and counts the listed lanes that plainly fail, and sets their errors.
LANE void mark_plain_failures(Format format, Checker *checker, const uint8_t *output, Width width,
                              size_t *marked) {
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
        if (real && !has_two && lacks_its_nan(format, checker, lane, got)) {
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
    *marked = count;
}

static void chart_plain_failures(Checker *checker, uint32_t widths) {
    for (size_t i = 0; i < checker->listed_count; i++) {
        const size_t lane = checker->listed[i];
        if (checker->suspects[lane] & IN_BULK) {
            const Arguments in = arguments_at(&checker->in, lane);
            chart_error(checker->tallies, widths, checker->subject, &in, checker->errors[0][lane], false);
        }
    }
}

// Takes off the list, and counts, those that could not be the worst.
static void settle_plain_failures(Checker *checker, uint32_t widths) {
    const Subject *subject = checker->subject;
    const bool real = is_real(subject->output_formats[0]);
    const Rule rule = !real || subject->output_count == 2  ? RULE_EXACT
                      : is_rounded_only(checker->tightest) ? RULE_CORRECT_ROUNDING
                                                           : RULE_ULP_BUDGET;
    // A failure wins a tie for the worst, so the limit is that of an input that comes first.
    const double limit = clearing_limit(subject, checker->standings, widths, (Bound){.force = UNBOUNDED}, 0) -
                         subject->slack[0];
    Failure settled[BLOCK_LANES];
    size_t kept = 0, count = 0, nans = 0;
    double most_error = 0;
    for (size_t i = 0; i < checker->listed_count; i++) {
        const uint16_t lane = checker->listed[i];
        bool counted = false;
        if (checker->suspects[lane] & IN_BULK) {
            const double error = checker->errors[0][lane];
            const bool of_nan = error == DOUBLE_INFINITY;
            counted = checker->suspects[lane] == (SUSPECT | IN_BULK) && (of_nan || !real || error < limit);
            nans += counted & of_nan;
            most_error = of_nan ? most_error : MAX(most_error, error);
            settled[count] = (Failure){lane, of_nan ? RULE_NAN : rule, error};
        }
        checker->listed[kept] = lane;
        kept += !counted;
        count += counted;
    }
    checker->listed_count = kept;
    count_failures(checker->tallies, widths, rule, count - nans, most_error);
    count_failures(checker->tallies, widths, RULE_NAN, nans, DOUBLE_INFINITY);
    place_failures(checker, widths, settled, count);
}

void count_plain_failures(Checker *checker, const uint8_t *output, uint32_t widths) {
    const Subject *subject = checker->subject;
    const Width first = (Width)__builtin_ctz(widths);
    if (checker->listed_count == 0 || !has_one_plain_rule(checker)) {
        return;
    }
    size_t failures = 0;
    if (is_real(subject->output_formats[0])) {
        WITH_CONSTANT_FORMAT(subject->output_formats[0], mark_plain_failures, checker, output, first,
                             &failures)
    } else {
        mark_plain_failures(subject->output_formats[0], checker, output, first, &failures);
    }
    checker->mostly_failures = 2 * failures > checker->listed_count;
    if (failures > 0 && failures < MANY_FAILURES && is_real(subject->output_formats[0])) {
        chart_plain_failures(checker, widths);
    }
    if (failures > 0) {
        settle_plain_failures(checker, widths);
    }
}
