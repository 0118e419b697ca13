// One pass of the device screen over a run of inputs, and the host's audit of it.
#pragma once

#include "common/engines/elementwise/layout.h"
#include "common/inputs/portable/device_screen.h"

typedef struct {
    const Job *job;
    const Stream *stream;
    Layout layout;
    uint64_t first_input, inputs;
    double limit;
    uint8_t poison;
    // Chosen by device_pass_run, and never shown to the screening kernel.
    uint32_t audited_lane, secret, reach;
    uint32_t overrun_widths; // Found by any run of the pass.
} DevicePass;

typedef enum { SCREENED, TOO_MANY_SUSPECTS, UNTRUSTWORTHY } PassOutcome;

typedef struct {
    PassOutcome outcome;
    const char *complaint;      // If untrustworthy.
    const DeviceReport *report; // In the batch's output.
} PassResult;

// The pass has at least a block of inputs.
PassResult device_pass_run(DevicePass *pass, Batch *batch);

static inline const ReportedLane *reported_suspects(const DeviceReport *report) {
    return (const ReportedLane *)(report + 1);
}

static inline bool is_audited(const DevicePass *pass, const ReportedLane *lane) {
    return lane->place - pass->audited_lane < BLOCK_LANES;
}
