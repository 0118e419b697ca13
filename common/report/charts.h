// The page's pictures of errors, as inline SVG.
#pragma once

#include "common/report/digest.h"
#include "common/report/markup.h"

// Both sum up the row's cases.
void write_histogram(Markup *markup, const DigestRow *row);
void write_plane(Markup *markup, const DigestRow *row);

void write_chart_legend(Markup *markup);
