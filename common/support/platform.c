#include "common/support/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

int memory_file_new(const char *label) {
    return memfd_create(label, MFD_CLOEXEC);
}

void memory_file_discard(int file, uint64_t offset, size_t size) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
}

bool pipe_new(int ends[2]) {
    return pipe2(ends, O_CLOEXEC) == 0;
}

bool socket_pair_new(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
}

// The end of input is an event, and O_ASYNC sends the file's owner a chosen signal for each.
void kill_group_when_pipe_closes(int read_end, pid_t group) {
    fcntl(read_end, F_SETOWN, -group);
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}

void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static char **first_environment;

void remember_environment(void) {
    first_environment = g_get_environ();
}

void exec_self(char **arguments) {
    if (first_environment) {
        environ = first_environment;
    }
    execv("/proc/self/exe", arguments);
}

const char *invoked_name(void) {
    return program_invocation_name;
}

const char *signal_abbreviation(int signal_number) {
    const char *name = sigabbrev_np(signal_number);
    return name ? name : "RT";
}

uint32_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

// The sum of its page faults and its resident pages, since some sandboxes count only the second.
int64_t memory_use_of(pid_t process) {
    enum { MINOR_FAULTS = 8, MAJOR_FAULTS = 10, RESIDENT_PAGES = 22 }; // Fields of proc(5), after the name.
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)process);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !strrchr(text, ')')) {
        return -1;
    }
    g_auto(GStrv) fields = g_strsplit(strrchr(text, ')'), " ", -1);
    if (g_strv_length(fields) <= RESIDENT_PAGES) {
        return -1;
    }
    return g_ascii_strtoll(fields[MINOR_FAULTS], NULL, 10) + g_ascii_strtoll(fields[MAJOR_FAULTS], NULL, 10) +
           g_ascii_strtoll(fields[RESIDENT_PAGES], NULL, 10);
}

void stop_threads_preempting(void) {
    if (sched_getscheduler(0) != SCHED_OTHER) { // The user has chosen a policy.
        return;
    }
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    if (!threads) {
        return;
    }
    for (const char *name = g_dir_read_name(threads); name; name = g_dir_read_name(threads)) {
        sched_setscheduler((pid_t)g_ascii_strtoll(name, NULL, 10), SCHED_BATCH, &(struct sched_param){0});
    }
}

void release_free_memory(void) {
    malloc_trim(0);
}

const char *library_holding(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fname : NULL;
}

// The program itself and the kernel's vDSO have no path.
static int add_library(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    if (strchr(library->dlpi_name, '/')) {
        g_ptr_array_add(paths, g_strdup(library->dlpi_name));
    }
    return 0;
}

void add_loaded_libraries(GPtrArray *paths) {
    dl_iterate_phdr(add_library, paths);
}

void add_library_search_paths(GPtrArray *paths) {
    g_ptr_array_add(paths, g_strdup("/etc/ld.so.cache"));
    const char *const variables[] = {"LD_LIBRARY_PATH", "LD_PRELOAD"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *list = g_getenv(variables[i]);
        g_auto(GStrv) entries = g_strsplit(list ? list : "", ":", -1);
        for (char **entry = entries; *entry; entry++) {
            g_ptr_array_add(paths, g_strdup(*entry));
        }
    }
}

bool matches_extended_glob(const char *pattern, const char *name) {
    return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}
