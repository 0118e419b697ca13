#include "common/check/failures.h"

#include "common/check/findings.h"

enum { TABLE_CELLS = 255, INDEX_BITS = 13, PLACE_BITS = 16, KIND_SHIFT = 48, RULE_SHIFT = 50 };

// A word has a field for each vector width, with the binade of the largest first argument in a call. The top
// bit of a field stays clear, so that one subtraction compares them all.
enum { FIELD_BITS = 12 };
#define FIELD_TOPS UINT64_C(0x800800800800800)

LANE uint64_t field_of(Width width) {
    return ((UINT64_C(1) << (FIELD_BITS - 1)) - 1) << (width - V2) * FIELD_BITS;
}

// A cell in the making.
typedef struct {
    uint64_t key, known;
    uint64_t least[REGION_AXES], most[REGION_AXES];
    uint64_t count, digest;
    double error;
    uint32_t last_example; // No later lane can be a better one.
    uint32_t has_example, has_plain_example;
    uint32_t example_lanes[WIDTH_COUNT]; // In the chunk.
    uint64_t largest_binades;            // The least that each field has been.
} PendingCell;

// A key holds the rule, the kind of result, and each argument's place. Its rule's mask leaves the bands.
struct FailureTable {
    uint32_t widths;
    size_t count;
    uint8_t shifts[RULE_COUNT][MAX_ARGUMENTS];
    uint64_t masks[RULE_COUNT];
    uint8_t index[1 << INDEX_BITS]; // Of cells, from 1. It is sparse, since a collision costs a branch.
    PendingCell cells[TABLE_CELLS];
};

static const GArray *earlier_cells(const Chunk *chunk, Width width) {
    return chunk->earlier ? chunk->earlier[width] : NULL;
}

// Starts from the bands that each of its widths has reached, which the whole run can only widen.
static void empty_table(const Chunk *chunk, const Tally *tallies, FailureTable *table) {
    table->count = 0;
    memset(table->index, 0, sizeof table->index);
    memset(table->shifts, UINT8_MAX, sizeof table->shifts);
    const uint32_t composition = chunk->origin.witness.composition;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        FOR_EACH_WIDTH (width, table->widths) {
            const Cell *before = cells_first_of(earlier_cells(chunk, width), rule, composition);
            const Cell *own = cells_first_of(tallies[width].cells, rule, composition);
            for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
                const int shift = MAX(before ? before->shifts[k] : 0, own ? own->shifts[k] : 0);
                table->shifts[rule][k] = (uint8_t)MIN(table->shifts[rule][k], shift);
            }
        }
        table->masks[rule] = UINT64_MAX;
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            table->masks[rule] ^= ((UINT64_C(1) << table->shifts[rule][k]) - 1) << k * PLACE_BITS;
        }
    }
}

static uint8_t sign_in_key(uint64_t key, size_t k) {
    return key >> ((k + 1) * PLACE_BITS - 1) & 1 ? NEGATIVE : POSITIVE;
}

static Cell cell_of(const Chunk *chunk, const FailureTable *table, const PendingCell *pending, Width width) {
    const Subject *subject = chunk->subject;
    // The device screen's lanes have neighbours that may be of any size.
    const uint64_t largest_lane =
        width == V1 ? pending->least[0]
        : chunk->places
            ? UINT64_MAX
            : binade_start(subject->argument_formats[0],
                           (pending->largest_binades & field_of(width)) >> (width - V2) * FIELD_BITS);
    Cell cell = {{(Rule)(pending->key >> RULE_SHIFT), chunk->origin.witness.composition,
                  (uint32_t)subject->arity, .largest_lane = largest_lane},
                 pending->known,
                 .count = pending->count,
                 .digest = pending->digest,
                 .error = pending->error};
    memcpy(cell.region.types, subject->argument_types, subject->arity * sizeof(Type));
    cell.region.types[RESULT_AXIS] = subject->output_types[0];
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        cell.region.extents[axis] = (Extent){pending->least[axis], pending->most[axis]};
    }
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        cell.region.signs[k] = sign_in_key(pending->key, k);
        cell.shifts[k] = table->shifts[cell.region.rule][k];
    }
    return cell;
}

