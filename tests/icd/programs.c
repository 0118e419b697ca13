// Sources and builds.
#include "tests/icd/icd.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPLACEMENTS = 9 };

char *replaced(const char *text, const char *old, const char *replacement) {
    char *result = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&result, &size);
    for (const char *at = strstr(text, old); at && *old; at = strstr(text, old)) {
        (void)fprintf(stream, "%.*s%s", (int)(at - text), text, replacement);
        text = at + strlen(old);
    }
    (void)fputs(text, stream);
    (void)fclose(stream);
    return result;
}

// Any use of the type or its vectors then fails to compile.
static void forbid_type(FILE *source, const char *type) {
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        (void)fprintf(source, "#define %s%s the_device_has_no_%s\n", type, widths[i], type);
    }
    (void)fputs("#line 1\n", source);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *status) {
    char *source = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&source, &size);
    if (is_withheld("cl_khr_fp64")) {
        forbid_type(stream, "double");
    }
    if (is_withheld("cles_khr_int64")) {
        forbid_type(stream, "long");
        forbid_type(stream, "ulong");
    }
    for (cl_uint i = 0; i < count; i++) {
        (void)fwrite(strings[i], 1, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), stream);
    }
    (void)fclose(stream);
    for (uint32_t number = 1; number <= MOST_REPLACEMENTS; number++) {
        const char *old = numbered_setting("REPLACE", number);
        const char *with = numbered_setting("WITH", number);
        if (old && with && (number == 1 || old != setting("REPLACE"))) {
            char *edited = replaced(source, old, with);
            free(source);
            source = edited;
        }
    }
    cl_program program = real.clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
    free(source);
    return program;
}

// ulpgate builds it only for a driver that is new to it, so it must not count among a test's builds.
static bool is_probe(cl_program program) {
    return program_has((Site){"build", program}, "ulpgate_probe_");
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
    if (setting("COMPILER") && !dlopen(setting("COMPILER"), RTLD_NOW)) {
        return CL_COMPILER_NOT_AVAILABLE;
    }
    if (is_probe(program)) {
        return real.clBuildProgram(program, count, devices, options, notify, data);
    }
    char all[16384];
    (void)snprintf(all, sizeof all, "%s%s%s", options ? options : "", setting("BUILD_OPTIONS") ? " " : "",
                   setting("BUILD_OPTIONS") ? setting("BUILD_OPTIONS") : "");
    if (is_opencl_1() && (strstr(all, "-cl-std=CL2") || strstr(all, "-cl-std=CL3"))) {
        return CL_INVALID_BUILD_OPTIONS;
    }
    const cl_int error = strike((Site){"build", program, all}).error;
    return error ? error : real.clBuildProgram(program, count, devices, all, notify, data);
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t capacity,
                         void *value, size_t *size) {
    const char *log = name == CL_PROGRAM_BUILD_LOG ? setting("BUILD_LOG") : NULL;
    // PoCL has no log for a build that a fault kept from it.
    if (!log && name == CL_PROGRAM_BUILD_LOG &&
        real.clGetProgramBuildInfo(program, device, name, 0, NULL, NULL)) {
        log = "";
    }
    return log ? give_answer(log, strlen(log) + 1, capacity, value, size)
               : real.clGetProgramBuildInfo(program, device, name, capacity, value, size);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    *status = strike((Site){"create", program, NULL, name}).error;
    return *status ? NULL : real.clCreateKernel(program, name, status);
}

void wrap_programs(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_program;
    table->clBuildProgram = build_program;
    table->clGetProgramBuildInfo = build_info;
    table->clCreateKernel = create_kernel;
}
