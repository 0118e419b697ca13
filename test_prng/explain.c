#include "test_prng/explain.h"

#include "common/check/packed.h"
#include "common/explain/plain_source.h"
#include "common/opencl/source.h"
#include "test_prng/kernels.h"
#include "test_prng/streams.h"

// What plain.cl runs. Every lane and work-item starts from the same state.
typedef struct {
    Group group;
    Width width;
    State start;
    uint32_t jumps, calls, work_items;
    uint32_t extra_jumps; // 1 if every second work-item makes one more, and is then not judged.
} PlainStream;

static uint64_t right_output(const PlainStream *stream) {
    const Generator *generator = generator_of(stream->group);
    State state = stream->start;
    for (uint32_t i = 0; i < stream->jumps; i++) {
        state = jumped_state(stream->group, state);
    }
    uint64_t output = 0;
    for (uint32_t call = 0; call < stream->calls; call++) {
        output = generator_next(generator, &state);
    }
    return output;
}

static Reproducer *reproducer_of(const Settings *settings, const PlainStream *stream) {
    const Group group = stream->group;
    const char *jumps = kept_format(stream->extra_jumps ? "%u + i %% 2" : "%u", stream->jumps);
    g_autofree char *text = generator_plain_kernel(
        &(Job){group, .widths = ONLY(stream->width), .settings = settings}, jumps, stream->calls);
    Reproducer *reproducer = reproducer_new(plain_source(group, settings, text), "test", group, settings);
    const size_t places = width_lanes(stream->width == V3 ? V4 : stream->width),
                 bytes = format_bytes(type_format(group.type));
    const size_t count = generator_of(group)->recurrence->words * places;
    uint64_t packed[MAX_STATE_WORDS * MAX_LANES];
    for (size_t i = 0; i < count; i++) {
        store_packed(type_format(group.type).bits, packed, i, stream->start.words[i / places]);
    }
    reproducer_add_tile(reproducer,
                        (Tile){reproducer_add_buffer(reproducer, (KernelBuffer){"state", count * bytes}), 0,
                               count, group.type},
                        packed, count);
    const uint32_t out =
        reproducer_add_buffer(reproducer, (KernelBuffer){"out", stream->work_items * places * bytes, true});
    const size_t items_apart = stream->extra_jumps ? 2 : 1;
    for (size_t lane = 0; lane < width_lanes(stream->width); lane++) {
        Check *check =
            reproducer_add_check(reproducer, out, lane * bytes, (Value){group.type, right_output(stream)});
        check->count = (stream->work_items + items_apart - 1) / items_apart;
        check->stride = items_apart * places * bytes;
    }
    const Launch launch = {stream->work_items, stream->work_items};
    g_array_append_val(reproducer->launches, launch);
    return reproducer;
}

// The smallest so far that is wrong, and its first wrong output.
typedef struct {
    Trials *trials;
    PlainStream stream;
    Showing showing; // Until one is wrong, that of the last.
    uint64_t got;
} Smallest;

static Showing adopt(Smallest *smallest, PlainStream stream) {
    g_autoptr(Reproducer) reproducer = reproducer_of(smallest->trials->settings, &stream);
    g_autofree uint8_t *contents = smallest->trials->run(smallest->trials, reproducer);
    const uint32_t lanes = width_lanes(stream.width);
    if (contents) {
        for (size_t i = 0; i < lanes * g_array_index(reproducer->checks, Check, 0).count; i++) {
            const Check *check = &g_array_index(reproducer->checks, Check, i % lanes);
            const uint64_t got = value_at(contents + reproducer_offset(reproducer, check->buffer) +
                                              check->offset + i / lanes * check->stride,
                                          type_format(stream.group.type));
            if (got != check->want.bits) {
                *smallest = (Smallest){smallest->trials, stream, WRONG, got};
                return WRONG;
            }
        }
    }
    return contents ? RIGHT : UNSETTLED;
}

// The stream that failed, up to the call that did. A wrong final state shows in the calls after it.
static void find_start(Smallest *smallest, const Unexplained *unexplained) {
    const Finding *finding = unexplained->fault->example;
    const Job job = {unexplained->group,
                     {.inputs = UINT64_MAX, .seed = finding->seed},
                     .chunk = finding->chunk / SEGMENT_NUMBERS,
                     .settings = smallest->trials->settings};
    const size_t number = finding->lane / stream_calls(job.group);
    PlainStream stream = {job.group,
                          unexplained->width,
                          chunk_start(job, number),
                          is_jumped(job.group) ? stream_jumps(number) : 0,
                          (uint32_t)(finding->lane % stream_calls(job.group)) + 1,
                          1};
    stream.group.form = is_jumped(job.group) ? job.group.form : IN_PRIVATE;
    const uint32_t calls = stream.calls;
    for (uint32_t step = 0; step < 2 * MAX_STATE_WORDS && smallest->showing != WRONG; step++) {
        stream.calls = calls + step / 2;
        stream.work_items = step % 2 ? GENERATOR_LOCAL_SIZE : 1;
        stream.extra_jumps = step % 2 && is_jumped(job.group);
        smallest->showing = adopt(smallest, stream);
    }
}

