// Which of quick's cases level smoke runs: each function and type, for the fewest builds.
#pragma once

#include "common/catalog/catalog.h"

uint32_t smoke_widths(Group group, uint32_t quick_widths);
