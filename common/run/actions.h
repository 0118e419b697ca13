// What the supervisor wants done. It does no I/O itself: loop.c carries these out, in order.
#pragma once

#include "common/run/schedule.h"

// Workers are numbered from 0. The one after the last is the hang probe's.
enum { MOST_WORKERS = 8, PROBE_WORKER = MOST_WORKERS };

typedef enum {
    ACTION_START_WORKER, // With `runner_count` runners, whose activities start at `first_runner`.
    ACTION_SEND_JOB,     // To `runner`, counted within the worker.
    ACTION_STOP_WORKER,  // Nothing more may be heard from it until it is started again.
    ACTION_SAVE_EVENTS,  // It comes first, so that a kill cannot make a run forget a failure.
    ACTION_NOTE_GROUP    // Its tallies, halts or progress have changed.
} ActionKind;

typedef struct {
    ActionKind kind;
    size_t worker, runner, first_runner, runner_count;
    Assignment assignment; // What the job is, or only the group.
    Job job;
} Action;

static inline void add_action(GArray *actions, Action action) {
    g_array_append_val(actions, action);
}
