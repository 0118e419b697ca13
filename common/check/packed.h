// Values of one format side by side, as a kernel reads and writes them.
#pragma once

#include <string.h>

#include "reference/portable/format.h"

static inline size_t format_bytes(Format format) {
    return (size_t)format.bits / 8;
}

LANE uint64_t packed_at(int32_t bits, const void *packed, size_t lane) {
    return bits == 32   ? ((const uint32_t *)packed)[lane]
           : bits == 64 ? ((const uint64_t *)packed)[lane]
           : bits == 16 ? ((const uint16_t *)packed)[lane]
                        : ((const uint8_t *)packed)[lane];
}

// From any address.
static inline uint64_t value_at(const uint8_t *bytes, Format format) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, format_bytes(format)); // Hosts and devices are little-endian.
    return bits;
}

LANE void store_packed(int32_t bits, void *packed, size_t lane, uint64_t value) {
    if (bits == 64) {
        ((uint64_t *)packed)[lane] = value;
    } else if (bits == 32) {
        ((uint32_t *)packed)[lane] = (uint32_t)value;
    } else if (bits == 16) {
        ((uint16_t *)packed)[lane] = (uint16_t)value;
    } else {
        ((uint8_t *)packed)[lane] = (uint8_t)value;
    }
}

// Calls body(bits, ...) with the size as a constant.
#define WITH_CONSTANT_SIZE(bits, body, ...) \
    ((bits) == 32   ? body(32, __VA_ARGS__) \
     : (bits) == 64 ? body(64, __VA_ARGS__) \
     : (bits) == 16 ? body(16, __VA_ARGS__) \
                    : body(8, __VA_ARGS__))
