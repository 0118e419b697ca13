// Finding the case that killed or hung a worker: the tasks in flight are run again one at a time, and then
// one width at a time.
#pragma once

#include "common/run/schedule.h"
#include "common/run/supervisor.h"

typedef struct {
    Halt halt;
    const char *reason;
    bool while_starting;
    bool from_outside; // SIGKILL, as from a user or the kernel when memory runs out.
} Loss;

// One worker's search.
typedef struct {
    bool open;
    GQueue suspects;
    char *unexplained; // The loss that began it, until a case is blamed.
    bool was_timeout;
    int64_t began;
} Inquiry;

// The device's recent conduct.
typedef struct {
    uint32_t failed_starts, hangs_in_a_row;
    uint8_t hangs[MAX_FUNCTIONS];
} Record;

// Takes the tasks in `lost`. Returns the group in which a case was blamed, or NULL.
const PlannedGroup *inquiry_take_loss(Inquiry *inquiry, Record *record, Plan *plan, Loss loss, GQueue *lost);

// Closes the inquiry when no suspect is left.
Assignment inquiry_next(Inquiry *inquiry, Supervision *supervision);

// A loss that never came again is still the driver's failure.
void inquiry_close(Inquiry *inquiry, Supervision *supervision);

void record_success(Record *record);
bool record_gives_up(const Record *record);

// The task has one width. `build_log` may be NULL.
void halt_case(const Plan *plan, Assignment assignment, Halt halt, const char *reason, const char *build_log);
