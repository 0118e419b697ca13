#include "reference/prng/generator.h"

// The constants are Blackman and Vigna's, whose code is in the public domain.
static const Recurrence xoshiro256 = {
    UPDATE_XOSHIRO,
    .bits = 64,
    .words = 4,
    .a = 17,
    .b = 45,
    .jumps = {{{0x180ec6d33cfd0aba, 0xd5a61266f0c9392c, 0xa9582618e03fc9aa, 0x39abdc4529b1661c}},
              {{0x76e15d3efefdcbbf, 0xc5004e441c522fb3, 0x77710069854ee241, 0x39109bb02acbe635}}}};
static const Recurrence xoshiro128 = {UPDATE_XOSHIRO,
                                      .bits = 32,
                                      .words = 4,
                                      .a = 9,
                                      .b = 11,
                                      .jumps = {{{0x8764000b, 0xf542d2d3, 0x6fa035c3, 0x77f2db5b}},
                                                {{0xb523952e, 0x0b6f099f, 0xccf5a0ef, 0x1c580662}}}};
static const Recurrence xoroshiro128 = {
    UPDATE_XOROSHIRO,
    .bits = 64,
    .words = 2,
    .a = 24,
    .b = 16,
    .c = 37,
    .jumps = {{{0xdf900294d8f554a5, 0x170865df4b3201fc}}, {{0xd2a98b26625eee7b, 0xdddf9b1090aa7ac1}}}};
static const Recurrence xoroshiro128_for_plus_plus = {
    UPDATE_XOROSHIRO,
    .bits = 64,
    .words = 2,
    .a = 49,
    .b = 21,
    .c = 28,
    .jumps = {{{0x2bd7a6a6e99c2ddc, 0x0992ccaf6a6fca05}}, {{0x360fd5f2cf8d5d99, 0x9c6e6877736c46e3}}}};
static const Recurrence weyl = {UPDATE_WEYL, .bits = 64, .words = 1};
static const Recurrence construct = {UPDATE_CONSTRUCT, .bits = 64, .words = 4, .a = 17, .b = 45};

const Generator xoshiro256p = {&xoshiro256, SCRAMBLER_PLUS};
const Generator xoshiro256pp = {&xoshiro256, SCRAMBLER_PLUS_PLUS, 23};
const Generator xoshiro256ss = {&xoshiro256, SCRAMBLER_STAR_STAR, 7};
const Generator xoshiro128p = {&xoshiro128, SCRAMBLER_PLUS};
const Generator xoshiro128pp = {&xoshiro128, SCRAMBLER_PLUS_PLUS, 7};
const Generator xoshiro128ss = {&xoshiro128, SCRAMBLER_STAR_STAR, 7};
const Generator xoroshiro128p = {&xoroshiro128, SCRAMBLER_PLUS};
const Generator xoroshiro128pp = {&xoroshiro128_for_plus_plus, SCRAMBLER_PLUS_PLUS, 17};
const Generator xoroshiro128ss = {&xoroshiro128, SCRAMBLER_STAR_STAR, 7};
const Generator splitmix64 = {&weyl, SCRAMBLER_MIX};
const Generator xoshiro256p_construct = {&construct, SCRAMBLER_PLUS};

#define EACH_LANE(i) for (size_t i = 0; (i) < ROW_LANES; (i)++)

State state_at(const StateRow *row, size_t lane) {
    return (State){{row->words[0][lane], row->words[1][lane], row->words[2][lane], row->words[3][lane]}};
}

void set_state(StateRow *row, size_t lane, State state) {
    for (size_t k = 0; k < MAX_STATE_WORDS; k++) {
        row->words[k][lane] = state.words[k];
    }
}

// For counts in (0, bits).
LANE uint64_t turned(const Recurrence *r, uint64_t word, uint64_t count) {
    word &= word_mask(r);
    return ((word << count) | (word >> (r->bits - count))) & word_mask(r);
}

