// Values as people and other programs write them. Each is read as meant, or refused.
#pragma once

#include "common/text/value_text.h"

// As value_parse, but a value must be one of the type's own: in its range, and as raw bits, of its width.
// Returns NULL, or what is wrong with the text.
const char *user_value_parse(const char *text, Type type, uint64_t *bits);

// For an end of an interval. A real beyond the type's range becomes the nearest one inside the interval.
const char *user_end_parse(const char *text, Type type, bool is_least, uint64_t *bits);

// Whether it was meant as a value of some type, however badly, and is not a word.
bool looks_like_value(const char *text);
