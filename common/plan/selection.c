#include "common/plan/selection.h"

#include <fnmatch.h>

#include "common/plan/smoke.h"
#include "common/support/quit.h"
#include "common/text/witness_text.h"

enum { PART_FUNCTION, PART_TYPE, PART_MODE, PART_FORM, PART_WIDTH, PART_COUNT, LONGEST_GLOB = 256 };

typedef struct {
    const char *names[PART_COUNT];
} Parts;

typedef struct {
    bool matches, names_mode, names_form;
} Match;

static Parts parts_of(Group group, Width width) {
    return (Parts){{catalog_function(group.function)->name, type_name(group.type), mode_name(group.mode),
                    form_name(group), width_name(width)}};
}

// Copies the text before the first of the separators, and returns the rest after that one, or NULL. A text
// that is too long for any name is left empty.
static const char *take_glob(const char *text, const char *separators, char glob[LONGEST_GLOB]) {
    const size_t length = strcspn(text, separators);
    const size_t kept = length < LONGEST_GLOB ? length : 0;
    memcpy(glob, text, kept);
    glob[kept] = '\0';
    return text[length] ? text + length + 1 : NULL;
}

// The part after the one that starts the pattern, or NULL.
static const char *next_part(const char *pattern) {
    const char *dot = strchr(pattern, '.');
    return dot ? dot + 1 : NULL;
}

// Whether any glob of the part that starts the pattern matches.
static bool part_matches(const char *pattern, const char *name) {
    char glob[LONGEST_GLOB];
    do {
        pattern = take_glob(pattern, "|.", glob);
        if (fnmatch(glob, name, 0) == 0) {
            return true;
        }
    } while (pattern && pattern[-1] == '|');
    return false;
}

// The Khronos CTS's sqrt_cr and divide_cr.
static bool is_rounded_alias(const char *pattern, const char *function) {
    char part[LONGEST_GLOB];
    take_glob(pattern, ".", part);
    return g_str_has_prefix(part, function) && g_str_equal(part + strlen(function), "_cr");
}

static bool pattern_may_match(const char *pattern, uint32_t function) {
    const char *name = catalog_function(function)->name;
    return part_matches(pattern, name) || is_rounded_alias(pattern, name);
}

static Match match(const char *pattern, Group group, Width width) {
    const Parts parts = parts_of(group, width);
    Match found = {.matches = part_matches(pattern, parts.names[PART_FUNCTION])};
    if (!found.matches && group.mode == MODE_CR) {
        found.matches = found.names_mode = is_rounded_alias(pattern, parts.names[PART_FUNCTION]);
    }
    const char *rest = pattern;
    while (found.matches && (rest = next_part(rest))) {
        uint32_t matched = 0;
        for (size_t part = PART_TYPE; part < PART_COUNT; part++) {
            matched |= part_matches(rest, parts.names[part]) ? ONLY(part) : 0;
        }
        found.matches = matched != 0;
        found.names_mode |= matched == ONLY(PART_MODE);
        found.names_form |= matched == ONLY(PART_FORM);
    }
    return found;
}

bool pattern_matches(const char *pattern, Group group, Width width) {
    return match(pattern, group, width).matches;
}

bool any_pattern_matches(const Texts *patterns, Group group, Width width) {
    FOR_EACH_TEXT (pattern, patterns) {
        if (pattern_matches(pattern, group, width)) {
            return true;
        }
    }
    return false;
}

GArray *cases_matching(const char *pattern) {
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(CaseKey));
    for (uint32_t function = 0; function < catalog_size(); function++) {
        if (!pattern_may_match(pattern, function)) {
            continue;
        }
        Group group = BEFORE_FIRST_GROUP;
        group.function = function;
        while (group_next(&group) && group.function == function) {
            FOR_EACH_WIDTH (width, group_widths(group)) {
                if (pattern_matches(pattern, group, width)) {
                    g_array_append_vals(cases, &(CaseKey){group, width}, 1);
                }
            }
        }
    }
    return cases;
}

const Texts *selection_replays(const Selection *selection, Group group) {
    if (!selection->failure_replays) {
        return NULL;
    }
    CaseName name = case_name(group, V1);
    *strrchr(name.text, '.') = '\0';
    return g_hash_table_lookup(selection->failure_replays, name.text);
}

const Expectation *selection_expectation(const Selection *selection, Group group, Width width) {
    return selection->expectations
               ? g_hash_table_lookup(selection->expectations, case_name(group, width).text)
               : NULL;
}

