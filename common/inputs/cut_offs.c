#include "common/inputs/cut_offs.h"

#include <stdlib.h>

#include "common/inputs/reductions.h"
#include "reference/definition.h"

enum { HIGH_FRACTION_BITS = 20, SPELLINGS = CUT_OFF_TURNS / 2 };

typedef int Transform(mpfr_ptr result, mpfr_srcptr argument, mpfr_rnd_t rounding);

static double transformed(Transform *transform, double argument) {
    MPFR_DECL_INIT(value, 53);
    mpfr_set_d(value, argument, MPFR_RNDN);
    transform(value, value, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static void add(GArray *values, double value) {
    value = magnitude(value);
    g_array_append_val(values, value);
}

// Those of so many digits from 10^least up to 10^most, or their reciprocals.
static void add_decimals(GArray *values, int32_t digits, int32_t least, int32_t most, bool inverted) {
    const int32_t first = (int32_t)transformed(mpfr_exp10, digits - 1);
    for (int32_t decade = least; decade < most; decade++) {
        const int32_t shift = decade - (digits - 1);
        const double scale = transformed(mpfr_exp10, abs(shift)); // Exact up to 10^22.
        for (int32_t whole = first; whole < 10 * first; whole++) {
            const double value = shift < 0 ? whole / scale : whole * scale;
            add(values, inverted ? 1 / value : value);
        }
    }
}

// Short fractions, with their logarithms and roots, and what an argument reduction makes of those.
static void add_ratios(GArray *values) {
    for (int32_t p = 1; p <= 32; p++) {
        for (int32_t q = 1; q <= 16; q++) {
            const double ratio = (double)p / q, root = sqrt(ratio), logarithm = transformed(mpfr_log, ratio);
            const double derived[] = {ratio,
                                      1 / ratio,
                                      logarithm,
                                      logarithm / 2,
                                      logarithm / M_LN2,
                                      logarithm / M_LN10,
                                      root,
                                      1 / root,
                                      root - 1,
                                      root + 1,
                                      transformed(mpfr_cbrt, ratio)};
            for (size_t i = 0; i < G_N_ELEMENTS(derived); i++) {
                add(values, derived[i]);
            }
        }
    }
}

static void add_series(GArray *values) {
    // The transform of each multiple of the step. Exponents of double reach 1075.
    static const struct {
        Transform *transform;
        double step;
        int32_t count;
    } series[] = {{mpfr_set, M_LN2 / 2, 2160},  {mpfr_set, M_LN2 / M_LN10 / 2, 2160},
                  {mpfr_set, M_LN2 / 256, 512}, {mpfr_set, M_LN2 / M_LN10 / 128, 256},
                  {mpfr_set, M_LN10, 330},      {mpfr_set, M_PI / 4, 1024},
                  {mpfr_set, M_PI / 192, 384},  {mpfr_set, 0.5, 2200},
                  {mpfr_tanpi, 1.0 / 96, 47},   {mpfr_sinpi, 1.0 / 96, 47},
                  {mpfr_exp, 1.0 / 16, 64},     {mpfr_exp, -1.0 / 16, 64},
                  {mpfr_expm1, 1.0 / 16, 32},   {mpfr_expm1, -1.0 / 16, 32},
                  {mpfr_exp2, 1.0 / 128, 128},  {mpfr_exp2, -1.0 / 128, 128},
                  {mpfr_sinh, 0.25, 16},        {mpfr_cosh, 0.25, 16},
                  {mpfr_tanh, 0.25, 16},        {mpfr_sqrt, M_LN2, 160}};
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        for (int32_t k = 1; k <= series[i].count; k++) {
            add(values, transformed(series[i].transform, k * series[i].step));
        }
    }
}

// Every power of two and the points 2^-k from 1; near 1, the usual constants and the cells of a table too.
static void add_binary(GArray *values, Format format) {
    static const double constants[] = {M_SQRT2, M_PI, M_1_PI, M_LN2, M_LOG2E, M_E, 1.25, 1.5, 1.75};
    for (int64_t exponent = etiny_of(format); exponent <= format.emax; exponent++) {
        const double power = scaled(1, exponent);
        add(values, power);
        if (llabs(exponent) <= 64) {
            for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
                add(values, constants[i] * power);
            }
        }
        if (llabs(exponent) < format.precision) {
            add(values, 1 - power);
            add(values, 1 + power);
        }
        if (exponent >= -12 && exponent < 8) {
            for (int32_t cell = 256; cell < 512; cell++) {
                add(values, power * cell / 256);
            }
        }
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static GArray *list_cut_offs(Format format) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    add_decimals(values, 4, -1, 3, false);
    add_decimals(values, 3, -4, 5, false);
    add_decimals(values, 2, -20, 20, false);
    add_decimals(values, 1, -45, 39, false);
    add_decimals(values, 3, -1, 1, true);
    add_decimals(values, 2, -3, 3, true);
    for (int32_t decade = -323; decade <= 308; decade++) {
        add(values, transformed(mpfr_exp10, decade));
    }
    add_ratios(values);
    add_series(values);
    add_binary(values, format);
    add_hardest_reductions(format, values);
    g_array_sort(values, by_value);
    GArray *patterns = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    uint64_t last = 0;
    for (uint32_t i = 0; i < values->len; i++) {
        const uint64_t bits = encode_real(format, g_array_index(values, double, i));
        g_array_append_vals(patterns, &bits, bits != last && bits < infinity_bits(format));
        last = bits;
    }
    return patterns;
}

const uint64_t *cut_offs_of(Format format, size_t *count) {
    static GMutex lock;
    static GArray *lists[2];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    (void)locker;
    GArray **list = &lists[format.bits == 64];
    if (!*list) {
        *list = list_cut_offs(format);
    }
    *count = (*list)->len;
    return &g_array_index(*list, uint64_t, 0);
}

static uint64_t placings(size_t real_arguments) {
    return real_arguments + (real_arguments == 2);
}

// Each pass over the list is whole blocks, and has one sign, placing and spelling.
static uint64_t blocks_a_pass(size_t count) {
    return (count + BLOCK_LANES - 1) / BLOCK_LANES;
}

uint64_t cut_off_inputs(Format format, size_t real_arguments) {
    size_t count = 0;
    cut_offs_of(format, &count);
    return blocks_a_pass(count) * BLOCK_LANES * placings(real_arguments);
}

// The value, its neighbours, and both ends of its high word and of those beside it. In a double it may have
// been written as a float, and in a float as a half.
LANE uint64_t spelt(Format format, uint64_t bits, uint64_t spelling, uint64_t word) {
    const bool wide = format.bits == 64;
    const uint64_t low = (smallest_normal_bits(format) >> HIGH_FRACTION_BITS) - 1;
    const uint64_t narrowed =
        wide ? bits_of(decode_real(FLOAT_FORMAT, encode_real(FLOAT_FORMAT, double_of(bits))))
             : bits & ~UINT64_C(0xfff);
    const uint64_t first = bits & ~low, last = bits | low;
    const uint64_t spellings[SPELLINGS] = {
        bits,     bits - 1, bits + 1,       first,
        last,     last + 1, last + 1 + low, first - 1 - (word & low),
        bits - 2, bits + 2, narrowed,       wide ? narrowed & ~low : bits & ~UINT64_C(0x7f)};
    return spellings[spelling];
}

void cut_offs_fill(Format format, size_t real_arguments, uint64_t key, uint64_t block, ArgumentBlock *out) {
    size_t count = 0;
    const uint64_t *list = cut_offs_of(format, &count);
    const uint64_t pass = block / blocks_a_pass(count), first = block % blocks_a_pass(count) * BLOCK_LANES;
    const uint64_t placing = pass % placings(real_arguments),
                   turn = pass / placings(real_arguments) % CUT_OFF_TURNS;
    const bool negative = turn == 1 || turn > SPELLINGS;
    const uint64_t spelling = turn > SPELLINGS ? turn - SPELLINGS : turn - (turn > 0);
    const bool in_ratio = placing == real_arguments;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t word = random_word(key, block * BLOCK_LANES + lane);
        uint64_t bits = list[first + lane < count ? first + lane : first + lane - count];
        if (real_arguments > 1) {
            for (size_t k = 0; k < real_arguments; k++) {
                // A power of two keeps the ratio exact.
                const uint64_t other = random_word(word, k);
                const int64_t exponent = between(other >> 1, -2, 2);
                out->bits[k][lane] =
                    with_random_sign(format, with_exponent(format, exponent, in_ratio ? 0 : other),
                                     in_ratio ? 0 : other >> 18 & other >> 19 & other >> 20);
            }
        }
        bits = with_random_sign(format, spelt(format, bits, spelling, word), negative);
        out->bits[in_ratio ? 0 : placing][lane] =
            in_ratio
                ? encode_real(format, decode_real(format, bits) * decode_real(format, out->bits[1][lane]))
                : bits;
    }
}

VECTORISED void high_words_fill(Format format, uint64_t key, uint64_t block, ArgumentBlock *restrict out) {
    const int32_t low_bits = format.precision - 1 - HIGH_FRACTION_BITS;
    const uint64_t low = format.bits == 64 ? UINT32_MAX : 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t index = block * BLOCK_LANES + lane, turn = index / HIGH_WORDS_A_BINADE;
        const uint64_t field = (uint64_t)format.emax + (turn & 1 ? turn / 2 + 1 : 0 - turn / 2);
        const uint64_t high = field << HIGH_FRACTION_BITS | index % (HIGH_WORDS_A_BINADE / 2);
        out->bits[0][lane] = with_random_sign(
            format, magnitude_bits(format, high << low_bits | (random_word(key, index) & low)),
            index >> HIGH_FRACTION_BITS);
    }
}
