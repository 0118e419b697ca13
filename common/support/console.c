#include "common/support/console.h"

#include <unistd.h>

#include "common/support/text.h"

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void say(FILE *stream, Tone tone, const char *format, ...) {
    static const char *const codes[] = {[GOOD] = "32", [BAD] = "1;31", [DOUBTFUL] = "33", [STRONG] = "1"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown = printable_text(text, true);
    const char *no_colour = g_getenv("NO_COLOR");
    if (tone != PLAIN && !(no_colour && *no_colour) && is_terminal(stream)) {
        (void)fprintf(stream, "\033[%sm%s\033[0m", codes[tone], shown);
    } else {
        (void)fputs(shown, stream);
    }
}

void print_indented(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        say(stdout, PLAIN, "  %s\n", *line);
    }
}

char *short_count(double count) {
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P"};
    size_t step = 0;
    for (; count >= 999.5 && step + 1 < G_N_ELEMENTS(suffixes); step++) {
        count /= 1000;
    }
    return g_strdup_printf("%.3g%s", count, suffixes[step]);
}
