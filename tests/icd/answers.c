// What the platform and its devices say of themselves.
#include "tests/icd/icd.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 8, TEXT = 0 };

#define ANSWER(name, size) \
    { #name, CL_DEVICE_##name, size }

static const struct {
    const char *setting;
    cl_device_info name;
    size_t size;
} editable[] = {ANSWER(NAME, TEXT),
                ANSWER(VENDOR, TEXT),
                ANSWER(VERSION, TEXT),
                ANSWER(OPENCL_C_VERSION, TEXT),
                ANSWER(PROFILE, TEXT),
                ANSWER(EXTENSIONS, TEXT),
                ANSWER(IL_VERSION, TEXT),
                {"DRIVER_VERSION", CL_DRIVER_VERSION, TEXT},
                ANSWER(TYPE, sizeof(cl_device_type)),
                ANSWER(HALF_FP_CONFIG, sizeof(cl_device_fp_config)),
                ANSWER(SINGLE_FP_CONFIG, sizeof(cl_device_fp_config)),
                ANSWER(DOUBLE_FP_CONFIG, sizeof(cl_device_fp_config)),
                ANSWER(MAX_COMPUTE_UNITS, sizeof(cl_uint)),
                ANSWER(GLOBAL_MEM_SIZE, sizeof(cl_ulong)),
                ANSWER(MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong)),
                ANSWER(LOCAL_MEM_SIZE, sizeof(cl_ulong)),
                ANSWER(MAX_WORK_GROUP_SIZE, sizeof(size_t)),
                ANSWER(MAX_WORK_ITEM_SIZES, 3 * sizeof(size_t)),
                ANSWER(AVAILABLE, sizeof(cl_bool)),
                ANSWER(COMPILER_AVAILABLE, sizeof(cl_bool)),
                ANSWER(ENDIAN_LITTLE, sizeof(cl_bool))};

cl_int give_answer(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out) {
    if (value && capacity < size) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        memcpy(value, bytes, size);
    }
    if (size_out) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

bool is_withheld(const char *extension) {
    return setting("WITHOUT") && strcmp(setting("WITHOUT"), extension) == 0;
}

bool is_opencl_1(void) {
    return setting("VERSION") && strstr(setting("VERSION"), "OpenCL 1.");
}

static uint32_t device_number(cl_device_id device) {
    cl_platform_id platform = NULL;
    cl_device_id devices[MOST_DEVICES] = {0};
    real.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, NULL);
    uint32_t number = 0;
    while (number + 1 < MOST_DEVICES && devices[number] != device) {
        number++;
    }
    return number;
}

static cl_int remaining_extensions(cl_device_id device, size_t capacity, void *value, size_t *size) {
    char all[8192] = "";
    real.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof all, all, NULL);
    char *left = replaced(all, setting("WITHOUT"), "");
    const cl_int status = give_answer(left, strlen(left) + 1, capacity, value, size);
    free(left);
    return status;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                          size_t *size) {
    const cl_int error = name == CL_DEVICE_VENDOR ? strike((Site){"describe"}).error : CL_SUCCESS;
    if (error) {
        return error;
    }
    for (size_t i = 0; i < sizeof editable / sizeof *editable; i++) {
        const char *text =
            editable[i].name == name ? numbered_setting(editable[i].setting, device_number(device)) : NULL;
        if (text) {
            const uint64_t numbers[] = {strtoull(text, NULL, 0), 1, 1};
            return editable[i].size == TEXT ? give_answer(text, strlen(text) + 1, capacity, value, size)
                                            : give_answer(numbers, editable[i].size, capacity, value, size);
        }
    }
    // As a GPU it is a large one, whose launches do not depend on timing.
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && setting("TYPE")) {
        return give_answer(&(cl_uint){128}, sizeof(cl_uint), capacity, value, size);
    }
    if (name == CL_DEVICE_EXTENSIONS && setting("WITHOUT")) {
        return remaining_extensions(device, capacity, value, size);
    }
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && is_withheld("cl_khr_fp64")) {
        return give_answer(&(cl_device_fp_config){0}, sizeof(cl_device_fp_config), capacity, value, size);
    }
    if (name == CL_DEVICE_OPENCL_C_FEATURES && is_withheld("cles_khr_int64")) {
        return give_answer("", 0, capacity, value, size);
    }
    const bool too_new = is_opencl_1() && name > CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT;
    return too_new ? CL_INVALID_VALUE : real.clGetDeviceInfo(device, name, capacity, value, size);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value,
                            size_t *size) {
    const char *text = name == CL_PLATFORM_NAME ? setting("PLATFORM_NAME") : NULL;
    return text ? give_answer(text, strlen(text) + 1, capacity, value, size)
                : real.clGetPlatformInfo(platform, name, capacity, value, size);
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                           cl_device_id *devices, cl_uint *count) {
    const cl_int error = strike((Site){"list"}).error;
    return error ? error : real.clGetDeviceIDs(platform, type, capacity, devices, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status) {
    *status = strike((Site){"start"}).error;
    return *status ? NULL : real.clCreateContext(properties, count, devices, notify, data, status);
}

void wrap_answers(cl_icd_dispatch *table) {
    table->clGetDeviceInfo = device_info;
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceIDs = list_devices;
    table->clCreateContext = create_context;
}