static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_GLOB + 1] = {0};
    const size_t length = MIN(strlen(a), LONGEST_GLOB);
    for (size_t i = 0; i <= length; i++) {
        row[i] = i;
    }
    for (size_t j = 1; *b; b++, j++) {
        size_t diagonal = row[0];
        row[0] = j;
        for (size_t i = 1; i <= length; i++) {
            const size_t replaced = diagonal + (g_ascii_tolower(a[i - 1]) != *b);
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

// The glob itself if it matches any name in its place, and otherwise the nearest such name.
static const char *nearest_name(const char *glob, bool is_function) {
    const char *nearest = glob;
    size_t least = SIZE_MAX;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        FOR_EACH_WIDTH (width, group_widths(group)) {
            const Parts parts = parts_of(group, width);
            for (size_t part = is_function ? PART_FUNCTION : PART_TYPE;
                 part < (is_function ? PART_TYPE : PART_COUNT); part++) {
                if (!g_hash_table_add(tried, (char *)parts.names[part])) {
                    continue;
                }
                if (part_matches(glob, parts.names[part])) {
                    return glob;
                }
                const size_t distance = edit_distance(glob, parts.names[part]);
                nearest = distance < least ? parts.names[part] : nearest;
                least = MIN(least, distance);
            }
        }
    }
    return nearest;
}

char *pattern_advice(const char *pattern) {
    g_autoptr(GString) suggestion = g_string_new(NULL);
    char glob[LONGEST_GLOB];
    const char *rest = pattern;
    size_t part = 0;
    do {
        rest = take_glob(rest, ".", glob);
        g_string_append_printf(suggestion, "%s%s", part ? "." : "", nearest_name(glob, part == 0));
    } while (rest && ++part < PART_COUNT);
    return g_str_has_prefix(pattern, suggestion->str) && (rest || strlen(pattern) == suggestion->len)
               ? g_strdup_printf("no case matches '%.200s'; --list '%.*s' shows the cases there are", pattern,
                                 (int)strcspn(pattern, "."), pattern)
               : g_strdup_printf("no case matches '%.200s'; did you mean '%s'?", pattern, suggestion->str);
}

static void check_pattern(void *pattern, void *unused) {
    (void)unused;
    g_autoptr(GArray) cases = cases_matching(pattern);
    if (cases->len == 0) {
        quit(EXIT_BAD_USAGE, "%s", pattern_advice(pattern));
    }
}

void selection_check_patterns(const Selection *selection) {
    g_ptr_array_foreach(selection->patterns, check_pattern, NULL);
    g_ptr_array_foreach(selection->excludes, check_pattern, NULL);
}

Chosen selection_choose_among(const Selection *selection, Group group, uint32_t possible, bool has_impl) {
    const Function *function = catalog_function(group.function);
    const bool plain_by_default =
        selection->expression || selection->at || selection->inputs_from || selection->hunt_seconds > 0;
    const bool has_failed = selection_replays(selection, group) != NULL;
    const bool says_form = selection->at && names_form_of_call(selection->at);
    const bool thorough = selection->level > LEVEL_QUICK || (function->traits & THOROUGH) || has_impl;
    uint32_t unnamed = thorough ? ALL_WIDTHS : function_engine(function)->quick_widths(group);
    if (selection->is_smoke) {
        unnamed = smoke_widths(group, unnamed);
    }
    Chosen chosen = {0, thorough};
    FOR_EACH_WIDTH (width, possible) {
        if (any_pattern_matches(selection->excludes, group, width)) {
            continue;
        }
        for (uint32_t i = 0; i < MAX(selection->patterns->len, 1); i++) {
            const Match found = selection->patterns->len ? match(selection->patterns->pdata[i], group, width)
                                                         : (Match){.matches = true};
            const bool named = found.names_mode || found.names_form;
            const bool plain = (found.names_mode || group.mode == MODE_STRICT) &&
                               (found.names_form || group.form == 0 || says_form);
            if (found.matches &&
                (plain_by_default ? plain || has_failed : named || (unnamed & ONLY(width)))) {
                chosen = (Chosen){chosen.widths | ONLY(width), chosen.thorough || named};
            }
        }
    }
    return chosen;
}

Chosen selection_choose(const Selection *selection, const Impl *impl, Group group) {
    const Function *function = catalog_function(group.function);
    if (selection->expression && !(runs_expressions(function) && group.type == selection->expression_type)) {
        return (Chosen){0};
    }
    const uint32_t defined = impl_widths(impl, group);
    const bool lane_by_lane = (defined & ONLY(V1)) && !differs_for_scalars(function->result, group.type) &&
                              !takes_whole_vectors(function->result);
    uint32_t possible = group_widths(group) & (!impl->given || lane_by_lane ? ALL_WIDTHS : defined);
    FOR_EACH_WIDTH (width, possible) {
        if (selection->only && !g_hash_table_contains(selection->only, case_name(group, width).text)) {
            possible &= ~ONLY(width);
        }
    }
    return selection_choose_among(selection, group, possible, impl->given);
}
