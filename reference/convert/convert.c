#include "reference/convert/convert.h"

#include "reference/convert/rules.h"
#include "reference/convert/screens.h"

// The judge rounds it.
UNARY_REFERENCE(value_reference, mpfr_set)

// OpenCL C, Out-of-Range Behavior and Saturated Conversions: the nearest value in range, and 0 for NaN.
static int saturated_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    static const mpfr_rnd_t modes[] = {[TO_NEAREST_EVEN] = MPFR_RNDN,
                                       [TOWARD_ZERO] = MPFR_RNDZ,
                                       [TOWARD_POSITIVE] = MPFR_RNDU,
                                       [TOWARD_NEGATIVE] = MPFR_RNDD};
    const Format format = in->subject->output_formats[0];
    mpfr_rint(result, in->x, modes[in->subject->rules.rounding]);
    if (mpfr_nan_p(result)) {
        return mpfr_set_ui(result, 0, rounding);
    }
    if (mpfr_cmp_d(result, integer_limit(format)) >= 0) {
        return mpfr_set_uj(result, greatest_integer(format), rounding);
    }
    return mpfr_cmp_d(result, (double)least_integer(format)) < 0
               ? mpfr_set_sj(result, least_integer(format), rounding)
               : 0;
}

// C99 6.3.1.3: an integer wraps, which the caller sees to. Where a real is defined, it needs no clamping.
static int wrapped_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    return (is_real(in->format) ? saturated_reference : value_reference)(result, in, rounding);
}

static void bits_reference(mpz_ptr result, const IntegerOperands *in) {
    mpz_set(result, in->x);
}

#define CONVERSION(type, kind, ...) \
    { ROLE_OF(type), {ROLE_SAME}, .real = kind##_reference, .screen = &kind##_screen, __VA_ARGS__ }

#define IN_EACH_MODE(...)                                                                 \
    {                                                                                     \
        CONVERSION(__VA_ARGS__),                                                          \
            CONVERSION(__VA_ARGS__, .names_rounding = true, .rounding = TO_NEAREST_EVEN), \
            CONVERSION(__VA_ARGS__, .names_rounding = true, .rounding = TOWARD_ZERO),     \
            CONVERSION(__VA_ARGS__, .names_rounding = true, .rounding = TOWARD_POSITIVE), \
            CONVERSION(__VA_ARGS__, .names_rounding = true, .rounding = TOWARD_NEGATIVE)  \
    }

#define CONVERT(name, type, kind) \
    [type] = IN_EACH_MODE(type, kind, .domain = unsaturated_domain, .join_rules = conversion_rules),
#define CONVERT_SAT(name, type, kind) [type] = IN_EACH_MODE(type, kind, .join_rules = conversion_rules),
#define CAST(name, type, kind) \
    [type] = CONVERSION(type, kind, .domain = cast_domain, .join_rules = conversion_rules),
#define COPY(role)                                                                                      \
    {                                                                                                   \
        role, {ROLE_SAME}, .integer = bits_reference, .screen = &bits_screen, .join_rules = copy_rules, \
                           .copies_bits = true                                                          \
    }
#define AS(name, type, kind) [type] = COPY(ROLE_OF(type)),
#define EACH_TYPE(entry) EACH_REAL_TYPE(entry, value) EACH_INTEGER_TYPE(entry, wrapped)

const Definition convert_definitions[TYPE_COUNT][ROUNDING_SUFFIXES] = {EACH_TYPE(CONVERT)};
const Definition convert_sat_definitions[TYPE_COUNT][ROUNDING_SUFFIXES] = {
    EACH_INTEGER_TYPE(CONVERT_SAT, saturated)};
const Definition cast_definitions[TYPE_COUNT] = {EACH_TYPE(CAST)};
const Definition as_definitions[TYPE_COUNT] = {EACH_TYPE(AS)};
const Definition copy_definition = COPY(ROLE_SAME);

const Definition vstore_half_definitions[ROUNDING_SUFFIXES] =
    IN_EACH_MODE(TYPE_HALF, value, .join_rules = half_storage_rules);
const Definition vload_half_definition = {ROLE_SAME,
                                          {ROLE_OF(TYPE_HALF)},
                                          .real = value_reference,
                                          .screen = &value_screen,
                                          .join_rules = half_storage_rules};
