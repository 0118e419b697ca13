// Jansson, and short ways to read the report. A missing or mistyped member reads as "", 0 or false.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static inline const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline uint64_t count_of(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline bool flag_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline bool text_is(const json_t *object, const char *key, const char *text) {
    return g_str_equal(text_of(object, key), text);
}

static inline void set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_string(text));
}

static inline void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

// For text that may not be UTF-8, such as a path.
static inline json_t *any_string(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

G_GNUC_PRINTF(2, 3) static inline void append_formatted(json_t *array, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(array, any_string(text));
}
