// The special values of an argument, whose cross product every level runs.
#pragma once

#include "reference/subject.h"

enum { MAX_LISTED_VALUES = 320 };

typedef struct {
    uint64_t count;
    bool every_pattern; // Value i is then the pattern i, and `bits` is unused.
    uint64_t bits[MAX_LISTED_VALUES];
} ValueList;

// Skips a value that is there already.
void value_list_add(ValueList *list, Format format, uint64_t bits);

// The most telling come first. `is_count` marks a number of bits, such as a rotation or a field's width.
ValueList special_values(const Subject *subject, size_t position, bool is_count);

// For the int of ldexp: the special values, and every exponent that can give a finite result other than 0.
// For half alone, where they fit the list.
ValueList telling_exponents(const Subject *subject, size_t position);
