#include "common/verdict/expect_write.h"

#include "common/support/file_identity.h"
#include "common/support/text.h"
#include "common/verdict/cover.h"
#include "common/verdict/describe.h"
#include "common/verdict/expected.h"

static const char *const opening[] = {"# Known faults, for ulpgate --expect. A line is one fault: its cases, "
                                      "a status, the rule that it breaks with a",
                                      "# ceiling in ulps, its region, how often it shows on a sample of "
                                      "inputs that every run repeats, and a witness."};

static const char *const opening_of_format_1[] = {
    "# Known failures, for ulpgate --expect. The last line that matches a case counts.",
    "# pattern,Status,each rule broken with its ceiling in ulps,each witness", NULL};

// A function and type, whose recorded lines are replaced together.
typedef uint32_t Stem;

static Stem stem_of(Group group) {
    return group.function * TYPE_COUNT + group.type;
}

typedef struct {
    const FileLine *line;
    Texts *cases;
    Stem stem;        // Of its first case.
    bool is_recorded; // --write-expect wrote it, and may replace it. The others are the user's.
    bool is_dropped;
    const char *successor; // The new line that takes its place and its comment, or NULL.
    Texts *after;          // Further new lines.
} Place;

typedef struct {
    const RunResults *results;
    const Expectations *earlier;
    GHashTable *by_name; // Of results.
    GArray *places;      // One for each earlier line that is to be written again, and a last one for the end.
    GHashTable *recorded;  // The sources of the recorded lines.
    GHashTable *last_kept; // By case: the last of the user's lines that matches it, as a Place.
    GHashTable *texts;     // By case of the stem in hand: its new lines.
    const char *text;      // The one whose cases are being covered.
} Writer;

static void note_case(void *context, Group group, Width width) {
    Place *place = context;
    place->is_recorded = place->is_recorded && (!place->cases || place->stem == stem_of(group));
    place->stem = place->cases ? place->stem : stem_of(group);
    texts_add(&place->cases, "%s", case_name(group, width).text);
}

static void add_place(Writer *writer, const FileLine *line) {
    const Expectation *said = line->said;
    const char *format =
        g_array_index(writer->earlier->files, ExpectationFile, line->file).headings[HEADING_FORMAT];
    const bool is_old_record =
        said && (said->witnesses || (said->status == LISTED_MAY_FAIL && said->rules)) &&
        said->status != LISTED_FLAKE && (g_strcmp0(format, "1") == 0 || said->witnesses);
    Place place = {line,
                   .is_recorded = said && !strpbrk(line->pattern, "*?[") &&
                                  (said->has_sample || said->one_in || said->elsewhere_one_in ||
                                   is_old_record || (is_one_fault(said) && said->status != LISTED_FAIL))};
    if (said) {
        visit_matches(line->pattern, note_case, &place);
        place.is_recorded = place.is_recorded && place.cases;
    }
    if (said && place.is_recorded) {
        g_hash_table_add(writer->recorded, (char *)said->source);
    }
    g_array_append_val(writer->places, place);
}

static void clear_place(void *place) {
    g_clear_pointer(&((Place *)place)->cases, g_ptr_array_unref);
    g_clear_pointer(&((Place *)place)->after, g_ptr_array_unref);
}

static Place *place_at(const Writer *writer, uint32_t i) {
    return &g_array_index(writer->places, Place, i);
}

static const CaseResult *result_of(const Writer *writer, Group group, Width width) {
    return g_hash_table_lookup(writer->by_name, case_name(group, width).text);
}

// A line of the user's goes when every case that it matches has been run, and has stopped failing.
static void keep_users_lines(Writer *writer) {
    for (uint32_t i = 0; i + 1 < writer->places->len; i++) {
        Place *place = place_at(writer, i);
        place->is_dropped = place->cases && !place->is_recorded && place->line->said->status != LISTED_PASS;
        FOR_EACH_TEXT (name, place->cases) {
            const CaseResult *result = g_hash_table_lookup(writer->by_name, name);
            place->is_dropped =
                place->is_dropped && result && result->status == STATUS_XPASS && !case_is_broken(result);
        }
        FOR_EACH_TEXT (name, place->is_recorded || place->is_dropped ? NULL : place->cases) {
            g_hash_table_insert(writer->last_kept, (char *)name, place);
        }
    }
}