LANE void scramble_row(const Generator *generator, const StateRow *restrict row, uint64_t *restrict outputs) {
    const Recurrence r = *generator->recurrence;
    const uint64_t rotation = generator->rotation;
    const uint64_t *first = row->words[0];
    const uint64_t *last = row->words[r.words - 1];
    const uint64_t *multiplied = row->words[r.update == UPDATE_XOROSHIRO ? 0 : 1];
    switch (generator->scrambler) {
    case SCRAMBLER_PLUS:
        EACH_LANE(i) {
            outputs[i] = (first[i] + last[i]) & word_mask(&r);
        }
        break;
    case SCRAMBLER_PLUS_PLUS:
        EACH_LANE(i) {
            outputs[i] = (turned(&r, first[i] + last[i], rotation) + first[i]) & word_mask(&r);
        }
        break;
    case SCRAMBLER_STAR_STAR:
        EACH_LANE(i) {
            outputs[i] = (turned(&r, multiplied[i] * 5, rotation) * 9) & word_mask(&r);
        }
        break;
    case SCRAMBLER_MIX:
        EACH_LANE(i) {
            outputs[i] = scramble(first[i] + GOLDEN_STEP);
        }
        break;
    }
}

// Each new word is written in terms of the old ones alone, unlike the kernels, which work in place.
LANE void update_row(const Recurrence r, uint64_t (*restrict s)[ROW_LANES]) {
    const uint64_t published = r.update == UPDATE_XOSHIRO ? UINT64_MAX : 0;
    switch (r.update) {
    case UPDATE_XOSHIRO:
    case UPDATE_CONSTRUCT:
        EACH_LANE(i) {
            const uint64_t s0 = s[0][i], s1 = s[1][i], s2 = s[2][i], s3 = s[3][i];
            s[0][i] = s0 ^ s1 ^ s3;
            s[1][i] = ((s0 ^ s1 ^ s2) & published) | (s3 & ~published);
            s[2][i] = (s0 ^ s2 ^ (s1 << (uint64_t)r.a)) & word_mask(&r);
            s[3][i] = turned(&r, s1 ^ s3, r.b);
        }
        break;
    case UPDATE_XOROSHIRO:
        EACH_LANE(i) {
            const uint64_t t = s[0][i] ^ s[1][i];
            s[0][i] = (turned(&r, s[0][i], r.a) ^ t ^ (t << (uint64_t)r.b)) & word_mask(&r);
            s[1][i] = turned(&r, t, r.c);
        }
        break;
    case UPDATE_WEYL:
        EACH_LANE(i) {
            s[0][i] += GOLDEN_STEP;
        }
        break;
    }
}

VECTORISED void generator_next_row(const Generator *generator, StateRow *row, uint64_t outputs[ROW_LANES]) {
    scramble_row(generator, row, outputs);
    update_row(*generator->recurrence, row->words);
}

uint64_t generator_next(const Generator *generator, State *state) {
    StateRow row = {0};
    uint64_t outputs[ROW_LANES];
    set_state(&row, 0, *state);
    generator_next_row(generator, &row, outputs);
    *state = state_at(&row, 0);
    return outputs[0];
}

State seeded_state(const Recurrence *recurrence, uint64_t seed) {
    State state = {0};
    for (uint32_t k = 0; k < recurrence->words; k++) {
        const uint32_t bit = k * recurrence->bits;
        state.words[k] = (random_word(seed, bit / 64 + 1) >> (bit % 64)) & word_mask(recurrence);
    }
    return state;
}

VECTORISED void to_unit_interval(const Recurrence *recurrence, Format format, uint64_t outputs[ROW_LANES]) {
    const int64_t kept = clamp_integer(format.precision, 0, recurrence->bits);
    const int64_t dropped = recurrence->bits - kept;
    EACH_LANE(i) {
        const double value = (double)(int64_t)(outputs[i] >> dropped) * power_of_two(-kept);
        outputs[i] = format.bits == 64 ? bits_of(value) : (FloatBits){.real = (float)value}.bits;
    }
}
