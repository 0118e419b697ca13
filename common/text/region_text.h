// A region as text: "anywhere", or conditions with "and" between them. Those are "expression 1", "a lane has
// |x| >= 0x1p+23", and "1 <= x <= 2", "x >= 1", "x <= -1" or "x = 0" for x, y, z and result. Bars round a
// name stand for either sign.
#pragma once

#include "common/model/region.h"
#include "common/model/subjects.h"

// It is "" for failures that have no arguments to tell them apart. Free it.
char *region_conditions(const Region *region);

// The same after "where", or "anywhere". Free it.
char *region_text(const Region *region);

// The rule is left to the caller. Returns NULL, or what is wrong. Free that.
char *region_read(const char *text, const Subjects *subjects, Region *region);
