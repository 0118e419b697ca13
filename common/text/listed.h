// Inputs and ranges that the user wrote, read as the argument types of each function that is run.
#pragma once

#include <glib.h>

#include "reference/subject.h"

enum { MAX_LISTED_FILE_BYTES = 256 << 20 };

#define NO_INPUTS_PROBLEM "holds no inputs"

typedef struct {
    char *text;
    const char *origin; // A file's name, or an option's.
    bool is_file;
    bool is_stored; // ulpgate may have written it for a kindred type, so values are read as value_parse does.
    const char *function; // Whose lines to take from a file of --failures, or NULL for all.
} Listing;

// Whether --failures wrote it, so that each function and type has its own lines.
bool listing_names_cases(const Listing *listing);

// Appends an Arguments for each line of values. A file may start with a title and a header. Returns NULL, or
// what is wrong and where. Free that.
char *listing_read(const Listing *listing, const Subject *subject, GArray *inputs);

// Reads NAME=LEAST:MOST, where NAME is x, y, z or n or a position from 1, and either end may be left out.
// Returns NULL, or what is wrong. Free that.
char *range_read(const char *text, const Subject *subject, Range ranges[MAX_ARGUMENTS]);
