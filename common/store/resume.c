#include "common/store/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/run/record.h"
#include "common/store/identity.h"
#include "common/store/journal.h"
#include "common/store/members.h"
#include "common/support/clock.h"
#include "common/support/console.h"
#include "common/support/output.h"

enum {
    // Saving waits for this many times what the last save took, within these limits.
    SAVE_SPACING = 100,
    LEAST_WAIT = G_USEC_PER_SEC / 2,
    MOST_WAIT = 5 * G_USEC_PER_SEC,
    SLACK_BYTES = 1 << 20,
    LOCK_TRIES = 30
};

struct Resume {
    Plan *plan;
    const RunResults *results;
    Supervision *supervision;
    char *path;
    int lock, journal; // The journal is -1 while it must be written afresh.
    bool *unsaved;     // By group.
    size_t bytes, fresh_bytes;
    int64_t opened, next_save;
    double earlier_seconds;
    bool is_behind;
};

// The run's line goes first, so that no work is kept without an incident that it caused. It goes last too if
// the run is complete, which is true only once the groups are written.
static void append_state(const Resume *resume, GString *lines, bool whole) {
    g_autoptr(GPtrArray) events = events_new();
    g_autoptr(GPtrArray) notices = NULL;
    FOR_EACH_TEXT (incident, resume->supervision->incidents) {
        if (!g_str_has_prefix(incident, UNTRACED_INCIDENT)) {
            events_add(events, EVENT_OTHER, incident);
        }
    }
    texts_extend(&notices, resume->supervision->notices);
    RunRecord state = {.seconds = resume->earlier_seconds + seconds_since(resume->opened),
                       .events = events,
                       .notices = notices};
    journal_append_state(lines, &state);
    for (uint32_t i = 0; i < resume->plan->groups->len; i++) {
        const PlannedGroup *planned = resume->plan->groups->pdata[i];
        if (whole ? planned->next > 0 || planned->ordinals == 0 : resume->unsaved[i]) {
            journal_append_group(lines, &resume->results->run, resume->plan, planned);
        }
        resume->unsaved[i] = false;
    }
    if ((state.complete = plan_is_complete(resume->plan) && !resume->supervision->harness_error)) {
        journal_append_state(lines, &state);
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
    journal_append_heading(lines, resume->results);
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

static void replace_text(char **text, const char *saved) {
    g_free(*text);
    *text = g_strdup(saved);
}

static void restore_case(Origin origin, const CaseResult *saved, Case *own) {
    require_member(origin, saved && g_str_equal(saved->id, origin.owner), "id");
    g_assert(saved);
    require_member(origin, saved->tally.chunks <= own->own_chunks, "chunks");
    own->seconds = saved->seconds;
    tally_merge(&own->tally, &saved->tally);
    if (saved->halt != HALT_NONE && own->halt != HALT_SKIP) {
        own->halt = saved->halt;
        own->halted_chunk = saved->halted_chunk;
        replace_text(&own->reason, saved->reason);
        replace_text(&own->build_log, is_drivers_halt(saved->halt) ? saved->build_log : NULL);
        replace_text(&own->kernel_source, is_drivers_halt(saved->halt) ? saved->kernel_source : NULL);
    }
}

static void restore_group(const Resume *resume, const SavedGroup *saved) {
    const Origin origin = {resume->path, "a line"};
    require_member(origin, saved->number < resume->plan->groups->len, "group");
    PlannedGroup *planned = resume->plan->groups->pdata[saved->number];
    planned->next = saved->next;
    require_member(origin, planned->next <= planned->ordinals, "next");
    for (uint32_t i = 0; i < saved->unfinished->len; i++) {
        const Task task = g_array_index(saved->unfinished, Task, i);
        require_member(origin,
                       task.ordinal < planned->next && task.widths &&
                           !(task.widths & ~(planned->widths & plan_job(resume->plan, planned, task).widths)),
                       "unfinished");
        g_array_append_val(planned->unfinished, task);
    }
    uint32_t i = 0;
    FOR_EACH_WIDTH (width, planned->widths) {
        restore_case((Origin){resume->path, case_name(planned->group, width).text},
                     i < saved->cases->len ? saved->cases->pdata[i] : NULL, planned->cases[width]);
        i++;
    }
}

static void restore_messages(GPtrArray *messages, const Texts *saved) {
    FOR_EACH_TEXT (message, saved) {
        g_ptr_array_add(messages, g_strdup(message));
    }
}

static void restore(Resume *resume, const char *folder) {
    if (!g_file_test(resume->path, G_FILE_TEST_EXISTS)) {
        return;
    }
    g_auto(Journal) journal = journal_read(resume->path);
    const RunRecord *saved = &journal.results->run;
    const char *difference = identity_difference(saved->identity, resume->results->run.identity);
    if (difference) {
        quit(EXIT_BAD_USAGE,
             "%s is progress from another %s. '--merge %s' reports what it holds; give another --resume "
             "folder to start again",
             resume->path, difference, folder);
    }
    for (uint32_t i = 0; i < journal.groups->len; i++) {
        restore_group(resume, journal.groups->pdata[i]);
    }
    resume->earlier_seconds = saved->seconds;
    g_autoptr(GPtrArray) incidents = failing_event_sentences(saved->events);
    restore_messages(resume->supervision->incidents, incidents);
    restore_messages(resume->supervision->notices, saved->notices);
    say(stdout, PLAIN, "Resuming from %s: %.0f%% done\n", resume->path,
        floor(100 * plan_share_done(resume->plan)));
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

static char *stem_in(const char *folder, const Plan *plan) {
    return g_strdup_printf("%s/part-%u-of-%u", folder, plan->selection->shard, plan->selection->shard_count);
}

void resume_read(const char *folder, Plan *plan, const RunResults *results) {
    g_autofree char *stem = stem_in(folder, plan);
    g_autofree char *path = g_strconcat(stem, ".jsonl", NULL);
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    restore(&(Resume){plan, results, &(Supervision){.incidents = messages, .notices = messages}, path},
            folder);
}

Resume *resume_open(const char *folder, Plan *plan, const RunResults *results, Supervision *supervision) {
    g_autofree char *stem = stem_in(folder, plan);
    Resume *resume = g_new(Resume, 1);
    *resume = (Resume){plan,
                       results,
                       supervision,
                       g_strconcat(stem, ".jsonl", NULL),
                       take_lock(folder, stem),
                       -1,
                       g_new0(bool, plan->groups->len),
                       .opened = g_get_monotonic_time()};
    restore(resume, folder);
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
