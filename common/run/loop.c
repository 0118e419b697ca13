#include "common/run/loop.h"

#include "common/run/replies.h"
#include "common/support/clock.h"

enum { CHILD_COUNT = PROBE_WORKER + 1 };

#define STATUS_SECONDS 0.05

typedef struct {
    Supervisor *supervisor;
    SharedFile shared;
    Observer observer;
    int64_t started;
    Child *first; // It becomes worker 0, when that is first wanted.
    Child children[CHILD_COUNT];
    const char *stop_reason; // Why the observer wants the run to end, or NULL.
} Loop;

static void start_worker(Loop *loop, const Action *action) {
    Child *child = &loop->children[action->worker];
    if (action->worker == 0 && loop->first->pid) {
        *child = *loop->first;
        loop->first->pid = 0;
        child_keep_runners(child, action->runner_count);
    } else {
        child->first_runner = action->first_runner;
        child->runner_count = action->runner_count;
        child_start(child, loop->shared);
    }
}

static void carry_out(Loop *loop, const Action *action) {
    const Observer *observer = &loop->observer;
    switch (action->kind) {
    case ACTION_START_WORKER:
        start_worker(loop, action);
        break;
    case ACTION_SEND_JOB:
        child_send(&loop->children[action->worker], action->runner, &(Order){ORDER_RUN, action->job});
        break;
    case ACTION_STOP_WORKER:
        child_stop(&loop->children[action->worker]);
        break;
    case ACTION_SAVE_EVENTS:
        observer->events_changed(observer->context);
        break;
    case ACTION_NOTE_GROUP:
        if (!observer->group_changed(observer->context, action->assignment.planned)) {
            loop->stop_reason = "stopped at the first failure";
        }
        break;
    }
}

static bool is_finished(const Loop *loop) {
    return supervisor_state(loop->supervisor) == SUPERVISOR_FINISHED;
}

static void tell(Loop *loop, Message message) {
    if (is_finished(loop)) {
        return;
    }
    message.now = seconds_since(loop->started);
    const GArray *actions = supervisor_step(loop->supervisor, &message);
    for (uint32_t i = 0; i < actions->len; i++) {
        carry_out(loop, &g_array_index(actions, Action, i));
    }
}

static void tell_statuses(Loop *loop) {
    tell(loop, (Message){MESSAGE_TIME});
    for (size_t i = 0; i < CHILD_COUNT; i++) {
        if (loop->children[i].pid) {
            tell(loop, (Message){MESSAGE_STATUS, .worker = i, .status = child_status(&loop->children[i])});
        }
    }
}

static void tell_what_is_heard(Loop *loop) {
    const Heard heard = children_listen(loop->children, CHILD_COUNT);
    if (heard.kind == HEARD_LOSS) {
        tell(loop, (Message){MESSAGE_LOSS, .worker = heard.child, .loss = heard.loss});
    } else if (heard.kind == HEARD_REPLY) {
        tell(loop, (Message){MESSAGE_REPLY, .worker = heard.child, .runner = heard.runner,
                             .reply = heard.reply, .body = heard.body, .size = heard.size,
                             .longest_launch_seconds = heard.longest_launch_seconds});
    }
}

RunEnd supervise(Plan *plan, EventLog *log, RunLimits limits, Child *first, Observer observer) {
    g_autoptr(Supervisor) supervisor = supervisor_new(plan, log, limits);
    g_autofree Loop *loop = g_new(Loop, 1);
    *loop = (Loop){supervisor, plan->shared, observer, g_get_monotonic_time(), first};
    int64_t last_statuses = 0;
    while (!is_finished(loop)) {
        const char *stop_reason = *observer.interrupted ? "interrupted" : loop->stop_reason;
        if (stop_reason) {
            tell(loop, (Message){MESSAGE_STOP, .body = stop_reason});
        } else if (seconds_since(last_statuses) >= STATUS_SECONDS) {
            tell_statuses(loop);
            observer.time_passed(observer.context);
            last_statuses = g_get_monotonic_time();
        } else {
            tell_what_is_heard(loop);
        }
    }
    child_stop(first);
    return supervisor_end(supervisor);
}
