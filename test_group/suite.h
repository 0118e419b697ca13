// The catalog of work-group and sub-group functions.
#pragma once

#include "common/catalog/function.h"

extern Suite group_suite;
