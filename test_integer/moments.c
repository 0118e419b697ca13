// The engine of moments. An input is one row of a tile, and the width is the number of pixels in a load.
#include "common/engines/compare/compare.h"
#include "common/opencl/link.h"
#include "common/opencl/source.h"
#include "test_integer/moments_inputs.h"
#include "test_integer/suite.h"

// A form's number is a set of these.
enum { BINARY = 1, RAGGED = 2 };
static const char *const forms[] = {"buffer", "binary", "ragged", "ragged_binary", NULL};

enum { ROW_PITCH = TILE_SIDE + 1, CHUNK_ROWS = 1 << 14, LOCAL_SIZE = 64, AUDIT_ONE_IN = 256 };

typedef struct {
    const Job *job;
    size_t count;
    PixelRow *rows;
} Rows;

static uint32_t widths(Group group) {
    (void)group;
    return ALL_WIDTHS;
}

static uint32_t quick_widths(Group group) {
    return group.mode == MODE_STRICT && group.form == 0   ? ALL_WIDTHS
           : group.mode == MODE_STRICT || group.form == 0 ? ONLY(V4)
                                                          : 0;
}

static size_t pixel_bytes(Group group) {
    return (size_t)type_format(group.type).bits / 8;
}

// An --impl function does its own loads, so it has no widths.
static void add_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    static const uint8_t plain[] = {16, 24, 32}, others[] = {16, 20, 24};
    const Segment segment = {
        .widths = settings->impl.given ? ONLY(V1) : ALL_WIDTHS,
        .kind = INPUTS_AIMED,
        .inputs = effort.inputs ? round_up(effort.inputs, LOCAL_SIZE)
                                : UINT64_C(1) << (group.form == 0 ? plain : others)[effort.level],
        .chunk_inputs = items_that_fit(settings, CHUNK_ROWS, LOCAL_SIZE, ROW_PITCH * pixel_bytes(group)),
        .least_inputs = LOCAL_SIZE};
    if (effort.kind == INPUTS_AIMED && !effort.ranged) {
        g_array_append_val(segments, segment);
    }
}

static void write_kernels(GString *source, const Job *job) {
    append_define(source, "TILE_SIDE", "%d", TILE_SIDE);
    append_define(source, "BINARY", "%d", (job->group.form & BINARY) != 0);
    append_define(source, "RAGGED", "%d", (job->group.form & RAGGED) != 0);
    if (job->settings->impl.given) {
        g_autofree char *name = impl_name(job->group, V1);
        append_define(source, "IMPL", "%s", name);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        g_autoptr(GString) loads = g_string_new(NULL);
        for (uint32_t x = 0; x + width_lanes(width) <= TILE_SIDE; x += width_lanes(width)) {
            g_string_append_printf(loads, " ADD_LOAD(%u)", x);
        }
        append_define(source, "ADD_LOADS", "%s", loads->str);
        append_for_width(source, job->group, width, "test_integer/moments.cl");
    }
}

static bool write_prototype(GString *source, Group group, Width width, const char *name) {
    if (width == V1) {
        g_string_append_printf(source, "int4 %s(global const %s *pixels, int length, int binary);\n", name,
                               type_name(group.type));
    }
    return width == V1;
}

static Moments audited_moments(const PixelRow *row) {
    const Moments exact = moments_exact(row), fast = moments_fast(row);
    if (memcmp(&exact, &fast, sizeof exact) != 0) {
        link_abandon(REPLY_HARNESS_ERROR, "the screen of moments disagrees with GMP");
    }
    return exact;
}

static void expect(void *context, uint8_t *want) {
    const Rows *rows = context;
    for (size_t i = 0; i < rows->count; i++) {
        const bool by_gmp = rows->job->settings->screen == SCREEN_OFF || i % AUDIT_ONE_IN == 0;
        const Moments moments = by_gmp ? audited_moments(&rows->rows[i]) : moments_fast(&rows->rows[i]);
        for (size_t order = 0; order < MOMENT_ORDERS; order++) {
            const int32_t sum = (int32_t)moments.sums[order];
            memcpy(want + (i * MOMENT_ORDERS + order) * sizeof sum, &sum, sizeof sum);
        }
    }
}

