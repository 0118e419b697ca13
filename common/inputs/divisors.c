#include "common/inputs/divisors.h"

#include <glib.h>

#include "common/inputs/portable/draw.h"

enum {
    EVERY_DIVISOR_BITS = 12, // All that are this short are listed.
    MOST_RECIPROCAL = 1024,  // The largest k for which the divisors near 2^bits / k are listed.
    FIXED_DIVIDENDS = 5
};

// A search among the significands of a format for those whose reciprocals round the most.
typedef struct {
    Format real;
    uint64_t cells_an_octave;
    uint64_t most_tried; // In each cell.
} ExtremeSearch;

typedef struct {
    uint64_t significand;
    bool rounds_up; // Its reciprocal does.
} Extreme;

// The relative error of the rounded reciprocal. It is exact, or rounded once.
static double reciprocal_error(Format real, uint64_t significand) {
    if (real.bits == 32) {
        return (double)(1 / (float)significand) * (double)significand - 1;
    }
    return fma(1 / (double)significand, (double)significand, -1);
}

static void add_extremes_of_cell(GArray *extremes, ExtremeSearch search, uint64_t first, uint64_t count) {
    Extreme found[] = {{first, false}, {first, true}};
    double least = 0, most = 0;
    for (uint64_t significand = first; significand < first + MIN(count, search.most_tried); significand++) {
        const double error = reciprocal_error(search.real, significand);
        if (error < least) {
            least = error;
            found[0].significand = significand;
        }
        if (error > most) {
            most = error;
            found[1].significand = significand;
        }
    }
    g_array_append_vals(extremes, found, G_N_ELEMENTS(found));
}

// Among numbers of this many bits. The errors of a divisor and of its reciprocal have their largest sum at
// either end of a binade, so the cells get smaller toward both.
static GArray *find_extremes(ExtremeSearch search, int32_t length) {
    GArray *extremes = g_array_new(FALSE, FALSE, sizeof(Extreme));
    const uint64_t start = UINT64_C(1) << (length - 1);
    uint64_t distance = 0;
    while (distance < start / 2) {
        const uint64_t count = CLAMP(distance / search.cells_an_octave, 1, start / 2 - distance);
        add_extremes_of_cell(extremes, search, start + distance, count);
        add_extremes_of_cell(extremes, search, 2 * start - distance - count, count);
        distance += count;
    }
    return extremes;
}

static void add(GArray *divisors, Format format, uint64_t divisor) {
    if (divisor > 0 && divisor <= all_bits(format) >> format.is_signed) {
        g_array_append_val(divisors, divisor);
    }
}

// Divisors that are longer than the significand, and round so as to add to the reciprocal's error: from a tie
// and beside it, and from as far as a directed rounding can.
static void add_rounded(GArray *divisors, Format format, ExtremeSearch search) {
    g_autoptr(GArray) extremes = find_extremes(search, search.real.precision);
    for (int32_t shift = 1; search.real.precision + shift <= format.bits; shift++) {
        const uint64_t half = UINT64_C(1) << (shift - 1);
        const uint64_t offsets[] = {half, half - 1, 2 * half - 1};
        for (uint32_t i = 0; i < extremes->len; i++) {
            const Extreme extreme = g_array_index(extremes, Extreme, i);
            for (size_t k = 0; k < G_N_ELEMENTS(offsets); k++) {
                add(divisors, format,
                    (extreme.significand << shift) + (extreme.rounds_up ? offsets[k] : 0 - offsets[k]));
            }
        }
    }
}

static void add_exact(GArray *divisors, Format format, ExtremeSearch search, int32_t length) {
    g_autoptr(GArray) extremes = find_extremes(search, length);
    for (uint32_t i = 0; i < extremes->len; i++) {
        add(divisors, format, g_array_index(extremes, Extreme, i).significand);
    }
}

// Here 2^bits / divisor is nearly whole, so a reciprocal in fixed point can be too large by one. A float's
// rounding moves a divisor of 32 bits by under 2^-23 of itself.
static void add_near_whole_reciprocals(GArray *divisors, Format format, int32_t bits) {
    for (uint64_t k = 2; k <= MOST_RECIPROCAL; k++) {
        const uint64_t middle = (UINT64_MAX >> (64 - bits)) / k;
        const uint64_t reach = bits == 32 ? (middle >> 23) + 2 : 2;
        for (uint64_t divisor = middle - reach; divisor <= middle + reach; divisor++) {
            add(divisors, format, divisor);
        }
    }
}

