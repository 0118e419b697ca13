#include "common/report/digest.h"

#include <inttypes.h>

#include "common/report/verdict.h"
#include "common/support/text.h"
#include "reference/rules.h"

enum { SHOWN_LOG_LINES = 12 };

char *case_part(const json_t *item, size_t part) {
    const char *at = text_of(item, "id");
    for (; part > 0; part--) {
        at += strcspn(at, ".");
        at += *at != '\0';
    }
    return g_strndup(at, strcspn(at, "."));
}

const char *case_reason(const json_t *item) {
    return *text_of(item, "reason")             ? text_of(item, "reason")
           : text_is(item, "status", "not_run") ? "the run ended first"
                                                : text_of(item, "status");
}

// Finds or adds the element for a function, a type and a further key.
static void *gathered(GPtrArray *all, GHashTable *by_key, size_t size, const json_t *item, const char *key) {
    g_autofree char *function = case_part(item, CASE_FUNCTION);
    g_autofree char *type = case_part(item, CASE_TYPE);
    g_autofree char *whole_key = g_strjoin(".", function, type, key, NULL);
    void *element = g_hash_table_lookup(by_key, whole_key);
    if (!element) {
        element = g_malloc0(size);
        g_ptr_array_add(all, element);
        g_hash_table_insert(by_key, g_steal_pointer(&whole_key), element);
    }
    return element;
}

static size_t gravity(const char *status) {
    static const char *const ascending[] = {"skip",    "pass",  "measured", "flake",       "xfail",
                                            "not_run", "xpass", "fail",     "build_error", "timeout"};
    size_t place = 0;
    while (place < G_N_ELEMENTS(ascending) && !g_str_equal(ascending[place], status)) {
        place++;
    }
    return place;
}

const char *graver_status(const char *one, const char *other) {
    return gravity(other) > gravity(one) ? other : one;
}

bool case_is_exhaustive(const json_t *item) {
    return text_is(item, "coverage", "exhaustive") && flag_of(item, "complete");
}

static void free_row(void *data) {
    DigestRow *row = data;
    g_free(row->function);
    g_free(row->type);
    g_free(row->mode);
    g_ptr_array_unref(row->cases);
    g_free(row);
}

// Such as "pow.float.ftz". Free it.
static char *in_mode(const json_t *item, const char *mode) {
    g_autofree char *function = case_part(item, CASE_FUNCTION);
    g_autofree char *type = case_part(item, CASE_TYPE);
    return g_strjoin(".", function, type, mode, NULL);
}

static GHashTable *faulty_modes(const json_t *report) {
    GHashTable *faulty = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        if (count_of(item, "failures") > 0 || json_object_get(item, "halted_chunk")) {
            g_autofree char *mode = case_part(item, CASE_MODE);
            g_hash_table_add(faulty, in_mode(item, mode));
        }
    }
    return faulty;
}

// A fault of one mode must not hide how accurate the function is without it. Free it.
static char *row_key(const json_t *item, GHashTable *faulty) {
    g_autofree char *mode = case_part(item, CASE_MODE);
    g_autofree char *own = in_mode(item, mode);
    g_autofree char *strict = in_mode(item, "strict");
    const bool apart = g_hash_table_contains(faulty, own) && !g_hash_table_contains(faulty, strict);
    return g_strconcat(text_of(item, "budget"), apart ? mode : "", NULL);
}

GPtrArray *digest_rows(const json_t *report) {
    GPtrArray *rows = g_ptr_array_new_with_free_func(free_row);
    g_autoptr(GHashTable) faulty = faulty_modes(report);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        g_autofree char *key = row_key(item, faulty);
        DigestRow *row = gathered(rows, by_key, sizeof *row, item, key);
        if (!row->cases) {
            *row = (DigestRow){case_part(item, CASE_FUNCTION), case_part(item, CASE_TYPE),
                               case_part(item, CASE_MODE), g_ptr_array_new(), .status = "skip"};
        }
        g_ptr_array_add(row->cases, item);
        row->inputs += count_of(item, "inputs");
        row->nontrivial += count_of(item, "nontrivial");
        row->counted[case_counts_as(item)]++;
        row->status = graver_status(row->status, text_of(item, "status"));
        if (json_object_get(item, "worst") &&
            (!row->worst || number_of(item, "max_ulp") > number_of(row->worst, "max_ulp"))) {
            row->worst = item;
        }
    }
    return rows;
}

static void free_failure(void *data) {
    g_ptr_array_unref(((DigestFailure *)data)->cases);
    g_free(data);
}

const char *failure_kind(const json_t *item, const json_t *finding) {
    return finding ? text_of(finding, "rule")
                   : text_of(item, json_object_get(item, "halted_chunk") ? "halted" : "status");
}

static void add_failure(GPtrArray *failures, GHashTable *by_key, json_t *item, const json_t *finding) {
    DigestFailure *failure = gathered(failures, by_key, sizeof *failure, item, failure_kind(item, finding));
    if (!failure->cases) {
        *failure = (DigestFailure){item, finding, g_ptr_array_new(), 0};
    }
    g_ptr_array_add(failure->cases, item);
    failure->wrong_results += count_of(finding, "count");
}

