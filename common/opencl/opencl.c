#include "common/opencl/opencl.h"

#include "common/opencl/link.h"

#define NAMED(status) \
    { status, #status }

static const struct {
    cl_int status;
    const char *name;
} errors[] = {NAMED(CL_DEVICE_NOT_FOUND),
              NAMED(CL_DEVICE_NOT_AVAILABLE),
              NAMED(CL_COMPILER_NOT_AVAILABLE),
              NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
              NAMED(CL_OUT_OF_RESOURCES),
              NAMED(CL_OUT_OF_HOST_MEMORY),
              NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
              NAMED(CL_MEM_COPY_OVERLAP),
              NAMED(CL_IMAGE_FORMAT_MISMATCH),
              NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
              NAMED(CL_BUILD_PROGRAM_FAILURE),
              NAMED(CL_MAP_FAILURE),
              NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
              NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
              NAMED(CL_COMPILE_PROGRAM_FAILURE),
              NAMED(CL_LINKER_NOT_AVAILABLE),
              NAMED(CL_LINK_PROGRAM_FAILURE),
              NAMED(CL_DEVICE_PARTITION_FAILED),
              NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
              NAMED(CL_INVALID_VALUE),
              NAMED(CL_INVALID_DEVICE_TYPE),
              NAMED(CL_INVALID_PLATFORM),
              NAMED(CL_INVALID_DEVICE),
              NAMED(CL_INVALID_CONTEXT),
              NAMED(CL_INVALID_QUEUE_PROPERTIES),
              NAMED(CL_INVALID_COMMAND_QUEUE),
              NAMED(CL_INVALID_HOST_PTR),
              NAMED(CL_INVALID_MEM_OBJECT),
              NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
              NAMED(CL_INVALID_IMAGE_SIZE),
              NAMED(CL_INVALID_SAMPLER),
              NAMED(CL_INVALID_BINARY),
              NAMED(CL_INVALID_BUILD_OPTIONS),
              NAMED(CL_INVALID_PROGRAM),
              NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
              NAMED(CL_INVALID_KERNEL_NAME),
              NAMED(CL_INVALID_KERNEL_DEFINITION),
              NAMED(CL_INVALID_KERNEL),
              NAMED(CL_INVALID_ARG_INDEX),
              NAMED(CL_INVALID_ARG_VALUE),
              NAMED(CL_INVALID_ARG_SIZE),
              NAMED(CL_INVALID_KERNEL_ARGS),
              NAMED(CL_INVALID_WORK_DIMENSION),
              NAMED(CL_INVALID_WORK_GROUP_SIZE),
              NAMED(CL_INVALID_WORK_ITEM_SIZE),
              NAMED(CL_INVALID_GLOBAL_OFFSET),
              NAMED(CL_INVALID_EVENT_WAIT_LIST),
              NAMED(CL_INVALID_EVENT),
              NAMED(CL_INVALID_OPERATION),
              NAMED(CL_INVALID_GL_OBJECT),
              NAMED(CL_INVALID_BUFFER_SIZE),
              NAMED(CL_INVALID_MIP_LEVEL),
              NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
              NAMED(CL_INVALID_PROPERTY),
              NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
              NAMED(CL_INVALID_COMPILER_OPTIONS),
              NAMED(CL_INVALID_LINKER_OPTIONS),
              NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
              NAMED(CL_INVALID_PIPE_SIZE),
              NAMED(CL_INVALID_DEVICE_QUEUE),
              NAMED(CL_INVALID_SPEC_ID),
              NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
              NAMED(CL_PLATFORM_NOT_FOUND_KHR)};

const char *opencl_error_name(cl_int status) {
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        if (errors[i].status == status) {
            return errors[i].name;
        }
    }
    return "an error of the vendor's own";
}

// The device's memory may be in use by other programs, so a driver may refuse any amount of it.
static _Noreturn void abandon_for_memory(cl_int status, const char *call) {
    link_abandon(REPLY_HARNESS_ERROR,
                 "the device is out of memory (%s returned %s): free some of it, or give fewer --jobs", call,
                 opencl_error_name(status));
}

void require_allocated(cl_int status, const char *call) {
    if (status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY) {
        abandon_for_memory(status, call);
    }
    require_success(status, call);
}

void require_success(cl_int status, const char *call) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) { // Many drivers allocate at a buffer's first use.
        abandon_for_memory(status, call);
    }
    if (status != CL_SUCCESS) {
        link_abandon(REPLY_DRIVER_ERROR, "%s returned %s (%d)", call, opencl_error_name(status), status);
    }
}

void require_completed(cl_event event, const char *call) {
    cl_int status = CL_COMPLETE;
    CL_CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    require_success(MIN(status, CL_COMPLETE), call);
    CL_CALL(clReleaseEvent, event);
}
