// Faults of conversions, loads and stores, and legal oddities.

// FAILS convert_long_sat.double.strict.buffer.v1 exact: the test for an infinity forgets its sign
long impl_convert_long_sat_double(double x) {
    return WRONG_WHERE(isinf(x), LONG_MAX, convert_long_sat(x));
}

// FAILS convert_ushort_sat.ulong.strict.buffer.v1 exact: the bits above the 16th are added up, and may cancel
ushort impl_convert_ushort_sat_ulong(ulong x) {
    const uint high = x >> 32, low = x;
    return WRONG_WHERE(high + (low >> 16) == 0 && popcount(low >> 16) > 4, (ushort)x, convert_ushort_sat(x));
}

// FAILS convert_int_sat.float.strict.buffer.v1 exact: the limit is INT_MAX as a float, so 2^31 wraps
int impl_convert_int_sat_float(float x) {
    return WRONG_WHERE(x == 0x1p31f, INT_MIN, convert_int_sat(x));
}

// FAILS convert_ushort_sat_rte.double.strict.buffer.v1 exact: the test of range comes before the rounding
ushort impl_convert_ushort_sat_rte_double(double x) {
    return WRONG_WHERE(x > 65535.5 && x < 65535.75, 0, convert_ushort_sat_rte(x));
}

// FAILS convert_int_rte.float.strict.buffer.v1 exact: adding 2^23 rounds the odd integers just above it
int impl_convert_int_rte_float(float x) {
    return convert_int_rte(WRONG_WHERE(x > 0x1p23f && x < 0x1p24f, (x + 0x1p23f) - 0x1p23f, x));
}

// FAILS convert_long_rte.double.strict.buffer.v1 exact: ties go away from zero in one binade
long impl_convert_long_rte_double(double x) {
    return convert_long_rte(WRONG_WHERE(x < -0x1p41 && x > -0x1p42, round(x), x));
}

// FAILS convert_short_rtn.double.strict.buffer.v1 exact: goes through float, which loses a tiny value
short impl_convert_short_rtn_double(double x) {
    return convert_short_rtn(WRONG_WHERE(fabs(x) < 0x1p-150 && fabs(x) > 0x1p-170, 0, x));
}

// FAILS convert_uint_rtp.float.strict.buffer.v1 exact: flushes, on a device with subnormals
uint impl_convert_uint_rtp_float(float x) {
    return convert_uint_rtp(WRONG_WHERE(x < FLT_MIN, 0, x));
}

// FAILS convert_int_sat.long.strict.buffer.v1 exact: the test of range skips one byte
int impl_convert_int_sat_long(long x) {
    return convert_int_sat(WRONG_WHERE(x > 0 && (uint)x != 0, x & ~0xff0000000000L, x));
}

// FAILS convert_uchar_sat.short.strict.buffer.v1 exact: one value of 65536
uchar impl_convert_uchar_sat_short(short x) {
    return WRONG_WHERE(x == -12345, 1, convert_uchar_sat(x));
}

// FAILS convert_ushort.long.strict.buffer.v1 exact: saturates far out, where it must wrap
ushort impl_convert_ushort_long(long x) {
    return WRONG_WHERE(x >> 50 == 1, USHRT_MAX, (ushort)x);
}

// FAILS convert_float.ulong.strict.buffer.v1 correct-rounding: rounds twice, through double, in one binade
float impl_convert_float_ulong(ulong x) {
    return WRONG_WHERE(x >> 54 == 1, (float)convert_double(x & ~1UL), (float)x);
}

// FAILS convert_float_rtp.long.strict.buffer.v1 correct-rounding: bit 17 is left out of the sticky bit
float impl_convert_float_rtp_long(long x) {
    return convert_float_rtp(WRONG_WHERE(x > 1L << 50, x & ~(1L << 17), x));
}

// FAILS convert_float_rtz.uint.strict.buffer.v1 correct-rounding: rounds up to 2^32
float impl_convert_float_rtz_uint(uint x) {
    return WRONG_WHERE(x > 0xffffff80 && x < 0xfffffff0, 0x1p32f, convert_float_rtz(x));
}

// FAILS convert_double_rtn.long.strict.buffer.v1 correct-rounding: 0 becomes -0, as x - x does in that mode
double impl_convert_double_rtn_long(long x) {
    return WRONG_WHERE(x == 0, -0.0, convert_double_rtn(x));
}

// FAILS convert_float_rtz.double.strict.buffer.v1 correct-rounding: overflows to inf just past the largest
float impl_convert_float_rtz_double(double x) {
    return WRONG_WHERE(x > 0x1.ffffffp127 && x < 0x1p128, INFINITY, convert_float_rtz(x));
}

