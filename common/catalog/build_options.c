#include "common/catalog/build_options.h"

// The last blank-separated word of the text that starts with the prefix, or NULL.
static const char *last_word_from(const char *text, const char *prefix, bool whole) {
    const char *last = NULL;
    for (const char *at = strstr(text, prefix); at; at = strstr(at + 1, prefix)) {
        const char after = at[strlen(prefix)];
        if ((at == text || g_ascii_isspace(at[-1])) && (!whole || after == '\0' || g_ascii_isspace(after))) {
            last = at;
        }
    }
    return last;
}

bool has_word(const char *text, const char *word) {
    return last_word_from(text, word, true) != NULL;
}

static const char *users_language(const Settings *settings) {
    const char *option = last_word_from(settings->build_options, "-cl-std=CL", false);
    return option ? option + strlen("-cl-std=CL") : NULL;
}

uint32_t build_language(const Settings *settings) {
    const char *named = users_language(settings);
    const uint32_t newest = settings->device.capabilities.language;
    return named && g_ascii_isdigit(*named) ? (uint32_t)lround(g_ascii_strtod(named, NULL) * 100)
           : settings->route == VIA_SPIRV   ? MIN(newest, NEWEST_TRANSLATED_LANGUAGE)
                                            : newest;
}

char *group_build_options(Group group, const Settings *settings) {
    const uint32_t language = build_language(settings);
    g_autofree char *standard = users_language(settings) || language < 200
                                    ? g_strdup("")
                                    : g_strdup_printf("-cl-std=CL%u.%u", language / 100, language / 10 % 10);
    return g_strstrip(g_strjoin(" ", standard, mode_options(group.mode), settings->build_options, NULL));
}

bool group_has_option(Group group, const Settings *settings, const char *option) {
    return has_word(mode_options(group.mode), option) || has_word(settings->build_options, option);
}

bool group_is_unsafe_math(Group group, const Settings *settings) {
    return group_has_option(group, settings, "-cl-fast-relaxed-math") ||
           group_has_option(group, settings, "-cl-unsafe-math-optimizations");
}

bool group_enables_mad(Group group, const Settings *settings) {
    return group_is_unsafe_math(group, settings) || group_has_option(group, settings, "-cl-mad-enable");
}