// Variations keep the function and the type.
static bool is_same_stream(const PlainStream *a, const PlainStream *b) {
    return a->group.mode == b->group.mode && a->group.form == b->group.form && a->width == b->width &&
           memcmp(&a->start, &b->start, sizeof a->start) == 0 && a->jumps == b->jumps &&
           a->calls == b->calls && a->work_items == b->work_items && a->extra_jumps == b->extra_jumps;
}

// Tries the variation, and notes what was taken away if it is then right.
static void drop(Smallest *smallest, PlainStream stream, Texts **conditions, const char *condition) {
    if (!is_same_stream(&stream, &smallest->stream) && adopt(smallest, stream) == RIGHT) {
        texts_add(conditions, "%s", condition);
    }
}

static void shrink(Smallest *smallest, Texts **conditions) {
    const PlainStream *now = &smallest->stream;
    PlainStream less = *now;
    less.group.form = IN_PRIVATE;
    less.jumps = less.extra_jumps = 0;
    drop(smallest, less, conditions, "after a jump");
    less = *now;
    less.extra_jumps = 0;
    drop(smallest, less, conditions, "when work-items jump different numbers of times");
    less = *now;
    less.jumps = MIN(less.jumps, 1);
    drop(smallest, less, conditions, "when it jumps more than once");
    less = *now;
    less.group.mode = MODE_STRICT;
    drop(smallest, less, conditions, kept_format("with %s", mode_options(now->group.mode)));
    less = *now;
    less.width = V1;
    drop(smallest, less, conditions, kept_format("in vectors, such as of %u lanes", width_lanes(now->width)));
    for (less = *now, less.work_items = 1; less.work_items < now->work_items; less.work_items *= 2) {
        adopt(smallest, less);
    }
    if (now->work_items > 1) {
        texts_add(conditions, "in a work-group such as one of %u", now->work_items);
    }
    less = *now;
    for (uint32_t k = 0; k < generator_of(now->group)->recurrence->words; k++) {
        less.start.words[k] = k + 1;
    }
    drop(smallest, less, conditions, "from some states");
    for (less = *now, less.calls = 1; less.calls < now->calls; less.calls += 1 + less.calls / 8) {
        adopt(smallest, less);
    }
}

static Explanation *explanation_of(Trials *trials, const Unexplained *unexplained) {
    Smallest smallest = {trials};
    if (unexplained->fault->example->output_count) {
        find_start(&smallest, unexplained);
    }
    if (smallest.showing != WRONG) {
        return kept_explanation((Explanation){unshown_sentence(smallest.showing), .case_id = ""});
    }
    g_autoptr(GPtrArray) conditions = NULL;
    shrink(&smallest, &conditions);
    const PlainStream *stream = &smallest.stream;
    const Type type = stream->group.type;
    g_autoptr(GString) call = g_string_new(NULL);
    g_string_printf(call, "output %u", stream->calls);
    append_state(call, stream->group, stream->start);
    g_autofree char *joined = texts_joined(conditions, ", ");
    Explanation *explanation = kept_explanation(
        (Explanation){trials->is_out_of_time ? ""
                                             : kept_format("wrong%s%s%s at %s", conditions ? " only " : "",
                                                           joined, conditions ? ", as" : "", call->str),
                      {.present = true,
                       .failed = true,
                       .rule = RULE_EXACT,
                       .output_count = 1,
                       .got = {{type, smallest.got}},
                       .want = {{type, right_output(stream)}},
                       .error = DOUBLE_NAN},
                      kept_text(case_name(stream->group, stream->width).text),
                      reproducer_of(trials->settings, stream)});
    g_strlcpy(explanation->smallest.note, call->str, sizeof explanation->smallest.note);
    return explanation;
}

// A fault of the plain stream shows in every form, and one of a jump in both kinds of jump. NULL if none of
// these has been explained.
static const Explanation *earlier_explanation(const Explanation *const by_form[GENERATOR_FORMS],
                                              Group group) {
    return by_form[IN_PRIVATE] ? by_form[IN_PRIVATE] : by_form[is_jumped(group) ? JUMPED : group.form];
}

// A fault of strict shows in every mode. One of another mode says nothing of a third.
void generator_explain(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases) {
    (void)cases;
    const Explanation *explained[RULE_COUNT][MODE_COUNT][GENERATOR_FORMS] = {0};
    for (const Unexplained *own = faults; own < faults + count; own++) {
        const Rule rule = own->fault->region.rule;
        const Group group = own->group;
        const Explanation *explanation = earlier_explanation(explained[rule][MODE_STRICT], group);
        if (!explanation) {
            explanation = earlier_explanation(explained[rule][group.mode], group);
        }
        if (!explanation && !trials->is_out_of_time) {
            explanation = explanation_of(trials, own);
            explained[rule][group.mode][is_jumped(group) ? JUMPED : group.form] = explanation;
        }
        own->fault->example->explanation = explanation;
    }
}
