#include "common/engines/elementwise/segments.h"

#include "common/catalog/build_options.h"
#include "common/catalog/group_rules.h"
#include "common/catalog/lacking.h"
#include "common/engines/elementwise/device_screen.h"
#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/search.h"
#include "common/inputs/cut_offs.h"
#include "common/inputs/divisors.h"
#include "common/inputs/powers.h"
#include "common/inputs/related_words.h"
#include "common/opencl/device_limits.h"

const char *const elementwise_forms[] = {"buffer",   "scalar",  "literal",  "nested",       "global", "local",
                                         "constant", "generic", "implicit", "scalar_first", "narrow", NULL};

// Replay commands hold these numbers.
enum {
    SEGMENT_SPECIAL,
    SEGMENT_AIMED,
    SEGMENT_EXHAUSTIVE,
    SEGMENT_LISTED,
    SEGMENT_HUNT,
    SEGMENT_PADDED,
    SEGMENT_FIRST_SHAPE,
    SEGMENT_FIRST_COMPOSITION = 10, // Pages of literals follow, each with the number of its program.
    SEGMENT_EDGES = 90,
    SEGMENT_CUT_OFFS,
    SEGMENT_HIGH_WORDS,
    SEGMENT_SEARCH,
    SEGMENT_CROSSINGS,
    SEGMENT_POWERS,
    SEGMENT_DIVISORS,
    SEGMENT_RELATED_WORDS
};

enum {
    // Smaller chunks spend their time in the driver's calls, and larger ones in pinning memory.
    CHUNK_INPUTS = 64 * LAUNCH_GRANULE,
    MOST_SCREENED_BYTES_ELSEWHERE = 24 << 20,
    SMALL_SAMPLE = 4 * LAUNCH_GRANULE,
    ALWAYS_EXHAUSTIVE = 1 << 16,
    MOST_MIXING_INPUTS = 1 << 22,
    MOST_CONSTANT_INPUTS = 1 << 15, // For a page whose calls have no argument but a literal.
    AIMED_INPUTS_A_SEARCH = 1 << 23,
    MOST_SEARCHES = 16,
    MOST_EDGE_INPUTS = 1 << 22,
    // A case with fewer aimed inputs gets none of the segments whose size is fixed.
    FEWEST_FOR_CUT_OFFS = 1 << 17
};

typedef struct {
    Group group;
    const Function *function;
    const Settings *settings;
    Effort effort;
    GArray *segments;
} Planner;

uint32_t elementwise_widths(Group group) {
    const Function *function = catalog_function(group.function);
    if (takes_whole_vectors(function->result)) {
        return group.form == FORM_BUFFER || group.form == FORM_NESTED ? ALL_WIDTHS : 0;
    }
    switch (group.form) {
    case FORM_SCALAR:
        return function->scalar_overload ? ALL_WIDTHS & ~ONLY(V1) : 0;
    case FORM_SCALAR_FIRST:
        return function->traits & FIRST_MAY_BE_SCALAR ? ALL_WIDTHS & ~ONLY(V1) : 0;
    case FORM_NARROW: // Only an optimiser knows the bits of a value.
        return !is_real(type_format(group.type)) && !(function->traits & IS_CONVERSION) &&
                       group.mode == MODE_STRICT
                   ? ALL_WIDTHS
                   : 0;
    case FORM_GLOBAL:
    case FORM_LOCAL:
        return function->stored || function->access ? ALL_WIDTHS : 0;
    case FORM_CONSTANT:
        return function->access == LOADS ? ALL_WIDTHS : 0;
    case FORM_GENERIC:
        return function->access ? ALL_WIDTHS : 0;
    case FORM_LITERAL:
        return function->access == LOADS ? 0 : ALL_WIDTHS;
    case FORM_IMPLICIT:
        return function->traits & IS_CAST ? ONLY(V1) : 0;
    default:
        return ALL_WIDTHS;
    }
}

const char *elementwise_lacking(Group group, const Settings *settings) {
    if (group.form == FORM_GENERIC && !has_generic_pointers(settings)) {
        return "the device has no generic address space";
    }
    return group.form == FORM_CONSTANT && settings->device.capabilities.embedded
               ? "the embedded profile promises too little constant memory"
               : NULL;
}

