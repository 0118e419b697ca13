#include "common/device/discover.h"

#include <dlfcn.h>

#include "common/run/link.h"
#include "common/support/text.h"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 256, MAX_NAMED_VERSIONS = 256, MAX_DIMENSIONS = 64 };

static cl_uint list_platforms(cl_platform_id *platforms) {
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    require_success(status == CL_PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : status, "clGetPlatformIDs");
    return status == CL_SUCCESS ? MIN(count, MAX_PLATFORMS) : 0;
}

// A platform that is installed without its hardware answers with one error or another.
static cl_uint list_devices(cl_platform_id platform, cl_device_type type, cl_device_id *devices) {
    cl_uint count = 0;
    return clGetDeviceIDs(platform, type, MAX_DEVICES, devices, &count) == CL_SUCCESS
               ? MIN(count, MAX_DEVICES)
               : 0;
}

// Asks the device, or the platform where `device` is NULL.
static void query_text(cl_platform_id platform, cl_device_id device, cl_uint name, char *text,
                       size_t capacity) {
    size_t size = 0;
    require_success(device ? clGetDeviceInfo(device, name, 0, NULL, &size)
                           : clGetPlatformInfo(platform, name, 0, NULL, &size),
                    device ? "clGetDeviceInfo" : "clGetPlatformInfo");
    g_autofree char *raw = g_malloc0(size + 1);
    require_success(device ? clGetDeviceInfo(device, name, size, raw, NULL)
                           : clGetPlatformInfo(platform, name, size, raw, NULL),
                    device ? "clGetDeviceInfo" : "clGetPlatformInfo");
    g_autofree char *shown = g_strstrip(printable_text(raw, false));
    const char *end = NULL;
    g_utf8_validate(shown, (gssize)MIN(strlen(shown), capacity - 1), &end);
    g_strlcpy(text, shown, (size_t)(end - shown) + 1);
}

#define QUERY_TEXT(platform, device, name, text) query_text(platform, device, name, text, sizeof(text))

static uint64_t query_wide(cl_device_id device, cl_device_info name) {
    cl_ulong value = 0;
    CL_CALL(clGetDeviceInfo, device, name, sizeof value, &value, NULL);
    return value;
}

static bool query_flag(cl_device_id device, cl_device_info name) {
    cl_bool value = CL_FALSE;
    CL_CALL(clGetDeviceInfo, device, name, sizeof value, &value, NULL);
    return value != CL_FALSE;
}

static size_t query_named_versions(cl_device_id device, cl_device_info name, cl_name_version *entries) {
    size_t size = 0;
    CL_CALL(clGetDeviceInfo, device, name, MAX_NAMED_VERSIONS * sizeof *entries, entries, &size);
    return MIN(size / sizeof *entries, MAX_NAMED_VERSIONS);
}

// "OpenCL C 1.2 ..." gives 120.
static uint32_t version_in(const char *text) {
    const char *major = text + strcspn(text, "0123456789");
    const bool valid = major[0] && major[1] == '.' && g_ascii_isdigit(major[2]);
    return valid ? (uint32_t)(100 * (major[0] - '0') + 10 * (major[2] - '0')) : 0;
}

