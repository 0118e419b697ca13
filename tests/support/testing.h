// cmocka, with the headers that it needs first.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                  \
    do {                                             \
        if (!strstr(text, part)) {                   \
            fail_msg("no '%s' in:\n%s", part, text); \
        }                                            \
    } while (0)
