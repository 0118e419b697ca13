#include "common/store/case_json.h"

#include "common/catalog/catalog.h"
#include "common/explain/finding_text.h"
#include "common/explain/replay.h"
#include "common/store/finding_json.h"
#include "common/store/plot_json.h"
#include "common/text/region_text.h"

// A plane is a string of rows. '.' is a region with no sample, and a hex digit the largest bucket seen.
#define PLANE_DIGITS ".0123456789abcdef"

#define IN(field) offsetof(CaseResult, field)

static const Member case_members[] = {{"status", AS_CHOICE, IN(status), CHOICES(status_names)},
                                      {"number", AS_COUNT, IN(number)},
                                      {"real", AS_FLAG, IN(real)},
                                      {"bounded", AS_FLAG, IN(bounded)},
                                      {"budget", AS_TEXT, IN(budget)},
                                      {"coverage", AS_CHOICE, IN(coverage), CHOICES(coverage_names)},
                                      {"planned_chunks", AS_COUNT, IN(planned_chunks)},
                                      {"budget_ulp", AS_NUMBER, IN(budget_ulp), UNLESS_ZERO},
                                      {"witnesses", AS_TEXTS, IN(witnesses), UNLESS_ZERO},
                                      {"halted", AS_CHOICE, IN(halt), UNLESS_ZERO, CHOICES(halt_names)},
                                      {"reason", AS_TEXT, IN(reason), UNLESS_ZERO},
                                      {"inputs", AS_COUNT, IN(tally.inputs)},
                                      {"chunks", AS_COUNT, IN(tally.chunks)},
                                      {0}};

static const Member part_members[] = {{"own_chunks", AS_COUNT, IN(own_chunks), OPTIONAL}, {0}};

static const Member halt_members[] = {{"halted_chunk", AS_COUNT, IN(halted_chunk)},
                                      {"kernel_source", AS_TEXT, IN(kernel_source)},
                                      {"build_log", AS_TEXT, IN(build_log)},
                                      {0}};

static const Member recorded_members[] = {{"seed", AS_COUNT, IN(recorded.seed)},
                                          {"given_inputs", AS_COUNT, IN(recorded.inputs), UNLESS_ZERO},
                                          {"thorough", AS_FLAG, IN(recorded.thorough), UNLESS_ZERO},
                                          {"inputs_digest", AS_SMALL, IN(tally.inputs_digest)},
                                          {0}};

// Only written: a merge works the verdict out again.
static const Member verdict_members[] = {
    {"change", AS_CHOICE, IN(change), UNLESS_ZERO, CHOICES(record_change_names)}, {0}};

// What a case's findings say of one rule.
typedef struct {
    uint64_t count;
    double error;
} Broken;

static const Member broken_members[] = {{"count", AS_COUNT, offsetof(Broken, count)},
                                        {"largest_error", AS_NUMBER, offsetof(Broken, error), UNLESS_ZERO},
                                        {0}};

#define IN_INPUT(field) offsetof(FailingInput, field)

static const Member failing_members[] = {{"x", AS_BITS, IN_INPUT(in.bits[0])},
                                         {"y", AS_BITS, IN_INPUT(in.bits[1]), UNLESS_ZERO},
                                         {"z", AS_BITS, IN_INPUT(in.bits[2]), UNLESS_ZERO},
                                         {"got", AS_BITS, IN_INPUT(got[0])},
                                         {"want", AS_BITS, IN_INPUT(want[0])},
                                         {"stored_got", AS_BITS, IN_INPUT(got[1]), UNLESS_ZERO},
                                         {"stored_want", AS_BITS, IN_INPUT(want[1]), UNLESS_ZERO},
                                         {"error", AS_NUMBER, IN_INPUT(error)},
                                         {0}};

static const Member entry_members[] = {{"name", AS_TEXT, offsetof(Entry, name)},
                                       {"link", AS_TEXT, offsetof(Entry, link), UNLESS_ZERO},
                                       {"source", AS_TEXT, offsetof(Entry, source)},
                                       {0}};

