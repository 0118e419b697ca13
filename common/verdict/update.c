#include "common/verdict/update.h"

#include "common/plan/recorded.h"
#include "common/support/file_identity.h"
#include "common/verdict/case_verdict.h"
#include "common/verdict/new_entries.h"
#include "common/verdict/record_text.h"
#include "common/verdict/verdict.h"

#define NEW_HEAD                                                                                            \
    "# Known faults, for ulpgate --expect. An entry's name, link and comments are yours, and updates keep " \
    "them.\n[" HEAD_SECTION "]\n"
#define NEW_RECORD \
    "# Generated: each failing case's count and digest of wrong results, and a digest of its inputs.\n"

typedef struct {
    const RunResults *results;
    const Expectations *earlier;
    const char *path;
    const ExpectationFile *own; // The earlier file at that path, or NULL.
    GHashTable *by_name;        // Of the results' cases.
    GHashTable *again_by_name;  // Of the second run's; empty if there was none.
    GPtrArray *sections;        // Of the new file, without its record.
    char *record_comments;
    GPtrArray *old_comments; // Sections of format 1 or 2 that are gone, and whose comments need a place.
    Texts **notices;
} Update;

static bool was_run(const CaseResult *result) {
    return result && result->status != STATUS_SKIP;
}

static bool is_of_old_format(const Entry *entry) {
    return entry->found == FOUND_IN_FORMAT_1 || entry->found == FOUND_IN_FORMAT_2;
}

// Of all its scopes. Free them.
static Texts *all_cases_of(const WrittenEntry *written) {
    g_autoptr(GPtrArray) patterns = NULL;
    for (uint32_t i = 0; i < written->scopes->len; i++) {
        texts_extend(&patterns, g_array_index(written->scopes, WrittenScope, i).patterns);
    }
    return entry_cases(written, patterns);
}

// The cases that the entry is to stop listing: those that had to show it and no longer do. Lines of an old
// format give way to new entries in every case that was run. Free them.
static Texts *cases_to_except(const Update *update, const WrittenEntry *written) {
    const Entry *entry = &written->entry;
    g_autoptr(GPtrArray) cases =
        is_of_old_format(entry) ? all_cases_of(written) : entry_cases(written, written->in);
    Texts *lost = NULL;
    FOR_EACH_TEXT (name, cases) {
        const CaseResult *result = g_hash_table_lookup(update->by_name, name);
        if (was_run(result) && (is_of_old_format(entry) || case_has_lost(result, entry))) {
            texts_add_once(&lost, "%s", name);
        }
    }
    return lost;
}

static bool has_run_function_of(const Update *update, const char *name) {
    const size_t length = strcspn(name, ".") + 1;
    FOR_EACH_CASE (result, update->results->cases) {
        if (was_run(result) && strncmp(result->id, name, length) == 0) {
            return true;
        }
    }
    return false;
}

// For a case that was not run, and whose record has no failure. That clears a recorded case of a fault on
// recorded inputs. Any other case of a function that was run is only listed as likely to have the fault.
static bool may_still_have_fault(const Update *update, const Entry *entry, const char *name) {
    if (inputs_in_record(update->earlier, name).present) {
        return entry->found != FOUND_ON_RECORDED_INPUTS;
    }
    return !has_run_function_of(update, name);
}

// Whether the entry must stay for the sake of this case.
static bool is_kept_for(const Update *update, const Entry *entry, const char *name) {
    const CaseResult *result = g_hash_table_lookup(update->by_name, name);
    if (is_of_old_format(entry)) {
        return !was_run(result);
    }
    if (entry->found == FOUND_BY_HAND) {
        return !was_run(result) || case_shows(result, entry);
    }
    if (was_run(result)) {
        return case_needs(result, entry);
    }
    return g_hash_table_contains(update->earlier->records, name) ||
           (!result && may_still_have_fault(update, entry, name));
}

