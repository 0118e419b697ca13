#include "common/plan/hard_cases.h"

#include "common/catalog/group_rules.h"
#include "common/support/embedded.h"
#include "common/support/quit.h"
#include "common/support/text.h"
#include "common/text/witness_text.h"

#define BUILT_IN_FILE "hard-cases.txt"

// Of one function and type. Each fills a row, so that it is a whole call at every width.
typedef struct {
    GArray *inputs;
    uint64_t offset; // In the shared file, once a group has them.
} Calls;

struct HardCases {
    Calls calls[MAX_FUNCTIONS][TYPE_COUNT];
    GString *expressions; // A line for each.
    GChecksum *digest;
};

// False if the catalog has no such function and type.
static bool group_named(const char *name, Group *group) {
    const char *dot = strchr(name, '.');
    if (!dot) {
        return false;
    }
    g_autofree char *function_name = g_strndup(name, (size_t)(dot - name));
    for (uint32_t number = 0; number < catalog_size(); number++) {
        const Function *function = catalog_function(number);
        if (!g_str_equal(function->name, function_name)) {
            continue;
        }
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if ((function->types & ONLY(type)) && g_str_equal(type_name(type), dot + 1)) {
                *group = (Group){number, type};
                return true;
            }
        }
    }
    return false;
}

static void add_call(HardCases *cases, Group group, const char *values, const char *source) {
    Witness witness;
    const Subjects subjects = group_subjects(group);
    g_autofree char *problem =
        call_read(values, (CallOrigin){source, .has_slashes = true}, &subjects, &witness);
    if (problem) {
        quit(EXIT_BAD_USAGE, "%s", problem);
    }
    if (witness.literal_positions || witness.narrowing || witness.composition || witness.padded ||
        witness.work_items) {
        quit(EXIT_BAD_USAGE,
             "%s: a hard case has only values; the rest of a witness belongs in an expectation file", source);
    }
    GArray **inputs = &cases->calls[group.function][group.type].inputs;
    if (!*inputs) {
        *inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    }
    for (uint32_t lane = 0; lane < ROW_LANES; lane++) {
        g_array_append_val(*inputs, witness.lanes[MIN(lane % MAX_LANES, witness.lane_count - 1)]);
    }
}

// The built-in file serves programs that have no expressions too, so only a user's lines are checked.
static void add_expression(HardCases *cases, const char *line, bool is_users, const char *source) {
    g_autofree char *problem = is_users ? catalog_check_expression(line, &(Type){0}) : NULL;
    if (problem) {
        quit(EXIT_BAD_USAGE, "%s: in the expression, %s", source, problem);
    }
    g_string_append_printf(cases->expressions, "%s\n", line);
    if (cases->expressions->len >= MAX_EXPRESSIONS_BYTES) {
        quit(EXIT_BAD_USAGE, "%s: the expressions are longer than the limit of %d bytes", source,
             MAX_EXPRESSIONS_BYTES - 1);
    }
}

HardCases *hard_cases_load(const char *path) {
    HardCases *cases = g_new0(HardCases, 1);
    cases->expressions = g_string_new(NULL);
    cases->digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *text = !path                              ? g_strdup(embedded_text(BUILT_IN_FILE))
                            : g_str_equal(path, NO_HARD_CASES) ? g_strdup("")
                                                               : read_text_file(path, MOST_HARD_CASE_BYTES);
    char *rest = text;
    for (size_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "#")] = '\0';
        char *values = g_strstrip(line);
        g_checksum_update(cases->digest, (const uint8_t *)values, (gssize)strlen(values) + (*values != '\0'));
        const char *name = strsep(&values, " \t");
        g_autofree char *source = g_strdup_printf("%s:%zu", path ? path : BUILT_IN_FILE, number);
        Group group;
        if (g_str_equal(name, "expression")) {
            add_expression(cases, values ? values : "", path != NULL, source);
        } else if (group_named(name, &group)) {
            add_call(cases, group, values ? values : "", source);
        } else if (*name && path) { // The built-in file serves programs that hold one catalog too.
            quit(EXIT_BAD_USAGE, "%s: '%.60s' is not a function and its type, such as pow.float", source,
                 name);
        }
    }
    return cases;
}

void hard_cases_free(HardCases *cases) {
    for (size_t i = 0; i < (size_t)MAX_FUNCTIONS * TYPE_COUNT; i++) {
        g_clear_pointer(&cases->calls[i / TYPE_COUNT][i % TYPE_COUNT].inputs, g_array_unref);
    }
    g_string_free(cases->expressions, TRUE);
    g_checksum_free(cases->digest);
    g_free(cases);
}

const char *hard_expressions(const HardCases *cases) {
    return cases->expressions->str;
}

const char *hard_cases_digest(const HardCases *cases) {
    return g_checksum_get_string(cases->digest);
}

static bool is_row_inside(const Arguments *row, const Subject *subject, const Range *ranges) {
    for (size_t lane = 0; lane < ROW_LANES; lane++) {
        for (size_t k = 0; k < subject->arity; k++) {
            if (is_outside(ranges[k], subject->argument_formats[k], row[lane].bits[k])) {
                return false;
            }
        }
    }
    return true;
}

// All the groups of a function and type have the same ranges, so only the first of them changes the list.
static void keep_calls_inside(GArray *inputs, Group group, const Range *ranges) {
    const Subjects subjects = group_subjects(group);
    for (uint32_t end = inputs->len; end > 0; end -= ROW_LANES) {
        if (!is_row_inside(&g_array_index(inputs, Arguments, end - ROW_LANES), &subjects.all[0], ranges)) {
            g_array_remove_range(inputs, end - ROW_LANES, ROW_LANES);
        }
    }
}

void add_hard_cases(const Plan *plan, PlannedGroup *planned, const Range ranges[MAX_ARGUMENTS]) {
    const Selection *selection = plan->selection;
    const Group group = planned->group;
    Calls *calls = &plan->hard_cases->calls[group.function][group.type];
    const bool is_replayed = selection->has_chunk && selection->chunk % SEGMENT_NUMBERS == HARD_CASE_SEGMENT;
    const bool has_other_inputs = selection->expression || selection->at || selection->inputs_from ||
                                  selection->has_chunk || selection->hunt_seconds > 0;
    if (!calls->inputs || (has_other_inputs && !is_replayed)) {
        return;
    }
    if (selection->ranges->len > 0) {
        keep_calls_inside(calls->inputs, group, ranges);
    }
    if (calls->inputs->len == 0) {
        return;
    }
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Segment));
    function_engine(catalog_function(group.function))
        ->add_segments(group, &plan->shared.shared->settings,
                       (Effort){selection->level, INPUTS_LISTED, calls->inputs->len, .in_rows = true},
                       listed);
    if (listed->len == 0) {
        return;
    }
    if (!calls->offset) {
        calls->offset =
            shared_file_add(plan->shared, &g_array_index(calls->inputs, Arguments, 0), calls->inputs->len);
    }
    Segment segment = g_array_index(listed, Segment, 0);
    segment.number = HARD_CASE_SEGMENT;
    segment.is_extra = true;
    segment.seed = selection->seed;
    segment.listed_offset = calls->offset;
    if (!is_replayed || segment_excerpt(&segment, selection->chunk)) {
        g_array_insert_val(planned->segments, MIN(planned->segments->len, 1), segment);
    }
}
