// The host model of the generators: D. Blackman and S. Vigna, "Scrambled Linear Pseudorandom Number
// Generators", ACM TOMS 47(4), 2021, and Vigna's SplitMix64.
#pragma once

#include "reference/screen.h"

enum { MAX_STATE_WORDS = 4 };

typedef enum {
    UPDATE_XOSHIRO,
    UPDATE_CONSTRUCT, // Xoshiro, but s[1] takes in s[3] where it should take s[2].
    UPDATE_XOROSHIRO,
    UPDATE_WEYL
} StateUpdate;

typedef enum { SCRAMBLER_PLUS, SCRAMBLER_PLUS_PLUS, SCRAMBLER_STAR_STAR, SCRAMBLER_MIX } Scrambler;

typedef enum { JUMP, LONG_JUMP, JUMP_KINDS } JumpKind;

// Words past the generator's count, and bits past its word size, are zero.
typedef struct {
    uint64_t words[MAX_STATE_WORDS];
} State;

// The way in which the state advances.
typedef struct {
    StateUpdate update;
    uint32_t bits, words;
    uint32_t a, b, c;        // Shift and rotation counts, as the paper names them.
    State jumps[JUMP_KINDS]; // Polynomials, lowest coefficient first; zero where none is published.
} Recurrence;

typedef struct {
    const Recurrence *recurrence;
    Scrambler scrambler;
    uint32_t rotation; // The scrambler's.
} Generator;

extern const Generator xoshiro256p, xoshiro256pp, xoshiro256ss, xoshiro128p, xoshiro128pp, xoshiro128ss,
    xoroshiro128p, xoroshiro128pp, xoroshiro128ss, splitmix64, xoshiro256p_construct;

// Streams side by side, so that the host steps them in vector registers.
typedef struct {
    _Alignas(64) uint64_t words[MAX_STATE_WORDS][ROW_LANES];
} StateRow;

State state_at(const StateRow *row, size_t lane);
void set_state(StateRow *row, size_t lane, State state);

// One call in every lane.
void generator_next_row(const Generator *generator, StateRow *row, uint64_t outputs[ROW_LANES]);

// The same for one stream, and slow.
uint64_t generator_next(const Generator *generator, State *state);

// Successive outputs of SplitMix64 fill the state; 32-bit words take the low half first.
State seeded_state(const Recurrence *recurrence, uint64_t seed);

// Turns outputs into the bits of float or double values in [0, 1), from as many top bits as fit exactly.
void to_unit_interval(const Recurrence *recurrence, Format format, uint64_t outputs[ROW_LANES]);

static inline uint64_t word_mask(const Recurrence *recurrence) {
    return UINT64_MAX >> (64 - recurrence->bits);
}

static inline bool has_jumps(const Recurrence *recurrence) {
    return recurrence->jumps[JUMP].words[0] != 0;
}

// A jump is 2 to this many steps.
static inline uint32_t jump_exponent(const Recurrence *recurrence, JumpKind kind) {
    return recurrence->bits * recurrence->words / 4 * (kind == JUMP ? 2 : 3);
}