// It takes evidence: the cases that had to show the fault were run, or its failures were on recorded inputs.
static bool is_gone(const Update *update, const WrittenEntry *written) {
    const Entry *entry = &written->entry;
    if (entry->varies || entry->skips || entry->together || isfinite(entry->max_ulp)) {
        return false;
    }
    g_autoptr(GPtrArray) due = entry_cases(written, written->in);
    FOR_EACH_TEXT (name, due) {
        const CaseResult *result = g_hash_table_lookup(update->by_name, name);
        if (!was_run(result) || !(is_of_old_format(entry) || case_could_show(result, entry))) {
            return false;
        }
    }
    g_autoptr(GPtrArray) cases = all_cases_of(written);
    FOR_EACH_TEXT (name, cases) {
        if (is_kept_for(update, entry, name)) {
            return false;
        }
    }
    return cases && (due || is_of_old_format(entry) || entry->found == FOUND_ON_RECORDED_INPUTS);
}

static Section *copy_section(GPtrArray *sections, const Section *section) {
    g_autofree char *name = *section->name ? unused_name(sections, section->name) : g_strdup("");
    g_autoptr(GString) text = g_string_new(section->text);
    g_string_replace(text, kept_format("[%s]", section->name), kept_format("[%s]", name), 0);
    return sections_add(sections, section->before, text->str, name, section->source);
}

// The cases need no longer show the entry's fault. `except` would free them from its max-ulp too.
static void drop_from_in(Section *section, const WrittenEntry *written, const Texts *lost) {
    g_autoptr(GPtrArray) due = entry_cases(written, written->in);
    g_autoptr(GPtrArray) left = NULL;
    FOR_EACH_TEXT (name, due) {
        if (!texts_have(lost, name)) {
            texts_add(&left, "%s", name);
        }
    }
    g_autofree char *joined = left ? texts_joined(left, " ") : NULL;
    section_set(section, "in", joined);
    if (!left) {
        section_set(section, "at", NULL);
    }
}

static void keep_entry(Update *update, const Section *section, const WrittenEntry *written) {
    if (is_gone(update, written)) {
        sections_add(update->sections, section->before, "", "", section->source);
        if (is_of_old_format(&written->entry)) {
            g_ptr_array_add(update->old_comments, (Section *)section);
        }
        return;
    }
    Section *kept = copy_section(update->sections, section);
    g_autoptr(GPtrArray) excepted = cases_to_except(update, written);
    if (excepted && isfinite(written->entry.max_ulp)) {
        drop_from_in(kept, written, excepted);
    } else if (excepted) {
        g_autoptr(GPtrArray) patterns = NULL;
        texts_extend(&patterns, written->except);
        texts_extend(&patterns, excepted);
        g_autofree char *joined = texts_joined(patterns, " ");
        section_set(kept, "except", joined);
    }
}

static Section *head_of(const Update *update) {
    for (uint32_t i = 0; i < update->sections->len; i++) {
        Section *section = update->sections->pdata[i];
        if (g_str_equal(section->name, HEAD_SECTION)) {
            return section;
        }
    }
    return NULL;
}

static void keep_file(Update *update, const ExpectationFile *file) {
    for (uint32_t i = 0; i < file->sections->len; i++) {
        const Section *section = file->sections->pdata[i];
        const WrittenEntry *written = g_hash_table_lookup(file->entries, section);
        if (written) {
            keep_entry(update, section, written);
        } else if (g_str_equal(section->name, RECORD_SECTION)) {
            sections_add(update->sections, section->before, "", "", section->source);
            g_free(update->record_comments);
            update->record_comments = section_comments(section);
        } else if (!*section->name || !head_of(update)) {
            copy_section(update->sections, section);
        }
    }
}