static json_t *entry_json(const Entry *entry) {
    return entry ? members_write(NULL, entry_members, entry) : NULL;
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_replay(json_t *object, const CaseResult *result, const RunRecord *run,
                       const Finding *finding) {
    g_autoptr(GPtrArray) words = replay_words(run, result, finding);
    json_object_set_new(object, "replay", texts_json(words));
}

// A finding for each rule: that of its first fault, or of its first that is not expected.
static json_t *findings_json(const CaseResult *result, const RunRecord *run) {
    const Fault *shown[RULE_COUNT] = {0};
    FOR_EACH_FAULT (fault, result->faults) {
        const Fault **own = &shown[fault->region.rule];
        *own = !*own || ((*own)->is_expected && !fault->is_expected) ? fault : *own;
    }
    json_t *array = json_array();
    FOR_EACH_FAULT (fault, result->faults) {
        const Rule rule = fault->region.rule;
        if (fault == shown[rule]) {
            const bool measured = fault->example->exact[0] && rule != RULE_UNWRITTEN;
            const Broken broken = {result->tally.broken[rule],
                                   measured ? result->tally.most_error[rule] : DOUBLE_NAN};
            json_t *object = members_write(finding_json(fault->example), broken_members, &broken);
            set_replay(object, result, run, fault->example);
            json_object_set_new(object, "expected",
                                result->expectation ? json_boolean(fault->is_expected) : NULL);
            json_array_append_new(array, object);
        }
    }
    return array;
}

static json_t *explanation_json(const Fault *fault, const RunRecord *run) {
    const Explanation *explanation = fault_explanation(fault);
    g_autoptr(GPtrArray) replay = smallest_replay_words(run, fault);
    json_t *smallest = explanation->smallest.present ? finding_json(&explanation->smallest) : NULL;
    json_object_update_new(smallest, json_pack("{s:s, s:o*}", "case", explanation->case_id, "replay",
                                               replay ? texts_json(replay) : NULL));
    return json_pack("{s:s*, s:o*}", "explanation", *explanation->sentence ? explanation->sentence : NULL,
                     "smallest", smallest);
}

// Faults that say the same of one call share their explanation again.
static const Explanation *read_explanation(Origin origin, const json_t *fault) {
    static GHashTable *known;
    known = known ? known : g_hash_table_new(NULL, NULL);
    const json_t *smallest = json_object_get(fault, "smallest");
    Explanation read = {kept_text(json_string_value(json_object_get(fault, "explanation"))),
                        smallest ? finding_from_json(origin, smallest) : (Finding){0},
                        kept_text(json_string_value(json_object_get(smallest, "case")))};
    const char *key = kept_format("%s\n%s\n%s", read.case_id, read.sentence,
                                  kept_text(json_string_value(json_object_get(smallest, "input"))));
    if (smallest && !g_hash_table_contains(known, key)) {
        g_hash_table_insert(known, (char *)key, kept_explanation(read));
    }
    return g_hash_table_lookup(known, key);
}

// Its example is that of one of the case's cells too.
static void read_explanations(Origin origin, const json_t *faults, const GArray *cells) {
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const json_t *fault = json_array_get(faults, i);
        const Finding example = finding_from_json(origin, json_object_get(fault, "example"));
        FOR_EACH_FAULT (cell, cells) {
            if (cell->example->order == example.order && cell->example->rule == example.rule) {
                cell->example->explanation = read_explanation(origin, fault);
            }
        }
    }
}

static json_t *faults_json(const CaseResult *result, const RunRecord *run) {
    json_t *array = json_array();
    FOR_EACH_FAULT (fault, result->faults) {
        json_t *object = cell_json(fault);
        g_autofree char *region = fault_region_text(fault);
        json_object_update_new(object, json_pack("{s:s, s:f, s:b, s:s*}", "region", region, "share",
                                                 (double)fault->count / (double)MAX(result->tally.inputs, 1),
                                                 "expected", fault->is_expected, "reason", fault->surprise));
        json_object_set_new(object, fault->is_expected ? "entry" : "nearest_entry", entry_json(fault->entry));
        set_replay(object, result, run, fault->example);
        if (fault_explanation(fault)) {
            json_object_update_new(object, explanation_json(fault, run));
        }
        json_array_append_new(array, object);
    }
    return array;
}

static void set_charts(json_t *object, const Tally *tally) {
    json_t *histogram = json_array();
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        json_array_append_new(histogram, json_integer((json_int_t)tally->histogram[bucket]));
    }
    char plane[PLANE_SIDE * PLANE_SIDE + 1] = "";
    for (size_t cell = 0; cell < sizeof plane - 1; cell++) {
        plane[cell] = PLANE_DIGITS[tally->plane[cell / PLANE_SIDE][cell % PLANE_SIDE]];
    }
    json_object_update_new(object,
                           json_pack("{s:I, s:f, s:o, s:s}", "nontrivial", (json_int_t)tally->nontrivial,
                                     "nontrivial_share", (double)tally->nontrivial / (double)tally->inputs,
                                     "histogram", histogram, "plane", plane));
    if (tally->plot) {
        json_object_update_new(object, plot_json(tally->plot));
    }
}

static json_t *failing_json(const GArray *failing) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < failing->len; i++) {
        const FailingInput *input = &g_array_index(failing, FailingInput, i);
        json_array_append_new(array, members_write(json_pack("{s:s}", "rule", rule_terms[input->rule].name),
                                                   failing_members, input));
    }
    return array;
}

