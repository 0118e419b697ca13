// Reads an entry from its section. docs/ci.md has the keys.
#pragma once

#include "common/catalog/catalog.h"
#include "common/model/expectation.h"
#include "common/verdict/sections.h"

#define ANY_RULE "any"

extern const char *const found_names[FOUND_KINDS];

// `cases`, `rule` and `where`, or one `also` key. Its region has values only once it is read for some types.
typedef struct {
    Texts *patterns;
    uint32_t rules; // 0 for an entry that lists no wrong results.
    double ceiling;
    const char *where; // "" for everywhere.
} WrittenScope;

typedef struct {
    Entry entry;
    GArray *scopes; // Of WrittenScope. The first has `cases`, and each `also` that gives only cases.
    Texts *except, *in;
} WrittenEntry;

// Quits on a key or a value that means nothing, naming the section.
WrittenEntry *entry_read(const Section *section);
void written_entry_free(void *written);

// These quit if the text does not suit the group's arguments.
Scope scope_for_group(const WrittenEntry *written, const WrittenScope *scope, Group group);
void require_call_suits(const Entry *entry, Group group);

// Reads "RULE" or "RULE up to ULPS". False if it is neither.
bool rule_read(const char *text, uint32_t *rules, double *ceiling);
