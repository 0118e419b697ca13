#include "reference/subject.h"

enum { OPERAND_BITS = 64 };

Subject subject_of(const Definition *result, const Definition *stored, Type type) {
    Subject subject = {.type = type,
                       .format = type_format(type),
                       .output_count = stored ? 2 : 1,
                       .outputs = {result, stored},
                       .rules = {.ceiling = DOUBLE_INFINITY, .edge_cases_bind = true}};
    for (size_t k = 0; k < MAX_ARGUMENTS && result->arguments[k] != ROLE_NONE; k++, subject.arity++) {
        subject.argument_types[k] = type_in_role(type, result->arguments[k]);
        subject.argument_formats[k] = type_format(subject.argument_types[k]);
    }
    for (size_t k = 0; k < subject.output_count; k++) {
        const Screen *screen = subject.outputs[k]->screen;
        subject.output_types[k] = type_in_role(type, subject.outputs[k]->result);
        const Format format = subject.output_formats[k] =
            type_format(subject.outputs[k]->copies_bits ? type_in_role(subject.output_types[k], ROLE_UNSIGNED)
                                                        : subject.output_types[k]);
        subject.slack[k] =
            (format.bits == 64 ? screen->wide_error : screen->narrow_error) * power_of_two(format.precision);
    }
    if (result->domain) {
        subject.domain = result->domain(subject.argument_formats[0], subject.output_formats[0]);
    }
    return subject;
}

Subject subject_of_scalars(const Subject *subject) {
    Subject scalar = *subject;
    if (differs_for_scalars(subject->outputs[0], subject->type)) {
        scalar.outputs[0] = subject->outputs[0]->of_scalars;
    }
    return scalar;
}

Signature subject_signature(const Subject *subject, uint32_t lanes, uint32_t scalar_positions) {
    Signature signature = {subject->arity, subject->output_count};
    for (size_t k = 0; k < subject->arity; k++) {
        signature.arguments[k] =
            (Operand){subject->argument_types[k], scalar_positions & ONLY(k) ? 1 : lanes};
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        signature.outputs[k] = (Operand){subject->output_types[k], lanes};
    }
    return signature;
}

Truth truth_rounded_to_odd(mpfr_ptr value, bool inexact) {
    const double sign = mpfr_signbit(value) ? -1 : 1;
    if (!mpfr_regular_p(value)) {
        const bool underflowed = inexact && mpfr_zero_p(value);
        return underflowed ? truth_of(sign, 0, mpfr_get_emin() - 2)
                           : plain_truth(mpfr_get_d(value, MPFR_RNDN));
    }
    const int64_t exponent = mpfr_get_exp(value);
    mpfr_set_exp(value, 0);
    const double high = mpfr_get_d(value, MPFR_RNDZ);
    mpfr_sub_d(value, value, high, MPFR_RNDN);
    const double low = mpfr_get_d(value, MPFR_RNDN) + (inexact ? sign * power_of_two(-TRUTH_BITS) : 0);
    const double nearest = high + low;
    return truth_of(nearest, low - (nearest - high), exponent);
}

