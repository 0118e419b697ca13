#include "common/support/quit.h"

#include <stdio.h>

#include "common/support/text.h"

static struct {
    void (*action)(void *context, const char *message);
    void *context;
} last;

void before_quitting(void (*action)(void *context, const char *message), void *context) {
    last.action = action;
    last.context = context;
}

void quit(ExitCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable_text(message, true);
    if (last.context && code != EXIT_BAD_USAGE) {
        last.action(g_steal_pointer(&last.context), shown);
    }
    (void)fflush(NULL);
    (void)fprintf(stderr, "ulpgate: %s\n", shown);
    _Exit((int)code); // Workers die with their parent, and nothing else needs undoing.
}
