#include "common/gate/identity.h"

#include <inttypes.h>

enum { SHORT_DIGEST = 16 };

static json_t *short_digest(const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return json_stringn(digest, *text ? SHORT_DIGEST : 0);
}

// Development builds share their version strings.
static json_t *library_digest(const char *path, json_t *run) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file) {
        append_formatted(json_object_get(run, "notices"),
                         "cannot read the driver's library '%s': builds of one version will pass as one",
                         path);
        return json_string("unknown");
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return json_string(digest);
}

static void describe_plan(const Plan *plan, GString *chunks, GString *expected) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        g_string_append_printf(chunks, "\n%s %u", case_name(planned->group, V1).text, planned->widths);
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const Segment *segment = &g_array_index(planned->segments, Segment, k);
            g_string_append_printf(segment->witness ? expected : chunks,
                                   ",%u %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %g",
                                   segment->number, segment->widths, segment->kind, segment->inputs,
                                   segment->chunk_inputs, segment->first_chunk, segment->seed,
                                   segment->seconds);
        }
        FOR_EACH_WIDTH (width, planned->widths) {
            const GPtrArray *witnesses = planned->cases[width]->witnesses;
            for (uint32_t k = 0; witnesses && k < witnesses->len; k++) {
                g_string_append_printf(expected, ",%u %d %s", i, width, (char *)witnesses->pdata[k]);
            }
        }
        if (planned->left_out) {
            g_string_append_printf(expected, ",%u without %u", i, planned->left_out);
        }
    }
}

void identity_set(json_t *report, const Plan *plan, bool hash_driver) {
    json_t *run = json_object_get(report, "run");
    const json_t *device = json_object_get(report, "device");
    const Selection *selection = plan->selection;
    const Settings *settings = &plan->shared.shared->settings;
    g_autoptr(GString) chunks = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    describe_plan(plan, chunks, expected);
    g_autoptr(GString) ranges = g_string_new(NULL);
    for (uint32_t i = 0; i < selection->ranges->len; i++) {
        g_string_append_printf(ranges, "%s%s", i ? " " : "", (char *)selection->ranges->pdata[i]);
    }
    g_autofree char *capabilities = json_dumps(json_object_get(device, "capabilities"), JSON_SORT_KEYS);
    // In the order in which a difference is named: the cause before what follows from it.
    const struct {
        const char *name;
        json_t *text;
    } members[] = {
        {"ulpgate version", json_string(ULPGATE_VERSION)},
        {"device", json_string(settings->device.name)},
        {"driver version", json_string(settings->device.driver_version)},
        {"driver library", hash_driver ? library_digest(settings->device.library, run) : json_string("")},
        {"set of capabilities", short_digest(capabilities)},
        {"seed", json_sprintf("%" PRIu64, selection->seed)},
        {"level", json_string(text_of(run, "level"))},
        {"--inputs", json_sprintf("%" PRIu64, selection->inputs)},
        {"--screen", json_string(text_of(run, "screen"))},
        {"--max-ulp", json_sprintf("%.15g", settings->max_ulp)},
        {"--build-options", any_string(settings->build_options)},
        {"--range", any_string(ranges->str)},
        {"--impl file", short_digest(settings->impl.source)},
        {"list of inputs", short_digest(plan->listed_digest ? plan->listed_digest : "")},
        {"selection", short_digest(chunks->str)},
        {"--expect file", short_digest(expected->str)}};
    json_t *identity = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        json_object_set_new(identity, members[i].name, members[i].text);
    }
    json_object_set_new(run, "identity", identity);
}

char *identity_difference(const json_t *found, const json_t *wanted) {
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach ((json_t *)wanted, name, text) {
        if (!json_equal(text, json_object_get(found, name))) {
            return g_strdup_printf("%.100s ('%.100s', not '%.100s')", name, text_of(found, name),
                                   text_of(wanted, name));
        }
    }
    return json_object_size(found) == json_object_size(wanted) ? NULL : g_strdup("ulpgate version");
}
