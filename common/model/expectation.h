// What expectation files say: their entries, their record, and what follows from those for one case.
// docs/ci.md describes the files.
#pragma once

#include "common/model/event.h"
#include "common/model/region.h"
#include "common/support/texts.h"

// Smoke is some of quick's cases. Only a run's record has it: its selection, plan and engines have quick.
typedef enum { LEVEL_QUICK, LEVEL_STANDARD, LEVEL_FULL, LEVEL_SMOKE, LEVEL_COUNT } Level;

// Why a case stopped before its last chunk.
typedef enum {
    HALT_NONE,
    HALT_SKIP,
    HALT_NOT_RUN,
    HALT_BUILD_ERROR,
    HALT_TIMEOUT,
    HALT_CRASH,
    HALT_COUNT
} Halt;

extern const char *const level_names[LEVEL_COUNT];
extern const char *const halt_names[HALT_COUNT];

static inline bool is_drivers_halt(Halt halt) {
    return halt >= HALT_BUILD_ERROR;
}

// How a case ends when an event of this kind is traced to it. HALT_NONE for the kinds that end none.
Halt halt_of_event(EventKind kind);

// Where an entry came from. All but the first were written by --write-expect.
typedef enum {
    FOUND_BY_HAND,
    FOUND_ON_RECORDED_INPUTS,
    FOUND_ON_OTHER_INPUTS,
    FOUND_IN_FORMAT_1,
    FOUND_IN_FORMAT_2, // Its line had a count, which no run can check any more.
    FOUND_KINDS
} FoundBy;

// One fault of a file, or an order to skip some cases or to limit their error. A text that is not given is
// "".
typedef struct {
    const char *name, *link;
    const char *source;     // file:line.
    const char *at;         // A call that shows the fault, as --at takes it.
    const char *expression; // It lists only the failures that shrink to this.
    FoundBy found;
    bool varies, skips;
    uint32_t halts;    // A mask of the ways in which its cases may end.
    uint32_t together; // A mask of the kinds of event that its cases may cause with no one of them to blame.
    double max_ulp;    // Infinite unless it is given.
} Entry;

// Whether the record holds the entry's failures. Otherwise they may differ from run to run.
static inline bool entry_is_exact(const Entry *entry) {
    return entry->found != FOUND_BY_HAND && !entry->varies;
}

// The wrong results that an entry lists in one case.
typedef struct {
    const Entry *entry;
    uint32_t rules; // A mask.
    double ceiling; // In ulps; it may be infinite.
    bool has_region;
    Region region;       // Then there is one rule.
    uint64_t expression; // The key of its entry's, or 0.
} Scope;

// Whether the region has a rule that it lists, and its expression if it names one.
bool scope_concerns(const Scope *scope, const Region *region);

// Whether it lists every call of the region, at least for errors under its ceiling.
bool scope_holds(const Scope *scope, const Region *region);

// The command that made a part of a record. It gave quick's inputs to the cases that its patterns choose.
typedef struct {
    Texts *patterns, *excludes;
    uint64_t seed, inputs; // 0 inputs leaves the count to the level.
    bool has_impl;
} RecordedRun;

// The inputs on which one case is recorded: those that quick gives it with these settings.
typedef struct {
    bool present;
    uint64_t seed, inputs;
    bool thorough;
} RecordedInputs;

static inline bool same_recorded_inputs(RecordedInputs a, RecordedInputs b) {
    return a.present == b.present && a.seed == b.seed && a.inputs == b.inputs && a.thorough == b.thorough;
}

// What a case gave on those inputs. It is all zero for one that passed, and has only the first two members
// for one that halted.
typedef struct {
    Halt halt;
    uint64_t judged;        // How many inputs it was judged on in spite of that; 0 if that is not known.
    uint64_t wrong, digest; // Of its wrong calls.
    uint32_t inputs_digest; // It tells whether a release has changed the inputs.
} CaseRecord;

static inline bool record_has_failed(CaseRecord record) {
    return record.wrong > 0 || record.halt != HALT_NONE;
}

// All that the files say of one case.
typedef struct {
    GPtrArray *entries; // Those whose `cases` match it.
    GPtrArray *due;     // Those whose fault it must show.
    GArray *scopes;
    CaseRecord record;
} Expectation;

Expectation *expectation_new(void);
void expectation_free(void *expectation);

// Each of these takes NULL for a case that no file names.
bool expectation_skips(const Expectation *expectation);
bool expectation_permits_halt(const Expectation *expectation, Halt halt);

// Whether the entry with this name lists any of these rules or halts for the case. Both are masks.
bool expectation_names(const Expectation *expectation, const char *name, uint32_t rules, uint32_t halts);

// The entry that lets the case end so, or NULL. One that is not exact comes first.
const Entry *expectation_entry_for_halt(const Expectation *expectation, Halt halt);
