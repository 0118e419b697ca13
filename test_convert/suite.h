// The tables of the catalog of conversions.
#pragma once

#include "common/catalog/function.h"

extern Suite convert_suite;

extern const Function convert_functions[], memory_functions[];

// For tables: entry(suffix, its index among the ROUNDING_SUFFIXES, ...) for each.
// clang-format off
#define EACH_SUFFIX(entry, ...) \
    entry("", 0, __VA_ARGS__) entry("_rte", 1 + TO_NEAREST_EVEN, __VA_ARGS__) \
    entry("_rtz", 1 + TOWARD_ZERO, __VA_ARGS__) entry("_rtp", 1 + TOWARD_POSITIVE, __VA_ARGS__) \
    entry("_rtn", 1 + TOWARD_NEGATIVE, __VA_ARGS__)
// clang-format on

#define CONVERSION_TRAITS (IS_CONVERSION | SHORT_CALL | EXHAUSTIVE_SUFFICES | FOLLOWS_ROUNDING_MODE)