static GPtrArray *gather_failures(const json_t *report, bool expected) {
    GPtrArray *failures = g_ptr_array_new_with_free_func(free_failure);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        if (expected ? !text_is(item, "status", "xfail") && !text_is(item, "status", "flake")
                     : case_counts_as(item) != COUNTS_AS_FAILED) {
            continue;
        }
        bool told = false;
        const json_t *findings = json_object_get(item, "findings");
        for (size_t k = 0; k < json_array_size(findings); k++) {
            if (expected || !flag_of(json_array_get(findings, k), "expected")) {
                add_failure(failures, by_key, item, json_array_get(findings, k));
                told = true;
            }
        }
        if (!told || json_object_get(item, "halted_chunk")) {
            add_failure(failures, by_key, item, NULL);
        }
    }
    return failures;
}

GPtrArray *digest_failures(const json_t *report) {
    return gather_failures(report, false);
}

GPtrArray *digest_expected_failures(const json_t *report) {
    return gather_failures(report, true);
}

char *cases_extent_text(const GPtrArray *cases) {
    static const char *const labels[CASE_PARTS] = {
        [CASE_MODE] = "modes", [CASE_FORM] = "; forms", [CASE_WIDTH] = "; widths"};
    GString *text = g_string_new(NULL);
    for (size_t part = CASE_MODE; part < CASE_PARTS; part++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_string_append(text, labels[part]);
        for (uint32_t i = 0; i < cases->len; i++) {
            g_autofree char *name = case_part(cases->pdata[i], part);
            if (g_hash_table_add(seen, g_strdup(name))) {
                g_string_append_printf(text, " %s", name);
            }
        }
    }
    return g_string_free(text, FALSE);
}

static void append_values(GString *text, const char *label, const json_t *values) {
    for (size_t k = 0; k < json_array_size(values); k++) {
        const json_t *value = json_array_get(values, k);
        const bool decimal_differs = !text_is(value, "value", text_of(value, "decimal"));
        g_string_append_printf(text, "%-10s %s  (%s%sbits %s)\n", k ? "" : label, text_of(value, "value"),
                               decimal_differs ? text_of(value, "decimal") : "", decimal_differs ? ", " : "",
                               text_of(value, "bits"));
    }
}

static void append_rule(GString *text, const json_t *finding) {
    const char *meaning = "";
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        meaning = text_is(finding, "rule", rule_terms[rule].name) ? rule_terms[rule].meaning : meaning;
    }
    const bool right = json_equal(json_object_get(finding, "got"), json_object_get(finding, "want"));
    const bool measured = !json_is_number(json_object_get(finding, "error"))
                              ? text_is(finding, "budget", "none")
                              : number_of(finding, "error") > 0;
    if (*text_of(finding, "rule")) {
        g_string_append_printf(text, "rule       %s: %s\n", text_of(finding, "rule"), meaning);
    } else {
        g_string_append_printf(text, "rule       none broken%s\n",
                               right || measured ? "" : ": the spec permits this result too, as by flushing");
    }
}

char *finding_text(const json_t *item, const json_t *finding) {
    GString *text = g_string_new(NULL);
    append_values(text, "arguments", json_object_get(finding, "arguments"));
    if (*text_of(finding, "note")) {
        g_string_append_printf(text, "where      %s\n", text_of(finding, "note"));
    }
    append_values(text, "got", json_object_get(finding, "got"));
    append_values(text, "want", json_object_get(finding, "want"));
    if (*text_of(finding, "exact")) {
        const json_t *error = json_object_get(finding, "error");
        g_string_append_printf(text, "exact      %s\nerror      %.6g ulp\n", text_of(finding, "exact"),
                               json_is_number(error) ? json_number_value(error) : DOUBLE_INFINITY);
    }
    g_string_append_printf(text, "budget     %s\n",
                           text_of(*text_of(finding, "budget") ? finding : item, "budget"));
    append_rule(text, finding);
    return g_string_free(text, FALSE);
}

char *command_text(const char *program, const json_t *arguments) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i <= json_array_size(arguments); i++) {
        const char *word = i == 0 ? program : json_string_value(json_array_get(arguments, i - 1));
        word = word ? word : "";
        const bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+.,:/@%")];
        g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, "%s%s", i ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

char *failure_text(const json_t *item, const json_t *finding, const char *program) {
    g_autofree char *told = finding ? finding_text(item, finding) : NULL;
    g_autoptr(GString) text = g_string_new(told);
    if (flag_of(finding, "intermittent")) {
        g_string_append(text, "           intermittent: a second run gave another result\n");
    }
    if (*text_of(item, "reason")) {
        g_string_append_printf(text, "reason     %s\n", text_of(item, "reason"));
    }
    g_auto(GStrv) log = g_strsplit(finding ? "" : text_of(item, "build_log"), "\n", SHOWN_LOG_LINES + 1);
    for (size_t line = 0; line < SHOWN_LOG_LINES && log[line]; line++) {
        g_string_append_printf(text, *log[line] ? "%-10s %s\n" : "%.0s%.0s", line ? "" : "build log",
                               log[line]);
    }
    const json_t *replay = json_object_get(finding ? finding : item, "replay");
    if (replay) {
        g_autofree char *command = command_text(program, replay);
        g_string_append_printf(text, "replay     %s\n", command);
    }
    return printable_text(text->str, true);
}
