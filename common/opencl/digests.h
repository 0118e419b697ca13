// Tells whether part of an output, which is still on the device, has the same bytes as some that the host
// holds. The device returns digests of the part, and the host works out what they must be for its own bytes.
//
// A digest is a sum of 32-bit words, each times a random odd number, and of one more random number. They all
// come from a key that is new for each launch, and the last differs for every digest. So one wrong word
// always changes a digest, and several leave it as it was with a chance of about 2^-32 at worst. A digest
// that is stale, constant or misplaced matches nothing.
#pragma once

#include "common/opencl/batch.h"

// Of an output that starts with parts of one size, which is a whole number of 64-bit words.
typedef struct {
    size_t parts, part_bytes;
    uint64_t key;
} Digests;

// The first call builds the kernel, and the first with these sizes tries it on random words, in the batch's
// output. False once it has failed at either, or has been distrusted.
bool digests_are_trusted(Batch *batch, size_t parts, size_t part_bytes);

// For the rest of the process.
void digests_distrust(void);

// Never 0.
uint64_t digests_new_key(void);

// They follow the parts in the output.
size_t digests_bytes(Digests digests);

void digests_queue(Batch *batch, Digests digests);

// A mask of the parts whose digests, as the device has reported them, are those of these bytes.
uint32_t digests_matching(Digests digests, const uint8_t *reported, const uint8_t *bytes);
