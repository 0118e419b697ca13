// The catalog's definitions with the inputs that their screens are tried on. It needs no test library.
#pragma once

#include "common/catalog/function.h"
#include "common/inputs/stream.h"

// A row, or one of its compositions, in one type.
typedef struct {
    const char *function;   // The row's name.
    const char *expression; // The composition's, or else the name again.
    Subject subject;
    const WeightedFamily *inputs;
    Stream special; // The cross product of the arguments' special values.
    Stream aimed;   // The input families.
} ScreenedFunction;

void for_each_trial(Suite suite, void (*visit)(const ScreenedFunction *trial));

uint64_t blocks_of_grid(const Stream *grid);

// A block of inputs with no stray bits, and what the vector loops of the screens make of it.
typedef struct {
    ArgumentBlock in;
    TruthBlock truths[MAX_OUTPUTS];
} ScreenedBlock;

void screen_block(const Subject *subject, const Stream *stream, uint64_t number, ScreenedBlock *block);

Truths screened_truths(const Subject *subject, const ScreenedBlock *block, size_t lane);
