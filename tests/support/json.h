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

static inline const char *text_at(const json_t *array, size_t index) {
    const char *text = json_string_value(json_array_get(array, index));
    return text ? text : "";
}

static inline bool has_text(const json_t *array, const char *text) {
    size_t i = 0;
    while (i < json_array_size(array) && !g_str_equal(text_at(array, i), text)) {
        i++;
    }
    return i < json_array_size(array);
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

static inline void set_flag(json_t *object, const char *key, bool flag) {
    json_object_set_new(object, key, json_boolean(flag));
}

// For text that may not be UTF-8, such as a path.
static inline json_t *any_string(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static inline json_t *strings_json(const GPtrArray *strings) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < strings->len; i++) {
        json_array_append_new(array, any_string(strings->pdata[i]));
    }
    return array;
}

// They end with NULL.
static inline json_t *words_json(char *const *words) {
    json_t *array = json_array();
    for (; *words; words++) {
        json_array_append_new(array, any_string(*words));
    }
    return array;
}

// Takes the text.
static inline void append_taken(json_t *array, char *text, bool even_if_there) {
    g_autoptr(json_t) string = any_string(text);
    if (even_if_there || !has_text(array, json_string_value(string))) {
        json_array_append(array, string);
    }
    g_free(text);
}

#define append_formatted(array, ...) append_taken(array, g_strdup_printf(__VA_ARGS__), true)
#define append_once(array, ...) append_taken(array, g_strdup_printf(__VA_ARGS__), false)
