#include "common/opencl/discover.h"

#include "common/opencl/device_limits.h"
#include "common/opencl/link.h"
#include "common/support/platform.h"
#include "common/support/text.h"

enum {
    MAX_PLATFORMS = 64,
    MAX_DEVICES = 256,
    MAX_NAMED_VERSIONS = 256,
    MAX_DIMENSIONS = 64,
    OLDEST_VERSION = 120
};

static cl_uint list_platforms(cl_platform_id *platforms) {
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    require_success(status == CL_PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : status, "clGetPlatformIDs");
    return status == CL_SUCCESS ? MIN(count, MAX_PLATFORMS) : 0;
}

// Asks the device, or the platform where that is NULL. An error is the device's problem, and leaves the
// answer as it was, so that one broken device does not keep the others from being tested.
typedef struct {
    cl_platform_id platform;
    cl_device_id device;
    DeviceInfo *info;
} Query;

G_GNUC_PRINTF(2, 3) static void note_problem(DeviceInfo *info, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!info->problem[0]) {
        g_vsnprintf(info->problem, sizeof info->problem, format, arguments);
    }
    va_end(arguments);
}

static cl_uint list_devices(Query query, cl_device_type type, cl_device_id *devices) {
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(query.platform, type, MAX_DEVICES, devices, &count);
    if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND && type == CL_DEVICE_TYPE_ALL) {
        note_problem(query.info, "clGetDeviceIDs returned %s (%d)", opencl_error_name(status), status);
    }
    return status == CL_SUCCESS ? MIN(count, MAX_DEVICES) : 0;
}

// Returns the answer's size, or 0.
static size_t ask(Query query, cl_uint name, const char *label, size_t capacity, void *answer) {
    size_t size = 0;
    const cl_int status = query.device ? clGetDeviceInfo(query.device, name, capacity, answer, &size)
                                       : clGetPlatformInfo(query.platform, name, capacity, answer, &size);
    if (status != CL_SUCCESS) {
        note_problem(query.info, "the query of %s returned %s (%d)", label, opencl_error_name(status),
                     status);
        return 0;
    }
    return answer ? MIN(size, capacity) : size;
}

static void query_text(Query query, cl_uint name, const char *label, char *text, size_t capacity) {
    const size_t size = ask(query, name, label, 0, NULL);
    g_autofree char *raw = g_malloc0(size + 1);
    ask(query, name, label, size, size ? raw : NULL);
    g_autofree char *shown = g_strstrip(printable_text(raw, false));
    const char *end = NULL;
    g_utf8_validate(shown, (gssize)MIN(strlen(shown), capacity - 1), &end);
    g_strlcpy(text, shown, (size_t)(end - shown) + 1);
}

static uint64_t query_wide(Query query, cl_device_info name, const char *label) {
    cl_ulong value = 0;
    ask(query, name, label, sizeof value, &value);
    return value;
}

static bool query_flag(Query query, cl_device_info name, const char *label) {
    cl_bool value = CL_FALSE;
    ask(query, name, label, sizeof value, &value);
    return value != CL_FALSE;
}

#define QUERY_TEXT(query, name, text) query_text(query, name, #name, text, sizeof(text))
#define QUERY_WIDE(query, name) query_wide(query, name, #name)
#define QUERY_FLAG(query, name) query_flag(query, name, #name)
#define QUERY_ARRAY(query, name, array) (ask(query, name, #name, sizeof(array), array) / sizeof *(array))

// "OpenCL C 1.2 ..." gives 120.
static uint32_t version_in(const char *text) {
    const char *major = text + strcspn(text, "0123456789");
    const bool valid = major[0] && major[1] == '.' && g_ascii_isdigit(major[2]);
    return valid ? (uint32_t)(100 * (major[0] - '0') + 10 * (major[2] - '0')) : 0;
}

