// The host's side of generator.cl.
#pragma once

#include "common/opencl/batch.h"
#include "test_prng/engine.h"

enum { GENERATOR_LOCAL_SIZE = 64 };

// What each stream does in one launch. The kernel gets these, in order, as `at`.
typedef struct {
    uint32_t streams;
    uint32_t prelude; // 0 starts from the given state. Else the form's seeding or jumps; 2 for long jumps.
    uint32_t skipped, more_skipped_per_item; // Calls whose outputs are dropped,
    uint32_t stored;                         // then calls whose outputs are stored.
    uint32_t stored_before;                  // If any, the state is where the last launch left it.
} Course;

void generator_write_kernels(GString *source, const Job *job);

// plain.cl for the job's one width, where `jumps` is an expression in the work-item's number i. Free it.
char *generator_plain_kernel(const Job *job, const char *jumps, uint32_t calls);

bool generator_write_prototype(GString *source, Group group, Width width, const char *name);

// 0 if one work-item's state does not fit the device's local memory.
uint32_t generator_local_size(Group group, const Settings *settings, Width width);

// Of the input, and of the start of the output.
size_t states_bytes(Group group, size_t streams);
void put_states(void *cells, Group group, const State *states, size_t streams);
State final_state(const uint8_t *output, Group group, size_t streams, size_t stream);

Launch generator_launch(const Job *job, Width width, Course course);
