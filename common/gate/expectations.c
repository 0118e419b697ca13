#include "common/gate/expectations.h"

#include <fnmatch.h>

#include "common/report/tally_read.h"
#include "common/run/witness.h"
#include "common/support/quit.h"
#include "common/support/text.h"

enum { MAX_EXPECTATIONS_BYTES = 4 << 20 };

struct Expectations {
    json_t *entries;    // By case name.
    json_t *files;      // Of {path, and a member for each of its @ lines}.
    char *first_unused; // A line whose pattern matches no case.
    size_t unused;
};

typedef struct {
    const char *name, *halted;
} Status;

static const Status statuses[] = {{"Fail"},
                                  {"MayFail"},
                                  {"Flake"},
                                  {"Crash", "crash"},
                                  {"Timeout", "timeout"},
                                  {"BuildError", "build_error"},
                                  {"Skip"},
                                  {"Pass"}};

const char *status_for_halt(const char *halted) {
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        if (g_strcmp0(statuses[i].halted, halted) == 0) {
            return statuses[i].name;
        }
    }
    return NULL;
}

static const char *read_status(const char *source, const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        if (g_ascii_strcasecmp(word, statuses[i].name) == 0 || g_strcmp0(word, statuses[i].halted) == 0) {
            return statuses[i].name;
        }
    }
    quit(EXIT_BAD_USAGE,
         "%s: '%.60s' is not a status; a line is pattern,Status with Fail, MayFail, Flake, Crash, Timeout, "
         "BuildError, Skip or Pass",
         source, word);
}

// "RULE", "RULE up to ULPS", or a witness.
static void read_detail(json_t *entry, char *field) {
    if (is_witness(field)) {
        json_array_append_new(json_object_get(entry, "witnesses"), any_string(field));
        return;
    }
    g_autofree char *rule = g_strndup(field, strcspn(field, " "));
    const char *rest = field + strlen(rule);
    char *end = field + strlen(rule);
    const double ceiling =
        g_str_has_prefix(rest, " up to ") ? g_ascii_strtod(rest + strlen(" up to"), &end) : 0;
    json_t *rules = json_object_get(entry, "rules");
    if (rule_named(rule) == RULE_COUNT || *end || !(ceiling >= 0) || json_object_get(rules, rule)) {
        quit(EXIT_BAD_USAGE,
             "%s: '%.60s' is neither a further rule, as in 'ulp-budget up to 24', nor a witness, as in "
             "'at 0x1p3 -129'",
             text_of(entry, "source"), field);
    }
    json_object_set_new(rules, rule, *rest && isfinite(ceiling) ? json_real(ceiling) : json_null());
}

static bool list_group(Expectations *expectations, const char *pattern, Group group, json_t *entry) {
    bool any = false;
    FOR_EACH_WIDTH (width, group_widths(group)) {
        if (pattern_matches(pattern, group, width)) {
            json_object_set(expectations->entries, case_name(group, width).text, entry);
            any = true;
        }
    }
    const json_t *witnesses = json_object_get(entry, "witnesses");
    for (size_t i = 0; any && i < json_array_size(witnesses); i++) {
        const char *problem = witness_problem(text_at(witnesses, i), group, text_of(entry, "source"));
        if (problem) {
            quit(EXIT_BAD_USAGE, "%s", problem);
        }
    }
    return any;
}

// A file may serve programs with other catalogs, so a pattern that matches nothing here is no error.
static void list_cases(Expectations *expectations, const char *pattern, json_t *entry) {
    bool any = false;
    for (uint32_t function = 0; function < catalog_size(); function++) {
        Group group = BEFORE_FIRST_GROUP;
        group.function = function;
        for (const bool named = pattern_may_match(pattern, function);
             named && group_next(&group) && group.function == function;) {
            any = list_group(expectations, pattern, group, entry) || any;
        }
    }
    if (!any && expectations->unused++ == 0) {
        g_autofree char *advice = pattern_advice(pattern);
        expectations->first_unused = g_strdup_printf("%s: %s", text_of(entry, "source"), advice);
    }
}

