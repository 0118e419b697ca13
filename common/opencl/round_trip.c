#include "common/opencl/round_trip.h"

#include "common/check/packed.h"
#include "common/opencl/digests.h"

void round_trip_add_launch(RoundTrip *trip, Width width, Launch launch) {
    g_assert(trip->launch_count < MOST_LAUNCHES);
    trip->widths[trip->launch_count] = width;
    trip->launches[trip->launch_count++] = launch;
}

static void launch_all(const RoundTrip *trip, Batch *batch) {
    for (size_t i = 0; i < trip->launch_count; i++) {
        batch_launch(batch, trip->widths[i], trip->launches[i]);
    }
}

static void queue(const RoundTrip *trip, Batch *batch, size_t sent_bytes, uint8_t poison) {
    batch_begin(batch, sent_bytes, trip->output_bytes + trip->scratch_bytes, poison);
    launch_all(trip, batch);
    batch_fetch(batch, trip->output_bytes);
}

static size_t part_bytes_of(const RoundTrip *trip) {
    return trip->output_bytes / trip->launch_count;
}

static Digests digests_of(const RoundTrip *trip, uint64_t key) {
    return (Digests){trip->launch_count, part_bytes_of(trip), key};
}

// Waiting for a second read would leave the thread idle, so the parts that were needed last time come with
// the digests. Those take the place of the scratch space, which has then served.
static void queue_with_digests(const RoundTrip *trip, size_t sent_bytes) {
    Batch *batch = trip->batch;
    const Digests digests = digests_of(trip, digests_new_key());
    const uint32_t needed = batch_kernels(batch)->needed_parts;
    batch_begin(batch, sent_bytes, trip->output_bytes + MAX(trip->scratch_bytes, digests_bytes(digests)),
                FIRST_POISON);
    *batch_digest_state(batch) = (DigestState){digests.key, needed};
    launch_all(trip, batch);
    digests_queue(batch, digests);
    size_t first_adjacent = digests.parts; // From here on they come in one read with the digests.
    while (first_adjacent > 0 && (needed & ONLY(first_adjacent - 1))) {
        first_adjacent--;
    }
    for (size_t i = 0; i < first_adjacent; i++) {
        if (needed & ONLY(i)) {
            batch_fetch_range(batch, i * digests.part_bytes, digests.part_bytes);
        }
    }
    const size_t offset = first_adjacent * digests.part_bytes;
    batch_fetch_range(batch, offset, trip->output_bytes - offset + digests_bytes(digests));
}

void round_trip_start(const RoundTrip *trip) {
    const size_t sent_bytes = trip->input_is_sent ? 0 : trip->input_bytes;
    if (trip->wants_digests && digests_are_trusted(trip->batch, trip->launch_count, part_bytes_of(trip))) {
        queue_with_digests(trip, sent_bytes);
    } else {
        queue(trip, trip->batch, sent_bytes, FIRST_POISON);
    }
}

static void give_to_parts(RoundTrip *trip, uint32_t parts, const uint8_t *bytes) {
    for (size_t i = 0; i < trip->launch_count; i++) {
        if ((parts & ONLY(i)) && !trip->parts[i]) {
            trip->parts[i] = bytes;
        }
    }
}

// False if the device is wrong about the digests of a part that was read back.
static bool find_parts(RoundTrip *trip, DigestState state) {
    const Digests digests = digests_of(trip, state.key);
    const uint8_t *reported = trip->output + trip->output_bytes;
    // What the host has read is judged as it is, whatever the digests say.
    for (size_t i = 0; i < digests.parts; i++) {
        give_to_parts(trip, state.fetched_parts & ONLY(i), trip->output + i * digests.part_bytes);
    }
    uint32_t found = trip->likely_part ? digests_matching(digests, reported, trip->likely_part) : 0;
    give_to_parts(trip, found, trip->likely_part);
    uint32_t needed = 0;
    for (size_t i = digests.parts; i-- > 0;) {
        if (found & ONLY(i)) {
            continue;
        }
        if (!(state.fetched_parts & ONLY(i))) {
            batch_fetch_range(trip->batch, i * digests.part_bytes, digests.part_bytes);
        }
        const uint8_t *part = batch_wait(trip->batch) + i * digests.part_bytes;
        const uint32_t matching = digests_matching(digests, reported, part);
        if (!(matching & ONLY(i))) {
            return false;
        }
        give_to_parts(trip, matching, part);
        found |= matching;
        needed |= ONLY(i);
    }
    batch_kernels(trip->batch)->needed_parts = needed;
    return true;
}

static void wait_for_output(RoundTrip *trip) {
    if (trip->output) {
        return;
    }
    trip->output = batch_wait(trip->batch);
    const DigestState state = *batch_digest_state(trip->batch);
    if (state.key && !find_parts(trip, state)) {
        digests_distrust();
        memset(trip->parts, 0, sizeof trip->parts);
        batch_fetch(trip->batch, trip->output_bytes);
        batch_wait(trip->batch);
    }
}

const uint8_t *round_trip_output(RoundTrip *trip) {
    wait_for_output(trip);
    g_assert(!trip->parts[0]);
    return trip->output;
}

const uint8_t *round_trip_output_at(RoundTrip *trip, size_t offset) {
    wait_for_output(trip);
    if (!trip->parts[0]) {
        return trip->output + offset;
    }
    return trip->parts[offset / part_bytes_of(trip)] + offset % part_bytes_of(trip);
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
    const uint64_t first = value_in(round_trip_output_at(trip, offset), format, 0);
    if (first != poison_of(format, FIRST_POISON)) {
        return false;
    }
    const uint64_t second = value_in(round_trip_rerun(trip), format, offset);
    return may_vary ? second == poison_of(format, SECOND_POISON) : is_unwritten(format, first, second);
}

bool round_trip_is_intermittent(RoundTrip *trip, Format format, size_t offset) {
    const uint64_t first = value_in(round_trip_output_at(trip, offset), format, 0);
    const uint64_t second = value_in(round_trip_rerun(trip), format, offset);
    const bool is_poison_twice =
        first == poison_of(format, FIRST_POISON) && second == poison_of(format, SECOND_POISON);
    return first != second && !is_poison_twice;
}

bool round_trip_is_overrun(RoundTrip *trip, size_t offset, size_t bytes) {
    return is_overrun(round_trip_output_at(trip, offset), bytes, FIRST_POISON) ||
           (trip->rerun_output && is_overrun(trip->rerun_output + offset, bytes, SECOND_POISON));
}
