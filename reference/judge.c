#include "reference/judge.h"

#include "reference/measure.h"
#include "reference/output.h"

static Bound call_under_ceiling(Bound own, double ceiling) {
    return own.force == UNDEFINED ? own : bound_under_ceiling(own, ceiling);
}

Bound judge_bound(const Subject *subject, Arguments in) {
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    if (definition->call_bound) {
        return call_under_ceiling(definition->call_bound(subject, in), rules->ceiling);
    }
    Bound bound = rules->bound_at ? rules->bound_at(subject->format, in, rules->embedded) : rules->bound;
    if (bound.force == UNDEFINED || is_outside(subject->domain, subject->argument_formats[0], in.bits[0]) ||
        (definition->defined && !definition->defined(subject->format, in)) ||
        (rules->finite_only && has_real_argument(subject, in, INF_OR_NAN))) {
        return (Bound){0, 0, UNDEFINED};
    }
    bound.ulps = rules->ceiling_loosens ? rules->ceiling : bound.ulps;
    return bound_under_ceiling(bound, rules->ceiling);
}

void judge_bounds(const Subject *subject, const ArgumentBlock *in, size_t lanes, Bound *bounds) {
    if (!subject->outputs[0]->call_bounds) {
        for (size_t lane = 0; lane < lanes; lane++) {
            bounds[lane] = judge_bound(subject, arguments_at(in, lane));
        }
        return;
    }
    subject->outputs[0]->call_bounds(subject, in, bounds);
    for (size_t lane = 0; isfinite(subject->rules.ceiling) && lane < lanes; lane++) {
        bounds[lane] = call_under_ceiling(bounds[lane], subject->rules.ceiling);
    }
}

// OpenCL API, Optimization Options (-cl-finite-math-only) and OpenCL Embedded Profile (no CL_FP_INF_NAN).
Outcome judge_input(const Subject *subject, Bound bound, const Truths *truths) {
    if (bound.force == UNDEFINED) {
        return JUDGED_UNDEFINED;
    }
    for (size_t k = 0; k < subject->output_count && subject->rules.finite_only; k++) {
        const Format format = subject->output_formats[k];
        if (!is_real(format) || is_far_from_overflow(format, truths->outputs[k])) {
            continue;
        }
        const Target target = target_of(format, truths->outputs[k]);
        const uint64_t size = magnitude_bits(format, target.nearest);
        const bool near_overflow =
            size >= infinity_bits(format) - 1 && magnitude(target.high) < power_of_two(format.precision) + 2;
        if (truths->source == BY_SCREEN && (near_overflow || is_unknown(truths->outputs[k]))) {
            return JUDGED_UNSURE;
        }
        if (size >= infinity_bits(format) ||
            (near_overflow && is_inf_or_nan_bits(format, judge_wanted(subject, truths, k)))) {
            return JUDGED_UNDEFINED;
        }
    }
    return JUDGED_PASS;
}

// What is left of a failure where the spec sets no bound.
static Verdict without_bound(const Rules *rules, Verdict verdict) {
    if (verdict.rule == RULE_EXACT) {
        return rules->accuracy_waived ? observed(verdict, OBSERVED_WAIVED_INTEGER) : verdict;
    }
    if (rules->edge_cases_bind && (verdict.rule == RULE_PRESCRIBED || verdict.rule == RULE_NAN)) {
        return verdict;
    }
    return observed(verdict, isinf(verdict.least_error) ? OBSERVED_NO_FINITE_ERROR : OBSERVED_NOTHING);
}

Rule rule_beyond_formula(Interval permitted, double value, Rule rule) {
    if (!is_bounded(permitted) || (value >= permitted.least && value <= permitted.most)) {
        return RULE_COUNT;
    }
    return (value < 0 && permitted.least > 0) || (value > 0 && permitted.most < 0) ? RULE_SIGN : rule;
}

