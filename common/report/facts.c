#include "common/report/facts.h"

#include <inttypes.h>

#include "common/explain/finding_text.h"

static void add_fact(Texts **facts, const char *label, const char *text) {
    if (*text) {
        pairs_add(facts, label, text);
    }
}

// Such as "3.0; full profile; no half; float with subnormals". Free it.
static char *language_text(const DeviceRecord *device) {
    GString *text = g_string_new(device->language);
    g_string_append(text, texts_have(device->has, "full_profile") ? "; full profile" : "; embedded profile");
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        const char *name = type_name(type);
        g_autofree char *subnormals = g_strconcat(name, "_subnormals", NULL);
        if (texts_have(device->has, name)) {
            g_string_append_printf(text, "; %s %s subnormals", name,
                                   texts_have(device->has, subnormals) ? "with" : "without");
        } else {
            g_string_append_printf(text, "; no %s", name);
        }
    }
    return g_string_free(text, FALSE);
}

void add_device_facts(Texts **facts, const RunResults *results) {
    const DeviceRecord *device = &results->device;
    add_fact(facts, "Device", device->name);
    add_fact(facts, "Vendor", device->vendor);
    add_fact(facts, "Kind", *device->kind ? kept_format("%s, at %s", device->kind, device->selector) : "");
    add_fact(facts, "Driver version", device->driver_version);
    add_fact(facts, "Device version", device->version);
    add_fact(facts, "Platform",
             *device->platform ? kept_format("%s, %s", device->platform, device->platform_version) : "");
    add_fact(facts, "Driver library", device->library);
    add_fact(facts, "Library SHA-256", pairs_find(results->run.identity, "driver library"));
    add_fact(facts, "Driver settings", pairs_find(results->run.identity, "driver setting"));
    g_autofree char *language = language_text(device);
    add_fact(facts, "OpenCL C", *device->language ? language : "");
}

static const char *host_text(Host host) {
    return *host.name ? kept_format("%s (%s, %s)", host.name, host.system, host.machine) : "";
}

static const char *typed_command(const Texts *words) {
    g_autofree char *command = texts_count(words) ? command_text("ulpgate", words, 1) : NULL;
    return kept_text(command);
}

void add_part_facts(Texts **facts, const RunResults *results) {
    for (uint32_t i = 0; i < results->run.parts->len; i++) {
        const PartRecord *part = &g_array_index(results->run.parts, PartRecord, i);
        add_fact(facts, kept_format("Part %" PRIu64, part->index),
                 kept_format("%s; device %s, %s, driver %s; %.1f s from %s%s%s%s", host_text(part->host),
                             part->selector, part->device, part->driver_version, part->seconds, part->started,
                             part->complete ? "" : "; unfinished", texts_count(part->command) ? "; " : "",
                             typed_command(part->command)));
    }
}

void add_run_facts(Texts **facts, const RunResults *results) {
    const RunRecord *run = &results->run;
    g_autofree char *expectations = texts_joined(run->expectations, ", ");
    add_fact(facts, "Command", typed_command(run->command));
    add_fact(facts, "Merged by", typed_command(run->merge_command));
    add_fact(facts, "Level", level_names[run->level]);
    add_fact(facts, "Seed", kept_format("%" PRIu64, run->seed));
    add_fact(facts, "Screen", screen_names[run->screen]);
    add_fact(facts, "Via", route_names[run->route]);
    add_fact(facts, "Translator", pairs_find(run->identity, "translator"));
    add_fact(facts, "Shard",
             run->shard_count ? kept_format("%" PRIu64 " of %" PRIu64, run->shard, run->shard_count) : "");
    add_fact(facts, "Expectations", expectations);
    add_fact(facts, "Started", run->started);
    add_fact(facts, "Duration", kept_format("%.1f s", run->seconds));
    add_fact(facts, "Host", host_text(run->host));
    add_fact(facts, "Judged by",
             kept_format("ulpgate %s, MPFR %s, GMP %s", run->version, run->mpfr, run->gmp));
    add_fact(facts, "Specification", run->spec);
}

const char *verdict_text(const RunResults *results) {
    const RunRecord *run = &results->run;
    switch (results_exit_code(results)) {
    case EXIT_AS_EXPECTED:
        return run->shard_count
                   ? "This part of the run is complete and as expected. Only the merged parts have a verdict."
                   : "The run is complete, and every result is as expected.";
    case EXIT_DRIVER_FAILED:
        return run->complete ? "The run is complete, and it found failures."
                             : "The run found failures, and it is unfinished.";
    default:
        if (!run->complete) {
            return "The run is unfinished.";
        }
        return texts_count(run->errors) ? "The run had an error." : "Nothing was judged.";
    }
}
