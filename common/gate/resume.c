#include "common/gate/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/gate/identity.h"
#include "common/gate/stored.h"
#include "common/report/console.h"
#include "common/report/document.h"
#include "common/report/tally_read.h"
#include "common/support/clock.h"
#include "common/support/output.h"
#include "common/support/quit.h"
#include "common/support/text.h"

enum {
    PROGRESS_FORMAT = 1,
    // Saving waits for this many times what the last save took, within these limits.
    SAVE_SPACING = 100,
    LEAST_WAIT = G_USEC_PER_SEC / 2,
    MOST_WAIT = 5 * G_USEC_PER_SEC,
    SLACK_BYTES = 1 << 20,
    LOCK_TRIES = 30
};

struct Resume {
    Plan *plan;
    const json_t *run;
    Supervision *supervision;
    char *path;
    int lock, journal; // The journal is -1 while it must be written afresh.
    bool *unsaved;     // By group.
    size_t bytes, fresh_bytes;
    int64_t opened, next_save;
    double earlier_seconds;
    bool is_behind;
};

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

static json_t *group_json(const Resume *resume, const PlannedGroup *planned) {
    json_t *unfinished = json_array();
    for (uint32_t i = 0; i < planned->unfinished->len; i++) {
        const Task task = g_array_index(planned->unfinished, Task, i);
        json_array_append_new(unfinished, json_pack("{s:I, s:i}", "ordinal", (json_int_t)task.ordinal,
                                                    "widths", (int)task.widths));
    }
    json_t *cases = json_array();
    FOR_EACH_WIDTH (width, planned->widths) {
        json_array_append_new(cases, document_case(resume->plan, planned, width, resume->run));
    }
    return json_pack("{s:i, s:I, s:o, s:o}", "group", (int)planned->number, "next", (json_int_t)planned->next,
                     "unfinished", unfinished, "cases", cases);
}

static json_t *settled_incidents(const GPtrArray *incidents) {
    json_t *settled = json_array();
    for (uint32_t i = 0; i < incidents->len; i++) {
        if (!g_str_has_prefix((char *)incidents->pdata[i], UNTRACED_INCIDENT)) {
            json_array_append_new(settled, any_string(incidents->pdata[i]));
        }
    }
    return settled;
}

// The run's line goes first, so that no work is kept without an incident that it caused.
static void append_state(const Resume *resume, GString *lines, bool whole) {
    const double seconds = seconds_since(resume->opened);
    append_line(lines, json_pack("{s:f, s:o, s:o}", "seconds", resume->earlier_seconds + seconds, "incidents",
                                 settled_incidents(resume->supervision->incidents), "notices",
                                 strings_json(resume->supervision->notices)));
    for (uint32_t i = 0; i < resume->plan->groups->len; i++) {
        const PlannedGroup *planned = resume->plan->groups->pdata[i];
        if (whole ? planned->next > 0 : resume->unsaved[i]) {
            append_line(lines, group_json(resume, planned));
        }
        resume->unsaved[i] = false;
    }
}

static void close_journal(Resume *resume) {
    if (resume->journal >= 0) {
        close(resume->journal);
    }
    resume->journal = -1;
}

// Returns NULL, or why it failed. Free that.
static char *save(Resume *resume) {
    g_autoptr(GString) lines = g_string_new(NULL);
    if (resume->journal >= 0 && resume->bytes < 4 * resume->fresh_bytes + SLACK_BYTES) {
        append_state(resume, lines, false);
        resume->bytes += lines->len;
        if (write(resume->journal, lines->str, lines->len) == (ssize_t)lines->len &&
            fdatasync(resume->journal) == 0) {
            return NULL;
        }
        g_string_truncate(lines, 0); // Nothing may follow half a line.
    }
    close_journal(resume);
    append_line(lines, json_pack("{s:i, s:O}", "ulpgate_progress", PROGRESS_FORMAT, "identity",
                                 json_object_get(resume->run, "identity")));
    append_state(resume, lines, true);
    resume->bytes = resume->fresh_bytes = lines->len;
    char *problem = replace_file(resume->path, lines->str, lines->len);
    resume->journal = problem ? -1 : open(resume->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return problem;
}

// A full disk costs the progress, but not the run.
static void save_or_warn(Resume *resume) {
    const int64_t began = g_get_monotonic_time();
    g_autofree char *problem = save(resume);
    if (problem && !resume->is_behind) {
        say(stderr, DOUBTFUL, "ulpgate: cannot save progress in %s: %s\n", resume->path, problem);
    }
    resume->is_behind = problem != NULL;
    const int64_t now = g_get_monotonic_time();
    resume->next_save = now + CLAMP(SAVE_SPACING * (now - began), LEAST_WAIT, MOST_WAIT);
}

static void replace_text(char **text, const json_t *item, const char *key) {
    g_free(*text);
    *text = g_strdup(json_string_value(json_object_get(item, key)));
}

static void restore_case(const char *path, const json_t *item, const char *id, Case *result) {
    result->tally = (Tally){0};
    const Halt halt = halt_named(text_of(item, "halted"));
    const char *fault = !text_is(item, "id", id) ? "id"
                        : halt == HALT_COUNT     ? "halted"
                                                 : tally_from_case(item, &result->tally);
    if (fault || result->tally.chunks > result->own_chunks) {
        refuse_member(path, id, fault ? fault : "chunks");
    }
    if (halt != HALT_NONE && result->halt != HALT_SKIP) {
        result->halt = halt;
        result->halted_chunk = count_of(item, "halted_chunk");
        g_free(result->reason);
        result->reason = g_strdup(text_of(item, "reason"));
        replace_text(&result->build_log, item, "build_log");
        replace_text(&result->kernel_source, item, "kernel_source");
    }
}

static void restore_group(const Resume *resume, const json_t *line) {
    if (count_of(line, "group") >= resume->plan->groups->len) {
        refuse_member(resume->path, "a line", "group");
    }
    PlannedGroup *planned = resume->plan->groups->pdata[count_of(line, "group")];
    planned->next = count_of(line, "next");
    g_array_set_size(planned->unfinished, 0);
    bool in_range = planned->next <= planned->ordinals;
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(line, "unfinished"), i, item) {
        const Task task = {count_of(item, "ordinal"), (uint32_t)count_of(item, "widths")};
        in_range = in_range && task.ordinal < planned->next && task.widths &&
                   !(task.widths & ~(planned->widths & plan_job(resume->plan, planned, task).widths));
        g_array_append_val(planned->unfinished, task);
    }
    if (!in_range) {
        refuse_member(resume->path, "a line", "next");
    }
    i = 0;
    FOR_EACH_WIDTH (width, planned->widths) {
        restore_case(resume->path, json_array_get(json_object_get(line, "cases"), i++),
                     case_name(planned->group, width).text, planned->cases[width]);
    }
}

