#include "common/gate/baseline.h"

#include <inttypes.h>

#include "common/gate/expected.h"
#include "common/run/tally.h"

static bool is_tested(const json_t *item) {
    return case_is_broken(item) || (count_of(item, "inputs") > 0 && !text_is(item, "status", "not_run"));
}

static json_t *outcome_text(const json_t *item) {
    if (!item || status_for_halt(text_of(item, "halted"))) {
        return json_string(item ? text_of(item, "halted") : "absent");
    }
    if (!is_tested(item)) {
        return json_sprintf("%s%s%s", text_of(item, "status"), *text_of(item, "reason") ? ": " : "",
                            text_of(item, "reason"));
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64 " of %" PRIu64 " wrong", count_of(item, "failures"),
                    count_of(item, "inputs"));
    const json_t *findings = json_object_get(item, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        g_string_append_printf(text, ", %s", text_of(json_array_get(findings, i), "rule"));
    }
    if (json_object_get(item, "max_ulp")) {
        g_string_append_printf(text, ", %.6g ulp", number_of(item, "max_ulp"));
    }
    return json_string(text->str);
}

static bool breaks_anew(const json_t *before, const json_t *after) {
    g_autoptr(json_t) rules = json_array();
    size_t i = 0;
    const json_t *finding = NULL;
    json_array_foreach (json_object_get(before, "findings"), i, finding) {
        json_array_append(rules, json_object_get(finding, "rule"));
    }
    bool anew =
        status_for_halt(text_of(after, "halted")) && !text_is(before, "halted", text_of(after, "halted"));
    json_array_foreach (json_object_get(after, "findings"), i, finding) {
        anew = anew || !has_text(rules, text_of(finding, "rule"));
    }
    return anew;
}

static bool error_grew(const json_t *before, const json_t *after) {
    return error_rank(number_of(after, "max_ulp"), false) > error_rank(number_of(before, "max_ulp"), false);
}

// Counts are samples, so only a factor of two is news. NULL for no change.
static const char *change_between(const json_t *before, const json_t *after) {
    if (breaks_anew(before, after)) {
        return "new_failure";
    }
    if (!is_tested(before) || !is_tested(after)) {
        return is_tested(before) ? "lost_coverage" : NULL;
    }
    if (case_is_broken(after)) {
        const bool spread = number_of(after, "failures") * number_of(before, "inputs") >
                            2 * number_of(before, "failures") * number_of(after, "inputs");
        return spread || error_grew(before, after) ? "failure_grew" : NULL;
    }
    const bool fewer = 2 * number_of(after, "inputs") <= number_of(before, "inputs");
    return case_is_broken(before) && !fewer ? "fixed"
           : error_grew(before, after)      ? "error_grew"
           : fewer                          ? "lost_coverage"
                                            : NULL;
}

static void note_change(json_t *changes, const json_t *before, const json_t *after) {
    const char *kind = change_between(before, after);
    if (kind) {
        json_array_append_new(
            changes, json_pack("{s:s, s:s, s:o, s:o}", "id", text_of(after ? after : before, "id"), "kind",
                               kind, "before", outcome_text(before), "after", outcome_text(after)));
    }
}

static json_t *caveats(const json_t *report, const json_t *earlier) {
    static const char *const keys[] = {"ulpgate version", "device",         "seed",
                                       "level",           "--inputs",       "--max-ulp",
                                       "--range",         "list of inputs", "--build-options"};
    const json_t *run = json_object_get(report, "run");
    const json_t *old_run = json_object_get(earlier, "run");
    json_t *notes = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *old = text_of(json_object_get(old_run, "identity"), keys[i]);
        if (!text_is(json_object_get(run, "identity"), keys[i], old)) {
            append_formatted(notes, "the baseline has another %s ('%.100s'), which may explain changes",
                             keys[i], old);
        }
    }
    const char *name = NULL;
    const json_t *flag = NULL;
    json_object_foreach (json_object_get(json_object_get(earlier, "device"), "capabilities"), name, flag) {
        if (json_is_true(flag) &&
            !flag_of(json_object_get(json_object_get(report, "device"), "capabilities"), name)) {
            append_formatted(notes, "the device has lost %.100s", name);
        }
    }
    if (!flag_of(old_run, "complete") || json_object_get(old_run, "shard")) {
        append_formatted(notes, "the baseline is not of a whole run");
    }
    return notes;
}

void baseline_compare(json_t *report, const json_t *earlier, const char *path) {
    g_autoptr(json_t) unmatched = json_object();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(earlier, "cases"), i, item) {
        json_object_set(unmatched, text_of(item, "id"), item);
    }
    json_t *changes = json_array();
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        note_change(changes, json_object_get(unmatched, text_of(item, "id")), item);
        json_object_del(unmatched, text_of(item, "id"));
    }
    const char *id = NULL;
    json_object_foreach (unmatched, id, item) {
        note_change(changes, item, NULL);
    }
    const json_t *device = json_object_get(earlier, "device");
    json_object_set_new(report, "baseline",
                        json_pack("{s:o, s:s, s:s, s:s, s:o, s:o}", "file", any_string(path), "device",
                                  text_of(device, "name"), "driver_version",
                                  text_of(device, "driver_version"), "started",
                                  text_of(json_object_get(earlier, "run"), "started"), "notes",
                                  caveats(report, earlier), "changes", changes));
}
