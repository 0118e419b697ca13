// For functions and modes whose bound, or whether there is one, depends on the input or the result.
#include "common/elementwise/checker_state.h"

#include "reference/judge.h"
#include "reference/measure.h"

static bool has_defined_results(Checker *checker, size_t lane, Bound bound) {
    const Format format = checker->subject->output_formats[0];
    if (checker->screened && checker->subject->output_count == 1 &&
        (!is_real(format) || is_far_from_overflow(format, real_truth_at(format, checker->truths, lane)))) {
        return true;
    }
    Outcome standing = JUDGED_UNSURE;
    if (checker->screened) {
        const Truths screened = screened_truths(checker, lane);
        standing = judge_input(checker->subject, bound, &screened);
    }
    return (standing == JUDGED_UNSURE ? judge_input(checker->subject, bound, exact_truths(checker, lane))
                                      : standing) == JUDGED_PASS;
}

VECTORISED static void mark_outside(Range domain, Format format, const uint64_t *restrict bits,
                                    bool *restrict undefined) {
    if (!domain.limited) {
        memset(undefined, false, BLOCK_LANES);
        return;
    }
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        undefined[lane] = is_outside(domain, format, bits[lane]);
    }
}

// The common case, at the cost of one call a lane.
static void find_gaps_in_domain(Checker *checker, size_t lanes) {
    bool (*const defined)(Format, Arguments) = checker->subject->outputs[0]->defined;
    const Format format = checker->subject->format;
    mark_outside(checker->subject->domain, checker->subject->argument_formats[0], checker->in.bits[0],
                 checker->undefined);
    for (size_t lane = 0; defined && lane < lanes; lane++) {
        checker->undefined[lane] |= !defined(format, arguments_at(&checker->in, lane));
    }
}

// The ulps that a bound permits to every output. Only float has absolute bounds.
static double least_ulps(const Checker *checker, size_t lane, Bound bound) {
    if (bound.absolute == 0) {
        return bound.ulps;
    }
    double largest = 0;
    for (size_t k = 0; k < checker->subject->output_count; k++) {
        largest = MAX(largest, magnitude(checker->truths[k].high[lane]));
    }
    return bound.absolute * power_of_two(-narrow_target_of(FLOAT_FORMAT, largest).ulp_exponent);
}

static void find_gaps_in_rules(Checker *checker, size_t lanes) {
    const Subject *subject = checker->subject;
    Bound tightest = {DOUBLE_INFINITY, 0, BINDING};
    for (size_t lane = 0; lane < lanes; lane++) {
        const Bound bound = checker->bounds[lane] = judge_bound(subject, arguments_at(&checker->in, lane));
        checker->undefined[lane] = bound.force == UNDEFINED || !has_defined_results(checker, lane, bound);
        const double ulps = checker->undefined[lane] ? DOUBLE_INFINITY : least_ulps(checker, lane, bound);
        if (ulps < tightest.ulps) {
            tightest = (Bound){ulps, bound.absolute, bound.force};
        }
    }
    // One lane's freedom from a bound is not another's.
    tightest.force = subject->rules.bound_at ? BINDING : tightest.force;
    checker->tightest = tightest;
}

void find_gaps(Checker *checker, size_t lanes) {
    const Rules *rules = &checker->subject->rules;
    (rules->bound_at || rules->finite_only ? find_gaps_in_rules : find_gaps_in_domain)(checker, lanes);
    for (size_t lane = 3; checker->layout->variant.padded && lane < lanes; lane += 4) {
        checker->undefined[lane] = true;
    }
}