// An update changes one file, so the gate stays red for a fault that is gone from another.
static void note_lost_entries(const Update *update, const ExpectationFile *file) {
    for (uint32_t i = 0; i < file->sections->len; i++) {
        const WrittenEntry *written = g_hash_table_lookup(file->entries, file->sections->pdata[i]);
        g_autoptr(GPtrArray) lost =
            written && !is_of_old_format(&written->entry) ? cases_to_except(update, written) : NULL;
        if (lost) {
            texts_add_once(
                update->notices,
                "%s no longer shows [%s], which %s does not hold. To accept that, give --write-expect=%s",
                texts_at(lost, 0), written->entry.name, update->path, file->path);
        }
    }
}

static void keep_earlier_sections(Update *update) {
    for (uint32_t i = 0; i < update->earlier->files->len; i++) {
        const ExpectationFile *file = update->earlier->files->pdata[i];
        if (!update->own || file == update->own) {
            keep_file(update, file);
        } else {
            note_lost_entries(update, file);
        }
    }
    if (!head_of(update)) {
        sections_add(update->sections, "", NEW_HEAD, HEAD_SECTION, update->path);
        g_ptr_array_insert(update->sections, 0,
                           g_ptr_array_steal_index(update->sections, update->sections->len - 1));
    }
    head_update(head_of(update), update->results);
}

// What a gate will expect, with the new file as far as it is written. Free it.
static Expectations *expectations_so_far(const Update *update) {
    g_autofree char *text = sections_text(update->sections);
    g_autoptr(GPtrArray) texts = NULL;
    if (update->own) {
        uint32_t place = 0;
        g_ptr_array_find(update->earlier->files, update->own, &place);
        texts_extend(&texts, update->earlier->texts);
        texts->pdata[2 * place + 1] = (char *)kept_text(text);
    } else {
        texts_add(&texts, "%s", update->path);
        texts_add(&texts, "%s", text);
    }
    return expectations_from_texts(texts);
}

static uint64_t recorded_digest(const CaseResult *result, Rule rule) {
    uint64_t digest = 0;
    FOR_EACH_FAULT (fault, result->faults) {
        if (fault->region.rule == rule) {
            digest += fault->digest + fault->recorded_count;
        }
    }
    return digest;
}

static bool fault_varies(const CaseResult *result, const CaseResult *again, const Fault *fault) {
    const Rule rule = fault->region.rule;
    FOR_EACH_FAULT (other, result->faults) {
        if (other->region.rule == rule && other->example->intermittent) {
            return true;
        }
    }
    return again && case_is_complete(result) && case_is_complete(again) &&
           recorded_digest(result, rule) != recorded_digest(again, rule);
}

// A halt on other inputs says nothing of the recorded ones, which it may have cut short.
static bool halt_varies(const RunRecord *run, const CaseResult *result, const CaseResult *again) {
    return result->recorded.present &&
           (!ran_only_recorded_inputs(run, result) ||
            (again && again->halt != HALT_NOT_RUN && again->halt != result->halt));
}

// A case may have ended one segment by a crash, and another by a hang.
static uint32_t halts_of(const RunRecord *run, const CaseResult *result) {
    if (!is_drivers_halt(result->halt)) {
        return 0;
    }
    uint32_t halts = ONLY(result->halt);
    for (uint32_t i = 0; i < run->events->len; i++) {
        const Event *event = run->events->pdata[i];
        if (g_str_equal(event->traced_to, result->id)) {
            halts |= ONLY(halt_of_event(event->kind));
        }
    }
    return halts;
}

// A fault that varies needs an entry that says so, even if an exact one lists it.
static bool is_listed(const Entry *entry, bool varies) {
    return entry && !(varies && entry_is_exact(entry));
}

