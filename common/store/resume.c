#include "common/store/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/run/halts.h"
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
    EventLog *log;
    char *path;
    int lock, journal;         // The journal is -1 while it must be written afresh.
    bool *unsaved;             // By group.
    size_t bytes, fresh_bytes; // The journal's size now, and when it was last written afresh.
    int64_t opened, next_save;
    bool has_earlier_run;
    double earlier_seconds;
    bool is_behind; // The last save failed.
    bool
        is_complete; // Only the last save may say so: before that, some groups' changes may not be noted yet.
};

// Events go first, so that no work is kept without an event that it caused. The run's line goes last, since
// it may say that all the work is done.
static void append_state(const Resume *resume, GString *lines, bool whole) {
    for (uint32_t i = 0; i < resume->log->events->len; i++) {
        LoggedEvent *logged = event_log_at(resume->log, i);
        if (whole || !logged->is_saved) {
            journal_append_event(lines, resume->log, i);
        }
        logged->is_saved = true;
    }
    for (uint32_t i = 0; i < resume->plan->groups->len; i++) {
        const PlannedGroup *planned = resume->plan->groups->pdata[i];
        if (whole ? planned->next > 0 || planned->ordinals == 0 : resume->unsaved[i]) {
            journal_append_group(lines, &resume->results->run, resume->plan, planned);
        }
        resume->unsaved[i] = false;
    }
    const RunRecord state = {.seconds = resume->earlier_seconds + seconds_since(resume->opened),
                             .complete = resume->is_complete,
                             .notices = resume->log->notices};
    journal_append_state(lines, &state);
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
void resume_save(Resume *resume) {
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

static bool is_in_plan(const PlannedGroup *planned, Task task) {
    return task.ordinal < planned->ordinals &&
           !(task.widths & ~(planned->widths & planned_segment(planned, task.ordinal)->widths));
}

static void restore_group(const Resume *resume, const SavedGroup *saved) {
    const Origin origin = {resume->path, "a line"};
    require_member(origin, saved->number < resume->plan->groups->len, "group");
    PlannedGroup *planned = resume->plan->groups->pdata[saved->number];
    planned->next = saved->next;
    require_member(origin, planned->next <= planned->ordinals, "next");
    for (uint32_t i = 0; i < saved->unfinished->len; i++) {
        const Task task = g_array_index(saved->unfinished, Task, i);
        require_member(origin, task.ordinal < planned->next && task.widths && is_in_plan(planned, task),
                       "unfinished");
        g_array_append_val(planned->unfinished, task);
    }
    uint32_t i = 0;
    FOR_EACH_WIDTH (width, planned->widths) {
        restore_case((Origin){resume->path, case_name(planned->group, width).text},
                     i < saved->cases->len ? saved->cases->pdata[i] : NULL, planned->cases[width]);
        i++;
    }
    for (i = 0; i < saved->halts->len; i++) {
        const SavedHalt halt = g_array_index(saved->halts, SavedHalt, i);
        require_member(origin,
                       halt.width < WIDTH_COUNT && is_in_plan(planned, (Task){halt.at.ordinal, 0}) &&
                           (planned->widths & ONLY(halt.width)),
                       "halts");
        add_halt(planned->cases[halt.width], halt.at);
    }
}

static void restore_events(const Resume *resume, const Journal *journal) {
    const GPtrArray *events = journal->results->run.events;
    for (uint32_t i = 0; i < events->len; i++) {
        const Event *saved = events->pdata[i];
        Event *event = event_log_add(resume->log, saved->kind, saved->text)->event;
        texts_extend(&event->cases, saved->cases);
        event->traced_to = saved->traced_to;
    }
    const Origin origin = {resume->path, "an event"};
    for (uint32_t i = 0; i < journal->candidates->len; i++) {
        const SavedCandidate saved = g_array_index(journal->candidates, SavedCandidate, i);
        require_member(origin, saved.group < resume->plan->groups->len, "candidates");
        const Assignment job = {resume->plan->groups->pdata[saved.group], saved.task, saved.is_shared};
        require_member(origin, is_in_plan(job.planned, job.task), "candidates");
        g_array_append_val(event_log_at(resume->log, saved.event)->candidates, job);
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
    restore_events(resume, &journal);
    texts_extend(&resume->log->notices, saved->notices);
    resume->has_earlier_run = true;
}

void resume_announce(const Resume *resume) {
    if (resume->has_earlier_run) {
        say(stdout, PLAIN, "Resuming from %s: %.0f%% done\n", resume->path,
            floor(100 * plan_share_done(resume->plan)));
    }
}

// A record lock works over NFS, is not inherited by workers, and ends with the process.
static int take_lock(const char *folder, const char *base_name) {
    g_autofree char *path = g_strconcat(base_name, ".lock", NULL);
    const int lock =
        g_mkdir_with_parents(folder, 0777) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0) {
        quit(EXIT_BAD_USAGE, "cannot keep progress in '%s': %s", folder, g_strerror(errno));
    }
    // A run that has just been killed may still be on its way out.
    int tries = 0;
    while (lockf(lock, F_TLOCK, 0) != 0) {
        if (++tries == LOCK_TRIES) {
            quit(EXIT_BAD_USAGE, "cannot lock %s: %s", path,
                 errno == EAGAIN || errno == EACCES ? "another run is using it" : g_strerror(errno));
        }
        g_usleep(G_USEC_PER_SEC / 20);
    }
    return lock;
}

static char *base_name_in(const char *folder, const Plan *plan) {
    return g_strdup_printf("%s/part-%u-of-%u", folder, plan->selection->shard, plan->selection->shard_count);
}

void resume_read(const char *folder, Plan *plan, const RunResults *results) {
    g_autofree char *base_name = base_name_in(folder, plan);
    g_autofree char *path = g_strconcat(base_name, ".jsonl", NULL);
    g_auto(EventLog) log = event_log_new();
    Resume resume = {plan, results, &log, path};
    restore(&resume, folder);
    resume_announce(&resume);
}

Resume *resume_open(const char *folder, Plan *plan, const RunResults *results, EventLog *log) {
    g_autofree char *base_name = base_name_in(folder, plan);
    Resume *resume = g_new(Resume, 1);
    *resume = (Resume){plan,
                       results,
                       log,
                       g_strconcat(base_name, ".jsonl", NULL),
                       take_lock(folder, base_name),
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

void resume_note_group(Resume *resume, const PlannedGroup *changed) {
    resume->unsaved[changed->number] = true;
}

void resume_save_if_due(Resume *resume) {
    if (g_get_monotonic_time() >= resume->next_save) {
        resume_save(resume);
    }
}

void resume_close(Resume *resume, bool has_harness_error) {
    resume->is_complete = plan_is_complete(resume->plan) && !has_harness_error;
    resume_save(resume);
    close_journal(resume);
    close(resume->lock);
    g_free(resume->path);
    g_free(resume->unsaved);
    g_free(resume);
}
