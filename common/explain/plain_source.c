#include "common/explain/plain_source.h"

#include "common/opencl/source.h"
#include "common/support/preprocessor.h"

#define SCALAR "(?:u?(?:char|short|int|long)|half|float|double|size_t|bool)"
#define NO_CAST "(?!" SCALAR "\\d*\\))"
#define BALANCED "(\\((?:[^()]|(?-1))*+\\))"
// A name or a number, with any index or lane.
#define ATOM "(?:[\\w.]|(?<=[0-9a-f]p)[-+]|\\[[^][]*\\])++"

// Each takes away parentheses or casts that macros leave, and that change nothing.
static const char *const tidyings[][2] = {
    // Around all of an argument or of what is assigned. With a comma in them, they have a meaning.
    {"(= |(?<!__attribute__)\\(|, )\\(" NO_CAST "((?:[^(),;]|" BALANCED ")*+)\\)(?=[;,)])", "\\1\\2"},
    // Around an atom or a call, unless they belong to a call, a cast, a statement or an attribute.
    {"(?<![\\w\\])]|if |for |while |switch |__\\()\\(" NO_CAST "(" ATOM BALANCED "?)\\)", "\\1"},
    {"(\\(" SCALAR "\\))\\(" NO_CAST "(-?" ATOM ")\\)", "\\1\\2"},
    // A cast to the type that a value has already.
    {"(\\(" SCALAR "\\))\\(\\1(-?" ATOM "|" BALANCED ")\\)", "\\1\\2"},
    {"\\(float\\)(-?(?:NAN|INFINITY|0x[0-9a-f.]+p[-+]\\d+f))", "\\1"},
    {"\\(double\\)(-?0x[0-9a-f.]+p[-+]\\d+)\\b", "\\1"},
    {"\\(int\\)(\\d{1,9})U\\b", "\\1"},
    {"\\(uint\\)(\\d+U)\\b", "\\1"},
    {"\\(ulong\\)(\\d+UL)\\b", "\\1"},
    {"\\b(\\w+\\[\\w+\\]) = \\1 \\^ (" ATOM ");", "\\1 ^= \\2;"}};

static char *tidied(const char *text) {
    char *plain = g_strdup(text);
    size_t length = SIZE_MAX;
    while (strlen(plain) < length) { // One tidying may make room for another.
        length = strlen(plain);
        for (size_t i = 0; i < G_N_ELEMENTS(tidyings); i++) {
            g_autoptr(GRegex) pattern = g_regex_new(tidyings[i][0], G_REGEX_RAW, 0, NULL);
            g_autofree char *before = plain;
            plain = g_regex_replace(pattern, before, -1, 0, tidyings[i][1], 0, NULL);
        }
    }
    return plain;
}

// How deep the text so far has gone into each kind of bracket.
typedef struct {
    int blocks, lists, parentheses; // A list is the braces of an initialiser.
} Depth;

// A line ends after a statement or a block's brace.
static const char *end_of_line(const char *start, Depth *depth) {
    const char *end = start + strcspn(start, "\n");
    for (const char *at = start; at < end; at++) {
        const bool opens_list = *at == '{' && at - start > 1 && at[-2] == '=';
        const int brace = (*at == '{') - (*at == '}');
        depth->parentheses += (*at == '(') - (*at == ')');
        if (depth->lists > 0 || opens_list) {
            depth->lists += brace;
            continue;
        }
        depth->blocks += brace;
        if (depth->parentheses == 0 && (*at == ';' || brace != 0) && !g_str_has_prefix(at, "} else")) {
            return at + 1;
        }
    }
    return end;
}

// The preprocessor leaves each macro on one line. This breaks and indents them.
static void append_laid_out(GString *source, const char *text) {
    Depth depth = {0};
    const char *line = text + strspn(text, " \n");
    while (*line) {
        const int indent = 4 * (depth.blocks - (*line == '}'));
        const char *end = end_of_line(line, &depth);
        g_string_append_printf(source, "%*s%.*s\n", indent, "", (int)(end - line), line);
        line = end + strspn(end, " \n");
    }
}

// Without a preprocessor on the host, the text as it is. Free it.
static char *expanded(const char *text) {
    g_autofree char *problem = NULL;
    g_autofree char *raw = preprocess(text, "-P", &problem);
    if (problem) {
        return g_strdup(text);
    }
    g_autofree char *plain = tidied(raw);
    GString *result = g_string_new(NULL);
    append_laid_out(result, plain);
    return g_string_free(result, FALSE);
}

// A search asks for one text many times in a row, and the preprocessor is a process. The result lasts until
// the thread's next call.
static const char *expanded_once(const char *text) {
    static GPrivate last_text = G_PRIVATE_INIT(g_free), last_result = G_PRIVATE_INIT(g_free);
    if (g_strcmp0(text, g_private_get(&last_text)) != 0) {
        g_private_replace(&last_text, g_strdup(text));
        g_private_replace(&last_result, expanded(text));
    }
    return g_private_get(&last_result);
}

char *plain_source(Group group, const Settings *settings, const char *text) {
    GString *source =
        g_string_append(source_preamble(&(Job){group, .settings = settings}), expanded_once(text));
    if (!g_regex_match_simple("\\bhalf\\d*\\b", source->str, G_REGEX_RAW, 0)) {
        g_string_replace(source, HALF_PRAGMA, "", 1);
    }
    if (!strstr(source->str, "double")) {
        g_string_replace(source, DOUBLE_PRAGMA, "", 1);
    }
    return g_string_free(source, FALSE);
}
