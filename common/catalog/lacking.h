// What a device must have to run a group.
#pragma once

#include "common/catalog/settings.h"

// Why the device cannot use the type, or NULL.
const char *type_lacking(Type type, const Capabilities *capabilities);

// Why the device cannot run the group, or NULL. Free it.
char *group_lacking(Group group, const Settings *settings);

// The same for another function, which need not be in the catalog, in the group's type and mode.
char *function_lacking(const Function *function, Group group, const Settings *settings);

bool has_generic_pointers(const Settings *settings);
