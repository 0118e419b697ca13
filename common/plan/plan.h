// The cases of a run and their chunks: a pure function of the catalog, the device and the selection, so that
// every shard computes the same. It also holds their results as they come in.
#pragma once

#include "common/opencl/shared_file.h"
#include "common/plan/selection.h"

// A chunk at which a case halted. run/halts.h says which later chunks that ends.
typedef struct {
    uint64_t ordinal;
    Halt halt;
    bool in_build;
} HaltedChunk;

typedef struct {
    Tally tally;
    uint64_t planned_chunks, own_chunks; // In all shards, and in this one.
    double seconds;
    Halt halt;
    char *reason, *build_log, *kernel_source;
    uint64_t halted_chunk;
    GArray *halts; // Of HaltedChunk, by ordinal; or NULL. `halt` and its texts are of one of them.
    const Expectation *expectation; // Or NULL.
    GPtrArray *witnesses;           // The calls of its entries that the plan runs, or NULL.
    KnownRegions known;
    RecordedInputs recorded;
} Case;

// Ordinals number a group's chunks through all its segments.
typedef struct {
    uint64_t ordinal;
    uint32_t widths;
} Task;

typedef struct ProgramSet ProgramSet;
typedef struct HardCases HardCases;

typedef struct PlannedGroup {
    Group group;
    uint32_t widths;
    uint32_t number; // Its place in the plan.
    bool is_home;    // This shard runs its small segments and reports its skips.
    GArray *segments;
    uint64_t ordinals;
    Case *cases[WIDTH_COUNT];
    // Progress: every ordinal under `next` is done, but for these tasks.
    uint64_t next;
    GArray *unfinished;
    uint32_t left_out; // The widths that the expectations skip.
    ProgramSet *set;   // Or NULL.
    // Its cluster is its set or its siblings, which keep to one runner where they can. Or it is alone.
    struct PlannedGroup *first_in_cluster, *next_in_cluster;
} PlannedGroup;

typedef struct {
    const Selection *selection;
    SharedFile shared;
    GPtrArray *groups;
    uint64_t case_count;
    char *listed_digest; // Of the user's inputs, or NULL.
    GPtrArray *sets;
    HardCases *hard_cases;
    GArray *recorded_runs; // Those of the expectations, and then this run if it can be recorded.
} Plan;

// Quits if the user's inputs suit none of the chosen functions.
Plan *plan_new(const Selection *selection, SharedFile shared);
void plan_free(Plan *plan);

// The newcomer may be the first itself.
void cluster_join(PlannedGroup *first, PlannedGroup *newcomer);

const Segment *planned_segment(const PlannedGroup *planned, uint64_t ordinal);

// The task's job, without the worst so far or listed inputs.
Job plan_job(const Plan *plan, const PlannedGroup *planned, Task task);

// The job that ran the chunk at this width. Witnesses may repeat a chunk's number, with a seed and size of
// their own. Without a finding, the first with the number.
bool plan_find_job(const Plan *plan, const CaseResult *result, const Finding *finding, Job *job);

bool plan_owns(const Plan *plan, const PlannedGroup *planned, uint64_t ordinal);

typedef struct {
    uint64_t first_ordinal, chunks; // Of the whole segment.
    uint64_t own_chunks;            // Those that this shard has yet to run.
} SegmentLeft;

SegmentLeft plan_segment_left(const Plan *plan, const PlannedGroup *planned, uint32_t index);

// Of this shard's work, from 0 to 1, with each chunk weighed by its size.
double plan_share_done(const Plan *plan);

// The widths whose cases are neither skipped nor given up. One that has crashed may have more to run.
uint32_t planned_live_widths(const PlannedGroup *planned);
bool planned_is_finished(const PlannedGroup *planned);
