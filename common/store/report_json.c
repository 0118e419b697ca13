#include "common/store/report_json.h"

#include "common/model/untested.h"
#include "common/plan/selection.h"
#include "common/store/case_json.h"
#include "common/store/event_json.h"
#include "common/support/text.h"

#define IN(type, field) offsetof(type, field)

static const Member device_members[] = {{"selector", AS_TEXT, IN(DeviceRecord, selector)},
                                        {"name", AS_TEXT, IN(DeviceRecord, name)},
                                        {"vendor", AS_TEXT, IN(DeviceRecord, vendor)},
                                        {"kind", AS_TEXT, IN(DeviceRecord, kind)},
                                        {"version", AS_TEXT, IN(DeviceRecord, version)},
                                        {"driver_version", AS_TEXT, IN(DeviceRecord, driver_version)},
                                        {"platform", AS_TEXT, IN(DeviceRecord, platform)},
                                        {"platform_version", AS_TEXT, IN(DeviceRecord, platform_version)},
                                        {"library", AS_TEXT, IN(DeviceRecord, library), OPTIONAL},
                                        {"language", AS_TEXT, IN(DeviceRecord, language)},
                                        {"extensions", AS_TEXT, IN(DeviceRecord, extensions)},
                                        {0}};

static const Member host_members[] = {{"name", AS_TEXT, IN(Host, name)},
                                      {"system", AS_TEXT, IN(Host, system)},
                                      {"machine", AS_TEXT, IN(Host, machine)},
                                      {0}};

static const Member library_members[] = {
    {"mpfr", AS_TEXT, IN(RunRecord, mpfr)}, {"gmp", AS_TEXT, IN(RunRecord, gmp)}, {0}};

static const Member shard_members[] = {
    {"index", AS_COUNT, IN(RunRecord, shard)}, {"count", AS_COUNT, IN(RunRecord, shard_count)}, {0}};

static const Member run_members[] = {
    {"command", AS_TEXTS, IN(RunRecord, command)},
    {"merge_command", AS_TEXTS, IN(RunRecord, merge_command), UNLESS_ZERO},
    {"version", AS_TEXT, IN(RunRecord, version)},
    {"complete", AS_FLAG, IN(RunRecord, complete)},
    {"deviations", AS_TEXTS, IN(RunRecord, deviations)},
    {"level", AS_CHOICE, IN(RunRecord, level), CHOICES(level_names)},
    {"seed", AS_COUNT, IN(RunRecord, seed)},
    {"inputs", AS_COUNT, IN(RunRecord, inputs), UNLESS_ZERO},
    {"screen", AS_CHOICE, IN(RunRecord, screen), CHOICES(screen_names)},
    {"via", AS_CHOICE, IN(RunRecord, route), OPTIONAL, CHOICES(route_names)},
    {"patterns", AS_TEXTS, IN(RunRecord, patterns)},
    {"started", AS_TEXT, IN(RunRecord, started)},
    {"seconds", AS_NUMBER, IN(RunRecord, seconds)},
    {"host", AS_OBJECT, IN(RunRecord, host), .members = host_members},
    {"libraries", AS_OBJECT, .members = library_members},
    {"spec", AS_TEXT, IN(RunRecord, spec)},
    {"replay_options", AS_TEXTS, IN(RunRecord, replay_options)},
    {"plan_options", AS_TEXTS, IN(RunRecord, plan_options)},
    {"errors", AS_TEXTS, IN(RunRecord, errors)},
    {"notices", AS_TEXTS, IN(RunRecord, notices)},
    {"excludes", AS_TEXTS, IN(RunRecord, excludes)},
    {"own_inputs", AS_FLAG, IN(RunRecord, own_inputs)},
    {"planned_cases", AS_COUNT, IN(RunRecord, planned_cases)},
    {"identity", AS_PAIRS, IN(RunRecord, identity)},
    {"expectations", AS_TEXTS, IN(RunRecord, expectations), UNLESS_ZERO},
    {"expectation_texts", AS_PAIRS, IN(RunRecord, expectation_texts), UNLESS_ZERO},
    {"timeout", AS_NUMBER, IN(RunRecord, timeout), UNLESS_ZERO},
    {"harness_error", AS_FLAG, IN(RunRecord, harness_error)},
    {0}};

