// A queue and its buffers: input up, output poisoned, kernels run, output down.
// Every kernel has the form
//     kernel void run_v4(global const uchar *in, global uchar *out, uint8 at)
// where `at` holds offsets or counts of the engine's choice.
#pragma once

#include "common/check/poison.h"
#include "common/opencl/program.h"

enum { KERNEL_NUMBERS = 8 };

typedef struct {
    size_t work_items;
    size_t local_size; // 0 leaves it to the driver. See possible_local_size.
    uint32_t at[KERNEL_NUMBERS];
    size_t constant_bytes; // Unless 0, the kernel takes this much of the input as constant memory.
    bool is_ragged;        // The local size need not divide the work-items.
    // Unless 0, a GPU may get the launch in pieces of whole work-groups, and a work-item computes this many
    // lanes. The kernel must then find its place by get_global_id, the one id that counts a piece's offset.
    uint32_t item_lanes;
} Launch;

// The largest divisor of the size that the kernel can have.
size_t possible_local_size(cl_kernel kernel, size_t work_items, size_t local);

typedef struct Batch Batch;

Batch *batch_new(void);

// How much of a kernel's work is safe in one launch. With other numbers it may run other code.
typedef struct {
    uint64_t lanes; // 0 until it has been launched.
    uint32_t at[KERNEL_NUMBERS];
} Piece;

// A runner's own, made as they are needed.
typedef struct {
    Program *program;
    cl_kernel of_width[WIDTH_COUNT];
    size_t most_local_size[WIDTH_COUNT];
    Piece pieces[WIDTH_COUNT];
    uint32_t needed_parts; // Those that the last trip with digests had to read back.
} Kernels;

// The program must have been built.
void batch_use_kernels(Batch *batch, Kernels *kernels);
Kernels *batch_kernels(Batch *batch);

// What a round trip with digests leaves in the batch from its start to its end. batch_begin zeroes it.
typedef struct {
    uint64_t key;
    uint32_t fetched_parts;
} DigestState;

DigestState *batch_digest_state(Batch *batch);

// Host memory for the input. It keeps its contents until it is asked for with a larger size.
uint8_t *batch_input(Batch *batch, size_t bytes);

// Gives it the input of the other's last launches. False on a CPU, which may still be working in that memory.
bool batch_copy_input(Batch *batch, const Batch *other);

// These queue work, in this order. They do not wait, but for a launch that is made in pieces. With no input
// bytes, the device keeps the input that it has.
void batch_begin(Batch *batch, size_t input_bytes, size_t output_bytes, uint8_t poison);
void batch_launch(Batch *batch, Width width, Launch launch);
void batch_fetch(Batch *batch, size_t bytes);

// In place of batch_fetch, and not on a CPU. Several may be queued before a wait.
void batch_fetch_range(Batch *batch, size_t offset, size_t bytes);

// The fetched output.
const uint8_t *batch_wait(Batch *batch);

// For kernels of another program, and for data that stays on the device.
cl_kernel batch_kernel(Batch *batch, Width width);
cl_mem batch_workspace(Batch *batch, size_t bytes);
cl_mem batch_device_output(Batch *batch);
void batch_write_output(Batch *batch, const void *from, size_t bytes); // It waits.
void batch_launch_kernel(Batch *batch, const Program *program, cl_kernel kernel, cl_mem in, cl_mem out,
                         Launch launch);
void batch_poison(Batch *batch, cl_mem buffer, size_t offset, size_t bytes, uint8_t poison);

// Makes room for an output, as batch_begin does, but neither sends nor poisons anything.
void batch_reserve_output(Batch *batch, size_t bytes);
