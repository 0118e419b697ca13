#include "common/store/finding_json.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"
#include "common/text/value_text.h"
#include "common/text/witness_text.h"

#define IN(type, field) offsetof(type, field)

static const Member place_members[] = {{"seed", AS_COUNT, IN(Finding, seed)},
                                       {"chunk", AS_COUNT, IN(Finding, chunk)},
                                       {"chunk_inputs", AS_COUNT, IN(Finding, chunk_inputs)},
                                       {"lane", AS_COUNT, IN(Finding, lane)},
                                       {"order", AS_COUNT, IN(Finding, order)},
                                       {0}};

static const Member finding_members[] = {
    {"error", AS_NUMBER, IN(Finding, error), UNLESS_ZERO},
    {"place", AS_OBJECT, .members = place_members},
    {"beside_undefined", AS_FLAG, IN(Finding, beside_undefined), UNLESS_ZERO},
    {0}};

// A finding's texts, which it holds in arrays.
typedef struct {
    const char *exact, *budget, *note, *expression, *rule, *witness, *values, *shrunk;
} Words;

static const Member word_members[] = {{"exact", AS_TEXT, IN(Words, exact), UNLESS_ZERO},
                                      {"budget", AS_TEXT, IN(Words, budget), UNLESS_ZERO},
                                      {"note", AS_TEXT, IN(Words, note), UNLESS_ZERO},
                                      {"expression", AS_TEXT, IN(Words, expression), UNLESS_ZERO},
                                      {"rule", AS_TEXT, IN(Words, rule), UNLESS_ZERO},
                                      {"witness", AS_TEXT, IN(Words, witness), UNLESS_ZERO},
                                      {"witness_values", AS_TEXT, IN(Words, values), UNLESS_ZERO},
                                      {"shrunk_witness", AS_TEXT, IN(Words, shrunk), UNLESS_ZERO},
                                      {0}};

static json_t *values_json(const Value *values, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t k = 0; k < count; k++) {
        json_array_append_new(array, json_pack("{s:s, s:s, s:s, s:s}", "type", type_name(values[k].type),
                                               "value", value_exact_text(values[k]).text, "decimal",
                                               value_decimal_text(values[k]).text, "bits",
                                               value_bits_text(values[k]).text));
    }
    return array;
}

json_t *finding_json(const Finding *finding) {
    g_autofree char *input = finding_input_text(finding);
    json_t *object = json_pack("{s:s, s:o, s:o, s:o}", "input", input, "arguments",
                               values_json(finding->arguments, finding->arity), "got",
                               values_json(finding->got, finding->output_count), "want",
                               values_json(finding->want, finding->output_count));
    Words words = {finding->exact,
                   finding->budget,
                   finding->note,
                   finding->expression,
                   finding->failed ? rule_terms[finding->rule].name : "",
                   "",
                   "",
                   finding->shrunk_witness ? finding->shrunk_witness : ""};
    g_autofree char *values =
        finding->witness_is_tried && finding->witness.lane_count ? witness_text(finding) : NULL;
    g_autofree char *witness = finding->fails_alone
                                   ? g_strconcat("at ", g_strdelimit(input, ",", ' '), NULL)
                                   : g_strdup_printf("chunk %" PRIu64 " seed %" PRIu64 " inputs %" PRIu64,
                                                     finding->chunk, finding->seed, finding->chunk_inputs);
    if (finding->witness_is_tried) {
        words.witness = witness;
        words.values = values ? values : "";
        json_object_set_new(object, "intermittent", json_boolean(finding->intermittent));
    }
    return members_write(members_write(object, word_members, &words), finding_members, finding);
}

static uint32_t read_values(Origin origin, const json_t *object, const char *key, Value *values,
                            size_t most) {
    const json_t *array = json_object_get(object, key);
    require_member(origin, json_is_array(array) && json_array_size(array) <= most, key);
    for (size_t k = 0; k < json_array_size(array); k++) {
        const char *name = NULL, *bits = NULL;
        require_member(origin,
                       json_unpack(json_array_get(array, k), "{s:s, s:s}", "type", &name, "bits", &bits) == 0,
                       key);
        values[k].type = type_named(name);
        require_member(
            origin, values[k].type < TYPE_COUNT && !value_parse(bits, values[k].type, &values[k].bits), key);
    }
    return (uint32_t)json_array_size(array);
}