static const Member part_device_members[] = {{"selector", AS_TEXT, IN(PartRecord, selector)},
                                             {"name", AS_TEXT, IN(PartRecord, device)},
                                             {"driver_version", AS_TEXT, IN(PartRecord, driver_version)},
                                             {0}};

static const Member part_members[] = {{"index", AS_COUNT, IN(PartRecord, index)},
                                      {"host", AS_OBJECT, IN(PartRecord, host), .members = host_members},
                                      {"device", AS_OBJECT, .members = part_device_members},
                                      {"command", AS_TEXTS, IN(PartRecord, command)},
                                      {"started", AS_TEXT, IN(PartRecord, started)},
                                      {"seconds", AS_NUMBER, IN(PartRecord, seconds)},
                                      {"complete", AS_FLAG, IN(PartRecord, complete)},
                                      {0}};

static const Member change_members[] = {{"id", AS_TEXT, IN(Change, id)},
                                        {"kind", AS_CHOICE, IN(Change, kind), CHOICES(change_names)},
                                        {"before", AS_TEXT, IN(Change, before)},
                                        {"after", AS_TEXT, IN(Change, after)},
                                        {0}};

static const Member baseline_members[] = {{"file", AS_TEXT, IN(Changes, file)},
                                          {"device", AS_TEXT, IN(Changes, device)},
                                          {"driver_version", AS_TEXT, IN(Changes, driver_version)},
                                          {"started", AS_TEXT, IN(Changes, started)},
                                          {"notes", AS_TEXTS, IN(Changes, notes)},
                                          {0}};

static json_t *array_json(GArray *array, const Member *table) {
    json_t *elements = json_array();
    for (size_t i = 0; i < array->len; i++) {
        json_array_append_new(elements,
                              members_write(NULL, table, array->data + i * g_array_get_element_size(array)));
    }
    return elements;
}

json_t *report_head_json(const RunResults *results) {
    json_t *device = members_write(NULL, device_members, &results->device), *capabilities = json_object();
    FOR_EACH_TEXT (name, results->device.has) {
        json_object_set_new(capabilities, name, json_true());
    }
    FOR_EACH_TEXT (name, results->device.lacks) {
        json_object_set_new(capabilities, name, json_false());
    }
    json_object_set_new(device, "capabilities", capabilities);
    const RunRecord *run = &results->run;
    json_t *told = members_write(NULL, run_members, run);
    events_write(told, run->events);
    json_object_update_new(told,
                           json_pack("{s:o*, s:o*}", "shard",
                                     run->shard_count ? members_write(NULL, shard_members, run) : NULL,
                                     "parts", run->parts->len ? array_json(run->parts, part_members) : NULL));
    return json_pack("{s:o, s:o}", "device", device, "run", told);
}

void report_head_from_json(const char *path, const json_t *object, RunResults *results) {
    RunRecord *run = &results->run;
    const json_t *told = json_object_get(object, "run"), *device = json_object_get(object, "device");
    const Origin origin = {path, "the run"};
    members_read(origin, told, run_members, run);
    events_read(origin, told, run->events);
    if (json_object_get(told, "shard")) {
        members_read(origin, json_object_get(told, "shard"), shard_members, run);
        require_member(origin,
                       run->shard >= 1 && run->shard <= run->shard_count && run->shard_count <= MOST_SHARDS,
                       "shard");
    }
    size_t i = 0;
    const json_t *value = NULL;
    json_array_foreach (json_object_get(told, "parts"), i, value) {
        PartRecord part = {0};
        members_read(origin, value, part_members, &part);
        g_array_append_val(run->parts, part);
    }
    members_read((Origin){path, "the device"}, device, device_members, &results->device);
    const char *name = NULL;
    json_object_foreach (json_object_get(device, "capabilities"), name, value) {
        texts_add(json_is_true(value) ? &results->device.has : &results->device.lacks, "%s", name);
    }
}

