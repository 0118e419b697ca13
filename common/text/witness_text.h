// A witness as text: "at 1 2 / 3 4 literal y narrow u24 expression 1 padded launch 1001 group 7", where a
// slash separates lanes and all after the first lane's values is optional.
#pragma once

#include <string.h>

#include "common/catalog/catalog.h"
#include "common/model/finding.h"
#include "reference/subject.h"

// Of a finding that has one. Free it.
char *witness_text(const Finding *finding);

// The same as --at takes it: "1,2 beside 3,4 literal y". Free it.
char *call_text_of(const Finding *finding);

// Whether the text of --at has more than one lane's arguments.
bool is_call_text(const char *text);

// Whether it has what the buffer form cannot make.
bool names_form_of_call(const char *text);

static inline bool is_value_witness(const char *text) {
    return strncmp(text, "at ", strlen("at ")) == 0;
}

// Each returns NULL, or what is wrong, after `source`. Free that. The first takes the arguments' types from
// the catalog, and the second from a finding.
char *witness_read(const char *text, Group group, const char *source, Witness *witness);
char *witness_read_into(const char *text, Finding *finding);

char *call_read(const char *text, Group group, Witness *witness);

// The `at` of an entry. It may serve several types, so its values are rounded to the group's.
char *entry_call_read(const char *text, Group group, const char *source, Witness *witness);

// The function of the group, or its composition with this number from 1. False if there is no such thing.
bool group_subject(Group group, uint32_t composition, Subject *subject);