static void add_unlisted(const Update *update, const Expectation *expectation, const CaseResult *result,
                         const CaseResult *again, GArray *unlisted) {
    const RunRecord *run = &update->results->run;
    for (Halt halt = HALT_BUILD_ERROR; halt < HALT_COUNT; halt++) {
        const bool is_new = !result->expectation || result->expectation->record.halt != halt;
        const bool varies = halt_varies(run, result, again) && (is_new || again);
        if ((halts_of(run, result) & ONLY(halt)) &&
            !is_listed(expectation_entry_for_halt(expectation, halt), varies)) {
            g_array_append_vals(unlisted, &(Unlisted){result, NULL, halt, varies}, 1);
        }
    }
    FOR_EACH_FAULT (fault, result->faults) {
        const Scope *scope = scope_listing(expectation, result, fault);
        const bool varies =
            fault_varies(result, again, fault) && !fault_is_left_out_of_record(expectation, fault);
        if (!scope || varies) {
            g_array_append_vals(unlisted, &(Unlisted){result, fault, HALT_NONE, varies}, 1);
        }
    }
}

static void add_entries(Update *update) {
    g_autoptr(Expectations) kept = expectations_so_far(update);
    g_autoptr(GArray) unlisted = g_array_new(FALSE, FALSE, sizeof(Unlisted));
    FOR_EACH_CASE (result, update->results->cases) {
        if (was_run(result) && case_is_broken(result)) {
            add_unlisted(update, expectation_of(kept, result->id), result,
                         g_hash_table_lookup(update->again_by_name, result->id), unlisted);
        }
    }
    g_autoptr(GArray) drafts = drafts_of(update->results, unlisted);
    add_entries_for_drafts(update->sections, drafts);
    const GPtrArray *events = update->results->run.events;
    g_autoptr(GPtrArray) added = NULL;
    for (uint32_t i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        g_autofree char *cases = texts_joined(event->cases, " ");
        const char *key = kept_format("%d %s", event->kind, cases);
        if (!*event->traced_to && *cases && event->kind != EVENT_OTHER && !entry_for_event(kept, event) &&
            !texts_have(added, key)) {
            add_entry_for_event(update->sections, event);
            texts_add(&added, "%s", key);
        }
    }
}

// The first new entry that lists one of the old one's cases, or NULL.
static Section *successor_of(const Update *update, const Expectations *now, const Section *old,
                             uint32_t first_new) {
    WrittenEntry *written = entry_read(old);
    g_autoptr(GPtrArray) cases = all_cases_of(written);
    const uint32_t rules = g_array_index(written->scopes, WrittenScope, 0).rules;
    const uint32_t halts = written->entry.halts;
    written_entry_free(written);
    for (uint32_t i = first_new; i < update->sections->len; i++) {
        Section *section = update->sections->pdata[i];
        FOR_EACH_TEXT (name, cases) {
            if (expectation_names(expectation_of(now, name), section->name, rules, halts)) {
                return section;
            }
        }
    }
    return NULL;
}

static void place_old_comments(Update *update, const Expectations *now, uint32_t first_new) {
    for (uint32_t i = update->old_comments->len; i-- > 0;) {
        const Section *old = update->old_comments->pdata[i];
        g_autofree char *comments = section_comments(old);
        Section *successor = *comments ? successor_of(update, now, old, first_new) : NULL;
        if (!successor) {
            sections_add(update->sections, comments, "", "", old->source);
        } else if (!strstr(successor->text, comments)) {
            g_autofree char *without = successor->text;
            successor->text = g_strconcat(comments, without, NULL);
        }
    }
}

static bool has_impl(const RunRecord *run) {
    FOR_EACH_TEXT (option, run->replay_options) {
        if (g_str_has_prefix(option, "--impl=")) {
            return true;
        }
    }
    return false;
}

// The earlier runs, and this one if it is the first to record some case. Free them.
static GArray *runs_to_record(const Update *update) {
    GArray *runs = recorded_runs_new();
    for (uint32_t i = 0; i < update->earlier->runs->len; i++) {
        recorded_runs_add(runs, &g_array_index(update->earlier->runs, RecordedRun, i));
    }
    const RunRecord *run = &update->results->run;
    FOR_EACH_CASE (result, update->results->cases) {
        if (was_run(result) && result->recorded.present &&
            !inputs_in_record(update->earlier, result->id).present) {
            const RecordedRun own =
                run_to_record(run->patterns, run->excludes, run->seed, run->inputs, has_impl(run));
            recorded_runs_add(runs, &own);
            break;
        }
    }
    return runs;
}

