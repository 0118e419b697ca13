// The results of a run. Every report, the gate and the exit code are made from these.
#pragma once

#include "common/model/event.h"
#include "common/model/expectation.h"
#include "common/model/faults.h"
#include "common/model/tally.h"
#include "common/support/quit.h"

// The graver, the later.
typedef enum {
    STATUS_SKIP,
    STATUS_PASS,
    STATUS_MEASURED,
    STATUS_FLAKE,
    STATUS_XFAIL,
    STATUS_NOT_RUN,
    STATUS_XPASS,
    STATUS_FAIL,
    STATUS_BUILD_ERROR,
    STATUS_TIMEOUT,
    STATUS_CRASH,
    STATUS_COUNT
} Status;

typedef enum {
    COUNTS_AS_PASSED,
    COUNTS_AS_FAILED,
    COUNTS_AS_SKIPPED,
    COUNTS_AS_UNFINISHED,
    COUNTED_KINDS
} Counted;
typedef enum {
    COVERED_NONE,
    COVERED_SAMPLED,
    COVERED_EXHAUSTIVE,
    COVERED_LISTED,
    COVERED_HUNTED,
    COVERAGE_COUNT
} Coverage;
typedef enum { SCREEN_HOST, SCREEN_DEVICE, SCREEN_OFF, SCREEN_COUNT } ScreenPlace;
typedef enum { VIA_SOURCE, VIA_SPIRV, ROUTE_COUNT } Route; // How programs reach the driver.
enum { CASE_FUNCTION, CASE_TYPE, CASE_MODE, CASE_FORM, CASE_WIDTH, CASE_PARTS };

// How a case differs from what the expectations record, beyond failures that no entry lists.
typedef enum {
    CHANGE_NONE,
    CHANGE_WORSE,
    CHANGE_BETTER,
    CHANGE_OTHER, // As many wrong results, with other values or at other inputs.
    CHANGE_GONE,
    CHANGE_STALE, // The record is of other inputs, so it tells nothing.
    CHANGE_OVER_MAX_ULP,
    RECORD_CHANGES
} RecordChange;

#define SPLIT_CASES_NOTICE "some cases lie in several parts, and only --merge can hold them to their records"

extern const char *const record_change_names[RECORD_CHANGES];
extern const char *const status_names[STATUS_COUNT];
extern const char *const coverage_names[COVERAGE_COUNT];
extern const char *const screen_names[SCREEN_COUNT];
extern const char *const route_names[ROUTE_COUNT];

typedef struct {
    const char *id, *parts[CASE_PARTS];
    uint64_t number; // Its place in the plan.
    bool real, bounded;
    const char *budget;
    double budget_ulp; // NaN where the budget is not one number.
    Coverage coverage;
    uint64_t planned_chunks, own_chunks;
    double seconds; // That threads spent on it, with its share of the builds.
    Halt halt;
    uint64_t halted_chunk;
    const char *kernel_source, *build_log; // "" unless the halt is the driver's.
    Tally tally;
    RecordedInputs recorded; // Those of its inputs on which its cells have digests.
    Texts *witnesses;        // The calls of entries that were run.
    Texts *old_lines; // In a report of schema 1: the lines of an expectation file that it was run with.
    // These follow from the above.
    GArray *faults;
    Status status;
    const char *reason;
    // The verdict sets these, and may change the two above.
    const Expectation *expectation; // Or NULL.
    RecordChange change;
} CaseResult;

typedef struct {
    const char *selector, *name, *vendor, *kind, *version, *driver_version, *platform, *platform_version;
    const char *library, *language, *extensions;
    Texts *has, *lacks; // Capabilities.
} DeviceRecord;

typedef struct {
    const char *name, *system, *machine;
} Host;

// Of a merged run.
typedef struct {
    uint64_t index;
    Host host;
    const char *selector, *device, *driver_version, *started;
    Texts *command;
    double seconds;
    bool complete;
} PartRecord;

