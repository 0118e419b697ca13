// A runner's line to the parent. Each function acts for the calling thread.
#pragma once

#include "common/opencl/protocol.h"

void link_open(int socket, Shared *shared, Activity *activity);
Shared *link_shared(void);

void link_reply(ReplyKind kind, const void *body, size_t size);
void link_reply_text(ReplyKind kind, const char *text);

// REPLY_DONE, after as many of REPLY_PART as it takes.
void link_reply_bytes(const uint8_t *bytes, size_t count);

// Says why the worker cannot go on, and ends it.
_Noreturn void link_abandon(ReplyKind kind, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Starts the timeout, or stops it with PHASE_IDLE. That also undoes a driver's changes to the rounding and
// flushing modes of the thread. Returns the phase that it leaves.
Phase link_enter(Phase phase);

// PHASE_LAUNCHING, for what empty_launch.h describes.
void link_enter_empty_launch(void);

// Whether this runner only looks for a hang. Its results are not judged.
bool link_is_probing(void);

void link_count_build(void);

// As in "in a build".
const char *phase_text(Phase phase);
