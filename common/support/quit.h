// The exit codes, and how the parent process stops on an error.
#pragma once

#include <glib.h>

typedef enum { EXIT_AS_EXPECTED, EXIT_DRIVER_FAILED, EXIT_BAD_USAGE, EXIT_NO_VERDICT } ExitCode;

// Has quit call this first, unless the usage was bad, with its message.
void before_quitting(void (*action)(void *context, const char *message), void *context);

// Prints "ulpgate: " and the message on standard error, and exits.
_Noreturn void quit(ExitCode code, const char *format, ...) G_GNUC_PRINTF(2, 3);
