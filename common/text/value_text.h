// Values to and from text.
#pragma once

#include "common/model/finding.h"
#include "reference/portable/truth.h"

typedef struct {
    char text[EXACT_TEXT_SIZE];
} ValueText;

// For text that ulpgate or its catalog wrote; user_value.h is stricter. Reads a decimal or hex number, inf,
// nan, snan, or raw bits. A real is rounded once, to nearest. An integer may be signed or unsigned, whatever
// its type. Returns NULL, or what is wrong with the text.
const char *value_parse(const char *text, Type type, uint64_t *bits);

// A hex float or an integer, which value_parse reads back to the same bits.
ValueText value_exact_text(Value value);
ValueText value_decimal_text(Value value);
ValueText value_bits_text(Value value);

// An OpenCL C constant of the value's type.
ValueText value_literal_text(Value value);

// The true value to 25 digits.
ValueText truth_text(Truth truth);

// Such as "16 ulp".
ValueText bound_text(Bound bound);
