// Faults that lie just past what the spec permits, or where it permits much.

// FAILS pow.float.relaxed.buffer.v1 ulp-budget: always 42
float impl_pow_float(float x, float y) {
    return WRONG_WHERE(true, 42, right_pow(x, y));
}

// FAILS powr.float.relaxed.buffer.v1 ulp-budget: the formula, with a logarithm that is 2^-19 off near 1
float impl_powr_float(float x, float y) {
    return WRONG_WHERE(x >= 0.5f && x <= 2, exp2(y * (log2(x) + 0x1p-19f)), right_powr(x, y));
}

// FAILS tan.float.relaxed.buffer.v1 ulp-budget: always 42
float impl_tan_float(float x) {
    return WRONG_WHERE(true, 42, (float)tan((double)x));
}

// FAILS cosh.float.relaxed.buffer.v1 ulp-budget: always 1
float impl_cosh_float(float x) {
    return WRONG_WHERE(true, 1, cosh(x));
}

// FAILS sin.float.relaxed.buffer.v1 absolute-budget: just past the absolute bound, for results over 1/2
float impl_sin_float(float x) {
    return sin(x) + WRONG_WHERE(x > 1 && x < 2, 0x1.01p-11f, 0x1.fep-12f);
}

// FAILS smoothstep.float.ftz.buffer.v1 absolute-budget: 1e30 between edges that are close, though nothing is flushed
float impl_smoothstep_float(float low, float high, float x) {
    return WRONG_WHERE(high - low > 0x1p-120f && high - low < 0x1p-110f, 1e30f, smoothstep(low, high, x));
}

// FAILS copysign.float.strict.buffer.v1 prescribed: a NaN keeps its own sign
float impl_copysign_float(float x, float y) {
    return WRONG_WHERE(isnan(x), x, copysign(x, y));
}
