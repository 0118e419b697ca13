#include "common/support/quit.h"

#include <stdio.h>

#include "common/support/text.h"

void quit(ExitCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable_text(message, true);
    (void)fflush(NULL);
    (void)fprintf(stderr, "ulpgate: %s\n", shown);
    _Exit((int)code); // Workers die with their parent, and nothing else needs undoing.
}
