// Which functions the user's --impl files define.
#pragma once

#include "common/plan/selection.h"
#include "common/run/child.h"

// For --list, which has no driver: notes the functions in every branch of every conditional. Quits if a file
// has none.
void impl_guess(Settings *settings);

// Notes those that the driver sees, in each mode that the selection may use. Quits if the driver refuses a
// file, a signature or the user's build options, or if a name is unknown.
void impl_confirm(Child *child, SharedFile shared, const Selection *selection, double timeout_seconds);

// A line for each file, with the scalar and vector functions that it defines.
void impl_print(const Impl *impl);
