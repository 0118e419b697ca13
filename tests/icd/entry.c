// What the ICD loader looks for. Every PoCL object points to one table of functions, which is edited in
// place.
#include "tests/icd/icd.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

cl_icd_dispatch real;
static cl_platform_id platform;

const char *setting(const char *name) {
    char variable[64];
    (void)snprintf(variable, sizeof variable, "TEST_ICD_%s", name);
    return getenv(variable);
}

const char *numbered_setting(const char *name, uint32_t number) {
    char numbered[48];
    (void)snprintf(numbered, sizeof numbered, "%s_%u", name, number);
    return setting(numbered) ? setting(numbered) : setting(name);
}

bool exceeds_limit(const char *name, uint64_t wanted) {
    return setting(name) && wanted > strtoull(setting(name), NULL, 0);
}

// PoCL makes a device for each word of POCL_DEVICES.
static void multiply_devices(void) {
    static const char words[] = "pthread pthread pthread pthread pthread pthread pthread pthread ";
    const size_t count = setting("DEVICES") ? strtoul(setting("DEVICES"), NULL, 0) : 0;
    if (count > 0) {
        char *chosen = strndup(words, count * strlen("pthread ") - 1);
        setenv("POCL_DEVICES", chosen, 1);
        free(chosen);
    }
}

static void *open_pocl(void) {
    char name[1024] = "";
    FILE *file = fopen("/etc/OpenCL/vendors/pocl.icd", "re");
    if (file) {
        (void)!fscanf(file, "%1023s", name);
        (void)fclose(file);
    }
    return dlopen(name, RTLD_NOW);
}

static void load(void) {
    multiply_devices();
    void *library = open_pocl();
    if (!library) {
        (void)fprintf(stderr, "the test ICD needs PoCL: %s\n", dlerror());
        return;
    }
    void *(*find)(const char *) = NULL;
    cl_api_clGetPlatformIDs list = NULL;
    *(void **)&find = dlsym(library, "clGetExtensionFunctionAddress");
    *(void **)&list = find("clIcdGetPlatformIDsKHR");
    list(1, &platform, NULL);
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    const size_t into_page = (uintptr_t)table % (size_t)getpagesize();
    mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
    real = *table;
    wrap_answers(table);
    wrap_programs(table);
    wrap_queues(table);
}

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (count) {
        *count = platform != NULL;
    }
    if (platforms && capacity > 0) {
        platforms[0] = platform;
    }
    return platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int platform_info(cl_platform_id asked, cl_platform_info name, size_t capacity, void *value,
                            size_t *size) {
    return (*(cl_icd_dispatch **)asked)->clGetPlatformInfo(asked, name, capacity, value, size);
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void *) list_platforms
           : strcmp(func_name, "clGetPlatformInfo") == 0    ? __extension__(void *) platform_info
                                                            : NULL;
}
