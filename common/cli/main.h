// The whole program, for any set of catalogs.
#pragma once

#include "common/catalog/function.h"

// `suites` ends with NULL.
int ulpgate_main(int argc, char **argv, const Function *const *const *suites);
