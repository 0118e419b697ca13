#include "reference/judge.h"

#include "reference/measure.h"
#include "reference/output.h"

Bound judge_bound(const Subject *subject, Arguments in) {
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    const Bound bound =
        rules->bound_at ? rules->bound_at(subject->format, in, rules->embedded) : rules->bound;
    if (bound.force == UNDEFINED || (definition->defined && !definition->defined(subject->format, in)) ||
        (rules->finite_only && has_argument_in(subject, in, infinity_bits(subject->format), UINT64_MAX))) {
        return (Bound){0, 0, UNDEFINED};
    }
    return bound_under_ceiling(bound, rules->ceiling);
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
        if (size >= infinity_bits(format)) {
            return JUDGED_UNDEFINED;
        }
    }
    return JUDGED_PASS;
}

// What is left of a failure where the spec sets no bound.
static Verdict without_bound(const Subject *subject, Force force, Truth truth, uint64_t got,
                             Verdict verdict) {
    const Format format = subject->format;
    const bool edge_case =
        verdict.rule == RULE_PRESCRIBED || verdict.rule == RULE_EXACT || verdict.rule == RULE_NAN;
    if (force == UNBOUNDED) {
        if (subject->rules.edge_cases_bind && edge_case) {
            return verdict;
        }
        return observed(verdict, isinf(verdict.least_error) ? OBSERVED_NO_FINITE_ERROR : OBSERVED_NOTHING);
    }
    if (force == DERIVED_SIGNED && verdict.rule == RULE_NAN) {
        return verdict;
    }
    const bool negative = (got & sign_bit(format)) != 0;
    if (force == DERIVED_SIGNED && magnitude_bits(format, got) != 0 &&
        negative != (signbit(truth.high) != 0)) {
        return failed(RULE_SIGN, verdict.least_error, verdict.most_error);
    }
    return observed(verdict, OBSERVED_BEYOND_DERIVED);
}

typedef enum { AS_IF_BINDING, BY_ITS_FORCE } Reading;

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
        if (one.outcome == JUDGED_FAIL && reading == BY_ITS_FORCE) {
            one = without_bound(subject, bound.force, truths->outputs[k], got[k], one);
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
// OpenCL C, Edge Case Behavior in Flush to Zero Mode, item 3, and zeros under -cl-no-signed-zeros.
static Answer fits_zeroed_arguments(const Subject *subject, Arguments in, Source source,
                                    const uint64_t *got) {
    enum { KEPT, PLUS_ZERO, MINUS_ZERO, CHOICES };
    const Rules *rules = &subject->rules;
    size_t loose[MAX_ARGUMENTS];
    size_t count = 0;
    size_t combinations = 1;
    for (size_t k = 0; k < subject->arity; k++) {
        if (is_real(subject->argument_formats[k]) &&
            ((rules->may_flush && is_subnormal_bits(subject->format, in.bits[k])) ||
             (rules->zeros_unsigned && magnitude_bits(subject->format, in.bits[k]) == 0))) {
            loose[count++] = k;
            combinations *= CHOICES;
        }
    }
    Answer answer = NO;
    for (size_t combination = 1; combination < combinations && answer != YES; combination++) {
        Arguments zeroed = in;
        for (size_t k = 0, rest = combination; k < count; k++, rest /= CHOICES) {
            if (rest % CHOICES != KEPT) {
                zeroed.bits[loose[k]] = rest % CHOICES == MINUS_ZERO ? sign_bit(subject->format) : 0;
            }
        }
        const Truths truths = subject_truths(subject, source, zeroed);
        const Outcome outcome = judge_outputs(subject, zeroed, &truths, got, AS_IF_BINDING).outcome;
        answer = outcome == JUDGED_FAIL ? answer : outcome == JUDGED_UNSURE ? UNSURE : YES;
    }
    return answer;
}

// A zero or an infinity that flushed arguments explain has no error, even where the budget would cover it.
static Verdict without_flushing_error(const Subject *subject, Arguments in, Source source,
                                      const uint64_t *got, Verdict verdict) {
    const Format format = subject->output_formats[0];
    const uint64_t size = magnitude_bits(format, got[0]);
    if (!subject->rules.may_flush || !is_real(format) || verdict.most_error == 0 ||
        (size != 0 && size != infinity_bits(format)) ||
        !has_argument_in(subject, in, 1, smallest_normal_bits(subject->format))) {
        return verdict;
    }
    const Answer zeroed = fits_zeroed_arguments(subject, in, source, got);
    return zeroed == UNSURE ? unsure : zeroed == YES ? observed(passed, verdict.observation) : verdict;
}

Verdict judge(const Subject *subject, Arguments in, const Truths *truths, const uint64_t got[MAX_OUTPUTS]) {
    const Verdict verdict = judge_outputs(subject, in, truths, got, AS_IF_BINDING);
    if (verdict.outcome != JUDGED_FAIL) {
        return verdict.outcome == JUDGED_PASS
                   ? without_flushing_error(subject, in, truths->source, got, verdict)
                   : verdict;
    }
    const Answer zeroed = fits_zeroed_arguments(subject, in, truths->source, got);
    if (zeroed != NO) {
        const bool flushed_prescribed =
            subject->rules.may_flush && prescription_of(subject, 0, in) == PRESCRIBED &&
            has_argument_in(subject, in, 1, smallest_normal_bits(subject->format));
        return zeroed == UNSURE
                   ? unsure
                   : observed(passed, flushed_prescribed ? OBSERVED_PRESCRIBED_FLUSHED : OBSERVED_NOTHING);
    }
    return judge_bound(subject, in).force == BINDING ? verdict
                                                     : judge_outputs(subject, in, truths, got, BY_ITS_FORCE);
}