// An example has only its order and lane, until finish_cells describes those that are left.
static void flush_table(const Chunk *chunk, Tally *tallies, FailureTable *table) {
    if (table->count == 0) {
        return;
    }
    FOR_EACH_WIDTH (width, table->widths) {
        for (const PendingCell *pending = table->cells; pending < table->cells + table->count; pending++) {
            Cell cell = cell_of(chunk, table, pending, width);
            const Cell *before = cells_find(earlier_cells(chunk, width), &cell);
            const Finding example = {.beside_undefined = !(pending->has_plain_example & ONLY(width)),
                                     .order = order_of(chunk, pending->example_lanes[width]),
                                     .lane = pending->example_lanes[width]};
            const bool has_plainer = before && before->example && is_plainer(before->example, &example);
            cell.example = has_plainer ? NULL : finding_shared(&example);
            cells_append(&tallies[width].cells, &cell);
            g_clear_pointer(&cell.example, g_rc_box_release);
        }
        cells_settle(tallies[width].cells);
    }
}

LANE void add_threes(size_t stride, const uint64_t *restrict own, uint64_t *restrict binades) {
    for (size_t i = 0; i < BLOCK_LANES; i += stride) {
        const uint64_t field = MAX(MAX(own[i], own[i + 1]), own[i + 2]) << (V3 - V2) * FIELD_BITS;
        UNROLLED for (size_t k = 0; k < stride; k++) {
            binades[i + k] |= field;
        }
    }
}

// Once for a block.
VECTORISED static void find_largest(const Block *restrict block, Placing *restrict placing) {
    const Format format = block->chunk->subject->argument_formats[0];
    uint64_t largest[WIDTH_COUNT][BLOCK_LANES];
    placing->largest_end = block->first_lane + BLOCK_LANES;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        largest[V1][i] = binade_of(format, size_of_value(format, block->in.bits[0][i]));
    }
    static const Width doubling[] = {V1, V2, V4, V8, V16};
    UNROLLED for (size_t step = 1; step < G_N_ELEMENTS(doubling); step++) {
        const uint64_t *halves = largest[doubling[step - 1]];
        for (size_t i = 0; i < (size_t)BLOCK_LANES >> step; i++) {
            largest[doubling[step]][i] = MAX(halves[2 * i], halves[2 * i + 1]);
        }
    }
    for (size_t i = 0; i < BLOCK_LANES / 16; i++) {
        UNROLLED for (size_t k = 0; k < 16; k++) {
            placing->largest_binades[16 * i + k] = largest[V2][8 * i + k / 2] |
                                                   largest[V4][4 * i + k / 4] << (V4 - V2) * FIELD_BITS |
                                                   largest[V8][2 * i + k / 8] << (V8 - V2) * FIELD_BITS |
                                                   largest[V16][i] << (V16 - V2) * FIELD_BITS;
        }
    }
    if (block->chunk->origin.witness.padded) {
        add_threes(4, largest[V1], placing->largest_binades);
    } else if (block->chunk->widths & ONLY(V3)) {
        add_threes(3, largest[V1], placing->largest_binades);
    }
}

static bool call_reaches(const Block *block, Width width, size_t lane, uint64_t size) {
    const Chunk *chunk = block->chunk;
    const uint64_t *call = &block->in.bits[0][first_of_call(chunk, width, lane)];
    bool reaches = chunk->places && width != V1;
    for (size_t i = 0; !reaches && i < known_lanes(chunk, width); i++) {
        reaches = size_of_value(chunk->subject->argument_formats[0], call[i]) >= size;
    }
    return reaches;
}