// What is left of a failure where relaxed math permits a formula too.
static Verdict by_formula(const Subject *subject, Arguments in, Bound bound, uint64_t got, Verdict verdict) {
    const Rules *rules = &subject->rules;
    const Interval permitted = rules->formula(in, rules->embedded);
    const Rule rule =
        rule_beyond_formula(permitted, decode_real(subject->output_formats[0], got), verdict.rule);
    if (rule != RULE_COUNT) {
        return failed(rule, verdict.least_error, verdict.most_error);
    }
    if (bound.absolute == 0 && verdict.most_error > rules->ceiling) {
        return verdict.least_error > rules->ceiling ? verdict : unsure;
    }
    return observed(verdict, !is_bounded(permitted)       ? OBSERVED_UNBOUNDED_FORMULA
                             : rules->formula_is_borrowed ? OBSERVED_BORROWED_FORMULA
                                                          : OBSERVED_NOTHING);
}

typedef enum { AS_IF_BINDING, WITHOUT_BOUND } Reading;

// Both outputs must be right for one and the same set of arguments.
static Verdict judge_outputs(const Subject *subject, Arguments in, const Truths *truths, const uint64_t *got,
                             Reading reading) {
    const Bound bound = judge_bound(subject, in);
    const Outcome standing = judge_input(subject, bound, truths);
    if (standing != JUDGED_PASS) {
        return standing == JUDGED_UNSURE ? unsure : undefined;
    }
    Verdict all = passed;
    for (size_t k = 0; k < subject->output_count; k++) {
        Verdict one = judge_output(subject, in, bound, truths, k, got[k]);
        if (one.outcome == JUDGED_UNSURE) {
            return unsure;
        }
        if (one.outcome == JUDGED_FAIL && reading == WITHOUT_BOUND) {
            one = without_bound(&subject->rules, one);
        }
        const bool leads =
            all.outcome == JUDGED_PASS && (one.outcome == JUDGED_FAIL || all.observation == OBSERVED_NOTHING);
        const Verdict lead = leads ? one : all;
        all = (Verdict){lead.outcome, lead.rule, lead.observation, fmax(all.least_error, one.least_error),
                        fmax(all.most_error, one.most_error)};
    }
    return all;
}

// Whether the results are right once some arguments are taken as zeros of either sign: subnormal ones by
// OpenCL C, Edge Case Behavior in Flush to Zero Mode, item 3, and zeros under -cl-no-signed-zeros. A
// choice that makes the call undefined shows no result to be right.
static Answer fits_zeroed_arguments(const Subject *subject, Arguments in, Source source,
                                    const uint64_t *got) {
    enum { KEPT, PLUS_ZERO, MINUS_ZERO, CHOICES };
    size_t loose[MAX_ARGUMENTS];
    size_t count = 0;
    size_t combinations = 1;
    for (size_t k = 0; k < subject->arity; k++) {
        if (may_be_zeroed(&subject->rules, subject->argument_formats[k], in.bits[k])) {
            loose[count++] = k;
            combinations *= CHOICES;
        }
    }
    Answer answer = NO;
    for (size_t combination = 1; combination < combinations && answer != YES; combination++) {
        Arguments zeroed = in;
        for (size_t k = 0, rest = combination; k < count; k++, rest /= CHOICES) {
            if (rest % CHOICES != KEPT) {
                zeroed.bits[loose[k]] =
                    rest % CHOICES == MINUS_ZERO ? sign_bit(subject->argument_formats[loose[k]]) : 0;
            }
        }
        const Truths truths = subject_truths(subject, source, zeroed);
        const Outcome outcome = judge_outputs(subject, zeroed, &truths, got, AS_IF_BINDING).outcome;
        answer = outcome == JUDGED_PASS ? YES : outcome == JUDGED_UNSURE ? UNSURE : answer;
    }
    return answer;
}

static bool has_argument_to_flush(const Subject *subject, Arguments in) {
    return may_flush_arguments(&subject->rules) && has_real_argument(subject, in, SUBNORMAL);
}

// A zero or an infinity that flushed arguments explain has no error, even where the budget would cover it.
static Verdict without_flushing_error(const Subject *subject, Arguments in, Source source,
                                      const uint64_t *got, Verdict verdict) {
    const Format format = subject->output_formats[0];
    const uint64_t size = magnitude_bits(format, got[0]);
    if (!is_real(format) || verdict.most_error == 0 || (size != 0 && size != infinity_bits(format)) ||
        !has_argument_to_flush(subject, in)) {
        return verdict;
    }
    const Answer zeroed = fits_zeroed_arguments(subject, in, source, got);
    return zeroed == UNSURE ? unsure : zeroed == YES ? observed(passed, verdict.observation) : verdict;
}

