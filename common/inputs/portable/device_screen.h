// What the host and the device screen agree on.
#pragma once

#include "common/inputs/portable/draw.h"

enum { REPORTED_WIDTHS = 6, GUARD_WORDS = 256, DEVICE_BLOCK_LANES = DRAW_ROW_LANES * DRAW_BLOCK_ROWS };

typedef struct {
    uint64_t place;
    uint64_t arguments[2];
    uint64_t results[REPORTED_WIDTHS];
} ReportedLane;

// The head of the report. The suspects follow it, in no order.
typedef struct {
    uint32_t suspects, screened, nontrivial, unused;
    ReportedLane audited[DEVICE_BLOCK_LANES];      // As they were before any was spoilt.
    uint32_t guards[REPORTED_WIDTHS][GUARD_WORDS]; // What follows each column of results.
} DeviceReport;

// Spoils one result in every few lanes of the audited block: by up to `reach` steps, in its sign or to NaN.
LANE uint64_t planted_result(Format format, uint32_t secret, uint32_t reach, uint64_t lane, uint64_t column,
                             uint64_t result) {
    const uint64_t word = random_word(secret, lane * REPORTED_WIDTHS + column);
    const uint64_t moved =
        (result + (uint64_t)between(word >> 16, -(int64_t)reach, reach)) & all_bits(format);
    const uint64_t kind = word % 128;
    return kind < 2    ? moved
           : kind == 2 ? result ^ sign_bit(format)
           : kind == 3 ? quiet_nan_bits(format)
                       : result;
}
