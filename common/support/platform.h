// Every call that is particular to Linux or glibc. A port replaces platform.c; all else is C11 and POSIX.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Files. The descriptors close on exec, and a failure sets errno.

// A file that has no name and lives in memory, or -1.
int memory_file_new(const char *label);

// Frees the memory of these bytes, which then read as zeros.
void memory_file_discard(int file, uint64_t offset, size_t size);

bool pipe_new(int ends[2]);

// Two connected sockets that keep messages whole.
bool socket_pair_new(int ends[2]);

// Processes. These three may be called between fork and exec.

// Has the kernel kill a process group when the pipe's write end closes, however its holder ends. Some process
// must keep the read end open.
void kill_group_when_pipe_closes(int read_end, pid_t group);

void die_with_parent(void);

// Keeps a copy for exec_self. Loaders and drivers may change theirs, as by cutting a list at its first colon.
void remember_environment(void);

// Runs this program again, even if its file has since been replaced. It returns only if that fails.
void exec_self(char **arguments);

// As the user typed it.
const char *invoked_name(void);

// "SEGV" and the like, or "RT" for a real-time signal.
const char *signal_abbreviation(int signal_number);

// The processor and memory.

// How many cores this process may run on.
uint32_t usable_cores(void);

// A number that changes whenever the process touches memory for the first time, or -1 if it cannot be told.
int64_t memory_use_of(pid_t process);

// From now on, a thread of this process that wakes does not take the core from one that is running. Later
// threads inherit this.
void stop_threads_preempting(void);

// Gives the system what the heaps of all threads have free.
void release_free_memory(void);

// Shared libraries.

// The path of the one that holds this address, or NULL.
const char *library_holding(const void *address);

// Appends the path of each that is loaded. The array must free them.
void add_loaded_libraries(GPtrArray *paths);

// Appends the paths of the files and folders that decide which library a name stands for, likewise.
void add_library_search_paths(GPtrArray *paths);

// Text.

// Whether the name matches a shell's pattern, in which @(a|b) stands for either.
bool matches_extended_glob(const char *pattern, const char *name);
