// The engine of shuffle and shuffle2. The width is that of the operands, and an input is one lane of a
// result. A work-item has room for two of the widest operands and then its masks, and calls with masks of
// every width.
#include "reference/vector/shuffle.h"

#include <inttypes.h>

#include "common/engines/compare/compare.h"
#include "common/opencl/source.h"
#include "test_vector/suite.h"

enum { LOADED, LITERAL };
static const char *const forms[] = {"buffer", "literal", NULL};

// A round is one call with each width of mask, and a second with the least.
enum {
    OPERAND_PLACES = 2 * MAX_LANES,
    ROUND_LANES = 32,
    LITERAL_ROUNDS = 4,
    LOCAL_SIZE = 16,
    CHUNK_LANES = 1 << 16
};
enum { SHUFFLED_WIDTHS = ALL_WIDTHS & ~ONLY(V1) & ~ONLY(V3) };

typedef struct {
    Job job; // At one width.
    Format format;
    uint32_t operands, operand_lanes, item_lanes;
    uint64_t key;
} Shuffles;

static uint32_t item_lanes(Group group) {
    return ROUND_LANES * (group.form == LITERAL ? LITERAL_ROUNDS : 1);
}

static uint32_t operands_of(Group group) {
    return *(const uint32_t *)catalog_function(group.function)->detail;
}

static Shuffles shuffles_of(const Job *job, Width width) {
    const Group group = job->group;
    Shuffles shuffles = {*job,
                         type_format(group.type),
                         operands_of(group),
                         width_lanes(width),
                         item_lanes(group),
                         stream_key(job->segment.seed, catalog_function(group.function)->name, group.type,
                                    form_name(group), 0)};
    shuffles.job.widths = ONLY(width);
    return shuffles;
}

// Nothing is computed, so the options for reals do not bear on it.
static uint32_t widths(Group group) {
    return group.mode == MODE_STRICT || group.mode == MODE_NOOPT ? SHUFFLED_WIDTHS : 0;
}

static uint32_t quick_widths(Group group) {
    const bool is_common = group.type == TYPE_FLOAT || group.type == TYPE_UCHAR;
    return group.mode == MODE_STRICT && (group.form == LOADED || is_common) ? SHUFFLED_WIDTHS
           : group.form == LOADED && is_common                              ? ONLY(V4)
                                                                            : 0;
}

static void add_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    static const uint8_t loaded[] = {17, 22, 28};
    const uint64_t granule = (uint64_t)item_lanes(group) * LOCAL_SIZE;
    const uint64_t usual = UINT64_C(1) << loaded[group.form == LITERAL ? LEVEL_QUICK : effort.level];
    const Segment segment = {.widths = ALL_WIDTHS,
                             .kind = INPUTS_AIMED,
                             .inputs = round_up(effort.inputs ? effort.inputs : usual, granule),
                             .chunk_inputs =
                                 items_that_fit(settings, CHUNK_LANES, granule, 2 * sizeof(uint64_t)),
                             .least_inputs = (uint32_t)granule};
    if (effort.kind == INPUTS_AIMED && !effort.ranged) {
        g_array_append_val(segments, segment);
    }
}

// The width of the call that gives this lane of an item. An --impl function has masks as wide as its
// operands.
static uint32_t call_lanes(const Shuffles *shuffles, uint32_t lane) {
    const uint32_t left = ROUND_LANES - 1 - lane % ROUND_LANES;
    return shuffles->job.settings->impl.given ? shuffles->operand_lanes : 1U << (g_bit_storage(left | 2) - 1);
}

// Rounds take turns: any bits; lanes of the operands or just past them; a run downward; and a run upward in
// steps of 0, 1 or 2, as in the moves that processors have. Literals are the same for every item and seed.
static uint64_t mask_at(const Shuffles *shuffles, uint64_t input) {
    const bool literal = shuffles->job.group.form == LITERAL;
    const uint64_t key = literal ? shuffles->operand_lanes : shuffles->key;
    const uint64_t lane = literal ? input % shuffles->item_lanes : input;
    const uint64_t call = lane - lane % call_lanes(shuffles, (uint32_t)lane);
    const uint64_t own = random_word(key, lane), start = random_word(~key, call) >> 58;
    const uint64_t masks[] = {own, own % (4 * (uint64_t)shuffles->operand_lanes), start - (lane - call),
                              start + (lane - call) * (random_word(~key, call) % 3)};
    return masks[lane / ROUND_LANES % G_N_ELEMENTS(masks)] & all_bits(shuffles->format);
}

