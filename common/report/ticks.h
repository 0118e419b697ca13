// Round numbers for the axes of plots.
#pragma once

#include "common/model/plot.h"

typedef struct {
    double column;
    const char *label;
} Tick;

// The least of 1, 1.5, 2, 3, 4, 5, 6 and 8 times a power of ten that is no less than this positive number.
double round_number_above(double value);

// As %g with so many digits, and 1e6 for 1e+06.
const char *number_text(double value, int digits);

// An array of Tick, for arguments of this format. Labels are at least `gap` columns apart, and `letter` more
// for each of their characters. Free it.
GArray *axis_ticks(const PlotAxis *axis, Format format, double gap, double letter);
