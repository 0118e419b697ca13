#include "common/inputs/related_words.h"

#include "common/inputs/portable/draw.h"

// Takes the random bits of a word a few at a time.
static uint32_t take(uint64_t *choices, uint32_t bits) {
    const uint32_t taken = (uint32_t)(*choices & ((UINT64_C(1) << bits) - 1));
    *choices >>= bits;
    return taken;
}

static uint32_t shifted(uint32_t word, uint64_t *choices) {
    const uint32_t count = take(choices, 5);
    const uint32_t sign_fill = 0 - (word >> 31);
    const uint32_t results[] = {
        word,          word,          word,          word << count,
        word << count, word >> count, word >> count, ((word ^ sign_fill) >> count) ^ sign_fill};
    return results[take(choices, 3)];
}

// Half are whole. The rest lose their sign or a double's exponent too, or keep some number of low or high
// bits.
static uint32_t masked(uint32_t word, uint64_t *choices) {
    const uint32_t low = UINT32_MAX >> take(choices, 5);
    const uint32_t masks[] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX, 0x7fffffff, 0xfffff, low, ~low};
    return word & masks[take(choices, 3)];
}

static uint32_t related_to(uint32_t word, uint64_t *choices) {
    const uint32_t copy = shifted(masked(word, choices), choices);
    const uint32_t results[] = {copy, copy, 0 - copy, 0 - copy, 0 - copy, ~copy, ~copy, copy + 1};
    return results[take(choices, 3)];
}

// A quarter become special, and a quarter get a special value's top 12 bits: for a double, its sign and
// exponent.
static uint64_t toward_special(uint64_t bits, const ValueList *specials, uint64_t *choices) {
    enum { TELLING_BITS = 4 }; // The first 16 are the most telling.
    const uint64_t special = specials->bits[take(choices, TELLING_BITS) % specials->count];
    const uint64_t taken[] = {0, 0, UINT64_MAX, UINT64_MAX << 52};
    const uint64_t mask = taken[take(choices, 2)];
    return (special & mask) | (bits & ~mask);
}

uint32_t wide_positions(const Subject *subject) {
    uint32_t positions = 0;
    for (size_t k = 0; k < subject->arity; k++) {
        if (subject->argument_formats[k].bits == 64) {
            positions |= ONLY(k);
        }
    }
    return positions;
}

void relate_words(const Subject *subject, const ValueList *specials, uint64_t key, ArgumentBlock *block) {
    size_t wide[MAX_ARGUMENTS], count = 0;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (wide_positions(subject) & ONLY(k)) {
            wide[count++] = k;
        }
    }
    if (count == 0) {
        return;
    }
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        uint64_t choices = random_word(key, lane);
        const size_t source = wide[take(&choices, 8) % count];
        const size_t any = wide[take(&choices, 8) % count];
        const size_t target = take(&choices, 1) ? source : any;
        // A double's high word is seldom replaced, since most results would then overflow or vanish.
        const uint32_t odds_bits = is_real(subject->argument_formats[target]) ? 3 : 1;
        const uint32_t to = take(&choices, odds_bits) == 0 ? 32 : 0;
        const uint32_t either = 32 * take(&choices, 1);
        const uint32_t from = target == source ? 32 - to : either;
        uint64_t *given = &block->bits[source][lane], *made = &block->bits[target][lane];
        // With several arguments, a special one mostly makes the others irrelevant.
        if (subject->arity == 1 || take(&choices, 1)) {
            *given = toward_special(*given, &specials[source], &choices);
        }
        const uint64_t word = related_to((uint32_t)(*given >> from), &choices);
        *made = (*made & ~((uint64_t)UINT32_MAX << to)) | word << to;
    }
}
