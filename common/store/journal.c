#include "common/store/journal.h"

#include "common/run/halts.h"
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

static const Member halt_members[] = {{"width", AS_SMALL, offsetof(SavedHalt, width)},
                                      {"ordinal", AS_COUNT, offsetof(SavedHalt, at.ordinal)},
                                      {"halt", AS_CHOICE, offsetof(SavedHalt, at.halt), CHOICES(halt_names)},
                                      {"in_build", AS_FLAG, offsetof(SavedHalt, at.in_build)},
                                      {0}};

static const Member candidate_members[] = {
    {"group", AS_SMALL, offsetof(SavedCandidate, group)},
    {"task", AS_OBJECT, offsetof(SavedCandidate, task), .members = task_members},
    {"shared", AS_FLAG, offsetof(SavedCandidate, is_shared)},
    {0}};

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
    append_line(lines, members_write(NULL, state_members, state));
}

void journal_append_event(GString *lines, const EventLog *log, uint32_t number) {
    const LoggedEvent *logged = event_log_at(log, number);
    json_t *candidates = json_array();
    for (uint32_t i = 0; i < logged->candidates->len; i++) {
        const Assignment job = g_array_index(logged->candidates, Assignment, i);
        const SavedCandidate saved = {number, job.planned->number, job.task, job.is_shared};
        json_array_append_new(candidates, members_write(NULL, candidate_members, &saved));
    }
    json_t *line = json_pack("{s:I, s:o}", "event", (json_int_t)number, "candidates", candidates);
    json_object_update_new(line, event_json(logged->event));
    append_line(lines, line);
}

void journal_append_group(GString *lines, const RunRecord *run, const Plan *plan,
                          const PlannedGroup *planned) {
    json_t *unfinished = json_array();
    for (uint32_t i = 0; i < planned->unfinished->len; i++) {
        json_array_append_new(
            unfinished, members_write(NULL, task_members, &g_array_index(planned->unfinished, Task, i)));
    }
    json_t *halts = json_array();
    json_t *cases = json_array();
    g_autoptr(GPtrArray) results = cases_new();
    FOR_EACH_WIDTH (width, planned->widths) {
        FOR_EACH_HALT(at, planned->cases[width]) {
            json_array_append_new(halts, members_write(NULL, halt_members, &(SavedHalt){width, *at}));
        }
        CaseResult *result = record_case(plan, planned, width);
        g_ptr_array_add(results, result);
        json_array_append_new(cases, case_json(result, run, true));
    }
    json_t *line = members_write(NULL, group_members, &(SavedGroup){planned->number, planned->next});
    json_object_update_new(line, json_pack("{s:o, s:o, s:o, s:o}", "milliseconds", case_times_json(results),
                                           "unfinished", unfinished, "halts", halts, "cases", cases));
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
    if (run->level != LEVEL_SMOKE) { // Quick, the default, repeats its cases.
        texts_add(&run->plan_options, "--level=%s", level_names[run->level]);
    }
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
    g_array_unref(group->halts);
    g_ptr_array_unref(group->cases);
    g_free(group);
}

// Appends to an array that zeroes new elements. A missing member is an empty list.
static GArray *read_array(Origin origin, const json_t *elements, const Member *table, GArray *array) {
    size_t i = 0;
    const json_t *value = NULL;
    json_array_foreach (elements, i, value) {
        const size_t offset = (size_t)array->len * g_array_get_element_size(array);
        g_array_set_size(array, array->len + 1);
        members_read(origin, value, table, array->data + offset);
    }
    return array;
}

