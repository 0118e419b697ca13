// The tables of the prng catalog.
#pragma once

#include "common/catalog/function.h"

extern Suite prng_suite;
