// Values and ranges as an explanation words them.
#pragma once

#include "common/explain/values.h"
#include "common/text/value_text.h"

// The shortest decimal that reads back as the value, or such as 2^23 or NaN.
ValueText short_value_text(Value value);

// Such as "100 < |x| <= 2^23". It is "" if the range has every value but NaN. Free it.
char *range_text(const WrongRange *range, const char *name);
