#include "reference/second_look.h"

#include "reference/measure.h"
#include "reference/output.h"

bool is_excused(const Subject *subject, Arguments in, Truth truth, uint64_t nearest, uint64_t got) {
    const Format format = subject->output_formats[0];
    const Rules *rules = &subject->rules;
    const Definition *definition = subject->outputs[0];
    if (is_nan_bits(format, got) && is_nan_bits(format, nearest)) {
        return serves_as_nan(definition, format, got) && !has_wrong_nan_sign(definition, format, truth, got);
    }
    // A zero of the wrong sign, or in place of a prescribed result, is an observation.
    const bool is_zero = magnitude_bits(format, got) == 0;
    if (rules->rounding != TO_NEAREST_EVEN || (is_zero && (magnitude_bits(format, nearest) == 0 ||
                                                           prescription_of(subject, 0, in) == PRESCRIBED))) {
        return false;
    }
    if (is_zero && may_flush_results(rules) && is_subnormal_bits(format, nearest)) {
        return true;
    }
    return definition->tolerates && definition->screen->rounds_correctly && is_rounded_only(rules->bound) &&
           !rules->bound_at && !is_unknown(truth) &&
           definition->tolerates(&(Mismatch){subject->format, in, got, nearest, rules});
}

LANE void measure_freely(Format format, Truth truth, double slack, uint64_t got, double *error) {
    const Expected expected = expected_of(format, truth, slack, all_bits(format));
    const bool has_finer_ulp = (expected.nearest & (smallest_normal_bits(format) - 1)) == 0;
    const double plain = plain_error(format, expected, got);
    *error = has_finer_ulp ? 2 * plain + slack : plain;
}

double error_beside_a_number(const Subject *subject, Arguments in, Truth truth, uint64_t got) {
    double error = DOUBLE_INFINITY;
    if (prescription_of(subject, 0, in) == BY_BUDGET) {
        WITH_CONSTANT_FORMAT(subject->output_formats[0], measure_freely, truth, subject->slack[0], got,
                             &error)
    }
    return error;
}
