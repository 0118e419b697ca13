#include "common/support/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/support/quit.h"

char *printable_text(const char *text, bool keep_line_breaks) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool layout = character == '\n' || character == '\t';
        if (layout || character == '\r') {
            g_string_append_c(shown, layout && keep_line_breaks ? *at : ' ');
        } else {
            g_string_append_unichar(shown, g_unichar_isprint(character) ? character : 0xfffd);
        }
    }
    return g_string_free(shown, FALSE);
}

static void require_within(const char *path, size_t size, size_t limit_bytes) {
    if (size > limit_bytes) {
        quit(EXIT_BAD_USAGE, "%s is larger than the limit of %zu MiB", path, limit_bytes >> 20);
    }
}

// A file that cannot be right is refused before the rest of it is read.
static GString *read_bytes(const char *path, size_t limit_bytes) {
    FILE *file = fopen(path, "rb");
    struct stat status = {0};
    if (!file || fstat(fileno(file), &status) != 0) {
        quit(EXIT_BAD_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    }
    require_within(path, (size_t)status.st_size, limit_bytes);
    GString *bytes = g_string_sized_new((size_t)status.st_size);
    while (!feof(file) && !ferror(file)) {
        char piece[1 << 16];
        const size_t size = fread(piece, 1, sizeof piece, file);
        if (memchr(piece, '\0', size)) {
            quit(EXIT_BAD_USAGE, "%s holds NUL bytes: save it as UTF-8 text", path);
        }
        require_within(path, bytes->len + size, limit_bytes);
        g_string_append_len(bytes, piece, (gssize)size);
    }
    if (ferror(file) || fclose(file) != 0) {
        quit(EXIT_BAD_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    }
    return bytes;
}

char *read_text_file(const char *path, size_t limit_bytes) {
    GString *bytes = read_bytes(path, limit_bytes);
    const char *end = bytes->str + bytes->len;
    char *kept = bytes->str;
    for (const char *at = bytes->str + (g_str_has_prefix(bytes->str, "\xef\xbb\xbf") ? 3 : 0); at < end;
         at++) {
        if (*at != '\r' || at[1] != '\n') {
            *kept++ = (char)(*at == '\r' ? '\n' : *at);
        }
    }
    *kept = '\0';
    return g_string_free(bytes, FALSE);
}
