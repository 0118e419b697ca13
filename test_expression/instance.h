// An expression with the inputs that it is run on, and what a run of it has shown.
#pragma once

#include "test_expression/evaluator.h"

// The inputs of a generated expression. Any instance has a multiple, which is whole work-groups at every
// width.
enum { EXPRESSION_LANES = 1536, LOCAL_SIZE = 32 };

typedef enum { FORM_BUFFER, FORM_BRANCH, FORM_LOOP, FORM_BARRIER } ExpressionForm;

typedef struct Trials Trials;

// The case that expressions are run as.
typedef struct {
    Group group;
    Width width;
    const Settings *settings;
    Route route;
    uint64_t seed;
    bool is_hunt;   // Its timeout is so short that a kernel of many expressions may well outlast it.
    Trials *trials; // Only running needs it.
} Site;

typedef enum { WAS_NOT_RUN, WAS_RIGHT, WAS_WRONG, HAD_NO_RESULT } Ending;

typedef struct {
    Ending ending;
    uint32_t wrong_count, lane; // The first wrong one.
    uint64_t got[MAX_OUTPUTS];  // There.
    uint64_t digest;            // Of the wrong lanes, with their inputs and results.
    Halt halt;                  // Why there was no result,
    char reason[NOTE_SIZE];     // and the same in words.
} Observed;

typedef struct {
    bool is_wrong;
    uint64_t got[MAX_OUTPUTS];
} LaneResult;

typedef struct {
    Evaluator evaluator;
    char *text;
    uint32_t lanes, count;           // A launch has `lanes` inputs, in which the `count` here repeat.
    uint32_t first_lane, most_lanes; // Those that are checked; at first, all `count`.
    Arguments *inputs;
    uint64_t (*want)[MAX_OUTPUTS];
    LaneResult *results; // Of the last run.
    Observed observed;
} Instance;

// It has no inputs yet. NULL if the site cannot be judged on the expression, or its text is too long to keep.
Instance *instance_new(const Site *site, const Expression *expression, uint32_t lanes);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

// An array that frees its instances.
GPtrArray *instances_new(void);

// False if it is full, or the input cannot be judged.
bool instance_add(Instance *instance, Arguments in);

// Adds each of the call's lanes, the last as often as it takes, and that so many times. False, with nothing
// added, if one cannot be judged.
bool instance_add_calls(Instance *instance, const Witness *call, Width width, uint32_t times);

// The call that has this lane.
Witness instance_call(const Instance *instance, Width width, uint32_t lane);

// Takes the results of each lane in turn, from `first_lane`.
void instance_check(Instance *instance, uint32_t lane, const uint64_t got[MAX_OUTPUTS]);

// How many lanes are marked wrong in its results.
uint32_t instance_wrong_lanes(const Instance *instance);

// Makes the first lane that is still marked wrong the observed one. There must be one.
void instance_observe_next_wrong(Instance *instance);

// Sets the finding's expression, values and verdict from what was observed, right or wrong.
void instance_describe(const Instance *instance, Finding *finding);
