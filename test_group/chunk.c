#include "test_group/chunk.h"

#include "common/catalog/group_rules.h"
#include "common/check/packed.h"
#include "common/engines/compare/rule_failures.h"
#include "common/opencl/reproducer.h"
#include "common/opencl/round_trip.h"
#include "common/text/value_text.h"
#include "test_group/engine.h"
#include "test_group/inputs.h"

// One width of a job. group.cl tells how the buffers are laid out.
typedef struct {
    Job job;
    Collective collective;
    Rules rules;
    Type result_type;
    Format format, result_format;
    uint32_t items, lanes, result_lanes;
    size_t controls_offset, input_bytes, sizes_offset, output_bytes;
    const uint8_t *input;
    // The call that was last looked at.
    CollectiveCall call;
    bool *active;
    uint64_t *values;
    int32_t *indices;
    CollectiveResult *results;
} CollectiveChunk;

// A failure's arguments. With them, what was due can be found again without the device.
enum { LOCAL_ID, GROUP_SIZE, MAX_GROUP_SIZE };

static CollectiveChunk chunk_of(const Job *job, Width width) {
    CollectiveChunk chunk = {*job, group_function(job->group.function)->collective,
                             group_rules(job->group, job->settings)};
    chunk.job.widths = ONLY(width);
    chunk.result_type = collective_result_type(chunk.collective, job->group.type);
    chunk.format = type_format(job->group.type);
    chunk.result_format = type_format(chunk.result_type);
    chunk.items = (uint32_t)job_inputs(job);
    chunk.lanes = width_lanes(width);
    chunk.result_lanes = collective_result_lanes(chunk.collective, chunk.lanes);
    chunk.controls_offset = round_up(format_bytes(chunk.format) * chunk.lanes * chunk.items, 16);
    chunk.input_bytes = chunk.controls_offset + chunk.items * sizeof(uint32_t);
    chunk.sizes_offset = round_up(format_bytes(chunk.result_format) * chunk.result_lanes * chunk.items, 16);
    chunk.output_bytes = chunk.sizes_offset + chunk.items * sizeof(uint32_t);
    const size_t most = job->segment.local_size;
    chunk.active = g_new(bool, most);
    chunk.values = g_new(uint64_t, most * chunk.lanes);
    chunk.indices = g_new(int32_t, most);
    chunk.results = g_new(CollectiveResult, most * chunk.result_lanes);
    return chunk;
}

