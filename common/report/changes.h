// The comparison with a baseline, as text on standard output.
#pragma once

#include "common/report/json.h"

// Prints nothing for NULL.
void print_changes(const json_t *baseline);
