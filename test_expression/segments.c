#include "test_expression/segments.h"

#include "test_expression/inputs.h"
#include "test_expression/kernels.h"
#include "test_expression/lines.h"
#include "test_expression/pairs.h"
#include "test_expression/shapes.h"
#include "test_expression/trees.h"

// Level standard deals the vectors' pairs among their widths, in one variety each.
typedef enum { SHAPES, PAIRS, DEALT_PAIRS, TREES, OWN_AIMED, OWN_EXHAUSTIVE, HARD_CASES } Supply;

enum {
    HARD_CHUNK_LANES = 16 * EXPRESSION_LANES, // On some driver each of them fails, and is shrunk in turn.
    OWN_CHUNK_LANES = 64 * EXPRESSION_LANES,
    VECTOR_WIDTHS = WIDTH_COUNT - 1
};

static Supply supply_of(const Segment *segment) {
    return segment->number == HARD_CASE_SEGMENT ? HARD_CASES : (Supply)(segment->number / WIDTH_COUNT);
}

uint32_t expression_quick_widths(Group group) {
    // By form, the types that it runs as scalars.
    static const uint32_t types[] = {[FORM_BUFFER] = ALL_TYPES,
                                     [FORM_BRANCH] = ONLY(TYPE_FLOAT) | ONLY(TYPE_INT),
                                     [FORM_LOOP] = ONLY(TYPE_FLOAT) | ONLY(TYPE_UCHAR) | ONLY(TYPE_SHORT),
                                     [FORM_BARRIER] = ONLY(TYPE_FLOAT) | ONLY(TYPE_DOUBLE) | ONLY(TYPE_INT)};
    if (group.mode != MODE_STRICT || !(types[group.form] & ONLY(group.type))) {
        return 0;
    }
    return group.form == FORM_BUFFER ? ONLY(V1) | ONLY(V4) : ONLY(V1);
}

// The optimiser's own case gets most, and scalars more than vectors, which mostly take the same rewrites.
static uint64_t generated_count(Supply supply, Group group, Width width, Effort effort) {
    static const uint32_t varieties[LEVEL_COUNT][2][2] = {
        // Another mode or form: vectors, scalars. Strict buffer: vectors, scalars.
        {{1, 1}, {2, 6}},
        {{1, 8}, {16, 256}},
        {{32, 256}, {256, MOST_VARIETIES}}};
    static const uint32_t trees[LEVEL_COUNT][2][2] = {
        {{0}}, {{16, 64}, {256, 2048}}, {{256, 2048}, {8192, 65536}}};
    const bool is_main = group.mode == MODE_STRICT && group.form == FORM_BUFFER, is_scalar = width == V1;
    if (supply == SHAPES) {
        return shape_count(group.type, group.form, varieties[effort.level][is_main][is_scalar]);
    }
    if (supply == TREES) {
        return effort.inputs ? effort.inputs / EXPRESSION_LANES : trees[effort.level][is_main][is_scalar];
    }
    if (!is_main || effort.level == LEVEL_QUICK) {
        return 0;
    }
    const bool are_dealt = !is_scalar && effort.level == LEVEL_STANDARD;
    if (are_dealt != (supply == DEALT_PAIRS)) {
        return 0;
    }
    const uint64_t pairs = pair_count(group.type, !is_scalar);
    return are_dealt ? (pairs + VECTOR_WIDTHS - 1) / VECTOR_WIDTHS : pairs * PAIR_VARIETIES;
}

static void add_segment(GArray *segments, Supply supply, Width width, InputKind kind, uint64_t inputs,
                        uint64_t chunk_inputs) {
    const uint32_t number = supply * WIDTH_COUNT + width;
    const Segment segment = {.number = number,
                             .widths = ONLY(width),
                             .kind = kind,
                             .inputs = inputs,
                             .chunk_inputs = chunk_inputs};
    if (inputs > 0) {
        g_array_append_val(segments, segment);
    }
}

static void add_own_segment(const char *line, Width width, Effort effort, GArray *segments) {
    static const uint8_t exhaustive_bits[LEVEL_COUNT] = {16, 24, 32}, aimed_bits[LEVEL_COUNT] = {16, 22, 28};
    Expression expression;
    Witness call;
    g_autofree char *problem = read_written(line, width != V1, &expression, &call);
    if (problem || call.lane_count > width_lanes(width)) {
        return;
    }
    if (call.lane_count > 0) {
        add_segment(segments, OWN_AIMED, width, INPUTS_AIMED, 1, 1);
        return;
    }
    const uint32_t bits = input_bits(&expression);
    if (bits <= exhaustive_bits[effort.level] || (bits < 64 && effort.inputs >> bits)) {
        add_segment(segments, OWN_EXHAUSTIVE, width, INPUTS_EXHAUSTIVE, UINT64_C(1) << bits, OWN_CHUNK_LANES);
    } else {
        add_segment(segments, OWN_AIMED, width, INPUTS_AIMED,
                    effort.inputs ? effort.inputs : UINT64_C(1) << aimed_bits[effort.level], OWN_CHUNK_LANES);
    }
}

