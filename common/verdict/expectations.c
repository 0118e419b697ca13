#include "common/verdict/expectations.h"

#include "common/plan/recorded.h"
#include "common/support/text.h"
#include "common/verdict/old_formats.h"
#include "common/verdict/record_text.h"

enum { MAX_EXPECTATIONS_BYTES = 16 << 20 };

static Expectation *expectation_for(Expectations *expectations, const char *case_name) {
    Expectation *expectation = g_hash_table_lookup(expectations->by_case, case_name);
    if (!expectation) {
        expectation = expectation_new();
        g_hash_table_insert(expectations->by_case, g_strdup(case_name), expectation);
    }
    return expectation;
}

// An array of CaseKey, in which a case may be there twice. Free it.
static GArray *cases_of(const WrittenEntry *written, const Texts *patterns) {
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(CaseKey));
    FOR_EACH_TEXT (pattern, patterns) {
        g_autoptr(GArray) matching = cases_matching(pattern);
        for (uint32_t i = 0; i < matching->len; i++) {
            const CaseKey key = g_array_index(matching, CaseKey, i);
            if (!any_pattern_matches(written->except, key.group, key.width)) {
                g_array_append_val(cases, key);
            }
        }
    }
    return cases;
}

Texts *entry_cases(const WrittenEntry *written, const Texts *patterns) {
    g_autoptr(GArray) cases = cases_of(written, patterns);
    Texts *names = NULL;
    for (uint32_t i = 0; i < cases->len; i++) {
        const CaseKey *key = &g_array_index(cases, CaseKey, i);
        texts_add(&names, "%s", case_name(key->group, key->width).text);
    }
    return names;
}

// A file may serve programs with other catalogs, so a pattern that matches nothing here is no error.
static void note_idle_patterns(Expectations *expectations, const char *source, const Texts *patterns) {
    FOR_EACH_TEXT (pattern, patterns) {
        g_autoptr(GArray) cases = cases_matching(pattern);
        if (cases->len == 0) {
            // Advice takes a while to find, and only the first is shown.
            g_autofree char *advice = expectations->idle ? g_strdup(pattern) : pattern_advice(pattern);
            texts_add(&expectations->idle, "%s: %s", source, advice);
        }
    }
}

static void add_once(GPtrArray *entries, const Entry *entry) {
    if (entries->len == 0 || entries->pdata[entries->len - 1] != entry) {
        g_ptr_array_add(entries, (Entry *)entry);
    }
}

static void add_nearby(Expectations *expectations, Group group, const Scope *scope) {
    g_autofree char *name =
        g_strjoin(".", catalog_function(group.function)->name, type_name(group.type), NULL);
    GArray *scopes = g_hash_table_lookup(expectations->nearby, name);
    if (!scopes) {
        scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
        g_hash_table_insert(expectations->nearby, g_steal_pointer(&name), scopes);
    }
    g_array_append_vals(scopes, scope, 1);
}

static uint32_t region_count(const Expectation *expectation) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < expectation->scopes->len; i++) {
        count += g_array_index(expectation->scopes, Scope, i).has_region;
    }
    return count;
}

static void list_scope(Expectations *expectations, const WrittenEntry *written, const WrittenScope *text) {
    g_autoptr(GArray) cases = cases_of(written, text->patterns);
    const CaseKey *keys = &g_array_index(cases, CaseKey, 0);
    Scope scope = {0};
    for (uint32_t i = 0; i < cases->len; i++) {
        const Group group = keys[i].group;
        if (i == 0 || group.function != keys[i - 1].group.function || group.type != keys[i - 1].group.type) {
            scope = scope_for_group(written, text, group);
            add_nearby(expectations, group, &scope);
        }
        const CaseName name = case_name(group, keys[i].width);
        Expectation *expectation = expectation_for(expectations, name.text);
        if (scope.has_region && region_count(expectation) == MAX_KNOWN_REGIONS) {
            quit(EXIT_BAD_USAGE, "%s: %s has more faults than the limit of %d", written->entry.source,
                 name.text, MAX_KNOWN_REGIONS);
        }
        g_array_append_val(expectation->scopes, scope);
    }
}

static void list_entry(Expectations *expectations, const WrittenEntry *written) {
    const Entry *entry = &written->entry;
    for (uint32_t i = 0; i < written->scopes->len; i++) {
        const WrittenScope *scope = &g_array_index(written->scopes, WrittenScope, i);
        note_idle_patterns(expectations, entry->source, scope->patterns);
        if (scope->rules) {
            list_scope(expectations, written, scope);
        }
    }
    g_autoptr(GArray) own = cases_of(written, g_array_index(written->scopes, WrittenScope, 0).patterns);
    for (uint32_t i = 0; i < own->len; i++) {
        const CaseKey *key = &g_array_index(own, CaseKey, i);
        add_once(expectation_for(expectations, case_name(key->group, key->width).text)->entries, entry);
    }
    note_idle_patterns(expectations, entry->source, written->in);
    g_autoptr(GArray) due = cases_of(written, written->in);
    for (uint32_t i = 0; i < due->len; i++) {
        const CaseKey *key = &g_array_index(due, CaseKey, i);
        require_call_suits(entry, key->group);
        add_once(expectation_for(expectations, case_name(key->group, key->width).text)->due, entry);
    }
}

static gboolean is_chosen_by(void *name, void *record, void *runs) {
    (void)record;
    Group group;
    Width width = V1;
    return case_named(name, &group, &width) && recorded_inputs_of(runs, group, width).present;
}

