// What the spec says of one function's accuracy, and what a device says of a type.
#pragma once

#include "reference/rules.h"

// In ulps, for half, float and double. 0 stands for a correctly rounded or exact result.
typedef struct {
    double f16, f32, f64;
    struct {
        double f16, f32;
    } embedded; // For double it has the full profile's bounds, or through SPIR-V those of float.
} Budget;

#define NO_BOUND DOUBLE_INFINITY
// clang-format off
#define EVERYWHERE(ulps) {.f16 = (ulps), .f32 = (ulps), .f64 = (ulps), .embedded = {.f16 = (ulps), .f32 = (ulps)}}
// clang-format on

// The float bound under -cl-unsafe-math-optimizations, where it is not the strict one.
typedef struct {
    BoundAt *at;
    const char *text;
    Formula *formula; // Where `at` can give a DERIVED bound.
    bool borrowed;    // For a half_ function, from its namesake.
} RelaxedBudget;

// The clauses that bear on some functions only.
typedef enum {
    ALWAYS_MAY_FLUSH = 1 << 1,        // half_* and native_*.
    NO_EDGE_CASES = 1 << 2,           // Where the function has no bound, no result at all is required.
    FOLLOWS_ROUNDING_MODE = 1 << 3,   // Rounded toward zero on a device whose default that is.
    NEEDS_INF_NAN = 1 << 4,           // Defined only for finite values on a device without CL_FP_INF_NAN.
    EMBEDDED_PLUS_ZERO = 1 << 5,      // On the embedded profile, +0 may stand for any float zero.
    HAS_ROUNDED_MODE = 1 << 6,        // Tightened by -cl-fp32-correctly-rounded-divide-sqrt.
    SATURATES = 1 << 17,              // A conversion with _sat.
    SPIRV_BOUNDS_ALL_TYPES = 1 << 24, // Through SPIR-V, the full profile gives every type the bound of float.
    SPIRV_ROUNDS_TO_NEAREST = 1 << 25 // Through SPIR-V it does so, whatever the device's default.
} RuleTrait;

typedef struct {
    bool present, subnormals, inf_nan, rounds_to_nearest;
} RealSupport;