static void chunk_clear(CollectiveChunk *chunk) {
    g_free(chunk->active);
    g_free(chunk->values);
    g_free(chunk->indices);
    g_free(chunk->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CollectiveChunk, chunk_clear)

static void put_input(CollectiveChunk *chunk, uint8_t *input) {
    const Job *job = &chunk->job;
    const uint64_t key = stream_key(job->segment.seed, catalog_function(job->group.function)->name,
                                    job->group.type, form_name(job->group), job->segment.number);
    chunk->input = memset(input, 0, chunk->controls_offset);
    for (uint32_t first = 0; first < chunk->items; first += job->segment.local_size) {
        const CollectiveInputs inputs = {chunk->collective, chunk->format,
                                         random_word(key, job_first_input(job) + first),
                                         MIN(job->segment.local_size, chunk->items - first), chunk->lanes};
        make_group_inputs(&inputs, (uint32_t *)(input + chunk->controls_offset) + first,
                          input + format_bytes(chunk->format) * chunk->lanes * first);
    }
}

static Launch launch_of(const CollectiveChunk *chunk) {
    return (Launch){chunk->items,
                    chunk->job.segment.local_size,
                    {chunk->job.group.function, chunk->items, (uint32_t)chunk->controls_offset,
                     (uint32_t)chunk->sizes_offset},
                    .is_ragged = chunk->items % chunk->job.segment.local_size != 0};
}

// Finds the arguments that kernels.c gives the group at this place, and what is due for them.
static void look_at_call(CollectiveChunk *chunk, uint32_t first, uint32_t size, uint32_t max_size) {
    const uint32_t *controls = (const uint32_t *)(chunk->input + chunk->controls_offset) + first;
    const CollectiveKind kind = chunk->collective.kind;
    const uint32_t common = controls[0] >> 1;
    int32_t common_index = (int32_t)(common % size);
    if (kind == ROTATE) {
        common_index = (int32_t)(common % (3 * max_size)) - (int32_t)max_size;
    } else if (has_constant_id(chunk->job.group, chunk->job.settings)) {
        common_index = (1 << MIN(g_bit_storage(common % size + 1) - 1, 7)) - 1;
    }
    for (uint32_t id = 0; id < size; id++) {
        const size_t place = first + (kind == INVERSE_BALLOT ? 0 : id);
        chunk->active[id] = chunk->job.group.form != DIVERGENT || controls[id] & 1;
        chunk->indices[id] =
            takes_index(kind) && has_own_index(kind) ? (int32_t)((controls[id] >> 1) % size) : common_index;
        for (uint32_t lane = 0; lane < chunk->lanes; lane++) {
            chunk->values[id * chunk->lanes + lane] =
                packed_at(chunk->format.bits, chunk->input, place * chunk->lanes + lane);
        }
    }
    chunk->call =
        (CollectiveCall){chunk->format, &chunk->rules, chunk->lanes,
                         size,          max_size,      1U << (common >> 16) % MIN(g_bit_storage(max_size), 8),
                         chunk->active, chunk->values, chunk->indices};
    collective_results(chunk->collective, &chunk->call, chunk->results);
}

static void describe_call(const CollectiveChunk *chunk, uint32_t id, uint32_t lane, Finding *finding) {
    const CollectiveCall *call = &chunk->call;
    const CollectiveResult *result = &chunk->results[id * chunk->result_lanes + lane];
    finding->arity = MAX_ARGUMENTS;
    finding->arguments[LOCAL_ID] = (Value){TYPE_UINT, id};
    finding->arguments[GROUP_SIZE] = (Value){TYPE_UINT, call->size};
    finding->arguments[MAX_GROUP_SIZE] = (Value){TYPE_UINT, call->max_size};
    finding->want[0] = (Value){chunk->result_type, result->bits};
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "work-item %u of a group of %u", id, call->size);
    if (chunk->result_lanes > 1) {
        g_string_append_printf(note, ", lane %u", lane);
    }
    if (takes_index(chunk->collective.kind)) {
        g_string_append_printf(note, ", second argument %d", call->indices[id]);
    }
    if (chunk->collective.clustered) {
        g_string_append_printf(note, ", clusters of %u", call->cluster_size);
    }
    if (result->bound > 0) {
        g_string_append_printf(note, ", where no order is off by more than %.3g", result->bound);
    }
    // Only a fold or a move depends on the values of the others.
    const bool own_alone = chunk->collective.kind >= INVERSE_BALLOT;
    const uint32_t count = own_alone ? BALLOT_LANES : call->size;
    for (uint32_t i = 0; i < count && note->len < NOTE_SIZE / 2; i++) {
        const Value value = {
            chunk->job.group.type,
            call->values[own_alone ? id * BALLOT_LANES + i : i * call->lanes + lane % call->lanes]};
        g_string_append_printf(note, "%s%s", i ? ", " : "; the values are ",
                               own_alone         ? value_bits_text(value).text
                               : call->active[i] ? value_exact_text(value).text
                                                 : "-");
        g_string_append(note, note->len >= NOTE_SIZE / 2 && i + 1 < count ? ", ..." : "");
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
}

// Returns whether any lane of the work-item's result is judged.
static bool judge_item(const CollectiveChunk *chunk, RoundTrip *trip, uint32_t first, uint32_t id,
                       RuleFailures *failures) {
    const Format format = chunk->result_format;
    bool is_judged = false;
    for (uint32_t lane = 0; lane < chunk->result_lanes; lane++) {
        const CollectiveResult *result = &chunk->results[id * chunk->result_lanes + lane];
        if (result->demand == ANYTHING) {
            continue;
        }
        is_judged = true;
        const size_t at = (size_t)(first + id) * chunk->result_lanes + lane;
        const size_t offset = at * format_bytes(format);
        const uint64_t got = packed_at(format.bits, round_trip_output(trip), at);
        const bool may_vary = result->bound > 0;
        Rule rule = may_vary ? RULE_ABSOLUTE_BUDGET : RULE_EXACT;
        if (round_trip_is_unwritten(trip, format, offset, may_vary)) {
            rule = RULE_UNWRITTEN;
        } else if (result_permits(result, format, got)) {
            continue;
        }
        rule_failures_digest(failures, &chunk->job, first + id, rule, lane, got);
        Finding *example = rule_failures_count(failures, &chunk->job, first + id, rule);
        if (example) {
            example->intermittent = round_trip_is_intermittent(trip, format, offset);
            example->output_count = 1;
            example->got[0] = (Value){chunk->result_type, got};
            describe_call(chunk, id, lane, example);
        }
        break;
    }
    return is_judged;
}

// Whether a group starts at this place, and each of its work-items has reported the same sizes.
static bool is_whole_group(const CollectiveChunk *chunk, const uint32_t *sizes, uint32_t first) {
    const uint32_t size = sizes[first] & 0xffff;
    return size > 0 && size <= sizes[first] >> 16 &&
           size <= MIN(chunk->job.segment.local_size, chunk->items - first) &&
           memcmp(&sizes[first], &sizes[first + 1], (size - 1) * sizeof *sizes) == 0;
}

static void count_broken_group(const CollectiveChunk *chunk, RoundTrip *trip, uint32_t first,
                               RuleFailures *failures) {
    rule_failures_digest(failures, &chunk->job, first, RULE_UNWRITTEN, 0, 0);
    Finding *example = rule_failures_count(failures, &chunk->job, first, RULE_UNWRITTEN);
    if (example) {
        example->intermittent =
            is_whole_group(chunk, (const uint32_t *)(round_trip_rerun(trip) + chunk->sizes_offset), first);
        g_snprintf(example->note, sizeof example->note,
                   "place %u, where the work-items' ids and sizes do not make up a group", first);
    }
}

static void judge_chunk(CollectiveChunk *chunk, RoundTrip *trip, Tally *tally) {
    const uint32_t *sizes = (const uint32_t *)(round_trip_output(trip) + chunk->sizes_offset);
    RuleFailures failures = {0};
    uint32_t first = 0;
    while (first < chunk->items) {
        if (!is_whole_group(chunk, sizes, first)) {
            count_broken_group(chunk, trip, first, &failures);
            tally->inputs++;
            first++;
            continue;
        }
        const uint32_t size = sizes[first] & 0xffff;
        look_at_call(chunk, first, size, sizes[first] >> 16);
        for (uint32_t id = 0; id < size; id++) {
            tally->inputs += judge_item(chunk, trip, first, id, &failures);
        }
        first += size;
    }
    if (round_trip_is_overrun(trip, chunk->output_bytes, GUARD_BYTES)) {
        rule_failures_count(&failures, &chunk->job, chunk->items - 1, RULE_OVERRUN);
    }
    rule_failures_tally(&failures, tally);
}

void finish_group_chunk(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    FOR_EACH_WIDTH (width, job->widths) {
        g_auto(CollectiveChunk) chunk = chunk_of(job, width);
        put_input(&chunk, batch_input(batch, chunk.input_bytes));
        job_digest_inputs(&chunk.job, chunk.input, chunk.input_bytes, tallies);
        RoundTrip trip = {batch, spare, chunk.input_bytes, chunk.output_bytes + GUARD_BYTES};
        round_trip_add_launch(&trip, width, launch_of(&chunk));
        round_trip_start(&trip);
        judge_chunk(&chunk, &trip, &tallies[width]);
    }
    job_mark_tallies(job, tallies);
}

// From permitted bits toward `end`, which is not tried: the last that are permitted.
static uint64_t last_permitted(const CollectiveResult *result, Format format, uint64_t bits, uint64_t end) {
    for (int64_t half = 0; (half = (int64_t)(end - bits) / 2) != 0;) {
        const uint64_t middle = bits + (uint64_t)half;
        *(result_permits(result, format, middle) ? &bits : &end) = middle;
    }
    return bits;
}

// Of each sign, what is permitted lies around the right result or around zero.
static void add_check(Reproducer *reproducer, const CollectiveChunk *chunk, size_t at,
                      const CollectiveResult *result) {
    const Format format = chunk->result_format;
    Check *check = reproducer_add_check(reproducer, JOB_OUTPUT, at * format_bytes(format),
                                        (Value){chunk->result_type, result->bits});
    for (uint32_t i = 0; i < 4; i++) {
        const uint64_t sign = i & 1 ? sign_bit(format) : 0,
                       bits = sign | (i & 2 ? 0 : magnitude_bits(format, result->bits));
        if (result_permits(result, format, bits)) {
            const Span span = {last_permitted(result, format, bits, sign - 1),
                               last_permitted(result, format, bits, sign + sign_bit(format))};
            g_array_append_vals(check->permitted, &span,
                                span.least != result->bits || span.most != result->bits);
        }
    }
}

void describe_group_chunk(Reproducer *reproducer, const Job *job, const Finding *finding) {
    g_auto(CollectiveChunk) chunk = chunk_of(job, first_width(job->widths));
    g_autofree uint8_t *input = g_malloc(chunk.input_bytes);
    put_input(&chunk, input);
    const Launch launch = launch_of(&chunk);
    g_array_append_val(reproducer->launches, launch);
    reproducer_add_job_buffers(reproducer, chunk.input_bytes, chunk.output_bytes + GUARD_BYTES);
    // Only the group that failed keeps its inputs.
    const bool has_call = finding && finding->arity;
    const uint32_t id = has_call ? (uint32_t)finding->arguments[LOCAL_ID].bits : 0;
    const uint32_t first = has_call ? (uint32_t)finding->lane - id : 0;
    const size_t size = has_call ? finding->arguments[GROUP_SIZE].bits : chunk.items;
    const size_t values_at = format_bytes(chunk.format) * chunk.lanes * first,
                 controls_at = chunk.controls_offset + first * sizeof(uint32_t);
    reproducer_add_tile(reproducer, (Tile){JOB_INPUT, values_at, size * chunk.lanes, job->group.type},
                        input + values_at, size * chunk.lanes);
    reproducer_add_tile(reproducer, (Tile){JOB_INPUT, controls_at, size, TYPE_UINT}, input + controls_at,
                        size);
    if (has_call) {
        look_at_call(&chunk, first, (uint32_t)size, (uint32_t)finding->arguments[MAX_GROUP_SIZE].bits);
        for (uint32_t lane = 0; lane < chunk.result_lanes; lane++) {
            const CollectiveResult *result = &chunk.results[id * chunk.result_lanes + lane];
            add_check(reproducer, &chunk, finding->lane * chunk.result_lanes + lane, result);
            // An unwritten result must not pass for a right one.
            if (result_permits(result, chunk.result_format, poison_of(chunk.result_format, FIRST_POISON))) {
                reproducer->poison = result->demand == NOT_ZERO ? 0 : SECOND_POISON;
            }
        }
    } else if (finding && finding->rule == RULE_OVERRUN) {
        reproducer_add_guard(reproducer, chunk.output_bytes);
    } else if (finding) { // The place must be given a size that a group can have.
        Check *check = reproducer_add_check(reproducer, JOB_OUTPUT,
                                            chunk.sizes_offset + finding->lane * sizeof(uint32_t),
                                            (Value){TYPE_USHORT, 1});
        g_array_index(check->permitted, Span, 0).most = job->segment.local_size;
    }
}
