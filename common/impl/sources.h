// The OpenCL C that the user gives: the --impl files, and the headers that they and --build-options name.
#pragma once

#include <glib.h>

#include "common/catalog/settings.h"

typedef struct {
    const GPtrArray *paths;
    const char *build_options;
    GPtrArray *texts; // For each path, with its headers. Without a path, one text: the headers of -include.
    GPtrArray *read;  // The path of every file that went into them.
} Sources;

// Quits if a file cannot be read. The result points to the arguments.
Sources sources_read(const GPtrArray *paths, const char *build_options);
void sources_free(Sources *sources);

// Sets the build options, and all of `impl` but which functions there are.
void sources_apply(const Sources *sources, Settings *settings);
