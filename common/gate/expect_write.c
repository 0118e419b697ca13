#include "common/gate/expect_write.h"

#include "common/gate/cover.h"
#include "common/gate/expected.h"
#include "common/report/verdict.h"
#include "common/support/text.h"

// A larger sample finds a larger error, by little unless the function is ill-conditioned there.
#define HEADROOM 1.3
#define LARGE_ERROR 1024
#define LARGE_HEADROOM 4

// A case that should have met a fault fewer times than this may have missed it by chance.
enum { SURE_HITS = 8 };

typedef struct {
    const json_t *run;
    const Expectations *earlier;
    json_t *items; // By name.
    bool keeps_other_plan;
} Writer;

// 1, 1.5, 2, 3, 4, 6 and so on, so that like cases share a line and reruns change little. A result with no
// right digit cannot get worse.
double error_ceiling(double largest, int precision) {
    if (largest >= ldexp(1, precision - 2)) {
        return DOUBLE_INFINITY;
    }
    int exponent = 0;
    const double fraction =
        frexp(fmax(largest * (largest < LARGE_ERROR ? HEADROOM : LARGE_HEADROOM), 1), &exponent);
    return ldexp(ceil(4 * fraction) / 4, exponent);
}

static void allow(json_t *rules, const char *rule, double ceiling) {
    if (!json_object_get(rules, rule) || ceiling > rule_ceiling(rules, rule)) {
        json_object_set_new(rules, rule, isfinite(ceiling) ? json_real(ceiling) : json_null());
    }
}

static double ceiling_of(const json_t *finding, Group group) {
    return json_object_get(finding, "largest_error")
               ? error_ceiling(finding_largest_error(finding), type_format(group.type).precision)
               : DOUBLE_INFINITY;
}

static json_t *new_entry(const char *status) {
    return json_pack("{s:s, s:{}, s:[]}", "status", status, "rules", "witnesses");
}

static json_t *entry_for_broken(const Writer *writer, Group group, const json_t *item, const json_t *old) {
    const char *halt = status_for_halt(text_of(item, "halted"));
    json_t *entry = new_entry(halt ? halt : text_is(old, "status", "Flake") ? "Flake" : "Fail");
    json_t *rules = json_object_get(entry, "rules");
    json_t *witnesses = json_object_get(entry, "witnesses");
    json_object_update(rules, json_object_get(old, "rules"));
    bool steady = false;
    size_t i = 0;
    const json_t *finding = NULL;
    json_array_foreach (json_object_get(item, "findings"), i, finding) {
        allow(rules, text_of(finding, "rule"), ceiling_of(finding, group));
        append_once(witnesses, "%s", text_of(finding, "witness"));
        steady = steady || !flag_of(finding, "intermittent");
    }
    if (halt) {
        append_formatted(witnesses, "chunk %" G_GUINT64_FORMAT " seed %" G_GUINT64_FORMAT,
                         count_of(item, "halted_chunk"), count_of(writer->run, "seed"));
    } else if (!steady) {
        set_text(entry, "status", "Flake");
    }
    return entry;
}

static bool any_matches(const json_t *patterns, Group group, Width width) {
    bool any = false;
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        any = any || pattern_matches(text_at(patterns, i), group, width);
    }
    return any;
}

static bool is_left_to_higher_levels(const Writer *writer, Group group, Width width) {
    const json_t *patterns = json_object_get(writer->run, "patterns");
    return (json_array_size(patterns) == 0 || any_matches(patterns, group, width)) &&
           !any_matches(json_object_get(writer->run, "excludes"), group, width);
}

// The case that most likely runs the same code of the driver, on the most inputs.
static const json_t *best_sampled_kin(const Writer *writer, Group group, Width width) {
    const bool own_budget = group.mode == MODE_RELAXED || group.mode == MODE_CR;
    const Group kin = {group.function, group.type, own_budget ? group.mode : MODE_STRICT, 0};
    const json_t *item = json_object_get(writer->items, case_name(kin, width).text);
    return item || !own_budget ? item : json_object_get(writer->items, case_name(kin, V4).text);
}

