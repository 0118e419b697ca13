#include "reference/math/power.h"

#include "reference/math/define.h"

static int ldexp_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return mpfr_mul_2si(result, in->x, mpfr_get_si(in->y, MPFR_RNDN), rounding);
}

// C99 F.9.3.13.
PRESCRIBED_WHERE(ldexp_prescription, is_zero_or_infinite(x) || n == 0)

// Exact.
LANE Truth times_power_of_two(Format format, double x, int64_t n) {
    const bool subnormal = format.bits == 64 && (x != 0) & (magnitude(x) < 0x1p-1022);
    const double units = with_sign_of(double_of(bits_of(magnitude(x)) | bits_of(0x1p52)) - 0x1p52, x);
    return truth_of(subnormal ? units : x, 0, subnormal ? n - 1074 : n);
}

DEFINITION(ldexp_definition, ldexp_reference, times_power_of_two(format, x, n), EXACT, REAL_AND_INT,
           .prescription = ldexp_prescription);

static int ldexp_twice_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(inner, 64);
    ldexp_reference(inner, in, MPFR_RNDN);
    // Exact in 53 bits, so it is rounded once: here for double, by encode_real for the others.
    mpfr_set_d(inner, decode_real(in->format, encode_real(in->format, mpfr_get_d(inner, MPFR_RNDN))),
               MPFR_RNDN);
    return ldexp_reference(result, &(RealOperands){.x = inner, .y = in->z}, rounding);
}

OF_ARGUMENTS(LANE Target, inner_ldexp, target_of(format, times_power_of_two(format, x, n)))

LANE Truth ldexp_twice_lane(Format format, Arguments in) {
    return times_power_of_two(format, decode_real(format, inner_ldexp(format, in).nearest),
                              int_argument(in, 2));
}

// The inner result may be flushed.
static bool ldexp_twice_tolerates(const Mismatch *mismatch) {
    const Format format = mismatch->format;
    const Target inner = inner_ldexp(format, mismatch->in);
    const bool subnormal = inner.high != 0 && magnitude(inner.high) < power_of_two(format.precision - 1);
    return mismatch->rules->may_flush && subnormal && magnitude_bits(format, mismatch->got) == 0;
}

DEFINITION(ldexp_twice_definition, ldexp_twice_reference, ldexp_twice_lane(format, in), EXACT,
           {ROLE_SAME, ROLE_INT, ROLE_INT}, .tolerates = ldexp_twice_tolerates);
