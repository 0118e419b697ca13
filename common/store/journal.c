#include "common/store/journal.h"

#include "common/run/record.h"
#include "common/store/case_json.h"
#include "common/store/event_json.h"
#include "common/store/report_json.h"
#include "common/support/text.h"

enum { PROGRESS_FORMAT = 3 };

static const Member state_members[] = {{"seconds", AS_NUMBER, offsetof(RunRecord, seconds)},
                                       {"notices", AS_TEXTS, offsetof(RunRecord, notices)},
                                       {"complete", AS_FLAG, offsetof(RunRecord, complete), OPTIONAL},
                                       {0}};

static const Member identity_members[] = {{"identity", AS_PAIRS, offsetof(RunRecord, identity)}, {0}};

static const Member group_members[] = {
    {"group", AS_COUNT, offsetof(SavedGroup, number)}, {"next", AS_COUNT, offsetof(SavedGroup, next)}, {0}};

static const Member task_members[] = {
    {"ordinal", AS_COUNT, offsetof(Task, ordinal)}, {"widths", AS_SMALL, offsetof(Task, widths)}, {0}};

static int append_text(const char *text, size_t size, void *lines) {
    g_string_append_len(lines, text, (gssize)size);
    return 0;
}

// Takes the object.
static void append_line(GString *lines, json_t *object) {
    json_dump_callback(object, append_text, lines, JSON_COMPACT);
    g_string_append_c(lines, '\n');
    json_decref(object);
}

void journal_append_heading(GString *lines, const RunResults *results) {
    json_t *heading = json_pack("{s:i}", "ulpgate_progress", PROGRESS_FORMAT);
    json_object_update_new(heading, report_head_json(results));
    append_line(lines, heading);
}

void journal_append_state(GString *lines, const RunRecord *state) {
    json_t *line = members_write(NULL, state_members, state);
    events_write(line, state->events);
    append_line(lines, line);
}

void journal_append_group(GString *lines, const RunRecord *run, const Plan *plan,
                          const PlannedGroup *planned) {
    json_t *unfinished = json_array(), *cases = json_array();
    for (uint32_t i = 0; i < planned->unfinished->len; i++) {
        json_array_append_new(
            unfinished, members_write(NULL, task_members, &g_array_index(planned->unfinished, Task, i)));
    }
    g_autoptr(GPtrArray) results = cases_new();
    FOR_EACH_WIDTH (width, planned->widths) {
        CaseResult *result = record_case(plan, planned, width);
        g_ptr_array_add(results, result);
        json_array_append_new(cases, case_json(result, run, true));
    }
    json_t *line = members_write(NULL, group_members, &(SavedGroup){planned->number, planned->next});
    json_object_update_new(line, json_pack("{s:o, s:o, s:o}", "milliseconds", case_times_json(results),
                                           "unfinished", unfinished, "cases", cases));
    append_line(lines, line);
}

// Format 1 has only the run's identity, and its shard in the file's name.
static void read_heading_of_format_1(const char *path, const json_t *heading, RunResults *results) {
    RunRecord *run = &results->run;
    members_read((Origin){path, "the first line"}, heading, identity_members, run);
    results->device.name = pairs_find(run->identity, "device");
    results->device.driver_version = pairs_find(run->identity, "driver version");
    run->version = pairs_find(run->identity, "ulpgate version");
    run->level =
        (Level)(index_of_name(level_names, LEVEL_COUNT, pairs_find(run->identity, "level")) % LEVEL_COUNT);
    run->screen =
        (ScreenPlace)(index_of_name(screen_names, SCREEN_COUNT, pairs_find(run->identity, "--screen")) %
                      SCREEN_COUNT);
    run->seed = g_ascii_strtoull(pairs_find(run->identity, "seed"), NULL, 10) & INT64_MAX;
    run->inputs = g_ascii_strtoull(pairs_find(run->identity, "--inputs"), NULL, 10) & INT64_MAX;
    run->own_inputs = *pairs_find(run->identity, "list of inputs") || *pairs_find(run->identity, "--range");
    texts_add(&run->plan_options, "--level=%s", level_names[run->level]);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) words = g_strsplit(name, "-", -1); // part-I-of-N.jsonl
    if (g_strv_length(words) == 4 && g_ascii_strtoull(words[3], NULL, 10) > 1) {
        run->shard = g_ascii_strtoull(words[1], NULL, 10);
        run->shard_count = g_ascii_strtoull(words[3], NULL, 10);
        require_member((Origin){path, "the name"},
                       run->shard >= 1 && run->shard <= run->shard_count && run->shard_count <= MOST_SHARDS,
                       "shard");
    }
}

