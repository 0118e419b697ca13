// Searches along one argument of a call that is wrong: for a simpler value, and for the ends of the range.
#pragma once

#include "common/explain/trials.h"

typedef struct {
    Type type;
    // Runs the call with each value in that argument's place.
    void (*try_values)(void *context, const uint64_t *values, size_t count, Showing *showings);
    void *context;
} Axis;

// The value with the fewest significant bits and the smallest exponent that is still wrong, among some of
// these sizes and signs.
uint64_t simplest_value(const Axis *axis, uint64_t wrong, Extent sizes, uint8_t signs);

typedef struct {
    Type type;
    bool has_side[2]; // Positive, then negative.
    Extent sides[2];  // The sizes at both ends are wrong.
    double share;     // Of the values that were tried between the ends, those that are wrong.
} WrongRange;

// The range round a wrong value, and its like of the other sign. Within `reach` it passes over right values.
// It takes in the first argument of `seen`, unless that is NULL.
WrongRange find_wrong_range(const Axis *axis, uint64_t wrong, const Region *seen, Extent reach);

// Of those that are settled.
double wrong_share(const Showing *showings, size_t count);

// Whether it reaches from the least of these sizes to the most, NaN apart.
bool range_spans(const WrongRange *range, Extent sizes);

// Greater for a range that says more: one that is wrong throughout, and is more than one value.
double range_weight(const WrongRange *range);

bool range_holds(const WrongRange *range, uint64_t bits);

// A value of the range for each random word.
uint64_t value_in_range(const WrongRange *range, uint64_t word);

uint64_t signed_value(Format format, bool negative, uint64_t size);

// No negative integer has size 0, and no positive one the size of the least.
Extent sizes_of_sign(Format format, bool negative);