// Drivers write loads and stores apart for each address space.
static bool is_main_form(Group group) {
    return group.form == FORM_BUFFER || (catalog_function(group.function)->access &&
                                         (group.form == FORM_GLOBAL || group.form == FORM_LOCAL));
}

// Width 4, where the function has it.
static uint32_t usual_width(Group group) {
    const uint32_t widths = group_widths(group);
    return widths & ONLY(V4) ? ONLY(V4) : widths & (0 - widths);
}

// The commonest types, and double where it costs little to build.
static bool is_usual_for_literals(Group group) {
    const uint32_t traits = catalog_function(group.function)->traits;
    return (traits & QUICK_LITERALS) || group.type == TYPE_INT || group.type == TYPE_FLOAT ||
           (group.type == TYPE_DOUBLE && (traits & SHORT_CALL));
}

static bool has_three_arguments(Group group) {
    return catalog_function(group.function)->result->arguments[2] != ROLE_NONE;
}

// Programs commonly give two literals to a function of three arguments, so that has them in every type.
static uint32_t quick_literal_widths(Group group) {
    if ((catalog_function(group.function)->traits & QUICK_LITERALS) || group.type == TYPE_INT) {
        return ONLY(V1) | ONLY(V4);
    }
    return is_usual_for_literals(group) || has_three_arguments(group) ? ONLY(V1) : 0;
}

// Every overload and mode is built at one width at least.
uint32_t elementwise_quick_widths(Group group) {
    const bool is_whole = group.form == FORM_BUFFER || group.form == FORM_IMPLICIT ||
                          (catalog_function(group.function)->access && group.form >= FORM_GLOBAL);
    if (is_whole && (group.mode == MODE_STRICT || group.mode == MODE_CR)) {
        return ALL_WIDTHS;
    }
    if (group.form == FORM_BUFFER) {
        // Scalar code is seldom the vectors', and flushing breaks each in its own way.
        return usual_width(group) | (group.mode == MODE_FTZ ? ONLY(V1) : 0);
    }
    if (group.mode != MODE_STRICT || group.form == FORM_NESTED) {
        return 0;
    }
    if (group.form == FORM_LITERAL) {
        return quick_literal_widths(group);
    }
    return ONLY(V4) | (group.form == FORM_NARROW ? ONLY(V1) : 0);
}

static uint64_t aimed_inputs(const Planner *planner) {
    static const uint8_t in_main_forms[] = {16, 24, 32};
    static const uint8_t in_other_forms[] = {15, 20, 24};
    const Group group = planner->group;
    const Level level = planner->effort.level;
    if (planner->effort.inputs) {
        return planner->effort.inputs;
    }
    if (level == LEVEL_QUICK && is_main_form(group) && group.mode == MODE_STRICT) {
        return 1 << 20;
    }
    return UINT64_C(1) << (is_main_form(group) ? in_main_forms : in_other_forms)[level];
}

// The outputs of all widths share one buffer, with their guards and scratch space.
static uint64_t chunk_inputs(const Planner *planner) {
    const uint64_t bytes_a_lane = (uint64_t)(WIDTH_COUNT * MAX_OUTPUTS + 4) * sizeof(uint64_t);
    if (planner->group.form == FORM_CONSTANT) {
        return LAUNCH_GRANULE;
    }
    // A GPU's driver takes longer over a chunk's commands than the host does over its results. More narrow
    // results fit in the memory that wide ones need.
    const int bits = group_result_format(planner->group).bits;
    uint64_t on_a_gpu = CHUNK_INPUTS;
    if (bits <= 32) {
        on_a_gpu *= bits > 16 ? 2 : 3;
    }
    uint64_t inputs = is_cpu(&planner->settings->device) ? CHUNK_INPUTS / 2 : on_a_gpu;
    while (inputs > LAUNCH_GRANULE &&
           inputs * bytes_a_lane > planner->settings->device.capabilities.max_allocation) {
        inputs /= 2;
    }
    return inputs;
}

