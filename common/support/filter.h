// Runs a program from its standard input to its standard output.
#pragma once

#include <glib.h>

typedef struct {
    char **environment;
    double timeout_seconds; // 0 for none.
    void (*waiting)(void);  // Called every few milliseconds, unless it is NULL.
} FilterOptions;

// Returns the output, or NULL if the program could not be started. Sets `problem` to NULL if it exits with 0,
// or else to a text to free, which ends with its messages.
GBytes *run_filter(const char *const *words, GBytes *input, FilterOptions options, char **problem);
