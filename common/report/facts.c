#include "common/report/facts.h"

#include <inttypes.h>

#include "common/report/digest.h"

char *joined_text(const json_t *strings, const char *separator) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(strings); i++) {
        const char *string = json_string_value(json_array_get(strings, i));
        g_string_append_printf(text, "%s%s", i ? separator : "", string ? string : "");
    }
    return g_string_free(text, FALSE);
}

G_GNUC_PRINTF(3, 4) static void add_fact(json_t *facts, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (*text) {
        json_object_set_new(facts, label, any_string(text));
    }
}

static char *types_text(const json_t *capabilities) {
    static const char *const types[] = {"half", "float", "double"};
    GString *text = g_string_new(flag_of(capabilities, "full_profile") ? "full profile" : "embedded profile");
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autofree char *subnormals = g_strconcat(types[i], "_subnormals", NULL);
        g_string_append_printf(text, "; %s%s%s", flag_of(capabilities, types[i]) ? "" : "no ", types[i],
                               !flag_of(capabilities, types[i])    ? ""
                               : flag_of(capabilities, subnormals) ? " with subnormals"
                                                                   : " without subnormals");
    }
    return g_string_free(text, FALSE);
}

json_t *device_facts(const json_t *report) {
    const json_t *device = json_object_get(report, "device");
    g_autofree char *types = types_text(json_object_get(device, "capabilities"));
    json_t *facts = json_object();
    add_fact(facts, "Device", "%s", text_of(device, "name"));
    add_fact(facts, "Vendor", "%s", text_of(device, "vendor"));
    add_fact(facts, "Kind", "%s, at %s", text_of(device, "kind"), text_of(device, "selector"));
    add_fact(facts, "Driver version", "%s", text_of(device, "driver_version"));
    add_fact(facts, "Device version", "%s", text_of(device, "version"));
    add_fact(facts, "Platform", "%s, %s", text_of(device, "platform"), text_of(device, "platform_version"));
    add_fact(facts, "Driver library", "%s", text_of(device, "library"));
    add_fact(facts, "Library SHA-256", "%s",
             text_of(json_object_get(json_object_get(report, "run"), "identity"), "driver library"));
    add_fact(facts, "OpenCL C", "%s; %s", text_of(device, "language"), types);
    return facts;
}

// `device` may be NULL.
static void add_host(json_t *facts, const char *label, const json_t *host, const json_t *device) {
    g_autofree char *on = device ? g_strdup_printf("; device %s, %s, driver %s", text_of(device, "selector"),
                                                   text_of(device, "name"), text_of(device, "driver_version"))
                                 : g_strdup("");
    add_fact(facts, label, "%s (%s, %s)%s", text_of(host, "name"), text_of(host, "system"),
             text_of(host, "machine"), on);
}

json_t *part_facts(const json_t *report) {
    json_t *facts = json_object();
    size_t i = 0;
    const json_t *part = NULL;
    json_array_foreach (json_object_get(json_object_get(report, "run"), "parts"), i, part) {
        g_autofree char *label = g_strdup_printf("Part %" PRIu64, count_of(part, "index"));
        add_host(facts, label, json_object_get(part, "host"), json_object_get(part, "device"));
        add_fact(facts, label, "%s; %.1f s from %s%s", text_of(facts, label), number_of(part, "seconds"),
                 text_of(part, "started"), flag_of(part, "complete") ? "" : "; unfinished");
    }
    return facts;
}

json_t *run_facts(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    const json_t *host = json_object_get(run, "host");
    const json_t *libraries = json_object_get(run, "libraries");
    const json_t *shard = json_object_get(run, "shard");
    g_autoptr(json_t) words = json_copy(json_object_get(run, "command"));
    json_array_remove(words, 0);
    g_autofree char *command = command_text("ulpgate", words);
    g_autofree char *expectations = joined_text(json_object_get(run, "expectations"), ", ");
    json_t *facts = json_object();
    add_fact(facts, "Command", "%s", command);
    add_fact(facts, "Level", "%s", text_of(run, "level"));
    add_fact(facts, "Seed", "%" PRIu64, count_of(run, "seed"));
    add_fact(facts, "Screen", "%s", text_of(run, "screen"));
    if (json_is_object(shard)) {
        add_fact(facts, "Shard", "%" PRIu64 " of %" PRIu64, count_of(shard, "index"),
                 count_of(shard, "count"));
    }
    add_fact(facts, "Expectations", "%s", expectations);
    add_fact(facts, "Started", "%s", text_of(run, "started"));
    add_fact(facts, "Duration", "%.1f s", number_of(run, "seconds"));
    add_host(facts, "Host", host, NULL);
    add_fact(facts, "Judged by", "ulpgate %s, MPFR %s, GMP %s", text_of(run, "version"),
             text_of(libraries, "mpfr"), text_of(libraries, "gmp"));
    add_fact(facts, "Specification", "%s", text_of(run, "spec"));
    return facts;
}

const char *verdict_text(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    if (text_is(run, "verdict", "pass")) {
        return json_is_object(json_object_get(run, "shard"))
                   ? "This part of the run is complete and as expected. Only the merged parts have a verdict."
                   : "The run is complete, and every result is as expected.";
    }
    if (text_is(run, "verdict", "fail")) {
        return flag_of(run, "complete") ? "The run is complete, and it found failures."
                                        : "The run found failures, and it is unfinished.";
    }
    return !flag_of(run, "complete")                         ? "The run is unfinished."
           : json_array_size(json_object_get(run, "errors")) ? "The run had an error."
                                                             : "Nothing was judged.";
}
