#include "common/opencl/link.h"

#include <errno.h>
#include <fenv.h>
#include <sys/socket.h>

static _Thread_local struct {
    int socket;
    Shared *shared;
    Activity *activity;
} own;

void link_open(int socket, Shared *shared, Activity *activity) {
    own.socket = socket;
    own.shared = shared;
    own.activity = activity;
}

Shared *link_shared(void) {
    return own.shared;
}

void link_reply(ReplyKind kind, const void *body, size_t size) {
    const struct {
        ReplyKind kind;
        uint32_t size;
    } head = {kind, (uint32_t)size};
    _Static_assert(sizeof head == offsetof(Reply, text), "a reply starts so");
    struct iovec parts[] = {{(void *)&head, sizeof head}, {(void *)body, size}};
    while (sendmsg(own.socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) < 0) {
        if (errno != EINTR) {
            _Exit(0); // The parent has gone.
        }
    }
}

void link_reply_text(ReplyKind kind, const char *text) {
    link_reply(kind, text, MIN(strlen(text), MAX_MESSAGE_TEXT - 1));
}

void link_reply_bytes(const uint8_t *bytes, size_t count) {
    for (size_t sent = 0, size = 0; sent < count; sent += size) {
        size = MIN(count - sent, MAX_MESSAGE_TEXT - 1);
        link_reply(sent + size < count ? REPLY_PART : REPLY_DONE, bytes + sent, size);
    }
}

void link_abandon(ReplyKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    link_reply_text(kind, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    _Exit(1);
}

void link_count_build(void) {
    own.activity->builds++;
}

Phase link_enter(Phase phase) {
    const int64_t now = g_get_monotonic_time();
    const Phase left = own.activity->phase;
    if (left == PHASE_LAUNCHING) {
        own.activity->longest_launch = MAX(own.activity->longest_launch, now - own.activity->since);
    }
    own.activity->since = now;
    own.activity->phase = phase;
    own.activity->is_empty_launch = false;
    if (phase == PHASE_IDLE) {
        fesetenv(FE_DFL_ENV);
    }
    return left;
}

void link_enter_empty_launch(void) {
    link_enter(PHASE_LAUNCHING);
    own.activity->is_empty_launch = true;
}

bool link_is_probing(void) {
    return own.activity == &own.shared->activities[PROBING_RUNNER];
}

const char *phase_text(Phase phase) {
    static const char *const texts[] = {[PHASE_IDLE] = "between calls",
                                        [PHASE_STARTING] = "while starting",
                                        [PHASE_BUILDING] = "in a build",
                                        [PHASE_LAUNCHING] = "in a launch"};
    return texts[phase];
}
