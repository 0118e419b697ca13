// Fits a run to the device's memory, and its launches to the watchdog of a display or mobile GPU. Neither
// changes what is tested, only how much of it is on the device at once.
#pragma once

#include "common/catalog/settings.h"

// What an engine may ask of one batch: the largest input and the largest output, and beside those the device
// screen's workspace, in one batch of each thread.
enum {
    MOST_BATCH_INPUT_BYTES = 10 << 20,
    MOST_BATCH_OUTPUT_BYTES = 26 << 20,
    MOST_WORKSPACE_BYTES = 384 << 20
};

// The largest buffer to ask for. It is less than the driver's own limit where even one thread would not fit.
uint64_t usable_allocation(uint64_t max_allocation, uint64_t global_memory);

// How many of the wanted threads the device has room for; at least one.
uint32_t threads_that_fit(const Settings *settings, uint32_t wanted);

// Whether each buffer has a twin in pinned host memory, through which copies are faster.
bool uses_pinned_memory(const Settings *settings);

// A launch that may take too long is made in pieces, and each is timed to find the size of the next. Sizes
// are in lanes. The first is a few turns of the whole device, which on a large GPU is more than any launch
// has.
uint64_t first_piece_lanes(const Capabilities *capabilities);
uint64_t next_piece_lanes(uint64_t lanes, double seconds);
