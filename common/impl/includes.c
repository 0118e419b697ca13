#include "common/impl/includes.h"

#include "common/catalog/settings.h"
#include "common/impl/directives.h"
#include "common/support/quit.h"
#include "common/support/text.h"

// A header without a guard may include itself, to repeat its text for another type.
enum { MOST_SELF_INCLUSIONS = 3 };

typedef struct {
    const PreprocessorOptions *options;
    GString *source;
    GPtrArray *read;
    GPtrArray *open;   // The real paths of the files being written in, outermost first.
    GPtrArray *guards; // Those that are sure to be defined here. Without them, the text grows exponentially.
    GHashTable *headers; // By macro: the header that it names, or "" if it has several values.
} Expansion;

typedef struct {
    const char *path, *name;
    char *text, *folder;
    GArray *directives;
    char *guard;      // NULL if it has none.
    bool needs_guard; // It has #pragma once, which means nothing in the text that it is written into.
} File;

static bool is_pragma_once(const Directive *directive) {
    return directive_is(directive, "pragma") && g_str_equal(directive->operand, "once");
}

static File file_read(const char *path, const char *name) {
    File file = {path, name, read_text_file(path, MAX_IMPL_FILE_BYTES), g_path_get_dirname(path)};
    bool is_enclosed = false;
    file.directives = directives_in(file.text, &is_enclosed);
    for (uint32_t i = 0; i < file.directives->len; i++) {
        file.needs_guard |= is_pragma_once(directive_at(file.directives, i));
    }
    if (file.needs_guard) { // Named for the text, so that the source is the same from any folder.
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, file.text, -1);
        file.guard = g_strdup_printf("ULPGATE_ONCE_%.16s", digest);
    } else if (is_enclosed && directive_is(directive_at(file.directives, 1), "define")) {
        g_autofree char *macro = directive_macro(directive_at(file.directives, 1));
        const Directive *first = directive_at(file.directives, 0);
        g_autofree char *test = g_strconcat("^(?:ifndef|if !\\s*defined)[\\s(]*", macro, "[\\s)]*$", NULL);
        g_autofree char *line = g_strjoin(" ", first->name, first->operand, NULL);
        file.guard = g_regex_match_simple(test, line, G_REGEX_RAW, 0) ? g_steal_pointer(&macro) : NULL;
    }
    return file;
}

static void file_clear(File *file) {
    g_free(file->text);
    g_free(file->folder);
    g_array_unref(file->directives);
    g_free(file->guard);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, file_clear)

// What stands between the quotes or brackets. Free it.
static char *header_name(const char *operand) {
    operand += strspn(operand, "\"<");
    return g_strndup(operand, strcspn(operand, "\">"));
}

