// Keeps the summary's lines short enough to read.
#pragma once

#include <stdint.h>

// What follows a heading that is already on the line: a colon and the text, wrapped, and then the replay
// command unless that is NULL. The command is never wrapped, so that it can be pasted. Free the result.
char *account_after(const char *heading, const char *text, const char *command);

uint32_t count_lines(const char *text);