void add_expression_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    const uint64_t chunk_inputs = expressions_in_a_kernel(group, settings) * EXPRESSION_LANES;
    if (effort.kind == INPUTS_HUNTED && !settings->has_own_expression) {
        add_segment(segments, TREES, V1, INPUTS_HUNTED, effort.inputs * chunk_inputs, chunk_inputs);
        g_array_index(segments, Segment, segments->len - 1).widths = ALL_WIDTHS;
    }
    if (effort.kind != INPUTS_AIMED || effort.ranged) {
        return;
    }
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        if (settings->has_own_expression) {
            add_own_segment(settings->expressions, width, effort, segments);
            continue;
        }
        for (Supply supply = SHAPES; supply <= TREES; supply++) {
            add_segment(segments, supply, width, INPUTS_AIMED,
                        generated_count(supply, group, width, effort) * EXPRESSION_LANES, chunk_inputs);
        }
    }
    g_auto(GStrv) hard = lines_of_type(settings->has_own_expression ? "" : settings->expressions, group.type);
    if (*hard) {
        const Segment segment = {.number = HARD_CASE_SEGMENT,
                                 .widths = ALL_WIDTHS,
                                 .kind = INPUTS_SPECIAL,
                                 .inputs = (uint64_t)g_strv_length(hard) * EXPRESSION_LANES,
                                 .chunk_inputs = MIN(chunk_inputs, HARD_CHUNK_LANES),
                                 .is_extra = true};
        g_array_append_val(segments, segment);
    }
}

Site site_of(const Job *job, Width width) {
    return (Site){job->group,        width,
                  job->settings,     job->is_from_source ? VIA_SOURCE : job->settings->route,
                  job->segment.seed, job->segment.kind == INPUTS_HUNTED};
}

static bool make_dealt_pair(Type type, Width width, uint64_t number, uint64_t key, Expression *expression) {
    const size_t pair = number * VECTOR_WIDTHS + width - V2;
    return pair < pair_count(type, true) &&
           (make_pair(type, true, pair, key % PAIR_VARIETIES, key, expression) ||
            make_pair(type, true, pair, WITH_VARIABLES, key, expression));
}

// Mostly trees; but only pairs and shapes have every step, and the functions with a budget.
static bool make_hunted(Group group, bool is_vector, uint64_t key, Expression *expression) {
    const uint64_t choice = scramble(key);
    if (key % 8 == 0) {
        return make_shape(group.type, group.form, is_vector,
                          choice % shape_count(group.type, group.form, MOST_VARIETIES), expression);
    }
    if (key % 8 == 1) {
        return make_pair(group.type, is_vector, choice % pair_count(group.type, is_vector),
                         WITH_BOTH_LITERALS, key, expression);
    }
    return make_tree(group.type, is_vector, key, expression);
}

static bool make_generated(const Job *job, Width width, uint64_t turn, uint64_t number,
                           Expression *expression) {
    const Group group = job->group;
    const uint64_t stream =
        stream_key(job->segment.seed, mode_name(group.mode), group.type, form_name(group), width);
    const uint64_t key = random_word(random_word(stream, turn), number);
    switch (supply_of(&job->segment)) {
    case SHAPES:
        return make_shape(group.type, group.form, width != V1, number, expression);
    case PAIRS:
        return make_pair(group.type, width != V1, number / PAIR_VARIETIES, number % PAIR_VARIETIES, key,
                         expression);
    case DEALT_PAIRS:
        return make_dealt_pair(group.type, width, number, key, expression);
    default:
        return job->segment.kind == INPUTS_HUNTED ? make_hunted(group, width != V1, ~key, expression)
                                                  : make_tree(group.type, width != V1, key, expression);
    }
}

// NULL if the line does not suit the site.
static Instance *instance_of_line(const Site *site, const char *line, uint32_t lanes) {
    Expression expression;
    Witness call;
    g_autofree char *problem = read_written(line, site->width != V1, &expression, &call);
    Instance *instance = problem ? NULL : instance_new(site, &expression, lanes);
    if (instance && call.lane_count > 0) {
        instance_add_calls(instance, &call, site->width, 1);
    }
    return instance;
}

static Instance *own_instance(const Job *job, const Site *site) {
    const uint32_t lanes = (uint32_t)round_up(job_inputs(job), EXPRESSION_LANES);
    Instance *instance = instance_of_line(site, job->settings->expressions, lanes);
    if (instance && job->segment.kind == INPUTS_EXHAUSTIVE) {
        add_numbered_inputs(instance, job_first_input(job), job_inputs(job));
    } else if (instance && !line_has_call(job->settings->expressions)) {
        add_aimed_inputs(instance, job->segment.seed + job->chunk * GOLDEN_STEP);
    }
    return instance;
}

static void add_if_judged(GPtrArray *instances, Instance *instance) {
    if (instance && instance->count > 0) {
        g_ptr_array_add(instances, instance);
    } else {
        instance_free(instance);
    }
}

GPtrArray *chunk_instances(const Job *job, Width width, uint64_t turn) {
    const Site site = site_of(job, width);
    GPtrArray *instances = instances_new();
    if (job->settings->has_own_expression) {
        add_if_judged(instances, own_instance(job, &site));
        return instances;
    }
    const bool is_hard = supply_of(&job->segment) == HARD_CASES;
    g_auto(GStrv) hard = lines_of_type(is_hard ? job->settings->expressions : "", job->group.type);
    const uint64_t first = job_first_input(job) / EXPRESSION_LANES;
    for (uint64_t number = first; number < first + job_inputs(job) / EXPRESSION_LANES; number++) {
        Instance *instance = NULL;
        Expression expression;
        if (is_hard) {
            instance = instance_of_line(&site, hard[number], EXPRESSION_LANES);
        } else if (make_generated(job, width, turn, number, &expression)) {
            instance = instance_new(&site, &expression, EXPRESSION_LANES);
        }
        if (instance) {
            add_aimed_inputs(instance, is_hard ? 0 : site.seed); // Hard cases are the same under every seed.
        }
        add_if_judged(instances, instance);
    }
    return instances;
}