static void grow_cell(const Placing *placing, const Block *block, uint32_t widths, PendingCell *pending,
                      uint32_t lane, double error, const uint64_t *sizes) {
    const Chunk *chunk = block->chunk;
    const uint32_t own = (uint32_t)block->first_lane + lane;
    pending->error = MAX(pending->error, error);
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        pending->least[axis] = MIN(pending->least[axis], sizes[axis]);
        pending->most[axis] = MAX(pending->most[axis], sizes[axis]);
    }
    pending->last_example = 0;
    FOR_EACH_WIDTH (width, widths) {
        const bool plain =
            !block->has_undefined ||
            !memchr(&block->undefined[first_of_call(chunk, width, lane)], true, known_lanes(chunk, width));
        const bool was_plain = (pending->has_plain_example & ONLY(width)) != 0;
        if (!(pending->has_example & ONLY(width)) ||
            (plain == was_plain ? place_of(chunk, own) < place_of(chunk, pending->example_lanes[width])
                                : plain)) {
            pending->example_lanes[width] = own;
            pending->has_example |= ONLY(width);
            pending->has_plain_example |= plain ? ONLY(width) : 0;
        }
        pending->last_example = MAX(pending->last_example, pending->example_lanes[width]);
    }
    const uint64_t binades = placing->largest_binades[lane];
    FOR_EACH_WIDTH (width, widths & ~ONLY(V1)) {
        const uint64_t field = field_of(width), before = pending->largest_binades & field;
        pending->largest_binades -= before - MIN(before, binades & field);
    }
    pending->last_example =
        chunk->places || pending->has_plain_example != widths ? UINT32_MAX : pending->last_example;
}

// Which of the width's known regions hold the failure.
static uint64_t known_bits(const Block *block, Width width, Rule rule, size_t lane, uint64_t key,
                           const uint64_t *sizes) {
    const KnownRegions *known = &block->chunk->known[width];
    uint64_t bits = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        const Region *region = &known->regions[i];
        bool inside =
            (region->rule == rule) & (region->composition == block->chunk->origin.witness.composition);
        UNROLLED for (size_t axis = 0; axis < REGION_AXES; axis++) {
            inside &=
                (sizes[axis] >= region->extents[axis].least) & (sizes[axis] <= region->extents[axis].most);
        }
        for (size_t k = 0; inside && k < block->chunk->subject->arity; k++) {
            inside = (region->signs[k] & sign_in_key(key, k)) != 0;
        }
        inside = inside && (!region->largest_lane || call_reaches(block, width, lane, region->largest_lane));
        bits |= (uint64_t)inside << i;
    }
    return bits;
}

// Where each of a list of failures lies.
typedef struct {
    uint64_t keys[BLOCK_LANES], sizes[REGION_AXES][BLOCK_LANES];
    PendingCell *cells[BLOCK_LANES];
} Located;

LANE void locate(size_t arity, const Block *restrict block, Exact *exact, Failures failures,
                 Located *restrict located) {
    const Subject *subject = block->chunk->subject;
    const Format result = subject->output_formats[0];
    const size_t count = failures.count;
    for (size_t i = 0; i < count; i++) {
        const size_t lane = failures.lanes[i];
        const uint64_t nearest = is_real(result) ? block->expected[0].nearest[lane] : 0;
        located->sizes[RESULT_AXIS][i] = magnitude_bits(
            result, nearest == UNKNOWN_BITS
                        ? judge_wanted(subject, exact_truths(exact, block, block->first_lane + lane), 0)
                        : nearest);
    }
    for (size_t i = 0; i < count; i++) {
        located->keys[i] = (uint64_t)failures.rule << RULE_SHIFT |
                           (arity > 1 ? kind_of_result(result, located->sizes[RESULT_AXIS][i]) : 0)
                               << KIND_SHIFT;
    }
    UNROLLED for (size_t k = 0; k < arity; k++) {
        const Format format = subject->argument_formats[k];
        uint64_t gathered[BLOCK_LANES];
        for (size_t i = 0; i < count && count < BLOCK_LANES; i++) {
            gathered[i] = block->in.bits[k][failures.lanes[i]];
        }
        const uint64_t *values = count < BLOCK_LANES ? gathered : block->in.bits[k];
        for (size_t i = 0; i < count; i++) {
            located->sizes[k][i] = size_of_value(format, values[i]);
            located->keys[i] |=
                place_of_size(format, is_negative_value(format, values[i]), located->sizes[k][i])
                << k * PLACE_BITS;
        }
    }
}

