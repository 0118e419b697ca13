#pragma once

#include <glib.h>
#include <stdint.h>

// For a time from g_get_monotonic_time.
static inline double seconds_since(int64_t time) {
    return (double)(g_get_monotonic_time() - time) / G_USEC_PER_SEC;
}