static GArray *list_divisors(Format format) {
    const ExtremeSearch in_float = {FLOAT_FORMAT, 24, UINT64_MAX}, in_double = {DOUBLE_FORMAT, 6, 1024};
    GArray *divisors = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    const uint64_t short_end = UINT64_C(1) << (format.bits == 16 ? 16 : EVERY_DIVISOR_BITS);
    for (uint64_t divisor = 1; divisor < short_end; divisor++) {
        add(divisors, format, divisor);
    }
    if (format.bits >= 32) {
        for (int32_t length = EVERY_DIVISOR_BITS + 1; length <= FLOAT_FORMAT.precision; length++) {
            add_exact(divisors, format, in_float, length);
        }
        add_rounded(divisors, format, in_float);
        add_near_whole_reciprocals(divisors, format, 32);
    }
    if (format.bits == 64) {
        add_exact(divisors, format, in_double, DOUBLE_FORMAT.precision);
        add_rounded(divisors, format, in_double);
        add_near_whole_reciprocals(divisors, format, 64);
    }
    return divisors;
}

// It lasts as long as the process.
static const GArray *hard_divisors(Format format) {
    static GMutex lock;
    static GArray *lists[3][2]; // For 16, 32 and 64 bits.
    g_mutex_lock(&lock);
    GArray **list = &lists[format.bits / 32][format.is_signed != 0];
    if (!*list) {
        *list = list_divisors(format);
    }
    g_mutex_unlock(&lock);
    return *list;
}

// A quotient that is too large shows just under a multiple of the divisor, and one that is too small at it.
// Both are likeliest for the largest dividends.
static uint64_t fixed_dividend(uint64_t most, uint64_t divisor, uint64_t turn) {
    const uint64_t multiple = most - most % divisor;
    const uint64_t dividends[FIXED_DIVIDENDS] = {multiple - 1, multiple, most, divisor - 1, divisor};
    return dividends[turn];
}

// A quarter are as large as a shorter division can take, in case the driver turns to one for small operands.
static uint64_t random_dividend(uint64_t most, uint64_t divisor, uint64_t word) {
    static const int32_t shorter[] = {24, 31, 32, 53};
    const uint64_t choice = scramble(word);
    const uint64_t limit = UINT64_MAX >> (64 - shorter[choice & 3]);
    if ((choice >> 2 & 3) == 0 && divisor < limit && limit < most) {
        most = limit;
    }
    const uint64_t size = MAX(word & most, divisor);
    return size - size % divisor - ((choice >> 4 & 3) != 0);
}

static Arguments hard_division(Format format, const GArray *divisors, uint64_t place, uint64_t word) {
    const uint64_t most = all_bits(format) >> format.is_signed;
    const uint64_t divisor = g_array_index(divisors, uint64_t, place % divisors->len);
    const uint64_t turn = place / divisors->len;
    if (turn < FIXED_DIVIDENDS) {
        return arguments_of(fixed_dividend(most, divisor, turn), divisor, 0);
    }
    const uint64_t dividend = random_dividend(most, divisor, word);
    const uint64_t signs = format.is_signed ? scramble(~word) : 0;
    return arguments_of(signs & 1 ? 0 - dividend : dividend, signs & 2 ? 0 - divisor : divisor, 0);
}

static Arguments division_in_order(Format format, uint64_t place) {
    const uint64_t divisor = place / 2 & UINT32_MAX;
    const uint64_t size = format.is_signed && divisor > INT32_MAX ? (UINT64_C(1) << 32) - divisor : divisor;
    const uint64_t most = all_bits(format) >> format.is_signed;
    return arguments_of(fixed_dividend(most, MAX(size, 1), place % 2), divisor, 0);
}

void divisors_fill(Format format, uint64_t key, uint64_t block, ArgumentBlock *out) {
    const GArray *divisors = hard_divisors(format);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t place = block * BLOCK_LANES + lane;
        const Arguments in = place < hard_division_count(format)
                                 ? hard_division(format, divisors, place, random_word(key, place))
                                 : division_in_order(format, place - hard_division_count(format));
        out->bits[0][lane] = in.bits[0];
        out->bits[1][lane] = in.bits[1];
    }
}
