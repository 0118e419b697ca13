// Runs the supervisor on made-up workers and a made-up clock, so that a hang takes no time and needs no
// driver.
#pragma once

#include "common/run/supervisor.h"
#include "common/store/resume.h"
#include "common/verdict/expectations.h"

typedef enum {
    DRIVER_ANSWERS,
    DRIVER_CRASHES,
    DRIVER_RETURNS_ERROR,
    DRIVER_IS_STUCK, // Its sockets close, and its process never ends.
    DRIVER_HANGS,
    DRIVER_REFUSES_TO_BUILD,
    DRIVER_GETS_NO_MODULE, // From the translator.
    DRIVER_IS_KILLED
} Behaviour;

// What the driver does with one job.
typedef struct {
    Behaviour behaviour;
    bool in_build;               // Where it crashes or hangs; otherwise in a launch.
    uint32_t wrong[WIDTH_COUNT]; // How many of its results are.
    double error;                // Theirs, in ulps.
    double seconds;              // Before it answers or dies. The simulation adds a little.
    bool is_compiling;           // It keeps touching new memory for that time.
} Outcome;

// A job as the driver meets it.
typedef struct {
    Assignment assignment;
    const Job *job;
    size_t worker;
    bool is_alone;     // The supervisor is looking for a cause.
    bool is_first_job; // Of its process.
} Attempt;

typedef struct Simulation Simulation;

struct Simulation {
    Plan *plan;
    RunLimits limits;
    Outcome (*driver)(Simulation *simulation, const Attempt *attempt);
    // The rest of these is optional.
    Behaviour (*start)(Simulation *simulation, size_t worker);
    // Called as the supervisor is told of each job's outcome, with the worker's jobs under way.
    void (*observe)(Simulation *simulation, const Attempt *attempt, Outcome outcome, const GArray *under_way);
    void *context;
    uint32_t seed;       // For the order in which runners finish.
    uint32_t most_steps; // After so many, it breaks off as if the parent were killed. 0 for no limit.
    Resume *resume;      // It is saved as by a real run, and at random times too.
    // Results. The caller makes the log.
    EventLog log;
    RunEnd end;
    bool has_finished;
    double now;
    uint32_t starts, losses, jobs; // Hangs are losses too. The hang probe counts in none of these.
    uint32_t probes;
    size_t runners_of_last_worker;
};

void simulate(Simulation *simulation);

// Gives the plan's cases these entries of an expectation file. Free the result after the plan's last use.
Expectations *expect_in_plan(Plan *plan, const char *entries);

// Takes the plan back to before any run.
void forget_progress(Plan *plan);

static inline const char *function_of(const Attempt *attempt) {
    return catalog_function(attempt->job->group.function)->name;
}
