#include "common/engines/elementwise/regions.h"

// A cell is 2^this ranks wide: from four binades down to one value.
static int64_t cell_bits(Format format, size_t scale) {
    const int64_t widest = is_real(format) ? format.precision + 1 : 10;
    return widest * (int64_t)(SCALE_COUNT - 1 - scale) / (SCALE_COUNT - 1);
}

static bool same_cell(const Subject *subject, size_t scale, Arguments a, Arguments b) {
    bool same = true;
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        same = same &&
               (rank_of(format, a.bits[k]) ^ rank_of(format, b.bits[k])) >> cell_bits(format, scale) == 0;
    }
    return same;
}

void regions_offer(Regions *regions, const Subject *subject, Peak peak) {
    for (size_t scale = 0; scale < SCALE_COUNT; scale++) {
        Peak *best = regions->best[scale];
        if (peak.error <= best[REGIONS_A_SCALE - 1].error) {
            continue;
        }
        size_t place = 0;
        while (place < REGIONS_A_SCALE - 1 && !same_cell(subject, scale, best[place].in, peak.in)) {
            place++;
        }
        if (peak.error > best[place].error) {
            for (; place > 0 && best[place - 1].error < peak.error; place--) {
                best[place] = best[place - 1];
            }
            best[place] = peak;
        }
    }
}

Box regions_choose(const Regions *regions, const Subject *subject, const Range *ranges, uint64_t chance,
                   bool late) {
    const size_t scale = (size_t)between(chance, late ? SCALE_COUNT / 2 : 0, SCALE_COUNT - 1);
    const int64_t place = between(chance >> 32, 0, between(chance >> 16, 0, REGIONS_A_SCALE - 1));
    const Arguments centre = regions->best[scale][place].in;
    // Part of an error often depends on one argument alone, so half the boxes vary only one, at any scale.
    const size_t varied = (size_t)between(chance >> 48, 0, 2 * (int64_t)subject->arity - 1);
    Box box = {{0}, {1, 1, 1}};
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        const uint64_t word = random_word(chance, k);
        const int64_t own = late ? 8 / (int64_t)subject->arity : cell_bits(format, scale > 0 ? scale - 1 : 0);
        const int64_t bits =
            varied == k ? between(word, 1, cell_bits(format, 0)) : between(word, own / 2, own);
        const uint64_t radius = varied < subject->arity && varied != k ? 0 : UINT64_C(1) << bits;
        const uint64_t least = ranges[k].limited ? ranges[k].least : 0;
        const uint64_t most = ranges[k].limited ? ranges[k].most : all_bits(format);
        const uint64_t middle = CLAMP(rank_of(format, centre.bits[k]), least, most);
        box.least[k] = middle - MIN(radius, middle - least);
        box.count[k] = middle + MIN(radius, most - middle) - box.least[k] + 1;
    }
    return box;
}

VECTORISED void box_fill(const Box *box, const Subject *subject, uint64_t chance, ArgumentBlock *block) {
    const bool fits = (double)box->count[0] * (double)box->count[1] * (double)box->count[2] <= BLOCK_LANES;
    uint64_t stride = 1;
    for (size_t k = 0; k < subject->arity; k++) {
        const Format format = subject->argument_formats[k];
        const uint64_t least = box->least[k];
        const uint64_t count = box->count[k];
        const uint64_t key = random_word(chance, MAX_ARGUMENTS + k);
        const uint64_t mask = UINT64_MAX >> __builtin_clzll(count);
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            const uint64_t offset = random_word(key, i) & mask; // Under twice the count.
            block->bits[k][i] = bits_at_rank(format, least + (offset < count ? offset : offset - count));
        }
        for (size_t i = 0; fits && i < BLOCK_LANES; i++) {
            block->bits[k][i] = bits_at_rank(format, least + i / stride % count);
        }
        stride *= count;
    }
}
