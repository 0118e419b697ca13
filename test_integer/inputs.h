// The input mixes of the integer built-ins.
#pragma once

#include "common/inputs/family.h"

extern const Share rotate_inputs[];
