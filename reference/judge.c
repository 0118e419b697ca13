#include "reference/judge.h"

#include <string.h>

#include "reference/math/relaxed.h"
#include "reference/measure.h"
#include "reference/output.h"

static Bound as_the_user_asks(const Subject *subject, Bound bound) {
    const Rules *rules = &subject->rules;
    if (rules->ceiling_loosens && !subject->outputs[0]->call_bound) {
        bound.ulps = rules->ceiling;
    }
    return bound_under_ceiling(bound, rules->ceiling);
}

static Bound bound_by_spec(const Subject *subject, Arguments in) {
    const Rules *rules = &subject->rules;
    if (subject->outputs[0]->call_bound) {
        return subject->outputs[0]->call_bound(subject, in);
    }
    return rules->bound_at ? rules->bound_at(subject->format, in, rules->embedded) : rules->bound;
}

// For a function of whole vectors, call_bound has already marked the calls that are undefined.
Bound judge_bound(const Subject *subject, Arguments in) {
    const Definition *definition = subject->outputs[0];
    const Bound bound = bound_by_spec(subject, in);
    if (bound.force == UNDEFINED ||
        (!definition->call_bound &&
         (is_outside(subject->domain, subject->argument_formats[0], in.bits[0]) ||
          (definition->defined && !definition->defined(subject->format, in)) ||
          (subject->rules.finite_only && has_real_argument(subject, in, INF_OR_NAN))))) {
        return (Bound){0, 0, UNDEFINED};
    }
    return as_the_user_asks(subject, bound);
}

VECTORISED void judge_arguments(const Subject *restrict subject, const ArgumentBlock *restrict in,
                                size_t lanes, bool *restrict is_undefined) {
    const Definition *definition = subject->outputs[0];
    uint8_t *bytes = (uint8_t *)is_undefined; // They vectorise where bools do not.
    memset(is_undefined, false, BLOCK_LANES);
    if (definition->call_bound) {
        return;
    }
    if (definition->mark_undefined) {
        definition->mark_undefined(subject->format, in, is_undefined);
    }
    if (definition->defined && !definition->mark_undefined) {
        for (size_t lane = 0; lane < lanes; lane++) {
            is_undefined[lane] = !definition->defined(subject->format, arguments_at(in, lane));
        }
    }
    const Range domain = subject->domain;
    const Format first = subject->argument_formats[0];
    if (domain.limited) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            bytes[lane] |= is_outside(domain, first, in->bits[0][lane]);
        }
    }
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        if (subject->rules.finite_only && is_real(format)) {
            for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
                bytes[lane] |= is_inf_or_nan_bits(format, in->bits[k][lane]);
            }
        }
    }
}

void judge_bounds(const Subject *subject, const ArgumentBlock *in, BoundBlock *bounds) {
    const Rules *rules = &subject->rules;
    if (subject->outputs[0]->call_bounds) {
        subject->outputs[0]->call_bounds(subject, in, bounds);
    } else if (subject->type != TYPE_FLOAT || !relaxed_bounds(rules->bound_at, in, rules->embedded, bounds)) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            store_bound(bounds, lane, bound_by_spec(subject, arguments_at(in, lane)));
        }
    }
    if (isfinite(rules->ceiling) || rules->ceiling_loosens) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            if (bounds->force[lane] != UNDEFINED) {
                store_bound(bounds, lane, as_the_user_asks(subject, bound_in(bounds, lane)));
            }
        }
    }
}

// Whether finite math leaves the value defined. Beside the overflow threshold, that takes its rounding.
LANE uint64_t by_its_size(Format format, Truth truth, Target target) {
    const uint64_t size = magnitude_bits(format, target.nearest);
    const double rounded = size >= infinity_bits(format) - 1 ? magnitude(target.high) : DOUBLE_INFINITY;
    const uint64_t plain = size >= infinity_bits(format) ? JUDGED_UNDEFINED : JUDGED_PASS;
    const uint64_t known = rounded < power_of_two(format.precision) + 2 ? JUDGED_UNSURE : plain;
    return is_unknown(truth) ? JUDGED_UNSURE : known;
}

LANE bool is_far_from_overflow(Format format, Truth truth) {
    return (magnitude(truth.high + truth.low) < DOUBLE_INFINITY) &
           (exponent_of(truth.high) + truth.exponent < format.emax);
}

