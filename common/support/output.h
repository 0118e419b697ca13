// Files that a run writes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The path is a name of standard output, which from now on carries that file alone. What is printed to stdout
// goes to standard error.
void reserve_standard_output(const char *path);

// A device, a pipe or standard output: it is written in place, and must not be removed.
bool is_stream(const char *path);

// Quits if the path could not be written, so that a long run is not lost at its end. NULL is fine.
void require_writable(const char *path);

// Replaces the file whole or not at all. Returns NULL, or why it could not. Free that.
char *replace_file(const char *path, const char *contents, size_t size);

// The same, and a device or a pipe is written in place. Says why on standard error if it cannot.
bool write_output(const char *path, const char *contents, size_t size);
