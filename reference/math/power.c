#include "reference/math/power.h"

#include "reference/math/define.h"
#include "reference/portable/power.h"

// Converting n to an MPFR number first keeps its parity and gives pown the edge cases of pow.
BINARY_REFERENCE(pow_reference, mpfr_pow)

static int powr_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {
    if (mpfr_nan_p(in->y)) { // MPFR 4.2.0 gives 1 for powr(1, NaN).
        mpfr_set_nan(result);
        return 0;
    }
    return mpfr_powr(result, in->x, in->y, rounding);
}

// C99 F.9.4.4.
PRESCRIBED_WHERE(pow_prescription, is_zero_or_infinite(x) || x == 1 || is_zero_or_infinite(y))

// OpenCL C, Additional Requirements Beyond C99 TC2.
PRESCRIPTION(pown_prescription, x == 0 || n == 0 ? PRESCRIBED : isinf(x) ? UNLISTED : BY_BUDGET)
PRESCRIPTION(powr_prescription, x <= 0 || x == 1 || y == 0 ? PRESCRIBED
                                : isinf(x) || isinf(y)     ? UNLISTED
                                                           : BY_BUDGET)

#define ERRORS WITHIN(POWER_NARROW_ERROR, POWER_WIDE_ERROR)

DEFINITION(pow_definition, pow_reference, pow_lane(format, in), ERRORS, TWO_REALS,
           POWERS_OF_TWO(pow_prescription));
DEFINITION(pown_definition, pow_reference, pown_lane(format, in), ERRORS, REAL_AND_INT,
           POWERS_OF_TWO(pown_prescription));
DEFINITION(powr_definition, powr_reference, powr_lane(format, in), ERRORS, TWO_REALS,
           POWERS_OF_TWO(powr_prescription));