// Bytes have a loop of their own, since beside doubles they would need more registers than there are.
LANE void find_overflows(Format format, const TruthBlock *restrict truths, uint8_t *restrict outcomes) {
    uint64_t found[BLOCK_LANES], far = 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        far += is_far_from_overflow(format, real_truth_at(format, truths, lane));
    }
    if (far == BLOCK_LANES) {
        memset(outcomes, JUDGED_PASS, BLOCK_LANES);
        return;
    }
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Truth truth = real_truth_at(format, truths, lane);
        found[lane] = by_its_size(format, truth, screened_target(format, truth));
    }
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        outcomes[lane] = (uint8_t)found[lane];
    }
}

VECTORISED void judge_overflows(Format format, const TruthBlock *truths, uint8_t *outcomes) {
    WITH_CONSTANT_FORMAT(format, find_overflows, truths, outcomes)
}

// OpenCL API, Optimization Options (-cl-finite-math-only) and OpenCL Embedded Profile (no CL_FP_INF_NAN).
Outcome judge_input(const Subject *subject, Bound bound, const Truths *truths) {
    if (bound.force == UNDEFINED) {
        return JUDGED_UNDEFINED;
    }
    if (!subject->rules.finite_only) {
        return JUDGED_PASS;
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        if (!is_real(format) || is_far_from_overflow(format, truths->outputs[k])) {
            continue;
        }
        const Target target = target_of(format, truths->outputs[k]);
        const Outcome outcome = (Outcome)by_its_size(format, truths->outputs[k], target);
        if (outcome == JUDGED_UNDEFINED || (outcome == JUDGED_UNSURE && truths->source == BY_SCREEN)) {
            return outcome;
        }
        if (outcome == JUDGED_UNSURE && (is_inf_or_nan_bits(format, target.nearest) ||
                                         is_inf_or_nan_bits(format, judge_wanted(subject, truths, k)))) {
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

Verdict by_formula(const Subject *subject, Arguments in, Bound bound, uint64_t got, Verdict verdict) {
    const Rules *rules = &subject->rules;
    const Interval permitted = rules->formula(in, rules->embedded);
    const double value = decode_real(subject->output_formats[0], got);
    if (is_bounded(permitted) && !(value >= permitted.least && value <= permitted.most)) {
        const bool wrong_sign = (value < 0 && permitted.least > 0) || (value > 0 && permitted.most < 0);
        return failed(wrong_sign ? RULE_SIGN : verdict.rule, verdict.least_error, verdict.most_error);
    }
    if (bound.absolute == 0 && verdict.most_error > rules->ceiling) {
        return verdict.least_error > rules->ceiling ? verdict : unsure;
    }
    return observed(verdict, !is_bounded(permitted)       ? OBSERVED_UNBOUNDED_FORMULA
                             : rules->formula_is_borrowed ? OBSERVED_BORROWED_FORMULA
                                                          : OBSERVED_NOTHING);
}

typedef enum { AS_IF_BINDING, WITHOUT_BOUND } Strictness;

// Both outputs must be right for one and the same set of arguments.
static Verdict judge_outputs(const Subject *subject, Arguments in, const Truths *truths, const uint64_t *got,
                             Strictness strictness) {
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
        if (one.outcome == JUDGED_FAIL && strictness == WITHOUT_BOUND) {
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
    for (size_t combination = 1; combination < combinations; combination++) {
        Arguments zeroed = in;
        for (size_t k = 0, rest = combination; k < count; k++, rest /= CHOICES) {
            if (rest % CHOICES != KEPT) {
                zeroed.bits[loose[k]] =
                    rest % CHOICES == MINUS_ZERO ? sign_bit(subject->argument_formats[loose[k]]) : 0;
            }
        }
        const Truths truths = subject_truths(subject, source, zeroed);
        const Outcome outcome = judge_outputs(subject, zeroed, &truths, got, AS_IF_BINDING).outcome;
        if (outcome == JUDGED_PASS) {
            return YES;
        }
        if (outcome == JUDGED_UNSURE) {
            answer = UNSURE;
        }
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
    in = with_subnormals_flushed(subject, in);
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
    switch (bound.force) {
    case BINDING:
        return verdict;
    case DERIVED:
        return by_formula(subject, in, bound, got[0], verdict);
    default:
        return judge_outputs(subject, in, truths, got, WITHOUT_BOUND);
    }
}
