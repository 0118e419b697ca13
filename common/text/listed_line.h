// The cells in one line of a list of inputs, as text.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *cells; // Without quotes or the blanks round them. Empty ones at the end are left out.
    GString *text;    // Holds them.
    char separator;   // A comma, a semicolon or a tab. Blanks separate cells too.
    bool is_from_cts; // The cells are the arguments in a failure line of the Khronos CTS.
} ListedLine;

ListedLine line_new(void);
void line_clear(ListedLine *line);

// Replaces the cells with those of this text.
void line_split(ListedLine *line, const char *text, size_t length);
