#include "common/device/reproducer.h"

#include "common/check/packed.h"
#include "common/check/poison.h"

static void clear_tile(void *tile) {
    g_array_unref(((Tile *)tile)->values);
}

static void clear_check(void *check) {
    g_array_unref(((Check *)check)->permitted);
}

Reproducer reproducer_new(const Job *job) {
    const Reproducer reproducer = {*job, .poison = FIRST_POISON,
                                   .tiles = g_array_new(FALSE, FALSE, sizeof(Tile)),
                                   .launches = g_array_new(FALSE, FALSE, sizeof(Launch)),
                                   .checks = g_array_new(FALSE, FALSE, sizeof(Check))};
    g_array_set_clear_func(reproducer.tiles, clear_tile);
    g_array_set_clear_func(reproducer.checks, clear_check);
    return reproducer;
}

void reproducer_clear(Reproducer *reproducer) {
    g_array_unref(reproducer->tiles);
    g_array_unref(reproducer->launches);
    g_array_unref(reproducer->checks);
}

void reproducer_add_tile(Reproducer *reproducer, size_t offset, size_t count, Type type, const void *packed,
                         size_t period) {
    const Tile tile = {offset, count, type, g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    bool alike = true;
    for (size_t i = 0; i < period; i++) {
        const uint64_t bits = packed_at(type_format(type).bits, packed, i);
        g_array_append_val(tile.values, bits);
        alike = alike && bits == g_array_index(tile.values, uint64_t, 0);
    }
    g_array_set_size(tile.values, alike ? 1 : tile.values->len);
    g_array_append_val(reproducer->tiles, tile);
}

Check *reproducer_add_check(Reproducer *reproducer, size_t offset, Value want) {
    const Check check = {offset, 1, 0, want, 0, g_array_new(FALSE, FALSE, sizeof(Span))};
    g_array_append_vals(check.permitted, &(Span){want.bits, want.bits}, 1);
    g_array_append_val(reproducer->checks, check);
    return &g_array_index(reproducer->checks, Check, reproducer->checks->len - 1);
}
