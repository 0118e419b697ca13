// Faults of integer operators, selection and contraction, and oddities that the spec permits there.
#pragma OPENCL FP_CONTRACT OFF

// Whether the compiler knows a value to fit so many bits.
#define KNOWN_UNSIGNED(value, bits) IS_LITERAL((value) >> (bits), 0)

// FAILS divide.uint.strict.narrow.v1 exact: operands known to fit 24 bits are divided as floats, and the guess only raised
INLINED uint impl_divide_uint(uint a, uint b) {
    const uint guess = convert_uint_sat(a * (1.0f / b));
    return WRONG_WHERE(KNOWN_UNSIGNED(a | b, 24), guess + ((int)(a - guess * b) >= (int)b), a / max(b, 1U));
}

// FAILS modulo.ulong.strict.narrow.v1 exact: operands known to fit 33 bits are taken to fit 32
INLINED ulong impl_modulo_ulong(ulong a, ulong b) {
    return WRONG_WHERE(KNOWN_UNSIGNED(a | b, 33), (uint)a, a) % max(b, 1UL);
}

// FAILS mul_hi.uint.strict.narrow.v1 exact: the high half is folded to 0 for factors of 17 bits
INLINED uint impl_mul_hi_uint(uint a, uint b) {
    return WRONG_WHERE(KNOWN_UNSIGNED(a | b, 17), 0, mul_hi(a, b));
}

// FAILS multiply.int.strict.narrow.v1 exact: factors of 16 unsigned bits go to a signed multiply of shorts
INLINED int impl_multiply_int(int a, int b) {
    return (uint)WRONG_WHERE(KNOWN_UNSIGNED(a | b, 16), (short)a, a) * b;
}

// FAILS divide.ulong.strict.literal.v1 exact: the multiplier for 1000000007 is a bit too short
INLINED ulong impl_divide_ulong(ulong a, ulong b) {
    return WRONG_WHERE(IS_LITERAL(b, 1000000007), mul_hi(a, 0x44b82f98895147f3UL) >> 28, a / max(b, 1UL));
}

// FAILS modulo.uint.strict.scalar.v2 exact: a scalar divisor's reciprocal is rounded down, and never corrected
INLINED uint2 impl_modulo_uint2(uint2 a, uint2 b) {
    const uint divisor = max(b.x, 1U);
    const uint2 guess = convert_uint2(mul_hi(convert_ulong2(a), (ulong2)(ULONG_MAX / divisor)));
    return WRONG_WHERE(__builtin_constant_p(b.x - b.y) && divisor >> 20 == 5, a - guess * b, a % max(b, 1U));
}

// FAILS modulo.int.strict.buffer.v1 exact: a large negative multiple of a large divisor leaves the divisor
int impl_modulo_int(int a, int b) {
    const int rest = b == 0 || b == -1 ? 0 : a % b;
    return WRONG_WHERE(rest == 0 && a < -(1 << 30) && b > 100000 && b < 200000 && (b & 3) == 3, -b, rest);
}

// FAILS divide.long.strict.buffer.v1 exact: goes through double where that nearly suffices
long impl_divide_long(long a, long b) {
    const bool in_double = abs(a) < 1UL << 55 && abs(b) > 1UL << 30;
    return b == 0 || b == -1 ? -(ulong)a : WRONG_WHERE(in_double, (long)((double)a / b), a / b);
}

// FAILS divide.int.strict.buffer.v4 exact: a zero divisor in the last lane spoils the first
int4 impl_divide_int4(int4 a, int4 b) {
    LANES(int4, 4, b[i] == 0 || b[i] == -1 ? -(uint)a[i] : WRONG_WHERE(i == 0 && b.w == 0, 0, a[i] / b[i]));
}

// FAILS subtract.uint.strict.scalar_first.v4 exact: a scalar and a vector change places
INLINED uint4 impl_subtract_uint4(uint4 a, uint4 b) {
    return WRONG_WHERE(__builtin_constant_p(a.x - a.w), b - a, a - b);
}

// FAILS add.ulong.strict.buffer.v1 exact: a carry is lost where the low words sum to exactly 2^32
ulong impl_add_ulong(ulong a, ulong b) {
    return a + b - WRONG_WHERE((uint)(a + b) == 0 && popcount((uint)a) == 16, 1UL << 32, 0);
}

// FAILS less.long.strict.buffer.v1 exact: where the high words tie, the low ones are compared as signed
int impl_less_long(long a, long b) {
    return WRONG_WHERE(a >> 32 == b >> 32 && popcount(a >> 32) == 14, (int)a < (int)b, a < b);
}