static Segment *add(const Planner *planner, uint32_t number, uint32_t program, InputKind kind,
                    uint64_t inputs) {
    const Segment segment = {number, program, ALL_WIDTHS, kind, inputs, chunk_inputs(planner), .seed = 0};
    g_array_append_val(planner->segments, segment);
    return &g_array_index(planner->segments, Segment, planner->segments->len - 1);
}

// UINT64_MAX if there are more than 2^48.
static uint64_t grid_size(const Planner *planner, uint32_t program, InputKind kind) {
    const Variant variant = variant_of(planner->group, program, planner->settings);
    g_autofree Stream *stream = g_new0(Stream, 1);
    variant_grid(&variant, planner->function, kind, stream);
    double size = 1;
    for (size_t k = 0; k < stream->arity; k++) {
        size *= (double)stream->lists[k].count;
    }
    return size > 0x1p48 ? UINT64_MAX : stream_grid_size(stream);
}

// The device's memory is shared among many runners.
static void offer_to_device_screen(const Planner *planner, Segment *segment) {
    const DeviceInfo *device = &planner->settings->device;
    if (planner->effort.single_chunks || planner->effort.ranged ||
        !device_screen_is_possible(planner->group, planner->settings)) {
        return;
    }
    const uint64_t bytes =
        segment->chunk_inputs * (WIDTH_COUNT + 2) * (uint64_t)type_format(planner->group.type).bits / 8;
    const uint64_t most =
        g_str_equal(device->kind, "gpu") ? MOST_WORKSPACE_BYTES : MOST_SCREENED_BYTES_ELSEWHERE;
    segment->host_chunk_inputs = segment->chunk_inputs;
    segment->chunk_inputs *= MAX(MIN(device->capabilities.max_allocation / 32, most) / bytes, 1);
}

// Conversions have their edges among their special values. They have no formula to change, nor has a copy of
// bits. The edges of a function of whole vectors lie in no one lane.
static bool computes_with_reals(const Planner *planner, const Subject *subject) {
    return is_real(subject->format) && subject->argument_types[0] == subject->type &&
           !(planner->function->traits & IS_CONVERSION) && !subject->outputs[0]->copies_bits &&
           !takes_whole_vectors(subject->outputs[0]) && !planner->effort.ranged;
}

static bool has_error_budget(const Planner *planner) {
    const Rules rules = group_rules((Group){planner->group.function, planner->group.type}, planner->settings);
    return !is_rounded_only(rules.bound) && rules.bound.force != UNBOUNDED;
}

// The main form is the call as users write it, so above quick it has a kernel to itself. It has one at quick
// too where sharing would save no build time: for long code in strict mode, and with launch shapes.
CallShare elementwise_call_share(const Job *job, Level level, bool thorough) {
    enum { LONG_CALL_SIZE = 8 };
    const Group group = job->group;
    const Function *function = catalog_function(group.function);
    const Variant variant = variant_of(group, job->segment.program, job->settings);
    const bool is_short = (function->traits & SHORT_CALL) != 0;
    const bool is_long = (function->traits & LONG_CALL) ||
                         (!is_short && has_error_budget(&(Planner){group, function, job->settings}));
    const bool is_alone = is_main_form(group) && (level > LEVEL_QUICK || (thorough && !is_short) ||
                                                  (is_long && group.mode == MODE_STRICT));
    // Without an optimiser, PoCL keeps the variables of all the calls on its stack at once.
    const bool is_bulky = group_has_option(group, job->settings, "-cl-opt-disable") && !is_main_form(group);
    // A stored result's local variable would not be in the kernel's outermost block.
    if (is_alone || (is_bulky && is_long) || (function->stored && group.form == FORM_LOCAL)) {
        return (CallShare){0};
    }
    uint32_t lanes = 0;
    FOR_EACH_WIDTH (width, job->widths) {
        lanes = MAX(lanes, width_lanes(width));
    }
    const uint32_t calls = has_pages(group) ? variant.per_item : 1;
    return (CallShare){lanes * calls * (is_long || is_bulky ? LONG_CALL_SIZE : 1), variant.local_size};
}

