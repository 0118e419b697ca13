// An engine turns a kind of function into segments of work, kernels and tallies.
#pragma once

#include <glib.h>

#include "common/catalog/settings.h"
#include "common/inputs/stream.h"
#include "common/model/tally.h"

// Chunk K of a case is chunk K / SEGMENT_NUMBERS of its segment K % SEGMENT_NUMBERS, whatever the level.
enum { SEGMENT_NUMBERS = 100, HARD_CASE_SEGMENT = 98, WITNESS_SEGMENT = 99 };

enum { MOST_REPEATS = UINT8_MAX }; // In one group. An order has a byte for them.

#define MOST_INPUTS (UINT64_C(1) << 48) // For one case.

typedef enum {
    INPUTS_AIMED,
    INPUTS_SPECIAL,
    INPUTS_EXHAUSTIVE,
    INPUTS_LISTED,
    INPUTS_HUNTED,
    INPUTS_EDGES,
    INPUTS_CROSSINGS,
    INPUTS_CUT_OFFS,
    INPUTS_HIGH_WORDS,
    INPUTS_SEARCHED,
    INPUTS_POWERS,
    INPUTS_DIVISORS,
    INPUTS_RELATED_WORDS
} InputKind;

// A run of inputs that go through one program in one way.
typedef struct {
    uint32_t number;
    uint32_t program; // Segments with the same one share a build; keep them together.
    uint32_t widths;
    InputKind kind;
    uint64_t inputs, chunk_inputs;
    uint32_t work_items, local_size; // A launch shape; 0 for the engine's usual one.
    uint32_t least_inputs;           // Of the smallest launch, in an engine that takes no ranges; or 0.
    double seconds;                  // For each chunk of a hunt.
    uint64_t host_chunk_inputs;      // Where the device screen takes several chunks as one, the size of each.
    uint32_t first_judged, judged_lanes; // Where not all of its one chunk is judged.
    uint32_t idle_widths; // Built but not run, so that it shares the program of another segment.
    bool shows_call;      // The report prints its first judged lane, right or wrong.
    bool is_extra;        // It has no part in the case's coverage.
    // The plan fills these in.
    uint64_t seed;
    uint64_t repeat; // Of the segments that only the expectations add to the group, which it is, from 1.
    uint32_t recorded_widths; // The cases whose recorded inputs it holds.
    bool is_excerpt;          // It is cut down to one chunk,
    uint64_t first_chunk;     // which is this.
    uint64_t listed_offset;   // Where its listed inputs are in the shared file.
    uint32_t shared_program;  // Which of its set's programs has its call, from 1; or 0.
    bool shares_inputs;       // With the segments of this number among the group's siblings.
    Range ranges[MAX_ARGUMENTS];
} Segment;

// How hard to try a group.
typedef struct {
    Level level;
    // INPUTS_LISTED and INPUTS_HUNTED ask for those alone, and get no segment from an engine without them.
    InputKind kind;
    uint64_t inputs;    // The user's count, or 0; for a hunt, the number of chunks.
    bool thorough;      // Leave out no launch shape or literal for the sake of build time.
    bool ranged;        // Leave out what cannot honour --range.
    bool single_chunks; // The device screen must not take several chunks as one.
    bool in_rows;       // The listed inputs come in rows, over each of which a scalar argument is constant.
} Effort;

enum { MOST_SHARERS = 32 };

typedef struct {
    uint16_t function, program;
} Sharer;

// The calls that one program holds, where there are several. A launch picks one by job_sharer.
typedef struct {
    uint32_t count;
    Sharer calls[MOST_SHARERS];
} Sharers;

// What a segment's call would take of a shared program.
typedef struct {
    uint32_t size; // About as many short calls on scalars; 0 if it must have its own program.
    uint32_t kind; // Only calls of one kind share.
} CallShare;

static inline bool same_but_for_function(Group a, Group b) {
    return a.type == b.type && a.mode == b.mode && a.form == b.form;
}

typedef struct Memo Memo;

typedef enum { NOT_MADE_YET, IN_THE_BATCH, ON_THE_DEVICE } InputsPlace;

// One chunk, at some widths.
typedef struct {
    Group group;
    Segment segment;
    uint32_t widths;
    uint64_t chunk; // Within the segment.
    WorstSoFar worst_so_far[WIDTH_COUNT];
    uint64_t listing_limits[WIDTH_COUNT]; // As in a Chunk.
    KnownRegions known[WIDTH_COUNT];
    Sharers sharers;
    uint32_t cluster;   // Unless 0, later jobs with this number will want its program again.
    uint64_t inputs_id; // Unless 0, jobs with this number have the same inputs.
    // Set where the job is used.
    const Settings *settings;
    const Arguments *listed; // The chunk's own listed inputs.
    // By width, cells whose examples the runner has already reported for this group. It may be NULL.
    GArray **earlier;
    Memo *memo;               // The runner's, for a job with an inputs_id.
    InputsPlace inputs_place; // How far an earlier job with that id has brought them.
    bool is_from_source;      // Whatever the run's route, to compare the two.
} Job;

