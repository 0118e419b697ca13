// The file that the parent shares with every worker: a `Shared`, and then listed inputs and sources.
#pragma once

#include "common/opencl/protocol.h"

typedef struct {
    int file;
    Shared *shared;
} SharedFile;

SharedFile shared_file_new(void);

// These append, and return the offset.
uint64_t shared_file_add_bytes(SharedFile shared, const void *bytes, size_t size);
uint64_t shared_file_add(SharedFile shared, const Arguments *inputs, size_t count);

// Frees the memory of bytes that no worker will read again.
void shared_file_discard(SharedFile shared, uint64_t offset, size_t size);

// Zeros for offset 0, which no listed input has.
Arguments shared_file_input(SharedFile shared, uint64_t offset);
