// The judge's rules for one output of one call, with the arguments as they are and the bound taken as
// binding.
#pragma once

#include "reference/judge.h"

static const Verdict passed = {JUDGED_PASS, RULE_COUNT, OBSERVED_NOTHING, 0, 0};
static const Verdict unsure = {JUDGED_UNSURE, RULE_COUNT, OBSERVED_NOTHING, 0, DOUBLE_INFINITY};
static const Verdict undefined = {JUDGED_UNDEFINED, RULE_COUNT, OBSERVED_NOTHING, 0, 0};

static inline Verdict failed(Rule rule, double least_error, double most_error) {
    return (Verdict){JUDGED_FAIL, rule, OBSERVED_NOTHING, least_error, most_error};
}

static inline Verdict observed(Verdict verdict, Observation observation) {
    return (Verdict){JUDGED_PASS, RULE_COUNT, observation, verdict.least_error, verdict.most_error};
}

LANE bool is_unknown(Truth truth) {
    return is_nan(truth.low) & !is_nan(truth.high);
}

typedef enum { SUBNORMAL, SIGNALING_NAN, INF_OR_NAN } RealKind;

bool has_real_argument(const Subject *subject, Arguments in, RealKind kind);

// Whether a device may take the argument as a zero of either sign.
LANE bool may_be_zeroed(const Rules *rules, Format format, uint64_t bits) {
    return is_real(format) && (may_flush_arguments(rules) & is_subnormal_bits(format, bits)) |
                                  (rules->zeros_unsigned & (magnitude_bits(format, bits) == 0));
}

// Whether the argument is a NaN that may saturate to any integer.
LANE bool is_free_nan(const Subject *subject, Arguments in) {
    return subject->rules.nan_saturates_freely && is_nan_bits(subject->argument_formats[0], in.bits[0]);
}

LANE Arguments with_subnormals_flushed(const Subject *subject, Arguments in) {
    UNROLLED for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const Format format = subject->argument_formats[k];
        if (is_real(format)) {
            in.bits[k] &= is_subnormal_bits(format, in.bits[k]) ? sign_bit(format) : UINT64_MAX;
        }
    }
    return in;
}

LANE Prescription prescription_of(const Subject *subject, size_t output, Arguments in) {
    const Definition *definition = subject->outputs[output];
    return subject->rules.edge_cases_bind && definition->prescription
               ? definition->prescription(subject->format, in)
               : BY_BUDGET;
}

Verdict judge_output(const Subject *subject, Arguments in, Bound bound, const Truths *truths, size_t output,
                     uint64_t got);

static inline bool has_wrong_nan_sign(const Definition *definition, Format format, Truth truth,
                                      uint64_t got) {
    return definition->nan_sign != NAN_SIGN_FREE &&
           ((got & sign_bit(format)) != 0) != (signbit(truth.high) != 0);
}

// Any NaN stands for any other (OpenCL C, INF, NaN and Denormalized Numbers), unless it must be quiet.
static inline bool serves_as_nan(const Definition *definition, Format format, uint64_t got) {
    return is_nan_bits(format, got) && !(definition->nan_must_be_quiet && is_signaling(format, got));
}