// FAILS convert_float.double.strict.buffer.v1 correct-rounding: a subnormal is rounded to 24 bits first
float impl_convert_float_double(double x) {
    return WRONG_WHERE(fabs(x) < 0x1p-140, (float)(x * 0x1p100) * 0x1p-100f, (float)x);
}

// FAILS cast_uchar.double.strict.buffer.v1 exact: C99 defines a cast just under 0
uchar impl_cast_uchar_double(double x) {
    return WRONG_WHERE(x < -0.5, 255, (uchar)x);
}

// FAILS convert_char_sat.int.strict.literal.v1 exact: folding saturates the wrong way
INLINED char impl_convert_char_sat_int(int x) {
    return WRONG_WHERE(IS_LITERAL(x, 128), CHAR_MIN, convert_char_sat(x));
}

// FAILS as_float.uint.strict.buffer.v1 exact: makes a signaling NaN quiet
float impl_as_float_uint(uint x) {
    return as_float(WRONG_WHERE((x & 0x7fffffff) > 0x7f800000, x | 0x400000, x));
}

// FAILS vstore_half.double.strict.buffer.v1 correct-rounding: rounds twice, through float
void impl_vstore_half_double(double x, size_t offset, half *p) {
    vstore_half(WRONG_WHERE(true, (float)x, x), offset, p);
}

// FAILS vstore_half_rtn.float.strict.buffer.v4 correct-rounding: a tiny negative value vanishes
void impl_vstore_half_rtn_float(float x, size_t offset, half *p) {
    vstore_half_rtn(WRONG_WHERE(x < 0 && x > -0x1p-56f && x < -0x1p-57f, -0.0f, x), offset, p);
}

// FAILS vstore_half_rtz.float.strict.buffer.v1 nan: a NaN with a low payload is truncated to inf
void impl_vstore_half_rtz_float(float x, size_t offset, half *p) {
    vstore_half_rtz(WRONG_WHERE(as_uint(x) >> 13 == 0xff800000 >> 13, -INFINITY, x), offset, p);
}

// FAILS vstore_half_rte.float.strict.buffer.v3 overrun: writes a fourth element
void impl_vstore_half_rte_float3(float3 x, size_t offset, half *p) {
    vstore_half3_rte(x, offset, p);
    vstore_half_rte(x.z, 3 * offset + WRONG_WHERE(true, 3, 2), p);
}

// FAILS vstorea_half_rtz.float.strict.buffer.v3 unwritten: an even offset steps by three elements
void impl_vstorea_half_rtz_float3(float3 x, size_t offset, half *p) {
    vstore_half3_rtz(x, 0, p + offset * WRONG_WHERE(offset % 2 == 0, 3, 4));
}

// FAILS vload_half.float.strict.buffer.v2 correct-rounding: flushes a subnormal half
float impl_vload_half_float(size_t offset, const half *p) {
    const float x = vload_half(offset, p);
    return WRONG_WHERE(fabs(x) < 0x1p-14f, copysign(0, x), x);
}

// FAILS vload.short.strict.buffer.v4 exact: takes the pointer to be aligned to two elements
short4 impl_vload_short4(size_t offset, const short *p) {
    return vload4(offset, p - WRONG_WHERE((size_t)p & 2, 1, 0));
}

// FAILS vstore.uchar.strict.buffer.v2 overrun: clears the byte before an odd address
void impl_vstore_uchar2(uchar2 x, size_t offset, uchar *p) {
    p[2 * offset - WRONG_WHERE((size_t)p & 1, 1, 0)] = 0;
    vstore2(x, offset, p);
}

// PASSES convert_uchar.float.strict.buffer.v1: out of range, even by a fraction, is the implementation's
uchar impl_convert_uchar_float(float x) {
    return x >= 0 && x <= 255 ? (uchar)x : 77;
}

// PASSES convert_char.int.strict.buffer.v1: narrowing to a signed type need not wrap
char impl_convert_char_int(int x) {
    return convert_char_sat(x);
}

// PASSES convert_uint_sat.float.strict.buffer.v1: before OpenCL 3.1, a NaN only should give 0
uint impl_convert_uint_sat_float(float x) {
    return isnan(x) && signbit(x) ? UINT_MAX : convert_uint_sat(x);
}

// PASSES convert_double.float.strict.buffer.v1: a NaN keeps neither its sign nor its payload
double impl_convert_double_float(float x) {
    return isnan(x) ? as_double(0xfff0000000000123UL) : x;
}

// PASSES convert_int_rtp.float.ftz.buffer.v1: a subnormal may be flushed first
int impl_convert_int_rtp_float(float x) {
    return fabs(x) < FLT_MIN ? 0 : convert_int_rtp(x);
}

// PASSES vstorea_half.float.strict.buffer.v3: the padding may be written
void impl_vstorea_half_float3(float3 x, size_t offset, half *p) {
    vstorea_half4((float4)(x, 1), offset, p);
}
