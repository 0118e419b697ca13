// A function's errors by place in its inputs, as inline SVG: signed against one argument, or a map of two.
#pragma once

#include "common/model/plot.h"
#include "common/report/markup.h"
#include "reference/types.h"

typedef struct {
    const Plot *plot;
    const Plot *baseline; // With the same axes, or NULL.
    Type types[PLOT_AXES];
    double budget;          // In ulps; NaN where it is not one number.
    const PlotPoint *worst; // Within the axes, or NULL.
} Drawing;

void write_plot(Markup *markup, const Drawing *drawing);
