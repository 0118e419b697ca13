#include "common/opencl/batch.h"

#include "common/opencl/device_limits.h"
#include "common/opencl/empty_launch.h"
#include "common/opencl/link.h"
#include "common/support/clock.h"

// The second is half of what the full profile promises, which leaves room for the driver's own tables.
enum { PAGE_BYTES = 4096, MOST_CONSTANT_BYTES = 32768 };

// A CPU works in the host's memory, which is mapped while the host has it. Other devices get copies, through
// pinned memory that stays mapped, or through plain memory if they have no room for that.
typedef struct {
    cl_mem on_device, host_side; // One and the same for a CPU. The second is NULL for plain memory.
    uint8_t *on_host;
    size_t capacity;
    bool mapped;
} Buffer;

struct Batch {
    cl_command_queue queue;
    Buffer in, out;
    size_t input_bytes;
    Kernels *kernels;
    GQueue launched, fetched; // The events of kernels and of reads since the last wait.
    DigestState digest_state;
    uint8_t poison;
    cl_mem constants, workspace;
    size_t workspace_bytes;
};

Batch *batch_new(void) {
    return g_new0(Batch, 1);
}

static cl_command_queue queue_of(Batch *batch) {
    if (!batch->queue) {
        cl_int status = CL_SUCCESS;
        batch->queue = clCreateCommandQueue(device_context(), device_id(), 0, &status);
        require_success(status, "clCreateCommandQueue");
    }
    return batch->queue;
}

static bool works_in_place(void) {
    return is_cpu(&link_shared()->settings.device);
}

static cl_mem new_buffer(cl_mem_flags flags, size_t bytes, void *memory) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device_context(), CL_MEM_READ_WRITE | flags, bytes, memory, &status);
    require_allocated(status, "clCreateBuffer");
    return buffer;
}

static void map(Batch *batch, Buffer *buffer, cl_bool blocking, cl_event *event) {
    cl_int status = CL_SUCCESS;
    buffer->on_host =
        clEnqueueMapBuffer(queue_of(batch), buffer->host_side, blocking, CL_MAP_READ | CL_MAP_WRITE, 0,
                           buffer->capacity, 0, NULL, event, &status);
    if (blocking) { // Only the first map waits, and it may be what allocates the memory.
        require_allocated(status, "clEnqueueMapBuffer");
    }
    require_success(status, "clEnqueueMapBuffer");
    buffer->mapped = true;
}

static void unmap(Batch *batch, Buffer *buffer) {
    if (buffer->mapped) {
        CL_CALL(clEnqueueUnmapMemObject, queue_of(batch), buffer->host_side, buffer->on_host, 0, NULL, NULL);
        buffer->mapped = false;
    }
}

static void hand_to_device(Batch *batch) {
    if (works_in_place()) {
        unmap(batch, &batch->in);
        unmap(batch, &batch->out);
    }
}

static void release(Batch *batch, Buffer *buffer) {
    unmap(batch, buffer);
    CL_CALL(clFinish, queue_of(batch));
    CL_CALL(clReleaseMemObject, buffer->on_device);
    if (uses_pinned_memory(&link_shared()->settings)) {
        CL_CALL(clReleaseMemObject, buffer->host_side);
    } else {
        g_aligned_free(buffer->on_host);
    }
}

static void reserve(Batch *batch, Buffer *buffer, size_t bytes) {
    if (buffer->on_host && bytes <= buffer->capacity) {
        return;
    }
    if (buffer->on_host) {
        release(batch, buffer);
    }
    buffer->capacity = round_up(MAX(bytes, 1), PAGE_BYTES);
    if (works_in_place()) {
        void *memory = g_aligned_alloc(1, buffer->capacity, PAGE_BYTES);
        buffer->on_device = buffer->host_side = new_buffer(CL_MEM_USE_HOST_PTR, buffer->capacity, memory);
        map(batch, buffer, CL_TRUE, NULL);
    } else if (uses_pinned_memory(&link_shared()->settings)) {
        buffer->host_side = new_buffer(CL_MEM_ALLOC_HOST_PTR, buffer->capacity, NULL);
        buffer->on_device = new_buffer(0, buffer->capacity, NULL);
        map(batch, buffer, CL_TRUE, NULL);
    } else {
        buffer->on_host = g_aligned_alloc(1, buffer->capacity, PAGE_BYTES);
        buffer->on_device = new_buffer(0, buffer->capacity, NULL);
    }
}

void batch_use_kernels(Batch *batch, Kernels *kernels) {
    batch->kernels = kernels;
}

Kernels *batch_kernels(Batch *batch) {
    return batch->kernels;
}

DigestState *batch_digest_state(Batch *batch) {
    return &batch->digest_state;
}

uint8_t *batch_input(Batch *batch, size_t bytes) {
    link_enter(PHASE_LAUNCHING);
    reserve(batch, &batch->in, bytes);
    link_enter(PHASE_IDLE);
    return batch->in.on_host;
}

