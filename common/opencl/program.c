#include "common/opencl/program.h"

#include "common/opencl/cache_key.h"
#include "common/opencl/discover.h"
#include "common/opencl/empty_launch.h"
#include "common/opencl/link.h"
#include "common/opencl/translator.h"
#include "common/support/platform.h"

static cl_context context;
static cl_device_id device;

static GMutex lock;
static GCond became_ready;
static GHashTable *programs;

void device_open(const DeviceInfo *info) {
    cl_int status = CL_SUCCESS;
    device = find_device(info);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require_success(status, "clCreateContext");
    programs = g_hash_table_new(g_str_hash, g_str_equal);
}

cl_context device_context(void) {
    return context;
}

cl_device_id device_id(void) {
    return device;
}

// The translator's time is not the driver's.
static void show_life(void) {
    link_enter(PHASE_IDLE);
}

static clCreateProgramWithILKHR_fn module_loader(void) {
    if (link_shared()->settings.device.capabilities.version >= 210) {
        return clCreateProgramWithIL;
    }
    cl_platform_id platform = NULL;
    CL_CALL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const union {
        void *address;
        clCreateProgramWithILKHR_fn call;
    } found = {clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR")};
    if (!found.address) {
        link_abandon(REPLY_DRIVER_ERROR, "the driver lists SPIR-V, and has no clCreateProgramWithILKHR");
    }
    return found.call;
}

// Leaves either a program to build or a log.
static void create(Program *program, const char *source, const char *options, Route route) {
    cl_int status = CL_SUCCESS;
    if (route == VIA_SOURCE) {
        link_enter(PHASE_BUILDING);
        program->built = clCreateProgramWithSource(context, 1, &source, NULL, &status);
        require_success(status, "clCreateProgramWithSource");
        return;
    }
    g_autoptr(GBytes) module = translate(&link_shared()->settings, source, options, show_life, &program->log);
    if (!module) {
        program->failure = REPLY_NOT_TRANSLATED;
        return;
    }
    link_enter(PHASE_BUILDING);
    program->built =
        module_loader()(context, g_bytes_get_data(module, NULL), g_bytes_get_size(module), &status);
    if (status == CL_INVALID_VALUE) { // The driver refuses the module.
        program->log = g_strdup("clCreateProgramWithIL returned CL_INVALID_VALUE");
        program->built = NULL;
    } else {
        require_success(status, "clCreateProgramWithIL");
    }
}

static void build(Program *program, const char *options) {
    // PoCL prints a line for each program with warnings, and without AVX-512 every wide vector has one.
    g_autofree char *quiet = g_strconcat(strstr(options, "-Werror") ? "" : "-w ", options, NULL);
    const cl_int status = clBuildProgram(program->built, 1, &device, quiet, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS) {
        size_t size = 0;
        CL_CALL(clGetProgramBuildInfo, program->built, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        g_autofree char *log = g_malloc0(size + 1);
        CL_CALL(clGetProgramBuildInfo, program->built, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        program->log = g_strdup_printf("clBuildProgram returned %s\n%s", opencl_error_name(status), log);
        CL_CALL(clReleaseProgram, g_steal_pointer(&program->built));
    } else {
        require_success(status, "clBuildProgram");
    }
}

static bool compiles(const char *source) {
    Program probe = {0};
    create(&probe, source, "", VIA_SOURCE);
    build(&probe, "");
    g_free(probe.log);
    if (probe.built) {
        CL_CALL(clReleaseProgram, probe.built);
    }
    link_enter(PHASE_IDLE);
    return probe.built != NULL;
}

// Free it.
static char *with_cache_key(const char *source) {
    static char *kernel;
    if (g_once_init_enter(&kernel)) {
        g_once_init_leave(&kernel, cache_key_kernel(&link_shared()->settings.device, compiles));
    }
    return g_strconcat(source, "\n", kernel, NULL);
}

Program *program_acquire(const char *source, const char *options, Route route) {
    g_autofree char *key = g_strconcat(route_names[route], " ", options, "\n", source, NULL);
    g_mutex_lock(&lock);
    Program *program = g_hash_table_lookup(programs, key);
    const bool is_new = !program;
    if (is_new) {
        program = g_new0(Program, 1);
        program->failure = REPLY_BUILD_ERROR;
        program->launch_lock = launch_lock_new();
        program->key = g_steal_pointer(&key);
        g_hash_table_insert(programs, program->key, program);
    }
    program->users++;
    while (!is_new && !program->ready) {
        g_cond_wait(&became_ready, &lock);
    }
    g_mutex_unlock(&lock);
    if (is_new) {
        link_count_build();
        g_autofree char *edited = with_early_returns(source);
        g_autofree char *keyed = with_cache_key(edited);
        create(program, keyed, options, route);
        if (program->built) {
            build(program, options);
        }
        link_enter(PHASE_IDLE);
        g_mutex_lock(&lock);
        program->ready = true;
        g_cond_broadcast(&became_ready);
        g_mutex_unlock(&lock);
    }
    return program;
}

cl_kernel program_create_kernel(const Program *program, const char *name) {
    const Phase before = link_enter(PHASE_BUILDING);
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program->built, name, &status);
    require_success(status, "clCreateKernel");
    link_enter(before);
    return kernel;
}

char *program_kernel_names(const Program *program) {
    link_enter(PHASE_BUILDING);
    size_t size = 0;
    CL_CALL(clGetProgramInfo, program->built, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = g_malloc0(size + 1);
    CL_CALL(clGetProgramInfo, program->built, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    link_enter(PHASE_IDLE);
    return names;
}

void program_release(Program *program) {
    g_mutex_lock(&lock);
    const bool unused = --program->users == 0;
    if (unused) {
        g_hash_table_remove(programs, program->key);
    }
    g_mutex_unlock(&lock);
    if (unused) {
        if (program->built) {
            link_enter(PHASE_BUILDING);
            CL_CALL(clReleaseProgram, program->built);
            link_enter(PHASE_IDLE);
        }
        release_free_memory(); // Each thread's heap would keep all that the compiler has ever needed there.
        launch_lock_free(program->launch_lock);
        g_free(program->key);
        g_free(program->log);
        g_free(program);
    }
}
