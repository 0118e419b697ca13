// The terms on which one case is judged, and the names of what the judge can find.
#pragma once

#include "reference/portable/format.h"

typedef enum {
    BINDING,
    DERIVED,        // Relaxed math permits a formula with no bound: exceeding `ulps` is measured, not failed.
    DERIVED_SIGNED, // The same, but that formula can give neither NaN nor the wrong sign.
    UNBOUNDED,      // The error is only measured; `ulps` serves to recognise flushing.
    UNDEFINED       // The input is not judged.
} Force;

// An error of `ulps` or of `absolute`, whichever is more. With both 0, the correctly rounded value alone.
typedef struct {
    double ulps, absolute;
    Force force;
} Bound;

static inline bool is_rounded_only(Bound bound) {
    return bound.ulps == 0 && bound.absolute == 0;
}

// The user's budget applies where it is the tighter.
static inline Bound bound_under_ceiling(Bound bound, double ceiling) {
    const bool tighter = ceiling < bound.ulps || (isfinite(ceiling) && bound.force != BINDING);
    return tighter ? (Bound){ceiling, 0, BINDING} : bound;
}

typedef Bound BoundAt(Format format, Arguments in, bool embedded);

typedef struct {
    Bound bound;
    BoundAt *bound_at; // Replaces `bound` where that depends on the input.
    double ceiling;    // The user's own budget in ulps, or infinity.
    bool embedded;
    bool may_flush;
    bool edge_cases_bind;
    bool finite_only; // Inputs with an infinite or NaN argument or result are undefined.
    bool zeros_unsigned;
    bool may_give_plus_zero;
    bool toward_zero;
} Rules;

typedef enum {
    RULE_ULP_BUDGET,
    RULE_ABSOLUTE_BUDGET,
    RULE_CORRECT_ROUNDING,
    RULE_PRESCRIBED,
    RULE_NAN,
    RULE_SIGN,
    RULE_EXACT,
    RULE_UNWRITTEN,
    RULE_OVERRUN,
    RULE_COUNT
} Rule;

// Counted and shown, but no failure.
typedef enum {
    OBSERVED_ZERO_SIGN,
    OBSERVED_PRESCRIBED_FLUSHED,
    OBSERVED_BEYOND_DERIVED,
    OBSERVED_NO_FINITE_ERROR,
    OBSERVATION_COUNT,
    OBSERVED_NOTHING = OBSERVATION_COUNT
} Observation;

typedef struct {
    const char *name; // Stored in reports and expectation files, so never changed.
    const char *meaning;
} Term;

extern const Term rule_terms[RULE_COUNT];
extern const Term observation_terms[OBSERVATION_COUNT];
