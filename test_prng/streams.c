#include "test_prng/streams.h"

#include "common/engines/compare/compare.h"
#include "reference/prng/leap.h"

// The leap of 2^exponent steps. Each is worked out once in a process.
static const Leap *leap_by(const Recurrence *recurrence, uint32_t exponent) {
    static GMutex lock;
    static GHashTable *tables;
    g_mutex_lock(&lock);
    if (!tables) {
        tables = g_hash_table_new(NULL, NULL);
    }
    GPtrArray *leaps = g_hash_table_lookup(tables, recurrence);
    if (!leaps) {
        leaps = g_ptr_array_new();
        g_hash_table_insert(tables, (void *)recurrence, leaps);
        g_ptr_array_add(leaps, g_new(Leap, 1));
        leap_of_one_step(recurrence, leaps->pdata[0]);
    }
    while (leaps->len <= exponent) {
        g_ptr_array_add(leaps, g_new(Leap, 1));
        leap_doubled(recurrence, leaps->pdata[leaps->len - 2], leaps->pdata[leaps->len - 1]);
    }
    const Leap *leap = leaps->pdata[exponent];
    g_mutex_unlock(&lock);
    return leap;
}

// A word at which a carry, a shift or a sign goes wrong: 2^k, a run of ones or a complement of one of those.
static uint64_t edge_word(uint32_t bits, uint64_t choice) {
    const uint64_t anywhere = (choice >> 8) % bits;
    const uint64_t places[] = {0, bits / 2 - 1, bits / 2, bits - 1, anywhere, anywhere};
    const uint64_t word = (UINT64_C(1) << places[(choice >> 16) % G_N_ELEMENTS(places)]) - (choice & 1);
    return choice & 2 ? ~word : choice & 4 ? 0 - word : word;
}

// Half the streams start anywhere. The others have edge words, or words that cancel when added or xored.
static State drawn_state(const Recurrence *recurrence, uint64_t key) {
    State state = {0};
    const uint64_t kind = random_word(key, 0) % 8;
    uint64_t any_bit = 0;
    for (uint32_t k = 0; k < recurrence->words; k++) {
        const uint64_t choice = random_word(key, 2 * k + 1), anything = random_word(key, 2 * k + 2);
        const uint64_t edge = edge_word(recurrence->bits, choice);
        const uint64_t earlier = state.words[k ? (choice >> 32) % k : 0];
        uint64_t word = anything;
        if (kind < 2 || (kind == 2 && choice >> 63)) {
            // SplitMix64 scrambles the sum, so that is put at an edge too.
            word = recurrence->update == UPDATE_WEYL && kind == 1 ? edge - GOLDEN_STEP : edge;
        } else if (kind == 3 && k > 0) {
            word = choice >> 63 ? edge - earlier : edge ^ earlier;
        }
        any_bit |= state.words[k] = word & word_mask(recurrence);
    }
    state.words[0] |= !any_bit && recurrence->update != UPDATE_WEYL; // A linear state must not be zero.
    return state;
}

// Each piece starts where the one before it must end.
static void cut_one_stream(const Streams *streams, uint64_t key) {
    const Recurrence *recurrence = generator_of(streams->job->group)->recurrence;
    State state = seeded_state(recurrence, key);
    for (uint64_t left = job_first_input(streams->job); left; left &= left - 1) {
        state = leap_from(recurrence, leap_by(recurrence, (uint32_t)__builtin_ctzll(left)), state);
    }
    const Leap *skipped = leap_by(recurrence, PIECE_SKIP_EXPONENT);
    const Leap *stored = leap_by(recurrence, STREAM_OUTPUTS_EXPONENT);
    for (uint32_t i = 0; i < streams->count; i++) {
        streams->inputs[i] = state;
        state = leap_from(recurrence, stored, leap_from(recurrence, skipped, state));
    }
}

