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
    // Round all of an argument or of what is assigned. With a comma in them, they have a meaning.
    {"(= |(?<!__attribute__)\\(|, )\\(" NO_CAST "((?:[^(),;]|" BALANCED ")*+)\\)(?=[;,)])", "\\1\\2"},
    // Round an atom or a call, unless they belong to a call, a cast, a statement or an attribute.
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
    for (size_t length = SIZE_MAX; strlen(plain) < length;) {
        length = strlen(plain);
        for (size_t i = 0; i < G_N_ELEMENTS(tidyings); i++) {
            g_autoptr(GRegex) pattern = g_regex_new(tidyings[i][0], G_REGEX_RAW, 0, NULL);
            g_autofree char *before = plain;
            plain = g_regex_replace(pattern, before, -1, 0, tidyings[i][1], 0, NULL);
        }
    }
    return plain;
}

// A line for each statement and brace, indented.
static void append_laid_out(GString *source, const char *text) {
    int braces = 0, lists = 0, parentheses = 0;
    for (const char *at = text + strspn(text, " \n"); *at; at += strspn(at, " \n")) {
        const char *end = at;
        g_string_append_printf(source, "%*s", 4 * (braces - (*at == '}')), "");
        for (bool ended = false; *end && *end != '\n' && !ended; end++) {
            const bool opens_list = *end == '{' && end - at > 1 && end[-2] == '=';
            const bool in_list = lists > 0 || opens_list;
            parentheses += (*end == '(') - (*end == ')');
            *(in_list ? &lists : &braces) += (*end == '{') - (*end == '}');
            ended = parentheses == 0 && !in_list &&
                    (*end == ';' || *end == '{' || (*end == '}' && !g_str_has_prefix(end, "} else")));
        }
        g_string_append_printf(source, "%.*s\n", (int)(end - at), at);
        at = end;
    }
}

// A search asks for one text many times in a row.
static const char *expanded(const char *text) {
    static _Thread_local const char *last_text, *last_result;
    if (!last_text || !g_str_equal(text, last_text)) {
        g_autofree char *problem = NULL;
        g_autofree char *raw = preprocess(text, "-P", &problem);
        g_autofree char *plain = problem ? NULL : tidied(raw);
        g_autoptr(GString) result = g_string_new(problem ? text : NULL);
        append_laid_out(result, problem ? "" : plain);
        last_text = kept_text(text);
        last_result = kept_text(result->str);
    }
    return last_result;
}

char *plain_source(Group group, const Settings *settings, const char *text) {
    GString *source = g_string_append(source_preamble(&(Job){group, .settings = settings}), expanded(text));
    if (!g_regex_match_simple("\\bhalf\\d*\\b", source->str, G_REGEX_RAW, 0)) {
        g_string_replace(source, HALF_PRAGMA, "", 1);
    }
    if (!strstr(source->str, "double")) {
        g_string_replace(source, DOUBLE_PRAGMA, "", 1);
    }
    return g_string_free(source, FALSE);
}
