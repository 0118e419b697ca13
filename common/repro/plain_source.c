#include "common/repro/plain_source.h"

#include "common/device/source.h"
#include "common/support/preprocessor.h"

// Macros leave parentheses twice round an expression. With a comma in it, the inner pair has a meaning.
static char *without_doubled_parentheses(const char *text) {
    g_autoptr(GRegex) doubled =
        g_regex_new("(?<!__attribute__)\\((\\((?:[^(),]|(\\((?:[^()]|(?2))*+\\)))*+\\))\\)", 0, 0, NULL);
    char *plain = g_strdup(text);
    for (size_t length = SIZE_MAX; strlen(plain) < length;) {
        length = strlen(plain);
        g_autofree char *before = plain;
        plain = g_regex_replace(doubled, before, -1, 0, "\\1", 0, NULL);
    }
    return plain;
}

// A line for each statement and brace, indented.
static void append_laid_out(GString *source, const char *text) {
    int braces = 0, parentheses = 0;
    for (const char *at = text + strspn(text, " \n"); *at; at += strspn(at, " \n")) {
        const char *end = at;
        g_string_append_printf(source, "%*s", 4 * (braces - (*at == '}')), "");
        for (bool ended = false; *end && *end != '\n' && !ended; end++) {
            parentheses += (*end == '(') - (*end == ')');
            braces += (*end == '{') - (*end == '}');
            const bool closes_block =
                *end == '}' && !strchr(";,", end[1]) && !g_str_has_prefix(end, "} else");
            ended = parentheses == 0 && (*end == ';' || *end == '{' || closes_block);
        }
        g_string_append_printf(source, "%.*s\n", (int)(end - at), at);
        at = end;
    }
}

char *job_plain_source(const Job *job) {
    g_autofree char *whole = job_source(job);
    GString *source = source_preamble(job);
    g_autofree char *problem = NULL;
    g_autofree char *expanded = preprocess(whole + source->len, "-P", &problem);
    if (!problem) {
        g_autofree char *plain = without_doubled_parentheses(expanded);
        append_laid_out(source, plain);
    } else {
        g_string_append(source, whole + source->len);
    }
    return g_string_free(source, FALSE);
}
