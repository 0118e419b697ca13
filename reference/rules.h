// The terms on which one case is judged, and the names of what the judge can find.
#pragma once

#include <stddef.h>

#include "reference/portable/format.h"

typedef enum {
    BINDING,
    DERIVED,   // A result beyond the bound passes if the rules' formula can give it.
    UNBOUNDED, // The error is only measured; `ulps` serves to recognise flushing.
    UNDEFINED  // The input is not judged.
} Force;

// An error of `ulps` or of `absolute`, whichever is more. With both 0, the correctly rounded value alone.
typedef struct {
    double ulps, absolute;
    Force force;
} Bound;

static inline bool is_rounded_only(Bound bound) {
    return bound.ulps == 0 && bound.absolute == 0;
}

// The user's budget replaces ulps that are looser. One above a derived bound limits the formula instead.
static inline Bound bound_under_ceiling(Bound bound, double ceiling) {
    const bool tighter = bound.force == UNBOUNDED ? isfinite(ceiling) : ceiling <= bound.ulps;
    return tighter && bound.absolute == 0 ? (Bound){ceiling, 0, BINDING} : bound;
}

typedef Bound BoundAt(Format format, Arguments in, bool embedded);

// The floats that a computation may give, ends included.
typedef struct {
    double least, most;
} Interval;

// Otherwise the computation may give anything, NaN too. Finite math leaves even an overflow undefined.
static inline bool is_bounded(Interval x) {
    return isfinite(x.most - x.least);
}

// All that a derivation which relaxed math permits may give for these float arguments.
typedef Interval Formula(Arguments in, bool embedded);

// OpenCL C, Rounding Modes.
typedef enum { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE } Rounding;

// Whether a directed mode takes an inexact value with this sign away from zero.
LANE bool rounds_away(Rounding rounding, bool negative) {
    return (negative & (rounding == TOWARD_NEGATIVE)) | (!negative & (rounding == TOWARD_POSITIVE));
}

typedef struct {
    Bound bound;
    BoundAt *bound_at;        // Replaces `bound` where that depends on the input.
    Formula *formula;         // For inputs whose bound is DERIVED.
    double ceiling;           // The user's own budget in ulps, or infinity.
    bool ceiling_loosens;     // It replaces the ulps of `bound_at` that are tighter too.
    bool formula_is_borrowed; // The spec permits it to the function's namesake, so its use is observed.
    bool accuracy_waived;     // By a build option, for integer results too.
    bool embedded;
    bool may_flush;
    bool keeps_subnormal_arguments, keeps_subnormal_results; // Where only the other side's type may flush.
    bool edge_cases_bind;
    bool finite_only; // Inputs with an infinite or NaN argument or result are undefined.
    bool zeros_unsigned;
    bool may_give_plus_zero;
    bool nan_saturates_freely; // A saturated conversion of NaN to other than 0 is only observed.
    Rounding rounding;
} Rules;

static inline bool may_flush_arguments(const Rules *rules) {
    return rules->may_flush && !rules->keeps_subnormal_arguments;
}

static inline bool may_flush_results(const Rules *rules) {
    return rules->may_flush && !rules->keeps_subnormal_results;
}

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
    RULE_NO_RESULT,
    RULE_COUNT
} Rule;

// Counted and shown, but no failure.
typedef enum {
    OBSERVED_ZERO_SIGN,
    OBSERVED_PRESCRIBED_FLUSHED,
    OBSERVED_BEYOND_DERIVED, // Only in stored reports.
    OBSERVED_NO_FINITE_ERROR,
    OBSERVED_UNBOUNDED_FORMULA,
    OBSERVED_BORROWED_FORMULA,
    OBSERVED_UNDEFINED_FLUSHED,
    OBSERVED_PARTLY_FLUSHED,
    OBSERVED_WAIVED_INTEGER,
    OBSERVED_NAN_SIGN,
    OBSERVED_SATURATED_NAN,
    OBSERVATION_COUNT,
    OBSERVED_NOTHING = OBSERVATION_COUNT
} Observation;

typedef struct {
    const char *name; // Stored in reports and expectation files, so never changed.
    const char *meaning;
} Term;

// `count` if there is none.
size_t term_named(const Term *terms, size_t count, const char *name);

extern const Term rule_terms[RULE_COUNT];
extern const Term observation_terms[OBSERVATION_COUNT];
