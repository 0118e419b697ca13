// The exit codes, and how the parent process stops on an error.
#pragma once

#include <glib.h>

typedef enum { EXIT_AS_EXPECTED, EXIT_DRIVER_FAILED, EXIT_BAD_USAGE, EXIT_NO_VERDICT } ExitCode;

// Prints "ulpgate: " and the message on standard error, and exits.
_Noreturn void quit(ExitCode code, const char *format, ...) G_GNUC_PRINTF(2, 3);