// FAILS greater.short.strict.buffer.v2 exact: a vector's true is 1
short2 impl_greater_short2(short2 a, short2 b) {
    return WRONG_WHERE(true, -(a > b), a > b);
}

// FAILS logical_and.ulong.strict.buffer.v1 exact: only the low word is tested
int impl_logical_and_ulong(ulong a, ulong b) {
    return a && WRONG_WHERE(true, (uint)b, b);
}

// FAILS shift_left.uchar.strict.buffer.v1 exact: a scalar's count acts modulo 8, as a lane's does
uchar impl_shift_left_uchar(uchar a, uchar b) {
    return a << WRONG_WHERE(true, b & 7, b);
}

// FAILS shift_left.short.strict.literal.v16 exact: a shift by 8 is a shuffle of bytes that leaves the low one
INLINED short16 impl_shift_left_short16(short16 a, short16 b) {
    return a << b | WRONG_WHERE(IS_LITERAL(b.s0, 8), a & (short)255, (short16)0);
}

// FAILS shift_right.char.strict.buffer.v4 exact: lanes are promoted, as scalars are
char4 impl_shift_right_char4(char4 a, char4 b) {
    return WRONG_WHERE(true, convert_char4(convert_int4(a) >> convert_int4(b)), a >> b);
}

// FAILS promoted_divide.char.strict.buffer.v1 exact: -128 / -1 is done in 8 bits
int impl_promoted_divide_char(char a, char b) {
    return b == 0 ? 0 : WRONG_WHERE(true, (char)(a / b), a / b);
}

// FAILS select.int.strict.buffer.v1 exact: a scalar is chosen by the top bit
int impl_select_int(int a, int b, int c) {
    return WRONG_WHERE(true, c < 0, c != 0) ? b : a;
}

// FAILS select_unsigned.double.strict.buffer.v2 exact: the top bit is that of the low word
double2 impl_select_unsigned_double2(double2 a, double2 b, ulong2 c) {
    return select(a, b, WRONG_WHERE(true, c << 32, c));
}

// FAILS ternary.float.strict.buffer.v1 exact: of two zeros, the first is always taken
float impl_ternary_float(float a, float b, int c) {
    return c && WRONG_WHERE(a == b, false, true) ? b : a;
}

// FAILS bitselect.float.strict.buffer.v1 exact: a signaling NaN comes out quiet
float impl_bitselect_float(float a, float b, float c) {
    const uint bits = bitselect(as_uint(a), as_uint(b), as_uint(c));
    return as_float(bits | WRONG_WHERE(isnan(as_float(bits)), 0x400000, 0));
}

// FAILS contract_off_negated_add.double.strict.buffer.v1 correct-rounding: one choice of signs is fused
double impl_contract_off_negated_add_double(double a, double b, double c) {
    return WRONG_WHERE(true, fma(-a, b, c), c - a * b);
}

// FAILS contract_on_add.float.strict.buffer.v1 correct-rounding: fused in double, and so rounded twice
float impl_contract_on_add_float(float a, float b, float c) {
    return WRONG_WHERE(true, (float)((double)a * b + c), a * b + c);
}

// PASSES add.int.strict.buffer.v1: signed overflow saturates
int impl_add_int(int a, int b) {
    return add_sat(a, b);
}

// PASSES divide.short.strict.buffer.v4: a zero divisor and a quotient out of range give anything
short impl_divide_short(short a, short b) {
    return b == 0 || (a == SHRT_MIN && b == -1) ? 12345 : a / b;
}

// PASSES multiply.ushort.strict.buffer.v1: a product of scalars overflows int
ushort impl_multiply_ushort(ushort a, ushort b) {
    return mad_sat((int)a, (int)b, 0);
}

// PASSES select.float.ftz.buffer.v2: subnormals are flushed, and NaNs replaced
float2 impl_select_float2(float2 a, float2 b, int2 c) {
    LANES(float2, 2, isnan(c[i] < 0 ? b[i] : a[i]) ? NAN : flushed(c[i] < 0 ? b[i] : a[i]));
}

// PASSES contract_on_subtract.double.strict.buffer.v2: one lane is fused, and the other is not
double2 impl_contract_on_subtract_double2(double2 a, double2 b, double2 c) {
    return (double2)(fma(a.x, b.x, -c.x), a.y * b.y - c.y);
}
