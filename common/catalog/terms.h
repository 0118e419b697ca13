// What the spec asks of a group on a given device, under the group's build options.
#pragma once

#include <glib.h>

#include "common/run/settings.h"
#include "reference/subject.h"

// The device's newest -cl-std unless the user names one, the mode's options, then the user's. Free it.
char *group_build_options(Group group, const Settings *settings);

// The OpenCL C version that those options select, as 120 or 300.
uint32_t build_language(const Settings *settings);

bool group_has_option(Group group, const Settings *settings, const char *option);
bool group_is_unsafe_math(Group group, const Settings *settings);

// Why the device cannot use the type, or NULL.
const char *type_lacking(Type type, const Capabilities *capabilities);

// Why the device cannot run the group, or NULL. Free it.
char *group_lacking(Group group, const Settings *settings);

Rules group_rules(Group group, const Settings *settings);

// The format in which its first output is judged. It is not real for a function that is not element-wise.
Format group_result_format(Group group);

bool has_generic_pointers(const Settings *settings);

// Such as "16 ulp". Free it.
char *bound_text(Bound bound);
char *group_budget_text(Group group, const Settings *settings);

// Adds to a failure's note what its rule and bound leave unsaid.
void explain_failure(const Subject *subject, Arguments in, GString *note);
