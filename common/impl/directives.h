// The preprocessor directives in OpenCL C text. Nothing here evaluates a condition: only the driver can.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    size_t start, end; // In the text, with its comments and continued lines, and without its line break.
    size_t next_line;  // The number of the line after it.
    char *name;        // As "ifdef".
    char *operand;     // Without comments, or blanks at its ends.
} Directive;

// An array of Directive. Sets `is_enclosed`, unless it is NULL, to whether one conditional with a single
// branch holds all of the text but its comments.
GArray *directives_in(const char *text, bool *is_enclosed);

static inline const Directive *directive_at(const GArray *directives, uint32_t i) {
    return &g_array_index(directives, Directive, i);
}

static inline bool directive_is(const Directive *directive, const char *name) {
    return g_str_equal(directive->name, name);
}

// #if and #elif and the like, #else, and #endif.
bool opens_conditional(const Directive *directive);
bool opens_branch(const Directive *directive);
bool closes_branch(const Directive *directive);

// The name that the operand starts with. Free it.
char *directive_macro(const Directive *directive);

// Appends a #line, on a line of its own.
void append_line_directive(GString *source, size_t line, const char *file);