// Takes the value.
static void append_json(GString *text, json_t *value) {
    char *dumped = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    g_string_append(text, dumped);
    free(dumped);
    json_decref(value);
}

static void append_object(GString *text, const char *name, json_t *object) {
    g_string_append_printf(text, ",\n\"%s\":", name);
    const char *key = NULL, *before = "{";
    json_t *member = NULL;
    json_object_foreach (object, key, member) {
        g_string_append_printf(text, "%s\n \"%s\":", before, key);
        append_json(text, json_incref(member));
        before = ",";
    }
    g_string_append(text, "\n}");
}

// A line for each case, and for each member of the other parts, so that diff and grep are of use.
char *report_text(const RunResults *results) {
    static const char *const verdicts[] = {
        [EXIT_AS_EXPECTED] = "pass", [EXIT_DRIVER_FAILED] = "fail", [EXIT_NO_VERDICT] = "none"};
    const ExitCode code = results_exit_code(results);
    g_autoptr(GPtrArray) untested = untested_texts(&results->run);
    g_autoptr(json_t) head = report_head_json(results);
    json_object_update_new(json_object_get(head, "run"),
                           json_pack("{s:s, s:i, s:o}", "verdict", verdicts[code], "exit_code", code,
                                     "not_tested", texts_json(untested)));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"schema\":%d", REPORT_SCHEMA);
    append_object(text, "device", json_object_get(head, "device"));
    append_object(text, "run", json_object_get(head, "run"));
    g_string_append(text, ",\n\"cases\":[");
    for (uint32_t i = 0; i < results->cases->len; i++) {
        g_string_append(text, i ? ",\n" : "\n");
        append_json(text, case_json(results->cases->pdata[i], &results->run, false));
    }
    g_string_append(text, "\n],\n\"milliseconds\":");
    append_json(text, case_times_json(results->cases));
    if (results->baseline.changes) {
        g_autoptr(json_t) baseline = members_write(NULL, baseline_members, &results->baseline);
        json_t *changes = json_array(), *improvements = json_array();
        for (uint32_t i = 0; i < results->baseline.changes->len; i++) {
            const Change *change = &g_array_index(results->baseline.changes, Change, i);
            // Scripts take any kind in `changes` but "fixed" as one for the worse.
            json_array_append_new(change->kind > FIXED ? improvements : changes,
                                  members_write(NULL, change_members, change));
        }
        json_object_update_new(baseline,
                               json_pack("{s:o, s:o}", "changes", changes, "improvements", improvements));
        append_object(text, "baseline", baseline);
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}

RunResults *report_load(const char *path) {
    g_autofree char *text = read_text_file(path, MAX_REPORT_BYTES);
    json_error_t error;
    g_autoptr(json_t) report = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!report) {
        quit(EXIT_BAD_USAGE, "%s:%d: not a whole JSON report: %s", path, error.line, error.text);
    }
    const json_int_t schema = json_integer_value(json_object_get(report, "schema"));
    if (schema > REPORT_SCHEMA) {
        quit(EXIT_BAD_USAGE, "%s is from a later ulpgate: this one reads schemas up to %d", path,
             REPORT_SCHEMA);
    }
    if (schema < 1 || !json_is_object(json_object_get(report, "device")) ||
        !json_is_object(json_object_get(report, "run")) || !json_is_array(json_object_get(report, "cases"))) {
        quit(EXIT_BAD_USAGE, "%s is not a report of ulpgate: it needs schema, device, run and cases", path);
    }
    RunResults *results = results_new();
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    size_t i = 0;
    const json_t *object = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, object) {
        CaseResult *result = case_from_json(path, object);
        g_ptr_array_add(results->cases, result);
        if (!g_hash_table_add(ids, (char *)result->id)) {
            quit(EXIT_BAD_USAGE, "%s is damaged: it holds %s twice", path, result->id);
        }
    }
    case_times_from_json(path, json_object_get(report, "milliseconds"), results->cases);
    report_head_from_json(path, report, results);
    return results;
}
