// The --expect files. What a line says of its cases is an entry, a JSON object that each of them carries into
// the report as "expectation": its status, source, rules with their ceilings, and witnesses.
#pragma once

#include "common/report/json.h"
#include "common/run/selection.h"

enum { EXPECTATIONS_FORMAT = 1 };

typedef struct Expectations Expectations;

// With no path, it expects nothing. Quits on a bad file, naming the line.
Expectations *expectations_load(const GPtrArray *paths);
void expectations_free(Expectations *expectations);

bool expectations_are_given(const Expectations *expectations);

// NULL if no line lists the case.
json_t *expectations_entry(const Expectations *expectations, const char *case_name);

// Has the plan run the witnesses and leave out the cases to skip.
void expectations_guide(Expectations *expectations, Selection *selection);

// Adds to the run's messages whatever the report's device lacks of the one that the files record.
void expectations_check_device(const Expectations *expectations, json_t *report);

// The names of all that the report's device has and that some case needs, sorted. Free it.
GPtrArray *capability_names(const json_t *device);

// The status that lists a case halted in this way, or NULL.
const char *status_for_halt(const char *halted);
