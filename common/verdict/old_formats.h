// Reads a file of format 1 or 2, which has a line "PATTERN,Status,FIELD,..." for each fault, as sections of
// format 3. Comments stay. The allowances for chance (`elsewhere`, and the MayFail lines that were inferred
// from other cases) are left out.
#pragma once

#include "common/verdict/sections.h"

// Adds the pattern of each line to `named`. Quits on a bad line, naming it.
GPtrArray *old_format_sections(const char *path, const char *text, Texts **named);
