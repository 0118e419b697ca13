// Buffers, launches and reads.
#include "tests/icd/icd.h"

#include <stdatomic.h>
#include <string.h>

static _Atomic bool device_lost;
static _Atomic size_t allocated_bytes; // By this process.

// The thread's last launch, whose results the next read is taken to fetch.
static _Thread_local struct {
    cl_program program;
    char kernel[64];
} last;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
    if (exceeds_limit("MAX_MEM_ALLOC_SIZE", bytes)) {
        *status = CL_INVALID_BUFFER_SIZE;
    } else if (exceeds_limit("GLOBAL_MEM_SIZE", atomic_fetch_add(&allocated_bytes, bytes) + bytes)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    } else {
        *status = strike((Site){"allocate"}).error;
    }
    return *status ? NULL : real.clCreateBuffer(context, flags, bytes, host, status);
}

static cl_int release_buffer(cl_mem buffer) {
    size_t bytes = 0;
    real.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    allocated_bytes -= bytes;
    return real.clReleaseMemObject(buffer);
}

static cl_int check_limits(cl_command_queue queue, cl_kernel kernel, const size_t *local) {
    cl_device_id device = NULL;
    cl_ulong local_bytes = 0;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes,
                                  NULL);
    return local && exceeds_limit("MAX_WORK_GROUP_SIZE", *local)   ? CL_INVALID_WORK_GROUP_SIZE
           : local && exceeds_limit("MAX_WORK_ITEM_SIZES", *local) ? CL_INVALID_WORK_ITEM_SIZE
           : exceeds_limit("LOCAL_MEM_SIZE", local_bytes)          ? CL_OUT_OF_RESOURCES
                                                                   : CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
    real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &last.program, NULL);
    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof last.kernel, last.kernel, NULL);
    const Effect effect = strike((Site){"launch", last.program, NULL, last.kernel});
    const cl_int error = effect.error ? effect.error : check_limits(queue, kernel, local);
    device_lost |= effect.lose;
    if (error || effect.nothing) {
        return error ? error : real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    }
    cl_context context = NULL;
    real.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL);
    if (effect.fail && event) {
        *event = real.clCreateUserEvent(context, NULL);
        return real.clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
    }
    if (effect.stall) {
        cl_event never = real.clCreateUserEvent(context, NULL);
        return real.clEnqueueMarkerWithWaitList(queue, 1, &never, event);
    }
    return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits,
                                       event);
}

static Effect strike_read(void) {
    const Effect effect = strike((Site){"read", last.program, NULL, last.kernel});
    last.program = NULL;
    return effect;
}

static void spoil(Effect effect, uint8_t *host, size_t bytes) {
    for (size_t i = 0; host && effect.flip && i < bytes && i < sizeof(cl_ulong); i++) {
        host[i] ^= 0x55;
    }
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *host, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    const Effect effect = strike_read();
    if (effect.error || effect.nothing) {
        return effect.error ? effect.error
                            : real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    }
    const cl_int status = real.clEnqueueReadBuffer(queue, buffer, blocking || effect.flip, offset, bytes,
                                                   host, wait_count, waits, event);
    spoil(effect, host, bytes);
    return status;
}

// A map that is waited for by its event fetches results.
static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                        cl_event *event, cl_int *status) {
    const Effect effect = event ? strike_read() : (Effect){0};
    *status = effect.error;
    void *host = effect.error ? NULL
                              : real.clEnqueueMapBuffer(queue, buffer, blocking || effect.flip, flags, offset,
                                                        bytes, wait_count, waits, event, status);
    spoil(effect, host, bytes);
    return host;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events) {
    return device_lost ? CL_DEVICE_NOT_AVAILABLE : real.clWaitForEvents(count, events);
}

void wrap_queues(cl_icd_dispatch *table) {
    table->clCreateBuffer = create_buffer;
    table->clReleaseMemObject = release_buffer;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clWaitForEvents = wait_for_events;
}
