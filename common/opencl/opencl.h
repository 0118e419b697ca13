// The OpenCL API, of which only 1.2 calls are used but for SPIR-V, and what becomes of its errors.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

// Ends the worker with the call's and the error's names, unless the status is CL_SUCCESS. The driver is
// blamed, unless it had no memory for a buffer: then the run has no verdict.
void require_success(cl_int status, const char *call);

// The same for a call that does nothing but allocate, where a lack of any resource is no fault.
void require_allocated(cl_int status, const char *call);

// The same if the event's command has failed; else releases the event. Whether a kernel's failure also fails
// later commands is up to the driver, and on PoCL it is a race.
void require_completed(cl_event event, const char *call);

#define CL_CALL(function, ...) require_success(function(__VA_ARGS__), #function)

const char *opencl_error_name(cl_int status);
