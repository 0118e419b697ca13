// One round trip of a batch, and what every engine asks of its output. The output starts as the first poison.
// Where that leaves a doubt, the trip is made again in the spare batch, under the second.
#pragma once

#include "common/opencl/batch.h"

enum { MOST_LAUNCHES = 8 };

typedef struct {
    Batch *batch; // It holds the input.
    Batch *spare; // It has the same kernels. Only the rerun needs it.
    size_t input_bytes;
    size_t output_bytes;  // With its guards.
    size_t scratch_bytes; // After the output. They are poisoned, and not fetched.
    bool input_is_sent;   // By the batch's last trip.
    size_t launch_count;
    Width widths[MOST_LAUNCHES];
    Launch launches[MOST_LAUNCHES];
    const uint8_t *output, *rerun_output; // Each is NULL until it has been asked for.
} RoundTrip;

void round_trip_add_launch(RoundTrip *trip, Width width, Launch launch);

// Queues it without waiting.
void round_trip_start(const RoundTrip *trip);

// Waits for the output of a trip that has started.
const uint8_t *round_trip_output(RoundTrip *trip);

// The output under the second poison. It is run at the first call, and lasts until the spare is used again.
const uint8_t *round_trip_rerun(RoundTrip *trip);

// These take the offset of a value in the output, and rerun the trip if they must.

// `may_vary` is for a result that may rightly differ from run to run, such as a sum in any order.
bool round_trip_is_unwritten(RoundTrip *trip, Format format, size_t offset, bool may_vary);
bool round_trip_is_intermittent(RoundTrip *trip, Format format, size_t offset);

// Whether the trip, or its rerun if there has been one, has written to this guard.
bool round_trip_is_overrun(RoundTrip *trip, size_t offset, size_t bytes);
