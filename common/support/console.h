// Writing to a terminal or a pipe.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { PLAIN, GOOD, BAD, DOUBTFUL, STRONG } Tone;

// One that takes escape codes.
bool is_terminal(FILE *stream);

// Coloured on a terminal, unless NO_COLOR is set. Control characters in the text are replaced.
void say(FILE *stream, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

// To standard output, up to the first empty line.
void print_indented(const char *text);

// Such as "16.8M". Free it.
char *short_count(double count);
