// A trial is a run of a small kernel that is made to explain a fault. It takes place in a process of its own,
// in which the driver may crash or hang.
#pragma once

#include "common/model/explanation.h"
#include "common/opencl/reproducer.h"
#include "common/plan/selection.h"

struct Trials {
    Settings *settings;        // A copy of the run's, whose build options may be changed.
    const char *build_options; // The run's.
    // The buffers after the launch, one after another. NULL if the driver failed, or time is up. Free them.
    uint8_t *(*run)(Trials *trials, const Reproducer *reproducer);
    // Unless 0, a launch has hung once it has been quiet for so long, and again in a new process.
    double quiet_seconds;
    // Set where a trial was refused for lack of time. What was not tried must then not be called right.
    bool is_out_of_time;
    // Why the last trial gave NULL, or HALT_NONE. HALT_NOT_RUN is for what is no fault of the driver's. The
    // reason is how its process ended, or the build log, and lasts until the next trial.
    Halt halt;
    char *reason;
    const Selection *selection; // The run's, for what the expectations say of any case. It may be NULL.
};

// A fault that no expectation covers.
struct Unexplained {
    const CaseResult *result;
    Fault *fault;
    Group group;
    Width width;
};

// What a trial shows of the fault that is being explained. It is unsettled if it did not run, if the spec
// defines no result, or if the result is wrong by some other fault, such as a known one.
typedef enum { UNSETTLED, RIGHT, WRONG } Showing;

// For a fault that no plain kernel has shown, by what the one most like the test's own gave.
static inline const char *unshown_sentence(Showing showing) {
    return showing == RIGHT ? "wrong in the test's own kernel, and not in a plain one" : "";
}
