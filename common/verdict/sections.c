#include "common/verdict/sections.h"

#include "common/support/quit.h"

typedef enum { BLANK_LINE, COMMENT_LINE, NAME_LINE, KEY_LINE } LineKind;

static LineKind kind_of(const char *line) {
    g_autofree char *bare = g_strstrip(g_strdup(line));
    if (!*bare) {
        return BLANK_LINE;
    }
    if (*bare == '#') {
        return COMMENT_LINE;
    }
    if (*bare != '[') {
        return KEY_LINE;
    }
    // A pattern of format 2 may start with a bracket too.
    return g_regex_match_simple("^\\[[^]]*\\]\\s*(#|$)", bare, G_REGEX_RAW, 0) ? NAME_LINE : KEY_LINE;
}

static void free_section(void *data) {
    Section *section = data;
    g_free(section->before);
    g_free(section->text);
    g_free(section->name);
    g_free(section->source);
    g_free(section);
}

GPtrArray *sections_new(void) {
    return g_ptr_array_new_with_free_func(free_section);
}

Section *sections_add(GPtrArray *sections, const char *before, const char *text, const char *name,
                      const char *source) {
    Section *section = g_new(Section, 1);
    *section = (Section){g_strdup(before), g_strdup(text), g_strdup(name), g_strdup(source)};
    g_ptr_array_add(sections, section);
    return section;
}

// The first line from `from` on that is a name or a key, or the end.
static size_t next_statement(char *const *lines, size_t from) {
    while (lines[from] && (kind_of(lines[from]) == BLANK_LINE || kind_of(lines[from]) == COMMENT_LINE)) {
        from++;
    }
    return from;
}

bool has_sections(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *first = lines[next_statement(lines, 0)];
    return first && kind_of(first) == NAME_LINE;
}

// Without the blank lines at either end. Free it.
static char *lines_between(char *const *lines, size_t first, size_t end) {
    while (first < end && kind_of(lines[first]) == BLANK_LINE) {
        first++;
    }
    while (end > first && kind_of(lines[end - 1]) == BLANK_LINE) {
        end--;
    }
    GString *text = g_string_new(NULL);
    for (size_t i = first; i < end; i++) {
        g_string_append_printf(text, "%s\n", lines[i]);
    }
    return g_string_free(text, FALSE);
}

// The line after a section. Comments straight under its last key are its own, unless they run on into the
// next [name], and so are that section's.
static size_t end_of_section(char *const *lines, size_t name) {
    size_t end = name + 1;
    size_t next = next_statement(lines, end);
    while (lines[next] && kind_of(lines[next]) == KEY_LINE) {
        end = next + 1;
        next = next_statement(lines, end);
    }
    size_t comments_end = end;
    while (comments_end < next && kind_of(lines[comments_end]) == COMMENT_LINE) {
        comments_end++;
    }
    const bool touch_next_name = lines[next] && comments_end == next;
    return touch_next_name ? end : comments_end;
}

GPtrArray *sections_split(const char *path, const char *text) {
    GPtrArray *sections = sections_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t done = 0;
    size_t name_line = next_statement(lines, done);
    while (lines[name_line]) {
        size_t start = name_line;
        while (start > done && kind_of(lines[start - 1]) == COMMENT_LINE) {
            start--;
        }
        const size_t end = end_of_section(lines, name_line);
        g_autofree char *before = lines_between(lines, done, start);
        g_autofree char *own = lines_between(lines, start, end);
        g_autofree char *source = g_strdup_printf("%s:%zu", path, name_line + 1);
        const char *opening = strchr(lines[name_line], '[') + 1;
        g_autofree char *name = g_strndup(opening, strcspn(opening, "]"));
        if (!g_hash_table_add(names, sections_add(sections, before, own, name, source)->name)) {
            quit(EXIT_BAD_USAGE, "%s: [%.80s] is there twice; give each entry its own name", source, name);
        }
        done = end;
        name_line = next_statement(lines, done);
    }
    g_autofree char *rest = lines_between(lines, done, name_line);
    if (*rest) {
        sections_add(sections, rest, "", "", path);
    }
    return sections;
}

