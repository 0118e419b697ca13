// The places where the error of a function of one argument changes suddenly, as it does between two formulas.
// Each is narrowed down until every input around it has been tried.
#pragma once

#include "common/inputs/family.h"

enum { MOST_JUMPS = 12, PROFILE_CELLS = 1 << 15 };

// As ranks. It is finished when the count is 0.
typedef struct {
    uint64_t least, count;
} JumpSpan;

typedef struct {
    // For each eighth of a binade.
    float largest[PROFILE_CELLS];
    uint8_t seen[PROFILE_CELLS];
    JumpSpan spans[MOST_JUMPS];
} Jumps;

// Errors are in ulps.
void jumps_note(Jumps *jumps, Format format, const uint64_t *arguments, const double *errors);

// Sets the spans, from all that was noted.
void jumps_choose(Jumps *jumps, Format format);

// A block across the span, and from its errors the part of the span that holds the jump.
void span_fill(JumpSpan span, Format format, uint64_t chance, uint64_t *arguments);
JumpSpan span_narrowed(JumpSpan span, const double *errors);
