// What a halt ends. A case halts at a chunk when it crashes, hangs or fails to build there, alone. Its other
// segments are still judged where that is affordable, so that a known crash hides no wrong results.
//
//   The halt                  Ends its chunk and the later ones of
//   In a launch               Its segment
//   In a build                Every segment with the same program
//   The 8th crash, 2nd hang   The case. A hang counts as four crashes
//   HALT_NOT_RUN              The case. It is ulpgate giving up, and the only halt here that is not the
//   driver's
//
// Halts count in the order of their chunks, whatever the order in which they were found.
#pragma once

#include "common/plan/plan.h"

// Adds the halt to the case. Its reports show the earliest that is the driver's, with these texts.
void halt_case(const Plan *plan, PlannedGroup *planned, Width width, HaltedChunk at, const char *reason,
               const char *log);

// Adds it and sets no texts, as when a run is resumed.
void add_halt(Case *own, HaltedChunk at);

// Halts each unfinished case of the function that has not halted, as HALT_NOT_RUN.
void halt_function(const Plan *plan, uint32_t function, const char *reason);

bool has_halts(const PlannedGroup *planned);

// The task's widths that no halt has ended.
uint32_t widths_not_ended(const PlannedGroup *planned, Task task);

// Whether the case has halted in this way at this chunk, or at an earlier one whose halt ends this one.
bool has_halted_by(const PlannedGroup *planned, Width width, Halt halt, uint64_t ordinal);

#define FOR_EACH_HALT(at, own)                                                                         \
    for (const HaltedChunk *(at) = (own)->halts ? &g_array_index((own)->halts, HaltedChunk, 0) : NULL; \
         (at) && (at) < &g_array_index((own)->halts, HaltedChunk, (own)->halts->len); (at)++)
