// The device screen. It is built apart from the kernel under test, without that kernel's options.
// `work` holds the two arguments of at.s0 lanes, and then a column of results for each width, at.s1 bytes
// apart. FORMAT, RESULT, SECOND, COLUMNS, SCREEN and the cases of FAMILIES describe the function.
#include "common/inputs/portable/device_screen.h"
#include "reference/portable/expected.h"

#define FIRST_AT(lane) ((global RESULT *)work)[lane]
#define SECOND_AT(lane) ((global SECOND *)(work + (size_t)at.s0 * sizeof(RESULT)))[lane]
#define RESULT_AT(column, lane) \
    ((global RESULT *)(work + (size_t)at.s0 * (sizeof(RESULT) + sizeof(SECOND)) + (size_t)at.s1 * (column)))[lane]
#define WIDE(low, high) ((ulong)(high) << 32 | (low))

// A few work-items share a row, so that they hash its words once for many lanes. Neighbours share a family.
#define ITEMS_A_ROW 16
#define ITEMS_A_FAMILY (ITEMS_A_ROW * DRAW_BLOCK_ROWS / BLOCK_FAMILIES)
#define MAKE_BY(family) \
    _Pragma("unroll 1") for (uint i = item % ITEMS_A_ROW; i < DRAW_ROW_LANES; i += ITEMS_A_ROW) { \
        const Arguments made = family(FORMAT, draw_after(draw, i)); \
        firsts[row * (DRAW_ROW_LANES + 1) + i] = (RESULT)made.bits[0]; \
        seconds[row * (DRAW_ROW_LANES + 1) + i] = (SECOND)made.bits[1]; \
    }

// at.s2 and s3 are the stream's key, s4 and s5 its first block. A work-group makes a block, and transposes it
// in local memory so that its stores are contiguous.
kernel void make_inputs(global uchar *work, global uchar *report, uint8 at) {
    local RESULT firsts[DEVICE_BLOCK_LANES + DRAW_BLOCK_ROWS];
    local SECOND seconds[DEVICE_BLOCK_LANES + DRAW_BLOCK_ROWS];
    const uint size = (uint)get_local_size(0);
    const ulong key = WIDE(at.s2, at.s3);
    const uint first = (uint)get_group_id(0) * DEVICE_BLOCK_LANES;
    const ulong block = WIDE(at.s4, at.s5) + get_group_id(0);
    const bool transposed = is_transposed(key, block);
    // Where the device has halved the work-groups, half of them are left over.
    const uint items = first < at.s0 ? ITEMS_A_ROW * DRAW_BLOCK_ROWS : 0;
    for (uint item = (uint)get_local_id(0); item < items; item += size) {
        const uint row = item / ITEMS_A_FAMILY + item % ITEMS_A_FAMILY / ITEMS_A_ROW * BLOCK_FAMILIES;
        const Draw draw = row_draw(key, block, row, false);
        switch ((uint)row_slot(key, block, row)) { FAMILIES }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint lane = (uint)get_local_id(0); items > 0 && lane < DEVICE_BLOCK_LANES; lane += size) {
        const uint i = transposed ? lane % DRAW_BLOCK_ROWS * (DRAW_ROW_LANES + 1) + lane / DRAW_BLOCK_ROWS : lane + lane / DRAW_ROW_LANES;
        FIRST_AT(first + lane) = firsts[i];
        SECOND_AT(first + lane) = seconds[i];
    }
}

LANE void copy_lane(global uchar *work, uint8 at, uint lane, global ReportedLane *copy) {
    copy->place = lane;
    copy->arguments[0] = FIRST_AT(lane);
    copy->arguments[1] = SECOND_AT(lane);
    for (uint column = 0; column < COLUMNS; column++) {
        copy->results[column] = RESULT_AT(column, lane);
    }
}

// at.s2 is the audited block's first lane, s3 and s4 say how to spoil it. It copies the guards too, for the host to check.
kernel void plant_faults(global uchar *work, global DeviceReport *report, uint8 at) {
    const uint i = (uint)get_global_id(0);
    copy_lane(work, at, at.s2 + i, &report->audited[i]);
    for (uint column = 0; column < COLUMNS; column++) {
        RESULT_AT(column, at.s2 + i) = (RESULT)planted_result(FORMAT, at.s3, at.s4, i, column, RESULT_AT(column, at.s2 + i));
        if (i < GUARD_WORDS) {
            report->guards[column][i] = ((global const uint *)&RESULT_AT(column, at.s0))[i];
        }
    }
    if (i == 0) {
        report->suspects = report->screened = report->nontrivial = 0;
    }
}

// at.s2 and s3 are the bits of the limit, s4 the poison, s5 the room for suspects, s6 the lanes that count.
kernel void screen_results(global uchar *work, global DeviceReport *report, uint8 at) {
    const double limit = double_of(WIDE(at.s2, at.s3));
    const RESULT poison = (RESULT)WIDE(at.s4, at.s4);
    uint screened = 0;
    uint nontrivial = 0;
    for (uint lane = (uint)get_global_id(0); lane < at.s6; lane += (uint)get_global_size(0)) {
        const Arguments in = arguments_of(FIRST_AT(lane), SECOND_AT(lane), 0);
        const Expected expected = expected_of(FORMAT, truth_for(FORMAT, SCREEN(FORMAT, in)), SLACK, FREE_BITS);
        const RESULT first = RESULT_AT(0, lane);
        bool suspect = is_suspect(plain_error(FORMAT, expected, first), limit, first, poison);
        for (uint column = 1; column < COLUMNS; column++) {
            const RESULT got = RESULT_AT(column, lane);
            if (got != first) {
                suspect |= is_suspect(plain_error(FORMAT, expected, got), limit, got, poison);
            }
        }
        screened++;
        nontrivial += is_nontrivial(FORMAT, expected.nearest);
        if (suspect) {
            const uint slot = atomic_inc(&report->suspects);
            if (slot < at.s5) {
                copy_lane(work, at, lane, (global ReportedLane *)(report + 1) + slot);
            }
        }
    }
    atomic_add(&report->screened, screened);
    atomic_add(&report->nontrivial, nontrivial);
}