LANE PendingCell *pending_cell_for(FailureTable *table, uint64_t key, uint64_t known) {
    size_t slot = (key + known) * GOLDEN_STEP >> (64 - INDEX_BITS);
    for (; table->index[slot]; slot = (slot + 1) % G_N_ELEMENTS(table->index)) {
        PendingCell *pending = &table->cells[table->index[slot] - 1];
        if (pending->key == key && pending->known == known) {
            return pending;
        }
    }
    PendingCell *pending = &table->cells[table->count++];
    table->index[slot] = (uint8_t)table->count;
    *pending = (PendingCell){key, known, .last_example = UINT32_MAX};
    memset(pending->least, UINT8_MAX, sizeof pending->least);
    FOR_EACH_WIDTH (width, table->widths & ~ONLY(V1)) {
        pending->largest_binades |= field_of(width);
    }
    return pending;
}

typedef struct {
    uint64_t on[REGION_AXES];
} Sizes;

LANE Sizes sizes_at(size_t arity, const Located *located, size_t i) {
    return (Sizes){{located->sizes[0][i], arity > 1 ? located->sizes[1][i] : 0,
                    arity > 2 ? located->sizes[2][i] : 0, located->sizes[RESULT_AXIS][i]}};
}

// Counts each failure in its cell. A cell seldom grows, and stores to it would hold up the next failure's
// loads.
LANE void count_in_drafts(size_t arity, bool real, uint32_t widths, const Placing *placing,
                          const Block *block, Failures failures, const Located *located, size_t first,
                          size_t end) {
    const size_t first_lane = block->first_lane;
    for (size_t i = first; i < end; i++) {
        PendingCell *pending = located->cells[i];
        const uint32_t lane = failures.lanes[i];
        const double error = real ? failures.errors[i] : 0;
        pending->count++;
        bool grows = first_lane + lane < pending->last_example || (real && error > pending->error);
        UNROLLED for (size_t axis = 0; axis < REGION_AXES; axis++) {
            grows = grows || ((axis < arity || (axis == RESULT_AXIS && real)) &&
                              (located->sizes[axis][i] < pending->least[axis] ||
                               located->sizes[axis][i] > pending->most[axis]));
        }
        grows = grows || (widths != ONLY(V1) &&
                          (((placing->largest_binades[lane] | FIELD_TOPS) - pending->largest_binades) &
                           FIELD_TOPS) != FIELD_TOPS);
        if (grows) {
            grow_cell(placing, block, widths, pending, lane, error, sizes_at(arity, located, i).on);
        }
    }
}

// A result that was never written holds poison, which says nothing of the driver.
static void add_digests(const Block *block, Width width, Failures failures, const Located *located,
                        size_t first, size_t end) {
    const Chunk *chunk = block->chunk;
    for (size_t i = first; i < end; i++) {
        const size_t lane = failures.lanes[i];
        uint64_t got[MAX_OUTPUTS] = {0};
        if (failures.rule != RULE_UNWRITTEN) {
            chunk_results(chunk, width, block->first_lane + lane, got);
        }
        uint64_t values = scramble(got[0]) + got[1];
        for (size_t k = 0; k < chunk->subject->arity; k++) {
            values = values * GOLDEN_STEP + block->in.bits[k][lane];
        }
        located->cells[i]->digest += wrong_call_digest(order_of(chunk, block->first_lane + lane), values);
    }
}

LANE void add_with_arity(size_t arity, bool real, const Placing *placing, FailureTable *table,
                         const Block *block, Exact *exact, Failures failures) {
    const Width width = first_width(table->widths);
    const bool has_known = block->chunk->known[width].count > 0;
    Located located;
    locate(arity, block, exact, failures, &located);
    for (size_t first = 0, end = 0; first < failures.count; first = end) {
        if (table->count == TABLE_CELLS) {
            flush_table(block->chunk, placing->tallies, table);
            empty_table(block->chunk, placing->tallies, table);
        }
        const uint64_t mask = table->masks[failures.rule];
        for (; !has_known && end < failures.count && table->count < TABLE_CELLS; end++) {
            located.cells[end] = pending_cell_for(table, located.keys[end] & mask, 0);
        }
        for (; end < failures.count && table->count < TABLE_CELLS; end++) {
            const uint64_t key = located.keys[end];
            located.cells[end] = pending_cell_for(table, key & mask,
                                                  known_bits(block, width, failures.rule, failures.lanes[end],
                                                             key, sizes_at(arity, &located, end).on));
        }
        if (block->chunk->needs_digests) {
            add_digests(block, width, failures, &located, first, end);
        }
        if (table->widths == ONLY(V1)) {
            count_in_drafts(arity, real, ONLY(V1), placing, block, failures, &located, first, end);
        } else {
            count_in_drafts(arity, real, table->widths, placing, block, failures, &located, first, end);
        }
    }
}

