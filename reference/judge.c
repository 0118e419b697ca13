#include "reference/judge.h"

#include "reference/measure.h"

// One output of one call.
typedef struct {
    const Subject *subject;
    const Definition *definition;
    Format format;
    Arguments in;
    Bound bound;
    Truth truth;
    Target target;
    double slack;
    Rounded want;
    Prescription prescription;
    uint64_t got;
} Result;

static const Verdict passed = {JUDGED_PASS, RULE_COUNT, OBSERVED_NOTHING, 0, 0};
static const Verdict unsure = {JUDGED_UNSURE, RULE_COUNT, OBSERVED_NOTHING, 0, DOUBLE_INFINITY};
static const Verdict undefined = {JUDGED_UNDEFINED, RULE_COUNT, OBSERVED_NOTHING, 0, 0};

static Verdict failed(Rule rule, double least_error, double most_error) {
    return (Verdict){JUDGED_FAIL, rule, OBSERVED_NOTHING, least_error, most_error};
}

static Verdict observed(Verdict verdict, Observation observation) {
    return (Verdict){JUDGED_PASS, RULE_COUNT, observation, verdict.least_error, verdict.most_error};
}

static bool is_nan_bits(Format format, uint64_t bits) {
    return magnitude_bits(format, bits) > infinity_bits(format);
}

static bool has_argument_in(const Subject *subject, Arguments in, uint64_t least_size, uint64_t end_size) {
    for (size_t k = 0; k < subject->arity; k++) {
        const uint64_t size = magnitude_bits(subject->format, in.bits[k]);
        if (is_real(subject->argument_formats[k]) && size >= least_size && size < end_size) {
            return true;
        }
    }
    return false;
}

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

static double slack_of(const Subject *subject, const Truths *truths, size_t output) {
    return truths->source == BY_SCREEN ? subject->slack[output] : 0;
}

static Rounded wanted(const Subject *subject, const Truths *truths, size_t output, Target target) {
    const Format format = subject->output_formats[output];
    const bool toward_zero = subject->rules.toward_zero;
    const bool trusted = truths->source == BY_SCREEN && subject->outputs[output]->screen->rounds_correctly;
    if (isnan(target.high) || (trusted && !toward_zero)) {
        return (Rounded){target.nearest, true};
    }
    return round_target(format, target, slack_of(subject, truths, output), toward_zero);
}

uint64_t judge_wanted(const Subject *subject, const Truths *truths, size_t output) {
    const Format format = subject->output_formats[output];
    const Truth truth = truths->outputs[output];
    return is_real(format) ? wanted(subject, truths, output, target_of(format, truth)).bits
                           : truth.integer & all_bits(format);
}

static bool is_unknown(Truth truth) {
    return isnan(truth.low) && !isnan(truth.high);
}

