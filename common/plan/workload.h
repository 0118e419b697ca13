// What is left of a shard's plan, program by program. It needs no driver.
#pragma once

#include "common/plan/plan.h"

// A segment that has chunks left.
typedef struct {
    PlannedGroup *planned;
    SegmentLeft left;
    uint32_t widths;
    bool compiles; // It is its program's first, or has a launch shape for which a driver may compile again.
} SegmentLoad;

// One program, with the segments that run in it.
typedef struct {
    GArray *segments; // Of SegmentLoad.
    double kernels;   // Its widths, once for each segment that compiles.
    double chunks, results;
} ProgramLoad;

typedef struct {
    GPtrArray *programs; // Of ProgramLoad.
    uint64_t cases, skipped;
    double kernels, results;
} Workload;

// From 0 to 1, in steps of the golden ratio, so that the first few turns lie evenly however many they are.
static inline double spread_fraction(uint64_t turn) {
    return fmod(0.5 + 0.6180339887498949 * (double)turn, 1);
}

Workload workload_of(const Plan *plan);
void workload_clear(Workload *workload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workload, workload_clear)
