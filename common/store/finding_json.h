// Calls and cells, to and from JSON. Reading quits on a member that is missing or wrong.
#pragma once

#include "common/model/cells.h"
#include "common/store/members.h"

json_t *finding_json(const Finding *finding);
Finding finding_from_json(Origin origin, const json_t *object);

// A cell or a fault, with its example. Reading appends to the array, which may be NULL.
json_t *cell_json(const Cell *cell);
void cell_from_json(Origin origin, const json_t *object, GArray **cells);
