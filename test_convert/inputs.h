// Inputs that are aimed at a conversion's destination.
#pragma once

#include "common/catalog/function.h"

extern const WeightedFamily conversion_inputs[], copy_inputs[], loaded_half_inputs[];

// For Function.add_specials: the destination's limits and first ties, with their neighbours in the source.
void add_conversion_specials(const Subject *subject, ValueList *list);