// No two of an item's are equal. A real is a normal number, which no device may change.
static uint64_t operand_at(const Shuffles *shuffles, uint64_t item, uint32_t lane) {
    const uint64_t top = is_real(shuffles->format) ? sign_bit(shuffles->format) >> 1 : 0;
    const uint64_t bits = random_word(shuffles->key + 1, item * OPERAND_PLACES + lane) * OPERAND_PLACES +
                          (random_word(shuffles->key + 2, item) + lane) % OPERAND_PLACES;
    return ((bits | top) & ~(top >> 1)) & all_bits(shuffles->format);
}

static void append_mask(GString *source, const Shuffles *shuffles, uint32_t first, uint32_t lanes) {
    if (shuffles->job.group.form == LOADED) {
        g_string_append_printf(source, "*(global const JOIN(UNSIGNED_T, %u) *)(own + %u)", lanes,
                               OPERAND_PLACES + first);
        return;
    }
    g_string_append_printf(source, "(JOIN(UNSIGNED_T, %u))", lanes);
    for (uint32_t k = 0; k < lanes; k++) {
        g_string_append_printf(source, "%s(UNSIGNED_T)%" PRIu64 "U%s", k ? ", " : "(",
                               mask_at(shuffles, first + k), k + 1 < lanes ? "" : ")");
    }
}

static void write_kernels(GString *source, const Job *job) {
    append_define(source, "ITEM_LANES", "%u", item_lanes(job->group));
    append_define(source, "OPERAND_PLACES", "%d", OPERAND_PLACES);
    FOR_EACH_WIDTH (width, job->widths) {
        const Shuffles shuffles = shuffles_of(job, width);
        g_autofree char *name = job->settings->impl.given
                                    ? impl_name(job->group, width)
                                    : g_strdup(catalog_function(job->group.function)->name);
        g_autoptr(GString) calls = g_string_new(NULL);
        for (uint32_t lane = 0; lane < shuffles.item_lanes; lane += call_lanes(&shuffles, lane)) {
            g_string_append_printf(calls, " \\\n    *(global JOIN(T, %u) *)(results + %u) = %s(x, %s",
                                   call_lanes(&shuffles, lane), lane, name,
                                   shuffles.operands > 1 ? "y, " : "");
            append_mask(calls, &shuffles, lane, call_lanes(&shuffles, lane));
            g_string_append(calls, ");");
        }
        append_define(source, "CALLS", "%s", calls->str);
        append_for_width(source, job->group, width, "test_vector/shuffle.cl");
    }
}

static bool write_prototype(GString *source, Group group, Width width, const char *name) {
    g_autofree char *vector = g_strdup_printf("%s%u", type_name(group.type), width_lanes(width));
    g_string_append_printf(source, operands_of(group) > 1 ? "%s %s(%s x, %s y, " : "%s %s(%s x, %.0s", vector,
                           name, vector, vector);
    g_string_append_printf(source, "%s%u mask);\n", type_name(type_in_role(group.type, ROLE_UNSIGNED)),
                           width_lanes(width));
    return true;
}

static size_t item_places(const Shuffles *shuffles) {
    return OPERAND_PLACES + shuffles->item_lanes;
}

static void put_input(void *context, void *input) {
    const Shuffles *shuffles = context;
    const uint64_t first = job_first_input(&shuffles->job) / shuffles->item_lanes;
    size_t place = 0;
    for (uint64_t item = first; item < first + job_inputs(&shuffles->job) / shuffles->item_lanes; item++) {
        for (uint32_t k = 0; k < item_places(shuffles); k++) {
            store_packed(shuffles->format.bits, input, place++,
                         k < OPERAND_PLACES
                             ? operand_at(shuffles, item, k)
                             : mask_at(shuffles, item * shuffles->item_lanes + k - OPERAND_PLACES));
        }
    }
}

