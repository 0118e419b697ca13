// The parts of a picture in inline SVG, and the histogram of errors.
#pragma once

#include "common/report/markup.h"
#include "common/report/table_lines.h"

// The caller closes it.
void open_chart(Markup *markup, const char *class, const char *view_box, const char *description);
void write_path(Markup *markup, const char *class, const char *path);

// Centred for the class NULL; the others are "start" and "end".
void write_label(Markup *markup, const char *class, double x, double y, const char *text);

// Sums up the line's cases.
void write_histogram(Markup *markup, const TableLine *line);