LANE void add_with_kind(bool real, const Placing *placing, FailureTable *table, const Block *block,
                        Exact *exact, Failures failures) {
    if (block->chunk->subject->arity == 1) {
        add_with_arity(1, real, placing, table, block, exact, failures);
    } else if (block->chunk->subject->arity == 2) {
        add_with_arity(2, real, placing, table, block, exact, failures);
    } else {
        add_with_arity(3, real, placing, table, block, exact, failures);
    }
}

VECTORISED static void add_to_table(const Placing *placing, FailureTable *table, const Block *block,
                                    Exact *exact, Failures failures) {
    if (failures.errors) {
        add_with_kind(true, placing, table, block, exact, failures);
    } else {
        add_with_kind(false, placing, table, block, exact, failures);
    }
}

// Those of the widths for which the same regions hold the same failures as for the first.
static uint32_t widths_known_alike(const Chunk *chunk, uint32_t widths) {
    const KnownRegions *known = &chunk->known[first_width(widths)];
    uint32_t alike = 0;
    FOR_EACH_WIDTH (width, widths) {
        alike |= chunk->known[width].offset == known->offset ? ONLY(width) : 0;
    }
    for (uint32_t i = 0; i < known->count; i++) {
        alike = known->regions[i].largest_lane ? ONLY(first_width(widths)) : alike;
    }
    return alike;
}

void place_failures(Placing *placing, const Block *block, Exact *exact, uint32_t widths, Failures failures) {
    if (failures.count && widths != ONLY(V1) && placing->largest_end != block->first_lane + BLOCK_LANES) {
        find_largest(block, placing);
    }
    for (uint32_t alike = 0; widths && failures.count; widths &= ~alike) {
        alike = widths_known_alike(block->chunk, widths);
        if (!placing->tables[alike]) {
            placing->tables[alike] = g_new(FailureTable, 1);
            placing->tables[alike]->widths = alike;
            empty_table(block->chunk, placing->tallies, placing->tables[alike]);
        }
        add_to_table(placing, placing->tables[alike], block, exact, failures);
    }
}

// The judge must fail it too, whichever stage did.
static void describe_example(const Block *block, Exact *exact, Width width, Rule rule, Finding *example) {
    const Chunk *chunk = block->chunk;
    const size_t lane = example->lane;
    const bool beside_undefined = example->beside_undefined;
    const Truths *truths = exact_truths(exact, block, lane);
    uint64_t got[MAX_OUTPUTS];
    chunk_results(chunk, width, lane, got);
    Verdict verdict = rule == RULE_UNWRITTEN
                          ? UNWRITTEN_VERDICT
                          : judge(chunk->subject, chunk_arguments(chunk, lane), truths, got);
    if (verdict.outcome != JUDGED_FAIL) {
        disagree(exact, chunk_arguments(chunk, lane));
    }
    verdict.rule = rule;
    *example = describe_call(chunk, width, lane, truths, verdict);
    example->beside_undefined = beside_undefined;
}

void finish_cells(Placing *placing, const Block *block, Exact *exact) {
    for (size_t widths = 0; widths < G_N_ELEMENTS(placing->tables); widths++) {
        if (placing->tables[widths]) {
            flush_table(block->chunk, placing->tallies, placing->tables[widths]);
            g_free(g_steal_pointer(&placing->tables[widths]));
        }
    }
    FOR_EACH_WIDTH (width, block->chunk->widths) {
        const GArray *cells = placing->tallies[width].cells;
        for (uint32_t i = 0; cells && i < cells->len; i++) {
            const Cell *cell = &g_array_index(cells, Cell, i);
            if (cell->example) {
                describe_example(block, exact, width, cell->region.rule, cell->example);
            }
        }
    }
}
