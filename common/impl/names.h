// The impl_* names in a user's source, after preprocessing. The driver decides the conditionals, since they
// may test any macro of its own, and the host's cpp expands the macros.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A name that is defined, or used, in the preprocessed text.
typedef struct {
    char *name, *file;
    size_t line;
    bool is_function; // Otherwise it may be a variable or a macro.
} Mention;

bool has_conditionals(const char *source);

// The source with an empty kernel for each branch, which is built only if the branch is taken. Free it.
char *source_with_branch_kernels(const char *source);

// An array of Mention. `kernel_names` are those that the driver built of source_with_branch_kernels, between
// semicolons; NULL takes every branch. `macros` is text to put first. Quits if cpp fails.
GArray *impl_mentions(const char *path, const char *source, const char *macros, const char *kernel_names);
