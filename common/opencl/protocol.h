// What passes between the parent and a worker. Both are the same program, so structures travel as they are.
// Each of a worker's threads, a runner, has its own packet socket: orders go down it, and a reply comes back
// for each, in turn.
#pragma once

#include <stdatomic.h>

#include "common/catalog/engine.h"

#define WORKER_OPTION "--worker"

enum { MAX_JOBS = 256, PROBING_RUNNER = MAX_JOBS, MAX_MESSAGE_TEXT = 1 << 16 };

typedef enum { PHASE_IDLE, PHASE_STARTING, PHASE_BUILDING, PHASE_LAUNCHING } Phase;

// What a runner is waiting for in the driver, and since when, by g_get_monotonic_time.
typedef struct {
    _Alignas(64) _Atomic int64_t since;
    _Atomic Phase phase;
    _Atomic bool is_empty_launch;   // See empty_launch.h.
    _Atomic int64_t longest_launch; // In microseconds, since its last order was sent.
    _Atomic uint32_t builds;        // Since its process started.
} Activity;

// The start of the file that the parent shares with its workers. Listed inputs and trial sources follow it.
typedef struct {
    union {
        struct {
            Activity activities[MAX_JOBS + 1];
            _Atomic bool device_chosen;
            _Atomic bool device_screen_failed;
        };
        uint8_t largest_page[65536];
    };
    Settings settings; // On pages of their own, whatever their size: workers only read them.
} Shared;

_Static_assert(offsetof(Shared, settings) == 65536, "the settings start a page");

typedef enum { ORDER_RUN, ORDER_BUILD, ORDER_RUN_PLAIN } OrderKind;

// ORDER_BUILD tries a source that is in the shared file, with the options of the job's mode. For
// ORDER_RUN_PLAIN those bytes are plain_run.h's.
typedef struct {
    OrderKind kind;
    Job job;
    uint64_t source_offset, source_bytes;
    bool builds_anew; // The runner first lets go of the program that it used last.
} Order;

typedef enum {
    REPLY_DONE,        // The packed tallies of all widths follow, or the names of a trial build's kernels.
    REPLY_PART,        // Bytes that go before those of the next REPLY_DONE, which is too small for them all.
    REPLY_DEVICE,      // A DeviceInfo follows. A worker lists them, then REPLY_DONE, until one is chosen.
    REPLY_BUILD_ERROR, // The log follows.
    REPLY_NOT_TRANSLATED, // Why the translator gave no module follows.
    REPLY_NOTICE,         // Text for the user follows. It answers no order.
    REPLY_DRIVER_ERROR,   // Text follows, and the worker exits.
    REPLY_HARNESS_ERROR   // Likewise.
} ReplyKind;

typedef struct {
    ReplyKind kind;
    uint32_t size; // Of what follows.
    char text[MAX_MESSAGE_TEXT];
} Reply;

_Static_assert(sizeof(DeviceInfo) <= MAX_MESSAGE_TEXT, "a device fits in one reply");