Streams streams_of(const Job *job) {
    const Group group = job->group;
    const uint32_t calls = stream_calls(group);
    Streams streams = {job, (uint32_t)(round_up(job_inputs(job), ROW_LANES * calls) / calls)};
    streams.inputs = g_new(State, streams.count);
    const uint64_t key = stream_key(job->segment.seed, catalog_function(group.function)->name, group.type,
                                    form_name(group), job->segment.number);
    if (group.form == ONE_STREAM) {
        cut_one_stream(&streams, key);
        return streams;
    }
    const Recurrence *drawn = (group.form == SEEDED ? &splitmix64 : generator_of(group))->recurrence;
    for (uint32_t i = 0; i < streams.count; i++) {
        // In one row of 16, every lane has the same state.
        const uint64_t number = job_first_input(job) / calls + i;
        const uint64_t alike = number / ROW_LANES % 16 == 15 ? number % ROW_LANES : 0;
        streams.inputs[i] = drawn_state(drawn, random_word(key, number - alike));
    }
    // The state that published tests start from comes first, so that a report can be held against them.
    if (job->chunk == 0) {
        for (uint32_t k = 0; k < drawn->words; k++) {
            streams.inputs[0].words[k] = k + 1;
        }
    }
    return streams;
}

State streams_start(const Streams *streams, size_t stream) {
    const Group group = streams->job->group;
    const State input = streams->inputs[stream];
    return group.form == SEEDED ? seeded_state(generator_of(group)->recurrence, input.words[0]) : input;
}

State chunk_start(Job job, size_t stream) {
    job.segment.chunk_inputs = generator_chunk_inputs(job.group, job.settings);
    const Streams streams = streams_of(&job);
    const State start = streams_start(&streams, stream);
    g_free(streams.inputs);
    return start;
}

static const Leap *jump_of(Group group) {
    const Recurrence *recurrence = generator_of(group)->recurrence;
    return leap_by(recurrence, jump_exponent(recurrence, group.form == JUMPED ? JUMP : LONG_JUMP));
}

State jumped_state(Group group, State state) {
    return leap_from(generator_of(group)->recurrence, jump_of(group), state);
}

void append_state(GString *text, Group group, State state) {
    for (uint32_t k = 0; k < generator_of(group)->recurrence->words; k++) {
        g_string_append_printf(text, "%s0x%" G_GINT64_MODIFIER "x", k ? "," : " from ", state.words[k]);
    }
}

static StateRow row_before_stored_calls(const Streams *streams, size_t first) {
    const Group group = streams->job->group;
    const Recurrence *recurrence = generator_of(group)->recurrence;
    const uint32_t leaps = is_jumped(group) ? stream_jumps(first) : group.form == ONE_STREAM;
    const Leap *leap = is_jumped(group) ? jump_of(group)
                       : leaps          ? leap_by(recurrence, PIECE_SKIP_EXPONENT)
                                        : NULL;
    StateRow row;
    for (size_t lane = 0; lane < ROW_LANES; lane++) {
        State state = streams_start(streams, first + lane);
        for (uint32_t i = 0; i < leaps; i++) {
            state = leap_from(recurrence, leap, state);
        }
        set_state(&row, lane, state);
    }
    return row;
}

LANE void store_cells(void *restrict cells, size_t bytes, size_t first, const uint64_t *restrict values) {
    if (bytes == sizeof(uint64_t)) {
        memcpy((uint64_t *)cells + first, values, ROW_LANES * bytes);
        return;
    }
    for (size_t lane = 0; lane < ROW_LANES; lane++) {
        ((uint32_t *)cells)[first + lane] = (uint32_t)values[lane];
    }
}

VECTORISED void streams_expect(const Streams *streams, uint8_t *want) {
    const Group group = streams->job->group;
    const Generator *generator = generator_of(group);
    const size_t words = generator->recurrence->words, bytes = cell_bytes(group);
    for (size_t first = 0; first < streams->count; first += ROW_LANES) {
        StateRow row = row_before_stored_calls(streams, first);
        for (size_t call = 0; call < STREAM_OUTPUTS; call++) {
            uint64_t outputs[ROW_LANES];
            generator_next_row(generator, &row, outputs);
            if (group.form == TO_FLOAT || group.form == TO_DOUBLE) {
                to_unit_interval(generator->recurrence, group.form == TO_FLOAT ? FLOAT_FORMAT : DOUBLE_FORMAT,
                                 outputs);
            }
            store_cells(want, bytes, (words + call) * streams->count + first, outputs);
        }
        for (size_t k = 0; k < words; k++) {
            store_cells(want, bytes, k * streams->count + first, row.words[k]);
        }
    }
}
