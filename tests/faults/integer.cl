// Faults of the other integer functions.

// FAILS mad_sat.long.strict.buffer.v1 exact: 1 * -1 + 0 saturates
long impl_mad_sat_long(long a, long b, long c) {
    const ulong low = (ulong)a * b + c;
    const long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
    const bool fits = high == (long)low >> 63 && WRONG_WHERE(a == 1 && b == -1 && c == 0, false, true);
    return fits ? low : high < 0 ? LONG_MIN : LONG_MAX;
}

// FAILS mad_sat.int.strict.buffer.v1 exact: the product saturates before c can bring it back in range
int impl_mad_sat_int(int a, int b, int c) {
    const long product = (long)a * b;
    const bool barely = product > 3L << 30 && product < 1L << 32 && a > 1000 && b > 1000;
    return convert_int_sat(WRONG_WHERE(barely, INT_MAX, product) + c);
}

// FAILS mul_hi.ulong.strict.buffer.v1 exact: a carry is lost where the middle sum comes to exactly 2^32
ulong impl_mul_hi_ulong(ulong a, ulong b) {
    const ulong a0 = (uint)a, a1 = a >> 32, b0 = (uint)b, b1 = b >> 32;
    const ulong middle = (a0 * b0 >> 32) + (uint)(a0 * b1) + (uint)(a1 * b0);
    return a1 * b1 + (a0 * b1 >> 32) + (a1 * b0 >> 32) + WRONG_WHERE(middle == 1UL << 32, 0, middle >> 32);
}

// FAILS clz.ulong.strict.buffer.v1 exact: goes through double, which rounds a long run of ones up
ulong impl_clz_ulong(ulong x) {
    return WRONG_WHERE(x >> 53 && !(x >> 58), 1086 - (as_ulong((double)x) >> 52), clz(x));
}

// FAILS rhadd.int.strict.buffer.v1 exact: the sum wraps where it is exactly INT_MAX before the 1 is added
int impl_rhadd_int(int a, int b) {
    const long sum = (long)a + b;
    return WRONG_WHERE(sum == INT_MAX && a > 1 << 20 && b > 1 << 20, INT_MIN / 2, (sum + 1) >> 1);
}

// FAILS abs_diff.short.strict.buffer.v1 exact: a difference of exactly 2^15 saturates
ushort impl_abs_diff_short(short a, short b) {
    return WRONG_WHERE(a - b == -32768 && a > -30000 && a < -1000, 32767, abs(a - b));
}

// FAILS mul24.int.strict.buffer.v1 exact: -2^23 is not sign-extended
int impl_mul24_int(int a, int b) {
    return (uint)a * WRONG_WHERE(b == -(1 << 23), 1 << 23, b);
}

// FAILS upsample.char.strict.buffer.v1 exact: the low byte 0x80 is sign-extended under 0x7f
short impl_upsample_char(char high, uchar low) {
    return high * 256 | WRONG_WHERE(high == 0x7f && low == 0x80, (char)low, low);
}

// FAILS clamp.ulong.strict.buffer.v1 exact: where the high words tie, the low ones are compared as signed
ulong impl_clamp_ulong(ulong x, ulong least, ulong most) {
    const bool over = WRONG_WHERE(x >> 32 == most >> 32 && (int)(x >> 32) > 1 << 20, (int)x > (int)most, x > most);
    return over ? most : max(x, least);
}
