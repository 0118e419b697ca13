#include "common/verdict/entry_text.h"

#include "common/catalog/group_rules.h"
#include "common/model/event.h"
#include "common/support/quit.h"
#include "common/text/region_text.h"
#include "common/text/witness_text.h"

#define ALSO_PREFIX "also."

const char *const found_names[FOUND_KINDS] = {"", "on recorded inputs", "on other inputs", "in format 1",
                                              "in format 2"};

static const char *const known_keys[] = {"link",    "says",  "cases",      "except",   "rule",   "where",
                                         "at",      "in",    "ends",       "together", "varies", "skip",
                                         "max-ulp", "found", "expression", NULL};

typedef struct {
    const Section *section;
    GKeyFile *keys;
} Keys;

_Noreturn static void refuse(const Keys *keys, const char *key, const char *value, const char *wanted) {
    quit(EXIT_BAD_USAGE, "%s: [%.80s] has %s=%.80s, where it takes %s", keys->section->source,
         keys->section->name, key, value, wanted);
}

// A key with no value is refused, since leaving it out would list more.
static const char *value_of(const Keys *keys, const char *key) {
    g_autofree char *value = section_value(keys->section, keys->keys, key, false);
    if (!*value && g_key_file_has_key(keys->keys, keys->section->name, key, NULL)) {
        refuse(keys, key, "", "a value");
    }
    return kept_text(value);
}

static Texts *words_of(const char *text) {
    Texts *words = NULL;
    g_auto(GStrv) parts = g_strsplit_set(text, " ,;", -1);
    for (char **part = parts; *part; part++) {
        if (**part) {
            texts_add(&words, "%s", *part);
        }
    }
    return words;
}

static bool read_flag(const Keys *keys, const char *key) {
    const char *value = value_of(keys, key);
    if (*value && !g_str_equal(value, "true") && !g_str_equal(value, "false")) {
        refuse(keys, key, value, "true or false");
    }
    return g_str_equal(value, "true");
}

// A mask of the names from `first` to before `end`.
static uint32_t read_names(const Keys *keys, const char *key, const char *const *names, uint32_t first,
                           uint32_t end) {
    g_autoptr(GPtrArray) permitted = NULL;
    for (uint32_t i = first; i < end; i++) {
        texts_add(&permitted, "%s", names[i]);
    }
    g_autoptr(GPtrArray) words = words_of(value_of(keys, key));
    uint32_t mask = 0;
    FOR_EACH_TEXT (word, words) {
        if (!texts_have(permitted, word)) {
            refuse(keys, key, word, kept_format("any of %s", texts_listed(permitted)));
        }
        mask |= ONLY(index_of_name(names, end, word));
    }
    return mask;
}

static bool read_ulps(const char *text, double *ulps) {
    char *end = NULL;
    *ulps = g_ascii_strtod(text, &end);
    return end > text && !*end && *ulps >= 0;
}

bool rule_read(const char *text, uint32_t *rules, double *ceiling) {
    g_auto(GStrv) parts = g_strsplit(*text ? text : " ", " up to ", 2);
    const size_t rule = term_named(rule_terms, RULE_COUNT, parts[0]);
    *rules = rule < RULE_COUNT ? ONLY(rule) : ONLY(RULE_COUNT) - 1;
    *ceiling = DOUBLE_INFINITY;
    return (rule < RULE_COUNT || g_str_equal(parts[0], ANY_RULE)) &&
           (!parts[1] || read_ulps(parts[1], ceiling));
}

static void add_scope(const Keys *keys, const char *cases, const char *rule, const char *where,
                      GArray *scopes) {
    WrittenScope scope = {words_of(cases), .where = kept_text(where)};
    if (!scope.patterns) {
        refuse(keys, "cases", cases, "a pattern such as pow.float");
    }
    if (*rule && !rule_read(rule, &scope.rules, &scope.ceiling)) {
        refuse(keys, "rule", rule, "one rule, as in 'nan' or 'ulp-budget up to 24', or '" ANY_RULE "'");
    }
    if (*where && __builtin_popcount(scope.rules) != 1) {
        refuse(keys, "rule", rule, "one rule, since it has a region");
    }
    g_array_append_val(scopes, scope);
}

static void add_further_scope(const Keys *keys, const char *key, GArray *scopes) {
    const char *value = value_of(keys, key);
    g_auto(GStrv) fields = g_strsplit(value, ",", -1);
    const uint32_t count = g_strv_length(fields);
    if (count == 1) {
        g_autoptr(GPtrArray) more = words_of(value);
        texts_extend(&g_array_index(scopes, WrittenScope, 0).patterns, more);
        return;
    }
    if (count > 3 || !*g_strstrip(fields[1]) || !*g_strstrip(fields[count - 1])) {
        refuse(keys, key, value, "'CASES', 'CASES, RULE' or 'CASES, RULE, CONDITIONS'");
    }
    add_scope(keys, fields[0], fields[1], count == 3 ? fields[2] : "", scopes);
}

static void clear_scope(void *scope) {
    g_ptr_array_unref(((WrittenScope *)scope)->patterns);
}