static bool any_matches(const Texts *patterns, Group group, Width width) {
    bool any = false;
    FOR_EACH_TEXT (pattern, patterns) {
        any = any || pattern_matches(pattern, group, width);
    }
    return any;
}

static bool is_left_to_higher_levels(const RunRecord *run, Group group, Width width) {
    return (texts_count(run->patterns) == 0 || any_matches(run->patterns, group, width)) &&
           !any_matches(run->excludes, group, width);
}

// A narrowing, like a literal, has faults of its own and gathers the calls in a region.
static bool has_literals(Group group) {
    return g_str_equal(form_name(group), "literal") || g_str_equal(form_name(group), "narrow");
}

// The case with the most inputs under the same rules, and for literals the one with the most of those. A case
// that did not run has, besides, the plain case of its own mode that quick runs.
static void find_kin(const Writer *writer, Group group, Width width, const CaseResult *kin[KIN_COUNT]) {
    const bool own_rules = group.mode == MODE_RELAXED || group.mode == MODE_CR;
    const Group loaded = {group.function, group.type, own_rules ? group.mode : MODE_STRICT, 0};
    const Group literal = {group.function, group.type, MODE_STRICT, group.form};
    kin[0] = result_of(writer, loaded, width);
    kin[0] = kin[0] || !own_rules ? kin[0] : result_of(writer, loaded, V4);
    kin[1] = has_literals(group) && !own_rules ? result_of(writer, literal, width) : NULL;
    kin[1] = kin[1] || !has_literals(group) || own_rules ? kin[1] : result_of(writer, literal, V1);
    const Group of_mode = {group.function, group.type, group.mode, 0};
    const CaseResult *scalar = width == V1 ? result_of(writer, of_mode, V1) : NULL;
    kin[2] = own_rules || group.mode == MODE_STRICT || result_of(writer, group, width) ? NULL
             : scalar                                                                  ? scalar
                      : result_of(writer, of_mode, V4);
}

static bool is_recorded(const Writer *writer, const Expectation *line) {
    return g_hash_table_contains(writer->recorded, line->source);
}

static bool has_changed(const Writer *writer, const CaseResult *result) {
    bool has_recorded = false;
    FOR_EACH_LINE (line, result ? result->lines : NULL) {
        has_recorded = has_recorded || is_recorded(writer, line);
    }
    return result && (case_counts_as(result) == COUNTS_AS_FAILED ||
                      (has_recorded && result->status != STATUS_SKIP &&
                       (!is_as_recorded(result) || !is_one_fault(result->lines->pdata[0]))));
}

static bool needs_new_lines(const Writer *writer, Group group, Width width,
                            const CaseResult *const kin[KIN_COUNT]) {
    const CaseResult *result = result_of(writer, group, width);
    const GPtrArray *lines = expectations_lines(writer->earlier, case_name(group, width).text);
    bool follows_kin = result ? result->status != STATUS_SKIP
                              : is_left_to_higher_levels(&writer->results->run, group, width);
    bool is_old = false;
    FOR_EACH_LINE (line, lines) {
        follows_kin = follows_kin && is_recorded(writer, line) &&
                      (result || (line->status == LISTED_MAY_FAIL && !line->has_sample));
        is_old = is_old || !is_one_fault(line);
    }
    return has_changed(writer, result) ||
           (follows_kin && ((is_old && kin[0]) || has_changed(writer, kin[0]) ||
                            has_changed(writer, kin[1]) || has_changed(writer, kin[2])));
}

// Sets the case's texts, and returns whether they are new.
static bool set_texts(Writer *writer, Group group, Width width) {
    const char *name = kept_text(case_name(group, width).text);
    const CaseResult *kin[KIN_COUNT];
    find_kin(writer, group, width, kin);
    const bool is_new = needs_new_lines(writer, group, width, kin);
    g_autoptr(GPtrArray) own = is_new ? describe_case(&writer->results->run, result_of(writer, group, width),
                                                      kin, has_literals(group))
                                      : NULL;
    const GPtrArray *lines = is_new ? NULL : expectations_lines(writer->earlier, name);
    bool keeps_users = false;
    FOR_EACH_LINE (line, lines) {
        keeps_users = keeps_users || !is_recorded(writer, line);
        if (is_recorded(writer, line)) {
            texts_add(&own, "%s", line->text);
        }
    }
    // What a line of the user's no longer rightly says of it is undone first.
    const Place *users = g_hash_table_lookup(writer->last_kept, name);
    const bool had_lines = expectations_lines(writer->earlier, name) != NULL;
    Texts *texts = g_ptr_array_new();
    if ((users && !keeps_users && users->line->said->status != LISTED_PASS) ||
        (is_new && had_lines && !own && !users && writer->earlier->files->len > 1)) {
        texts_add(&texts, "%s", listed_names[LISTED_PASS]);
    }
    texts_extend(&texts, own);
    g_hash_table_insert(writer->texts, (char *)name, texts);
    return is_new;
}

