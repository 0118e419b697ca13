// What a report says of the device and the run, for the top of a page or a suite's properties.
#pragma once

#include "common/report/json.h"

// Objects of labels and texts, in the order to show them.
json_t *device_facts(const json_t *report);
json_t *run_facts(const json_t *report);
json_t *part_facts(const json_t *report); // Empty but after a merge.

// One sentence on what the verdict means.
const char *verdict_text(const json_t *report);

// The strings of an array, with the separator between them. Free it.
char *joined_text(const json_t *strings, const char *separator);