static json_t *cells_json(const GArray *cells) {
    json_t *array = json_array();
    FOR_EACH_FAULT (cell, cells) {
        json_array_append_new(array, cell_json(cell));
    }
    return array;
}

json_t *case_json(const CaseResult *result, const RunRecord *run, bool with_cells) {
    const Tally *tally = &result->tally;
    json_t *object = members_write(json_pack("{s:s}", "id", result->id), case_members, result);
    members_write(object, verdict_members, result);
    set_count(object, "failures", tally_failures(tally));
    json_object_set_new(object, "complete", json_boolean(case_is_complete(result)));
    if (run->shard_count) {
        members_write(object, part_members, result);
    }
    if (is_drivers_halt(result->halt)) {
        members_write(object, halt_members, result);
    }
    if (tally->worst.present) {
        json_object_update_new(object, json_pack("{s:f, s:o}", "max_ulp", tally->worst.error, "worst",
                                                 finding_json(&tally->worst)));
    }
    if (result->real && tally->inputs > 0) {
        set_charts(object, tally);
    }
    json_t *observations = json_object();
    for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
        if (tally->observed[kind]) {
            set_count(observations, observation_terms[kind].name, tally->observed[kind]);
        }
    }
    json_t *cells =
        result->faults->len && (with_cells || !case_is_complete(result)) ? cells_json(tally->cells) : NULL;
    json_object_update_new(
        object,
        json_pack("{s:o*, s:o, s:o, s:o, s:o*, s:o*, s:o*}", "call",
                  tally->only.present ? finding_json(&tally->only) : NULL, "observations", observations,
                  "findings", findings_json(result, run), "faults", faults_json(result, run), "cells", cells,
                  "recorded", result->recorded.present ? members_write(NULL, recorded_members, result) : NULL,
                  "halt_entry", entry_json(expectation_entry_for_halt(result->expectation, result->halt))));
    if (tally->failing) {
        json_object_set_new(object, "failing_inputs", failing_json(tally->failing));
    }
    if (case_is_broken(result)) {
        const Fault *fault = is_drivers_halt(result->halt) ? NULL : first_fault(result);
        set_replay(object, result, run, fault ? fault->example : NULL);
    }
    return object;
}

static uint64_t read_count(Origin origin, const json_t *value, const char *key) {
    require_member(origin, json_is_integer(value) && json_integer_value(value) >= 0, key);
    return (uint64_t)json_integer_value(value);
}

// Release 0.1 stored no faults: each of its findings stands for failures that may lie anywhere.
static void read_failures(Origin origin, const json_t *object, CaseResult *result) {
    Tally *tally = &result->tally;
    const json_t *findings = json_object_get(object, "findings");
    const json_t *faults = json_object_get(object, "faults"), *cells = json_object_get(object, "cells");
    require_member(origin, json_is_array(findings), "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        Finding finding = finding_from_json(origin, json_array_get(findings, i));
        Broken broken = {0};
        members_read(origin, json_array_get(findings, i), broken_members, &broken);
        require_member(origin, finding.failed && !tally->broken[finding.rule] && broken.count > 0,
                       "findings");
        tally->broken[finding.rule] = broken.count;
        tally->most_error[finding.rule] = broken.error;
        if (!faults) {
            const Cell cell = {region_anywhere(finding.rule), .count = broken.count, .error = broken.error,
                               .example = finding_shared(&finding)};
            cells_append(&tally->cells, &cell);
            g_rc_box_release(cell.example);
        }
    }
    for (size_t i = 0; i < json_array_size(cells ? cells : faults); i++) {
        cell_from_json(origin, json_array_get(cells ? cells : faults, i), &tally->cells);
    }
    read_explanations(origin, faults, tally->cells);
    result->faults = faults && !cells && tally->cells ? g_array_ref(tally->cells) : NULL;
    uint64_t placed = 0;
    FOR_EACH_FAULT (cell, tally->cells) {
        placed += cell->count;
    }
    require_member(
        origin,
        read_count(origin, json_object_get(object, "failures"), "failures") == tally_failures(tally) &&
            (result->status != STATUS_FAIL || tally_failures(tally) > 0 || json_object_get(object, "change")),
        "failures");
    require_member(origin, placed == tally_failures(tally), "faults");
}

static void read_charts(Origin origin, const json_t *object, Tally *tally) {
    tally->nontrivial = read_count(origin, json_object_get(object, "nontrivial"), "nontrivial");
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        tally->histogram[bucket] =
            read_count(origin, json_array_get(json_object_get(object, "histogram"), bucket), "histogram");
    }
    const char *plane = json_string_value(json_object_get(object, "plane"));
    require_member(origin, plane && strspn(plane, PLANE_DIGITS) == sizeof tally->plane, "plane");
    for (size_t cell = 0; plane && cell < sizeof tally->plane; cell++) {
        tally->plane[cell / PLANE_SIDE][cell % PLANE_SIDE] = (uint8_t)(g_ascii_xdigit_value(plane[cell]) + 1);
    }
    tally->plot = plot_from_json(origin, object);
}

