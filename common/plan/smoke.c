#include "common/plan/smoke.h"

#include <glib.h>

// Width 4 has the most faults of vectors, but for doubles, whose code for 512-bit registers has more. That
// takes long to build for a long call.
static uint32_t one_vector_width(Group group, uint32_t widths) {
    const bool is_long = (catalog_function(group.function)->traits & LONG_CALL) != 0;
    if (group.type == TYPE_DOUBLE && !is_long && (widths & ONLY(V8))) {
        return ONLY(V8);
    }
    if (widths & ONLY(V4)) {
        return ONLY(V4);
    }
    const uint32_t vectors = widths & ~ONLY(V1);
    return vectors ? ONLY(first_width(vectors)) : 0;
}

uint32_t smoke_widths(Group group, uint32_t quick_widths) {
    const uint32_t widths = quick_widths & group_widths(group);
    const bool is_thorough = (catalog_function(group.function)->traits & THOROUGH) != 0;
    if (group.mode != MODE_STRICT) {
        return 0;
    }
    if (group.form == 0) {
        return is_thorough ? widths : (widths & ONLY(V1)) | one_vector_width(group, widths);
    }
    // At width 4 the literals are one kernel. A scalar has many more.
    return is_thorough && g_str_equal(form_name(group), "literal") ? widths & ONLY(V4) : 0;
}
