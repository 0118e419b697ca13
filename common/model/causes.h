// Which faults probably have one cause, and which of those a person should hear of first. This orders and
// groups what is shown. No verdict depends on it.
#pragma once

#include "common/model/function_faults.h"

// What a fault does to users, the worst first.
typedef enum {
    HARM_ORDINARY, // A wrong result for arguments of moderate size, with no build option.
    HARM_CRASH,    // Or a hang.
    HARM_BUILD_ERROR,
    HARM_EXTREME,  // The arguments or the result are very large or very small.
    HARM_COMPILER, // The compiler must see more than a call: a constant argument, or another call.
    HARM_OPTION,   // It was seen only in a mode other than strict.
    HARM_SPECIAL,  // An argument is a zero, an infinity or a NaN, or the result is one of the last two.
    HARM_ZERO_SIGN // Only the sign of a zero is wrong.
} Harm;

// What a fault's calls have that a plain call has not. The first that fits stands for the fault.
typedef enum {
    TRIGGER_ENDING,    // A crash, a hang or a build error. The detail is the reason.
    TRIGGER_NO_RESULT, // The same, in an expression.
    TRIGGER_MODE,      // The detail is the mode's name.
    TRIGGER_FORM,      // The detail is the name of a form other than buffer and nested.
    TRIGGER_LANES,     // Other lanes of the vector hold other values. The detail is the type's name.
    TRIGGER_ZERO_SIGN, // The right result is a zero, and the other zero came.
    TRIGGER_NONE
} Trigger;

typedef struct {
    // Of FunctionFault. The first is the one to show: of those that do most harm, an explained one with the
    // fewest lanes, and then the commonest sentence. The others follow in the order of the cases.
    GPtrArray *faults;
    Trigger trigger;
    const char *detail; // Or "".
    Harm harm;          // The worst of its faults.
    double error;       // The largest among the faults that do that harm.
    uint64_t wrong_results;
} Cause;

// Faults have one cause if they have the same trigger and detail. For a form they must break the same
// rule too. Those with no trigger must break the same rule, and either be of one function in two types, or
// have the same explanation.
//
// The causes are sorted by harm, and then by error and by the number of wrong results. They point into
// `function_faults`, which need not be explained. Free them with g_ptr_array_unref.
GPtrArray *causes_of(const GPtrArray *function_faults);
