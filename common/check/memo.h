// What the check of a chunk leaves for later checks of the same inputs, in other modes and forms.
#pragma once

#include "common/check/checker.h"
#include "common/check/scan.h"

Memo *memo_new(void);
void memo_free(Memo *memo);

// Makes room for the checks of another function on the same inputs.
void memo_forget(Memo *memo);

// These do nothing for a chunk without a memo. Those that recall return whether they could.

// The screens' values for the block that starts at this lane. Blocks are kept in order.
void memo_keep_truths(const Chunk *chunk, size_t first_lane, const TruthBlock *truths);
bool memo_recall_truths(const Chunk *chunk, size_t first_lane, TruthBlock *truths);

// A chunk's tallies depend on its subject, inputs and results, and on the worst so far only where that is
// beaten. So they hold again for the same results, bit for bit. The caller has seen that all widths had the
// same ones, and that none was the poison, which would need a second run of its own.
void memo_keep_tallies(const Chunk *chunk, const Tally *tallies);
bool memo_recall_tallies(const Chunk *chunk, Tally *tallies);

// One width's results and guards from the chunk whose tallies are kept, or NULL. They stay as they are for as
// long as these inputs are checked.
const uint8_t *memo_results(const Memo *memo, uint64_t inputs_id, size_t width_bytes);