static Truth real_truth(const Subject *subject, size_t output, Arguments in) {
    MPFR_DECL_INIT(x, OPERAND_BITS);
    MPFR_DECL_INIT(y, OPERAND_BITS);
    MPFR_DECL_INIT(z, OPERAND_BITS);
    MPFR_DECL_INIT(value, TRUTH_BITS - 1);
    const mpfr_ptr operands[MAX_ARGUMENTS] = {x, y, z};
    for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
        const Format format = subject->argument_formats[k];
        if (is_real(format)) {
            mpfr_set_d(operands[k], decode_real(format, in.bits[k]), MPFR_RNDN);
            mpfr_setsign(operands[k], operands[k], (in.bits[k] & sign_bit(format)) != 0, MPFR_RNDN);
        } else if (format.is_signed) {
            mpfr_set_sj(operands[k], decode_integer(format, in.bits[k]), MPFR_RNDN);
        } else {
            mpfr_set_uj(operands[k], in.bits[k] & all_bits(format), MPFR_RNDN);
        }
    }
    const int ternary = subject->outputs[output]->real(
        value, &(RealOperands){subject->format, in, x, y, z, subject}, MPFR_RNDZ);
    if (subject->outputs[output]->nan_sign != NAN_SIGN_FREE && mpfr_nan_p(value)) {
        return plain_truth(with_sign_of(DOUBLE_NAN, mpfr_signbit(value) ? -1 : 1));
    }
    if (is_real(subject->output_formats[output])) {
        return truth_rounded_to_odd(value, ternary != 0);
    }
    return integer_truth(mpfr_signbit(value) ? (uint64_t)mpfr_get_sj(value, MPFR_RNDN)
                                             : mpfr_get_uj(value, MPFR_RNDN));
}

static Truth whole_truth(const Subject *subject, size_t output, Arguments in) {
    _Static_assert(GMP_NUMB_BITS == 64, "one limb holds any argument");
    mp_limb_t sizes[MAX_ARGUMENTS] = {0};
    mpz_t operands[MAX_ARGUMENTS];
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const Format format = subject->argument_formats[k];
        const int64_t value = k < subject->arity ? decode_integer(format, in.bits[k]) : 0;
        const bool negative = format.is_signed && value < 0;
        sizes[k] = negative ? -(uint64_t)value : (uint64_t)value;
        mpz_roinit_n(operands[k], &sizes[k], negative ? -1 : 1);
    }
    mpz_t value;
    mpz_init(value);
    subject->outputs[output]->integer(
        value, &(IntegerOperands){subject->format, operands[0], operands[1], operands[2]});
    mpz_fdiv_r_2exp(value, value, 64);
    const uint64_t bits = mpz_getlimbn(value, 0);
    mpz_clear(value);
    return integer_truth(bits);
}

Truths subject_truths(const Subject *subject, Source source, Arguments in) {
    Truths truths = {.source = source};
    for (size_t k = 0; k < subject->output_count; k++) {
        const Definition *definition = subject->outputs[k];
        truths.outputs[k] = source == BY_SCREEN ? definition->screen->one(subject, in)
                            : definition->real  ? real_truth(subject, k, in)
                                                : whole_truth(subject, k, in);
    }
    return truths;
}

static bool encloses_real(Format format, double slack, bool rounds_correctly, Truth screened, Truth exact) {
    if (isnan(screened.low) && !isnan(screened.high)) {
        return true;
    }
    if (!isfinite(exact.high) || isnan(screened.high)) {
        return isnan(exact.high) ? isnan(screened.high) : screened.high == exact.high;
    }
    const Target near = target_of(format, screened);
    const Target true_target = target_of(format, exact);
    if (signbit(screened.high) != signbit(exact.high)) {
        return false;
    }
    // A screen that rounds correctly may round to inf itself.
    const double top = power_of_two(format.precision + (rounds_correctly ? 0 : 1));
    if (magnitude(true_target.high) >= top) {
        return magnitude(near.high) >= top * (1 - 0x1p-20);
    }
    const int64_t shift = near.ulp_exponent - true_target.ulp_exponent;
    return shift >= -1 && shift <= 1 &&
           magnitude((scaled(near.high, shift) - true_target.high) +
                     (scaled(near.low, shift) - true_target.low)) <= slack + 0x1p-60;
}

bool screen_encloses(const Subject *subject, const Truths *screened, const Truths *exact) {
    for (size_t k = 0; k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        const Truth near = screened->outputs[k];
        const Truth truth = exact->outputs[k];
        if (is_real(format) ? !encloses_real(format, subject->slack[k],
                                             subject->outputs[k]->screen->rounds_correctly, near, truth)
                            : ((near.integer ^ truth.integer) & all_bits(format)) != 0) {
            return false;
        }
    }
    return true;
}
