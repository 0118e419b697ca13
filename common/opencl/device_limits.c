#include "common/opencl/device_limits.h"

// A thread has one batch on the device, one that it checks, and a spare for reruns.
enum { BATCHES_A_THREAD = 3 };

enum { FIRST_PIECE_TURNS = 8, MOST_ITEMS_A_UNIT = 1024, MOST_GROWTH = 8 };

// Watchdogs allow half a second or more. The rest is a margin, since some inputs take far longer than others.
#define PIECE_SECONDS 0.05

// Engines make smaller batches where the largest buffer is small. The spec lets it be a quarter of the
// memory.
uint64_t usable_allocation(uint64_t max_allocation, uint64_t global_memory) {
    const uint64_t unlimited =
        (uint64_t)BATCHES_A_THREAD * (MOST_BATCH_INPUT_BYTES + MOST_BATCH_OUTPUT_BYTES);
    const bool is_tight = global_memory > 0 && global_memory < unlimited;
    return is_tight ? MIN(max_allocation, global_memory / 4) : max_allocation;
}

static uint64_t thread_bytes(const Settings *settings, bool is_pinned) {
    const uint64_t largest = settings->device.capabilities.max_allocation;
    const uint64_t batch = MIN(MOST_BATCH_INPUT_BYTES, largest) + MIN(MOST_BATCH_OUTPUT_BYTES, largest);
    uint64_t bytes = BATCHES_A_THREAD * batch;
    if (is_pinned) { // A GPU that is built into a processor has one memory for both.
        bytes *= 2;
    }
    if (settings->screen == SCREEN_DEVICE) {
        bytes += MIN(MOST_WORKSPACE_BYTES, MAX(largest / 32, batch));
    }
    return MAX(bytes, 1);
}

// The other half is left to the driver, a display and other programs.
static uint64_t usable_bytes(const Settings *settings) {
    return settings->device.capabilities.global_memory / 2;
}

bool uses_pinned_memory(const Settings *settings) {
    return !is_cpu(&settings->device) && thread_bytes(settings, true) <= usable_bytes(settings);
}

uint32_t threads_that_fit(const Settings *settings, uint32_t wanted) {
    const uint64_t room = usable_bytes(settings) / thread_bytes(settings, uses_pinned_memory(settings));
    return (uint32_t)CLAMP(room, 1, wanted);
}

uint64_t first_piece_lanes(const Capabilities *capabilities) {
    return MAX(capabilities->compute_units, 1) * CLAMP(capabilities->max_work_group, 1, MOST_ITEMS_A_UNIT) *
           FIRST_PIECE_TURNS;
}

uint64_t next_piece_lanes(uint64_t lanes, double seconds) {
    if (seconds * MOST_GROWTH <= PIECE_SECONDS) {
        return lanes * MOST_GROWTH;
    }
    return MAX((uint64_t)((double)lanes * PIECE_SECONDS / seconds), 1);
}
