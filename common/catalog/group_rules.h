// What the spec asks of a group on a given device, under the group's build options.
#pragma once

#include "common/catalog/settings.h"
#include "common/model/subjects.h"

Rules group_rules(Group group, const Settings *settings);

// The same for another function, which need not be in the catalog, in the group's type and mode.
Rules function_rules(const Function *function, Group group, const Settings *settings);

// The format in which its first output is judged. It is not real for a function that is not element-wise.
Format group_result_format(Group group);

// For reading calls and regions. They have the types, but not the rules of a run.
Subjects group_subjects(Group group);