// OpenCL API, Optimization Options (-cl-finite-math-only) and OpenCL Embedded Profile (no CL_FP_INF_NAN).
Outcome judge_input(const Subject *subject, Bound bound, const Truths *truths) {
    if (bound.force == UNDEFINED) {
        return JUDGED_UNDEFINED;
    }
    for (size_t k = 0; k < subject->output_count && subject->rules.finite_only; k++) {
        const Format format = subject->output_formats[k];
        if (!is_real(format)) {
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

// Any NaN stands for any other (OpenCL C, INF, NaN and Denormalized Numbers).
static Verdict judge_nan(const Result *result) {
    const bool signaling = magnitude_bits(result->format, result->got) < quiet_nan_bits(result->format);
    const bool right = isnan(result->truth.high) && is_nan_bits(result->format, result->got) &&
                       !(signaling && result->definition->nan_must_be_quiet);
    return right ? passed : failed(RULE_NAN, DOUBLE_INFINITY, DOUBLE_INFINITY);
}

// The result and the wanted value are zeros of opposite signs.
static Verdict judge_zero_sign(const Result *result, Verdict measured) {
    const Rules *rules = &result->subject->rules;
    if (rules->zeros_unsigned || (rules->may_give_plus_zero && result->got == 0)) {
        return observed(measured, OBSERVED_NOTHING);
    }
    const bool rounded_only = result->bound.ulps == 0 && result->bound.absolute == 0;
    if (result->prescription == PRESCRIBED || (result->prescription == BY_BUDGET && rounded_only)) {
        return failed(result->prescription == PRESCRIBED ? RULE_PRESCRIBED : RULE_CORRECT_ROUNDING,
                      measured.least_error, measured.most_error);
    }
    return observed(measured, OBSERVED_ZERO_SIGN);
}

static Verdict judge_number(const Result *result) {
    const Bound bound = result->bound;
    const bool rounded_only = bound.ulps == 0 && bound.absolute == 0;
    const bool one_value = rounded_only || result->prescription != BY_BUDGET;
    if (one_value && (!result->want.sure || result->got == result->want.bits)) {
        return result->want.sure ? passed : unsure;
    }
    const Measurement error =
        measure_error(result->format, result->target, result->slack, result->got, bound.ulps, bound.absolute);
    const Verdict measured = {JUDGED_PASS, RULE_COUNT, OBSERVED_NOTHING, error.least, error.most};
    const bool zero_of_other_sign = magnitude_bits(result->format, result->got) == 0 &&
                                    (result->got ^ result->want.bits) & sign_bit(result->format);
    if (one_value) {
        if (zero_of_other_sign && magnitude_bits(result->format, result->want.bits) == 0) {
            return judge_zero_sign(result, measured);
        }
        return failed(result->prescription == BY_BUDGET ? RULE_CORRECT_ROUNDING : RULE_PRESCRIBED,
                      error.least, error.most);
    }
    if (error.within == YES) {
        return zero_of_other_sign ? judge_zero_sign(result, measured) : measured;
    }
    const Rule budget = bound.absolute > 0 ? RULE_ABSOLUTE_BUDGET : RULE_ULP_BUDGET;
    return error.within == NO ? failed(budget, error.least, error.most) : unsure;
}

// Support for signaling NaNs is optional, so NaN may come of one whatever a quiet NaN would give.
static bool is_tolerated(const Result *result) {
    const Format format = result->subject->format;
    if (is_real(result->format) && is_nan_bits(format, result->got) &&
        has_argument_in(result->subject, result->in, infinity_bits(format) + 1, quiet_nan_bits(format))) {
        return true;
    }
    const Mismatch mismatch = {format, result->in, result->got, result->want.bits, &result->subject->rules};
    return result->definition->tolerates && result->definition->tolerates(&mismatch);
}

// OpenCL C, Edge Case Behavior in Flush to Zero Mode, items 2 and 4: a zero of either sign for a conforming
// result that is subnormal before rounding.
static Answer is_flushed_result(const Result *result) {
    if (!result->subject->rules.may_flush || !is_real(result->format) || isnan(result->truth.high) ||
        magnitude_bits(result->format, result->got) != 0) {
        return NO;
    }
    const double ulps = result->prescription == BY_BUDGET ? result->bound.ulps : 0;
    return subnormal_before_rounding(result->format, result->target, result->slack, ulps);
}

static Prescription prescription_of(const Subject *subject, size_t output, Arguments in) {
    const Definition *definition = subject->outputs[output];
    return subject->rules.edge_cases_bind && definition->prescription
               ? definition->prescription(subject->format, in)
               : BY_BUDGET;
}

static Verdict judge_output(const Subject *subject, Arguments in, Bound bound, const Truths *truths,
                            size_t output, uint64_t got) {
    Result result = {.subject = subject,
                     .definition = subject->outputs[output],
                     .format = subject->output_formats[output],
                     .in = in,
                     .bound = bound,
                     .truth = truths->outputs[output],
                     .slack = slack_of(subject, truths, output),
                     .got = got};
    Verdict verdict;
    if (!is_real(result.format)) {
        result.want.bits = judge_wanted(subject, truths, output);
        verdict = got == result.want.bits ? passed : failed(RULE_EXACT, 0, 0);
    } else if (is_unknown(result.truth)) {
        return unsure;
    } else {
        result.target = target_of(result.format, result.truth);
        result.want = wanted(subject, truths, output, result.target);
        result.prescription = prescription_of(subject, output, in);
        verdict = isnan(result.truth.high) || is_nan_bits(result.format, got) ? judge_nan(&result)
                                                                              : judge_number(&result);
    }
    // A flushed result is no error, even where the budget would cover it.
    const Answer flushed = got == result.want.bits ? NO : is_flushed_result(&result);
    if (flushed == YES) {
        return observed(passed,
                        result.prescription == PRESCRIBED ? OBSERVED_PRESCRIBED_FLUSHED : OBSERVED_NOTHING);
    }
    if (verdict.outcome == JUDGED_FAIL && is_tolerated(&result)) {
        return passed;
    }
    return flushed == UNSURE ? unsure : verdict;
}

// Both outputs must be right for one and the same set of arguments.
static Verdict judge_outputs(const Subject *subject, Arguments in, const Truths *truths,
                             const uint64_t *got) {
    const Bound bound = judge_bound(subject, in);
    const Outcome standing = judge_input(subject, bound, truths);
    if (standing != JUDGED_PASS) {
        return standing == JUDGED_UNSURE ? unsure : undefined;
    }
    Verdict first = judge_output(subject, in, bound, truths, 0, got[0]);
    if (subject->output_count == 1 || first.outcome == JUDGED_UNSURE) {
        return first;
    }
    const Verdict second = judge_output(subject, in, bound, truths, 1, got[1]);
    const bool second_leads = second.outcome == JUDGED_UNSURE ||
                              (first.outcome == JUDGED_PASS &&
                               (second.outcome == JUDGED_FAIL || first.observation == OBSERVED_NOTHING));
    Verdict both = second_leads ? second : first;
    both.least_error = fmax(first.least_error, second.least_error);
    both.most_error = fmax(first.most_error, second.most_error);
    return both;
}

// The same clause, item 3: any subnormal arguments may be taken as zeros of either sign.
static Answer has_flushed_arguments(const Subject *subject, Arguments in, Source source,
                                    const uint64_t *got) {
    enum { KEPT, PLUS_ZERO, MINUS_ZERO, CHOICES };
    size_t subnormal[MAX_ARGUMENTS];
    size_t count = 0;
    size_t combinations = 1;
    for (size_t k = 0; k < subject->arity; k++) {
        if (is_real(subject->argument_formats[k]) && is_subnormal_bits(subject->format, in.bits[k])) {
            subnormal[count++] = k;
            combinations *= CHOICES;
        }
    }
    Answer answer = NO;
    for (size_t combination = 1; combination < combinations && answer != YES; combination++) {
        Arguments flushed = in;
        for (size_t k = 0, rest = combination; k < count; k++, rest /= CHOICES) {
            if (rest % CHOICES != KEPT) {
                flushed.bits[subnormal[k]] = rest % CHOICES == MINUS_ZERO ? sign_bit(subject->format) : 0;
            }
        }
        const Truths truths = subject_truths(subject, source, flushed);
        const Outcome outcome = judge_outputs(subject, flushed, &truths, got).outcome;
        answer = outcome == JUDGED_FAIL ? answer : outcome == JUDGED_UNSURE ? UNSURE : YES;
    }
    return answer;
}

// What is left of a failure where the spec sets no bound.
static Verdict without_bound(const Subject *subject, Force force, const Truths *truths, uint64_t got,
                             Verdict verdict) {
    const Format format = subject->format;
    const double truth = truths->outputs[0].high;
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
    if (force == DERIVED_SIGNED && magnitude_bits(format, got) != 0 && negative != (signbit(truth) != 0)) {
        return failed(RULE_SIGN, verdict.least_error, verdict.most_error);
    }
    return observed(verdict, OBSERVED_BEYOND_DERIVED);
}

Verdict judge(const Subject *subject, Arguments in, const Truths *truths, const uint64_t got[MAX_OUTPUTS]) {
    const Verdict verdict = judge_outputs(subject, in, truths, got);
    if (verdict.outcome != JUDGED_FAIL) {
        return verdict;
    }
    const Answer flushed =
        subject->rules.may_flush ? has_flushed_arguments(subject, in, truths->source, got) : NO;
    if (flushed != NO) {
        const bool prescribed = prescription_of(subject, 0, in) == PRESCRIBED;
        return flushed == UNSURE
                   ? unsure
                   : observed(passed, prescribed ? OBSERVED_PRESCRIBED_FLUSHED : OBSERVED_NOTHING);
    }
    const Force force = judge_bound(subject, in).force;
    return force == BINDING ? verdict : without_bound(subject, force, truths, got[0], verdict);
}