static bool has_text_in_hand(void *context, Group group, Width width) {
    const Writer *writer = context;
    return texts_have(g_hash_table_lookup(writer->texts, case_name(group, width).text), writer->text);
}

// A new line takes the place of the one that it repeats or else resembles most, so that comments stay with
// it.
static Place *predecessor_of(const Writer *writer, Stem stem, const Place *earliest, const char *pattern,
                             bool exact) {
    for (Place *place = (Place *)earliest; place->line; place++) {
        const char *old = place->is_recorded ? place->line->said->text : "", *new = writer->text;
        const char *rule = new + strcspn(new, ",");
        const bool resembles =
            exact ? g_str_equal(old, new)
                  : *rule && strstr(old, kept_format("%.*s", (int)strcspn(rule + 1, ", ") + 1, rule));
        if (place->is_recorded && place->stem == stem && !place->successor &&
            g_str_equal(place->line->pattern, pattern) && resembles) {
            return place;
        }
    }
    return NULL;
}

// It must follow the user's lines for its cases, and so must the lines that come after a Pass.
static void place_line(Writer *writer, Stem stem, const char *pattern, Place *last, bool follows_a_pass) {
    Place matches = {0};
    visit_matches(pattern, note_case, &matches);
    Place *earliest = place_at(writer, 0);
    FOR_EACH_TEXT (name, matches.cases) {
        Place *users = g_hash_table_lookup(writer->last_kept, name);
        earliest = users && users > earliest ? users : earliest;
    }
    clear_place(&matches);
    Place *place = follows_a_pass ? NULL : predecessor_of(writer, stem, earliest, pattern, true);
    place = place || follows_a_pass ? place : predecessor_of(writer, stem, earliest, pattern, false);
    if (place) {
        place->successor = kept_format("%s,%s", pattern, writer->text);
    } else {
        texts_add(&last->after, "%s,%s", pattern, writer->text);
    }
}

static void rewrite_stem(Writer *writer, Group first) {
    const Stem stem = stem_of(first);
    g_autoptr(GPtrArray) distinct = NULL;
    Place *last = NULL;
    bool any_new = false;
    g_hash_table_remove_all(writer->texts);
    for (Group group = first; stem_of(group) == stem; group_next(&group)) {
        FOR_EACH_WIDTH (width, group_widths(group)) {
            any_new = set_texts(writer, group, width) || any_new;
            const Texts *texts = g_hash_table_lookup(writer->texts, case_name(group, width).text);
            Place *users = g_hash_table_lookup(writer->last_kept, case_name(group, width).text);
            texts_extend_once(&distinct, texts);
            last = users && texts->len > 0 && (!last || users > last) ? users : last;
        }
    }
    for (Place *place = place_at(writer, 0); any_new && place->line; place++) {
        if (place->is_recorded && place->stem == stem) {
            place->is_dropped = true;
            last = !last || place > last ? place : last;
        }
    }
    const char *pass = kept_text(listed_names[LISTED_PASS]);
    const bool has_pass = distinct && g_ptr_array_remove(distinct, (char *)pass);
    if (has_pass) {
        g_ptr_array_insert(distinct, 0, (char *)pass);
    }
    if (any_new && distinct && !last) {
        last = place_at(writer, writer->places->len - 1);
        texts_add(&last->after, "%s", "");
    }
    FOR_EACH_TEXT (text, any_new ? distinct : NULL) {
        writer->text = text;
        g_autoptr(GPtrArray) patterns = cover_cases(first.function, first.type, has_text_in_hand, writer);
        FOR_EACH_TEXT (pattern, patterns) {
            place_line(writer, stem, pattern, last, has_pass);
        }
    }
}

