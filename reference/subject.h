// A function in one type, and its true values by the screen or by MPFR and GMP.
#pragma once

#include "reference/definition.h"

typedef struct {
    Type type;
    Format format;
    size_t arity, output_count;
    Type argument_types[MAX_ARGUMENTS], output_types[MAX_OUTPUTS];
    Format argument_formats[MAX_ARGUMENTS], output_formats[MAX_OUTPUTS];
    const Definition *outputs[MAX_OUTPUTS];
    double slack[MAX_OUTPUTS]; // The screen's error bound in ulps.
    Rules rules;
} Subject;

typedef enum { BY_SCREEN, BY_REFERENCE } Source;

typedef struct {
    Source source;
    Truth outputs[MAX_OUTPUTS];
} Truths;

// `stored` is the output that goes through a pointer, or NULL. The rules start as strict correct rounding.
Subject subject_of(const Definition *result, const Definition *stored, Type type);

// Rounding to odd keeps a value's side of every number and tie of a format. `value`, which this spoils, was
// rounded toward zero at TRUTH_BITS - 1 bits.
enum { TRUTH_BITS = 104 };
Truth truth_rounded_to_odd(mpfr_ptr value, bool inexact);

Truths subject_truths(const Subject *subject, Source source, Arguments in);

// Whether the screen's value is as near the reference's as the screen claims.
bool screen_encloses(const Subject *subject, const Truths *screened, const Truths *exact);