typedef struct {
    Texts *command; // That ran the tests; after a merge, the first part's.
    Texts *merge_command, *patterns, *excludes, *expectations;
    Texts *expectation_texts;             // Pairs of a path and its text, so that a merge needs no --expect.
    Texts *replay_options, *plan_options; // What every replay needs, and what that of a chunk needs as well.
    const char *version, *started, *spec, *mpfr, *gmp;
    Host host;
    Level level;
    ScreenPlace screen;
    Route route;
    uint64_t seed, inputs, planned_cases;
    uint64_t shard, shard_count; // 0 for a whole run.
    double timeout;              // NaN unless the user gave one.
    bool own_inputs;
    Texts *identity; // Pairs on which the parts of a run must agree.
    double seconds;
    bool complete, harness_error;
    Texts *deviations; // All that makes the run less than its level promises.
    Texts *errors;     // Each leaves the run without a pass.
    GPtrArray *events; // Of Event.
    Texts *notices;
    GArray *parts; // Of PartRecord, after a merge.
} RunRecord;

// For the worse, and then for the better.
typedef enum {
    NEW_FAILURE,
    FAILURE_GREW,
    LOST_COVERAGE,
    ERROR_GREW,
    FIXED,
    FAILURE_SHRANK,
    ERROR_SHRANK,
    CHANGE_KINDS
} ChangeKind;
extern const char *const change_names[CHANGE_KINDS];

typedef struct {
    const char *id;
    ChangeKind kind;
    const char *before, *after;
} Change;

typedef struct {
    const char *file, *device, *driver_version, *started;
    Texts *notes;
    GArray *changes;        // NULL if the run was compared with no baseline.
    const GPtrArray *cases; // The baseline's own, which outlive these results.
} Changes;

typedef struct {
    DeviceRecord device;
    RunRecord run;
    GPtrArray *cases;
    Changes baseline;
} RunResults;

#define FOR_EACH_CASE(result, cases)                                                                       \
    for (CaseResult **result##_at = (cases)->len ? (CaseResult **)(cases)->pdata : NULL, *(result) = NULL; \
         result##_at && result##_at < (CaseResult **)(cases)->pdata + (cases)->len &&                      \
         ((result) = *result##_at);                                                                        \
         result##_at++)

#define FOR_EACH_FAULT(fault, faults)                                                           \
    for (Fault * (fault) = (faults) && (faults)->len ? &g_array_index(faults, Fault, 0) : NULL; \
         (fault) && (fault) < &g_array_index(faults, Fault, (faults)->len); (fault)++)

// Every text in these starts as "".
RunResults *results_new(void);
CaseResult *case_result_new(const char *id);
void results_free(RunResults *results);
void case_result_free(CaseResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunResults, results_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseResult, case_result_free)

// An empty list, which frees its cases.
GPtrArray *cases_new(void);

// The keys are the interned names. Free it.
GHashTable *cases_by_name(const GPtrArray *cases);

// Sets each event's `is_halt_of_case`. Call it when the run has all its cases and events.
void match_events_to_halts(RunResults *results);

// Sets the status as it is without expectations, and the faults unless it has them.
void case_result_settle(CaseResult *result);

static inline bool case_is_complete(const CaseResult *result) {
    return result->tally.chunks == result->planned_chunks && result->halt == HALT_NONE;
}

// A wrong result, a build error, a crash or a hang, expected or not.
static inline bool case_is_broken(const CaseResult *result) {
    return tally_failures(&result->tally) > 0 || is_drivers_halt(result->halt);
}

// An expected failure counts as passed.
static inline Counted case_counts_as(const CaseResult *result) {
    return result->status == STATUS_SKIP      ? COUNTS_AS_SKIPPED
           : result->status == STATUS_NOT_RUN ? COUNTS_AS_UNFINISHED
           : result->status >= STATUS_XPASS   ? COUNTS_AS_FAILED
                                              : COUNTS_AS_PASSED;
}

// A cell may overstate its error, and the rule's largest does not.
static inline double fault_error(const CaseResult *result, const Fault *fault) {
    return MIN(fault->error, result->tally.most_error[fault->region.rule]);
}

ExitCode results_exit_code(const RunResults *results);