// It replaces the earlier files' records of the cases that its runs chose.
static void add_record(Expectations *expectations, const Section *section) {
    GArray *runs = recorded_runs_new();
    g_autoptr(GHashTable) records = case_records_new();
    record_read(section, runs, records);
    g_hash_table_foreach_remove(expectations->records, is_chosen_by, runs);
    GHashTableIter each;
    void *name = NULL, *record = NULL;
    g_hash_table_iter_init(&each, records);
    while (g_hash_table_iter_next(&each, &name, &record)) {
        g_hash_table_insert(expectations->records, name, record);
        g_hash_table_iter_steal(&each);
    }
    for (uint32_t i = 0; i < expectations->runs->len; i++) {
        recorded_runs_add(runs, &g_array_index(expectations->runs, RecordedRun, i));
    }
    g_array_unref(expectations->runs);
    expectations->runs = runs;
}

// A file of format 1 or 2 replaces all that earlier files say of the cases that it names.
static GPtrArray *read_old_format(Expectations *expectations, const char *path, const char *text) {
    g_autoptr(GPtrArray) patterns = NULL;
    GPtrArray *sections = old_format_sections(path, text, &patterns);
    if (expectations->files->len > 0) {
        g_autoptr(GPtrArray) names = entry_cases(&(WrittenEntry){0}, patterns);
        FOR_EACH_TEXT (name, names) {
            g_hash_table_remove(expectations->by_case, name);
            g_hash_table_remove(expectations->records, name);
        }
    }
    return sections;
}

static void add_file(Expectations *expectations, const char *path, const char *text) {
    ExpectationFile *file = g_new0(ExpectationFile, 1);
    file->path = path;
    file->sections =
        has_sections(text) ? sections_split(path, text) : read_old_format(expectations, path, text);
    file->entries = g_hash_table_new_full(NULL, NULL, NULL, written_entry_free);
    g_ptr_array_add(expectations->files, file);
    for (uint32_t i = 0; i < file->sections->len; i++) {
        Section *section = file->sections->pdata[i];
        if (g_str_equal(section->name, HEAD_SECTION)) {
            file->head = head_read(section);
        } else if (g_str_equal(section->name, RECORD_SECTION)) {
            add_record(expectations, section);
        } else if (*section->text) {
            WrittenEntry *written = entry_read(section);
            g_hash_table_insert(file->entries, section, written);
            list_entry(expectations, written);
        }
    }
}

static void free_file(void *data) {
    ExpectationFile *file = data;
    g_hash_table_unref(file->entries);
    g_ptr_array_unref(file->sections);
    g_free(file);
}

static void give_record(void *name, void *record, void *expectations) {
    expectation_for(expectations, name)->record = *(const CaseRecord *)record;
}

Expectations *expectations_from_texts(const Texts *texts) {
    Expectations *expectations = g_new(Expectations, 1);
    *expectations = (Expectations){
        .files = g_ptr_array_new_with_free_func(free_file),
        .runs = recorded_runs_new(),
        .records = case_records_new(),
        .by_case = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, expectation_free),
        .nearby = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    texts_extend(&expectations->texts, texts);
    for (uint32_t i = 0; i < texts_count(texts); i += 2) {
        add_file(expectations, texts_at(texts, i), texts_at(texts, i + 1));
    }
    g_hash_table_foreach(expectations->records, give_record, expectations);
    return expectations;
}

Expectations *expectations_load(const GPtrArray *paths) {
    g_autoptr(GPtrArray) texts = NULL;
    FOR_EACH_TEXT (path, paths) {
        g_autofree char *text = read_text_file(path, MAX_EXPECTATIONS_BYTES);
        texts_add(&texts, "%s", path);
        texts_add(&texts, "%s", text);
    }
    return expectations_from_texts(texts);
}

Expectations *expectations_of_parts(const RunResults *results) {
    g_autoptr(GString) lines = g_string_new(NULL);
    FOR_EACH_CASE (result, results->cases) {
        FOR_EACH_TEXT (line, result->old_lines) {
            g_string_append_printf(lines, "%s,%s\n", result->id, line);
        }
    }
    if (lines->len == 0) {
        return expectations_from_texts(results->run.expectation_texts);
    }
    g_autoptr(GPtrArray) texts = NULL;
    texts_add(&texts, "%s", "the parts' expectations");
    texts_add(&texts, "@format,2\n%s", lines->str);
    return expectations_from_texts(texts);
}

void expectations_free(Expectations *expectations) {
    g_clear_pointer(&expectations->texts, g_ptr_array_unref);
    g_clear_pointer(&expectations->idle, g_ptr_array_unref);
    g_ptr_array_unref(expectations->files);
    g_array_unref(expectations->runs);
    g_hash_table_unref(expectations->records);
    g_hash_table_unref(expectations->by_case);
    g_hash_table_unref(expectations->nearby);
    g_free(expectations);
}

void expectations_guide(const Expectations *expectations, Selection *selection) {
    selection->expectations = expectations->by_case;
    selection->recorded_runs = expectations->runs;
}

void expectations_check_device(const Expectations *expectations, RunResults *results) {
    RunRecord *run = &results->run;
    for (uint32_t i = 0; i < expectations->files->len; i++) {
        const ExpectationFile *file = expectations->files->pdata[i];
        head_check_device(&file->head, file->path, results);
    }
    const uint32_t idle = texts_count(expectations->idle);
    if (idle) {
        texts_add_once(&run->notices, idle > 1 ? "%s (%u patterns in all match nothing)" : "%s",
                       texts_at(expectations->idle, 0), idle);
    }
}
