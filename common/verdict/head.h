// The [ulpgate] section: the file's format, and the device that it is for.
#pragma once

#include "common/model/results.h"
#include "common/verdict/sections.h"

#define EXPECTATIONS_FORMAT 3

typedef enum {
    HEAD_FORMAT,
    HEAD_DEVICE,
    HEAD_PLATFORM,
    HEAD_LANGUAGE,
    HEAD_CAPABILITIES,
    HEAD_VIA,
    HEAD_KEYS
} HeadKey;
extern const char *const head_key_names[HEAD_KEYS];

typedef struct {
    const char *values[HEAD_KEYS]; // In lower case, or NULL.
} Head;

// Quits on a key or a format that this release does not know.
Head head_read(const Section *section);

// Quits if the file is for another device or route. Adds an event if the device has lost what the file
// records.
void head_check_device(const Head *head, const char *path, RunResults *results);

// Makes the section describe the run's device. The user may have put globs for the device, the platform and
// the route, so those stay.
void head_update(Section *section, const RunResults *results);
