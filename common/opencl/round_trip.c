#include "common/opencl/round_trip.h"

#include "common/check/packed.h"

void round_trip_add_launch(RoundTrip *trip, Width width, Launch launch) {
    g_assert(trip->launch_count < MOST_LAUNCHES);
    trip->widths[trip->launch_count] = width;
    trip->launches[trip->launch_count++] = launch;
}

static void queue(const RoundTrip *trip, Batch *batch, size_t sent_bytes, uint8_t poison) {
    batch_begin(batch, sent_bytes, trip->output_bytes + trip->scratch_bytes, poison);
    for (size_t i = 0; i < trip->launch_count; i++) {
        batch_launch(batch, trip->widths[i], trip->launches[i]);
    }
    batch_fetch(batch, trip->output_bytes);
}

void round_trip_start(const RoundTrip *trip) {
    queue(trip, trip->batch, trip->input_is_sent ? 0 : trip->input_bytes, FIRST_POISON);
}

const uint8_t *round_trip_output(RoundTrip *trip) {
    if (!trip->output) {
        trip->output = batch_wait(trip->batch);
    }
    return trip->output;
}

const uint8_t *round_trip_rerun(RoundTrip *trip) {
    if (!trip->rerun_output) {
        const size_t bytes = trip->input_bytes;
        memcpy(batch_input(trip->spare, bytes), batch_input(trip->batch, bytes), bytes);
        queue(trip, trip->spare, bytes, SECOND_POISON);
        trip->rerun_output = batch_wait(trip->spare);
    }
    return trip->rerun_output;
}

static uint64_t value_in(const uint8_t *output, Format format, size_t offset) {
    return packed_at(format.bits, output + offset, 0);
}

bool round_trip_is_unwritten(RoundTrip *trip, Format format, size_t offset, bool may_vary) {
    const uint64_t first = value_in(round_trip_output(trip), format, offset);
    if (first != poison_of(format, FIRST_POISON)) {
        return false;
    }
    const uint64_t second = value_in(round_trip_rerun(trip), format, offset);
    return may_vary ? second == poison_of(format, SECOND_POISON) : is_unwritten(format, first, second);
}

bool round_trip_is_intermittent(RoundTrip *trip, Format format, size_t offset) {
    const uint64_t first = value_in(round_trip_output(trip), format, offset);
    const uint64_t second = value_in(round_trip_rerun(trip), format, offset);
    const bool is_poison_twice =
        first == poison_of(format, FIRST_POISON) && second == poison_of(format, SECOND_POISON);
    return first != second && !is_poison_twice;
}

bool round_trip_is_overrun(RoundTrip *trip, size_t offset, size_t bytes) {
    return is_overrun(round_trip_output(trip) + offset, bytes, FIRST_POISON) ||
           (trip->rerun_output && is_overrun(trip->rerun_output + offset, bytes, SECOND_POISON));
}
