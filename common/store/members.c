#include "common/store/members.h"

#include <inttypes.h>
#include <math.h>

#include "common/support/quit.h"

json_t *texts_json(const Texts *texts) {
    json_t *array = json_array();
    FOR_EACH_TEXT (text, texts) {
        json_array_append_new(array, json_string(text));
    }
    return array;
}

static json_t *pairs_json(const Texts *pairs) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < texts_count(pairs); i += 2) {
        json_object_set_new(object, texts_at(pairs, i), json_string(texts_at(pairs, i + 1)));
    }
    return object;
}

// NULL to leave it out. NOLINTNEXTLINE(misc-no-recursion): as deep as the tables.
static json_t *member_json(const Member *member, const void *field) {
    const bool always = member->presence != UNLESS_ZERO;
    switch (member->kind) {
    case AS_TEXT:
        return always || **(const char *const *)field ? json_string(*(const char *const *)field) : NULL;
    case AS_TEXTS:
        return always || texts_count(*(Texts *const *)field) ? texts_json(*(Texts *const *)field) : NULL;
    case AS_PAIRS:
        return pairs_json(*(Texts *const *)field);
    case AS_COUNT:
        return always || *(const uint64_t *)field ? json_integer(*(const json_int_t *)field) : NULL;
    case AS_SMALL:
        return always || *(const uint32_t *)field ? json_integer(*(const uint32_t *)field) : NULL;
    case AS_BITS:
        return always || *(const uint64_t *)field ? json_sprintf("0x%" PRIx64, *(const uint64_t *)field)
                                                  : NULL;
    case AS_NUMBER:
        return isnan(*(const double *)field)   ? NULL
               : isinf(*(const double *)field) ? json_null()
                                               : json_real(*(const double *)field);
    case AS_FLAG:
        return always || *(const bool *)field ? json_boolean(*(const bool *)field) : NULL;
    case AS_CHOICE:
        return always || *(const uint32_t *)field ? json_string(member->names[*(const uint32_t *)field])
                                                  : NULL;
    default:
        return members_write(NULL, member->members, field);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
json_t *members_write(json_t *object, const Member *table, const void *from) {
    object = object ? object : json_object();
    for (const Member *member = table; member->key; member++) {
        json_t *value = member_json(member, (const char *)from + member->offset);
        if (value) {
            json_object_set_new(object, member->key, value);
        }
    }
    return object;
}

void require_member(Origin origin, bool holds, const char *key) {
    if (!holds) {
        quit(EXIT_BAD_USAGE, "%s is damaged: '%s' of %.100s is missing or wrong", origin.path, key,
             origin.owner);
    }
}

static bool read_texts(const json_t *value, bool as_pairs, Texts **texts) {
    bool read = as_pairs ? json_is_object(value) : json_is_array(value);
    g_clear_pointer(texts, g_ptr_array_unref);
    for (size_t i = 0; read && i < json_array_size(value); i++) {
        read = json_is_string(json_array_get(value, i));
        texts_add(texts, "%s", read ? json_string_value(json_array_get(value, i)) : "");
    }
    const char *name = NULL;
    const json_t *text = NULL;
    json_object_foreach ((json_t *)value, name, text) {
        read = read && json_is_string(text);
        pairs_add(texts, name, json_string_value(text));
    }
    return read;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool read_member(Origin origin, const Member *member, const json_t *value, void *field) {
    const char *text = json_string_value(value);
    const bool is_count = json_is_integer(value) && json_integer_value(value) >= 0;
    switch (member->kind) {
    case AS_TEXT:
        *(const char **)field = kept_text(text);
        return text != NULL;
    case AS_TEXTS:
    case AS_PAIRS:
        return read_texts(value, member->kind == AS_PAIRS, field);
    case AS_COUNT:
        *(uint64_t *)field = (uint64_t)json_integer_value(value);
        return is_count;
    case AS_SMALL:
        *(uint32_t *)field = (uint32_t)json_integer_value(value);
        return is_count && json_integer_value(value) <= UINT32_MAX;
    case AS_BITS:
        return text && g_str_has_prefix(text, "0x") &&
               g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, field, NULL);
    case AS_NUMBER:
        *(double *)field = json_is_null(value) ? HUGE_VAL : json_number_value(value);
        return json_is_null(value) || (json_is_number(value) && json_number_value(value) >= 0);
    case AS_FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value);
    case AS_CHOICE:
        *(uint32_t *)field = index_of_name(member->names, member->name_count, text);
        return *(uint32_t *)field < member->name_count;
    default:
        require_member(origin, json_is_object(value), member->key);
        members_read(origin, value, member->members, field);
        return true;
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
void members_read(Origin origin, const json_t *object, const Member *table, void *into) {
    for (const Member *member = table; member->key; member++) {
        const json_t *value = json_object_get(object, member->key);
        require_member(origin,
                       value ? read_member(origin, member, value, (char *)into + member->offset)
                             : member->presence != REQUIRED,
                       member->key);
    }
}
