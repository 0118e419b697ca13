// The options that a group's programs are built with.
#pragma once

#include "common/catalog/settings.h"

// The distributions' clang knows no later OpenCL C.
enum { NEWEST_TRANSLATED_LANGUAGE = 300 };

// The device's newest -cl-std unless the user names one, the mode's options, then the user's. Free it.
char *group_build_options(Group group, const Settings *settings);

// The OpenCL C version that those options select, as 120 or 300.
uint32_t build_language(const Settings *settings);

bool group_has_option(Group group, const Settings *settings, const char *option);
bool group_is_unsafe_math(Group group, const Settings *settings);

// In blank-separated text.
bool has_word(const char *text, const char *word);

// Whether mad may replace a * b + c.
bool group_enables_mad(Group group, const Settings *settings);
