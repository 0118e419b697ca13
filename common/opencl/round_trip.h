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
    // The output has a part for each launch, all of one size. Parts that the device's digests show to be the
    // same as another, or as `likely_part`, are not read back. That may be NULL, and must outlast the trip.
    bool wants_digests;
    const uint8_t *likely_part;
    size_t launch_count;
    Width widths[MOST_LAUNCHES];
    Launch launches[MOST_LAUNCHES];
    // Private. Each is NULL until it has been asked for.
    const uint8_t *output, *rerun_output;
    const uint8_t *parts[MOST_LAUNCHES]; // Where the host has the bytes of each, in a trip with digests.
} RoundTrip;

void round_trip_add_launch(RoundTrip *trip, Width width, Launch launch);

// Queues it without waiting.
void round_trip_start(const RoundTrip *trip);

// These wait for a trip that has started. Only the second serves a trip with digests, and what it returns
// lasts to the end of the offset's part.
const uint8_t *round_trip_output(RoundTrip *trip);
const uint8_t *round_trip_output_at(RoundTrip *trip, size_t offset);

// The output under the second poison. It is run at the first call, and lasts until the spare is used again.
const uint8_t *round_trip_rerun(RoundTrip *trip);

// These take the offset of a value in the output, and rerun the trip if they must.

// `may_vary` is for a result that may rightly differ from run to run, such as a sum in any order.
bool round_trip_is_unwritten(RoundTrip *trip, Format format, size_t offset, bool may_vary);
bool round_trip_is_intermittent(RoundTrip *trip, Format format, size_t offset);

// Whether the trip, or its rerun if there has been one, has written to this guard.
bool round_trip_is_overrun(RoundTrip *trip, size_t offset, size_t bytes);
