// A function in one type, and its true values by the screen or by MPFR and GMP.
#pragma once

#include "reference/definition.h"

struct Subject {
    Type type; // The one in the case's name. No argument or output need have it.
    Format format;
    size_t arity, output_count;
    Type argument_types[MAX_ARGUMENTS], output_types[MAX_OUTPUTS];
    Format argument_formats[MAX_ARGUMENTS], output_formats[MAX_OUTPUTS];
    const Definition *outputs[MAX_OUTPUTS];
    double slack[MAX_OUTPUTS]; // The screen's error bound in ulps.
    Range domain;              // Of the first argument.
    Rules rules;
    // For a function of whole vectors: the inputs of many calls, each of which takes `lanes` of every
    // `stride`. The Arguments of a lane then have its place there at LANE_PLACE. Without inputs, the call is
    // on scalars.
    struct {
        const Arguments *inputs;
        uint32_t lanes, stride;
    } calls;
};

enum { LANE_PLACE = MAX_ARGUMENTS - 1 };

static inline Arguments in_its_call(const Subject *subject, Arguments in, uint64_t place) {
    in.bits[LANE_PLACE] = subject->calls.inputs ? place : in.bits[LANE_PLACE];
    return in;
}

// `own` is past the last for the padding after three lanes.
typedef struct {
    const Arguments *all;
    uint32_t count, own;
} Lanes;

static inline Lanes lanes_of_call(const Subject *subject, const Arguments *in) {
    if (!subject->calls.inputs) {
        return (Lanes){in, 1, 0};
    }
    const uint32_t place = (uint32_t)in->bits[LANE_PLACE], own = place % subject->calls.stride;
    return (Lanes){subject->calls.inputs + place - own, subject->calls.lanes, own};
}

// A scalar or vector that a call takes or gives.
typedef struct {
    Type type;
    uint32_t lanes;
} Operand;

typedef struct {
    size_t arity, output_count;
    Operand arguments[MAX_ARGUMENTS], outputs[MAX_OUTPUTS];
} Signature;

typedef enum { BY_SCREEN, BY_REFERENCE } Source;

typedef struct {
    Source source;
    Truth outputs[MAX_OUTPUTS];
} Truths;

// `stored` is the output that goes through a pointer, or NULL. The rules start as strict correct rounding.
Subject subject_of(const Definition *result, const Definition *stored, Type type);

// The same function under the same rules, called on scalars.
Subject subject_of_scalars(const Subject *subject);

// The overload with this many lanes, but for the arguments at `scalar_positions`.
Signature subject_signature(const Subject *subject, uint32_t lanes, uint32_t scalar_positions);

LANE bool is_outside(Range domain, Format format, uint64_t bits) {
    // rank_of, without the branches that keep a loop from vectorising.
    const uint64_t reversed = (0 - (bits >> (format.bits - 1))) & (is_real(format) ? all_bits(format) : 0);
    const uint64_t rank = bits ^ (reversed | (format.is_signed ? sign_bit(format) : 0));
    return domain.limited & (rank - domain.least > domain.most - domain.least);
}

// Rounding to odd keeps a value's side of every number and tie of a format. `value`, which this spoils, was
// rounded toward zero at TRUTH_BITS - 1 bits.
enum { TRUTH_BITS = 104 };
Truth truth_rounded_to_odd(mpfr_ptr value, bool inexact);

Truths subject_truths(const Subject *subject, Source source, Arguments in);

// Whether the screen's value is as near the reference's as the screen claims.
bool screen_encloses(const Subject *subject, const Truths *screened, const Truths *exact);
