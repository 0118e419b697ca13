#include "common/support/texts.h"

// Not g_intern_string, whose memory grows with the square of the number of texts.
const char *kept_text(const char *text) {
    static GMutex mutex;
    static GStringChunk *kept;
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_mutex_lock(&mutex);
    if (!kept) {
        kept = g_string_chunk_new(1 << 16);
    }
    const char *own = g_string_chunk_insert_const(kept, valid);
    g_mutex_unlock(&mutex);
    return own;
}

G_GNUC_PRINTF(1, 0) static const char *kept_list(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return kept_text(text);
}

const char *kept_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = kept_list(format, arguments);
    va_end(arguments);
    return text;
}

bool texts_have(const Texts *texts, const char *text) {
    return texts && g_ptr_array_find_with_equal_func((Texts *)texts, text, g_str_equal, NULL);
}

static void add_kept(Texts **texts, const char *text, bool once) {
    if (!*texts) {
        *texts = g_ptr_array_new();
    }
    if (!once || !g_ptr_array_find(*texts, text, NULL)) {
        g_ptr_array_add(*texts, (char *)text);
    }
}

void texts_add(Texts **texts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_kept(texts, kept_list(format, arguments), false);
    va_end(arguments);
}

void texts_add_once(Texts **texts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_kept(texts, kept_list(format, arguments), true);
    va_end(arguments);
}

void texts_extend(Texts **texts, const GPtrArray *more) {
    FOR_EACH_TEXT (text, more) {
        add_kept(texts, kept_text(text), false);
    }
}

void texts_extend_once(Texts **texts, const GPtrArray *more) {
    FOR_EACH_TEXT (text, more) {
        add_kept(texts, kept_text(text), true);
    }
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void texts_remove(Texts *texts, const char *text) {
    uint32_t place = 0;
    if (texts && g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &place)) {
        g_ptr_array_remove_index(texts, place);
    }
}

void texts_sort(Texts *texts) {
    if (texts) {
        g_ptr_array_sort(texts, by_text);
    }
}

char *texts_joined(const Texts *texts, const char *separator) {
    GString *joined = g_string_new(NULL);
    for (uint32_t i = 0; i < texts_count(texts); i++) {
        g_string_append_printf(joined, "%s%s", i ? separator : "", texts_at(texts, i));
    }
    return g_string_free(joined, FALSE);
}

const char *texts_listed(const Texts *texts) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t i = 0; i < texts_count(texts); i++) {
        if (i > 0) {
            g_string_append(list, i + 1 < texts->len ? ", " : " and ");
        }
        g_string_append(list, texts_at(texts, i));
    }
    return kept_text(list->str);
}

void pairs_add(Texts **pairs, const char *name, const char *text) {
    add_kept(pairs, kept_text(name), false);
    add_kept(pairs, kept_text(text), false);
}

const char *pairs_find(const Texts *pairs, const char *name) {
    for (uint32_t i = 0; i < texts_count(pairs); i += 2) {
        if (g_str_equal(texts_at(pairs, i), name)) {
            return texts_at(pairs, i + 1);
        }
    }
    return "";
}

uint32_t index_of_name(const char *const *names, uint32_t count, const char *name) {
    uint32_t index = 0;
    while (index < count && g_strcmp0(names[index], name) != 0) {
        index++;
    }
    return index;
}

char *command_text(const char *program, const Texts *words, uint32_t first) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = first; i <= MAX(texts_count(words), first); i++) {
        const char *word = i == first ? program : texts_at(words, i - 1);
        const bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+.,:/@%")];
        g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, "%s%s", i > first ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}
