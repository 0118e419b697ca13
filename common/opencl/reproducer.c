#include "common/opencl/reproducer.h"

#include "common/catalog/build_options.h"
#include "common/check/packed.h"

static void clear_tile(void *tile) {
    g_array_unref(((Tile *)tile)->values);
}

static void clear_check(void *check) {
    g_array_unref(((Check *)check)->permitted);
}

Reproducer *reproducer_new(char *source, const char *kernel, Group group, const Settings *settings) {
    Reproducer *reproducer = g_new(Reproducer, 1);
    *reproducer = (Reproducer){NULL,
                               group_build_options(group, settings),
                               kernel,
                               .route = settings->route,
                               .poison = FIRST_POISON,
                               .tiles = g_array_new(FALSE, FALSE, sizeof(Tile)),
                               .launches = g_array_new(FALSE, FALSE, sizeof(Launch)),
                               .checks = g_array_new(FALSE, FALSE, sizeof(Check))};
    reproducer->source = source;
    g_array_set_clear_func(reproducer->tiles, clear_tile);
    g_array_set_clear_func(reproducer->checks, clear_check);
    return reproducer;
}

void reproducer_free(Reproducer *reproducer) {
    g_free(reproducer->source);
    g_free(reproducer->options);
    g_array_unref(reproducer->tiles);
    g_array_unref(reproducer->launches);
    g_array_unref(reproducer->checks);
    g_free(reproducer);
}

uint32_t reproducer_add_buffer(Reproducer *reproducer, KernelBuffer buffer) {
    reproducer->buffers[reproducer->buffer_count] = buffer;
    return reproducer->buffer_count++;
}

void reproducer_add_job_buffers(Reproducer *reproducer, size_t input_bytes, size_t output_bytes) {
    reproducer_add_buffer(reproducer, (KernelBuffer){"in", MAX(input_bytes, 1)});
    reproducer_add_buffer(reproducer, (KernelBuffer){"out", output_bytes, true});
    reproducer->takes_numbers = true;
}

void reproducer_add_tile(Reproducer *reproducer, Tile tile, const void *packed, size_t period) {
    tile.values = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    bool alike = true;
    for (size_t i = 0; i < period; i++) {
        const uint64_t bits = packed_at(type_format(tile.type).bits, packed, i);
        g_array_append_val(tile.values, bits);
        alike = alike && bits == g_array_index(tile.values, uint64_t, 0);
    }
    if (alike) {
        g_array_set_size(tile.values, 1);
    }
    g_array_append_val(reproducer->tiles, tile);
}

Check *reproducer_add_check(Reproducer *reproducer, uint32_t buffer, size_t offset, Value want) {
    const Check check = {buffer, offset, 1, 0, want, 0, g_array_new(FALSE, FALSE, sizeof(Span))};
    g_array_append_vals(check.permitted, &(Span){want.bits, want.bits}, 1);
    g_array_append_val(reproducer->checks, check);
    return &g_array_index(reproducer->checks, Check, reproducer->checks->len - 1);
}

void reproducer_add_guard(Reproducer *reproducer, size_t offset) {
    Check *guard =
        reproducer_add_check(reproducer, JOB_OUTPUT, offset, (Value){TYPE_UCHAR, reproducer->poison});
    guard->count = GUARD_BYTES;
    guard->stride = 1;
}

uint8_t *reproducer_contents(const Reproducer *reproducer, uint32_t buffer) {
    const KernelBuffer *own = &reproducer->buffers[buffer];
    uint8_t *contents = memset(g_malloc(own->bytes), own->is_output ? reproducer->poison : 0, own->bytes);
    for (uint32_t k = 0; k < reproducer->tiles->len; k++) {
        const Tile *tile = &g_array_index(reproducer->tiles, Tile, k);
        if (tile->buffer != buffer) {
            continue;
        }
        const size_t size = format_bytes(type_format(tile->type));
        for (size_t i = 0; i < tile->count; i++) {
            const uint64_t bits = GUINT64_TO_LE(g_array_index(tile->values, uint64_t, i % tile->values->len));
            memcpy(contents + tile->offset + i * size, &bits, size);
        }
    }
    return contents;
}

static bool permits(const Check *check, uint64_t got) {
    bool right = check->ignored_bits && ((got ^ check->want.bits) & ~check->ignored_bits) == 0;
    for (uint32_t i = 0; i < check->permitted->len; i++) {
        const Span span = g_array_index(check->permitted, Span, i);
        right = right || (span.least <= got && got <= span.most);
    }
    return right;
}

bool reproducer_passes(const Reproducer *reproducer, const uint8_t *contents) {
    bool right = true;
    for (uint32_t k = 0; k < reproducer->checks->len; k++) {
        const Check *check = &g_array_index(reproducer->checks, Check, k);
        const uint8_t *first = contents + reproducer_offset(reproducer, check->buffer) + check->offset;
        for (size_t i = 0; i < check->count; i++) {
            right =
                right && permits(check, value_at(first + i * check->stride, type_format(check->want.type)));
        }
    }
    return right;
}

size_t reproducer_offset(const Reproducer *reproducer, uint32_t buffer) {
    size_t offset = 0;
    for (uint32_t k = 0; k < buffer; k++) {
        offset += reproducer->buffers[k].bytes;
    }
    return offset;
}
