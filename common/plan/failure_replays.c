#include "common/plan/failure_replays.h"

#include "common/catalog/group_rules.h"
#include "common/plan/expected_inputs.h"
#include "common/support/quit.h"
#include "common/text/witness_text.h"

// The cells are found by their look, since a spreadsheet may have changed the separators and added quotes.
GHashTable *failure_replays_read(const char *text) {
    GHashTable *by_group =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GRegex) form = g_regex_new("^[^#\\n]*?\\b([a-z]\\w*(?:\\.\\w+){3})\\.v\\d+\\b"
                                         "(?:.*[,;\\t] *\"?((?:at|chunk) [^\",;\\t\\n]*))?",
                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(form, text, 0, &match);
    while (g_match_info_matches(match)) {
        g_auto(GStrv) cells = g_match_info_fetch_all(match);
        Texts *replays = g_hash_table_lookup(by_group, cells[1]);
        if (!replays) {
            replays = g_ptr_array_new();
            g_hash_table_insert(by_group, g_strdup(cells[1]), replays);
        }
        if (cells[2]) {
            texts_add_once(&replays, "%s", g_strstrip(cells[2]));
        }
        g_match_info_next(match, NULL);
    }
    return by_group;
}

// "chunk K seed S". It is taken whole, which holds the part of it that any level runs.
static bool add_chunk(const Plan *plan, PlannedGroup *planned, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    guint64 chunk = 0, seed = 0;
    const Effort effort = {LEVEL_STANDARD, .thorough = true};
    if (g_strv_length(words) != 4 || !g_ascii_string_to_unsigned(words[1], 10, 0, INT64_MAX, &chunk, NULL) ||
        !g_ascii_string_to_unsigned(words[3], 10, 0, INT64_MAX, &seed, NULL) ||
        !add_one_chunk(planned->group, &plan->shared.shared->settings, effort, chunk, planned->segments)) {
        return false;
    }
    g_array_index(planned->segments, Segment, planned->segments->len - 1).seed = seed;
    return true;
}

static bool add_call(const Plan *plan, PlannedGroup *planned, const char *text, const char *path) {
    Witness witness;
    const Subjects subjects = group_subjects(planned->group);
    const CallOrigin origin = {path, .is_stored = true, .has_slashes = true};
    g_autofree char *problem = call_read(text + strlen(WITNESS_START), origin, &subjects, &witness);
    if (!problem) {
        add_call_at_each_width(plan, planned, &witness);
    }
    return !problem;
}

void add_failure_replays(const Plan *plan, PlannedGroup *planned, const Texts *replays, const char *path) {
    FOR_EACH_TEXT (text, replays) {
        const bool is_added =
            is_value_witness(text) ? add_call(plan, planned, text, path) : add_chunk(plan, planned, text);
        if (!is_added) {
            quit(EXIT_BAD_USAGE,
                 "%s: %s cannot run '%.80s' again; remove that line, or use the replay command of its fault",
                 path, case_name(planned->group, first_width(planned->widths)).text, text);
        }
    }
}