// Drops a spreadsheet's quotes, and leaves one blank between words.
static char *tidy(char *field) {
    char *kept = g_strstrip(g_strdelimit(field, "\t\"", ' '));
    for (const char *at = field; *at; at++) {
        if (*at != ' ' || at[1] != ' ') {
            *kept++ = *at;
        }
    }
    *kept = '\0';
    return field;
}

// Its value is the rest of the line, since a device's name may hold anything.
static void read_heading(json_t *file, const char *source, char *line) {
    static const char *const keys[] = {"format",       "device", "platform", "language",
                                       "capabilities", "plan",   NULL};
    const size_t length = strcspn(line, ",;");
    char *value = line + length + (line[length] != '\0');
    line[length] = '\0';
    for (size_t end = strlen(value); end > 0 && strchr(",; \t", value[end - 1]); end--) {
        value[end - 1] = '\0';
    }
    const char *key = tidy(line) + 1;
    if (!g_strv_contains(keys, key) || json_object_get(file, key)) {
        quit(EXIT_BAD_USAGE, "%s: '%.60s' is %s", source, line,
             json_object_get(file, key) ? "given twice" : "not a heading that this ulpgate knows");
    }
    json_object_set_new(file, key, any_string(tidy(value)));
    if (g_str_equal(key, "format") && g_ascii_strtod(value, NULL) != EXPECTATIONS_FORMAT) {
        quit(EXIT_BAD_USAGE, "%s: this ulpgate reads format %d, not '%.20s'", source, EXPECTATIONS_FORMAT,
             value);
    }
}

static void read_line(Expectations *expectations, json_t *file, const char *source, char *line) {
    if (line[strspn(line, " \t\"")] == '@') {
        read_heading(file, source, line);
        return;
    }
    line[strcspn(line, "#")] = '\0';
    if (!line[strspn(line, " \t\",;")]) {
        return;
    }
    g_auto(GStrv) fields = g_strsplit_set(line, ",;", -1);
    g_autoptr(json_t) entry = json_pack(
        "{s:s, s:o, s:{}, s:[], s:O*}", "status", read_status(source, tidy(fields[fields[1] != NULL])),
        "source", any_string(source), "rules", "witnesses", "plan", json_object_get(file, "plan"));
    if (!fields[1] || !*tidy(fields[0])) {
        quit(EXIT_BAD_USAGE, "%s: the pattern is missing; a line is pattern,Status", source);
    }
    for (char **field = fields + 2; *field; field++) {
        if (*tidy(*field)) {
            read_detail(entry, *field);
        }
    }
    list_cases(expectations, fields[0], entry);
}

Expectations *expectations_load(const GPtrArray *paths) {
    Expectations *expectations = g_new(Expectations, 1);
    *expectations = (Expectations){json_object(), json_array()};
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *text = read_text_file(path, MAX_EXPECTATIONS_BYTES);
        g_autofree char *lowered = g_ascii_strdown(text, -1);
        json_t *file = json_pack("{s:o}", "path", any_string(path));
        json_array_append_new(expectations->files, file);
        char *rest = lowered;
        for (size_t number = 1; rest; number++) {
            g_autofree char *source = g_strdup_printf("%s:%zu", path, number);
            read_line(expectations, file, source, strsep(&rest, "\n"));
        }
    }
    return expectations;
}

void expectations_free(Expectations *expectations) {
    json_decref(expectations->entries);
    json_decref(expectations->files);
    g_free(expectations->first_unused);
    g_free(expectations);
}

bool expectations_are_given(const Expectations *expectations) {
    return json_array_size(expectations->files) > 0;
}

json_t *expectations_entry(const Expectations *expectations, const char *case_name) {
    json_t *entry = json_object_get(expectations->entries, case_name);
    return text_is(entry, "status", "Pass") ? NULL : entry;
}

