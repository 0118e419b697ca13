#include "reference/math/power.h"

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
static Prescription pow_prescription(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    const bool listed = is_zero_or_infinite(x) || x == 1 || is_zero_or_infinite(real_argument(format, in, 1));
    return listed ? PRESCRIBED : BY_BUDGET;
}

// This and the next: OpenCL C, Additional Requirements Beyond C99 TC2.
static Prescription pown_prescription(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    return x == 0 || int_argument(in, 1) == 0 ? PRESCRIBED : isinf(x) ? UNLISTED : BY_BUDGET;
}

static Prescription powr_prescription(Format format, Arguments in) {
    const double x = real_argument(format, in, 0);
    const double y = real_argument(format, in, 1);
    return x <= 0 || x == 1 || y == 0 ? PRESCRIBED : isinf(x) || isinf(y) ? UNLISTED : BY_BUDGET;
}

REAL_SCREEN(pow_screen, pow_lane, POWER_NARROW_ERROR, POWER_WIDE_ERROR, false);
REAL_SCREEN(pown_screen, pown_lane, POWER_NARROW_ERROR, POWER_WIDE_ERROR, false);
REAL_SCREEN(powr_screen, powr_lane, POWER_NARROW_ERROR, POWER_WIDE_ERROR, false);

const Definition pow_definition = {ROLE_SAME,
                                   {ROLE_SAME, ROLE_SAME},
                                   .real = pow_reference,
                                   .screen = &pow_screen,
                                   .prescription = pow_prescription,
                                   .prescribes_only_powers_of_two = true};
const Definition pown_definition = {ROLE_SAME,
                                    {ROLE_SAME, ROLE_INT},
                                    .real = pow_reference,
                                    .screen = &pown_screen,
                                    .prescription = pown_prescription,
                                    .prescribes_only_powers_of_two = true};
const Definition powr_definition = {ROLE_SAME,
                                    {ROLE_SAME, ROLE_SAME},
                                    .real = powr_reference,
                                    .screen = &powr_screen,
                                    .prescription = powr_prescription,
                                    .prescribes_only_powers_of_two = true};
