// Which ways round the judge give its verdicts under a subject's rules. docs/architecture.md says how to add
// one.
#pragma once

#include "reference/subject.h"

typedef struct {
    // Every lane that is judged has the rules' own bound, which is in ulps.
    bool one_bound;
    // A result passes if it is the screen's integer, or its plain_error is surely under its bound.
    bool scan;
    // A result that must be correctly rounded passes if it is the screen's value, rounded.
    bool scan_rounded;
    // Of one real output: so does another NaN, a flushed subnormal, or a result within its own lane's bound.
    bool fast_pass;
    // And so, with no error, does one that is right once its subnormal arguments are zeros, unless it is an
    // edge case or is within the bound as they are.
    bool flushed_arguments;
    // A result fails if it is surely beyond the one bound, unless flushing, a zero's sign or a signaling NaN
    // bears on it. If it is beyond its own lane's ulps in that way, a permitted formula has the last word.
    bool fast_fail;
    // Zeros of the wrong sign for true zeros with the same prescription have the same verdict.
    bool zeros_alike;
    // The scan may run on the device, which judges every lane and knows one bound.
    bool device_screen;
} Shortcuts;

// None, if the rules or a definition have any member set that this function does not name.
Shortcuts shortcuts_permitted(const Subject *subject);