// Looks beside the file and in the -I folders, in the order that quotes or brackets ask for, and then in the
// working folder, as drivers do. NULL if it is in none. Free it.
static char *find_header(const Expansion *expansion, const File *from, const char *operand) {
    g_autofree char *name = header_name(operand);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_extend(folders, expansion->options->folders, NULL, NULL);
    g_ptr_array_insert(folders, *operand == '<' ? -1 : 0, from->folder);
    g_ptr_array_add(folders, (char *)".");
    for (uint32_t i = 0; i < folders->len; i++) {
        g_autofree char *path =
            g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folders->pdata[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

static void note_macro(Expansion *expansion, const Directive *directive) {
    g_autofree char *macro = directive_macro(directive);
    guint place = 0;
    if (directive_is(directive, "define")) {
        const char *value = directive->operand + strlen(macro);
        value += strspn(value, " \t");
        const char *earlier = g_hash_table_lookup(expansion->headers, macro);
        const bool is_plain = strpbrk(value, ".\"") && !strchr(value, '(');
        g_hash_table_insert(expansion->headers, g_steal_pointer(&macro),
                            g_strdup(is_plain && (!earlier || g_str_equal(earlier, value)) ? value : ""));
    } else if (directive_is(directive, "undef") &&
               g_ptr_array_find_with_equal_func(expansion->guards, macro, g_str_equal, &place)) {
        *(char *)expansion->guards->pdata[place] = '\0';
    }
}

// The driver cannot see the file's folder, and would answer __has_include wrongly.
static void append_condition(const Expansion *expansion, const File *file, const Directive *directive) {
    g_auto(GStrv) parts = g_regex_split_simple("__has_include\\s*\\(\\s*([\"<][^\">]*[\">])\\s*\\)",
                                               directive->operand, G_REGEX_RAW, 0);
    g_string_append_printf(expansion->source, "#%s ", directive->name);
    for (size_t i = 0; parts[i]; i++) {
        g_autofree char *path = i % 2 ? find_header(expansion, file, parts[i]) : NULL;
        g_string_append_printf(expansion->source, i % 2 && !path ? "__has_include(%s)" : "%s",
                               path ? "1" : parts[i]);
    }
}

static void append_file(Expansion *expansion, const File *file);

// False if the header is left to the driver. NOLINTNEXTLINE(misc-no-recursion): as deep as the includes.
static bool append_header(Expansion *expansion, const File *from, const char *operand) {
    operand = *operand == '"' || *operand == '<' ? operand : g_hash_table_lookup(expansion->headers, operand);
    if (!operand || !*operand) {
        g_string_append(expansion->source, "#error ulpgate cannot tell which header this macro names: give "
                                           "each one its own #include, under #if");
        return true;
    }
    g_autofree char *path = find_header(expansion, from, operand);
    if (!path) {
        return false;
    }
    g_autofree char *name = header_name(operand);
    g_auto(File) file = file_read(path, name);
    g_autofree char *real = realpath(path, NULL);
    size_t times_open = 0;
    for (uint32_t i = 0; i < expansion->open->len; i++) {
        times_open += g_strcmp0(expansion->open->pdata[i], real) == 0;
    }
    if (file.guard && g_ptr_array_find_with_equal_func(expansion->guards, file.guard, g_str_equal, NULL)) {
        g_string_append_printf(expansion->source,
                               "#ifndef %s\n#error the guard of %s is undefined here\n#endif", file.guard,
                               name);
    } else if (times_open > MOST_SELF_INCLUSIONS) {
        g_string_append_printf(expansion->source, "#error %s includes itself too deeply", name);
    } else {
        append_line_directive(expansion->source, 1, name);
        append_file(expansion, &file);
    }
    return true;
}

// A guard that was defined in a branch may be undefined after it. `marks` has their number at each open one.
static void follow_branches(Expansion *expansion, const Directive *directive, GArray *marks) {
    if (closes_branch(directive) && marks->len > 0) {
        g_ptr_array_set_size(expansion->guards, (gint)g_array_index(marks, guint, marks->len - 1));
        g_array_set_size(marks, marks->len - 1);
    }
    if (opens_branch(directive)) {
        g_array_append_val(marks, expansion->guards->len);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes.
static void append_text(Expansion *expansion, const File *file) {
    GString *source = expansion->source;
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(guint));
    size_t copied = 0;
    bool has_shifted = false;
    for (uint32_t i = 0; i < file->directives->len; i++) {
        const Directive *directive = directive_at(file->directives, i);
        g_string_append_len(source, file->text + copied, (gssize)(directive->start - copied));
        copied = directive->end;
        note_macro(expansion, directive);
        const bool is_guard = file->guard && !file->needs_guard && (i == 0 || i + 1 == file->directives->len);
        if (!is_guard) {
            follow_branches(expansion, directive, marks);
        }
        bool replaced = is_pragma_once(directive) || (directive_is(directive, "include") &&
                                                      append_header(expansion, file, directive->operand));
        if (opens_branch(directive) && strstr(directive->operand, "__has_include")) {
            append_condition(expansion, file, directive);
            replaced = true;
        }
        if (!replaced) {
            g_string_append_len(source, file->text + directive->start, (gssize)(copied - directive->start));
        }
        // A #line in a branch that is not taken has no effect.
        has_shifted |= replaced;
        if (replaced || (has_shifted && closes_branch(directive))) {
            append_line_directive(source, directive->next_line, file->name);
            copied += file->text[copied] == '\n';
        }
        if (source->len > MAX_IMPL_BYTES) {
            quit(EXIT_BAD_USAGE, "with its headers, %s is larger than the limit of %d MiB", file->name,
                 MAX_IMPL_BYTES >> 20);
        }
    }
    g_string_append(source, file->text + copied);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes.
static void append_file(Expansion *expansion, const File *file) {
    g_ptr_array_add(expansion->read, g_strdup(file->path));
    g_ptr_array_add(expansion->open, realpath(file->path, NULL));
    if (file->guard) {
        g_ptr_array_add(expansion->guards, g_strdup(file->guard));
    }
    if (file->needs_guard) {
        g_string_append_printf(expansion->source, "#ifndef %s\n#define %s", file->guard, file->guard);
        append_line_directive(expansion->source, 1, file->name);
    }
    append_text(expansion, file);
    g_string_append(expansion->source, file->needs_guard ? "\n\n#endif" : "");
    g_ptr_array_set_size(expansion->open, (gint)expansion->open->len - 1);
}

char *source_with_headers(const char *path, const PreprocessorOptions *options, GPtrArray *read) {
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) guards = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Expansion expansion = {options, g_string_new(NULL), read, open, guards, headers};
    g_autoptr(GArray) macros = directives_in(options->macros->str, NULL);
    for (uint32_t i = 0; i < macros->len; i++) {
        note_macro(&expansion, directive_at(macros, i));
    }
    g_auto(File) forced = {.name = "--build-options",
                           .text = g_strdup(options->includes->str),
                           .folder = g_strdup("."),
                           .directives = directives_in(options->includes->str, NULL)};
    append_text(&expansion, &forced);
    if (path) {
        g_autofree char *name = g_path_get_basename(path);
        g_auto(File) file = file_read(path, name);
        if (expansion.source->len > 0) {
            append_line_directive(expansion.source, 1, name);
        }
        append_file(&expansion, &file);
    }
    return g_string_free(expansion.source, FALSE);
}