static void copy_record(void *name, void *record, void *records) {
    g_hash_table_insert(records, g_strdup(name), g_memdup2(record, sizeof(CaseRecord)));
}

// A merged or a resumed run may have judged more of a case that halts than a plain one does, and an entry's
// call adds inputs. So the number is the second run's, or else stays as it was.
static uint64_t inputs_judged(const Update *update, const CaseResult *result) {
    const CaseResult *again = g_hash_table_lookup(update->again_by_name, result->id);
    if (again) {
        return again->halt == result->halt && !again->witnesses
                   ? MIN(again->tally.inputs, result->tally.inputs)
                   : 0;
    }
    const CaseRecord *before = g_hash_table_lookup(update->earlier->records, result->id);
    return before && before->halt == result->halt && result->change == CHANGE_NONE ? before->judged : 0;
}

static void add_record(Update *update, const Expectations *now) {
    g_autoptr(GArray) runs = runs_to_record(update);
    g_autoptr(GHashTable) records = case_records_new();
    g_hash_table_foreach(update->earlier->records, copy_record, records);
    FOR_EACH_CASE (result, update->results->cases) {
        CaseRecord record = case_record(expectation_of(now, result->id), result);
        const bool is_cut_short = record.halt && !ran_only_recorded_inputs(&update->results->run, result) &&
                                  g_hash_table_contains(records, result->id);
        if (!was_run(result) || !result->recorded.present || is_cut_short) {
            continue;
        }
        g_hash_table_remove(records, result->id);
        if (record.halt) {
            record.judged =
                ran_only_recorded_inputs(&update->results->run, result) ? inputs_judged(update, result) : 0;
        }
        if (record_has_failed(record)) {
            copy_record((char *)result->id, &record, records);
        }
    }
    if (runs->len > 0) {
        g_autofree char *lines = record_lines(runs, records);
        g_autofree char *text = g_strconcat("[" RECORD_SECTION "]\n", update->record_comments, lines, NULL);
        sections_add(update->sections, "", text, RECORD_SECTION, update->path);
    }
}

GHashTable *cases_to_run_again(const RunResults *results) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_CASE (result, results->cases) {
        const bool is_as_recorded = result->expectation && record_has_failed(result->expectation->record) &&
                                    result->change == CHANGE_NONE &&
                                    case_counts_as(result) != COUNTS_AS_FAILED;
        if (result->recorded.present && was_run(result) && case_is_broken(result) && !is_as_recorded) {
            g_hash_table_add(names, (char *)result->id);
        }
    }
    return names;
}

char *expectations_text(RunResults *results, const RunResults *again, const Expectations *earlier,
                        const char *path) {
    g_autoptr(GHashTable) by_name = cases_by_name(results->cases);
    g_autoptr(GPtrArray) sections = sections_new();
    g_autoptr(GPtrArray) old_comments = g_ptr_array_new();
    g_autoptr(GHashTable) again_by_name =
        again ? cases_by_name(again->cases) : g_hash_table_new(g_str_hash, g_str_equal);
    Update update = {results,      earlier,
                     path,         NULL,
                     by_name,      again_by_name,
                     sections,     g_strdup(NEW_RECORD),
                     old_comments, &results->run.notices};
    for (uint32_t i = 0; i < earlier->files->len; i++) {
        const ExpectationFile *file = earlier->files->pdata[i];
        if (is_same_file(file->path, path)) {
            update.own = file;
        }
    }
    keep_earlier_sections(&update);
    const uint32_t first_new = sections->len;
    add_entries(&update);
    g_autoptr(Expectations) now = expectations_so_far(&update);
    place_old_comments(&update, now, first_new);
    add_record(&update, now);
    g_free(update.record_comments);
    return sections_text(sections);
}
