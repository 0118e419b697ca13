// How an engine runs variations of a fault, in a process that the driver may crash or hang in.
#pragma once

#include "common/model/explanation.h"
#include "common/opencl/reproducer.h"

struct Trials {
    Settings *settings;        // A copy of the run's, whose build options may be changed.
    const char *build_options; // The run's.
    // The buffers after the launch, one after another. NULL if the driver failed, or time is up. Free them.
    uint8_t *(*run)(Trials *trials, const Reproducer *reproducer);
    // Set where a trial was refused for lack of time. What was not tried must then not be called right.
    bool is_out_of_time;
};

// A fault that no expectation covers.
struct Unexplained {
    const CaseResult *result;
    Fault *fault;
    Group group;
    Width width;
};

// What a variation shows. It is unsettled if it did not run, or the spec defines no result.
typedef enum { UNSETTLED, RIGHT, WRONG } Showing;

// For a fault that no plain kernel has shown, by what the fullest one gave.
static inline const char *unshown_sentence(Showing showing) {
    return showing == RIGHT ? "wrong in the test's own kernel, and not in a plain one" : "";
}
