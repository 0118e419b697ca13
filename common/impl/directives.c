#include "common/impl/directives.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

// The length of the comment or the quoted text that starts here, or 0.
static size_t enclosure_length(const char *text) {
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    const bool quoted = *text == '"' || *text == '\'';
    if (!quoted && !(text[0] == '/' && text[1] == '/')) {
        return 0;
    }
    const char *at = text + 1;
    for (; *at && *at != '\n' && !(quoted && *at == *text); at++) {
        at += *at == '\\' && at[1];
    }
    return (size_t)(at - text) + (quoted && *at == *text);
}

// Blanks replace comments and continuations, so that a line is a logical one, and offsets are the text's.
static char *without_comments(const char *text) {
    char *plain = g_strdup(text);
    for (char *at = plain; *(at += strcspn(at, "/\"'\\"));) {
        const size_t length = at[0] == '\\' && at[1] == '\n' ? 2 : enclosure_length(at);
        for (size_t i = 0; i < length; i++) {
            const bool is_space = strchr("/\\", text[at - plain]) || at[i] == '\n';
            at[i] = (char)(is_space ? ' ' : at[i]);
        }
        at += MAX(length, 1);
    }
    return plain;
}

static void clear_directive(void *directive) {
    g_free(((Directive *)directive)->name);
    g_free(((Directive *)directive)->operand);
}

GArray *directives_in(const char *text, bool *is_enclosed) {
    GArray *directives = g_array_new(FALSE, FALSE, sizeof(Directive));
    g_array_set_clear_func(directives, clear_directive);
    g_autofree char *plain = without_comments(text);
    size_t next_line = 1;
    size_t depth = 0;
    size_t outer_parts = 0;
    for (char *rest = plain; rest;) {
        char *line = strsep(&rest, "\n");
        const size_t start = (size_t)(line - plain);
        Directive found = {start, start + strlen(line), ++next_line};
        for (size_t i = found.start; i < found.end; i++) {
            found.next_line = next_line += text[i] == '\n';
        }
        outer_parts += *g_strstrip(line) && depth == 0;
        if (*line == '#') {
            const size_t length = strspn(g_strchug(++line), NAME_CHARACTERS);
            found.name = g_strndup(line, length);
            found.operand = g_strdup(g_strchug(line + length));
            g_array_append_val(directives, found);
            depth -= depth > 0 && closes_branch(&found);
            outer_parts += depth == 0 && closes_branch(&found) && opens_branch(&found);
            depth += opens_branch(&found);
        }
    }
    if (is_enclosed) {
        *is_enclosed =
            outer_parts == 1 && directives->len > 1 && opens_conditional(directive_at(directives, 0));
    }
    return directives;
}

bool opens_conditional(const Directive *directive) {
    return g_strv_contains((const char *const[]){"if", "ifdef", "ifndef", NULL}, directive->name);
}

static bool is_alternative(const Directive *directive) {
    return g_strv_contains((const char *const[]){"elif", "elifdef", "elifndef", "else", NULL},
                           directive->name);
}

bool opens_branch(const Directive *directive) {
    return opens_conditional(directive) || is_alternative(directive);
}

bool closes_branch(const Directive *directive) {
    return is_alternative(directive) || directive_is(directive, "endif");
}

char *directive_macro(const Directive *directive) {
    return g_strndup(directive->operand, strspn(directive->operand, NAME_CHARACTERS));
}

void append_line_directive(GString *source, size_t line, const char *file) {
    g_autofree char *name = g_strcanon(g_strdup(file), NAME_CHARACTERS "./- ", '_');
    g_string_append_printf(source, "\n#line %zu \"%s\"\n", line, name);
}
