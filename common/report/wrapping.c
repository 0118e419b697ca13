#include "common/report/wrapping.h"

#include <glib.h>

enum { MOST_COLUMNS = 120 };

#define NEW_LINE "\n    "

char *account_after(const char *heading, const char *text, const char *command) {
    GString *account = g_string_new(":");
    size_t column = strlen(heading) + account->len;
    // Lines break only after punctuation outside brackets, so that "0 < |x| < 1" and "f(x, y)" stay whole.
    g_auto(GStrv) clauses = g_regex_split_simple("(?<=[,:;]) (?![^(]*\\))", text, G_REGEX_RAW, 0);
    for (char **clause = clauses; *clause; clause++) {
        if (column + 1 + strlen(*clause) > MOST_COLUMNS) {
            g_string_append(account, NEW_LINE);
            column = strlen(NEW_LINE) - 1;
        }
        g_string_append_printf(account, " %s", *clause);
        column += 1 + strlen(*clause);
    }
    if (command) {
        g_string_append_printf(account, NEW_LINE " Replay: %s", command);
    }
    return g_string_free(g_string_append_c(account, '\n'), FALSE);
}

uint32_t count_lines(const char *text) {
    uint32_t count = 0;
    for (const char *at = text; *at; at++) {
        count += *at == '\n';
    }
    return count;
}
