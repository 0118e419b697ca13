// For --dry-run: times a program's builds and chunks on one worker. No result is looked at.
#pragma once

#include "common/plan/workload.h"
#include "common/run/replies.h"

typedef struct {
    Plan *plan; // Timing adds to its tallies, so they are of no use afterwards.
    Child *child;
    WaitLimits limits;
} Stopwatch;

// In seconds. The caller salts the programs (Settings.salt), so that no kernel cache has them at first.
typedef struct {
    double cold_build, warm_build; // On one runner.
    double chunks;                 // All that the program has left, with every runner at work.
} Timing;

// These start the worker if need be. If the driver crashes or hangs, they stop it and return false.

// Has the driver load its compiler, which would otherwise count as part of the first build.
bool stopwatch_warm_up(const Stopwatch *watch, const ProgramLoad *program);

bool stopwatch_time(const Stopwatch *watch, const ProgramLoad *program, Timing *timing);