static GArray *read_scopes(const Keys *keys) {
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(WrittenScope));
    g_array_set_clear_func(scopes, clear_scope);
    add_scope(keys, value_of(keys, "cases"), value_of(keys, "rule"), value_of(keys, "where"), scopes);
    g_auto(GStrv) names = g_key_file_get_keys(keys->keys, keys->section->name, NULL, NULL);
    for (char **key = names; *key; key++) {
        if (g_str_has_prefix(*key, ALSO_PREFIX)) {
            add_further_scope(keys, *key, scopes);
        }
    }
    return scopes;
}

static void require_known_keys(const Keys *keys) {
    g_auto(GStrv) names = g_key_file_get_keys(keys->keys, keys->section->name, NULL, NULL);
    for (char **key = names; *key; key++) {
        if (!g_str_has_prefix(*key, ALSO_PREFIX) && !g_strv_contains(known_keys, *key)) {
            g_autofree char *all = g_strjoinv(", ", (char **)known_keys);
            quit(EXIT_BAD_USAGE,
                 "%s: [%.80s] has the key '%.60s'; an entry's keys are %s and " ALSO_PREFIX "N",
                 keys->section->source, keys->section->name, *key, all);
        }
    }
}

static Entry read_entry(const Keys *keys) {
    const Section *section = keys->section;
    g_autofree char *link = section_value(section, keys->keys, "link", true);
    char *comment = strstr(g_strdelimit(link, "\t", ' '), " # "); // A link may have a # of its own.
    if (comment) {
        *comment = '\0';
    }
    g_autofree char *expression = section_value(section, keys->keys, "expression", true);
    expression[strcspn(expression, "#")] = '\0';
    if (!*g_strstrip(expression)) {
        value_of(keys, "expression"); // It refuses a key with no value.
    }
    const char *found = value_of(keys, "found");
    const char *max_ulp = value_of(keys, "max-ulp");
    Entry entry = {.name = kept_text(section->name),
                   .link = kept_text(g_strchomp(link)),
                   .source = kept_text(section->source),
                   .at = value_of(keys, "at"),
                   .expression = kept_text(expression),
                   .found = (FoundBy)index_of_name(found_names, FOUND_KINDS, found),
                   .varies = read_flag(keys, "varies"),
                   .skips = read_flag(keys, "skip"),
                   .halts = read_names(keys, "ends", halt_names, HALT_BUILD_ERROR, HALT_COUNT),
                   .together = read_names(keys, "together", event_kind_names, 0, EVENT_OTHER),
                   .max_ulp = DOUBLE_INFINITY};
    if (entry.found == FOUND_KINDS) {
        refuse(keys, "found", found, "what --write-expect wrote; leave it out of an entry of your own");
    }
    if (*max_ulp && (!read_ulps(max_ulp, &entry.max_ulp) || isinf(entry.max_ulp))) {
        refuse(keys, "max-ulp", max_ulp, "a number of ulps");
    }
    return entry;
}

WrittenEntry *entry_read(const Section *section) {
    g_autoptr(GKeyFile) file = section_keys(section);
    const Keys keys = {section, file};
    require_known_keys(&keys);
    WrittenEntry *written = g_new(WrittenEntry, 1);
    *written = (WrittenEntry){read_entry(&keys), read_scopes(&keys), words_of(value_of(&keys, "except")),
                              words_of(value_of(&keys, "in"))};
    const Entry *entry = &written->entry;
    const bool has_rule = g_array_index(written->scopes, WrittenScope, 0).rules != 0;
    if (!has_rule && !entry->halts && !entry->together && !entry->skips && isinf(entry->max_ulp)) {
        quit(EXIT_BAD_USAGE,
             "%s: [%.80s] says nothing of its cases: give it rule, ends, together, skip or max-ulp",
             section->source, section->name);
    }
    return written;
}

void written_entry_free(void *written) {
    WrittenEntry *own = written;
    g_array_unref(own->scopes);
    g_clear_pointer(&own->except, g_ptr_array_unref);
    g_clear_pointer(&own->in, g_ptr_array_unref);
    g_free(own);
}

Scope scope_for_group(const WrittenEntry *written, const WrittenScope *scope, Group group) {
    Scope read = {&written->entry, scope->rules, scope->ceiling, .has_region = *scope->where != '\0',
                  .expression = expression_key(written->entry.expression)};
    if (read.has_region) {
        read.region.rule = (Rule)__builtin_ctz(scope->rules);
        const Subjects subjects = group_subjects(group);
        const char *problem = region_read(scope->where, &subjects, &read.region);
        if (problem) {
            quit(EXIT_BAD_USAGE, "%s: %s", written->entry.source, problem);
        }
    }
    return read;
}

void require_call_suits(const Entry *entry, Group group) {
    if (!*entry->at) {
        return;
    }
    const Subjects subjects = group_subjects(group);
    const char *problem =
        call_read(entry->at, (CallOrigin){entry->source, .is_stored = true}, &subjects, &(Witness){0});
    if (problem) {
        quit(EXIT_BAD_USAGE, "%s", problem);
    }
}
