// What is known of the device and the run, for the top of a page or a suite's properties.
#pragma once

#include "common/model/results.h"

// Each adds pairs of a label and a text, in the order to show them. There are no parts but after a merge.
void add_device_facts(Texts **facts, const RunResults *results);
void add_run_facts(Texts **facts, const RunResults *results);
void add_part_facts(Texts **facts, const RunResults *results);

// One sentence on what the verdict means.
const char *verdict_text(const RunResults *results);
