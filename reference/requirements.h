// The rules that the spec sets for a function in a type, on a device, under build options.
#pragma once

#include "reference/budget.h"
#include "reference/subject.h"

// A function's own part in its rules.
typedef struct {
    const Definition *result; // Or NULL.
    Budget budget;
    double absolute_budget;
    RelaxedBudget relaxed;
    uint32_t traits;
} Accuracy;

// The device's part, the build options' and the user's.
typedef struct {
    const RealSupport *reals; // By type.
    bool embedded;
    bool is_spirv;     // The SPIR-V Environment specification applies, in place of OpenCL C.
    uint32_t language; // As 120 or 300.
    uint32_t version;  // Likewise, of the device's OpenCL.
    bool unsafe_math, finite_math_only, no_signed_zeros, denorms_are_zero, rounded_divide_sqrt;
    double ceiling;
    bool ceiling_loosens; // It is an author's own budget, which stands even where the spec asks for more.
} Conditions;

Rules required_rules(const Accuracy *function, Type type, const Conditions *conditions);

// What only the Khronos CTS demands is asked only as it does: of optimised calls on loaded arguments.
static inline const Definition *required_result(const Definition *result, bool loaded, bool optimised) {
    return (loaded && optimised) || !result->by_spec_alone ? result : result->by_spec_alone;
}