// Results that must be exact seldom come from several formulas, so they get fewer turns.
static void add_cut_offs(const Planner *planner, const Subject *subject) {
    const uint64_t of_several = has_error_budget(planner) ? CUT_OFF_NEIGHBOUR_TURNS : CUT_OFF_VALUE_TURNS;
    const bool all = subject->arity == 1 || planner->effort.level > LEVEL_QUICK;
    const size_t reals = like_arguments(subject->format, subject->argument_formats, subject->arity);
    add(planner, SEGMENT_CUT_OFFS, PROGRAM_PLAIN, INPUTS_CUT_OFFS,
        cut_off_inputs(subject->format, reals) * (all ? CUT_OFF_TURNS : of_several));
}

static bool has_every_high_word(const Planner *planner) {
    const Subject subject = variant_of(planner->group, PROGRAM_PLAIN, planner->settings).subject;
    return planner->effort.level == LEVEL_FULL && !planner->effort.inputs &&
           planner->group.form == FORM_BUFFER && subject.type == TYPE_DOUBLE && subject.arity == 1 &&
           computes_with_reals(planner, &subject);
}

// In a long segment the scalar and one vector width stand for the rest, which are these.
static uint32_t spared_widths(const Planner *planner) {
    const Group group = planner->group;
    return ALL_WIDTHS & ~(ONLY(V1) | usual_width(group) | impl_widths(&planner->settings->impl, group));
}

static void add_high_words(const Planner *planner) {
    const Group group = planner->group;
    const bool all = has_every_high_word(planner);
    if (all || (group.mode == MODE_STRICT && has_error_budget(planner))) {
        const uint64_t sampled = planner->effort.level > LEVEL_QUICK ? 32 : 8;
        const uint64_t binades = all ? 2048 : sampled;
        Segment *segment =
            add(planner, SEGMENT_HIGH_WORDS, PROGRAM_PLAIN, INPUTS_HIGH_WORDS, binades * HIGH_WORDS_A_BINADE);
        segment->idle_widths = all ? 0 : spared_widths(planner);
        segment->is_extra = true;
    }
}

static void add_searches(const Planner *planner, uint64_t aimed) {
    const uint64_t size = (uint64_t)SEARCH_PARTS * SEARCH_PART_INPUTS;
    Segment *segment = add(planner, SEGMENT_SEARCH, PROGRAM_PLAIN, INPUTS_SEARCHED,
                           size * CLAMP(aimed / AIMED_INPUTS_A_SEARCH, 1, MOST_SEARCHES));
    segment->chunk_inputs = size;
    segment->is_extra = true;
}

// They are few, so quick has them in every mode. An exact function has no table, unless it takes an exponent.
static void add_powers(const Planner *planner, const Subject *subject) {
    const bool takes_exponent = subject->arity == 2 && !is_real(subject->argument_formats[1]);
    const bool is_plain = planner->group.form == FORM_BUFFER || planner->group.form == FORM_SCALAR;
    const bool is_short = planner->effort.inputs && planner->effort.inputs < FEWEST_FOR_CUT_OFFS;
    if (is_plain && !is_short && subject->arity <= 2 && (takes_exponent || has_error_budget(planner))) {
        add(planner, SEGMENT_POWERS, PROGRAM_PLAIN, INPUTS_POWERS, powers_of(subject).count);
    }
}

static void add_divisors(const Planner *planner, uint64_t aimed) {
    const Format format = type_format(planner->group.type);
    if (!(planner->function->traits & DIVIDES) || planner->group.form != FORM_BUFFER ||
        aimed < FEWEST_FOR_CUT_OFFS || planner->effort.ranged) {
        return;
    }
    const bool every = planner->effort.level == LEVEL_FULL && !planner->effort.inputs && format.bits == 32;
    Segment *segment = add(planner, SEGMENT_DIVISORS, PROGRAM_PLAIN, INPUTS_DIVISORS,
                           hard_division_count(format) + (every ? EVERY_DIVISOR_INPUTS : 0));
    segment->idle_widths = spared_widths(planner);
    segment->is_extra = true;
}

