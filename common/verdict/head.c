#include "common/verdict/head.h"

#include <fnmatch.h>

#include "common/catalog/catalog.h"
#include "common/support/text.h"

const char *const head_key_names[HEAD_KEYS] = {"format",   "device",       "platform",
                                               "language", "capabilities", "via"};

Head head_read(const Section *section) {
    Head head = {0};
    g_autoptr(GKeyFile) keys = section_keys(section);
    g_autofree char *format = section_value(section, keys, head_key_names[HEAD_FORMAT], false);
    if (*format &&
        !g_regex_match_simple("^" G_STRINGIFY(EXPECTATIONS_FORMAT) "(\\.0*)?$", format, G_REGEX_RAW, 0)) {
        quit(EXIT_BAD_USAGE, "%s: this ulpgate reads sections of format %d, not '%.20s'", section->source,
             EXPECTATIONS_FORMAT, format);
    }
    g_auto(GStrv) names = g_key_file_get_keys(keys, section->name, NULL, NULL);
    for (char **name = names; *name; name++) {
        const HeadKey key = (HeadKey)index_of_name(head_key_names, HEAD_KEYS, *name);
        if (key == HEAD_KEYS) {
            quit(EXIT_BAD_USAGE, "%s: '%.60s' is not a key of [" HEAD_SECTION "]", section->source, *name);
        }
        const bool may_hold_a_hash = key == HEAD_DEVICE || key == HEAD_PLATFORM; // So it has no comment.
        g_autofree char *value = section_value(section, keys, *name, may_hold_a_hash);
        g_autofree char *lowered = g_ascii_strdown(value, -1);
        head.values[key] = kept_text(tidy_words(lowered));
    }
    const char *language = head.values[HEAD_LANGUAGE];
    if (language && !g_regex_match_simple("^\\d+(\\.\\d+)?$", language, G_REGEX_RAW, 0)) {
        quit(EXIT_BAD_USAGE, "%s: the language is a version such as 3.0, not '%.20s'", section->source,
             language);
    }
    return head;
}

static void require_name(const Head *head, const char *path, HeadKey key, const char *name) {
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    if (head->values[key] && fnmatch(head->values[key], tidy_words(lowered), 0) != 0) {
        quit(EXIT_NO_VERDICT, "%s is for the %s '%s', not '%s'", path, head_key_names[key], head->values[key],
             name);
    }
}

// The route is how programs reach the driver, as --via says. A fault of one must not excuse another's. With
// no `via`, a file that names a device was recorded from source, and one that does not was written by hand,
// for any route.
static void require_route(const Head *head, const char *path, Route route) {
    const char *named = head->values[HEAD_VIA];
    if (!named) {
        named = head->values[HEAD_DEVICE] ? route_names[VIA_SOURCE] : "*";
    }
    if (fnmatch(named, route_names[route], 0) != 0) {
        quit(EXIT_NO_VERDICT,
             "%s is for --via %s, not %s; via=* in its [" HEAD_SECTION "] makes it serve both", path, named,
             route_names[route]);
    }
}

static void check_capabilities(const Head *head, const char *path, RunResults *results) {
    const DeviceRecord *device = &results->device;
    g_auto(GStrv) recorded =
        g_strsplit(head->values[HEAD_CAPABILITIES] ? head->values[HEAD_CAPABILITIES] : "", " ", -1);
    g_autofree char *lowered = g_ascii_strdown(device->extensions, -1);
    g_auto(GStrv) extensions = g_strsplit(lowered, " ", -1);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (char **name = recorded; *name; name++) {
        if (!texts_have(device->has, *name) && !g_strv_contains((const char *const *)extensions, *name)) {
            g_string_append_printf(lost, " %s", *name);
        }
    }
    const char *language = head->values[HEAD_LANGUAGE];
    if (language && g_ascii_strtod(device->language, NULL) < g_ascii_strtod(language, NULL)) {
        g_string_append_printf(lost, " OpenCL C %s", language);
    }
    if (lost->len) {
        // A merged run may have this event from its parts already.
        g_autoptr(GPtrArray) events = events_new();
        events_add(events, EVENT_OTHER,
                   kept_format("the device has lost what %s records:%s", path, lost->str));
        events_extend_once(results->run.events, events);
    }
}

void head_check_device(const Head *head, const char *path, RunResults *results) {
    require_name(head, path, HEAD_DEVICE, results->device.name);
    require_route(head, path, results->run.route);
    // The device has only a name, and no language, in the results of a resume folder of release 0.1.
    if (*results->device.language) {
        require_name(head, path, HEAD_PLATFORM, results->device.platform);
        check_capabilities(head, path, results);
    }
}

// The device's types and features, and those of its extensions that some case needs, sorted. Free them.
static char *capabilities_text(const DeviceRecord *device) {
    g_autoptr(GPtrArray) names = NULL;
    texts_extend(&names, device->has);
    g_auto(GStrv) extensions = g_strsplit(device->extensions, " ", -1);
    for (uint32_t i = 0; i < catalog_size(); i++) {
        const char *name = catalog_function(i)->extension;
        if (name && g_strv_contains((const char *const *)extensions, name)) {
            texts_add_once(&names, "%s", name);
        }
    }
    texts_sort(names);
    return texts_joined(names, " ");
}

// Writes the name as a glob that matches it.
static void set_name(Section *section, HeadKey key, const char *name) {
    g_autofree char *shown = printable_text(name, false);
    g_autoptr(GString) glob = g_string_new(NULL);
    for (const char *at = shown; *at; at++) {
        g_string_append_printf(glob, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    }
    if (*shown) {
        section_set(section, head_key_names[key], glob->str);
    }
}

void head_update(Section *section, const RunResults *results) {
    const Head earlier = head_read(section);
    const DeviceRecord *device = &results->device;
    section_set(section, head_key_names[HEAD_FORMAT], kept_format("%d", EXPECTATIONS_FORMAT));
    if (!earlier.values[HEAD_DEVICE]) {
        set_name(section, HEAD_DEVICE, device->name);
    }
    if (!earlier.values[HEAD_PLATFORM]) {
        set_name(section, HEAD_PLATFORM, device->platform);
    }
    g_autofree char *capabilities = capabilities_text(device);
    set_name(section, HEAD_LANGUAGE, device->language);
    set_name(section, HEAD_CAPABILITIES, capabilities);
    if (!earlier.values[HEAD_VIA] && results->run.route != VIA_SOURCE) {
        set_name(section, HEAD_VIA, route_names[results->run.route]);
    }
}
