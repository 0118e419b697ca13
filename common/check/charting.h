// Puts sampled and failing results in the tallies' histograms and plots.
#pragma once

#include "common/check/block.h"

typedef struct {
    Tally *tallies;
    GArray *points[ALL_WIDTHS + 1]; // By set of widths, so that those with the same results are plotted once.
} Charting;

// A result in the current block. An integer is on no chart.
typedef struct {
    size_t lane;
    const Truths *truths;
    double error; // Its size in ulps.
    bool failed, sampled;
} Charted;

void chart_result(Charting *charting, const Block *block, uint32_t widths, const Charted *result);

// Plots the points, and frees them.
void finish_charts(Charting *charting, const Subject *subject);
