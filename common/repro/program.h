// The text of a reproducer.
#pragma once

#include "common/device/reproducer.h"
#include "common/report/digest.h"

// Writes NAME.c, and NAME.input where the reproducer has too many inputs to list. False if it cannot.
bool program_write(const char *folder, const char *name, const Reproducer *reproducer,
                   const RunResults *results, const DigestFailure *failure);
