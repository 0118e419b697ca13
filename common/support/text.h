// Text from users and drivers.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Valid UTF-8 in which no character can steer a terminal or break XML. Free it.
char *printable_text(const char *text, bool keep_line_breaks);

// A user's text file as UTF-8 with \n line ends and no byte-order mark. Quits if it cannot be read or is
// larger than the limit. Free it.
char *read_text_file(const char *path, size_t limit_bytes);
