#include "common/model/tally.h"

#include <stddef.h>

enum { DROPPED_BITS = 52 - 16 };
#define HALF_STEP (UINT64_C(1) << (DROPPED_BITS - 1))

int64_t error_rank(double error, bool failed) {
    const uint64_t step = error < NEGLIGIBLE_ERROR ? 0 : (bits_of(error) + HALF_STEP) >> DROPPED_BITS;
    return (int64_t)(2 * step) + failed;
}

bool outranks(int64_t rank, uint64_t order, const WorstSoFar *so_far) {
    return rank > so_far->rank || (rank == so_far->rank && order < so_far->order);
}

bool worst_has_failed(const WorstSoFar *so_far) {
    return so_far->rank % 2 == 1;
}

double error_to_outrank(const WorstSoFar *so_far, uint64_t order) {
    if (so_far->rank < 0) {
        return 0;
    }
    const uint64_t step = (uint64_t)so_far->rank / 2;
    const bool wins_tie = order <= so_far->order;
    if (step == 0) {
        return wins_tie ? 0 : NEGLIGIBLE_ERROR;
    }
    return double_of((step << DROPPED_BITS) + (wins_tie ? 0 - HALF_STEP : HALF_STEP));
}

uint64_t tally_failures(const Tally *tally) {
    uint64_t failures = 0;
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        failures += tally->broken[rule];
    }
    return failures;
}

WorstSoFar tally_worst_so_far(const Tally *tally) {
    const Finding *worst = &tally->worst;
    return (WorstSoFar){worst->present ? error_rank(worst->error, worst->failed) : -1, worst->order};
}

static void keep_earlier(Finding *kept, const Finding *other) {
    if (other->present && (!kept->present || other->order < kept->order)) {
        *kept = *other;
    }
}

void tally_clear(Tally *tally) {
    g_clear_pointer(&tally->cells, g_array_unref);
    g_clear_pointer(&tally->plot, plot_free);
    g_clear_pointer(&tally->failing, g_array_unref);
    memset(tally, 0, sizeof *tally);
}

void tally_add_failures(Tally *tally, const Finding *finding, uint64_t count, uint64_t digest) {
    const Cell cell = {region_anywhere(finding->rule), .count = count, .digest = digest,
                       .example = finding_shared(finding)};
    cell.example->witness_is_tried = true;
    tally->broken[finding->rule] += count;
    cells_append(&tally->cells, &cell);
    cells_settle(tally->cells);
    g_rc_box_release(cell.example);
}

static void add_counts(uint64_t *into, const uint64_t *other, size_t count) {
    for (size_t i = 0; i < count; i++) {
        into[i] += other[i];
    }
}

void tally_merge(Tally *into, const Tally *other) {
    into->chunks += other->chunks;
    into->inputs += other->inputs;
    into->nontrivial += other->nontrivial;
    add_counts(into->broken, other->broken, RULE_COUNT);
    add_counts(into->observed, other->observed, OBSERVATION_COUNT);
    add_counts(into->histogram, other->histogram, HISTOGRAM_BUCKETS);
    for (size_t row = 0; row < PLANE_SIDE; row++) {
        for (size_t column = 0; column < PLANE_SIDE; column++) {
            const uint8_t seen = other->plane[row][column];
            into->plane[row][column] = seen > into->plane[row][column] ? seen : into->plane[row][column];
        }
    }
    const WorstSoFar so_far = tally_worst_so_far(into);
    if (other->worst.present &&
        outranks(error_rank(other->worst.error, other->worst.failed), other->worst.order, &so_far)) {
        into->worst = other->worst;
    }
    keep_earlier(&into->only, &other->only);
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        into->most_error[rule] = fmax(into->most_error[rule], other->most_error[rule]);
    }
    into->inputs_digest += other->inputs_digest;
    for (uint32_t i = 0; i < array_length(other->cells); i++) {
        cells_append(&into->cells, &g_array_index(other->cells, Cell, i));
    }
    cells_settle(other->cells ? into->cells : NULL);
    plot_merge(&into->plot, other->plot);
    failing_inputs_merge(&into->failing, other->failing);
}

static void pack_array(GArray *array, GByteArray *bytes) {
    g_byte_array_append(bytes, (const uint8_t *)&array->len, sizeof array->len);
    g_byte_array_append(bytes, (const uint8_t *)array->data, array->len * g_array_get_element_size(array));
}

void tally_pack(const Tally *tally, GByteArray *bytes) {
    const uint32_t count = tally->cells ? tally->cells->len : 0;
    g_byte_array_append(bytes, (const uint8_t *)tally, sizeof *tally);
    g_byte_array_append(bytes, (const uint8_t *)&count, sizeof count);
    for (uint32_t i = 0; i < count; i++) {
        const Cell *cell = &g_array_index(tally->cells, Cell, i);
        g_byte_array_append(bytes, (const uint8_t *)cell, sizeof *cell);
        if (cell->example) {
            g_byte_array_append(bytes, (const uint8_t *)cell->example, sizeof *cell->example);
        }
    }
    if (tally->plot) {
        g_byte_array_append(bytes, (const uint8_t *)tally->plot, sizeof *tally->plot);
        pack_array(tally->plot->cells, bytes);
    }
    if (tally->failing) {
        pack_array(tally->failing, bytes);
    }
}

static const uint8_t *take(const uint8_t *bytes, void *object, size_t size) {
    memcpy(object, bytes, size);
    return bytes + size;
}

static const uint8_t *take_array(const uint8_t *bytes, GArray **array, uint32_t element_size) {
    uint32_t count = 0;
    bytes = take(bytes, &count, sizeof count);
    *array = g_array_append_vals(g_array_new(FALSE, FALSE, element_size), bytes, count);
    return bytes + (size_t)count * element_size;
}

const uint8_t *tally_unpack(const uint8_t *bytes, Tally *into) {
    Tally tally;
    uint32_t count = 0;
    bytes = take(take(bytes, &tally, sizeof tally), &count, sizeof count);
    tally.cells = count ? cells_new() : NULL;
    for (uint32_t i = 0; i < count; i++) {
        Cell cell;
        bytes = take(bytes, &cell, sizeof cell);
        if (cell.example) {
            bytes = take(bytes, cell.example = g_rc_box_new(Finding), sizeof(Finding));
        }
        g_array_append_val(tally.cells, cell);
    }
    if (tally.plot) {
        bytes = take(bytes, tally.plot = g_new(Plot, 1), sizeof(Plot));
        tally.plot->slots = NULL; // Merging reads only its cells.
        bytes = take_array(bytes, &tally.plot->cells, sizeof(PlotCell));
    }
    if (tally.failing) {
        bytes = take_array(bytes, &tally.failing, sizeof(FailingInput));
    }
    tally_merge(into, &tally);
    tally_clear(&tally);
    return bytes;
}