Finding finding_from_json(Origin origin, const json_t *object) {
    Finding finding = {.present = true, .error = DOUBLE_NAN};
    Words words = {"", "", "", "", "", "", "", ""};
    members_read(origin, object, word_members, &words);
    members_read(origin, object, finding_members, &finding);
    finding.failed = *words.rule != '\0';
    finding.rule = (Rule)term_named(rule_terms, RULE_COUNT, words.rule);
    require_member(origin, !finding.failed || finding.rule < RULE_COUNT, "rule");
    finding.arity = read_values(origin, object, "arguments", finding.arguments, MAX_ARGUMENTS);
    finding.output_count = read_values(origin, object, "got", finding.got, MAX_OUTPUTS);
    require_member(origin,
                   read_values(origin, object, "want", finding.want, MAX_OUTPUTS) == finding.output_count,
                   "want");
    g_strlcpy(finding.exact, words.exact, sizeof finding.exact);
    g_strlcpy(finding.budget, words.budget, sizeof finding.budget);
    require_member(origin, g_strlcpy(finding.note, words.note, sizeof finding.note) < sizeof finding.note,
                   "note");
    require_member(origin, g_strlcpy(finding.expression, words.expression, EXPRESSION_SIZE) < EXPRESSION_SIZE,
                   "expression");
    finding.intermittent = json_is_true(json_object_get(object, "intermittent"));
    finding.shrunk_witness = *words.shrunk ? words.shrunk : NULL;
    finding.witness_is_tried = *words.witness != '\0';
    finding.fails_alone = is_value_witness(words.witness);
    const char *values = *words.values || !finding.fails_alone ? words.values : words.witness;
    g_autofree char *problem = *values ? witness_read_into(values, &finding) : NULL;
    require_member(origin, !problem, "witness");
    return finding;
}

static const Member cell_members[] = {{"count", AS_COUNT, IN(Cell, count)},
                                      {"error", AS_NUMBER, IN(Cell, error)},
                                      {"recorded_count", AS_COUNT, IN(Cell, recorded_count), UNLESS_ZERO},
                                      {"digest", AS_BITS, IN(Cell, digest), UNLESS_ZERO},
                                      {"expression", AS_SMALL, IN(Cell, region.composition), UNLESS_ZERO},
                                      {"largest_lane", AS_BITS, IN(Cell, region.largest_lane)},
                                      {"known", AS_BITS, IN(Cell, known), UNLESS_ZERO},
                                      {0}};

typedef struct {
    Extent extent;
    uint32_t signs, shift;
} Axis;

static const char *const sign_names[] = {"", "+", "-", "+-"};

static const Member axis_members[] = {{"least", AS_BITS, IN(Axis, extent.least)},
                                      {"most", AS_BITS, IN(Axis, extent.most)},
                                      {"signs", AS_CHOICE, IN(Axis, signs), UNLESS_ZERO, CHOICES(sign_names)},
                                      {"shift", AS_SMALL, IN(Axis, shift), UNLESS_ZERO},
                                      {0}};

json_t *cell_json(const Cell *cell) {
    const Region *region = &cell->region;
    json_t *axes = json_array();
    if (region->arity) {
        for (size_t k = 0; k <= region->arity; k++) {
            const Axis axis = k < region->arity
                                  ? (Axis){region->extents[k], region->signs[k], cell->shifts[k]}
                                  : (Axis){region->extents[RESULT_AXIS]};
            json_array_append_new(axes, members_write(NULL, axis_members, &axis));
        }
    }
    json_t *object =
        members_write(json_pack("{s:s}", "rule", rule_terms[region->rule].name), cell_members, cell);
    json_object_update_new(object,
                           json_pack("{s:o, s:o}", "sizes", axes, "example", finding_json(cell->example)));
    return object;
}

void cell_from_json(Origin origin, const json_t *object, GArray **cells) {
    const Finding example = finding_from_json(origin, json_object_get(object, "example"));
    const json_t *axes = json_object_get(object, "sizes");
    const size_t count = json_array_size(axes);
    require_member(origin,
                   example.failed && (count == 0 || (count == example.arity + 1 && example.output_count)),
                   "sizes");
    Cell cell = {count
                     ? (Region){example.rule, .arity = example.arity, .signs = {POSITIVE, POSITIVE, POSITIVE}}
                     : region_anywhere(example.rule)};
    members_read(origin, object, cell_members, &cell);
    cell.region.expression = expression_key(example.expression);
    require_member(origin, cell.count > 0 && cell.region.composition <= UINT8_MAX, "count");
    for (size_t k = 0; k < count; k++) {
        Axis axis = {0};
        members_read(origin, json_array_get(axes, k), axis_members, &axis);
        require_member(origin, axis.extent.least <= axis.extent.most && axis.shift < 16, "sizes");
        cell.region.extents[k < example.arity ? k : RESULT_AXIS] = axis.extent;
        cell.region.types[k < example.arity ? k : RESULT_AXIS] =
            (k < example.arity ? example.arguments[k] : example.got[0]).type;
        if (k < example.arity) {
            cell.region.signs[k] = (uint8_t)axis.signs;
            cell.shifts[k] = (uint8_t)axis.shift;
        }
    }
    cell.example = finding_shared(&example);
    cells_append(cells, &cell);
    g_rc_box_release(cell.example);
}
