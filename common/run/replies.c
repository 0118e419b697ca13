#include "common/run/replies.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "common/support/quit.h"

enum { POLL_MILLISECONDS = 50 };

// From now on, its sockets are read until they are empty.
static void note_end(Child *child) {
    if (!child->has_ended) {
        child->has_ended = true;
        memset(child->is_readable, true, sizeof child->is_readable);
    }
}

// False if the socket has none.
static bool receive_packet(Child *child, size_t runner, Reply *packet) {
    ssize_t size = 0;
    do { // A worker that dies with orders unread resets the socket, ahead of what it last said.
        size = recv(child->sockets[runner], packet, sizeof *packet, MSG_DONTWAIT);
    } while (size < 0 && (errno == EINTR || errno == ECONNRESET));
    if (size == 0) {
        note_end(child);
    }
    // One packet for each poll, so that a busy runner keeps no other waiting.
    child->is_readable[runner] = size > 0 && child->has_ended;
    return size > 0;
}

// False unless a whole reply has come.
static bool receive_reply(Child *child, size_t runner, Heard *heard) {
    Reply packet;
    while (child->is_readable[runner] && receive_packet(child, runner, &packet)) {
        if (!child->parts[runner]) {
            child->parts[runner] = g_byte_array_new();
        }
        g_byte_array_append(child->parts[runner], (const uint8_t *)packet.text,
                            MIN(packet.size, sizeof packet.text));
        if (packet.kind != REPLY_PART) {
            g_clear_pointer(&child->body, g_byte_array_unref);
            child->body = g_byte_array_append(g_steal_pointer(&child->parts[runner]), (const uint8_t *)"", 1);
            *heard = (Heard){HEARD_REPLY, .runner = runner, .reply = packet.kind,
                             .body = (char *)child->body->data, .size = child->body->len - 1};
            heard->longest_launch_seconds =
                (double)child_activity(child, runner)->longest_launch / G_USEC_PER_SEC;
            return true;
        }
    }
    return false;
}

static Heard lose_to_error(Child *child, const Heard *error) {
    const Phase phase = child_activity(child, error->runner)->phase;
    const Heard heard = {HEARD_LOSS, .loss = loss_by_error(error->body, phase, child->last_words)};
    child_stop(child);
    return heard;
}

// What the last poll found, without waiting.
static Heard hear(Child *child) {
    const bool had_ended = child->has_ended;
    Heard heard = {HEARD_NOTHING};
    for (size_t runner = 0; runner < child->runner_count; runner++) {
        if (receive_reply(child, runner, &heard)) {
            return heard.reply == REPLY_DRIVER_ERROR ? lose_to_error(child, &heard) : heard;
        }
    }
    // If the end was found in this pass, the earlier sockets have yet to be emptied.
    if (had_ended) {
        heard = (Heard){HEARD_LOSS, .loss = child_reap(child)};
    }
    return heard;
}

static void poll_children(Child *children, size_t count) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    for (const Child *child = children; child < children + count; child++) {
        if (child->pid) {
            const int output = child->has_closed_output ? -1 : child->output; // Or poll would never wait.
            g_array_append_vals(files, &(struct pollfd){output, POLLIN, 0}, 1);
            for (size_t i = 0; i < child->runner_count; i++) {
                g_array_append_vals(files, &(struct pollfd){child->sockets[i], POLLIN, 0}, 1);
            }
        }
    }
    const struct pollfd *file = (struct pollfd *)(void *)files->data;
    poll((struct pollfd *)file, files->len, POLL_MILLISECONDS);
    for (Child *child = children; child < children + count; child++) {
        if (!child->pid) {
            continue;
        }
        if (file++->revents) {
            child_pass_on_output(child);
        }
        for (size_t i = 0; i < child->runner_count; i++) {
            child->is_readable[i] |= file++->revents != 0;
        }
        if (child_has_exited(child)) {
            note_end(child);
        }
    }
}

Heard children_listen(Child *children, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Heard heard = children[i].pid ? hear(&children[i]) : (Heard){HEARD_NOTHING};
        if (heard.kind != HEARD_NOTHING) {
            heard.child = i;
            return heard;
        }
    }
    poll_children(children, count);
    return (Heard){HEARD_NOTHING};
}

static bool is_cut_short(WaitLimits limits) {
    return (limits.deadline && g_get_monotonic_time() > limits.deadline) ||
           (limits.interrupted && *limits.interrupted);
}

static bool is_too_quiet(const WorkerStatus *status, double seconds) {
    return seconds > 0 && is_waiting_for_launches(status) && !status->is_stopped &&
           status->quiet_seconds > allowed_quiet_seconds(status, status->call_seconds, seconds);
}

Heard child_await(Child *child, WaitLimits limits) {
    while (!is_cut_short(limits)) {
        const Heard heard = children_listen(child, 1);
        if (heard.kind == HEARD_LOSS || (heard.kind == HEARD_REPLY && heard.reply != REPLY_NOTICE)) {
            return heard;
        }
        if (g_get_monotonic_time() - child->last_look < POLL_MILLISECONDS * G_TIME_SPAN_MILLISECOND) {
            continue;
        }
        const WorkerStatus status = child_status(child);
        if (is_overdue(&status, limits.timeout_seconds)) {
            child_stop(child);
            return (Heard){HEARD_LOSS, .loss = loss_by_hang(&status, limits.timeout_seconds)};
        }
        if (is_too_quiet(&status, limits.quiet_seconds)) {
            return (Heard){HEARD_QUIET, .loss = loss_by_hang(&status, 0)};
        }
    }
    return (Heard){HEARD_NOTHING};
}

Heard child_require_reply(Child *child, double timeout_seconds) {
    const Heard heard = child_await(child, (WaitLimits){timeout_seconds});
    if (heard.kind == HEARD_LOSS) {
        quit(is_drivers_fault(heard.loss) ? EXIT_DRIVER_FAILED : EXIT_NO_VERDICT, "%s", heard.loss.reason);
    }
    if (heard.reply == REPLY_HARNESS_ERROR) {
        quit(EXIT_NO_VERDICT, "%s", heard.body);
    }
    return heard;
}
