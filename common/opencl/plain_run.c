#include "common/opencl/plain_run.h"

#include "common/opencl/empty_launch.h"
#include "common/opencl/link.h"

// A search goes back and forth among a few kernels.
enum { HELD_PROGRAMS = 8 };

// The buffers follow it, then the source, the options and the kernel's name.
typedef struct {
    size_t buffer_count, buffer_bytes[MAX_BUFFERS], all_bytes;
    size_t work_items, local_size;
    Route route;
} RunHead;

GByteArray *plain_run_pack(const Reproducer *reproducer) {
    const Launch *launch = &g_array_index(reproducer->launches, Launch, 0);
    RunHead head = {reproducer->buffer_count, .work_items = launch->work_items,
                    .local_size = launch->local_size, .route = reproducer->route};
    GByteArray *packed = g_byte_array_set_size(g_byte_array_new(), sizeof head);
    for (uint32_t k = 0; k < reproducer->buffer_count; k++) {
        g_autofree uint8_t *contents = reproducer_contents(reproducer, k);
        head.buffer_bytes[k] = reproducer->buffers[k].bytes;
        head.all_bytes += head.buffer_bytes[k];
        g_byte_array_append(packed, contents, (guint)head.buffer_bytes[k]);
    }
    memcpy(packed->data, &head, sizeof head);
    const char *const texts[] = {reproducer->source, reproducer->options, reproducer->kernel};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_byte_array_append(packed, (const uint8_t *)texts[i], (guint)strlen(texts[i]) + 1);
    }
    return packed;
}

static const Program *held_program(const char *source, const char *options, Route route) {
    static Program *held[HELD_PROGRAMS];
    static size_t next;
    Program *program = program_acquire(source, options, route);
    size_t place = 0;
    while (place < HELD_PROGRAMS && held[place] != program) {
        place++;
    }
    if (place == HELD_PROGRAMS) {
        place = next++ % HELD_PROGRAMS;
    }
    if (held[place]) {
        program_release(held[place]);
    }
    held[place] = program;
    return program;
}

static void launch(const RunHead *head, cl_kernel kernel, uint8_t *contents) {
    static cl_command_queue queue;
    cl_int status = CL_SUCCESS;
    if (!queue) {
        queue = clCreateCommandQueue(device_context(), device_id(), 0, &status);
        require_success(status, "clCreateCommandQueue");
    }
    cl_mem buffers[MAX_BUFFERS] = {0};
    for (size_t k = 0, offset = 0; k < head->buffer_count; offset += head->buffer_bytes[k++]) {
        buffers[k] = clCreateBuffer(device_context(), CL_MEM_COPY_HOST_PTR, head->buffer_bytes[k],
                                    contents + offset, &status);
        require_allocated(status, "clCreateBuffer");
        CL_CALL(clSetKernelArg, kernel, (cl_uint)k, sizeof(cl_mem), &buffers[k]);
    }
    const size_t local_size = possible_local_size(kernel, head->work_items, head->local_size);
    launch_empty(queue, kernel, (WorkItems){head->work_items, local_size});
    cl_event launched = NULL;
    CL_CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &head->work_items,
            local_size ? &local_size : NULL, 0, NULL, &launched);
    for (size_t k = 0, offset = 0; k < head->buffer_count; offset += head->buffer_bytes[k++]) {
        CL_CALL(clEnqueueReadBuffer, queue, buffers[k], CL_TRUE, 0, head->buffer_bytes[k], contents + offset,
                0, NULL, NULL);
        CL_CALL(clReleaseMemObject, buffers[k]);
    }
    require_completed(launched, "clEnqueueNDRangeKernel");
}

PlainRun plain_run_here(uint8_t *packed) {
    RunHead head;
    memcpy(&head, packed, sizeof head);
    uint8_t *contents = packed + sizeof head;
    const char *source = (const char *)contents + head.all_bytes, *options = source + strlen(source) + 1;
    const Program *program = held_program(source, options, head.route);
    if (!program->built) {
        return (PlainRun){.failure = program->failure, .log = program->log};
    }
    link_enter(PHASE_LAUNCHING);
    cl_kernel kernel = program_create_kernel(program, options + strlen(options) + 1);
    launch(&head, kernel, contents);
    CL_CALL(clReleaseKernel, kernel);
    link_enter(PHASE_IDLE);
    return (PlainRun){contents, head.all_bytes};
}

void plain_run(uint8_t *packed) {
    const PlainRun ran = plain_run_here(packed);
    if (ran.contents) {
        link_reply_bytes(ran.contents, ran.bytes);
    } else {
        link_reply_text(ran.failure, ran.log);
    }
}
