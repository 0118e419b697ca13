#include "reference/output.h"

#include "reference/measure.h"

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

bool has_real_argument(const Subject *subject, Arguments in, RealKind kind) {
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        if (is_real(format) && (kind == SUBNORMAL       ? is_subnormal_bits(format, in.bits[k])
                                : kind == SIGNALING_NAN ? is_signaling(format, in.bits[k])
                                                        : is_inf_or_nan_bits(format, in.bits[k]))) {
            return true;
        }
    }
    return false;
}

static double slack_of(const Subject *subject, const Truths *truths, size_t output) {
    return truths->source == BY_SCREEN ? subject->slack[output] : 0;
}

static Rounded wanted(const Subject *subject, const Truths *truths, size_t output, Target target) {
    const Format format = subject->output_formats[output];
    const Rounding rounding = subject->rules.rounding;
    const Screen *screen = subject->outputs[output]->screen;
    const bool screened = truths->source == BY_SCREEN;
    if (isnan(target.high) &&
        has_wrong_nan_sign(subject->outputs[output], format, truths->outputs[output], target.nearest)) {
        return (Rounded){target.nearest ^ sign_bit(format), true};
    }
    if (isnan(target.high) || (screened && screen->rounds_correctly && rounding == TO_NEAREST_EVEN)) {
        return (Rounded){target.nearest, true};
    }
    if (screened && screen->rounds_any_way) {
        return (Rounded){round_screened(format, truths->outputs[output], rounding), true};
    }
    Rounded rounded = round_target(format, target, slack_of(subject, truths, output), rounding);
    // A screen's infinity may stand for a huge value, which rounds toward zero to the largest number.
    rounded.sure = rounded.sure && !(screened && rounding != TO_NEAREST_EVEN && isinf(target.high));
    return rounded;
}

uint64_t judge_wanted(const Subject *subject, const Truths *truths, size_t output) {
    const Format format = subject->output_formats[output];
    const Truth truth = truths->outputs[output];
    return is_real(format) ? wanted(subject, truths, output, target_of(format, truth)).bits
                           : truth.integer & all_bits(format);
}

static Verdict judge_integer(const Result *result) {
    if (result->got == result->want.bits) {
        return passed;
    }
    return is_free_nan(result->subject, result->in) ? observed(passed, OBSERVED_SATURATED_NAN)
                                                    : failed(RULE_EXACT, 0, 0);
}

static Verdict judge_nan(const Result *result) {
    const bool right =
        isnan(result->truth.high) && serves_as_nan(result->definition, result->format, result->got);
    if (right && has_wrong_nan_sign(result->definition, result->format, result->truth, result->got)) {
        return result->definition->nan_sign == NAN_SIGN_REQUIRED
                   ? failed(RULE_PRESCRIBED, DOUBLE_INFINITY, DOUBLE_INFINITY)
                   : observed(passed, OBSERVED_NAN_SIGN);
    }
    return right ? passed : failed(RULE_NAN, DOUBLE_INFINITY, DOUBLE_INFINITY);
}

// The result and the wanted value are zeros of opposite signs.
static Verdict judge_zero_sign(const Result *result, Verdict measured) {
    const Rules *rules = &result->subject->rules;
    if (rules->zeros_unsigned || (rules->may_give_plus_zero && result->got == 0)) {
        return observed(measured, OBSERVED_NOTHING);
    }
    const bool rounded_only = is_rounded_only(result->bound);
    if (result->prescription == PRESCRIBED || (result->prescription == BY_BUDGET && rounded_only)) {
        return failed(result->prescription == PRESCRIBED ? RULE_PRESCRIBED : RULE_CORRECT_ROUNDING,
                      measured.least_error, measured.most_error);
    }
    return observed(measured, OBSERVED_ZERO_SIGN);
}

static Verdict judge_number(const Result *result) {
    const Bound bound = result->bound;
    const bool one_value = is_rounded_only(bound) || result->prescription != BY_BUDGET;
    // Rounding toward zero overflows to the largest number, whatever the budget.
    const Rounding rounding = result->subject->rules.rounding;
    const bool saturated = rounding != TO_NEAREST_EVEN &&
                           magnitude_bits(result->format, result->got) == infinity_bits(result->format) - 1 &&
                           result->target.whole >= power_of_two(result->format.precision) - 1;
    if ((one_value || saturated) && (!result->want.sure || result->got == result->want.bits)) {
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
    if (is_real(result->format) && is_nan_bits(result->format, result->got) &&
        has_real_argument(result->subject, result->in, SIGNALING_NAN)) {
        return true;
    }
    const Mismatch mismatch = {result->subject->format, result->in,     result->got, result->want.bits,
                               &result->subject->rules, result->subject};
    return result->definition->tolerates && result->definition->tolerates(&mismatch);
}

// OpenCL C, Edge Case Behavior in Flush to Zero Mode, items 2 and 4: a zero of either sign for a conforming
// result that is subnormal before rounding.
static Answer is_flushed_result(const Result *result) {
    if (!may_flush_results(&result->subject->rules) || !is_real(result->format) ||
        isnan(result->truth.high) || magnitude_bits(result->format, result->got) != 0) {
        return NO;
    }
    if (!result->want.sure && magnitude_bits(result->format, result->want.bits) <= 1) {
        return UNSURE;
    }
    if (result->got == result->want.bits) {
        return NO;
    }
    const double ulps = result->prescription == BY_BUDGET ? result->bound.ulps : 0;
    return subnormal_before_rounding(result->format, result->target, result->slack, ulps);
}

Verdict judge_output(const Subject *subject, Arguments in, Bound bound, const Truths *truths, size_t output,
                     uint64_t got) {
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
        verdict = judge_integer(&result);
    } else if (is_unknown(result.truth)) {
        return unsure;
    } else {
        result.target = target_of(result.format, result.truth);
        result.want = wanted(subject, truths, output, result.target);
        // A function of whole vectors has no budget only where a clause prescribes its zeros.
        const bool is_listed =
            takes_whole_vectors(result.definition) && is_rounded_only(bound) && result.truth.high == 0;
        result.prescription = is_listed ? PRESCRIBED : prescription_of(subject, output, in);
        verdict = isnan(result.truth.high) || is_nan_bits(result.format, got) ? judge_nan(&result)
                                                                              : judge_number(&result);
    }
    // A flushed result is no error, even where the budget would cover it.
    const Answer flushed = is_flushed_result(&result);
    if (flushed == YES) {
        return observed(passed,
                        result.prescription == PRESCRIBED ? OBSERVED_PRESCRIBED_FLUSHED : OBSERVED_NOTHING);
    }
    if (verdict.outcome == JUDGED_FAIL && is_tolerated(&result)) {
        return passed;
    }
    return flushed == UNSURE ? unsure : verdict;
}
