// A screen is a fast reference with a written error bound. The macros here turn a LANE function
//     Truth lane(Format tested, Arguments in)
// into one, with a vector loop for each format and instruction set.
#pragma once

#include <stddef.h>

#include "reference/portable/expected.h"

// Every vector width divides a row. A block of rows fits the first-level cache.
enum { ROW_LANES = 48, BLOCK_ROWS = 16, BLOCK_LANES = ROW_LANES * BLOCK_ROWS };

typedef struct {
    _Alignas(64) uint64_t bits[MAX_ARGUMENTS][BLOCK_LANES];
    uint16_t pace[BLOCK_LANES]; // Never read: see store_real_truth.
} ArgumentBlock;

// Memory that will be read next. A screen asks for a piece of each stream as it goes, since results from
// a device are in no cache, and a burst of requests would stall.
typedef struct {
    size_t count;
    struct {
        const uint8_t *start;
        size_t row_bytes;
    } streams[16];
} Lookahead;

LANE void look_ahead(const Lookahead *ahead, size_t row, size_t rows) {
    for (size_t k = 0; k < ahead->count; k++) {
        const size_t bytes = ahead->streams[k].row_bytes;
        for (size_t offset = 0; offset < rows * bytes; offset += 64) {
            __builtin_prefetch(ahead->streams[k].start + row * bytes + offset, 0, 2);
        }
    }
}

// The fields of Truth, lane by lane. Half and float screens fill only high, integer screens only integer.
typedef struct {
    _Alignas(64) double high[BLOCK_LANES];
    double low[BLOCK_LANES];
    int16_t exponent[BLOCK_LANES];
    uint64_t integer[BLOCK_LANES];
    Lookahead ahead; // The caller sets it.
} TruthBlock;

typedef struct Subject Subject; // The macros below need subject.h.

typedef struct {
    void (*block)(const Subject *subject, const ArgumentBlock *in, TruthBlock *out);
    Truth (*one)(const Subject *subject, Arguments in);
    // Bounds on the error of a half or float result, and of a double, relative to the true value or, if that
    // is subnormal in the format, to the smallest normal. A screen is exact where the true value is NaN or
    // infinite, and has the sign of every zero right. It may give inf from 2^(emax + 2) up, and a zero under
    // 2^-60 of the smallest subnormal.
    double narrow_error, wide_error;
    // Rounding the screen's value to nearest gives the correctly rounded result, even near a tie.
    bool rounds_correctly;
    // The same holds in every direction: the value is on the true one's side of each number of the format.
    // Its exponent is 0.
    bool rounds_any_way;
} Screen;

#if defined(__x86_64__) && !defined(__clang__) && !defined(ULPGATE_BASELINE_ONLY)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

// Calls body(format, ...) with a real format as a constant, so that each gets its own code.
#define WITH_CONSTANT_FORMAT(format, body, ...) \
    if ((format).bits == 32) {                  \
        body(FLOAT_FORMAT, __VA_ARGS__);        \
    } else if ((format).bits == 64) {           \
        body(DOUBLE_FORMAT, __VA_ARGS__);       \
    } else {                                    \
        body(HALF_FORMAT, __VA_ARGS__);         \
    }

#define WITH_ANY_FORMAT(format, body, ...) body(format, __VA_ARGS__);

LANE Arguments arguments_at(const ArgumentBlock *block, size_t lane) {
    return (Arguments){{block->bits[0][lane], block->bits[1][lane], block->bits[2][lane]}};
}

// The 16-bit store makes the compiler work on four vectors side by side, which hides the latency of a long
// chain of arithmetic.
LANE void store_real_truth(Format format, TruthBlock *block, size_t lane, Truth truth) {
    block->high[lane] = truth.high;
    if (format.bits == 64) {
        block->low[lane] = truth.low;
        block->exponent[lane] = (int16_t)clamp_integer(truth.exponent, INT16_MIN, INT16_MAX);
    } else if (format.bits == 32) {
        block->exponent[lane] = 1; // Never read.
    }
}

LANE Truth real_truth_at(Format format, const TruthBlock *block, size_t lane) {
    return format.bits == 64 ? truth_of(block->high[lane], block->low[lane], block->exponent[lane])
                             : plain_truth(block->high[lane]);
}

#define BLOCK_FUNCTION(name, with_format)                                                         \
    VECTORISED static void name##_block(const Subject *subject, const ArgumentBlock *restrict in, \
                                        TruthBlock *restrict out) {                               \
        with_format(subject->format, name##_loop, in, out)                                        \
    }

// Defines `static const Screen name` for a real result. The arguments after `lane` set Screen's bounds.
#define REAL_SCREEN(name, lane, ...)                                                                   \
    LANE void name##_store(Format format, const ArgumentBlock *restrict in, TruthBlock *restrict out,  \
                           size_t i) {                                                                 \
        store_real_truth(format, out, i, truth_for(format, lane(format, arguments_at(in, i))));        \
    }                                                                                                  \
    LANE void name##_loop(Format format, const ArgumentBlock *restrict in, TruthBlock *restrict out) { \
        for (size_t row = 0; row < BLOCK_ROWS; row += 2) {                                             \
            look_ahead(&out->ahead, row, 2);                                                           \
            for (size_t i = row * ROW_LANES; i < (row + 2) * ROW_LANES; i++) {                         \
                name##_store(format, in, out, i);                                                      \
            }                                                                                          \
        }                                                                                              \
    }                                                                                                  \
    BLOCK_FUNCTION(name, WITH_CONSTANT_FORMAT)                                                         \
    VECTORISED static Truth name##_one(const Subject *subject, Arguments in) {                         \
        return truth_for(subject->format, lane(subject->format, in));                                  \
    }                                                                                                  \
    static const Screen name = {name##_block, name##_one, __VA_ARGS__}

// The same for an integer result, from `uint64_t lane(Format tested, Arguments in)`. Bits above the result's
// size are ignored. `with_format` is one of the two macros of that name.
#define INTEGER_SCREEN(name, lane, with_format)                                                        \
    LANE void name##_loop(Format format, const ArgumentBlock *restrict in, TruthBlock *restrict out) { \
        for (size_t i = 0; i < BLOCK_LANES; i++) {                                                     \
            out->integer[i] = lane(format, arguments_at(in, i));                                       \
        }                                                                                              \
    }                                                                                                  \
    static Truth name##_one(const Subject *subject, Arguments in) {                                    \
        return integer_truth(lane(subject->format, in));                                               \
    }                                                                                                  \
    BLOCK_FUNCTION(name, with_format)                                                                  \
    static const Screen name = {name##_block, name##_one, 0, 0, true}