// A copy of bits tests none of them.
static void add_related_words(const Planner *planner, uint64_t aimed) {
    const Subject subject = variant_of(planner->group, PROGRAM_PLAIN, planner->settings).subject;
    if (wide_positions(&subject) && !subject.outputs[0]->copies_bits && !planner->effort.ranged) {
        add(planner, SEGMENT_RELATED_WORDS, PROGRAM_PLAIN, INPUTS_RELATED_WORDS,
            CLAMP(aimed / (subject.arity == 1 ? 4 : 2), 1, MOST_EDGE_INPUTS));
    }
}

// What every function of reals gets beside its own families.
static void add_for_reals(const Planner *planner, uint64_t aimed) {
    const Subject subject = variant_of(planner->group, PROGRAM_PLAIN, planner->settings).subject;
    if (!computes_with_reals(planner, &subject)) {
        return;
    }
    if (is_real(subject.output_formats[0])) {
        add(planner, SEGMENT_EDGES, PROGRAM_PLAIN, INPUTS_EDGES, CLAMP(aimed / 4, 1, MOST_EDGE_INPUTS));
    }
    if (subject.arity > 1 && has_error_budget(planner)) {
        add(planner, SEGMENT_CROSSINGS, PROGRAM_PLAIN, INPUTS_CROSSINGS,
            CLAMP(aimed / 2, 1, MOST_EDGE_INPUTS / 2));
    }
    add_powers(planner, &subject);
    if (planner->group.form != FORM_BUFFER || aimed < FEWEST_FOR_CUT_OFFS) {
        return;
    }
    if (subject.type != TYPE_HALF) {
        add_cut_offs(planner, &subject);
    }
    if (subject.type != TYPE_HALF && subject.arity == 1) {
        add_high_words(planner);
    }
    if (search_is_possible(&subject) && chunk_inputs(planner) >= SEARCH_PART_INPUTS) {
        add_searches(planner, aimed);
    }
}

// Where every input is tried in order, aimed inputs serve only to put them in other lanes, beside other
// values.
static uint64_t mixing_inputs(const Planner *planner, uint64_t space, uint64_t aimed) {
    const Level level = planner->effort.level;
    if (level == LEVEL_QUICK || space >= aimed || (planner->function->traits & EXHAUSTIVE_SUFFICES)) {
        return MAX(space >> 8, SMALL_SAMPLE);
    }
    const uint64_t turns = level == LEVEL_FULL ? 16 : 4;
    return CLAMP(space * turns, SMALL_SAMPLE, MIN(aimed, MOST_MIXING_INPUTS));
}

static void add_main(const Planner *planner) {
    const uint64_t aimed = aimed_inputs(planner);
    const uint64_t space = grid_size(planner, PROGRAM_PLAIN, INPUTS_EXHAUSTIVE);
    const bool exhaustive = !planner->effort.ranged && !takes_whole_vectors(planner->function->result) &&
                            space <= MAX(aimed, ALWAYS_EXHAUSTIVE);
    // Exhaustive order puts like values side by side, and a saturating int is still worth sampling.
    const bool whole = !(planner->function->traits & EXPONENT_SATURATES) && planner->effort.inputs <= space;
    add(planner, SEGMENT_SPECIAL, PROGRAM_PLAIN, INPUTS_SPECIAL,
        grid_size(planner, PROGRAM_PLAIN, INPUTS_SPECIAL));
    uint64_t count = aimed;
    if (exhaustive && whole) {
        count = mixing_inputs(planner, space, aimed);
    } else if (has_every_high_word(planner)) {
        count = aimed / 4;
    }
    offer_to_device_screen(planner, add(planner, SEGMENT_AIMED, PROGRAM_PLAIN, INPUTS_AIMED, count));
    if (exhaustive) {
        add(planner, SEGMENT_EXHAUSTIVE, PROGRAM_PLAIN, INPUTS_EXHAUSTIVE, space);
    } else {
        add_for_reals(planner, aimed);
        add_divisors(planner, aimed);
        add_related_words(planner, aimed);
    }
}

