// Where a conversion is defined, and what a device may flush or how it must round there.
#pragma once

#include "reference/subject.h"

// The greatest and least values of an integer format.
LANE uint64_t greatest_integer(Format format) {
    return all_bits(format) >> format.is_signed;
}

LANE int64_t least_integer(Format format) {
    return format.is_signed ? -(int64_t)greatest_integer(format) - 1 : 0;
}

// One more than the greatest, which unlike it is always a double.
LANE double integer_limit(Format format) {
    return power_of_two(format.bits - format.is_signed);
}

// The values of an integer source that an integer result can hold.
Range integers_in_range(Format source, Format result);

// For Definition.domain.
Range unsaturated_domain(Format source, Format result);
Range cast_domain(Format source, Format result);

// For Definition.join_rules.
Rules conversion_rules(const Subject *subject, Rules of_argument, Rules of_result);
Rules half_storage_rules(const Subject *subject, Rules of_argument, Rules of_result);
Rules copy_rules(const Subject *subject, Rules of_argument, Rules of_result);
