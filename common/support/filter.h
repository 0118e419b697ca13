// Runs a program from its standard input to its standard output. The program, and all that it starts, ends
// with the call or with the calling process.
#pragma once

#include <glib.h>
#include <stdint.h>

enum { MOST_FILTER_OUTPUT_BYTES = 64 << 20 }; // Of its output, and apart from that of its messages.

typedef struct {
    char **environment;     // NULL for the caller's.
    double timeout_seconds; // 0 for none.
    int64_t started;        // When the timeout began, by g_get_monotonic_time.
    void (*waiting)(void);  // Called every few milliseconds, unless it is NULL.
} FilterOptions;

// Returns the output, or NULL if the program could not be started. Sets `problem` to NULL if it exits with 0,
// or else to a text to free, which ends with its messages.
GBytes *run_filter(const char *const *words, GBytes *input, FilterOptions options, char **problem);
