#include "common/device/program.h"

#include "common/device/discover.h"
#include "common/device/link.h"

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

static void build(Program *program, const char *source, const char *options) {
    link_enter(PHASE_BUILDING);
    cl_int status = CL_SUCCESS;
    program->built = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    require_success(status, "clCreateProgramWithSource");
    // PoCL prints a line for each program with warnings, and without AVX-512 every wide vector has one.
    g_autofree char *quiet = g_strconcat(strstr(options, "-Werror") ? "" : "-w ", options, NULL);
    status = clBuildProgram(program->built, 1, &device, quiet, NULL, NULL);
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
    link_enter(PHASE_IDLE);
}

Program *program_acquire(const char *source, const char *options) {
    g_autofree char *key = g_strconcat(options, "\n", source, NULL);
    g_mutex_lock(&lock);
    Program *program = g_hash_table_lookup(programs, key);
    const bool is_new = !program;
    if (is_new) {
        program = g_new0(Program, 1);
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
        build(program, source, options);
        g_mutex_lock(&lock);
        program->ready = true;
        g_cond_broadcast(&became_ready);
        g_mutex_unlock(&lock);
    }
    return program;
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
        launch_lock_free(program->launch_lock);
        g_free(program->key);
        g_free(program->log);
        g_free(program);
    }
}