static void append_paragraph(GString *text, const char *paragraph) {
    if (*paragraph) {
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", paragraph);
    }
}

char *sections_text(const GPtrArray *sections) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        append_paragraph(text, section->before);
        append_paragraph(text, section->text);
    }
    return g_string_free(text, FALSE);
}

// NULL for a line that is no key. Free it.
static char *key_of(const char *line) {
    return kind_of(line) == KEY_LINE ? g_strstrip(g_strndup(line, strcspn(line, "="))) : NULL;
}

// GLib would let the second of two equal keys replace the first, and would ignore a key with brackets as one
// for another language. Either would change what an entry lists, in silence.
static void require_plain_keys(const Section *section) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(section->text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *key = key_of(*line);
        if (key && (!strchr(*line, '=') || strchr(key, '['))) {
            quit(EXIT_BAD_USAGE,
                 "%s: [%.80s] has '%.60s', which is not a # comment, or KEY=VALUE with a plain key",
                 section->source, section->name, *line);
        }
        if (key && !g_hash_table_add(seen, g_strdup(key))) {
            quit(EXIT_BAD_USAGE, "%s: [%.80s] gives '%.60s' twice", section->source, section->name, key);
        }
    }
}

GKeyFile *section_keys(const Section *section) {
    require_plain_keys(section);
    GKeyFile *keys = g_key_file_new();
    g_autoptr(GError) error = NULL;
    // GLib takes no comment after a name.
    g_autoptr(GRegex) after_name =
        g_regex_new("^(\\s*\\[[^]\\n]*\\]).*", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = g_regex_replace(after_name, section->text, -1, 0, "\\1", 0, NULL);
    if (!g_key_file_load_from_data(keys, text, strlen(text), G_KEY_FILE_NONE, &error)) {
        quit(EXIT_BAD_USAGE, "%s: %.200s", section->source, error->message);
    }
    return keys;
}

char *section_value(const Section *section, GKeyFile *keys, const char *key, bool prose) {
    g_autofree char *value = g_key_file_get_value(keys, section->name, key, NULL);
    if (!value) {
        return g_strdup("");
    }
    if (prose) {
        return g_strstrip(g_steal_pointer(&value));
    }
    value[strcspn(value, "#")] = '\0';
    return tidy_words(g_ascii_strdown(value, -1));
}

void section_set(Section *section, const char *key, const char *value) {
    g_auto(GStrv) lines = g_strsplit(g_strchomp(section->text), "\n", -1);
    GString *text = g_string_new(NULL);
    bool is_set = false;
    for (char **line = lines; *line; line++) {
        g_autofree char *own = key_of(*line);
        if (g_strcmp0(own, key) == 0) {
            const char *comment = strstr(*line, " #");
            if (value) {
                g_string_append_printf(text, "%s=%s%s\n", key, value, comment ? comment : "");
            } else if (comment) {
                g_string_append_printf(text, "%s\n", comment + 1);
            }
            is_set = true;
        } else {
            g_string_append_printf(text, "%s\n", *line);
        }
    }
    if (!is_set && value) {
        g_string_append_printf(text, "%s=%s\n", key, value);
    }
    g_free(section->text);
    section->text = g_string_free(text, FALSE);
}

char *section_comments(const Section *section) {
    g_auto(GStrv) lines = g_strsplit(section->text, "\n", -1);
    GString *comments = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (kind_of(*line) == COMMENT_LINE) {
            g_string_append_printf(comments, "%s\n", *line);
        }
    }
    return g_string_free(comments, FALSE);
}

char *tidy_words(char *text) {
    g_strstrip(g_strdelimit(text, "\t\"", ' '));
    char *kept = text;
    for (const char *at = text; *at; at++) {
        if (*at != ' ' || at[1] != ' ') {
            *kept++ = *at;
        }
    }
    *kept = '\0';
    return text;
}
