#include "common/engines/elementwise/narrow.h"

#include <inttypes.h>

// The one input of --at gets the narrowings that it fits, or else a mask of all its bits.
void narrow_page(const Job *job, const Variant *variant, Literal page[BLOCK_ROWS]) {
    Narrowing chosen[BLOCK_ROWS] = {variant->subject.format.bits};
    const Narrowings narrowings = narrowings_of(job->group.type);
    g_assert(narrowings.count > 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < narrowings.count; i++) {
        const Narrowing narrowing = narrowings.all[i];
        if (job->segment.program != PROGRAM_LISTED_LITERAL ||
            narrowing_fits(&variant->subject, variant->scalar_positions, job->listed[0], narrowing)) {
            chosen[count++] = narrowing;
        }
    }
    for (uint32_t row = 0; row < BLOCK_ROWS; row++) {
        const uint32_t call = row % narrowings.count;
        page[row] = (Literal){.narrowing = chosen[call < count ? call : 0]};
    }
}

// A promoted scalar is cast back only where its value fits, or to an unsigned type.
char *narrowed_text(const char *operand, Type type, Narrowing narrowing) {
    const char *name = type_name(type);
    if (narrowing > 0) {
        return g_strdup_printf("((VECTOR(%s))(%s & (%s)0x%" PRIx64 "))", name, operand, name,
                               narrowed(narrowing, UINT64_MAX));
    }
    const int32_t spare = type_format(type).bits + narrowing;
    return g_strdup_printf(
        "AS(%s, (VECTOR(SIGNED_T))(AS(SIGNED_T, (VECTOR(UNSIGNED_T))(AS(UNSIGNED_T, %s) << %d)) >> %d))",
        name, operand, spare, spare);
}
