#include "test_prng/kernels.h"

#include <inttypes.h>

#include "common/engines/compare/compare.h"
#include "common/opencl/source.h"

bool generator_write_prototype(GString *source, Group group, Width width, const char *name) {
    g_autofree char *word =
        g_strconcat(type_name(group.type), width == V1 ? "" : width_name(width) + 1, NULL);
    g_string_append_printf(source, "%s %s(%s s[%u]);\n", word, name, word,
                           generator_of(group)->recurrence->words);
    return true;
}

uint32_t generator_local_size(Group group, const Settings *settings, Width width) {
    const size_t lanes = width_lanes(width == V3 ? V4 : width);
    const size_t bytes = generator_of(group)->recurrence->words * lanes * cell_bytes(group);
    uint32_t size = GENERATOR_LOCAL_SIZE;
    // A driver may need some local memory for itself.
    while (group.form == IN_LOCAL && size * bytes > settings->device.capabilities.local_memory / 2) {
        size /= 2;
    }
    return size;
}

static void add_polynomial(Texts **words, const Recurrence *recurrence, JumpKind kind) {
    for (size_t k = 0; k < recurrence->words; k++) {
        texts_add(words, "0x%" PRIx64 "U", recurrence->jumps[kind].words[k]);
    }
}

static void define_jumps(GString *source, const Recurrence *recurrence) {
    g_autoptr(GPtrArray) words = NULL;
    add_polynomial(&words, recurrence, JUMP);
    add_polynomial(&words, recurrence, LONG_JUMP);
    g_autofree char *joined = texts_joined(words, ", ");
    append_define(source, "JUMP_POLYNOMIALS", "%s", joined);
    append_define(source, "STREAM_JUMPS(stream)", "((stream) / %d %% %d + 1)", ROW_LANES, MOST_JUMPS);
}

// Forms that differ only in their Course get the same text, and so share a driver's cached build.
static void define_group(GString *source, Group group) {
    static const char *const updates[] = {[UPDATE_XOSHIRO] = "XOSHIRO",
                                          [UPDATE_CONSTRUCT] = "CONSTRUCT",
                                          [UPDATE_XOROSHIRO] = "XOROSHIRO",
                                          [UPDATE_WEYL] = "WEYL"};
    static const char *const scramblers[] = {[SCRAMBLER_PLUS] = "PLUS",
                                             [SCRAMBLER_PLUS_PLUS] = "PLUS_PLUS",
                                             [SCRAMBLER_STAR_STAR] = "STAR_STAR",
                                             [SCRAMBLER_MIX] = "MIX"};
    static const char *const switches[GENERATOR_FORMS] = {[IN_GLOBAL] = "IN_GLOBAL",
                                                          [IN_LOCAL] = "IN_LOCAL",
                                                          [SEEDED] = "SEEDED",
                                                          [TO_FLOAT] = "TO_FLOAT",
                                                          [TO_DOUBLE] = "TO_DOUBLE"};
    const Generator *generator = generator_of(group);
    const Recurrence *recurrence = generator->recurrence;
    append_define(source, "STATE_WORDS", "%u", recurrence->words);
    append_define(source, "UPDATE()", "UPDATE_%s(%u, %u, %u)", updates[recurrence->update], recurrence->a,
                  recurrence->b, recurrence->c);
    append_define(source, "SCRAMBLED()", "SCRAMBLER_%s(%u)", scramblers[generator->scrambler],
                  generator->rotation);
    append_define(source, "CELL", "%s", type_name(cell_type(group)));
    if (switches[group.form]) {
        append_define(source, switches[group.form], "1");
    }
    if (is_jumped(group)) {
        define_jumps(source, recurrence);
    }
}

// IMPL_CALL sets `result` from the file's function at this width, or from its scalar one lane by lane.
static void define_impl_call(GString *source, const Job *job, Width width) {
    const bool whole = impl_defines(job->settings, job->group, width);
    g_autofree char *name = impl_name(job->group, whole ? width : V1);
    g_autoptr(GString) call = g_string_new(NULL);
    if (!whole) {
        for (uint32_t lane = 0; lane < width_lanes(width); lane++) {
            g_string_append_printf(call, " IMPL_LANE(s%x)", lane);
        }
    }
    append_define(source, "IMPL", "%s", name);
    append_define(source, "IMPL_CALL", "%s", whole ? "result = IMPL(words);" : call->str);
}

void generator_write_kernels(GString *source, const Job *job) {
    define_group(source, job->group);
    FOR_EACH_WIDTH (width, job->widths) {
        if (job->group.form == IN_LOCAL) {
            append_define(source, "LOCAL_SLOTS", "%u",
                          generator_local_size(job->group, job->settings, width));
        }
        if (job->settings->impl.given) {
            define_impl_call(source, job, width);
        }
        append_for_width(source, job->group, width, "test_prng/generator.cl");
    }
}

char *generator_plain_kernel(const Job *job, const char *jumps, uint32_t calls) {
    const Recurrence *recurrence = generator_of(job->group)->recurrence;
    const Width width = first_width(job->widths);
    GString *source = g_string_new(NULL);
    append_impl_prototypes(source, job);
    define_group(source, job->group);
    append_define(source, "CALLS", "%u", calls);
    append_define(source, "STATE_BITS", "%u", recurrence->words * recurrence->bits);
    if (is_jumped(job->group)) {
        g_autoptr(GPtrArray) words = NULL;
        add_polynomial(&words, recurrence, job->group.form == JUMPED ? JUMP : LONG_JUMP);
        g_autofree char *joined = texts_joined(words, ", ");
        append_define(source, "JUMP_POLYNOMIAL", "%s", joined);
        append_define(source, "JUMPS", "%s", jumps);
    }
    if (job->settings->impl.given) {
        g_autofree char *name = impl_name(job->group, width);
        append_define(source, "NEXT", "%s", name);
    }
    append_for_width(source, job->group, width, "test_prng/plain.cl");
    return g_string_free(source, FALSE);
}

size_t states_bytes(Group group, size_t streams) {
    return generator_of(group)->recurrence->words * streams * cell_bytes(group);
}

void put_states(void *cells, Group group, const State *states, size_t streams) {
    const size_t words = generator_of(group)->recurrence->words, bytes = cell_bytes(group);
    for (size_t k = 0; k < words; k++) {
        for (size_t i = 0; i < streams; i++) {
            if (bytes == sizeof(uint64_t)) {
                ((uint64_t *)cells)[k * streams + i] = states[i].words[k];
            } else {
                ((uint32_t *)cells)[k * streams + i] = (uint32_t)states[i].words[k];
            }
        }
    }
}

State final_state(const uint8_t *output, Group group, size_t streams, size_t stream) {
    State state = {0};
    for (size_t k = 0; k < generator_of(group)->recurrence->words; k++) {
        state.words[k] = packed_at(8 * (int32_t)cell_bytes(group), output, k * streams + stream);
    }
    return state;
}

Launch generator_launch(const Job *job, Width width, Course course) {
    Launch launch = {course.streams / width_lanes(width),
                     generator_local_size(job->group, job->settings, width)};
    memcpy(launch.at, &course, sizeof course);
    return launch;
}