bool batch_copy_input(Batch *batch, const Batch *other) {
    if (works_in_place()) {
        return false;
    }
    memcpy(batch_input(batch, other->input_bytes), other->in.on_host, other->input_bytes);
    return true;
}

void batch_poison(Batch *batch, cl_mem buffer, size_t offset, size_t bytes, uint8_t poison) {
    // Drivers fill faster with a long pattern.
    uint8_t pattern[16];
    batch->poison = poison;
    memset(pattern, poison, sizeof pattern);
    CL_CALL(clEnqueueFillBuffer, queue_of(batch), buffer, pattern,
            (offset | bytes) % sizeof pattern ? 1 : sizeof pattern, offset, bytes, 0, NULL, NULL);
}

void batch_begin(Batch *batch, size_t input_bytes, size_t output_bytes, uint8_t poison) {
    link_enter(PHASE_LAUNCHING);
    batch->digest_state = (DigestState){0};
    if (input_bytes > 0) {
        batch->input_bytes = input_bytes;
    }
    reserve(batch, &batch->in, input_bytes);
    reserve(batch, &batch->out, output_bytes);
    atomic_thread_fence(memory_order_seq_cst); // The input may have been written past the cache.
    if (works_in_place()) {
        memset(batch->out.on_host, poison, output_bytes);
        return;
    }
    if (input_bytes > 0) {
        CL_CALL(clEnqueueWriteBuffer, queue_of(batch), batch->in.on_device, CL_FALSE, 0, input_bytes,
                batch->in.on_host, 0, NULL, NULL);
    }
    batch_poison(batch, batch->out.on_device, 0, output_bytes, poison);
}

static size_t most_local_size(cl_kernel kernel) {
    size_t most = 0;
    CL_CALL(clGetKernelWorkGroupInfo, kernel, device_id(), CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
            NULL);
    return MAX(MIN(most, link_shared()->settings.device.capabilities.max_work_group), 1);
}

cl_kernel batch_kernel(Batch *batch, Width width) {
    if (!batch->kernels->of_width[width]) {
        g_autofree char *name = g_strconcat("run_", width_name(width), NULL);
        batch->kernels->of_width[width] = program_create_kernel(batch->kernels->program, name);
        batch->kernels->most_local_size[width] = most_local_size(batch->kernels->of_width[width]);
    }
    return batch->kernels->of_width[width];
}

cl_mem batch_workspace(Batch *batch, size_t bytes) {
    link_enter(PHASE_LAUNCHING);
    if (bytes > batch->workspace_bytes) {
        if (batch->workspace) {
            CL_CALL(clReleaseMemObject, batch->workspace);
        }
        batch->workspace = new_buffer(0, bytes, NULL);
        batch->workspace_bytes = bytes;
    }
    return batch->workspace;
}

void batch_reserve_output(Batch *batch, size_t bytes) {
    link_enter(PHASE_LAUNCHING);
    reserve(batch, &batch->out, bytes);
}

void batch_write_output(Batch *batch, const void *from, size_t bytes) {
    CL_CALL(clEnqueueWriteBuffer, queue_of(batch), batch->out.on_device, CL_TRUE, 0, bytes, from, 0, NULL,
            NULL);
}

cl_mem batch_device_output(Batch *batch) {
    return batch->out.on_device;
}

// Under a limit, 78 becomes 39, 26, 13, 6 or 3, each of which still leaves a short last sub-group.
static size_t local_size_under(size_t most, size_t work_items, size_t local) {
    size_t size = MIN(local, most);
    while (size > 1 && (local % size != 0 || work_items % size != 0)) {
        size--;
    }
    return size;
}

size_t possible_local_size(cl_kernel kernel, size_t work_items, size_t local) {
    return local_size_under(most_local_size(kernel), work_items, local);
}

// A GPU's driver serves one call at a time, and an event for each kernel would slow a run by a quarter. A
// kernel that fails there leaves the poison, and so is run again, with an event.
static void enqueue(Batch *batch, const Program *program, cl_kernel kernel, WorkItems items) {
    const bool has_event = works_in_place() || batch->poison != FIRST_POISON;
    launch_empty(queue_of(batch), kernel, items);
    cl_event event = NULL;
    enqueue_under_lock(program->launch_lock, queue_of(batch), kernel, items, has_event ? &event : NULL);
    if (has_event) {
        g_queue_push_tail(&batch->launched, event);
    }
}

// The time includes that of other threads' kernels, which errs toward smaller pieces.
static double enqueue_timed(Batch *batch, cl_kernel kernel, WorkItems items) {
    CL_CALL(clFinish, queue_of(batch));
    link_enter(PHASE_LAUNCHING);
    const int64_t started = g_get_monotonic_time();
    enqueue(batch, batch->kernels->program, kernel, items);
    CL_CALL(clFinish, queue_of(batch));
    return seconds_since(started);
}

