// An expectation file as its sections of text. An update keeps the sections that it does not change letter
// for letter, with their comments.
#pragma once

#include "common/support/texts.h"

#define HEAD_SECTION "ulpgate"
#define RECORD_SECTION "record"

// One with no name and no text only holds comments, such as those at the end of a file.
typedef struct {
    char *before; // The comments above it that a blank line sets apart. They belong to no section.
    char *text;   // The comments that touch it, its [name] and its keys.
    char *name;
    char *source; // file:line.
} Section;

// An empty list, which frees its sections.
GPtrArray *sections_new(void);

// Copies the texts.
Section *sections_add(GPtrArray *sections, const char *before, const char *text, const char *name,
                      const char *source);

// Whether its first line that is no comment is a [name]. Otherwise it is of format 1 or 2.
bool has_sections(const char *text);

// For a text that has_sections. Quits if two have one name.
GPtrArray *sections_split(const char *path, const char *text);

// Free it.
char *sections_text(const GPtrArray *sections);

// Quits on a line that is no key, and on a key that is given twice. Free it.
GKeyFile *section_keys(const Section *section);

// The value, or "". It is in lower case and has no comment, unless it is `prose`. Free it.
char *section_value(const Section *section, GKeyFile *keys, const char *key, bool prose);

// Replaces the key's line, or adds one. NULL removes the key. A comment on its line stays.
void section_set(Section *section, const char *key, const char *value);

// The comment lines of its text. Free them.
char *section_comments(const Section *section);

// In place: leaves one blank between words. Tabs count as blanks, and so do the quotes that a spreadsheet
// puts round the fields of formats 1 and 2.
char *tidy_words(char *text);
