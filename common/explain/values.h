// Searches along one argument of a call that is wrong: for a simpler value, and for the ends of the range.
#pragma once

#include "common/explain/trials.h"

typedef struct {
    Type type;
    // Runs the call with each value in that argument's place.
    void (*try_values)(void *context, const uint64_t *values, size_t count, Showing *showings);
    void *context;
} SearchAxis;

// The value with the fewest significant bits and the smallest exponent that is still wrong, among some of
// these sizes and signs.
uint64_t simplest_value(const SearchAxis *axis, uint64_t wrong, Extent sizes, uint8_t signs);

enum { OVER_ZERO, UNDER_ZERO };

typedef struct {
    Type type;
    bool has_side[2];
    Extent sides[2]; // The sizes at both ends are wrong.
    double fraction; // Of the values that were tried between the ends, those that are wrong; or NaN.
} WrongRange;

#define NO_SIZE ((Extent){1, 0})

// The range around a wrong value, and its like of the other sign. It ends before the first right value,
// except among the sizes of `reach`, where the run suggests that failures are scattered. Unless `seen` is
// NULL, it also holds the failures that the run saw of a function with one argument.
WrongRange find_wrong_range(const SearchAxis *axis, uint64_t wrong, const Region *seen, Extent reach);

// Tries zero, the ends of the type and a sample of the other values outside the range. NaNs count as above
// infinity, as they do in a region.
bool is_wrong_outside(const SearchAxis *axis, const WrongRange *range);

// Among those that are settled. NaN if fewer than two are.
double wrong_fraction(const Showing *showings, size_t count);

bool range_is_one_value(const WrongRange *range);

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