static void query_language(Query query) {
    DeviceInfo *info = query.info;
    Capabilities *capabilities = &info->capabilities;
    char text[INFO_TEXT_SIZE] = "1.0";
    if (version_in(info->version) != 100) {
        QUERY_TEXT(query, CL_DEVICE_OPENCL_C_VERSION, text);
    }
    capabilities->language = version_in(text);
    if (version_in(info->version) < 300) {
        capabilities->non_uniform_work_groups = capabilities->language >= 200;
        return;
    }
    capabilities->non_uniform_work_groups = QUERY_FLAG(query, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT);
    cl_name_version entries[MAX_NAMED_VERSIONS];
    for (size_t i = QUERY_ARRAY(query, CL_DEVICE_OPENCL_C_ALL_VERSIONS, entries); i-- > 0;) {
        const uint32_t version =
            CL_VERSION_MAJOR(entries[i].version) * 100 + CL_VERSION_MINOR(entries[i].version) * 10;
        capabilities->language = MAX(capabilities->language, version);
    }
    for (size_t i = QUERY_ARRAY(query, CL_DEVICE_OPENCL_C_FEATURES, entries); i-- > 0;) {
        entries[i].name[sizeof entries[i].name - 1] = '\0';
        capabilities->int64 |= g_str_equal(entries[i].name, "__opencl_c_int64");
        g_strcanon(entries[i].name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        g_strlcat(capabilities->extensions, " ", sizeof capabilities->extensions);
        g_strlcat(capabilities->extensions, entries[i].name, sizeof capabilities->extensions);
    }
}

// A device before OpenCL 2.1 refuses the query, unless it has cl_khr_il_program.
static void query_spirv(Query query) {
    Capabilities *capabilities = &query.info->capabilities;
    char list[INFO_LIST_SIZE] = "";
    (void)clGetDeviceInfo(query.device, CL_DEVICE_IL_VERSION, sizeof list - 1, list, NULL);
    for (const char *name = strstr(list, "SPIR-V_"); name; name = strstr(name + 1, "SPIR-V_")) {
        capabilities->spirv_version = MAX(capabilities->spirv_version, version_in(name));
    }
    if (capabilities->spirv_version) {
        ask(query, CL_DEVICE_ADDRESS_BITS, "CL_DEVICE_ADDRESS_BITS", sizeof(cl_uint),
            &capabilities->address_bits);
    }
    capabilities->version = version_in(query.info->version);
}

static RealSupport real_support(bool present, cl_device_fp_config config) {
    return (RealSupport){present, (config & CL_FP_DENORM) != 0, (config & CL_FP_INF_NAN) != 0,
                         (config & CL_FP_ROUND_TO_NEAREST) != 0};
}

static void query_capabilities(Query query) {
    Capabilities *capabilities = &query.info->capabilities;
    char profile[INFO_TEXT_SIZE];
    QUERY_TEXT(query, CL_DEVICE_PROFILE, profile);
    QUERY_TEXT(query, CL_DEVICE_EXTENSIONS, capabilities->extensions);
    g_auto(GStrv) names = g_strsplit(capabilities->extensions, " ", -1);
    const bool half = g_strv_contains((const char *const *)names, "cl_khr_fp16");
    const bool fp64 = g_strv_contains((const char *const *)names, "cl_khr_fp64");
    const cl_device_fp_config single = QUERY_WIDE(query, CL_DEVICE_SINGLE_FP_CONFIG);
    cl_device_fp_config wide = fp64 ? QUERY_WIDE(query, CL_DEVICE_DOUBLE_FP_CONFIG) : 0;
    if (!fp64) { // Some drivers without double refuse the query.
        (void)clGetDeviceInfo(query.device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof wide, &wide, NULL);
    }
    capabilities->reals[TYPE_HALF] =
        real_support(half, half ? QUERY_WIDE(query, CL_DEVICE_HALF_FP_CONFIG) : 0);
    capabilities->reals[TYPE_FLOAT] = real_support(true, single);
    capabilities->reals[TYPE_DOUBLE] = real_support(fp64 || wide != 0, wide);
    capabilities->embedded = g_str_equal(profile, "EMBEDDED_PROFILE");
    capabilities->int64 =
        !capabilities->embedded || g_strv_contains((const char *const *)names, "cles_khr_int64");
    capabilities->rounded_divide_sqrt = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    capabilities->compiler = QUERY_FLAG(query, CL_DEVICE_COMPILER_AVAILABLE);
    capabilities->little_endian = QUERY_FLAG(query, CL_DEVICE_ENDIAN_LITTLE);
    ask(query, CL_DEVICE_MAX_COMPUTE_UNITS, "CL_DEVICE_MAX_COMPUTE_UNITS", sizeof(cl_uint),
        &capabilities->compute_units);
    capabilities->global_memory = QUERY_WIDE(query, CL_DEVICE_GLOBAL_MEM_SIZE);
    capabilities->max_allocation =
        usable_allocation(QUERY_WIDE(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE), capabilities->global_memory);
    capabilities->local_memory = QUERY_WIDE(query, CL_DEVICE_LOCAL_MEM_SIZE);
    size_t items[MAX_DIMENSIONS] = {0};
    (void)QUERY_ARRAY(query, CL_DEVICE_MAX_WORK_ITEM_SIZES, items);
    const uint64_t work_group = QUERY_WIDE(query, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    capabilities->max_work_group = MIN(work_group, items[0]);
    query_language(query);
    query_spirv(query);
}

// cl_khr_icd: an object starts with a pointer to its driver's table of functions.
static void name_library(cl_device_id device, DeviceInfo *info) {
    enum { GET_DEVICE_INFO_ENTRY = 3 };
    void *const *entries = device ? *(void *const *const *)device : NULL;
    const char *path = entries ? library_holding(entries[GET_DEVICE_INFO_ENTRY]) : NULL;
    g_strlcpy(info->library, path ? path : "", sizeof info->library);
}

static void note_unmet_needs(Query query) {
    DeviceInfo *info = query.info;
    const uint32_t version = MIN(version_in(info->version), info->capabilities.language);
    if (!QUERY_FLAG(query, CL_DEVICE_AVAILABLE)) {
        note_problem(info, "it is not available");
    } else if (!info->capabilities.compiler) {
        note_problem(info, "it has no compiler");
    } else if (!info->capabilities.little_endian) {
        note_problem(info, "it is big-endian");
    } else if (version >= 100 && version < OLDEST_VERSION) {
        note_problem(info, "it has OpenCL 1.%u, and ulpgate needs 1.2 or later", version / 10 % 10);
    }
}

static const char *kind_of(cl_device_type type) {
    if (type & CL_DEVICE_TYPE_GPU) {
        return "gpu";
    }
    if (type & CL_DEVICE_TYPE_CPU) {
        return "cpu";
    }
    if (type & CL_DEVICE_TYPE_ACCELERATOR) {
        return "accelerator";
    }
    return type ? "custom" : "unknown";
}

static void describe(Query query) {
    DeviceInfo *info = query.info;
    g_strlcpy(info->kind, kind_of(QUERY_WIDE(query, CL_DEVICE_TYPE)), sizeof info->kind);
    QUERY_TEXT(query, CL_DEVICE_NAME, info->name);
    QUERY_TEXT(query, CL_DEVICE_VENDOR, info->vendor);
    QUERY_TEXT(query, CL_DEVICE_VERSION, info->version);
    QUERY_TEXT(query, CL_DRIVER_VERSION, info->driver_version);
    query_capabilities(query);
    name_library(query.device, info);
    info->takes_one_thread = g_str_equal(info->platform, "Oclgrind");
    info->shares_slowly = g_str_equal(info->platform, "rusticl");
    note_unmet_needs(query);
}

static void add_devices(GArray *found, cl_platform_id id, cl_uint place) {
    DeviceInfo common = {.platform_index = place, .kind = "unknown"};
    const Query platform = {id, NULL, &common};
    cl_device_id devices[MAX_DEVICES];
    cl_device_id preferred = list_devices(platform, CL_DEVICE_TYPE_DEFAULT, devices) ? devices[0] : NULL;
    const cl_uint count = list_devices(platform, CL_DEVICE_TYPE_ALL, devices);
    const bool is_unlisted = common.problem[0] != '\0';
    QUERY_TEXT(platform, CL_PLATFORM_NAME, common.platform);
    QUERY_TEXT(platform, CL_PLATFORM_VERSION, common.platform_version);
    if (is_unlisted) {
        g_array_append_val(found, common);
    }
    for (cl_uint i = 0; i < count; i++) {
        DeviceInfo info = common;
        info.device_index = i;
        info.is_default = devices[i] == preferred;
        describe((Query){id, devices[i], &info});
        g_array_append_val(found, info);
    }
}

GArray *discover_devices(void) {
    GArray *found = g_array_new(FALSE, TRUE, sizeof(DeviceInfo));
    cl_platform_id platforms[MAX_PLATFORMS];
    const cl_uint platform_count = list_platforms(platforms);
    for (cl_uint i = 0; i < platform_count; i++) {
        add_devices(found, platforms[i], i);
    }
    return found;
}

cl_device_id find_device(const DeviceInfo *info) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    DeviceInfo now = {0};
    Query query = {info->platform_index < list_platforms(platforms) ? platforms[info->platform_index] : NULL,
                   NULL, &now};
    if (query.platform && info->device_index < list_devices(query, CL_DEVICE_TYPE_ALL, devices)) {
        query.device = devices[info->device_index];
        QUERY_TEXT(query, CL_DEVICE_NAME, now.name);
        if (g_str_equal(now.name, info->name)) {
            return query.device;
        }
    }
    link_abandon(REPLY_DRIVER_ERROR, "device %u:%u is gone%s%s", info->platform_index, info->device_index,
                 now.problem[0] ? ": " : "", now.problem);
}
