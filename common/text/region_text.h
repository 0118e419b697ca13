// A region as text: "anywhere", or "where" and conditions with "and" between them. Those are "expression 1",
// "a lane has |x| >= 0x1p+23", and one of "1 <= x <= 2", "x >= 1", "x <= -1" and "x = 0" for each of x, y, z
// and result. Bars round a name stand for either sign.
#pragma once

#include "common/catalog/catalog.h"
#include "common/model/region.h"

// Free it.
char *region_text(const Region *region);

bool is_region_text(const char *text);

// For the group's types. The rule is left to the caller. Returns NULL, or what is wrong. Free that.
char *region_read(const char *text, Group group, Region *region);