static void add_listed_witnesses(void *expectations, const char *case_name, GPtrArray *texts) {
    const json_t *witnesses = json_object_get(expectations_entry(expectations, case_name), "witnesses");
    for (size_t i = 0; i < json_array_size(witnesses); i++) {
        g_ptr_array_add(texts, (char *)text_at(witnesses, i));
    }
}

static bool is_listed_to_skip(void *expectations, const char *case_name) {
    return text_is(expectations_entry(expectations, case_name), "status", "Skip");
}

static bool is_listed_to_hang(void *expectations, const char *case_name) {
    const json_t *entry = expectations_entry(expectations, case_name);
    return text_is(entry, "status", "Timeout") ||
           (text_is(entry, "status", "Flake") && json_object_size(json_object_get(entry, "rules")) == 0);
}

void expectations_guide(Expectations *expectations, Selection *selection) {
    selection->expects_hang = is_listed_to_hang;
    selection->add_witnesses = add_listed_witnesses;
    selection->is_left_out = is_listed_to_skip;
    selection->expectations = expectations;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *capability_names(const json_t *device) {
    GPtrArray *names = g_ptr_array_new();
    const char *name = NULL;
    const json_t *flag = NULL;
    json_object_foreach (json_object_get(device, "capabilities"), name, flag) {
        if (json_is_true(flag)) {
            g_ptr_array_add(names, (char *)name);
        }
    }
    g_auto(GStrv) extensions = g_strsplit(text_of(device, "extensions"), " ", -1);
    for (uint32_t i = 0; i < catalog_size(); i++) {
        name = catalog_function(i)->extension;
        if (name && g_strv_contains((const char *const *)extensions, name) &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
            g_ptr_array_add(names, (char *)name);
        }
    }
    g_ptr_array_sort(names, by_text);
    return names;
}

static bool names_differ(const json_t *file, const char *key, const char *name) {
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    return json_object_get(file, key) && fnmatch(text_of(file, key), tidy(lowered), 0) != 0;
}

static void check_capabilities(const json_t *file, const json_t *device, json_t *incidents) {
    g_auto(GStrv) recorded = g_strsplit(text_of(file, "capabilities"), " ", -1);
    g_autofree char *lowered = g_ascii_strdown(text_of(device, "extensions"), -1);
    g_auto(GStrv) extensions = g_strsplit(lowered, " ", -1);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (char **name = recorded; *name; name++) {
        if (!flag_of(json_object_get(device, "capabilities"), *name) &&
            !g_strv_contains((const char *const *)extensions, *name)) {
            g_string_append_printf(lost, " %s", *name);
        }
    }
    if (g_ascii_strtod(text_of(device, "language"), NULL) < g_ascii_strtod(text_of(file, "language"), NULL)) {
        g_string_append_printf(lost, " OpenCL C %s", text_of(file, "language"));
    }
    if (lost->len) {
        append_once(incidents, "the device has lost what %s records:%s", text_of(file, "path"), lost->str);
    }
}

void expectations_check_device(const Expectations *expectations, json_t *report) {
    json_t *run = json_object_get(report, "run");
    const json_t *device = json_object_get(report, "device");
    g_autoptr(json_t) paths = json_array();
    size_t i = 0;
    const json_t *file = NULL;
    json_array_foreach (expectations->files, i, file) {
        json_array_append(paths, json_object_get(file, "path"));
        json_object_set(run, "expectations", paths);
        const bool other_device = names_differ(file, "device", text_of(device, "name"));
        if (other_device || names_differ(file, "platform", text_of(device, "platform"))) {
            const char *key = other_device ? "device" : "platform";
            append_once(json_object_get(run, "errors"), "%s is for the %s '%s', not '%s'",
                        text_of(file, "path"), key, text_of(file, key),
                        text_of(device, other_device ? "name" : "platform"));
        } else {
            check_capabilities(file, device, json_object_get(run, "incidents"));
        }
    }
    if (expectations->unused) {
        append_once(json_object_get(run, "notices"),
                    expectations->unused > 1 ? "%s (%zu lines in all match nothing)" : "%s",
                    expectations->first_unused, expectations->unused);
    }
}
