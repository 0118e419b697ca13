// Signed errors by place in the inputs, in bounded space. An axis spans the arguments that were plotted, in
// the finest bands of which that takes only so many, and each band is a union of finer ones. So a plot
// depends on the set of its points alone, and not on the order in which they were added or merged.
#pragma once

#include <glib.h>

#include "reference/portable/format.h"

enum { PLOT_AXES = 2, CURVE_BANDS = 160, MAP_BANDS = 40, TOP_LEVEL = 1023 };
enum { NEGATIVE_SIDE, POSITIVE_SIDE, SIDES };

// The mean and the RMS are of errors up to this many ulps. They are summed as whole multiples of its
// reciprocal, since sums of doubles depend on their order.
#define MOST_SUMMED_ERROR 0x1p14

// The magnitudes on one side of zero. Both are 0 if there is none.
typedef struct {
    double least, most;
} PlotSpan;

// Its columns are the bands of the negative side, the largest first, and then those of the positive.
typedef struct {
    PlotSpan spans[SIDES];
    // These follow from the spans.
    uint32_t shift;
    uint64_t first_bands[SIDES];
    uint32_t band_counts[SIDES];
} PlotAxis;

typedef struct {
    uint8_t columns[PLOT_AXES];
    int16_t least, most; // Levels of error.
    bool failed;
} PlotCell;

typedef struct {
    uint32_t axis_count;
    PlotAxis axes[PLOT_AXES];
    GArray *cells;         // Those that hold a point, in no order.
    uint16_t *slots;       // Row by row: one more than the place in `cells`, or 0.
    uint64_t count;        // Of the errors in these sums.
    uint64_t sum, squares; // The first is signed, and the second stops at INT64_MAX.
} Plot;

typedef struct {
    double at[PLOT_AXES]; // As plot_coordinate gives them.
    double error;         // Positive for a result above the exact value.
    bool failed, counted; // The second, toward the mean and the RMS.
} PlotPoint;

// The value, with the nearest number of its format for zero and infinity, and a half for the integer 0. A
// point with a NaN is on no plot.
double plot_coordinate(Format format, uint64_t bits);

// An empty plot that spans these.
Plot *plot_new(uint32_t axis_count, const PlotAxis *axes);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

// `*plot`, `*into` and `other` may be NULL, which is an empty plot. Only the first two arguments have an
// axis.
void plot_add_points(Plot **plot, uint32_t arity, const PlotPoint *points, size_t count);
void plot_merge(Plot **into, const Plot *other);
void plot_add_cell(Plot *plot, PlotCell cell);

// Makes the axes span the other's too.
void plot_cover(Plot *plot, const PlotAxis *axes);

// At least 1.
uint32_t axis_columns(const PlotAxis *axis);

// In columns from the start of the axis, with a fraction. The value's side must have a span.
double axis_position(const PlotAxis *axis, double value);

// Or NULL.
const PlotCell *plot_cell(const Plot *plot, uint32_t column, uint32_t row);

// Levels are a 256th of an ulp apart near 0, and then 3% at most. TOP_LEVEL is 2^29 ulp and all beyond.
double error_of_level(int16_t level);

// Whether it has no error and no failure.
bool plot_is_flat(const Plot *plot);

// In ulps; NaN if they are not known.
double plot_mean(const Plot *plot);
double plot_rms(const Plot *plot);
