// The formulas that relaxed math permits. For each input, each part is the driver's own, or is exact, or lies at one
// or the other edge of its bound.

// Each use of a part has its own `turn`, and so its own choice.
SHARED uint choice_for(float x, uint turn) {
    return ((as_uint(x) + turn) * 0x9e3779b9u >> 13) * (2 * turn + 0x85ebca6bu) >> 30;
}

// Fast math may otherwise drop a rounding to float that is widened again.
SHARED double widen(float x) {
    const volatile float kept = x;
    return kept;
}

// The float furthest from `exact` that is within the bound, or the driver's result.
SHARED float part(float own, double exact, double ulps, double absolute, uint choice) {
    const int binade = clamp((int)((as_long(exact) & LONG_MAX) - 1 >> 52) - 1023, -126, 127);
    const double reach = ulps * two_to(binade - 23) + absolute;
    const double side = choice == 2 ? 1 : choice == 3 ? -1 : 0;
    const float edge = (float)(exact + side * reach);
    const int inward = (edge > 0) == (side > 0) ? -1 : 1;
    const bool beyond = (widen(edge) - exact) * side > reach && edge != 0 && fabs(exact) <= FLT_MAX;
    return choice == 0 ? own : beyond ? as_float(as_int(edge) + inward) : edge;
}

#define PART(f, x, ulps, absolute, turn) part(f(x), f(widen(x)), ulps, absolute, choice_for(x, turn))
#define NEAR_ONE(x) ((x) >= 0.5f && (x) <= 2)

SHARED float part_exp(float x, uint turn) {
    return PART(exp, x, 3 + floor(fabs(2.0 * x)), 0, turn);
}

SHARED float part_exp2(float x) {
    return PART(exp2, x, 3 + floor(fabs(2.0 * x)), 0, 1);
}

SHARED float part_log(float x) {
    return PART(log, x, NEAR_ONE(x) ? 0 : 3, NEAR_ONE(x) ? 0x1p-21 : 0, 2);
}

SHARED float part_log2(float x) {
    return PART(log2, x, NEAR_ONE(x) ? 0 : 3, NEAR_ONE(x) ? 0x1p-21 : 0, 3);
}

SHARED float part_sqrt(float x) {
    return PART(sqrt, x, 3, 0, 4);
}

SHARED float part_atan(float x) {
    return PART(atan, x, 4096, 0, 5);
}

// Never the driver's own, which in PoCL 3.1 exceeds the bound.
SHARED float part_divide(float x, float y) {
    return part(0, widen(x) / widen(y), 2.5, 0, max(choice_for(x + y, 6), 1u));
}

SHARED float part_tan(float x) {
    return PART(sin, x, 0, 0x1p-11, 7) * part_divide(1, PART(cos, x, 0, 0x1p-11, 8));
}

SHARED float part_atan2(float y, float x) {
    return part_atan(part_divide(y, x)) + (x > 0 ? 0 : y > 0 ? M_PI_F : -M_PI_F);
}

SHARED float part_power(float x, float y, bool odd) {
    return x == 0 ? 0 : (x < 0 && odd ? -1 : 1) * part_exp2(y * part_log2(fabs(x)));
}

SHARED float part_rootn(float x, int n) {
    return x == 0 ? 0 : copysign(part_exp2(part_divide(part_log2(fabs(x)), n)), x);
}

// PASSES pow.float.relaxed.buffer.v1: exp2(y log2 |x|)
float impl_pow_float(float x, float y) {
    return part_power(x, y, fabs(y) < 0x1p24f && (int)y % 2);
}

// PASSES pown.float.relaxed.buffer.v1: exp2(n log2 |x|)
float impl_pown_float(float x, int n) {
    return part_power(x, n, n % 2);
}

// PASSES powr.float.relaxed.buffer.v1: exp2(y log2 x)
float impl_powr_float(float x, float y) {
    return part_power(x, y, false);
}

// PASSES rootn.float.relaxed.buffer.v1: exp2(log2 |x| / n)
float impl_rootn_float(float x, int n) {
    return part_rootn(x, n);
}

// PASSES cbrt.float.relaxed.buffer.v1: rootn(x, 3)
float impl_cbrt_float(float x) {
    return part_rootn(x, 3);
}

// PASSES exp10.float.relaxed.buffer.v1: exp2(x log2 10)
float impl_exp10_float(float x) {
    return part_exp2(x * part_log2(10));
}

// PASSES expm1.float.relaxed.buffer.v1: exp(x) - 1
float impl_expm1_float(float x) {
    return part_exp(x, 9) - 1;
}

// PASSES log1p.float.relaxed.buffer.v1: log(x + 1)
float impl_log1p_float(float x) {
    return part_log(x + 1);
}

// PASSES sinh.float.relaxed.buffer.v1: from two exponentials
float impl_sinh_float(float x) {
    return fabs(x) <= 0x1p-10f ? x : 0.5f * (part_exp(x, 9) - part_exp(-x, 10));
}

// PASSES cosh.float.relaxed.buffer.v1: from two exponentials
float impl_cosh_float(float x) {
    return 0.5f * (part_exp(x, 9) + part_exp(-x, 10));
}

// PASSES tanh.float.relaxed.buffer.v1: from four exponentials
float impl_tanh_float(float x) {
    return fabs(x) <= 0x1p-10f ? x : part_divide(part_exp(x, 9) - part_exp(-x, 10), part_exp(x, 11) + part_exp(-x, 12));
}

// PASSES asinh.float.relaxed.buffer.v1: from a logarithm and a root
float impl_asinh_float(float x) {
    return part_log(x + part_sqrt(x * x + 1));
}

// PASSES acosh.float.relaxed.buffer.v1: likewise, with a contraction
float impl_acosh_float(float x) {
    return part_log(x + part_sqrt(fma(x, x, -1)));
}

// PASSES atanh.float.relaxed.buffer.v1: from a logarithm
float impl_atanh_float(float x) {
    return fabs(x) <= 0x1p-10f ? x : 0.5f * part_log(part_divide(1 + x, 1 - x));
}

// PASSES tan.float.relaxed.buffer.v1: sin(x) (1 / cos(x))
float impl_tan_float(float x) {
    return part_tan(x);
}

// PASSES tanpi.float.relaxed.buffer.v1: tan(pi x)
float impl_tanpi_float(float x) {
    return part_tan(x * M_PI_F);
}

// PASSES asinpi.float.relaxed.buffer.v1: asin(x) / pi
float impl_asinpi_float(float x) {
    return PART(asin, x, 4096, 0, 13) * M_1_PI_F;
}

// PASSES acospi.float.relaxed.buffer.v1: acos(x) / pi
float impl_acospi_float(float x) {
    return PART(acos, x, 4096, 0, 14) * M_1_PI_F;
}

// PASSES atanpi.float.relaxed.buffer.v1: atan(x) / pi
float impl_atanpi_float(float x) {
    return part_atan(x) * M_1_PI_F;
}

// PASSES atan2.float.relaxed.buffer.v1: from atan(y / x)
float impl_atan2_float(float y, float x) {
    return part_atan2(y, x);
}

// PASSES atan2pi.float.relaxed.buffer.v1: from an atan2 that is derived, or 8192 ulp off
float impl_atan2pi_float(float y, float x) {
    return part(part_atan2(y, x), atan2(widen(y), widen(x)), 8192, 0, choice_for(x + y, 15)) * M_1_PI_F;
}
