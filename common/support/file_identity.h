// Whether two names are of one file, under any link or spelling.
#pragma once

#include <stdbool.h>

// The same text for every path to one file, whether or not that exists yet. NULL for a terminal, /dev/null
// and the like, which hold nothing to lose. Free it.
char *file_identity(const char *path);

// The same of an open file, or NULL.
char *open_file_identity(int file);

bool is_same_file(const char *one, const char *other);
