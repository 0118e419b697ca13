// Reads TEST_ICD_FAULTS, and carries it out.
#include "tests/icd/icd.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { HELPER_SECONDS = 120 };

// What follows "key=" in the word, or NULL.
static const char *value_of(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 && word[strlen(key)] == '=' ? word + strlen(key) + 1 : NULL;
}

static long number_in(const char *word) {
    return strtol(strchr(word, '=') + 1, NULL, 0);
}

// Returns the file's size before. Appending is atomic, so all processes share one count.
static off_t append_to(const char *path, const char *text) {
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    const ssize_t written = write(file, text, strlen(text));
    const off_t size = lseek(file, 0, SEEK_CUR);
    close(file);
    return size - written;
}

static void trace(const char *event, pid_t process, const char *detail) {
    char line[1024];
    (void)snprintf(line, sizeof line, "%s %d %.900s\n", event, process, detail ? detail : "");
    if (setting("TRACE")) {
        append_to(setting("TRACE"), line);
    }
}

bool program_has(Site site, const char *text) {
    size_t size = 0;
    if (!site.program || real.clGetProgramInfo(site.program, CL_PROGRAM_SOURCE, 0, NULL, &size)) {
        return false;
    }
    char *source = calloc(size + 1, 1);
    real.clGetProgramInfo(site.program, CL_PROGRAM_SOURCE, size, source, NULL);
    const bool found = strstr(source, text) || (site.options && strstr(site.options, text));
    free(source);
    return found;
}

static bool meets(Site site, const char *word) {
    if (value_of(word, "at")) {
        return strcmp(site.place, value_of(word, "at")) == 0;
    }
    if (value_of(word, "kernel")) {
        char head[80];
        (void)snprintf(head, sizeof head, " %s(", value_of(word, "kernel"));
        return site.kernel ? strcmp(site.kernel, value_of(word, "kernel")) == 0 : program_has(site, head);
    }
    return !value_of(word, "source") || program_has(site, value_of(word, "source"));
}

// It holds the worker's files open, as a driver's compiler process would.
static void fork_helper(bool own_session) {
    const pid_t helper = fork();
    if (helper == 0) {
        if (own_session) {
            setsid();
        }
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        sleep(HELPER_SECONDS);
        _exit(0);
    }
    trace("helper", helper, NULL);
}

// Upward, with subnormals flushed.
static void spoil_rounding(void) {
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0xc040);
#else
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 0x1400000);
#endif
}

static void die_by(int signal_number) {
    (void)fputs(setting("LAST_WORDS") ? setting("LAST_WORDS") : "", stderr);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void spin(time_t seconds) {
    const time_t end = time(NULL) + seconds;
    while (time(NULL) < end) {
    }
}

static void allow_one_thread(void) {
    static _Atomic pid_t first;
    pid_t found = 0;
    if (!atomic_compare_exchange_strong(&first, &found, gettid()) && found != gettid()) {
        die_by(SIGABRT);
    }
}

static void act(const char *action, Effect *effect) {
    trace("fault", getpid(), action);
    effect->nothing |= strcmp(action, "nothing") == 0;
    effect->stall |= strcmp(action, "stall") == 0;
    effect->fail |= strcmp(action, "fail") == 0;
    effect->lose |= strcmp(action, "lose") == 0;
    effect->flip |= strcmp(action, "flip") == 0;
    if (strcmp(action, "stop") == 0) {
        (void)raise(SIGSTOP);
    } else if (value_of(action, "error")) {
        effect->error = (cl_int)number_in(action);
    } else if (value_of(action, "exit")) {
        _exit((int)number_in(action));
    } else if (value_of(action, "sleep")) {
        usleep((useconds_t)number_in(action) * 1000);
    } else if (value_of(action, "spin")) {
        spin((time_t)number_in(action));
    } else if (value_of(action, "signal-parent")) {
        kill(getppid(), (int)number_in(action));
    } else if (strcmp(action, "segv") == 0 || strcmp(action, "abort") == 0 || strcmp(action, "kill") == 0) {
        die_by(*action == 's' ? SIGSEGV : *action == 'a' ? SIGABRT : SIGKILL);
    } else if (strcmp(action, "fork") == 0 || strcmp(action, "daemon") == 0) {
        fork_helper(*action == 'd');
    } else if (strcmp(action, "one-thread") == 0) {
        allow_one_thread();
    } else if (strcmp(action, "round") == 0) {
        spoil_rounding();
    }
    while (strcmp(action, "hang") == 0) {
        pause();
    }
}

static void consider(Site site, char *fault, size_t number, Effect *effect) {
    char *rest = NULL;
    const char *action = strtok_r(fault, " ", &rest);
    long after = 0;
    long times = -1;
    long every = 1;
    for (const char *word = NULL; (word = strtok_r(NULL, " ", &rest));) {
        if (!meets(site, word)) {
            return;
        }
        after = value_of(word, "after") ? number_in(word) : after;
        times = value_of(word, "times") ? number_in(word) : times;
        every = value_of(word, "every") ? number_in(word) : every;
    }
    char counter[32];
    (void)snprintf(counter, sizeof counter, "test-icd-count-%zu", number);
    const long turn = after > 0 || times >= 0 || every > 1 ? append_to(counter, ".") - after : 0;
    if (action && turn >= 0 && turn % every == 0 && (times < 0 || turn / every < times)) {
        act(action, effect);
    }
}

Effect strike(Site site) {
    Effect effect = {0};
    trace(site.place, getpid(), site.kernel ? site.kernel : site.options);
    char *faults = strdup(setting("FAULTS") ? setting("FAULTS") : "");
    char *rest = faults;
    for (size_t number = 0; rest; number++) {
        consider(site, strsep(&rest, ";"), number, &effect);
    }
    free(faults);
    return effect;
}