static void expect(void *context, uint8_t *want) {
    const Shuffles *shuffles = context;
    for (size_t i = 0; i < job_inputs(&shuffles->job); i++) {
        const uint64_t input = job_first_input(&shuffles->job) + i;
        const uint32_t lane =
            shuffled_lane(mask_at(shuffles, input), shuffles->operand_lanes, shuffles->operands);
        store_packed(shuffles->format.bits, want, i,
                     operand_at(shuffles, input / shuffles->item_lanes, lane));
    }
}

static void add_launches(void *context, Width width, GArray *launches) {
    (void)width;
    const Shuffles *shuffles = context;
    const Launch launch = {job_inputs(&shuffles->job) / shuffles->item_lanes, LOCAL_SIZE};
    g_array_append_val(launches, launch);
}

static uint64_t input_of(void *context, size_t value) {
    (void)context;
    return value;
}

// The argument that is shown is the lane's element of the mask.
static void describe(void *context, Batch *spare, Width width, size_t value, Finding *finding) {
    (void)spare, (void)width;
    const Shuffles *shuffles = context;
    const uint64_t input = job_first_input(&shuffles->job) + value, mask = mask_at(shuffles, input);
    const uint32_t lanes = call_lanes(shuffles, (uint32_t)input),
                   all = shuffles->operands * shuffles->operand_lanes;
    uint32_t taken = 0;
    while (taken < all && operand_at(shuffles, input / shuffles->item_lanes, taken) != finding->got[0].bits) {
        taken++;
    }
    finding->arguments[finding->arity++] =
        (Value){type_in_role(shuffles->job.group.type, ROLE_UNSIGNED), mask};
    g_snprintf(finding->note, sizeof finding->note,
               taken < all
                   ? "element %u of a mask of %u asks for lane %u of the operands, and gets lane %u"
                   : "element %u of a mask of %u asks for lane %u of the operands, and gets none of the %u",
               (uint32_t)(input % lanes), lanes,
               shuffled_lane(mask, shuffles->operand_lanes, shuffles->operands), taken);
}

static Comparison comparison_of(Shuffles *shuffles) {
    const size_t lanes = job_inputs(&shuffles->job);
    return (Comparison){
        shuffles,     lanes / shuffles->item_lanes * item_places(shuffles) * format_bytes(shuffles->format),
        lanes,        shuffles->job.group.type,
        put_input,    expect,
        add_launches, input_of,
        describe};
}

// Each width has results of its own.
static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    FOR_EACH_WIDTH (width, job->widths) {
        Shuffles shuffles = shuffles_of(job, width);
        const Comparison comparison = comparison_of(&shuffles);
        compare_chunk(&comparison, batch, spare, &shuffles.job, tallies);
    }
}

// Every item is the one that failed.
static void describe_reproducer(Reproducer *reproducer, const Job *job, const Finding *finding) {
    Shuffles shuffles = shuffles_of(job, first_width(job->widths));
    const Comparison comparison = comparison_of(&shuffles);
    g_autofree uint8_t *input = compare_describe(&comparison, reproducer, job, finding);
    const size_t places = item_places(&shuffles), bytes = format_bytes(shuffles.format);
    reproducer_add_tile(reproducer, (Tile){JOB_INPUT, 0, comparison.input_bytes / bytes, comparison.type},
                        input + (finding ? finding->lane / shuffles.item_lanes : 0) * places * bytes, places);
}

static const Engine engine = {.forms = forms,
                              .widths = widths,
                              .quick_widths = quick_widths,
                              .add_segments = add_segments,
                              .write_kernels = write_kernels,
                              .write_prototype = write_prototype,
                              .finish = finish,
                              .describe = describe_reproducer};

// The detail is the number of operands.
const Function shuffle_functions[] = {
    {"shuffle", ALL_TYPES, .engine = &engine, .detail = &(const uint32_t){1}},
    {"shuffle2", ALL_TYPES, .engine = &engine, .detail = &(const uint32_t){2}},
    {0}};
