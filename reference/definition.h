// What one output of a function must be.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

#include "reference/rules.h"
#include "reference/screen.h"
#include "reference/types.h"

// The arguments of an MPFR reference, integers too.
typedef struct {
    Format format;
    Arguments raw;
    mpfr_srcptr x, y, z;
    const Subject *subject;
} RealOperands;

// The arguments of a GMP reference, negative where their types are signed.
typedef struct {
    Format format;
    mpz_srcptr x, y, z;
} IntegerOperands;

// How the edge case clauses bear on a finite result. A true NaN or infinity is always required.
typedef enum {
    BY_BUDGET,
    PRESCRIBED, // Exactly the true value, sign of zero included.
    UNLISTED    // Exactly the true value; no clause gives the sign of a zero.
} Prescription;

// A result that differs from the reference.
typedef struct {
    Format format;
    Arguments in;
    uint64_t got, want;
    const Rules *rules;
    const Subject *subject;
} Mismatch;

// For a function that sets a sign bit, whose reference and screen must then give their NaNs that sign.
typedef enum { NAN_SIGN_FREE, NAN_SIGN_OBSERVED, NAN_SIGN_REQUIRED } NanSign;

// For a vector of n lanes, constant + per_lane * n, in the unit that the text names.
typedef struct {
    double constant, per_lane;
    const char *text;
} CallBudget;

// The fields of Bound, lane by lane.
typedef struct {
    _Alignas(64) double ulps[BLOCK_LANES];
    double absolute[BLOCK_LANES];
    Force force[BLOCK_LANES];
} BoundBlock;

LANE Bound bound_in(const BoundBlock *block, size_t lane) {
    return (Bound){block->ulps[lane], block->absolute[lane], block->force[lane]};
}

LANE void store_bound(BoundBlock *block, size_t lane, Bound bound) {
    block->ulps[lane] = bound.ulps;
    block->absolute[lane] = bound.absolute;
    block->force[lane] = bound.force;
}

typedef struct Definition {
    Role result;
    Role arguments[MAX_ARGUMENTS];
    // One of the two. `real` rounds its value as MPFR's functions do and returns the ternary value; `integer`
    // gives an unbounded value, which the caller wraps into the result's type.
    int (*real)(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding);
    void (*integer)(mpz_ptr result, const IntegerOperands *in);
    const Screen *screen;
    // Optional from here on.
    Prescription (*prescription)(Format format, Arguments in);
    bool (*defined)(Format format, Arguments in); // False where the spec leaves the result undefined.
    // The same for a block, where that would otherwise take longer than the screen. It excludes a `domain`.
    void (*mark_undefined)(Format format, const ArgumentBlock *in, bool *undefined);
    bool (*tolerates)(const Mismatch *mismatch); // True for another result that the spec permits.
    const struct Definition
        *also_tolerated; // Where those results are another function's, with the same roles.
    // Where the Khronos CTS demands results that the spec leaves undefined: the same function without them.
    const struct Definition *by_spec_alone;
    // In `scalar_types`, a call on scalars has this other definition, with the same roles.
    const struct Definition *of_scalars;
    uint32_t scalar_types;
    // A function of whole vectors has this in place of the rules' bound, and two arguments at most. It and
    // the reference and screen see the other lanes through lanes_of_call.
    Bound (*call_bound)(const Subject *subject, Arguments in);
    void (*call_bounds)(const Subject *subject, const ArgumentBlock *in, BoundBlock *out); // But faster.
    const CallBudget *call_budgets; // By type, for a real result.
    bool reduces;                   // Its result is a scalar, which the kernel copies to every lane.
    // The values of the first argument for which the spec defines the result.
    Range (*domain)(Format argument, Format result);
    // Where the argument and the result each have a type of their own: the call's rules, from those that the
    // device and the build options set for each type.
    Rules (*join_rules)(const Subject *subject, Rules of_argument, Rules of_result);
    bool names_rounding; // The call asks for this mode in place of the default:
    Rounding rounding;
    bool copies_bits; // The result is judged as an integer of its size, whatever its type.
    NanSign nan_sign;
    bool nan_must_be_quiet;
    bool prescribes_only_powers_of_two; // Or zeros. It lets the scan clear inexact results of exact cases.
} Definition;

static inline bool takes_whole_vectors(const Definition *definition) {
    return definition && definition->call_bound;
}

static inline bool differs_for_scalars(const Definition *definition, Type type) {
    return definition && (definition->scalar_types & ONLY(type));
}

// Defines name(result, in, rounding) as a call of the MPFR function with one or two arguments.
#define UNARY_REFERENCE(name, mpfr_function)                                        \
    static int name(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) { \
        return mpfr_function(result, in->x, rounding);                              \
    }
#define BINARY_REFERENCE(name, mpfr_function)                                       \
    static int name(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) { \
        return mpfr_function(result, in->x, in->y, rounding);                       \
    }

static inline bool is_zero_or_infinite(double value) {
    return value == 0 || isinf(value);
}

// For expected_of.
static inline uint64_t free_bits_of(const Definition *definition, Format format) {
    return !definition->prescription || definition->prescribes_only_powers_of_two
               ? smallest_normal_bits(format) - 1
               : 0;
}
