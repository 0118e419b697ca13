// The relational functions that test reals, and the operator `!`.
#include "reference/math/split.h"

// `exact` is a condition on the MPFR operands, and `quick` the same on the doubles x and y.
#define RELATION(name, roles, exact, quick)                                                     \
    static int name##_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) { \
        return mpfr_set_si(result, (exact) != 0, rounding);                                     \
    }                                                                                           \
    WHOLE_DEFINITION(name, name##_reference, (quick) ? 1 : 0, ROLE_BOOLEAN, {ROLE_SAME, roles})

#define COMPARISON(name, mpfr_predicate, quick) RELATION(name, ROLE_SAME, mpfr_predicate(in->x, in->y), quick)
#define CLASS(name, exact, quick) RELATION(name, ROLE_NONE, exact, quick)

COMPARISON(isequal_definition, mpfr_equal_p, x == y);
COMPARISON(isnotequal_definition, !mpfr_equal_p, x != y);
COMPARISON(isgreater_definition, mpfr_greater_p, x > y);
COMPARISON(isgreaterequal_definition, mpfr_greaterequal_p, x >= y);
COMPARISON(isless_definition, mpfr_less_p, x < y);
COMPARISON(islessequal_definition, mpfr_lessequal_p, x <= y);
COMPARISON(islessgreater_definition, mpfr_lessgreater_p, (x < y) | (x > y));
COMPARISON(isordered_definition, !mpfr_unordered_p, (x <= y) | (x > y));
COMPARISON(isunordered_definition, mpfr_unordered_p, is_nan(x) | is_nan(y));

CLASS(isfinite_definition, mpfr_number_p(in->x), is_finite(x));
CLASS(isinf_definition, mpfr_inf_p(in->x), magnitude(x) == DOUBLE_INFINITY);
CLASS(isnan_definition, mpfr_nan_p(in->x), is_nan(x));
CLASS(isnormal_definition, mpfr_regular_p(in->x) && mpfr_get_exp(in->x) > emin_of(in->format),
      is_finite(x) & (magnitude(x) >= power_of_two(emin_of(format))));
CLASS(signbit_definition, mpfr_signbit(in->x), bits_of(x) >> 63);
CLASS(not_definition, mpfr_zero_p(in->x), x == 0);
