// Finding the case that killed or hung a worker: the tasks in flight are run again one at a time, and then
// one width at a time. A failure that no case shows alone is an incident of the run.
#pragma once

#include "common/run/schedule.h"
#include "common/run/supervisor.h"

enum { JOBS_UNDER_WAY = 2 }; // In one runner.

typedef enum {
    LOST_TO_CRASH,
    LOST_TO_ERROR, // A call returned one.
    LOST_TO_HANG,
    LOST_TO_KILL // By a user, a batch system, or the kernel when memory runs out.
} LossKind;

typedef struct {
    LossKind kind;
    const char *reason, *last_words;
    bool was_first_job; // Nothing that the process did earlier can be the cause.
    double hung_seconds;
    bool had_company; // Other runners were at work.
} Loss;

// How much may use the driver at once. It narrows when the driver keeps failing only in company.
typedef enum { SHARE_FREELY, ONE_THREAD_A_PROCESS, ONE_THREAD } Sharing;

typedef struct {
    Schedule *schedule;
    Supervision *supervision;
    bool open;      // While it is, suspects alone are run.
    char *given_up; // Why the device is of no more use, or NULL.
    Sharing sharing;
    // Private.
    char *company_incident; // The last one that had company, if it has not yet narrowed the sharing.
    GQueue suspects, doubts;
    bool suspect_is_out, has_answered;
    int64_t began;
    char *failed_start;
    bool failed_start_is_fault;
    uint32_t kills_in_a_row, failed_starts, hangs_in_a_row, stray_hangs;
    uint8_t hangs[MAX_FUNCTIONS];
} Inquiry;

// These take the tasks in `lost`, the likeliest first. Returns the group in which a case was blamed, or NULL.
const PlannedGroup *inquiry_take_loss(Inquiry *inquiry, Loss loss, GQueue *lost);
void inquiry_take_failed_start(Inquiry *inquiry, Loss loss, bool others_go_on, GQueue *lost);

// Call the first for every answer, a build error too.
void inquiry_take_answer(Inquiry *inquiry);
void inquiry_take_build_error(Inquiry *inquiry, Assignment assignment, const char *log);

// The translator gave no module. The cases that it fails on alone are not run, and none is the driver's
// fault.
void inquiry_take_untranslated(Inquiry *inquiry, Assignment assignment, const char *problem);

// For when no job is out. Closes the inquiry if no suspect is left.
Assignment inquiry_next(Inquiry *inquiry);

// Reports the failures whose work has since been done without them.
void inquiry_review(Inquiry *inquiry);

// Reports those not yet traced too, and frees all.
void inquiry_end(Inquiry *inquiry);
