#include "common/gate/merge.h"

#include <inttypes.h>

#include "common/gate/identity.h"
#include "common/gate/stored.h"
#include "common/report/document.h"
#include "common/report/tally_json.h"
#include "common/report/tally_read.h"
#include "common/support/quit.h"

enum { NAMED_MISSING_PARTS = 10 };

static const char *const message_lists[] = {"errors", "incidents", "notices", "deviations"};

typedef struct {
    json_t *item; // From one part, for the members that are not the tally's.
    Tally tally;
    uint64_t own_chunks;
} MergedCase;

typedef struct {
    const char *path;
    json_t *report; // Without its cases, so that memory does not grow with the number of parts.
    uint64_t index, count;
} Part;

static void free_case(void *merged) {
    json_decref(((MergedCase *)merged)->item);
    g_free(merged);
}

static void clear_part(void *part) {
    json_decref(((Part *)part)->report);
}

static json_t *run_of(const Part *part) {
    return json_object_get(part->report, "run");
}

static Part load_part(const char *path) {
    Part part = {path, report_load(path), 1, 1};
    const json_t *shard = json_object_get(run_of(&part), "shard");
    if (shard) {
        part.index = count_of(shard, "index");
        part.count = count_of(shard, "count");
    }
    if (part.index < 1 || part.index > part.count || part.count > MOST_SHARDS) {
        refuse_member(path, "the run", "shard");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(message_lists); i++) {
        if (!json_is_array(json_object_get(run_of(&part), message_lists[i]))) {
            refuse_member(path, "the run", message_lists[i]);
        }
    }
    if (json_object_size(json_object_get(run_of(&part), "identity")) == 0) {
        refuse_member(path, "the run", "identity");
    }
    return part;
}

static void require_same_run(const Part *part, const Part *first) {
    g_autofree char *difference =
        part->count == first->count
            ? identity_difference(json_object_get(run_of(part), "identity"),
                                  json_object_get(run_of(first), "identity"))
            : g_strdup_printf("number of parts (%" PRIu64 ", not %" PRIu64 ")", part->count, first->count);
    if (difference) {
        quit(EXIT_BAD_USAGE, "%s is no part of the same run as %s: it has another %s", part->path,
             first->path, difference);
    }
}

// A halt that is the driver's failure stands for the case, and of those the earliest.
static bool halts_before(const json_t *item, const json_t *other) {
    const bool blamed = json_object_get(item, "halted_chunk") != NULL;
    if (json_object_get(other, "halted_chunk")) {
        return blamed && count_of(item, "halted_chunk") < count_of(other, "halted_chunk");
    }
    return blamed || (*text_of(item, "halted") && !*text_of(other, "halted"));
}

static void add_case(GHashTable *cases, const Part *part, json_t *item) {
    Tally tally = {0};
    const uint64_t own = count_of(item, part->count > 1 ? "own_chunks" : "planned_chunks");
    const char *fault = tally_from_case(item, &tally);
    if (fault || tally.chunks > own || halt_named(text_of(item, "halted")) == HALT_COUNT) {
        refuse_member(part->path, text_of(item, "id"),
                      fault                ? fault
                      : tally.chunks > own ? "chunks"
                                           : "halted");
    }
    case_clear_tally(item);
    MergedCase *merged = g_hash_table_lookup(cases, text_of(item, "id"));
    if (!merged) {
        merged = g_new0(MergedCase, 1);
        merged->item = json_incref(item);
        g_hash_table_insert(cases, g_strdup(text_of(item, "id")), merged);
    } else if (halts_before(item, merged->item)) {
        json_decref(merged->item);
        merged->item = json_incref(item);
    }
    merged->own_chunks += own;
    tally_merge(&merged->tally, &tally);
}

static int by_index(const void *a, const void *b) {
    const uint64_t first = ((const Part *)a)->index;
    const uint64_t second = ((const Part *)b)->index;
    return (first > second) - (first < second);
}

// They are sorted.
static void require_each_once(const Part *parts, size_t given) {
    for (size_t i = 1; i < given; i++) {
        if (parts[i].index == parts[i - 1].index) {
            quit(EXIT_BAD_USAGE, "part %" PRIu64 " of %" PRIu64 " is repeated: %s and %s", parts[i].index,
                 parts[i].count, parts[i - 1].path, parts[i].path);
        }
    }
    const uint64_t missing = parts[0].count - given;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (uint64_t index = 1, next = 0; index - 1 - next < MIN(missing, NAMED_MISSING_PARTS); index++) {
        if (next < given && parts[next].index == index) {
            next++;
        } else {
            g_string_append_printf(numbers, " %" PRIu64, index);
        }
    }
    if (missing) {
        quit(EXIT_NO_VERDICT, "%" PRIu64 " of %" PRIu64 " parts %s missing:%s%s", missing, parts[0].count,
             missing == 1 ? "is" : "are", numbers->str, missing > NAMED_MISSING_PARTS ? " ..." : "");
    }
}

