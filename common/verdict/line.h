// The text of an expectation: all of a line after its pattern. docs/ci.md has the fields.
#pragma once

#include "common/catalog/catalog.h"
#include "common/model/expectation.h"

// Reads its values as the group's types; with no group, only its form. Quits on a bad field, naming `source`.
// Release the result.
Expectation *line_read(const char *source, const char *text, const char *plan, const Group *group);

const char *line_text(const Expectation *line);

// In place: drops a spreadsheet's quotes, and leaves one blank between words.
char *tidy_field(char *field);
