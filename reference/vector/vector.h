// Functions of whole vectors: OpenCL C, Geometric Functions, and `any` and `all` of Relational Functions.
#pragma once

#include "reference/subject.h"

extern const Definition dot_definition, cross_definition, length_definition, distance_definition,
    normalize_definition, fast_length_definition, fast_distance_definition, fast_normalize_definition;

extern const Definition any_definition, all_definition;
