#include "common/impl/preprocessor_options.h"

static void take_option(PreprocessorOptions *options, char letter, const char *operand) {
    g_autofree char *unquoted = g_shell_unquote(operand, NULL);
    const char *plain = unquoted ? unquoted : operand;
    if (letter == 'I') {
        g_ptr_array_add(options->folders, g_strdup(plain));
    } else if (letter == 'i') {
        g_string_append_printf(options->includes, "#include \"%s\"\n", plain);
    } else if (letter == 'U') {
        g_string_append_printf(options->macros, "#undef %s\n", plain);
    } else {
        const char *equals = strchr(plain, '=');
        g_string_append_printf(options->macros, "#define %.*s %s\n", (int)strcspn(plain, "="), plain,
                               equals ? equals + 1 : "1");
    }
}

PreprocessorOptions preprocessor_options_in(const char *build_options) {
    PreprocessorOptions options = {g_ptr_array_new_with_free_func(g_free), g_string_new(NULL),
                                   g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    g_autoptr(GRegex) regex =
        g_regex_new("(?:^|\\s)-(include|[IDU])\\s*((?:\"[^\"]*+\"|\\S)++)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    for (g_regex_match(regex, build_options, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *operand = g_match_info_fetch(match, 2);
        take_option(&options, *name, operand);
        if (*name == 'i') {
            int start = 0;
            const int from = copied;
            g_match_info_fetch_pos(match, 0, &start, &copied);
            g_string_append_len(options.other_options, build_options + from, start - from);
            g_string_append_printf(options.include_options, "-include %s ", operand);
        }
    }
    g_string_append(options.other_options, build_options + copied);
    return options;
}

void preprocessor_options_clear(PreprocessorOptions *options) {
    g_ptr_array_unref(options->folders);
    g_string_free(options->macros, TRUE);
    g_string_free(options->includes, TRUE);
    g_string_free(options->include_options, TRUE);
    g_string_free(options->other_options, TRUE);
}
