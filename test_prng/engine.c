#include "test_prng/engine.h"

#include "common/catalog/lacking.h"
#include "common/engines/compare/compare.h"
#include "test_prng/diagnosis.h"
#include "test_prng/explain.h"
#include "test_prng/kernels.h"
#include "test_prng/streams.h"

static const char *const forms[GENERATOR_FORMS + 1] = {
    [IN_PRIVATE] = "buffer",     [IN_GLOBAL] = "global",  [IN_LOCAL] = "local",
    [SEEDED] = "seeded",         [JUMPED] = "jump",       [LONG_JUMPED] = "long_jump",
    [PERSISTENT] = "persistent", [ONE_STREAM] = "stream", [TO_FLOAT] = "to_float",
    [TO_DOUBLE] = "to_double"};

static uint32_t widths(Group group) {
    const Recurrence *recurrence = generator_of(group)->recurrence;
    const bool exists =
        group.form == SEEDED ? recurrence->update != UPDATE_WEYL : !is_jumped(group) || has_jumps(recurrence);
    return exists ? ALL_WIDTHS : 0;
}

// Every width where the program is that of the buffer form, and otherwise one, which varies with the name.
static uint32_t quick_widths(Group group) {
    if (group.mode != MODE_STRICT) {
        return group.form == IN_PRIVATE ? ONLY(V1) : 0;
    }
    if (group.form == IN_PRIVATE || group.form == PERSISTENT || group.form == ONE_STREAM) {
        return ALL_WIDTHS;
    }
    const uint32_t program = is_jumped(group) ? JUMPED : group.form;
    return ONLY((g_str_hash(catalog_function(group.function)->name) % 97 + program) % WIDTH_COUNT);
}

static const char *lacking(Group group, const Settings *settings) {
    const Capabilities *capabilities = &settings->device.capabilities;
    const char *no_double = group.form == TO_DOUBLE ? type_lacking(TYPE_DOUBLE, capabilities) : NULL;
    return no_double ? no_double : type_lacking(cell_type(group), capabilities);
}

static uint32_t widths_on_device(Group group, const Settings *settings) {
    uint32_t possible = 0;
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        possible |= generator_local_size(group, settings, width) > 0 ? ONLY(width) : 0;
    }
    return possible;
}

static uint64_t level_inputs(Group group, Level level) {
    static const uint8_t plain[] = {20, 24, 32}, one_stream[] = {23, 32, 34}, others[] = {17, 22, 26};
    const bool long_run = group.form == ONE_STREAM && group.mode == MODE_STRICT;
    return UINT64_C(1) << (group.form == IN_PRIVATE ? plain : long_run ? one_stream : others)[level];
}

uint64_t generator_chunk_inputs(Group group, const Settings *settings) {
    return stream_calls(group) * items_that_fit(settings, ROW_LANES * GENERATOR_LOCAL_SIZE, ROW_LANES,
                                                output_rows(group) * cell_bytes(group));
}

// A level asks for whole chunks, since a driver may compile a kernel again for each local size.
static void add_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    Segment segment = {.widths = widths_on_device(group, settings),
                       .kind = INPUTS_AIMED,
                       .chunk_inputs = generator_chunk_inputs(group, settings),
                       .least_inputs = (uint32_t)(ROW_LANES * stream_calls(group))};
    segment.inputs = effort.inputs ? round_up(effort.inputs, segment.least_inputs)
                                   : round_up(level_inputs(group, effort.level), segment.chunk_inputs);
    if (effort.kind == INPUTS_AIMED && !effort.ranged && segment.widths) {
        g_array_append_val(segments, segment);
    }
}

static void put_input(void *context, void *input) {
    const Streams *streams = context;
    put_states(input, streams->job->group, streams->inputs, streams->count);
}

static void expect(void *streams, uint8_t *want) {
    streams_expect(streams, want);
}

