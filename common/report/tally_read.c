#include "common/report/tally_read.h"

#include "common/report/tally_json.h"
#include "common/run/witness.h"
#include "common/support/value_text.h"

// Each reader notes the first bad member here and carries on with a harmless value.
typedef const char **Fault;

static bool require(Fault fault, bool holds, const char *key) {
    *fault = *fault || holds ? *fault : key;
    return holds;
}

static uint64_t as_count(Fault fault, const json_t *value, const char *key) {
    return require(fault, json_is_integer(value) && json_integer_value(value) >= 0, key)
               ? (uint64_t)json_integer_value(value)
               : 0;
}

static uint64_t read_count(Fault fault, const json_t *object, const char *key) {
    return as_count(fault, json_object_get(object, key), key);
}

static double read_error(Fault fault, const json_t *object, const char *key) {
    const json_t *error = json_object_get(object, key);
    require(fault, json_is_null(error) || (json_is_number(error) && json_number_value(error) >= 0), key);
    return json_is_null(error) ? DOUBLE_INFINITY : json_number_value(error);
}

static size_t term_named(const Term *terms, size_t count, const char *name) {
    size_t term = 0;
    while (term < count && !g_str_equal(terms[term].name, name)) {
        term++;
    }
    return term;
}

Rule rule_named(const char *name) {
    return (Rule)term_named(rule_terms, RULE_COUNT, name);
}

static uint32_t read_values(Fault fault, const json_t *object, const char *key, Value *values, size_t most) {
    const json_t *array = json_object_get(object, key);
    require(fault, json_is_array(array) && json_array_size(array) <= most, key);
    const uint32_t count = (uint32_t)MIN(json_array_size(array), most);
    for (uint32_t k = 0; k < count; k++) {
        const json_t *value = json_array_get(array, k);
        Type type = TYPE_HALF;
        while (type < TYPE_COUNT - 1 && !text_is(value, "type", type_name(type))) {
            type++;
        }
        values[k].type = type;
        require(fault,
                text_is(value, "type", type_name(type)) &&
                    !value_parse(text_of(value, "bits"), type, &values[k].bits),
                key);
    }
    return count;
}

// As much of a bound as bound_text tells.
static Bound read_bound(const char *text) {
    const double amount = g_ascii_strtod(text, NULL);
    return g_str_equal(text, "none")            ? (Bound){0, 0, UNBOUNDED}
           : g_str_has_suffix(text, "absolute") ? (Bound){0, amount, BINDING}
           : g_str_has_suffix(text, "derived")  ? (Bound){amount, 0, DERIVED}
                                                : (Bound){amount, 0, BINDING};
}

static Finding read_finding(Fault fault, const json_t *object) {
    const json_t *place = json_object_get(object, "place");
    Finding finding = {.present = true,
                       .failed = json_object_get(object, "rule") != NULL,
                       .fails_alone = is_input_witness(text_of(object, "witness")),
                       .intermittent = flag_of(object, "intermittent"),
                       .rule = rule_named(text_of(object, "rule")),
                       .error = *text_of(object, "exact") ? read_error(fault, object, "error") : DOUBLE_NAN,
                       .bound = read_bound(text_of(object, "budget"))};
    require(fault, !finding.failed || finding.rule < RULE_COUNT, "rule");
    finding.order = read_count(fault, place, "order");
    finding.seed = read_count(fault, place, "seed");
    finding.chunk = read_count(fault, place, "chunk");
    finding.chunk_inputs = read_count(fault, place, "chunk_inputs");
    finding.lane = read_count(fault, place, "lane");
    finding.arity = read_values(fault, object, "arguments", finding.arguments, MAX_ARGUMENTS);
    finding.output_count = read_values(fault, object, "got", finding.got, MAX_OUTPUTS);
    require(fault, read_values(fault, object, "want", finding.want, MAX_OUTPUTS) == finding.output_count,
            "want");
    require(fault,
            g_strlcpy(finding.exact, text_of(object, "exact"), sizeof finding.exact) < sizeof finding.exact,
            "exact");
    require(fault,
            g_strlcpy(finding.note, text_of(object, "note"), sizeof finding.note) < sizeof finding.note,
            "note");
    return finding;
}

static void read_failures(Fault fault, const json_t *item, Tally *tally) {
    const json_t *findings = json_object_get(item, "findings");
    require(fault, json_is_array(findings), "findings");
    for (size_t i = 0; i < json_array_size(findings) && !*fault; i++) {
        const json_t *object = json_array_get(findings, i);
        const Finding finding = read_finding(fault, object);
        if (require(fault, finding.rule < RULE_COUNT && !tally->first[finding.rule].present, "rule")) {
            tally->first[finding.rule] = finding;
            tally->broken[finding.rule] = read_count(fault, object, "count");
            require(fault, tally->broken[finding.rule] > 0, "count");
            tally->most_error[finding.rule] =
                json_object_get(object, "largest_error") ? read_error(fault, object, "largest_error") : 0;
        }
    }
    require(fault, read_count(fault, item, "failures") == tally_failures(tally), "failures");
    require(fault, !text_is(item, "status", "fail") || tally_failures(tally) > 0, "failures");
}

static void read_charts(Fault fault, const json_t *item, Tally *tally) {
    tally->nontrivial = read_count(fault, item, "nontrivial");
    for (size_t bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        tally->histogram[bucket] =
            as_count(fault, json_array_get(json_object_get(item, "histogram"), bucket), "histogram");
    }
    const char *plane = text_of(item, "plane");
    if (require(fault, strspn(plane, PLANE_DIGITS) == sizeof tally->plane, "plane")) {
        for (size_t cell = 0; cell < sizeof tally->plane; cell++) {
            tally->plane[cell / PLANE_SIDE][cell % PLANE_SIDE] =
                (uint8_t)(g_ascii_xdigit_value(plane[cell]) + 1);
        }
    }
}

const char *tally_from_case(const json_t *item, Tally *tally) {
    const char *fault = NULL;
    tally->chunks = read_count(&fault, item, "chunks");
    tally->inputs = read_count(&fault, item, "inputs");
    read_failures(&fault, item, tally);
    if (json_object_get(item, "worst")) {
        tally->worst = read_finding(&fault, json_object_get(item, "worst"));
        tally->worst.error = read_error(&fault, item, "max_ulp");
        require(&fault, isfinite(tally->worst.error), "max_ulp");
    }
    if (json_object_get(item, "call")) {
        tally->only = read_finding(&fault, json_object_get(item, "call"));
    }
    if (json_object_get(item, "plane")) {
        read_charts(&fault, item, tally);
    }
    const char *name = NULL;
    const json_t *count = NULL;
    json_object_foreach (json_object_get(item, "observations"), name, count) {
        const size_t kind = term_named(observation_terms, OBSERVATION_COUNT, name);
        if (require(&fault, kind < OBSERVATION_COUNT, "observations")) {
            tally->observed[kind] = as_count(&fault, count, "observations");
        }
    }
    return fault;
}

void case_clear_tally(json_t *item) {
    static const char *const keys[] = {"max_ulp", "worst", "nontrivial", "nontrivial_share", "histogram",
                                       "plane",   "call",  "replay",     "findings"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_object_del(item, keys[i]);
    }
    if (!*text_of(item, "halted")) {
        json_object_del(item, "reason");
    }
}
