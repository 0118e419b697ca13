#include "common/gate/stored.h"

#include "common/report/document.h"
#include "common/support/quit.h"
#include "common/support/text.h"

void refuse_member(const char *path, const char *owner, const char *key) {
    quit(EXIT_BAD_USAGE, "%s is damaged: '%s' of %.100s is missing or wrong", path, key, owner);
}

static void check_cases(const char *path, const json_t *cases) {
    static const char *const statuses[] = {"pass",    "fail",  "skip",  "measured", "build_error", "crash",
                                           "timeout", "xfail", "xpass", "flake",    "not_run",     NULL};
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (cases, i, item) {
        const char *id = text_of(item, "id");
        if (!*id || strlen(id) >= CASE_NAME_SIZE) {
            refuse_member(path, "a case", "id");
        }
        if (!g_hash_table_add(ids, (char *)id)) {
            quit(EXIT_BAD_USAGE, "%s is damaged: it holds %s twice", path, id);
        }
        if (!g_strv_contains(statuses, text_of(item, "status"))) {
            refuse_member(path, id, "status");
        }
    }
}

json_t *report_load(const char *path) {
    g_autofree char *text = read_text_file(path, MAX_REPORT_BYTES);
    json_error_t error;
    json_t *report = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!report) {
        quit(EXIT_BAD_USAGE, "%s:%d: not a whole JSON report: %s", path, error.line, error.text);
    }
    if (json_integer_value(json_object_get(report, "schema")) > REPORT_SCHEMA) {
        quit(EXIT_BAD_USAGE, "%s is from a later ulpgate: this one reads schema %d", path, REPORT_SCHEMA);
    }
    if (count_of(report, "schema") != REPORT_SCHEMA || !json_is_object(json_object_get(report, "device")) ||
        !json_is_object(json_object_get(report, "run")) || !json_is_array(json_object_get(report, "cases"))) {
        quit(EXIT_BAD_USAGE, "%s is not a report of ulpgate: it needs schema, device, run and cases", path);
    }
    check_cases(path, json_object_get(report, "cases"));
    return report;
}
