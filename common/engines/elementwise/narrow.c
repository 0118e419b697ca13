#include "common/engines/elementwise/narrow.h"

#include <inttypes.h>

// Sizes at which compilers pick a shorter instruction or divide in floating point, and one bit more, at which
// they must not. One bit less than the type makes a signed operand known to be positive.
static const Narrowing of_8_bits[] = {4, 7};
static const Narrowing of_16_bits[] = {8, -8, 9, 15};
static const Narrowing of_32_bits[] = {7, 8, -8, 9, 15, 16, -16, 17, -17, 23, -23, 24, -24, 25, -25, 31};
static const Narrowing of_64_bits[] = {8, -8, 16, -16, 23, -23, 24, -24, 25, -25, 31, 32, -32, 33, -33, 63};

static const struct {
    const Narrowing *all;
    uint32_t count;
} by_size[] = {{of_8_bits, G_N_ELEMENTS(of_8_bits)},
               {of_16_bits, G_N_ELEMENTS(of_16_bits)},
               {of_32_bits, G_N_ELEMENTS(of_32_bits)},
               {of_64_bits, G_N_ELEMENTS(of_64_bits)}};

static size_t size_number(Type type) {
    return (size_t)(type - TYPE_CHAR) / 2;
}

uint32_t narrowing_count(Type type) {
    return by_size[size_number(type)].count;
}

uint32_t narrowed_positions(const Variant *variant) {
    uint32_t positions = 0;
    for (size_t k = 0; k < variant->subject.arity; k++) {
        positions |= variant->subject.argument_formats[k].bits == variant->subject.format.bits ? ONLY(k) : 0;
    }
    return positions & ~variant->scalar_positions;
}

bool narrowing_fits(const Variant *variant, Arguments in, Narrowing narrowing) {
    uint64_t changed = 0;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        changed |= narrowed_positions(variant) & ONLY(k) ? narrowed(narrowing, in.bits[k]) ^ in.bits[k] : 0;
    }
    return (changed & all_bits(variant->subject.format)) == 0;
}

// The one input of --at gets the narrowings that it fits, or else a mask of all its bits.
void narrow_page(const Job *job, const Variant *variant, Literal page[BLOCK_ROWS]) {
    Narrowing chosen[BLOCK_ROWS] = {variant->subject.format.bits};
    uint32_t count = 0;
    for (uint32_t i = 0; i < variant->per_item; i++) {
        const Narrowing narrowing = by_size[size_number(job->group.type)].all[i];
        if (job->segment.program != PROGRAM_LISTED_LITERAL ||
            narrowing_fits(variant, job->listed[0], narrowing)) {
            chosen[count++] = narrowing;
        }
    }
    for (uint32_t row = 0; row < BLOCK_ROWS; row++) {
        const uint32_t call = row % narrowing_count(job->group.type);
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
