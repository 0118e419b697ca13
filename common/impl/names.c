#include "common/impl/names.h"

#include <stdio.h>

#include "common/impl/directives.h"
#include "common/support/preprocessor.h"
#include "common/support/quit.h"
#include "common/support/text.h"

#define BRANCH_KERNEL "ug_%u"

// In cpp's output: a line marker (groups 1 and 2), the name of a macro (3), any other directive or quoted
// text, or a name (4). That may have parentheses and a semicolon after it (5), or just the opening one (7).
#define MENTION_PATTERN                                                                         \
    "^# (\\d+) \"(.*)\".*|^#define (impl_\\w*).*|^#.*|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'\\\\?.'|" \
    "\\b(impl_\\w*+)(?=\\s*+((\\((?:[^()]++|(?6))*+\\))\\s*;)|\\s*+(\\()|)"

enum { MARKER_LINE = 1, MARKER_FILE, MACRO, NAME, DECLARATION, PARENTHESIS = 7 };

bool has_conditionals(const char *source) {
    g_autoptr(GArray) directives = directives_in(source, NULL);
    bool found = false;
    for (uint32_t i = 0; i < directives->len; i++) {
        found = found || opens_branch(directive_at(directives, i));
    }
    return found;
}

char *source_with_branch_kernels(const char *source) {
    g_autoptr(GArray) directives = directives_in(source, NULL);
    GString *marked = g_string_new(NULL);
    g_autoptr(GString) kernels = g_string_new(NULL);
    size_t copied = 0;
    for (uint32_t i = 0; i < directives->len; i++) {
        const Directive *directive = directive_at(directives, i);
        if (opens_branch(directive)) {
            g_string_append_len(marked, source + copied, (gssize)(directive->end - copied));
            copied = directive->end;
            g_string_append_printf(marked, "\n#define ULPGATE_TAKEN_%u", i);
            g_string_append_printf(
                kernels, "#ifdef ULPGATE_TAKEN_%u\nkernel void " BRANCH_KERNEL "(void) {}\n#endif\n", i, i);
        }
    }
    g_string_append_printf(marked, "%s\n\n%s", source + copied, kernels->str);
    return g_string_free(marked, FALSE);
}

// The source has built, so the driver found it, among its own or by a setting of its own.
static void tell_of_unread_header(const char *operand) {
    g_autofree char *name = printable_text(operand, false);
    (void)fprintf(stderr,
                  "ulpgate: only the driver finds %s, so no function in it is tested; to have it read, "
                  "give its folder with --build-options=-IFOLDER\n",
                  name);
}

// Leaves the code and the macros of the branches that are taken, each on its own line as before. Free it.
static char *taken_text(const char *source, const char *kernel_names) {
    g_autoptr(GArray) directives = directives_in(source, NULL);
    g_auto(GStrv) kernels = g_strsplit(kernel_names ? kernel_names : "", ";", -1);
    g_autoptr(GString) taken = g_string_new("y"); // A y or an n for each open branch.
    char *text = g_strdup(source);
    size_t done = 0;
    for (uint32_t i = 0; i < directives->len; i++) {
        const Directive *directive = directive_at(directives, i);
        const bool is_live = taken->str[taken->len - 1] == 'y';
        const bool is_kept =
            is_live && (directive_is(directive, "define") || directive_is(directive, "undef") ||
                        directive_is(directive, "line") || strstr(directive->operand, "_macro"));
        if (!is_kept) {
            for (size_t k = is_live ? directive->start : done; k < directive->end; k++) {
                text[k] = text[k] == '\n' ? '\n' : ' ';
            }
        }
        if (is_live && kernel_names && directive_is(directive, "include")) {
            tell_of_unread_header(directive->operand);
        }
        done = directive->end;
        g_string_truncate(taken, taken->len - (closes_branch(directive) && taken->len > 1));
        if (opens_branch(directive)) {
            g_autofree char *kernel = g_strdup_printf(BRANCH_KERNEL, i);
            const bool is_taken =
                kernel_names ? g_strv_contains((const char *const *)kernels, kernel)
                             : taken->str[taken->len - 1] == 'y' && !g_str_equal(directive->operand, "0");
            g_string_append_c(taken, is_taken ? 'y' : 'n');
        }
    }
    return text;
}

static void clear_mention(void *mention) {
    g_free(((Mention *)mention)->name);
    g_free(((Mention *)mention)->file);
}

static bool has_group(const GMatchInfo *match, int group) {
    int start = -1;
    return g_match_info_fetch_pos(match, group, &start, NULL) && start >= 0;
}

// A declaration defines nothing, and a header may declare functions that are elsewhere.
static GArray *mentions_in(const char *expanded) {
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    g_array_set_clear_func(mentions, clear_mention);
    g_autoptr(GRegex) regex = g_regex_new(MENTION_PATTERN, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *file = NULL;
    size_t line = 0;
    int counted = 0;
    for (g_regex_match_full(regex, expanded, -1, 0, 0, &match, &error); g_match_info_matches(match);
         g_match_info_next(match, &error)) {
        int start = 0;
        for (g_match_info_fetch_pos(match, 0, &start, NULL); counted < start; counted++) {
            line += expanded[counted] == '\n';
        }
        if (has_group(match, MARKER_LINE)) {
            line = g_ascii_strtoull(expanded + start + 1, NULL, 10) - 1;
            g_free(file);
            file = g_match_info_fetch(match, MARKER_FILE);
        } else if (has_group(match, MACRO) || (has_group(match, NAME) && !has_group(match, DECLARATION))) {
            const Mention mention = {g_match_info_fetch(match, has_group(match, MACRO) ? MACRO : NAME),
                                     g_strdup(file), line, has_group(match, PARENTHESIS)};
            g_array_append_val(mentions, mention);
        }
    }
    if (error) {
        quit(EXIT_NO_VERDICT, "cannot search %s for its functions: %s", file, error->message);
    }
    return mentions;
}

GArray *impl_mentions(const char *path, const char *source, const char *macros, const char *kernel_names) {
    g_autofree char *taken = taken_text(source, kernel_names);
    g_autoptr(GString) text = g_string_new(macros);
    append_line_directive(text, 1, path);
    g_string_append(text, taken);
    g_autofree char *problem = NULL;
    g_autofree char *expanded = preprocess(text->str, "-dD", &problem);
    if (!expanded) {
        quit(EXIT_NO_VERDICT, "--impl needs the C preprocessor, cpp: %s", problem);
    }
    // Branches that exclude each other need not make sense together.
    if (problem && kernel_names) {
        quit(EXIT_BAD_USAGE, "cpp cannot read %s:\n%s", path, g_strchomp(problem));
    }
    return mentions_in(expanded);
}