typedef struct Batch Batch;
typedef struct Reproducer Reproducer;
typedef struct Trials Trials;
typedef struct Unexplained Unexplained;

struct Engine {
    const char *const *forms; // Ends with NULL. The first is buffer.
    uint32_t (*widths)(Group group);
    uint32_t (*quick_widths)(Group group); // What level quick runs of a function that is not THOROUGH.
    void (*add_segments)(Group group, const Settings *settings, Effort effort, GArray *segments);
    // Appends, after the pragmas and any --impl file, a kernel for each of the job's widths: see batch.h.
    // NULL for an engine that builds its own programs.
    void (*write_kernels)(GString *source, const Job *job);
    // Appends the prototype of the --impl function with this name; false if the width cannot have one.
    bool (*write_prototype)(GString *source, Group group, Width width, const char *name);
    // Queues the chunk without waiting, so that the device works while the last chunk is checked. Optional.
    void (*start)(Batch *batch, const Job *job);
    // Adds the chunk's results to zeroed tallies. `spare` has the same kernels, for running things again.
    void (*finish)(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]);
    // For a reproducer, with no device: what to send and launch for a job of one width, and what must come
    // back at the finding. That is NULL for a build error, crash or timeout. See opencl/reproducer.h.
    void (*describe)(Reproducer *reproducer, const Job *job, const Finding *finding);
    // Gives the examples of these faults, of one function and type, their explanations. `cases` are all the
    // results of that function and type. Optional.
    void (*explain)(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);
    // Makes the job, which has one width, run the witness on the inputs that this appends. False if the case
    // cannot make that call. Optional.
    bool (*plan_witness)(Job *job, const Witness *witness, GArray *inputs);
    // Why the device cannot run the group, or NULL. Optional.
    const char *(*lacking)(Group group, const Settings *settings);
    // The budget in words, where a function without a definition is not exact; or NULL. Optional.
    const char *(*budget_text)(Group group);
    // For write_kernels to put the job among the sharers of others. Optional.
    CallShare (*call_share)(const Job *job, Level level, bool thorough);
    // Whether each whole chunk of the two segments, of one function and type, has the same input in its
    // batch. Optional.
    bool (*has_same_inputs)(const Job *a, const Job *b);
    // Only the engine of expressions has this. It checks a line of Settings.expressions, and gives the type
    // of the cases that run it. Returns NULL, or what is wrong and where. Free that.
    char *(*check_expression)(const char *line, Type *type);
};

static inline uint64_t round_up(uint64_t count, uint64_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

static inline uint64_t segment_chunks(const Segment *segment) {
    return (segment->inputs + segment->chunk_inputs - 1) / segment->chunk_inputs;
}

// Such a segment is worth a build on every shard, and in every process.
static inline bool is_long_segment(const Segment *segment) {
    return segment_chunks(segment) - segment->first_chunk > 8;
}

// Cuts the segment down to this chunk of its case. False if it has no such chunk.
bool segment_excerpt(Segment *segment, uint64_t chunk);

// Such a chunk's inputs depend on the driver's results, so only running it makes them again.
static inline bool is_adaptive(InputKind kind) {
    return kind == INPUTS_HUNTED || kind == INPUTS_SEARCHED;
}

static inline uint64_t job_first_input(const Job *job) {
    return job->chunk * job->segment.chunk_inputs;
}

static inline uint64_t job_inputs(const Job *job) {
    return MIN(job->segment.chunk_inputs, job->segment.inputs - job_first_input(job));
}

static inline uint64_t job_order(const Job *job, uint64_t lane) {
    return ((uint64_t)job->segment.number << 56) + (job->segment.repeat << 48) + job_first_input(job) + lane;
}

// The place of its own call among its sharers.
static inline uint32_t job_sharer(const Job *job) {
    uint32_t i = 0;
    while (i < job->sharers.count && (job->sharers.calls[i].function != job->group.function ||
                                      job->sharers.calls[i].program != job->segment.program)) {
        i++;
    }
    return i;
}

static inline uint32_t job_recorded_widths(const Job *job) {
    return job->widths & job->segment.recorded_widths;
}

// Adds packed inputs to the digest of each case for which they are recorded inputs.
void job_digest_inputs(const Job *job, const void *inputs, size_t bytes, Tally tallies[WIDTH_COUNT]);

// For a finished job's tallies: notes which failures are on recorded inputs, and drops the others' digests.
void job_mark_tallies(const Job *job, Tally tallies[WIDTH_COUNT]);

// Adds to the job's earlier cells.
void job_remember(const Job *job, Width width, const GArray *cells);

// A finding at this input of the chunk, with no values yet.
static inline Finding job_finding(const Job *job, uint64_t lane) {
    return (Finding){.present = true,
                     .rule = RULE_COUNT,
                     .order = job_order(job, lane),
                     .seed = job->segment.seed,
                     .chunk = job->chunk * SEGMENT_NUMBERS + job->segment.number,
                     .chunk_inputs = job_inputs(job),
                     .lane = lane,
                     .error = DOUBLE_NAN};
}
