#include "reference/convert/rules.h"

#include "reference/measure.h"

Range integers_in_range(Format source, Format result) {
    const int64_t least =
        least_integer(source) > least_integer(result) ? least_integer(source) : least_integer(result);
    const uint64_t most = greatest_integer(source) < greatest_integer(result) ? greatest_integer(source)
                                                                              : greatest_integer(result);
    const Range range = {true, rank_of(source, (uint64_t)least & all_bits(source)), rank_of(source, most)};
    return (Range){range.most - range.least < all_bits(source), range.least, range.most};
}

// The rank of the nearest real on one side of a power of two, or of 0, plus a small integer.
static uint64_t rank_beside(Format format, double power, double step, Rounding side) {
    const double high = power + step;
    const Target target = target_of(format, truth_of(high, step - (high - power), 0));
    return rank_of(format, round_target(format, target, 0, side).bits);
}

// OpenCL C, Out-of-Range Behavior and Saturated Conversions: an operand beyond the destination's greatest or
// least value is out of range, even if it rounds to one of them. The result is then implementation-defined
// from a real, and by C99 6.3.1.3 to a signed integer. A real destination overflows as in IEEE 754.
Range unsaturated_domain(Format source, Format result) {
    if (is_real(result) || !is_real(source)) {
        return !is_real(result) && result.is_signed ? integers_in_range(source, result) : (Range){0};
    }
    return (Range){true,
                   result.is_signed ? rank_beside(source, -integer_limit(result), 0, TOWARD_ZERO)
                                    : rank_of(source, sign_bit(source)),
                   rank_beside(source, integer_limit(result), -1, TOWARD_ZERO)};
}

// C99 6.3.1.4 defines a cast from a real wherever the integral part fits.
Range cast_domain(Format source, Format result) {
    if (is_real(result) || !is_real(source)) {
        return unsaturated_domain(source, result);
    }
    return (Range){true, rank_beside(source, (double)least_integer(result), -1, TOWARD_NEGATIVE) + 1,
                   rank_beside(source, integer_limit(result), 0, TOWARD_POSITIVE) - 1};
}

// OpenCL C, Relative Error as ULPs: conversions are correctly rounded. Rounding Modes: by default toward zero
// to an integer, and in the destination's default mode to a real. Each side is flushed only as its own type
// may be, by Edge Case Behavior in Flush to Zero Mode. Options that relax either type relax the call.
Rules conversion_rules(const Subject *subject, Rules of_argument, Rules of_result) {
    const Definition *definition = subject->outputs[0];
    Rules rules =
        of_result.accuracy_waived || !is_real(subject->argument_formats[0]) ? of_result : of_argument;
    rules.may_flush = of_argument.may_flush || of_result.may_flush;
    rules.keeps_subnormal_arguments = !of_argument.may_flush;
    rules.keeps_subnormal_results = !of_result.may_flush;
    rules.rounding = definition->names_rounding            ? definition->rounding
                     : is_real(subject->output_formats[0]) ? of_result.rounding
                                                           : TOWARD_ZERO;
    return rules;
}

// OpenCL C, The half Data Type: these loads and stores never flush a half, whatever half arithmetic does.
// The API's OpenCL Embedded Profile lets them, and lets float's default mode be toward zero.
Rules half_storage_rules(const Subject *subject, Rules of_argument, Rules of_result) {
    const bool stores = subject->output_types[0] == TYPE_HALF;
    const Rules of_value = stores ? of_argument : of_result;
    Rules of_half = of_value;
    of_half.may_flush = of_value.embedded;
    return stores ? conversion_rules(subject, of_value, of_half)
                  : conversion_rules(subject, of_half, of_value);
}

// OpenCL C, Reinterpreting Types Using as_type() and as_typen(): the bits are not modified, so nothing is
// flushed or waived. Only the promises of the build options about the argument remain.
Rules copy_rules(const Subject *subject, Rules of_argument, Rules of_result) {
    (void)subject;
    return (Rules){.ceiling = of_result.ceiling,
                   .edge_cases_bind = of_argument.edge_cases_bind,
                   .finite_only = of_argument.finite_only,
                   .zeros_unsigned = of_argument.zeros_unsigned};
}
