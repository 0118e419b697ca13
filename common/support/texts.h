// Lists of texts. Every text in them, and in results, is interned: valid UTF-8 that lives as long as the
// program.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// NULL is an empty list. As a list of pairs, it has a name and then its text.
typedef GPtrArray Texts;

// "" for NULL.
const char *kept_text(const char *text);
const char *kept_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

static inline uint32_t texts_count(const Texts *texts) {
    return texts ? texts->len : 0;
}

// As a list of texts, an array that is NULL is empty.
static inline uint32_t array_length(const GArray *array) {
    return array ? array->len : 0;
}

static inline const char *texts_at(const Texts *texts, uint32_t i) {
    g_assert(texts && i < texts->len);
    return texts->pdata[i];
}

#define FOR_EACH_TEXT(text, texts)                                                                       \
    for (const char **text##_at = (texts) ? (const char **)(texts)->pdata : NULL, *(text) = NULL;        \
         text##_at && text##_at < (const char **)(texts)->pdata + (texts)->len && ((text) = *text##_at); \
         text##_at++)

bool texts_have(const Texts *texts, const char *text);

void texts_add(Texts **texts, const char *format, ...) G_GNUC_PRINTF(2, 3);
void texts_add_once(Texts **texts, const char *format, ...) G_GNUC_PRINTF(2, 3);
void texts_extend(Texts **texts, const GPtrArray *more);
void texts_extend_once(Texts **texts, const GPtrArray *more);

void texts_remove(Texts *texts, const char *text);
void texts_sort(Texts *texts);

// Free it.
char *texts_joined(const Texts *texts, const char *separator);

// The program and its words from `first` on, quoted for a shell. Free it.
char *command_text(const char *program, const Texts *words, uint32_t first);

// As in "a, b and c".
const char *texts_listed(const Texts *texts);

void pairs_add(Texts **pairs, const char *name, const char *text);
// "" if there is no such name.
const char *pairs_find(const Texts *pairs, const char *name);

// The place of the name among `count` names, or `count`.
uint32_t index_of_name(const char *const *names, uint32_t count, const char *name);
