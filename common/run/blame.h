// What follows a failure of the driver: which jobs run again, which case is halted, and when to give up.
//
// The jobs that were under way run again alone, with the device to themselves. One that fails again is made
// smaller: from a shared program to its group's own, and from there to a program for each width. When one
// case fails alone, it halts. Every failure on the way goes in the event log, whatever comes of it.
#pragma once

#include "common/run/event_log.h"
#include "common/run/loss.h"
#include "common/run/pool.h"

// A round lasts from a failure until the jobs that must run alone have all been run.
typedef struct {
    uint32_t first_event; // Its place in the log.
    bool had_hang;
    bool had_several_threads; // They were at work when a worker was lost.
    bool has_recurred;        // A job has failed alone.
} Round;

typedef struct {
    Schedule *schedule;
    EventLog *log;
    GQueue alone;            // Of Assignment: the jobs to run alone, in order.
    Concurrency concurrency; // What the driver can be trusted with.
    const char *given_up;    // Why the device is of no more use, or NULL.
    // Private.
    Round round;
    bool has_answered;
    GQueue early_failures; // Of Loss: the starts that failed before the first answer.
    uint32_t kills_in_a_row, failed_starts, hangs_in_a_row; // Since the last answer.
    uint32_t untraced_hangs, untraced_among_threads;        // Rounds in which nothing failed again.
    uint8_t hung_cases[MAX_FUNCTIONS];
} Blame;

// What a worker was doing when it was lost.
typedef struct {
    const GArray *jobs;       // Of Assignment: those that could be the cause.
    bool was_alone;           // It had one job, and no other worker had any.
    bool was_first_job;       // Of its process, so nothing that it did earlier can be the cause.
    bool had_several_threads; // In all the workers.
} LostWork;

Blame blame_new(Schedule *schedule, EventLog *log, Concurrency concurrency);
void blame_free(Blame *blame);

// Takes over the jobs.
void blame_loss(Blame *blame, Loss loss, LostWork work);

// For a worker that was lost before it began a job. Returns how many seconds to wait before the next try.
double blame_failed_start(Blame *blame, Loss loss, bool others_go_on);

// These take over the job. The second is for a translator that failed, which is not the driver's fault.
void blame_build_error(Blame *blame, Assignment job, const char *build_log);
void blame_untranslated(Blame *blame, Assignment job, const char *problem);

// Call it for every answer, a build error too.
void blame_note_answer(Blame *blame);

// Whether the job is of a case that the expectations list as crashing only sometimes. No rerun could trace
// such a crash, and it may spoil a process's memory for later jobs. So each job gets a new process.
bool needs_own_process(Assignment job);

// Whether the job is to run alone at its first try: it needs its own process, or it starts a segment of a
// case that has crashed or hung before, so that another failure needs no rerun.
bool blame_expects_failure(const Blame *blame, Assignment job);

// Call it when `alone` has been emptied and every job is answered.
void blame_end_round(Blame *blame);
