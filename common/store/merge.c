#include "common/store/merge.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "common/store/identity.h"
#include "common/store/journal.h"
#include "common/store/report_json.h"

enum { NAMED_MISSING_PARTS = 10 };

typedef struct {
    const char *path;
    RunResults *results; // Without its cases, so that memory does not grow with the number of parts.
    uint64_t index, count;
} Part;

typedef struct {
    GArray *parts;
    GHashTable *cases; // By name. The first part to have a case gives it.
    bool has_journal;  // Which holds only the cases that were begun.
} Merging;

static void clear_part(void *part) {
    results_free(((Part *)part)->results);
}

static void require_same_run(const Part *part, const Part *first) {
    const char *difference =
        part->count == first->count
            ? identity_difference(part->results->run.identity, first->results->run.identity)
            : kept_format("number of parts (%" PRIu64 ", not %" PRIu64 ")", part->count, first->count);
    if (difference) {
        quit(EXIT_BAD_USAGE, "%s is no part of the same run as %s: it has another %s", part->path,
             first->path, difference);
    }
}

// A halt that is the driver's failure stands for the case, and of those the earliest.
static bool halts_before(const CaseResult *result, const CaseResult *other) {
    if (is_drivers_halt(other->halt)) {
        return is_drivers_halt(result->halt) && result->halted_chunk < other->halted_chunk;
    }
    return is_drivers_halt(result->halt) || (result->halt && !other->halt);
}

// Takes the result.
static void add_case(Merging *merging, CaseResult *result) {
    g_autoptr(CaseResult) other = g_hash_table_lookup(merging->cases, result->id);
    if (other && !halts_before(result, other)) {
        CaseResult *later = result;
        result = other;
        other = later;
    }
    if (other) {
        g_clear_pointer(&result->faults, g_array_unref);
        result->own_chunks += other->own_chunks;
        result->seconds += other->seconds;
        tally_merge(&result->tally, &other->tally);
    }
    g_hash_table_insert(merging->cases, (char *)result->id, result);
}

// Takes the results.
static void add_part(Merging *merging, const char *path, RunResults *results) {
    const Part part = {kept_text(path), results, MAX(results->run.shard, 1),
                       MAX(results->run.shard_count, 1)};
    require_member((Origin){path, "the run"}, texts_count(results->run.identity) > 0, "identity");
    g_array_append_val(merging->parts, part);
    require_same_run(&part, &g_array_index(merging->parts, Part, 0));
    while (results->cases->len > 0) {
        add_case(merging, g_ptr_array_steal_index(results->cases, results->cases->len - 1));
    }
}

static void add_journal(Merging *merging, const char *path) {
    g_auto(Journal) journal = journal_read(path);
    for (uint32_t i = 0; i < journal.groups->len; i++) {
        GPtrArray *cases = ((SavedGroup *)journal.groups->pdata[i])->cases;
        for (uint32_t k = cases->len; k-- > 0;) {
            const CaseResult *result = cases->pdata[k];
            if (result->own_chunks > 0 || result->planned_chunks == 0) {
                g_ptr_array_add(journal.results->cases, g_ptr_array_steal_index(cases, k));
            }
        }
    }
    merging->has_journal = true;
    add_part(merging, path, g_steal_pointer(&journal.results));
}

static void add_folder(Merging *merging, const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = NULL;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        if (fnmatch("part-*-of-*.jsonl", name, 0) == 0) {
            texts_add(&paths, "%s", name);
        }
    }
    if (!paths) {
        quit(EXIT_BAD_USAGE, "%s is not a resume folder: it has no readable file named part-I-of-N.jsonl",
             folder);
    }
    texts_sort(paths);
    FOR_EACH_TEXT (name, paths) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        add_journal(merging, path);
    }
}

static int by_index(const void *a, const void *b) {
    return (((const Part *)a)->index > ((const Part *)b)->index) -
           (((const Part *)a)->index < ((const Part *)b)->index);
}

// They are sorted. Returns NULL, or which are missing.
static const char *missing_parts(const Part *parts, size_t given) {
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
    return missing ? kept_format("%" PRIu64 " of %" PRIu64 " parts %s missing:%s%s", missing, parts[0].count,
                                 missing == 1 ? "is" : "are", numbers->str,
                                 missing > NAMED_MISSING_PARTS ? " ..." : "")
                   : NULL;
}

