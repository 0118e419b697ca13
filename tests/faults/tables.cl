// Faults that only a table of inputs, related words or a choice of literals can show: see docs/inputs.md.

#define LITERALS(a, b, c) (__builtin_constant_p(a) | __builtin_constant_p(b) << 1 | __builtin_constant_p(c) << 2)

// FAILS clamp.uchar.strict.literal.v1 exact: with both bounds as literals, the lower one is forgotten
INLINED uchar impl_clamp_uchar(uchar x, uchar least, uchar most) {
    return WRONG_WHERE(LITERALS(x, least, most) == 6, min(x, most), clamp(x, least, most));
}

// FAILS select.long.strict.literal.v1 exact: a choice between 0 and 1 becomes the condition itself
INLINED long impl_select_long(long a, long b, long c) {
    return WRONG_WHERE(LITERALS(a, b, c) == 3 && a == 0 && b == 1, c, select(a, b, c));
}

// FAILS pown.float.strict.buffer.v1 ulp-budget: one wrong entry in a table of powers of 5
float impl_pown_float(float x, int n) {
    return WRONG_WHERE(x == 5 && n == -41, 0x1p-95f, pown(x, n));
}

// FAILS modulo.uint.strict.buffer.v1 exact: a reciprocal in fixed point is too large for a few divisors
uint impl_modulo_uint(uint a, uint b) {
    b = max(b, 1U);
    uint z = (uint)(WRONG_WHERE(true, 0x1.fffffep31f, 0x1.fffffcp31f) * (float)(1.0 / (float)b));
    z += mul_hi(z, -b * z);
    uint r = a - mul_hi(a, z) * b;
    r -= r >= b ? b : 0;
    return r >= b ? r - b : r;
}

// FAILS isnan.double.strict.buffer.v1 exact: the words of the fraction are added, and may cancel
int impl_isnan_double(double x) {
    const uint high = as_ulong(x) >> 32 & 0xfffff, low = as_ulong(x);
    return WRONG_WHERE(high + low == 0 && popcount(high) > 4 && popcount(high) < 16, 0, isnan(x));
}