// One work-item, a prime number of them, work-groups of an odd size, and the largest work-groups.
static void add_shapes(const Planner *planner) {
    const bool roomy = chunk_inputs(planner) >= CHUNK_INPUTS / 2;
    const struct {
        uint32_t work_items, local_size, launches;
    } shapes[] = {
        {1, 0, 8}, {roomy ? 4099 : 191, 0, 1}, {roomy ? 1001 : 189, 7, 1}, {roomy ? 2048 : 128, 1024, 1}};
    for (uint32_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const uint64_t lanes = (uint64_t)shapes[i].work_items * width_lanes(V16);
        const uint64_t chunk = (lanes + BLOCK_LANES - 1) / BLOCK_LANES * BLOCK_LANES;
        Segment *segment =
            add(planner, SEGMENT_FIRST_SHAPE + i, PROGRAM_PLAIN, INPUTS_AIMED, chunk * shapes[i].launches);
        segment->chunk_inputs = chunk;
        segment->work_items = shapes[i].work_items;
        segment->local_size = shapes[i].local_size;
    }
    if (!planner->function->always_scalar) {
        add(planner, SEGMENT_PADDED, PROGRAM_PADDED, INPUTS_AIMED, 1 << 16)->widths = ONLY(V3);
    }
}

// Unsafe math may reassociate them, and one that never calls the function says nothing of an --impl file.
static void add_compositions(const Planner *planner) {
    const Composition *compositions = planner->function->compositions;
    for (uint32_t i = 0; compositions && compositions[i].expression; i++) {
        const uint32_t program = PROGRAM_FIRST_COMPOSITION + i;
        if (!group_is_unsafe_math(planner->group, planner->settings) &&
            (!planner->settings->impl.given || strstr(compositions[i].expression, "F("))) {
            const uint32_t widths = compositions[i].widths ? compositions[i].widths : ALL_WIDTHS;
            add(planner, SEGMENT_FIRST_COMPOSITION + 2 * i, program, INPUTS_SPECIAL,
                grid_size(planner, program, INPUTS_SPECIAL))
                ->widths = widths;
            add(planner, SEGMENT_FIRST_COMPOSITION + 2 * i + 1, program, INPUTS_AIMED, aimed_inputs(planner))
                ->widths = widths;
        }
    }
}

// How many pages to run, and at which widths.
typedef struct {
    uint32_t first_program, most_pages;
    uint32_t first_widths, mixed_widths, constant_widths;
} Pages;

static void add_pages(const Planner *planner, Pages pages) {
    const Variant variant = variant_of(planner->group, pages.first_program, planner->settings);
    const PageCounts counts = literal_page_counts(planner->function, &variant);
    const uint64_t inputs = variant.subject.arity == 1 && !planner->effort.inputs
                                ? MIN(aimed_inputs(planner), MOST_CONSTANT_INPUTS)
                                : aimed_inputs(planner);
    for (uint32_t page = 0; page < MIN(counts.all, pages.most_pages); page++) {
        const bool constant = page >= counts.mixed || variant.subject.arity == 1;
        const uint32_t program = pages.first_program + page;
        if (page == 0) {
            add(planner, program, program, INPUTS_AIMED, inputs)->widths = pages.first_widths;
        } else if (constant) {
            add(planner, program, program, INPUTS_AIMED, BLOCK_LANES)->widths = pages.constant_widths;
        } else {
            add(planner, program, program, INPUTS_AIMED, MAX(inputs / 8, 2 * SMALL_SAMPLE))->widths =
                pages.mixed_widths;
        }
    }
}

