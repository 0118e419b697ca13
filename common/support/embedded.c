#include "common/support/embedded.h"

const char *embedded_text(const char *path) {
    const EmbeddedFile *file = embedded_files;
    while (file->path && !g_str_equal(file->path, path)) {
        file++;
    }
    g_assert(file->path);
    return file->text;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes.
void append_embedded(GString *source, const char *path) {
    g_autofree char *marker = g_strdup_printf("// From %s\n", path);
    if (strstr(embedded_text(path), "#pragma once") && strstr(source->str, marker)) {
        return;
    }
    g_auto(GStrv) lines = g_strsplit(embedded_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "#include \"")) {
            append_embedded(source, g_strchomp(g_strdelimit(*line + strlen("#include \""), "\"", ' ')));
        } else if (g_str_equal(*line, "#pragma once")) {
            g_string_append(source, marker);
        } else {
            g_string_append_printf(source, "%s\n", *line);
        }
    }
}
