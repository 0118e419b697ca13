#include "common/report/outputs.h"

#include "common/report/junit.h"
#include "common/report/page.h"
#include "common/repro/repro.h"
#include "common/support/output.h"

void outputs_require_writable(const Outputs *outputs) {
    const char *const files[] = {outputs->json, outputs->junit, outputs->html};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        require_writable(files[i]);
    }
    if (outputs->repro) {
        repro_require_folder(outputs->repro);
    }
}

static void append_json(GString *text, const json_t *value) {
    char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_string_append(text, dumped);
    free(dumped);
}

// A line for each case, and for each member of the other parts, so that diff and grep are of use.
static char *json_text(const json_t *report) {
    GString *text = g_string_new(NULL);
    const char *key = NULL, *inner_key = NULL;
    json_t *part = NULL, *member = NULL;
    json_object_foreach ((json_t *)report, key, part) {
        g_string_append_printf(text, "%s\"%s\":", text->len ? ",\n" : "{", key);
        const size_t start = text->len;
        for (size_t i = 0; i < json_array_size(part); i++) {
            g_string_append(text, i ? ",\n" : "[\n");
            append_json(text, json_array_get(part, i));
        }
        json_object_foreach (part, inner_key, member) {
            g_autoptr(json_t) name = json_string(inner_key);
            g_string_append(text, text->len > start ? ",\n " : "{\n ");
            append_json(text, name);
            g_string_append_c(text, ':');
            append_json(text, member);
        }
        if (text->len > start) {
            g_string_append(text, json_is_array(part) ? "\n]" : "\n}");
        } else {
            append_json(text, part);
        }
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

static bool write_and_free(const char *path, char *text) {
    const bool written = write_output(path, text, strlen(text));
    g_free(text);
    return written;
}

bool outputs_write(const Outputs *outputs, const json_t *report, const Plan *plan, const char *program) {
    bool written = !outputs->json || write_and_free(outputs->json, json_text(report));
    written &= !outputs->junit || write_and_free(outputs->junit, junit_text(report, program));
    written &= !outputs->html || write_and_free(outputs->html, page_text(report));
    written &= !outputs->repro || repro_write(outputs->repro, report, plan);
    return written;
}
