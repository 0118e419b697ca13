// A plot, as members of its case.
#pragma once

#include "common/model/plot.h"
#include "common/store/members.h"

json_t *plot_json(const Plot *plot);

// NULL if the case has none, as in the files of releases before 0.3.
Plot *plot_from_json(Origin origin, const json_t *object);