static void query_language(cl_device_id device, DeviceInfo *info) {
    Capabilities *capabilities = &info->capabilities;
    char text[INFO_TEXT_SIZE] = "1.0";
    if (version_in(info->version) != 100) {
        QUERY_TEXT(NULL, device, CL_DEVICE_OPENCL_C_VERSION, text);
    }
    capabilities->language = version_in(text);
    if (version_in(info->version) < 300) {
        return;
    }
    cl_name_version entries[MAX_NAMED_VERSIONS];
    for (size_t i = query_named_versions(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, entries); i-- > 0;) {
        const uint32_t version =
            CL_VERSION_MAJOR(entries[i].version) * 100 + CL_VERSION_MINOR(entries[i].version) * 10;
        capabilities->language = MAX(capabilities->language, version);
    }
    for (size_t i = query_named_versions(device, CL_DEVICE_OPENCL_C_FEATURES, entries); i-- > 0;) {
        entries[i].name[sizeof entries[i].name - 1] = '\0';
        capabilities->int64 |= g_str_equal(entries[i].name, "__opencl_c_int64");
        g_strcanon(entries[i].name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        g_strlcat(capabilities->extensions, " ", sizeof capabilities->extensions);
        g_strlcat(capabilities->extensions, entries[i].name, sizeof capabilities->extensions);
    }
}

static RealSupport real_support(bool present, cl_device_fp_config config) {
    return (RealSupport){present, (config & CL_FP_DENORM) != 0, (config & CL_FP_INF_NAN) != 0,
                         (config & CL_FP_ROUND_TO_NEAREST) != 0};
}

static void query_capabilities(cl_device_id device, DeviceInfo *info) {
    Capabilities *capabilities = &info->capabilities;
    char profile[INFO_TEXT_SIZE];
    QUERY_TEXT(NULL, device, CL_DEVICE_PROFILE, profile);
    QUERY_TEXT(NULL, device, CL_DEVICE_EXTENSIONS, capabilities->extensions);
    g_auto(GStrv) names = g_strsplit(capabilities->extensions, " ", -1);
    const bool half = g_strv_contains((const char *const *)names, "cl_khr_fp16");
    const bool fp64 = g_strv_contains((const char *const *)names, "cl_khr_fp64");
    const cl_device_fp_config single = query_wide(device, CL_DEVICE_SINGLE_FP_CONFIG);
    cl_device_fp_config wide = 0; // Some drivers without double refuse the query.
    const cl_int status = clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof wide, &wide, NULL);
    require_success(fp64 ? status : CL_SUCCESS, "clGetDeviceInfo");
    capabilities->reals[TYPE_HALF] =
        real_support(half, half ? query_wide(device, CL_DEVICE_HALF_FP_CONFIG) : 0);
    capabilities->reals[TYPE_FLOAT] = real_support(true, single);
    capabilities->reals[TYPE_DOUBLE] = real_support(fp64 || wide != 0, wide);
    capabilities->embedded = g_str_equal(profile, "EMBEDDED_PROFILE");
    capabilities->int64 =
        !capabilities->embedded || g_strv_contains((const char *const *)names, "cles_khr_int64");
    capabilities->rounded_divide_sqrt = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    capabilities->compiler = query_flag(device, CL_DEVICE_COMPILER_AVAILABLE);
    capabilities->little_endian = query_flag(device, CL_DEVICE_ENDIAN_LITTLE);
    capabilities->max_allocation = query_wide(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    capabilities->local_memory = query_wide(device, CL_DEVICE_LOCAL_MEM_SIZE);
    size_t items[MAX_DIMENSIONS] = {0};
    CL_CALL(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    const uint64_t work_group = query_wide(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    capabilities->max_work_group = MIN(work_group, items[0]);
    query_language(device, info);
}

// cl_khr_icd: an object starts with a pointer to its driver's table of functions.
static void name_library(cl_device_id device, DeviceInfo *info) {
    enum { GET_DEVICE_INFO_ENTRY = 3 };
    void *const *entries = device ? *(void *const *const *)device : NULL;
    Dl_info found;
    if (entries && dladdr(entries[GET_DEVICE_INFO_ENTRY], &found) && found.dli_fname) {
        g_strlcpy(info->library, found.dli_fname, sizeof info->library);
    }
}

static void describe(cl_platform_id platform, cl_device_id device, DeviceInfo *info) {
    const cl_device_type type = query_wide(device, CL_DEVICE_TYPE);
    g_strlcpy(info->kind,
              type & CL_DEVICE_TYPE_GPU           ? "gpu"
              : type & CL_DEVICE_TYPE_CPU         ? "cpu"
              : type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                  : "custom",
              sizeof info->kind);
    QUERY_TEXT(platform, NULL, CL_PLATFORM_NAME, info->platform);
    QUERY_TEXT(platform, NULL, CL_PLATFORM_VERSION, info->platform_version);
    QUERY_TEXT(NULL, device, CL_DEVICE_NAME, info->name);
    QUERY_TEXT(NULL, device, CL_DEVICE_VENDOR, info->vendor);
    QUERY_TEXT(NULL, device, CL_DEVICE_VERSION, info->version);
    QUERY_TEXT(NULL, device, CL_DRIVER_VERSION, info->driver_version);
    query_capabilities(device, info);
    name_library(device, info);
}

GArray *discover_devices(void) {
    GArray *found = g_array_new(FALSE, TRUE, sizeof(DeviceInfo));
    cl_platform_id platforms[MAX_PLATFORMS];
    const cl_uint platform_count = list_platforms(platforms);
    for (cl_uint p = 0; p < platform_count; p++) {
        cl_device_id devices[MAX_DEVICES];
        cl_device_id preferred =
            list_devices(platforms[p], CL_DEVICE_TYPE_DEFAULT, devices) ? devices[0] : NULL;
        const cl_uint device_count = list_devices(platforms[p], CL_DEVICE_TYPE_ALL, devices);
        for (cl_uint d = 0; d < device_count; d++) {
            DeviceInfo info = {.platform_index = p, .device_index = d, .is_default = devices[d] == preferred};
            describe(platforms[p], devices[d], &info);
            g_array_append_val(found, info);
        }
    }
    return found;
}

cl_device_id find_device(const DeviceInfo *info) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    char name[INFO_TEXT_SIZE] = "";
    if (info->platform_index < list_platforms(platforms) &&
        info->device_index < list_devices(platforms[info->platform_index], CL_DEVICE_TYPE_ALL, devices)) {
        QUERY_TEXT(NULL, devices[info->device_index], CL_DEVICE_NAME, name);
        if (g_str_equal(name, info->name)) {
            return devices[info->device_index];
        }
    }
    link_abandon(REPLY_DRIVER_ERROR, "device %u:%u is gone", info->platform_index, info->device_index);
}
