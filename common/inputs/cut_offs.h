// The arguments at which math libraries change formula, whatever the function: see docs/inputs.md. A library
// may compare the value, or only the sign, exponent and first 20 fraction bits: a double's high word.
#pragma once

#include "common/inputs/family.h"

// Each turn has one sign and one way to write a cut-off. The first two have its value, with each sign, and
// the next three its neighbours and its high word.
enum { CUT_OFF_TURNS = 24, CUT_OFF_VALUE_TURNS = 2, CUT_OFF_NEIGHBOUR_TURNS = 5 };

// A binade has this many high words, of both signs.
#define HIGH_WORDS_A_BINADE (UINT64_C(1) << 21)

// The positive patterns, in order. For float and double. The list lasts as long as the process.
const uint64_t *cut_offs_of(Format format, size_t *count);

// The inputs of one turn, which puts every cut-off in each of these arguments and, if they are two, in their
// ratio.
uint64_t cut_off_inputs(Format format, size_t real_arguments);

// Sets the first `real_arguments` arguments.
void cut_offs_fill(Format format, size_t real_arguments, uint64_t key, uint64_t block, ArgumentBlock *out);

// Every high word in turn, binade by binade outward from 1. A double's low word is random, and a float ends
// in zeros.
void high_words_fill(Format format, uint64_t key, uint64_t block, ArgumentBlock *out);