// As a glob that matches it, and that reads back whole.
static void append_heading(GString *text, Heading heading, const char *name) {
    g_autofree char *shown = printable_text(name, false);
    g_string_append_printf(text, "@%s,", heading_names[heading]);
    for (const char *at = shown; *at; at++) {
        g_string_append_printf(text, *at == ',' ? "[%c]" : strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    }
    g_string_append_c(text, '\n');
}

// The user may have widened the names of the device, the platform and the route, so those stay.
static void append_headings(GString *text, const Writer *writer) {
    const DeviceRecord *device = &writer->results->device;
    g_autoptr(GPtrArray) names = capability_names(device);
    g_autofree char *capabilities = texts_joined(names, " ");
    const Route route = writer->results->run.route;
    const char *const values[] = {kept_format("%d", EXPECTATIONS_FORMAT),
                                  device->name,
                                  device->platform,
                                  device->language,
                                  capabilities,
                                  route == VIA_SOURCE ? "" : route_names[route]};
    for (Heading heading = 0; heading < G_N_ELEMENTS(values); heading++) {
        const Place *place = place_at(writer, 0);
        while (place->line && place->line->heading != heading) {
            place++;
        }
        if (place->line &&
            (heading == HEADING_DEVICE || heading == HEADING_PLATFORM || heading == HEADING_VIA)) {
            g_string_append_printf(text, "%s\n", place->line->whole);
        } else if (*values[heading]) {
            append_heading(text, heading, values[heading]);
        }
    }
}

static void append_place(GString *text, const Place *place) {
    const FileLine *line = place->line;
    if (line && place->successor) {
        g_string_append_printf(text, "%s%s%s\n", place->successor, *line->comment ? "    " : "",
                               line->comment);
    } else if (line && place->is_dropped) {
        g_string_append_printf(text, *line->comment ? "%s\n" : "%s", line->comment);
    } else if (line && line->heading == HEADING_COUNT && !g_strv_contains(opening_of_format_1, line->whole) &&
               (*line->whole || !g_str_has_suffix(text->str, "\n\n"))) {
        g_string_append_printf(text, "%s\n", line->whole);
    }
    FOR_EACH_TEXT (added, place->after) {
        g_string_append_printf(text, *added || !g_str_has_suffix(text->str, "\n\n") ? "%s\n" : "%s", added);
    }
}

static char *whole_text(const Writer *writer) {
    GString *text = g_string_new(NULL);
    const Place *first_heading = place_at(writer, 0);
    while (first_heading->line && first_heading->line->heading == HEADING_COUNT) {
        first_heading++;
    }
    const FileLine *first = place_at(writer, 0)->line;
    if (!first || g_str_equal(first->whole, opening_of_format_1[0])) {
        g_string_append_printf(text, "%s\n%s\n", opening[0], opening[1]);
    }
    for (uint32_t i = 0; i < writer->places->len; i++) {
        if (first_heading->line ? place_at(writer, i) == first_heading : i == 0) {
            append_headings(text, writer);
        }
        append_place(text, place_at(writer, i));
    }
    g_string_truncate(text, text->len - (g_str_has_suffix(text->str, "\n\n") ? 1 : 0));
    return g_string_free(text, FALSE);
}

static void free_texts(void *texts) {
    g_ptr_array_unref(texts);
}

char *expectations_text(const RunResults *results, const Expectations *earlier, const char *path) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) recorded = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) last_kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_texts);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_array_set_clear_func(places, clear_place);
    Writer writer = {results, earlier, by_name, places, recorded, last_kept, texts};
    FOR_EACH_CASE (result, results->cases) {
        g_hash_table_insert(by_name, (char *)result->id, result);
    }
    uint32_t own = UINT32_MAX;
    for (uint32_t i = 0; i < earlier->files->len; i++) {
        own = is_same_file(g_array_index(earlier->files, ExpectationFile, i).path, path) ? i : own;
    }
    for (uint32_t i = 0; i < earlier->lines->len; i++) {
        const FileLine *line = &g_array_index(earlier->lines, FileLine, i);
        if (own == UINT32_MAX || line->file == own) {
            add_place(&writer, line);
        }
    }
    g_array_append_vals(places, &(Place){0}, 1);
    keep_users_lines(&writer);
    Stem done = UINT32_MAX;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group); done = stem_of(group)) {
        if (stem_of(group) != done) {
            rewrite_stem(&writer, group);
        }
    }
    return whole_text(&writer);
}