static SavedGroup *read_group(const char *path, const json_t *line) {
    const Origin origin = {path, "a line"};
    SavedGroup *group = g_new0(SavedGroup, 1);
    members_read(origin, line, group_members, group);
    group->unfinished = read_array(origin, json_object_get(line, "unfinished"), task_members,
                                   g_array_new(FALSE, TRUE, sizeof(Task)));
    group->halts = read_array(origin, json_object_get(line, "halts"), halt_members,
                              g_array_new(FALSE, TRUE, sizeof(SavedHalt)));
    group->cases = cases_new();
    size_t i = 0;
    const json_t *value = NULL;
    json_array_foreach (json_object_get(line, "cases"), i, value) {
        g_ptr_array_add(group->cases, case_from_json(path, value));
    }
    case_times_from_json(path, json_object_get(line, "milliseconds"), group->cases);
    return group;
}

static void read_event(const char *path, const json_t *line, const Journal *journal) {
    GPtrArray *events = journal->results->run.events;
    const uint32_t first = journal->candidates->len;
    read_array((Origin){path, "an event"}, json_object_get(line, "candidates"), candidate_members,
               journal->candidates);
    for (uint32_t i = first; i < journal->candidates->len; i++) {
        g_array_index(journal->candidates, SavedCandidate, i).event = events->len;
    }
    event_from_json(path, line, events);
}

// Keeps the line under its number, in place of any earlier one. False if it has no such member.
static bool keep_latest(json_t *latest, json_t *line, const char *member) {
    const json_t *number = json_object_get(line, member);
    if (!json_is_integer(number)) {
        return false;
    }
    g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(number));
    json_object_set(latest, key, line);
    return true;
}

// Before format 3, the run's line had its incidents.
static void read_state(const char *path, json_int_t format, const json_t *line, RunRecord *run) {
    const Origin origin = {path, "a line"};
    members_read(origin, line, state_members, run);
    if (format < 3) {
        events_read(origin, line, run->events);
    }
    run->seconds = MIN(run->seconds, G_MAXINT32);
}

// A last line with no end was being written at the kill.
Journal journal_read(const char *path) {
    g_autofree char *text = read_text_file(path, 2 * (size_t)MAX_REPORT_BYTES);
    const char *end = strchr(text, '\n');
    g_autoptr(json_t) heading = end ? json_loadb(text, (size_t)(end - text), 0, NULL) : NULL;
    const json_int_t format = json_integer_value(json_object_get(heading, "ulpgate_progress"));
    if (!end || format < 1 || format > PROGRESS_FORMAT) {
        quit(EXIT_BAD_USAGE,
             "%s is not progress that this ulpgate can read; give another --resume folder to start again",
             path);
    }
    const Journal journal = {results_new(), g_ptr_array_new_with_free_func(free_group),
                             g_array_new(FALSE, TRUE, sizeof(SavedCandidate))};
    if (format == 1) {
        read_heading_of_format_1(path, heading, journal.results);
    } else {
        report_head_from_json(path, heading, journal.results);
    }
    // The heading's are of the expectations, and are found afresh.
    g_ptr_array_set_size(journal.results->run.events, 0);
    g_autoptr(json_t) groups = json_object();
    g_autoptr(json_t) events = json_object();
    for (size_t number = 2; strchr(end + 1, '\n'); number++) {
        const char *start = end + 1;
        end = strchr(start, '\n');
        g_autoptr(json_t) line = json_loadb(start, (size_t)(end - start), 0, NULL);
        if (json_object_get(line, "notices")) {
            read_state(path, format, line, &journal.results->run);
        } else if (!keep_latest(groups, line, "group") && !keep_latest(events, line, "event")) {
            quit(EXIT_BAD_USAGE, "%s:%zu is damaged; remove that line and those after it to go on", path,
                 number);
        }
    }
    const char *key = NULL;
    const json_t *line = NULL;
    json_object_foreach (groups, key, line) {
        g_ptr_array_add(journal.groups, read_group(path, line));
    }
    json_object_foreach (events, key, line) {
        read_event(path, line, &journal);
    }
    return journal;
}

void journal_clear(Journal *journal) {
    g_clear_pointer(&journal->results, results_free);
    g_clear_pointer(&journal->groups, g_ptr_array_unref);
    g_clear_pointer(&journal->candidates, g_array_unref);
}
