// A group's budget as the reports give it.
#pragma once

#include "common/catalog/settings.h"

// Free it.
char *group_budget_text(Group group, const Settings *settings);