// The first part becomes the whole.
static void join_run(RunRecord *run, const Part *part) {
    const RunRecord *own = &part->results->run;
    const DeviceRecord *device = &part->results->device;
    // A merged report that is read again keeps its parts.
    if (own->parts->len == 0 || part->count > 1) {
        PartRecord record = {part->index,  own->host, device->selector, device->name, device->driver_version,
                             own->started, NULL,      own->seconds,     own->complete};
        texts_extend(&record.command, own->command);
        g_array_append_val(run->parts, record);
    }
    if (own != run) {
        texts_extend_once(&run->errors, own->errors);
        texts_extend_once(&run->notices, own->notices);
        texts_extend_once(&run->deviations, own->deviations);
    }
    if (!own->complete) {
        texts_add_once(&run->notices, "part %" PRIu64 " (%s) %s", part->index, part->path,
                       own->planned_cases ? "is unfinished"
                                          : "is of format 1, which does not say whether it is finished");
    }
    run->started = strcmp(own->started, run->started) < 0 ? own->started : run->started;
    run->seconds = MAX(run->seconds, own->seconds);
    run->harness_error |= own->harness_error;
    run->complete &= own->complete;
}

static int by_number(const void *a, const void *b) {
    const CaseResult *one = *(const CaseResult *const *)a, *other = *(const CaseResult *const *)b;
    return (one->number > other->number) - (one->number < other->number);
}

static void take_cases(RunResults *whole, const Merging *merging) {
    RunRecord *run = &whole->run;
    const bool has_all = !merging->has_journal || run->complete;
    if (has_all && g_hash_table_size(merging->cases) != run->planned_cases) {
        quit(EXIT_BAD_USAGE, "the parts are damaged: they hold %u cases of the run's %" PRIu64,
             g_hash_table_size(merging->cases), run->planned_cases);
    }
    g_autoptr(GList) all = g_hash_table_get_values(merging->cases);
    for (const GList *link = all; link; link = link->next) {
        CaseResult *result = link->data;
        if (result->own_chunks > result->planned_chunks ||
            (has_all && result->own_chunks < result->planned_chunks)) {
            quit(EXIT_BAD_USAGE, "the parts are damaged: they hold %" PRIu64 " chunks of %s, not %" PRIu64,
                 result->own_chunks, result->id, result->planned_chunks);
        }
        result->own_chunks = result->planned_chunks;
        case_result_settle(result);
        run->complete = run->complete && result->status != STATUS_NOT_RUN;
        g_ptr_array_add(whole->cases, result);
    }
    g_ptr_array_sort(whole->cases, by_number);
}

RunResults *merge_parts(const GPtrArray *paths) {
    g_autoptr(GHashTable) cases = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) loaded = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(loaded, clear_part);
    Merging merging = {loaded, cases};
    FOR_EACH_TEXT (path, paths) {
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            add_folder(&merging, path);
        } else if (g_str_has_suffix(path, ".jsonl")) {
            add_journal(&merging, path);
        } else {
            add_part(&merging, path, report_load(path));
        }
    }
    g_array_sort(loaded, by_index);
    Part *parts = &g_array_index(loaded, Part, 0);
    RunResults *whole = parts[0].results;
    const char *missing = missing_parts(parts, loaded->len);
    if (missing && !merging.has_journal) {
        quit(EXIT_NO_VERDICT, "%s", missing);
    }
    GPtrArray *events = events_new();
    for (uint32_t i = 0; i < loaded->len; i++) {
        join_run(&whole->run, &parts[i]);
        events_extend_once(events, parts[i].results->run.events);
    }
    g_ptr_array_unref(whole->run.events);
    whole->run.events = events;
    texts_remove(whole->run.notices, SPLIT_CASES_NOTICE);
    if (missing) {
        texts_add(&whole->run.errors, "%s", missing);
        whole->run.complete = false;
    }
    // Release 0.2 stored the command of a merge in place of the test's.
    g_clear_pointer(&whole->run.command, g_ptr_array_unref);
    g_clear_pointer(&whole->run.merge_command, g_ptr_array_unref);
    texts_extend(&whole->run.command, g_array_index(whole->run.parts, PartRecord, 0).command);
    whole->run.shard = whole->run.shard_count = 0;
    take_cases(whole, &merging);
    match_events_to_halts(whole);
    parts[0].results = results_new();
    return whole;
}
