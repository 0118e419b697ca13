// The spec's ulp, and correct rounding (OpenCL C, Relative Error as ULPs), for a true value that is known to
// within `slack` ulps. The true value is not NaN.
#pragma once

#include "reference/portable/truth.h"
#include "reference/rules.h"

typedef enum { NO, YES, UNSURE } Answer;

// Errors beyond this, which only double can have, are reported as this.
#define LARGEST_ERROR 0x1p1000

// The error of a result lies in [least, most]. It is infinite for a NaN, for any result but the true infinity
// itself, and for a finite result where the true value is 2^(emax + 2) or more.
typedef struct {
    double least, most;
    Answer within;
} Measurement;

// An infinite result stands for 2^(emax + 1), and is exact if the true value rounds to it.
Measurement measure_error(Format format, Target target, double slack, uint64_t got, double ulps,
                          double absolute);

typedef struct {
    uint64_t bits;
    bool sure;
} Rounded;

Rounded round_target(Format format, Target target, double slack, Rounding rounding);

// The same for the value of a screen that rounds any way, in a form that vectorises.
LANE uint64_t round_screened(Format format, Truth truth, Rounding rounding) {
    const uint64_t nearest = encode_real(format, truth.high);
    // How far the true magnitude lies above the nearest one. NaN if the true value is not finite.
    const double height = format.bits == 64 ? truth.low * with_sign_of(1, truth.high)
                                            : magnitude(truth.high) - magnitude(decode_real(format, nearest));
    const double up = rounds_away(rounding, false) ? 1 : -1;
    const double down = rounds_away(rounding, true) ? 1 : -1;
    const double way = truth.high < 0 ? down : up;
    return rounding != TO_NEAREST_EVEN && height * way > 0 ? nearest + (height > 0 ? 1 : UINT64_MAX)
                                                           : nearest;
}

// Whether a value within `ulps` of the true one is subnormal, or for 0 ulps the true value itself.
Answer subnormal_before_rounding(Format format, Target target, double slack, double ulps);
