// The relational functions that test reals, and the operator `!`.
#include "reference/math/split.h"

// `exact` is a condition on the MPFR operands, and `quick` the same on the doubles x and y.
#define RELATION(name, roles, exact, quick)                                                     \
    static int name##_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) { \
        return mpfr_set_si(result, (exact) != 0, rounding);                                     \
    }                                                                                           \
    LANE uint64_t name##_lane(Format format, Arguments in) {                                    \
        const double x = real_argument(format, in, 0), y = real_argument(format, in, 1);        \
        (void)y;                                                                                \
        return (quick) ? 1 : 0;                                                                 \
    }                                                                                           \
    WHOLE_DEFINITION(name, ROLE_BOOLEAN, {ROLE_SAME, roles})

#define COMPARISON(name, mpfr_predicate, quick) RELATION(name, ROLE_SAME, mpfr_predicate(in->x, in->y), quick)
#define CLASS(name, exact, quick) RELATION(name, ROLE_NONE, exact, quick)

COMPARISON(isequal, mpfr_equal_p, x == y);
COMPARISON(isnotequal, !mpfr_equal_p, x != y);
COMPARISON(isgreater, mpfr_greater_p, x > y);
COMPARISON(isgreaterequal, mpfr_greaterequal_p, x >= y);
COMPARISON(isless, mpfr_less_p, x < y);
COMPARISON(islessequal, mpfr_lessequal_p, x <= y);
COMPARISON(islessgreater, mpfr_lessgreater_p, (x < y) | (x > y));
COMPARISON(isordered, !mpfr_unordered_p, (x <= y) | (x > y));
COMPARISON(isunordered, mpfr_unordered_p, is_nan(x) | is_nan(y));

CLASS(isfinite, mpfr_number_p(in->x), is_finite(x));
CLASS(isinf, mpfr_inf_p(in->x), magnitude(x) == DOUBLE_INFINITY);
CLASS(isnan, mpfr_nan_p(in->x), is_nan(x));
CLASS(isnormal, mpfr_regular_p(in->x) && mpfr_get_exp(in->x) > emin_of(in->format),
      is_finite(x) & (magnitude(x) >= power_of_two(emin_of(format))));
CLASS(signbit, mpfr_signbit(in->x), bits_of(x) >> 63);
CLASS(not, mpfr_zero_p(in->x), x == 0);