static void add_launches(void *context, Width width, GArray *launches) {
    const Streams *streams = context;
    const Group group = streams->job->group;
    Course course = {.streams = streams->count,
                     .skipped = skipped_calls(group),
                     .prelude = group.form == LONG_JUMPED ? 2 : 1};
    // The persistent form makes its calls in launches of 1, 2, 4 and so on.
    for (; course.stored_before < STREAM_OUTPUTS; course.stored_before += course.stored) {
        course.stored = MIN(group.form == PERSISTENT ? course.stored_before + 1 : STREAM_OUTPUTS,
                            STREAM_OUTPUTS - course.stored_before);
        const Launch launch = generator_launch(streams->job, width, course);
        g_array_append_val(launches, launch);
    }
}

// A final state belongs to the stream's last call.
static uint64_t input_of(void *context, size_t value) {
    const Streams *streams = context;
    const Group group = streams->job->group;
    const size_t row = value / streams->count, words = generator_of(group)->recurrence->words;
    return value % streams->count * stream_calls(group) + skipped_calls(group) +
           (row < words ? STREAM_OUTPUTS - 1 : row - words);
}

static void describe(void *context, Batch *spare, Width width, size_t value, Finding *finding) {
    const Streams *streams = context;
    const Group group = streams->job->group;
    const Recurrence *recurrence = generator_of(group)->recurrence;
    const size_t row = value / streams->count, stream = value % streams->count;
    const State start = streams_start(streams, stream);
    const uint32_t call = (uint32_t)(finding->lane % stream_calls(group)) + 1;
    g_autoptr(GString) note = g_string_new(NULL);
    if (row < recurrence->words) {
        g_string_printf(note, "s[%zu] after step %u", row, call);
    } else {
        g_string_printf(note, "output %u", call);
        if (group.form == TO_FLOAT || group.form == TO_DOUBLE) {
            finding->got[0].type = finding->want[0].type = group.form == TO_FLOAT ? TYPE_FLOAT : TYPE_DOUBLE;
        }
    }
    if (is_jumped(group)) {
        g_string_append_printf(note, ", jump %u", stream_jumps(stream));
    }
    append_state(note, group, start);
    if (finding->rule == RULE_EXACT) {
        append_diagnosis(note, spare, streams->job, width, stream % width_lanes(width), start);
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
    // The stream's place in the launch, and for the seeded form its seed.
    finding->arguments[finding->arity++] = (Value){TYPE_UINT, stream};
    if (group.form == SEEDED) {
        finding->arguments[finding->arity++] = (Value){TYPE_ULONG, streams->inputs[stream].words[0]};
    }
}

static Comparison comparison_of(Streams *streams) {
    const Group group = streams->job->group;
    return (Comparison){streams,
                        states_bytes(group, streams->count),
                        output_rows(group) * streams->count,
                        cell_type(group),
                        put_input,
                        expect,
                        add_launches,
                        input_of,
                        describe};
}

static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    Streams streams = streams_of(job);
    const Comparison comparison = comparison_of(&streams);
    compare_chunk(&comparison, batch, spare, job, tallies);
    g_free(streams.inputs);
}

// Every row of streams starts as the one that failed.
static void describe_reproducer(Reproducer *reproducer, const Job *job, const Finding *finding) {
    const Group group = job->group;
    Streams streams = streams_of(job);
    const Comparison comparison = comparison_of(&streams);
    g_autofree uint8_t *input = compare_describe(&comparison, reproducer, job, finding);
    const size_t period = finding ? ROW_LANES : streams.count;
    const size_t first = finding ? finding->lane / stream_calls(group) / period * period : 0;
    for (size_t offset = 0; offset < comparison.input_bytes; offset += streams.count * cell_bytes(group)) {
        reproducer_add_tile(reproducer, (Tile){JOB_INPUT, offset, streams.count, cell_type(group)},
                            input + offset + first * cell_bytes(group), period);
    }
    g_free(streams.inputs);
}

const Engine generator_engine = {.forms = forms,
                                 .widths = widths,
                                 .quick_widths = quick_widths,
                                 .add_segments = add_segments,
                                 .write_kernels = generator_write_kernels,
                                 .write_prototype = generator_write_prototype,
                                 .finish = finish,
                                 .describe = describe_reproducer,
                                 .explain = generator_explain,
                                 .lacking = lacking};