// Another seed or level may show here a fault of its kin that this run gave too few inputs, or none, to show.
// One that the special values show does not hang on chance.
static void allow_kin_faults(json_t *rules, Group group, const json_t *item, const json_t *kin) {
    size_t i = 0;
    const json_t *finding = NULL;
    json_array_foreach (json_object_get(kin, "findings"), i, finding) {
        const double hits = number_of(finding, "count") * number_of(item, "inputs");
        const bool by_chance = count_of(json_object_get(finding, "place"), "chunk") % SEGMENT_NUMBERS != 0;
        if (!item || json_object_get(rules, text_of(finding, "rule")) ||
            (by_chance && hits < SURE_HITS * number_of(kin, "inputs"))) {
            allow(rules, text_of(finding, "rule"), ceiling_of(finding, group));
        }
    }
}

// A bare Fail is worth replacing by the rules that it stands for.
static bool still_holds(const json_t *old, const json_t *item) {
    const bool bare = text_is(old, "status", "Fail") && json_object_size(json_object_get(old, "rules")) == 0;
    return old && !(item && case_counts_as(item) == COUNTS_AS_FAILED) && !(bare && case_is_broken(item));
}

// NULL if the case needs none.
static json_t *entry_for(Writer *writer, Group group, Width width) {
    const CaseName name = case_name(group, width);
    const json_t *item = json_object_get(writer->items, name.text);
    json_t *old =
        item ? json_object_get(item, "expectation") : expectations_entry(writer->earlier, name.text);
    if (still_holds(old, item)) {
        writer->keeps_other_plan |=
            json_array_size(json_object_get(old, "witnesses")) > 0 &&
            !text_is(old, "plan", text_of(json_object_get(writer->run, "identity"), "selection"));
        return json_incref(old);
    }
    if (item ? text_is(item, "status", "skip") : !is_left_to_higher_levels(writer, group, width)) {
        return NULL;
    }
    g_autoptr(json_t) entry =
        case_is_broken(item) ? entry_for_broken(writer, group, item, old) : new_entry("MayFail");
    json_t *rules = json_object_get(entry, "rules");
    allow_kin_faults(rules, group, item, best_sampled_kin(writer, group, width));
    return case_is_broken(item) || json_object_size(rules) > 0 ? g_steal_pointer(&entry) : NULL;
}

// All of a line but its pattern.
static char *describe_case(void *writer, Group group, Width width) {
    g_autoptr(json_t) entry = entry_for(writer, group, width);
    if (!entry) {
        return NULL;
    }
    GString *text = g_string_new(text_of(entry, "status"));
    const json_t *rules = json_object_get(entry, "rules");
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        const char *name = rule_terms[rule].name;
        if (json_object_get(rules, name)) {
            const double ceiling = rule_ceiling(rules, name);
            g_string_append_printf(text, isfinite(ceiling) ? ",%s up to %.16g" : ",%s", name, ceiling);
        }
    }
    const json_t *witnesses = json_object_get(entry, "witnesses");
    for (size_t i = 0; i < json_array_size(witnesses); i++) {
        g_string_append_printf(text, ",%s", text_at(witnesses, i));
    }
    return g_string_free(text, FALSE);
}

// As a glob that matches it, and that reads back whole.
static void append_name(GString *text, const char *key, const char *name) {
    g_autofree char *shown = printable_text(name, false);
    g_string_append_printf(text, "@%s,", key);
    for (const char *at = shown; *at; at++) {
        g_string_append_printf(text, *at == ',' ? "[%c]" : strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    }
    g_string_append_c(text, '\n');
}

char *expectations_text(const json_t *report, const Expectations *earlier) {
    g_autoptr(json_t) items = json_object();
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        json_object_set(items, text_of(item, "id"), item);
    }
    Writer writer = {json_object_get(report, "run"), earlier, items, false};
    g_autofree char *lines = cover_catalog(describe_case, &writer);
    const json_t *device = json_object_get(report, "device");
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "# Known failures, for ulpgate --expect. The last line that matches a case counts.\n"
                    "# pattern,Status,each rule broken with its ceiling in ulps,each witness\n"
                    "@format,%d\n",
                    EXPECTATIONS_FORMAT);
    append_name(text, "device", text_of(device, "name"));
    append_name(text, "platform", text_of(device, "platform"));
    g_autoptr(GPtrArray) names = capability_names(device);
    g_ptr_array_add(names, NULL);
    g_autofree char *capabilities = g_strjoinv(" ", (char **)names->pdata);
    append_name(text, "language", text_of(device, "language"));
    append_name(text, "capabilities", capabilities);
    if (!writer.keeps_other_plan) {
        append_name(text, "plan", text_of(json_object_get(writer.run, "identity"), "selection"));
    }
    g_string_append(text, lines);
    return g_string_free(text, FALSE);
}
