#include "common/model/cells.h"

#include <stdlib.h>

// By arity. With three kinds of result, a rule has at most 192 cells in each known region.
static const size_t most_bands[MAX_ARGUMENTS + 1] = {0, 32, 8, 4};

enum { MOST_BANDS = 32, BAND_BITS = 16 };

static void clear_cell(void *data) {
    Cell *cell = data;
    g_clear_pointer(&cell->example, g_rc_box_release);
}

GArray *cells_new(void) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(cells, clear_cell);
    return cells;
}

void cells_append(GArray **cells, const Cell *cell) {
    *cells = *cells ? *cells : cells_new();
    g_array_append_vals(*cells, cell, 1);
    if (cell->example) {
        g_rc_box_acquire(cell->example);
    }
}

void cell_absorb(Cell *cell, const Cell *other) {
    region_join(&cell->region, &other->region);
    cell->count += other->count;
    cell->recorded_count += other->recorded_count;
    cell->digest += other->digest;
    cell->error = MAX(cell->error, other->error);
    if (other->example && (!cell->example || is_plainer(other->example, cell->example))) {
        clear_cell(cell);
        cell->example = g_rc_box_acquire(other->example);
    }
}

static uint64_t place_on(const Region *region, size_t k) {
    return place_of_size(type_format(region->types[k]), region->signs[k] == NEGATIVE,
                         region->extents[k].least);
}

// The cells of one layer share a grid.
static uint64_t layer_of(Rule rule, uint32_t composition) {
    return (uint64_t)rule << 8 | composition;
}

// Orders the cells, layer by layer.
typedef struct {
    uint64_t place;
    uint64_t known; // Or the expression, whose failures lie in no region.
    const Cell *cell;
} Key;

static Key key_on(const Cell *cell, const uint8_t shifts[MAX_ARGUMENTS]) {
    const Region *region = &cell->region;
    uint64_t place = layer_of(region->rule, region->composition);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        place = place << BAND_BITS | (k < region->arity ? place_on(region, k) >> shifts[k] : 0);
    }
    const uint64_t kind =
        kind_of_result(type_format(region->types[RESULT_AXIS]), region->extents[RESULT_AXIS].least);
    return (Key){place << 2 | (region->arity > 1 ? kind : 0),
                 region->arity ? cell->known : region->expression, cell};
}

static int by_key(const void *a, const void *b) {
    const Key *one = a, *other = b;
    return one->place != other->place ? (one->place > other->place ? 1 : -1)
                                      : (one->known > other->known) - (one->known < other->known);
}

static bool has_few_bands(Cell *const *layer, size_t count, size_t k, uint8_t shift) {
    uint64_t bands[MOST_BANDS + 1];
    size_t seen = 0;
    for (size_t i = 0; i < count && seen <= most_bands[layer[0]->region.arity]; i++) {
        size_t at = 0;
        for (bands[seen] = place_on(&layer[i]->region, k) >> shift; bands[at] != bands[seen];) {
            at++;
        }
        seen += at == seen;
    }
    return seen <= most_bands[layer[0]->region.arity];
}

static void widen_bands(Cell *const *layer, size_t count) {
    for (size_t k = 0; k < layer[0]->region.arity; k++) {
        uint8_t shift = 0;
        for (size_t i = 0; i < count; i++) {
            shift = MAX(shift, layer[i]->shifts[k]);
        }
        while (!has_few_bands(layer, count, k, shift)) {
            shift++;
        }
        for (size_t i = 0; i < count; i++) {
            layer[i]->shifts[k] = shift;
        }
    }
}

static void widen_every_layer(Cell *all, size_t count) {
    g_autofree Cell **left = g_new(Cell *, count);
    for (size_t i = 0; i < count; i++) {
        left[i] = &all[i];
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Region *region = &left[first]->region;
        for (size_t i = first; i < count; i++) {
            Cell *cell = left[i];
            if (cell->region.rule == region->rule && cell->region.composition == region->composition) {
                left[i] = left[end];
                left[end++] = cell;
            }
        }
        widen_bands(left + first, end - first);
    }
}

void cells_settle(GArray *cells) {
    size_t count = 0;
    g_autofree Cell *all = cells ? g_array_steal(cells, &count) : NULL;
    if (count == 0) {
        return;
    }
    widen_every_layer(all, count);
    g_autofree Key *keys = g_new(Key, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_on(&all[i], all[i].shifts);
    }
    qsort(keys, count, sizeof *keys, by_key);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && by_key(&keys[i - 1], &keys[i]) == 0) {
            cell_absorb(&g_array_index(cells, Cell, cells->len - 1), keys[i].cell);
            clear_cell((Cell *)keys[i].cell);
        } else {
            g_array_append_vals(cells, keys[i].cell, 1);
        }
    }
}

const Cell *cells_first_of(const GArray *cells, Rule rule, uint32_t composition) {
    for (uint32_t i = 0; i < array_length(cells); i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        if (cell->region.rule == rule && cell->region.composition == composition) {
            return cell;
        }
    }
    return NULL;
}

static int against_cell(const void *key, const void *cell) {
    const Key own = key_on(cell, ((const Cell *)cell)->shifts);
    return by_key(key, &own);
}

const Cell *cells_find(const GArray *cells, const Cell *cell) {
    const Cell *first = cells_first_of(cells, cell->region.rule, cell->region.composition);
    for (size_t k = 0; first && k < MAX_ARGUMENTS; k++) {
        first = cell->shifts[k] > first->shifts[k] ? NULL : first;
    }
    if (!first) {
        return NULL;
    }
    const Key key = key_on(cell, first->shifts);
    return bsearch(&key, cells->data, cells->len, sizeof(Cell), against_cell);
}
