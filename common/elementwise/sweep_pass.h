// One pass of the device screen over a run of inputs, and the host's audit of it.
#pragma once

#include "common/elementwise/layout.h"
#include "common/inputs/portable/sweep.h"

typedef struct {
    const Job *job;
    const Stream *stream;
    Layout layout;
    uint64_t first_input, inputs;
    double limit;
    uint8_t poison;
    // Chosen by sweep_pass_run, and never shown to the screening kernel.
    uint32_t audited_lane, secret, reach;
} SweepPass;

typedef enum { SWEPT, TOO_MANY_SUSPECTS, UNTRUSTWORTHY } SweepOutcome;

typedef struct {
    SweepOutcome outcome;
    const char *complaint;     // If untrustworthy.
    const SweepReport *report; // In the batch's output.
} Swept;

// The pass has at least a block of inputs.
Swept sweep_pass_run(SweepPass *pass, Batch *batch);

static inline const SweptLane *swept_suspects(const SweepReport *report) {
    return (const SweptLane *)(report + 1);
}

static inline bool is_audited(const SweepPass *pass, const SweptLane *lane) {
    return lane->place - pass->audited_lane < BLOCK_LANES;
}