// Pages are costly to build, so only full has the later ones in modes where compilers rewrite no more calls
// than in strict, and quick keeps them to scalars. An --impl file gets every literal at the widths that it
// defines.
static void add_literal_pages(const Planner *planner) {
    enum {
        NARROW = ALL_WIDTHS & ~SHORT_PAGE_WIDTHS,
        EVERY_PAGE = PROGRAM_FIRST_SHORT_PAGE - PROGRAM_FIRST_PAGE
    };
    const Group group = planner->group;
    const Level level = planner->effort.level;
    const Impl *impl = &planner->settings->impl;
    const uint32_t own = ONLY(V1) | impl_widths(impl, group);
    const bool every_page =
        level == LEVEL_FULL ||
        (planner->effort.thorough && (group.mode == MODE_STRICT || group.mode == MODE_RELAXED));
    const uint32_t mixed[] = {impl->given && group.mode == MODE_STRICT ? ALL_WIDTHS : own, NARROW | own,
                              NARROW | own};
    const uint32_t constant[] = {own, ONLY(V4) | own, NARROW | own};
    const uint32_t first_pages = has_three_arguments(group) && is_usual_for_literals(group) ? 2 : 1;
    add_pages(planner, (Pages){PROGRAM_FIRST_PAGE, every_page ? EVERY_PAGE : first_pages,
                               NARROW | mixed[level], mixed[level], constant[level]});
    const uint32_t short_pages[] = {1, BLOCK_ROWS / SHORT_PAGE_CALLS, EVERY_PAGE};
    const uint32_t wide = SHORT_PAGE_WIDTHS & ~mixed[level];
    add_pages(planner, (Pages){PROGRAM_FIRST_SHORT_PAGE, short_pages[every_page ? level : LEVEL_QUICK], wide,
                               wide, wide});
}

// Up to 16 narrowings share the inputs.
static void add_narrow(const Planner *planner) {
    if (!planner->effort.ranged) {
        add(planner, PROGRAM_FIRST_PAGE, PROGRAM_FIRST_PAGE, INPUTS_AIMED,
            aimed_inputs(planner) * (planner->effort.inputs ? 1 : 4));
    }
}

static void add_listed(const Planner *planner) {
    const uint64_t count = planner->effort.inputs;
    const bool literal = has_pages(planner->group);
    // One input fills the launch. Of several, each needs a launch of its own to be the scalar argument.
    if (literal && count == 1) {
        add(planner, SEGMENT_LISTED, PROGRAM_LISTED_LITERAL, INPUTS_LISTED, 1);
    } else if (!literal) {
        Segment *segment = add(planner, SEGMENT_LISTED, PROGRAM_PLAIN, INPUTS_LISTED, count);
        if (variant_of(planner->group, PROGRAM_PLAIN, planner->settings).scalar_positions &&
            !planner->effort.in_rows) {
            segment->chunk_inputs = 1;
        }
    }
}

static void add_hunt(const Planner *planner) {
    const Variant variant = variant_of(planner->group, PROGRAM_PLAIN, planner->settings);
    if (planner->group.form == FORM_BUFFER && is_real(variant.subject.output_formats[0]) &&
        !takes_whole_vectors(planner->function->result)) {
        add(planner, SEGMENT_SPECIAL, PROGRAM_PLAIN, INPUTS_SPECIAL,
            grid_size(planner, PROGRAM_PLAIN, INPUTS_SPECIAL));
        add(planner, SEGMENT_HUNT, PROGRAM_PLAIN, INPUTS_HUNTED,
            chunk_inputs(planner) * planner->effort.inputs);
    }
}

void elementwise_add_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    const Planner planner = {group, catalog_function(group.function), settings, effort, segments};
    if (effort.kind == INPUTS_LISTED) {
        add_listed(&planner);
    } else if (effort.kind == INPUTS_HUNTED) {
        add_hunt(&planner);
    } else if (group.form == FORM_NARROW) {
        add_narrow(&planner);
    } else if (group.form != FORM_LITERAL) {
        add_main(&planner);
        if (group.form == FORM_BUFFER && effort.thorough &&
            (group.mode == MODE_STRICT || effort.level > LEVEL_QUICK)) {
            add_shapes(&planner);
        }
        if (group.form == FORM_NESTED && !effort.ranged) {
            add_compositions(&planner);
        }
    } else if (!effort.ranged && !(group.type == TYPE_DOUBLE &&
                                   group_has_option(group, settings, "-cl-single-precision-constant"))) {
        add_literal_pages(&planner);
    }
}