static json_t *part_json(const Part *part) {
    const json_t *run = run_of(part);
    const json_t *device = json_object_get(part->report, "device");
    return json_pack("{s:I, s:O*, s:{s:s, s:s, s:s}, s:O*, s:s, s:f, s:b}", "index", (json_int_t)part->index,
                     "host", json_object_get(run, "host"), "device", "selector", text_of(device, "selector"),
                     "name", text_of(device, "name"), "driver_version", text_of(device, "driver_version"),
                     "command", json_object_get(run, "command"), "started", text_of(run, "started"),
                     "seconds", number_of(run, "seconds"), "complete", flag_of(run, "complete"));
}

static json_t *distinct_messages(const Part *parts, size_t count, const char *key) {
    json_t *all = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Part *part = parts; part < parts + count; part++) {
        const json_t *messages = json_object_get(run_of(part), key);
        for (size_t i = 0; i < json_array_size(messages); i++) {
            if (g_hash_table_add(seen, (char *)text_at(messages, i))) {
                json_array_append_new(all, json_string(text_at(messages, i)));
            }
        }
    }
    return all;
}

static json_t *merged_run(const Part *parts, size_t count) {
    json_t *run = json_copy(run_of(&parts[0]));
    for (size_t i = 0; i < G_N_ELEMENTS(message_lists); i++) {
        json_object_set_new(run, message_lists[i], distinct_messages(parts, count, message_lists[i]));
    }
    json_t *described = json_array();
    for (const Part *part = parts; part < parts + count; part++) {
        const json_t *own = run_of(part);
        json_array_append_new(described, part_json(part));
        if (strcmp(text_of(own, "started"), text_of(run, "started")) < 0) {
            set_text(run, "started", text_of(own, "started"));
        }
        json_object_set_new(run, "seconds",
                            json_real(fmax(number_of(run, "seconds"), number_of(own, "seconds"))));
        set_flag(run, "harness_error", flag_of(run, "harness_error") || flag_of(own, "harness_error"));
        set_flag(run, "complete", flag_of(run, "complete") && flag_of(own, "complete"));
        if (!flag_of(own, "complete")) {
            append_formatted(json_object_get(run, "notices"), "part %" PRIu64 " (%s) is unfinished",
                             part->index, part->path);
        }
    }
    // A merged report that is read again keeps its parts.
    json_object_update_missing_new(run, json_pack("{s:o}", "parts", described));
    json_object_del(run, "shard");
    return run;
}

static int by_number(const void *a, const void *b) {
    const uint64_t first = count_of(((const MergedCase *)a)->item, "number");
    const uint64_t second = count_of(((const MergedCase *)b)->item, "number");
    return (first > second) - (first < second);
}

static json_t *merged_cases(GHashTable *cases, json_t *run) {
    if (g_hash_table_size(cases) != count_of(run, "planned_cases")) {
        quit(EXIT_BAD_USAGE, "the parts are damaged: they hold %u cases of the run's %" PRIu64,
             g_hash_table_size(cases), count_of(run, "planned_cases"));
    }
    json_t *array = json_array();
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(cases), by_number);
    for (const GList *link = sorted; link; link = link->next) {
        const MergedCase *merged = link->data;
        if (merged->own_chunks != count_of(merged->item, "planned_chunks")) {
            quit(EXIT_BAD_USAGE, "the parts are damaged: they hold %" PRIu64 " chunks of %s, not %" PRIu64,
                 merged->own_chunks, text_of(merged->item, "id"), count_of(merged->item, "planned_chunks"));
        }
        json_object_del(merged->item, "own_chunks");
        tally_to_case(&merged->tally, merged->item, run);
        set_flag(run, "complete", flag_of(run, "complete") && !text_is(merged->item, "status", "not_run"));
        json_array_append(array, merged->item);
    }
    return array;
}

json_t *merge_reports(const GPtrArray *paths, char *const *command) {
    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_case);
    g_autoptr(GArray) loaded = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(loaded, clear_part);
    for (uint32_t i = 0; i < paths->len; i++) {
        const Part part = load_part(paths->pdata[i]);
        g_array_append_val(loaded, part);
        require_same_run(&part, &g_array_index(loaded, Part, 0));
        size_t k = 0;
        json_t *item = NULL;
        json_array_foreach (json_object_get(part.report, "cases"), k, item) {
            add_case(cases, &part, item);
        }
        json_object_del(part.report, "cases");
    }
    g_array_sort(loaded, by_index);
    const Part *parts = &g_array_index(loaded, Part, 0);
    require_each_once(parts, loaded->len);
    json_t *run = merged_run(parts, loaded->len);
    json_object_set_new(run, "command", words_json(command));
    return json_pack("{s:i, s:O, s:o, s:o}", "schema", REPORT_SCHEMA, "device",
                     json_object_get(parts[0].report, "device"), "run", run, "cases",
                     merged_cases(cases, run));
}