// Where edge cases are waived, so is the list of results in flush to zero mode: a function may compute with a
// subnormal as zero, and still return it.
static Answer is_partly_flushed(const Subject *subject, Arguments in, const Truths *truths,
                                const uint64_t *got) {
    const Format format = subject->output_formats[0];
    if (subject->rules.edge_cases_bind || !is_real(format) || !is_subnormal_bits(format, got[0])) {
        return NO;
    }
    const uint64_t flushed[MAX_OUTPUTS] = {got[0] & sign_bit(format), subject->output_count > 1 ? got[1] : 0};
    const Outcome as_given = judge_outputs(subject, in, truths, flushed, AS_IF_BINDING).outcome;
    return as_given == JUDGED_FAIL   ? fits_zeroed_arguments(subject, in, truths->source, flushed)
           : as_given == JUDGED_PASS ? YES
                                     : UNSURE;
}

// Whether the call is undefined to a device that flushes every subnormal argument.
static Answer is_undefined_once_flushed(const Subject *subject, Arguments in, Source source) {
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        if (is_real(format) && is_subnormal_bits(format, in.bits[k])) {
            in.bits[k] &= sign_bit(format);
        }
    }
    const Truths truths = subject_truths(subject, source, in);
    const Outcome outcome = judge_input(subject, judge_bound(subject, in), &truths);
    return outcome == JUDGED_UNDEFINED ? YES : outcome == JUDGED_UNSURE ? UNSURE : NO;
}

static Verdict excused_if(Answer answer, Observation observation, Verdict failure) {
    return answer == YES ? observed(passed, observation) : answer == UNSURE ? unsure : failure;
}

// What is left of a failure once arguments may be taken as zeros.
static Verdict with_zeroed_arguments(const Subject *subject, Arguments in, const Truths *truths,
                                     const uint64_t *got, Verdict verdict) {
    const bool flushes = has_argument_to_flush(subject, in);
    const bool prescribed = flushes && prescription_of(subject, 0, in) == PRESCRIBED;
    const double truth = truths->outputs[0].high;
    // Additional Requirements Beyond C99 TC2 withdraws flushing from a prescribed result, with the -0 of ceil
    // as its example. No device needs subnormals to give such a zero its sign.
    if (prescribed && verdict.rule == RULE_PRESCRIBED && truth == 0 &&
        magnitude_bits(subject->output_formats[0], got[0]) == 0) {
        return verdict;
    }
    const bool edge_case = prescribed || (flushes && isnan(truth));
    verdict = excused_if(fits_zeroed_arguments(subject, in, truths->source, got),
                         edge_case ? OBSERVED_PRESCRIBED_FLUSHED : OBSERVED_NOTHING, verdict);
    if (!flushes || verdict.outcome != JUDGED_FAIL) {
        return verdict;
    }
    // Without a bound, an error is nothing to remark on.
    const bool bounded = judge_bound(subject, in).force != UNBOUNDED;
    verdict = excused_if(is_undefined_once_flushed(subject, in, truths->source),
                         bounded ? OBSERVED_UNDEFINED_FLUSHED : OBSERVED_NOTHING, verdict);
    return bounded && verdict.outcome == JUDGED_FAIL
               ? excused_if(is_partly_flushed(subject, in, truths, got), OBSERVED_PARTLY_FLUSHED, verdict)
               : verdict;
}

Verdict judge(const Subject *subject, Arguments in, const Truths *truths, const uint64_t got[MAX_OUTPUTS]) {
    Verdict verdict = judge_outputs(subject, in, truths, got, AS_IF_BINDING);
    if (verdict.outcome == JUDGED_PASS) {
        return without_flushing_error(subject, in, truths->source, got, verdict);
    }
    if (verdict.outcome == JUDGED_FAIL) {
        verdict = with_zeroed_arguments(subject, in, truths, got, verdict);
    }
    if (verdict.outcome != JUDGED_FAIL) {
        return verdict;
    }
    const Bound bound = judge_bound(subject, in);
    return bound.force == BINDING   ? verdict
           : bound.force == DERIVED ? by_formula(subject, in, bound, got[0], verdict)
                                    : judge_outputs(subject, in, truths, got, WITHOUT_BOUND);
}
