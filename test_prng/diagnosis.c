#include "test_prng/diagnosis.h"

#include "reference/prng/leap.h"

// One launch samples the stream at SAMPLES evenly spaced steps, so two cover SAMPLES^2 steps: Shanks's baby
// and giant steps. A linear map is on its cycle after as many steps as it has bits.
enum { SAMPLES = 128, LEAD_IN = MAX_STATE_BITS };

typedef struct {
    Batch *batch;
    const Job *job;
    Width width;
    size_t lane;
    State start;
} Probe;

// State i is the device's after first + i * stride steps.
typedef struct {
    uint32_t first, stride;
    State states[SAMPLES];
} Samples;

static Samples sample(const Probe *probe, uint32_t first, uint32_t stride) {
    const Group group = probe->job->group;
    const uint32_t lanes = width_lanes(probe->width), streams = SAMPLES * lanes;
    g_autofree State *starts = g_new(State, streams);
    for (size_t i = 0; i < streams; i++) {
        starts[i] = probe->start;
    }
    const size_t bytes = states_bytes(group, streams);
    put_states(batch_input(probe->batch, bytes), group, starts, streams);
    batch_begin(probe->batch, bytes, bytes, FIRST_POISON);
    const Course course = {streams, .skipped = first, .more_skipped_per_item = stride};
    batch_launch(probe->batch, probe->width, generator_launch(probe->job, probe->width, course));
    batch_fetch(probe->batch, bytes);
    const uint8_t *output = batch_wait(probe->batch);
    Samples samples = {first, stride};
    for (size_t i = 0; i < SAMPLES; i++) {
        samples.states[i] = final_state(output, group, streams, i * lanes + probe->lane);
    }
    return samples;
}

typedef struct {
    uint32_t step; // 0 if the samples are right.
    uint32_t word;
} Departure;

static Departure first_departure(const Probe *probe, const Samples *samples) {
    State model = probe->start;
    uint32_t step = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        for (; step < samples->first + i * samples->stride; step++) {
            generator_next(generator_of(probe->job->group), &model);
        }
        for (uint32_t k = 0; k < MAX_STATE_WORDS; k++) {
            if (samples->states[i].words[k] != model.words[k]) {
                return (Departure){step, k};
            }
        }
    }
    return (Departure){0};
}

// 0 if it is long. Distances are tried in rising order.
static uint32_t short_period(const Samples *giant, const Samples *baby) {
    for (uint32_t i = LEAD_IN / SAMPLES; i < SAMPLES; i++) {
        for (uint32_t j = SAMPLES; j-- > 0;) {
            if (memcmp(&giant->states[i], &baby->states[j], sizeof(State)) == 0) {
                return giant->first + i * giant->stride - (baby->first + j);
            }
        }
    }
    return 0;
}

void append_diagnosis(GString *note, Batch *batch, const Job *job, Width width, size_t lane, State start) {
    const Probe probe = {batch, job, width, lane, start};
    const Samples giant = sample(&probe, SAMPLES, SAMPLES);
    // A wrong state may come right again, as in a short cycle, so the first steps are always looked at.
    Samples fine = sample(&probe, 1, 1);
    Departure departure = first_departure(&probe, &fine);
    const uint32_t later = departure.step ? 0 : first_departure(&probe, &giant).step;
    if (later) {
        fine = sample(&probe, later - SAMPLES + 1, 1);
        departure = first_departure(&probe, &fine);
    }
    if (!departure.step) {
        return;
    }
    g_string_append_printf(note, "; first differs at step %u in s[%u]", departure.step, departure.word);
    fine = sample(&probe, LEAD_IN, 1);
    const uint32_t period = short_period(&giant, &fine);
    if (period) {
        g_string_append_printf(note, "; period %u", period);
    }
}