static void add_launches(void *context, Width width, GArray *launches) {
    (void)width;
    const Launch launch = {((const Rows *)context)->count, LOCAL_SIZE};
    g_array_append_val(launches, launch);
}

static uint64_t input_of(void *context, size_t value) {
    (void)context;
    return value / MOMENT_ORDERS;
}

static void describe(void *context, Batch *spare, Width width, size_t value, Finding *finding) {
    (void)spare, (void)width;
    const PixelRow *row = &((const Rows *)context)->rows[finding->lane];
    const size_t order = value % MOMENT_ORDERS;
    finding->want[0].bits = (uint32_t)audited_moments(row).sums[order];
    finding->arguments[finding->arity++] = (Value){TYPE_UINT, finding->lane};
    g_autoptr(GString) note = g_string_new(NULL);
    g_string_printf(note, "sum of p*x^%zu over %u pixels:", order, row->length);
    for (size_t x = 0; x < row->length; x++) {
        if (note->len + sizeof " -32768 ..." > sizeof finding->note) {
            g_string_append(note, " ...");
            break;
        }
        g_string_append_printf(note, " %d", row->pixels[x]);
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
}

static void put_row(const PixelRow *row, size_t bytes, void *restrict to) {
    int32_t values[ROW_PITCH] = {[TILE_SIDE] = (int32_t)row->length};
    memcpy(values, row->pixels, sizeof row->pixels);
    if (bytes == 1) {
        for (size_t x = 0; x < ROW_PITCH; x++) {
            ((uint8_t *)to)[x] = (uint8_t)values[x];
        }
    }
    if (bytes == 2) {
        for (size_t x = 0; x < ROW_PITCH; x++) {
            ((uint16_t *)to)[x] = (uint16_t)values[x];
        }
    }
}

static void put_input(void *context, void *input) {
    const Rows *rows = context;
    const size_t bytes = pixel_bytes(rows->job->group);
    for (size_t i = 0; i < rows->count; i++) {
        put_row(&rows->rows[i], bytes, (uint8_t *)input + i * ROW_PITCH * bytes);
    }
}

// Draws the rows as well. Free them.
static Comparison comparison_of(const Job *job, Rows *rows) {
    const Group group = job->group;
    const size_t count = job_inputs(job);
    const Format pixel = type_format(group.type);
    const uint64_t key = stream_key(job->segment.seed, "moments", group.type, form_name(group), 0);
    *rows = (Rows){job, count, g_new(PixelRow, count)};
    for (size_t i = 0; i < count; i++) {
        draw_pixel_row(pixel, random_word(key, job_first_input(job) + i), group.form & RAGGED,
                       &rows->rows[i]);
        rows->rows[i].binary = group.form & BINARY;
    }
    return (Comparison){rows,
                        count * ROW_PITCH * pixel_bytes(group),
                        count * MOMENT_ORDERS,
                        TYPE_INT,
                        put_input,
                        expect,
                        add_launches,
                        input_of,
                        describe};
}

static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    Rows rows;
    const Comparison comparison = comparison_of(job, &rows);
    compare_chunk(&comparison, batch, spare, job, tallies);
    g_free(rows.rows);
}

// Every row is the one that failed.
static void describe_reproducer(Reproducer *reproducer, const Job *job, const Finding *finding) {
    const Group group = job->group;
    Rows rows;
    const Comparison comparison = comparison_of(job, &rows);
    g_autofree uint8_t *input = compare_describe(&comparison, reproducer, job, finding);
    const size_t first = finding ? finding->lane * ROW_PITCH : 0, count = rows.count * ROW_PITCH;
    reproducer_add_tile(reproducer, (Tile){JOB_INPUT, 0, count, group.type},
                        input + first * pixel_bytes(group), finding ? ROW_PITCH : count);
    g_free(rows.rows);
}

static const Engine engine = {.forms = forms,
                              .widths = widths,
                              .quick_widths = quick_widths,
                              .add_segments = add_segments,
                              .write_kernels = write_kernels,
                              .write_prototype = write_prototype,
                              .finish = finish,
                              .describe = describe_reproducer};

const Function moments_functions[] = {
    {"moments", ONLY(TYPE_UCHAR) | ONLY(TYPE_SHORT) | ONLY(TYPE_USHORT), .engine = &engine}, {0}};
