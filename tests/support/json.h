// Short ways to read a report, as another program would. A missing or mistyped member reads as "", 0 or
// false.
#pragma once

#include "common/store/members.h"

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
