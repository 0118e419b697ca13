// The user's --impl file.
#pragma once

#include "common/run/child.h"

// Reads it, and notes the functions that it seems to define. Quits on an unknown impl_* name.
void impl_read(const char *path, Impl *impl);

// Has the driver confirm them, their signatures and the user's build options. Quits if it does not.
void impl_confirm(Child *child, Shared *shared, double timeout_seconds);

// The scalar and vector functions that it defines, separated by blanks. Free it.
char *impl_names(const Settings *settings);
