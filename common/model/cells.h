// Where a case's failures lie, in bounded space. A grid cuts each argument into bands, and the failures of
// one rule in one cell of it are summed. The bands of an argument are the finest of which only a few hold a
// failure, so the cells depend on the set of failures alone, and not on the order in which they were added.
#pragma once

#include <glib.h>

#include "common/model/expectation.h"

enum { MAX_KNOWN_REGIONS = 64 };

typedef struct {
    Region region;  // The least that holds the failures.
    uint64_t known; // Bit i is set if they lie in the expectations' region i. No cell straddles one.
    uint8_t shifts[MAX_ARGUMENTS]; // A band is a value's place without so many low bits.
    uint64_t count;
    uint64_t recorded_count, digest; // Of those on recorded inputs. The digest is a sum of wrong_call_digest.
    double
        error; // The largest in ulps, perhaps infinite. Beside a power of two it may be overstated twofold.
    Finding *example; // Counted by g_rc_box. NULL in a worker that has already reported a plainer one.
    // The verdict sets these for a fault: whether an entry lists it, that entry or else the nearest, and how
    // it differs from the nearest. The last two may be NULL.
    bool is_expected;
    const Entry *entry;
    const char *surprise;
} Cell;

// The regions of a case's known faults, in the shared file. Equal lists have one offset.
typedef struct {
    uint64_t offset;
    uint32_t count;
    const Region *regions; // Set where the job is used.
} KnownRegions;

// A value's sign, above 15 bits that grow with the logarithm of its size.
LANE uint64_t place_of_size(Format format, bool negative, uint64_t size) {
    const int zeros = __builtin_clzll(size | 1);
    const uint64_t of_integer = size ? (uint64_t)(64 - zeros) << 8 | (size << zeros >> 55 & 0xff) : 0;
    return (uint64_t)negative << 15 | (is_real(format) ? size >> (format.bits - 16) & 0x7fff : of_integer);
}

// Faults gather where results underflow and overflow, which no band of an argument follows: 1 and 2 for
// those.
LANE uint64_t kind_of_result(Format format, uint64_t size) {
    const uint64_t binade = smallest_normal_bits(format);
    return !is_real(format) ? 0 : size < 4 * binade ? 1 : size >= infinity_bits(format) - 4 * binade ? 2 : 0;
}

// A hash of one wrong call: its place in its case, and its arguments and results in any one word. Hashes are
// added, so that the order in which calls are checked does not matter.
LANE uint64_t wrong_call_digest(uint64_t order, uint64_t values) {
    return scramble(scramble(order & ~ORDER_REPEAT_BITS) + values);
}

// A copy for a cell to share. Release it with g_rc_box_release.
static inline Finding *finding_shared(const Finding *finding) {
    return (g_rc_box_dup)(sizeof *finding, finding);
}

// An empty array of cells, which releases their examples.
GArray *cells_new(void);

// Shares the cell's example. `*cells` may be NULL. Call cells_settle after the last.
void cells_append(GArray **cells, const Cell *cell);

// Widens the bands as far as they must be, joins the cells that then coincide, and sorts them.
void cells_settle(GArray *cells);

// The first of the settled cells with this rule and composition, and the one that holds this cell; or NULL.
const Cell *cells_first_of(const GArray *cells, Rule rule, uint32_t composition);
const Cell *cells_find(const GArray *cells, const Cell *cell);

// Adds the other's failures, and keeps the plainer example.
void cell_absorb(Cell *cell, const Cell *other);
