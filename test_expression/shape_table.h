// The shapes, as the text of expressions with placeholders such as $cmp and $k.
#pragma once

#include <glib.h>

#include "reference/types.h"

typedef struct {
    uint32_t types; // For $T.
    const char *text;
    const char *variables; // Where not "$T x, y, z".
} Shape;

// Each ends with {0}. A branch, a loop or a barrier gets only the second.
extern const Shape plain_shapes[], divisible_shapes[];

// What the placeholder with this name may stand for. The most telling come first. Free it.
GPtrArray *placeholder_choices(const char *name, Type type);