static void enqueue_in_pieces(Batch *batch, cl_kernel kernel, WorkItems left, const Launch *launch,
                              Piece *piece) {
    if (!piece->lanes || memcmp(piece->at, launch->at, sizeof piece->at) != 0) {
        piece->lanes = first_piece_lanes(&link_shared()->settings.device.capabilities);
        memcpy(piece->at, launch->at, sizeof piece->at);
    }
    for (;;) {
        const size_t count = round_up(MAX(piece->lanes / launch->item_lanes, 1), left.local_size);
        if (count >= left.count) {
            enqueue(batch, batch->kernels->program, kernel, left);
            return;
        }
        const double seconds = enqueue_timed(batch, kernel, (WorkItems){count, left.local_size, left.first});
        piece->lanes = next_piece_lanes(count * launch->item_lanes, seconds);
        left.first += count;
        left.count -= count;
    }
}

// Sets the kernel's arguments. `most` is its largest local size.
static WorkItems prepare_launch(Batch *batch, cl_kernel kernel, size_t most, cl_mem in, cl_mem out,
                                const Launch *launch) {
    link_enter(PHASE_LAUNCHING);
    hand_to_device(batch);
    CL_CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &in);
    CL_CALL(clSetKernelArg, kernel, 1, sizeof(cl_mem), &out);
    CL_CALL(clSetKernelArg, kernel, 2, sizeof launch->at, launch->at);
    return (WorkItems){launch->work_items, local_size_under(most, launch->is_ragged ? 0 : launch->work_items,
                                                            launch->local_size)};
}

void batch_launch_kernel(Batch *batch, const Program *program, cl_kernel kernel, cl_mem in, cl_mem out,
                         Launch launch) {
    enqueue(batch, program, kernel, prepare_launch(batch, kernel, most_local_size(kernel), in, out, &launch));
}

// The input's own buffer may have grown too large for a constant argument.
static cl_mem constant_copy(Batch *batch, size_t bytes) {
    g_assert(bytes <= MOST_CONSTANT_BYTES);
    link_enter(PHASE_LAUNCHING);
    hand_to_device(batch);
    if (!batch->constants) {
        batch->constants = new_buffer(0, MOST_CONSTANT_BYTES, NULL);
    }
    CL_CALL(clEnqueueCopyBuffer, queue_of(batch), batch->in.on_device, batch->constants, 0, 0, bytes, 0, NULL,
            NULL);
    return batch->constants;
}

void batch_launch(Batch *batch, Width width, Launch launch) {
    cl_mem in = launch.constant_bytes ? constant_copy(batch, launch.constant_bytes) : batch->in.on_device;
    cl_kernel kernel = batch_kernel(batch, width);
    const WorkItems items = prepare_launch(batch, kernel, batch->kernels->most_local_size[width], in,
                                           batch->out.on_device, &launch);
    if (launch.item_lanes && items.local_size && !works_in_place()) {
        enqueue_in_pieces(batch, kernel, items, &launch, &batch->kernels->pieces[width]);
    } else {
        enqueue(batch, batch->kernels->program, kernel, items);
    }
}

static void flush(Batch *batch, cl_event fetched) {
    g_queue_push_tail(&batch->fetched, fetched);
    CL_CALL(clFlush, queue_of(batch));
    link_enter(PHASE_IDLE);
}

void batch_fetch_range(Batch *batch, size_t offset, size_t bytes) {
    uint8_t *into = batch->out.on_host + offset;
    // A read that silently does nothing must not leave the last chunk's results looking like this one's.
    memset(into, batch->poison, MIN(bytes, 64));
    cl_event fetched = NULL;
    link_enter(PHASE_LAUNCHING);
    CL_CALL(clEnqueueReadBuffer, queue_of(batch), batch->out.on_device, CL_FALSE, offset, bytes, into, 0,
            NULL, &fetched);
    flush(batch, fetched);
}

void batch_fetch(Batch *batch, size_t bytes) {
    if (!works_in_place()) {
        batch_fetch_range(batch, 0, bytes);
        return;
    }
    hand_to_device(batch);
    if (batch->in.on_host) {
        map(batch, &batch->in, CL_FALSE, NULL);
    }
    cl_event mapped = NULL;
    map(batch, &batch->out, CL_FALSE, &mapped);
    flush(batch, mapped);
}

// The queue is in order, so the last read ends last.
const uint8_t *batch_wait(Batch *batch) {
    cl_event last = g_queue_peek_tail(&batch->fetched);
    if (last) {
        link_enter(PHASE_LAUNCHING);
        const cl_int waited = clWaitForEvents(1, &last);
        if (waited != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
            require_success(waited, "clWaitForEvents");
        }
        while (!g_queue_is_empty(&batch->launched)) {
            require_completed(g_queue_pop_head(&batch->launched), "clEnqueueNDRangeKernel");
        }
        while (!g_queue_is_empty(&batch->fetched)) {
            require_completed(g_queue_pop_head(&batch->fetched), "clWaitForEvents");
        }
        require_success(waited, "clWaitForEvents");
        link_enter(PHASE_IDLE);
    }
    return batch->out.on_host;
}
