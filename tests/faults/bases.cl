// What every file of the corpus is built on: implementations that are right, and ways to spoil them.
// tests/system/planted_faults.c puts this before each file, and says what the lines in capitals mean.
// No file may use conditional compilation: --impl would spend a build in each mode on finding its functions.

#define WRONG_WHERE(condition, wrong, right) ((condition) ? (wrong) : (right))

// Inlining lets __builtin_constant_p see a literal. Keeping the rest out of line keeps builds short.
#define INLINED __attribute__((always_inline))
#define SHARED static __attribute__((const, noinline, overloadable))
#define IS_LITERAL(value, wanted) (__builtin_constant_p(value) && (value) == (wanted))

// The body of a vector function: `expression` gives lane i.
#define LANES(type, count, expression) \
    type result; \
    for (int i = 0; i < (count); i++) { \
        result[i] = (expression); \
    } \
    return result

// That many representable values nearer to zero. Zeros, infinities and NaNs stay.
SHARED float shrunk(float x, uint steps) {
    return isfinite(x) && (as_uint(x) & INT_MAX) > steps ? as_float(as_uint(x) - steps) : x;
}

SHARED double shrunk(double x, uint steps) {
    return isfinite(x) && (as_ulong(x) & LONG_MAX) > steps ? as_double(as_ulong(x) - steps) : x;
}

SHARED float flushed(float x) {
    return (as_uint(x) & 0x7f800000) ? x : as_float(as_uint(x) & 0x80000000);
}

static double two_to(int n) {
    return as_double((long)(n + 1023) << 52);
}

// Float goes through scalar double, where PoCL is right.
SHARED double right_pow(double x, double y) {
    return pow(x, y);
}

SHARED float right_pow(float x, float y) {
    return (float)right_pow((double)x, (double)y);
}

SHARED double right_pown(double x, int n) {
    return right_pow(x, (double)n);
}

SHARED float right_pown(float x, int n) {
    return (float)right_pown((double)x, n);
}

SHARED double right_powr(double x, double y) {
    const bool invalid = x < 0 || x != x || y != y || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return invalid ? NAN : right_pow(fabs(x), y);
}

SHARED float right_powr(float x, float y) {
    return (float)right_powr((double)x, (double)y);
}

SHARED float right_ldexp(float x, int n) {
    return (float)(x * two_to(clamp(n, -300, 300)));
}

// Only the last product can round: a step down that underflows leaves under -53 to go, and so gives zero.
SHARED double right_ldexp(double x, int n) {
    n = clamp(n, -2200, 2200);
    while (n > 1023 || n < -1022) {
        const int step = n > 0 ? 1023 : -1022 + 53;
        x *= two_to(step);
        n -= step;
    }
    return x * two_to(n);
}

// For a pattern of that many bits; those above them are ignored and may come back set.
SHARED ulong right_rotate(ulong v, ulong count, uint bits) {
    v &= ULONG_MAX >> (64 - bits);
    count %= bits;
    return count ? v << count | v >> (bits - count) : v;
}
