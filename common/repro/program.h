// The text of a reproducer.
#pragma once

#include "common/report/digest.h"
#include "common/repro/scene.h"

// Writes NAME.c, and NAME.input where the scene has too many inputs to list. False if it cannot.
bool program_write(const char *folder, const char *name, const Scene *scene, const RunResults *results,
                   const DigestFailure *failure);