static void free_group(void *data) {
    SavedGroup *group = data;
    g_array_unref(group->unfinished);
    g_ptr_array_unref(group->cases);
    g_free(group);
}

static SavedGroup *read_group(const char *path, const json_t *line) {
    const Origin origin = {path, "a line"};
    SavedGroup *group = g_new(SavedGroup, 1);
    *group = (SavedGroup){0, 0, g_array_new(FALSE, FALSE, sizeof(Task)), cases_new()};
    members_read(origin, line, group_members, group);
    size_t i = 0;
    const json_t *value = NULL;
    json_array_foreach (json_object_get(line, "unfinished"), i, value) {
        Task task = {0};
        members_read(origin, value, task_members, &task);
        g_array_append_val(group->unfinished, task);
    }
    json_array_foreach (json_object_get(line, "cases"), i, value) {
        g_ptr_array_add(group->cases, case_from_json(path, value));
    }
    case_times_from_json(path, json_object_get(line, "milliseconds"), group->cases);
    return group;
}

// A last line with no end was being written at the kill.
Journal journal_read(const char *path) {
    g_autofree char *text = read_text_file(path, 2 * (size_t)MAX_REPORT_BYTES);
    const char *end = strchrnul(text, '\n');
    g_autoptr(json_t) heading = *end ? json_loadb(text, (size_t)(end - text), 0, NULL) : NULL;
    const json_int_t format = json_integer_value(json_object_get(heading, "ulpgate_progress"));
    if (format < 1 || format > PROGRESS_FORMAT) {
        quit(EXIT_BAD_USAGE,
             "%s is not progress that this ulpgate can read; give another --resume folder to start again",
             path);
    }
    const Journal journal = {results_new(), g_ptr_array_new_with_free_func(free_group)};
    (format == 1 ? read_heading_of_format_1 : report_head_from_json)(path, heading, journal.results);
    g_autoptr(json_t) latest = json_object();
    size_t number = 2;
    for (const char *at = end + 1; (end = strchr(at, '\n')); at = end + 1, number++) {
        g_autoptr(json_t) line = json_loadb(at, (size_t)(end - at), 0, NULL);
        const json_t *group = json_object_get(line, "group");
        if (json_is_integer(group)) {
            json_object_set(latest, kept_format("%" JSON_INTEGER_FORMAT, json_integer_value(group)), line);
        } else if (json_object_get(line, "incidents")) {
            members_read((Origin){path, "a line"}, line, state_members, &journal.results->run);
            events_read((Origin){path, "a line"}, line, journal.results->run.events);
        } else {
            quit(EXIT_BAD_USAGE, "%s:%zu is damaged; remove that line and those after it to go on", path,
                 number);
        }
    }
    journal.results->run.seconds = MIN(journal.results->run.seconds, G_MAXINT32);
    const char *key = NULL;
    const json_t *line = NULL;
    json_object_foreach (latest, key, line) {
        g_ptr_array_add(journal.groups, read_group(path, line));
    }
    return journal;
}

void journal_clear(Journal *journal) {
    g_clear_pointer(&journal->results, results_free);
    g_clear_pointer(&journal->groups, g_ptr_array_unref);
}