static void read_failing(Origin origin, const json_t *array, Tally *tally) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(FailingInput));
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *rule = json_string_value(json_object_get(json_array_get(array, i), "rule"));
        FailingInput input = {.rule = (Rule)term_named(rule_terms, RULE_COUNT, rule ? rule : "")};
        require_member(origin, input.rule < RULE_COUNT && tally->broken[input.rule] > 0, "failing_inputs");
        members_read(origin, json_array_get(array, i), failing_members, &input);
        input.key = failing_input_key(input.in);
        g_array_append_val(inputs, input);
    }
    failing_inputs_merge(&tally->failing, inputs);
}

// Release 0.1 stored a line only as its parts. Free it.
static char *line_from_parts(const json_t *expectation) {
    GString *text = g_string_new(json_string_value(json_object_get(expectation, "status")));
    const char *rule = NULL;
    const json_t *value = NULL;
    json_object_foreach (json_object_get(expectation, "rules"), rule, value) {
        g_string_append_printf(text, json_is_number(value) ? ",%s up to %.17g" : ",%s", rule,
                               json_number_value(value));
    }
    size_t i = 0;
    json_array_foreach (json_object_get(expectation, "witnesses"), i, value) {
        g_string_append_printf(text, ",%s", json_is_string(value) ? json_string_value(value) : "");
    }
    return g_string_free(text, FALSE);
}

// Schema 1 stored with each case the lines of the expectation file that listed it.
static void read_old_lines(Origin origin, const json_t *expectation, CaseResult *result) {
    const json_t *lines = json_object_get(expectation, "lines");
    if (!lines) {
        g_autofree char *only = line_from_parts(expectation);
        texts_add(&result->old_lines, "%s", only);
    }
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *text = json_string_value(json_object_get(json_array_get(lines, i), "text"));
        require_member(origin, text != NULL, "text");
        texts_add(&result->old_lines, "%s", text);
    }
}

CaseResult *case_from_json(const char *path, const json_t *object) {
    const char *id = json_string_value(json_object_get(object, "id"));
    require_member((Origin){path, "a case"}, id && *id && strlen(id) < CASE_NAME_SIZE, "id");
    const Origin origin = {path, id};
    CaseResult *result = case_result_new(id);
    Tally *tally = &result->tally;
    members_read(origin, object, case_members, result);
    result->own_chunks = result->planned_chunks;
    members_read(origin, object, part_members, result);
    require_member(origin, tally->chunks <= result->own_chunks, "chunks");
    if (is_drivers_halt(result->halt)) {
        members_read(origin, object, halt_members, result);
    }
    read_failures(origin, object, result);
    read_failing(origin, json_object_get(object, "failing_inputs"), tally);
    if (json_object_get(object, "worst")) {
        tally->worst = finding_from_json(origin, json_object_get(object, "worst"));
        tally->worst.error = json_number_value(json_object_get(object, "max_ulp"));
        require_member(origin, json_is_number(json_object_get(object, "max_ulp")), "max_ulp");
    }
    if (json_object_get(object, "call")) {
        tally->only = finding_from_json(origin, json_object_get(object, "call"));
    }
    if (json_object_get(object, "plane")) {
        read_charts(origin, object, tally);
    }
    const char *name = NULL;
    const json_t *count = NULL;
    json_object_foreach (json_object_get(object, "observations"), name, count) {
        const size_t kind = term_named(observation_terms, OBSERVATION_COUNT, name);
        require_member(origin, kind < OBSERVATION_COUNT, "observations");
        tally->observed[kind % OBSERVATION_COUNT] = read_count(origin, count, "observations");
    }
    if (json_object_get(object, "recorded")) {
        members_read(origin, json_object_get(object, "recorded"), recorded_members, result);
        result->recorded.present = true;
    }
    if (json_object_get(object, "expectation")) {
        read_old_lines(origin, json_object_get(object, "expectation"), result);
    }
    case_result_settle(result);
    return result;
}

json_t *case_times_json(const GPtrArray *cases) {
    json_t *milliseconds = json_array();
    FOR_EACH_CASE (result, cases) {
        json_array_append_new(milliseconds, json_integer(llround(1000 * result->seconds)));
    }
    return milliseconds;
}

void case_times_from_json(const char *path, const json_t *milliseconds, const GPtrArray *cases) {
    for (uint32_t i = 0; i < MIN(cases->len, json_array_size(milliseconds)); i++) {
        CaseResult *result = cases->pdata[i];
        result->seconds =
            (double)read_count((Origin){path, result->id}, json_array_get(milliseconds, i), "milliseconds") /
            1000;
    }
}
