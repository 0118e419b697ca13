// The --expect files, and what they say of each case.
#pragma once

#include "common/plan/selection.h"

enum { EXPECTATIONS_FORMAT = 2 };

typedef enum {
    HEADING_FORMAT,
    HEADING_DEVICE,
    HEADING_PLATFORM,
    HEADING_LANGUAGE,
    HEADING_CAPABILITIES,
    HEADING_VIA,
    HEADING_PLAN,
    HEADING_COUNT
} Heading;
extern const char *const heading_names[HEADING_COUNT];

typedef struct {
    const char *path;
    const char *headings[HEADING_COUNT]; // In lower case, or NULL.
} ExpectationFile;

// A line of a file, whatever it holds.
typedef struct {
    uint32_t file;
    const char *whole;   // As it was written.
    const char *comment; // From its # on, or "".
    Heading heading;     // HEADING_COUNT if it is none.
    const char *pattern; // NULL if it has none.
    Expectation *said;   // Its form alone, without its values.
} FileLine;

typedef struct {
    GArray *files, *lines;
    // Private.
    GHashTable *by_case;
    const char *first_unused; // A line whose pattern matches no case.
    size_t unused;
} Expectations;

// With no path, it expects nothing. Quits on a bad file, naming the line.
Expectations *expectations_load(const GPtrArray *paths);
void expectations_free(Expectations *expectations);

// The lines that count for the case, or NULL. They stay the expectations'.
GPtrArray *expectations_lines(const Expectations *expectations, const char *case_name);

// Has the plan run the witnesses and samples, and leave out the cases to skip.
void expectations_guide(Expectations *expectations, Selection *selection);

// Quits if a file is for another device or route. Notes in the run what its device has lost of the one that
// they record.
void expectations_check_device(const Expectations *expectations, RunResults *results);

// The names of all that the device has and that some case needs, sorted. Free them.
Texts *capability_names(const DeviceRecord *device);

// Calls `visit` for each case that the pattern matches, in catalog order.
typedef void VisitCase(void *context, Group group, Width width);
void visit_matches(const char *pattern, VisitCase *visit, void *context);
