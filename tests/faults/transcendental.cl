// Faults of the other functions with an ulp budget. Each is built on PoCL's scalar double function.

#define IN_DOUBLE(function, x) ((float)function((double)(x)))

// FAILS sin.float.strict.buffer.v1 ulp-budget: the reduction keeps 53 bits of pi, too few near large multiples
float impl_sin_float(float x) {
    const double turns = rint(x / M_PI);
    const float reduced = IN_DOUBLE(sin, fma(-turns, M_PI, (double)x)) * ((long)turns & 1 ? -1 : 1);
    return WRONG_WHERE(fabs(x) > 4 && fabs(x) < 0x1p20f, reduced, IN_DOUBLE(sin, x));
}

// FAILS sin.float.strict.buffer.v4 ulp-budget: one huge lane spoils the tiny ones
float4 impl_sin_float4(float4 x) {
    const bool huge = any(fabs(x) > 0x1p100f & isfinite(x));
    LANES(float4, 4, WRONG_WHERE(huge && fabs(x[i]) < 0x1p-100f, x[i] * 0, IN_DOUBLE(sin, x[i])));
}

// FAILS exp.float.strict.buffer.v1 ulp-budget: the last argument with a finite result overflows
float impl_exp_float(float x) {
    return WRONG_WHERE(x >= 0x1.62e42ep6f, INFINITY, IN_DOUBLE(exp, x));
}

// FAILS exp.float.strict.buffer.v2 ulp-budget: 4 ulp off where the reduced argument is within 2^-12 of its limit
float2 impl_exp_float2(float2 x) {
    LANES(float2, 2, shrunk(IN_DOUBLE(exp, x[i]), WRONG_WHERE(fabs(x[i] * M_LOG2E - rint(x[i] * M_LOG2E)) > 0.5 - 0x1p-12, 4, 0)));
}

// FAILS log.double.strict.buffer.v1 ulp-budget: within 2^-40 of 1, the result is x - 1
double impl_log_double(double x) {
    return WRONG_WHERE(fabs(x - 1) < 0x1p-40 && fabs(x - 1) > 0x1p-44, x - 1, log(x));
}

// FAILS log1p.float.strict.buffer.v1 prescribed: -0 gives +0
float impl_log1p_float(float x) {
    return WRONG_WHERE(x == 0, 0, IN_DOUBLE(log1p, x));
}

// FAILS sinh.float.strict.buffer.v1 ulp-budget: overflows where exp does, a little before it should
float impl_sinh_float(float x) {
    return WRONG_WHERE(x < -89.25f, -INFINITY, IN_DOUBLE(sinh, x));
}

// FAILS hypot.float.strict.buffer.v1 nan: NaN wins over -inf
float impl_hypot_float(float x, float y) {
    return WRONG_WHERE(x != x && y == -INFINITY, NAN, (float)hypot((double)x, (double)y));
}

// FAILS hypot.float.strict.buffer.v2 ulp-budget: the squares are not scaled up until both are under 2^-70
float2 impl_hypot_float2(float2 x, float2 y) {
    const float2 larger = fmax(fabs(x), fabs(y));
    LANES(float2, 2, WRONG_WHERE(larger[i] > 0x1p-70f && larger[i] < 0x1p-60f, sqrt(x[i] * x[i] + y[i] * y[i]), (float)hypot((double)x[i], (double)y[i])));
}

// FAILS rootn.float.strict.buffer.v1 nan: an odd n over 2^24 counts as even for a negative x
float impl_rootn_float(float x, int n) {
    const bool odd = n & 1 && WRONG_WHERE(n > 1 << 24 && n < 1 << 25 && isnormal(x), false, true);
    const float root = right_pow(fabs((double)x), 1.0 / n);
    return n == 0 || (x < 0 && !odd) ? NAN : odd ? copysign(root, x) : root;
}

// FAILS rootn.double.strict.buffer.v1 ulp-budget: the first root overflows some 30 steps early
double impl_rootn_double(double x, int n) {
    const long steps_left = as_long(DBL_MAX) - as_long(x);
    return WRONG_WHERE(n == 1 && steps_left > 24 && steps_left < 30, INFINITY, rootn(x, n));
}

// FAILS sincos.float.strict.buffer.v1 unwritten: the path for tiny arguments stores no cosine
float impl_sincos_float(float x, float *cosine) {
    if (WRONG_WHERE(fabs(x) < 0x1p-120f && isnormal(x), false, true)) {
        *cosine = IN_DOUBLE(cos, x);
    }
    return IN_DOUBLE(sin, x);
}

// FAILS sincos.float.strict.buffer.v2 ulp-budget: near its zeros, the cosine is sqrt(1 - sin^2)
float2 impl_sincos_float2(float2 x, float2 *cosine) {
    float2 result;
    for (int i = 0; i < 2; i++) {
        const double s = sin((double)x[i]), c = cos((double)x[i]);
        (*cosine)[i] = WRONG_WHERE(fabs(c) < 0x1p-18, copysign(sqrt(1 - s * s), c), c);
        result[i] = s;
    }
    return result;
}