static void restore_messages(GPtrArray *messages, const json_t *saved) {
    g_ptr_array_set_size(messages, 0);
    for (size_t i = 0; i < json_array_size(saved); i++) {
        g_ptr_array_add(messages, g_strdup(text_at(saved, i)));
    }
}

static void check_heading(const Resume *resume, const json_t *heading) {
    if (count_of(heading, "ulpgate_progress") != PROGRESS_FORMAT) {
        quit(EXIT_BAD_USAGE, "%s is not progress that this ulpgate can read; remove it to start again",
             resume->path);
    }
    g_autofree char *difference =
        identity_difference(json_object_get(heading, "identity"), json_object_get(resume->run, "identity"));
    if (difference) {
        quit(EXIT_BAD_USAGE, "%s is progress from another %s; remove it or give another --resume folder",
             resume->path, difference);
    }
}

// A last line with no end was being written at the kill.
static void restore(Resume *resume) {
    g_autofree char *text = read_text_file(resume->path, 2 * (size_t)MAX_REPORT_BYTES);
    const char *end = strchrnul(text, '\n');
    g_autoptr(json_t) heading = *end ? json_loadb(text, (size_t)(end - text), 0, NULL) : NULL;
    check_heading(resume, heading);
    size_t number = 2;
    for (const char *at = end + 1; (end = strchr(at, '\n')); at = end + 1, number++) {
        g_autoptr(json_t) line = json_loadb(at, (size_t)(end - at), 0, NULL);
        if (json_is_integer(json_object_get(line, "group"))) {
            restore_group(resume, line);
        } else if (json_is_array(json_object_get(line, "incidents"))) {
            resume->earlier_seconds = CLAMP(number_of(line, "seconds"), 0, (double)G_MAXINT32);
            restore_messages(resume->supervision->incidents, json_object_get(line, "incidents"));
            restore_messages(resume->supervision->notices, json_object_get(line, "notices"));
        } else {
            quit(EXIT_BAD_USAGE, "%s:%zu is damaged; remove the file to start again", resume->path, number);
        }
    }
}

// A record lock works over NFS, is not inherited by workers, and ends with the process.
static int take_lock(const char *folder, const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".lock", NULL);
    const int lock =
        g_mkdir_with_parents(folder, 0777) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0) {
        quit(EXIT_BAD_USAGE, "cannot keep progress in '%s': %s", folder, g_strerror(errno));
    }
    // A run that has just been killed may still be on its way out.
    for (int tries = LOCK_TRIES; lockf(lock, F_TLOCK, 0) != 0; g_usleep(G_USEC_PER_SEC / 20)) {
        if (--tries == 0) {
            quit(EXIT_BAD_USAGE, "cannot lock %s: %s", path,
                 errno == EAGAIN || errno == EACCES ? "another run is using it" : g_strerror(errno));
        }
    }
    return lock;
}

Resume *resume_open(const char *folder, Plan *plan, const json_t *run, Supervision *supervision) {
    g_autofree char *stem =
        g_strdup_printf("%s/part-%u-of-%u", folder, plan->selection->shard, plan->selection->shard_count);
    Resume *resume = g_new(Resume, 1);
    *resume = (Resume){plan,
                       run,
                       supervision,
                       g_strconcat(stem, ".jsonl", NULL),
                       take_lock(folder, stem),
                       -1,
                       g_new0(bool, plan->groups->len),
                       .opened = g_get_monotonic_time()};
    if (g_file_test(resume->path, G_FILE_TEST_EXISTS)) {
        restore(resume);
        say(stdout, PLAIN, "Resuming from %s: %.0f%% done\n", resume->path,
            floor(100 * plan_share_done(plan)));
    }
    const char *problem = save(resume);
    if (problem) {
        quit(EXIT_BAD_USAGE, "cannot keep progress in %s: %s", resume->path, problem);
    }
    resume->next_save = g_get_monotonic_time() + LEAST_WAIT;
    return resume;
}

double resume_earlier_seconds(const Resume *resume) {
    return resume->earlier_seconds;
}

void resume_note(Resume *resume, const PlannedGroup *changed) {
    if (changed) {
        resume->unsaved[changed->number] = true;
    } else if (g_get_monotonic_time() >= resume->next_save) {
        save_or_warn(resume);
    }
}

void resume_close(Resume *resume) {
    save_or_warn(resume);
    close_journal(resume);
    close(resume->lock);
    g_free(resume->path);
    g_free(resume->unsaved);
    g_free(resume);
}
