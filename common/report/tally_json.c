#include "common/report/tally_json.h"

#include <inttypes.h>

#include "common/catalog/terms.h"
#include "common/run/witness.h"
#include "common/support/value_text.h"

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

static char *input_text(const Finding *finding) {
    GString *text = g_string_new(NULL);
    for (uint32_t k = 0; k < finding->arity; k++) {
        g_string_append_printf(text, "%s%s", k ? "," : "", value_exact_text(finding->arguments[k]).text);
    }
    return g_string_free(text, FALSE);
}

// With no input, it names the chunk.
static json_t *replay_json(const json_t *item, const json_t *run, uint64_t seed, uint64_t chunk,
                           const char *input) {
    json_t *replay = json_array();
    json_array_extend(replay, json_object_get(run, "replay_options"));
    append_formatted(replay, "--seed=%" PRIu64, seed);
    if (input) {
        append_formatted(replay, "--at=%s", input);
    } else {
        json_array_extend(replay, json_object_get(run, "plan_options"));
        append_formatted(replay, "--chunk=%" PRIu64, chunk);
    }
    if (text_is(item, "halted", "timeout") && number_of(run, "timeout") > 0) {
        append_formatted(replay, "--timeout=%g", number_of(run, "timeout"));
    }
    json_array_append(replay, json_object_get(item, "id"));
    return replay;
}

static json_t *error_json(double error) {
    return isfinite(error) ? json_real(error) : json_null();
}

static json_t *finding_json(const Finding *finding) {
    g_autofree char *input = input_text(finding);
    json_t *object = json_pack("{s:s, s:o, s:o, s:o}", "input", input, "arguments",
                               values_json(finding->arguments, finding->arity), "got",
                               values_json(finding->got, finding->output_count), "want",
                               values_json(finding->want, finding->output_count));
    if (finding->exact[0]) {
        g_autofree char *budget = bound_text(finding->bound);
        set_text(object, "exact", finding->exact);
        json_object_set_new(object, "error", error_json(finding->error));
        set_text(object, "budget", budget);
    }
    if (finding->note[0]) {
        set_text(object, "note", finding->note);
    }
    json_object_set_new(object, "place",
                        json_pack("{s:I, s:I, s:I, s:I, s:I}", "seed", (json_int_t)finding->seed, "chunk",
                                  (json_int_t)finding->chunk, "chunk_inputs",
                                  (json_int_t)finding->chunk_inputs, "lane", (json_int_t)finding->lane,
                                  "order", (json_int_t)finding->order));
    if (finding->failed) {
        set_text(object, "rule", rule_terms[finding->rule].name);
    }
    return object;
}

static json_t *failure_json(const Finding *finding, const Tally *tally, const json_t *item,
                            const json_t *run) {
    json_t *object = finding_json(finding);
    g_autofree char *witness = finding_witness(finding);
    set_count(object, "count", tally->broken[finding->rule]);
    if (finding->exact[0] && finding->rule != RULE_UNWRITTEN) {
        json_object_set_new(object, "largest_error", error_json(tally->most_error[finding->rule]));
    }
    json_object_set_new(object, "intermittent", json_boolean(finding->intermittent));
    set_text(object, "witness", witness);
    json_object_set_new(object, "replay",
                        replay_json(item, run, finding->seed, finding->chunk,
                                    finding->fails_alone ? text_of(object, "input") : NULL));
    return object;
}

static int by_order(const void *a, const void *b) {
    const uint64_t first = (*(const Finding *const *)a)->order;
    const uint64_t second = (*(const Finding *const *)b)->order;
    return (first > second) - (first < second);
}

static json_t *failures_json(const Tally *tally, const json_t *item, const json_t *run) {
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        if (tally->first[rule].present) {
            g_ptr_array_add(findings, (void *)&tally->first[rule]);
        }
    }
    g_ptr_array_sort(findings, by_order);
    json_t *array = json_array();
    for (uint32_t i = 0; i < findings->len; i++) {
        json_array_append_new(array, failure_json(findings->pdata[i], tally, item, run));
    }
    return array;
}

static void set_charts(const Tally *tally, json_t *item) {
    json_t *histogram = json_array();
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        json_array_append_new(histogram, json_integer((json_int_t)tally->histogram[bucket]));
    }
    char plane[PLANE_SIDE * PLANE_SIDE + 1] = "";
    for (size_t cell = 0; cell < sizeof plane - 1; cell++) {
        plane[cell] = PLANE_DIGITS[tally->plane[cell / PLANE_SIDE][cell % PLANE_SIDE]];
    }
    json_object_set_new(item, "histogram", histogram);
    set_text(item, "plane", plane);
}

static const char *status_of(const Tally *tally, const json_t *item, const json_t *run) {
    const char *halted = text_of(item, "halted");
    const bool failed = tally_failures(tally) > 0;
    if (*halted && !(failed && g_str_equal(halted, "not_run"))) {
        return halted;
    }
    if (failed) {
        return "fail";
    }
    const bool is_part = json_is_object(json_object_get(run, "shard"));
    if (tally->chunks < count_of(item, is_part ? "own_chunks" : "planned_chunks")) {
        return "not_run";
    }
    if (tally->inputs == 0) {
        return "skip";
    }
    return flag_of(item, "bounded") && tally->observed[OBSERVED_BEYOND_DERIVED] == 0 ? "pass" : "measured";
}

void tally_to_case(const Tally *tally, json_t *item, const json_t *run) {
    set_text(item, "status", status_of(tally, item, run));
    if (text_is(item, "status", "skip") && !*text_of(item, "reason")) {
        set_text(item, "reason", "the spec defines no result for these inputs");
    }
    set_count(item, "inputs", tally->inputs);
    set_count(item, "failures", tally_failures(tally));
    set_count(item, "chunks", tally->chunks);
    json_object_set_new(
        item, "complete",
        json_boolean(tally->chunks == count_of(item, "planned_chunks") && !*text_of(item, "halted")));
    if (tally->worst.present) {
        json_object_set_new(item, "max_ulp", json_real(tally->worst.error));
        json_object_set_new(item, "worst", finding_json(&tally->worst));
    }
    if (flag_of(item, "real") && tally->inputs > 0) {
        set_count(item, "nontrivial", tally->nontrivial);
        json_object_set_new(item, "nontrivial_share",
                            json_real((double)tally->nontrivial / (double)tally->inputs));
        set_charts(tally, item);
    }
    if (tally->only.present) {
        json_object_set_new(item, "call", finding_json(&tally->only));
    }
    json_t *observations = json_object();
    for (size_t kind = 0; kind < OBSERVATION_COUNT; kind++) {
        if (tally->observed[kind]) {
            set_count(observations, observation_terms[kind].name, tally->observed[kind]);
        }
    }
    json_object_set_new(item, "observations", observations);
    json_t *findings = failures_json(tally, item, run);
    json_object_set_new(item, "findings", findings);
    if (json_object_get(item, "halted_chunk")) {
        json_object_set_new(
            item, "replay",
            replay_json(item, run, count_of(run, "seed"), count_of(item, "halted_chunk"), NULL));
    } else if (json_array_size(findings)) {
        json_object_set(item, "replay", json_object_get(json_array_get(findings, 0), "replay"));
    }
}
