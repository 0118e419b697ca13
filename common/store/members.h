// Structures to and from JSON objects, by tables of their members.
#pragma once

#include <jansson.h>

#include "common/support/texts.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef enum {
    AS_TEXT,
    AS_TEXTS,
    AS_PAIRS,
    AS_COUNT,  // A uint64_t.
    AS_SMALL,  // A uint32_t.
    AS_BITS,   // A uint64_t in hexadecimal, which may not fit a JSON integer.
    AS_NUMBER, // Not negative, and null for infinity.
    AS_FLAG,
    AS_CHOICE, // An enumeration, by its names.
    AS_OBJECT  // Of further members, from the same offset on.
} MemberKind;

typedef enum {
    REQUIRED,
    OPTIONAL,   // Always written, but older files lack it.
    UNLESS_ZERO // Left out where it is 0, false, empty or NaN.
} Presence;

// A table ends with {0}.
typedef struct Member {
    const char *key;
    MemberKind kind;
    size_t offset;
    Presence presence;
    const struct Member *members;
    const char *const *names;
    uint32_t name_count;
} Member;

#define CHOICES(all) .names = (all), .name_count = G_N_ELEMENTS(all)

// Returns the object, or a new one for NULL.
json_t *members_write(json_t *object, const Member *table, const void *from);

// Where something read is wrong, for the message with which the program then quits.
typedef struct {
    const char *path, *owner;
} Origin;

void members_read(Origin origin, const json_t *object, const Member *table, void *into);
void require_member(Origin origin, bool holds, const char *key);

json_t *texts_json(const Texts *texts);
