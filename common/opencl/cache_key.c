#include "common/opencl/cache_key.h"

#include <glob.h>
#include <stdint.h>
#include <sys/stat.h>

#include "common/support/platform.h"

enum { DIGEST_DIGITS = 16 };

// The variables by which drivers and their compilers are tuned; and of those, the ones that only choose a
// device, a cache, a number of threads or a log.
#define DRIVER_VARIABLES                                                                                  \
    "@(POCL|CL_CONFIG|VOLCANO|IGC|NEO|RUSTICL|CLOVER|MESA|GALLIUM|GALLIVM|LP|NIR|RADV|ACO|INTEL|AMD|GPU|" \
    "HSA|CUDA|NV_OPENCL|CLVK|CLSPV|OCLGRIND)_*"
#define HARMLESS_VARIABLES                                                                                   \
    "@(*CACHE*|*VISIBLE*|*ORDINAL*|*DEVICE_ORDER|*THREAD*|*AFFINITY*|*_CU_COUNT|*_LOG*|*_DIR|*_PATH|*_HOME|" \
    "*_ROOT|*VERSION|*_MPS_*|POCL_DEBUG|POCL_DEVICES|RUSTICL_ENABLE|*LICENSE*)"

// A compiler reads its library of built-ins as data, so no list of loaded libraries has it. These are the
// places of Intel's, PoCL's (installed, and in its build tree), Mesa's and ROCm's, from the folder of a
// library.
static const char *const built_in_libraries[] = {"*.bc",
                                                 "*.spv",
                                                 "*.rtl",
                                                 "cllibrary*.o",
                                                 "../share/pocl/*.bc",
                                                 "../../share/pocl/*.bc",
                                                 "../kernel/*/kernel-*.bc",
                                                 "clc/*",
                                                 "../clc/*",
                                                 "../share/clc/*",
                                                 "../../share/clc/*",
                                                 "../amdgcn/bitcode/*.bc"};

Texts *driver_variables(void) {
    g_auto(GStrv) names = g_listenv();
    Texts *found = NULL;
    for (char **name = names; *name; name++) {
        if (matches_extended_glob(DRIVER_VARIABLES, *name) &&
            !matches_extended_glob(HARMLESS_VARIABLES, *name)) {
            texts_add(&found, "%s", *name);
        }
    }
    texts_sort(found);
    return found;
}

static char *short_digest(const char *text) {
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[DIGEST_DIGITS] = '\0';
    return digest;
}

// A file's stamp is a line of its size, its dates and its path. No tool can set the date of the last change
// of status, so the stamp changes even where a build or a copy keeps the size and the other date.
static void append_stamp(GString *stamps, const char *path) {
    struct stat status = {0};
    (void)stat(path, &status); // A file that is gone has zeros.
    g_string_append_printf(stamps, "%jd,%jd.%09ld,%jd.%09ld %s\n", (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path);
}

// In the order of the paths, and each once.
static GString *stamps_of(GPtrArray *paths) {
    GString *stamps = g_string_new(NULL);
    texts_sort(paths);
    for (uint32_t i = 0; i < paths->len; i++) {
        if (i == 0 || !g_str_equal(paths->pdata[i], paths->pdata[i - 1])) {
            append_stamp(stamps, paths->pdata[i]);
        }
    }
    return stamps;
}

static void add_matches(GPtrArray *paths, const char *folder, const char *pattern) {
    g_autoptr(GString) whole = g_string_new(NULL);
    for (const char *at = folder; *at; at++) {
        g_string_append_printf(whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    }
    g_string_append_printf(whole, "/%s", pattern);
    glob_t found;
    if (glob(whole->str, GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
        }
    }
    globfree(&found);
}

static void add_built_in_libraries(GPtrArray *paths) {
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const uint32_t library_count = paths->len;
    for (uint32_t i = 0; i < library_count; i++) {
        char *folder = g_path_get_dirname(paths->pdata[i]);
        if (g_hash_table_add(folders, folder)) {
            for (size_t k = 0; k < G_N_ELEMENTS(built_in_libraries); k++) {
                add_matches(paths, folder, built_in_libraries[k]);
            }
        }
    }
}

// Whether no file in the list has changed, and it has every library that is loaded now.
static bool is_current(const char *stamps) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(stamps, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *blank = strchr(*line, ' ');
        if (blank) {
            g_ptr_array_add(paths, g_strdup(blank + 1));
        }
    }
    add_loaded_libraries(paths);
    g_autoptr(GString) now = stamps_of(paths);
    return g_str_equal(now->str, stamps);
}

static char *kernel_named(const char *prefix, const char *text) {
    g_autofree char *digest = short_digest(text);
    return g_strdup_printf("\nkernel void %s%s(global int *ulpgate_out) { *ulpgate_out = 0; }\n", prefix,
                           digest);
}

// The stamps of the driver's files, from the list at this path if that is current.
static char *driver_stamps(const char *list_path, bool (*build)(const char *source)) {
    g_autofree char *listed = NULL;
    if (g_file_get_contents(list_path, &listed, NULL, NULL) && is_current(listed)) {
        return g_steal_pointer(&listed);
    }
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *probe = kernel_named(PROBE_KERNEL, unique);
    const bool has_compiled = build(probe);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    add_loaded_libraries(paths);
    add_built_in_libraries(paths);
    GString *stamps = stamps_of(paths);
    if (has_compiled) { // A list that cannot be written only costs the next process this build.
        g_autofree char *folder = g_path_get_dirname(list_path);
        g_mkdir_with_parents(folder, 0700);
        g_file_set_contents_full(list_path, stamps->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    }
    return g_string_free(stamps, FALSE);
}

// There is a list for each set of all that may lead the driver to other files.
static char *list_path_for(const DeviceInfo *device, const char *settings) {
    g_autoptr(GString) conditions = g_string_new(NULL);
    g_string_append_printf(conditions, "%s\n%s\n%s", device->name, device->driver_version, settings);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(device->library));
    add_library_search_paths(paths);
    for (uint32_t i = 0; i < paths->len; i++) {
        append_stamp(conditions, paths->pdata[i]);
    }
    g_autofree char *name = short_digest(conditions->str);
    return g_build_filename(g_get_user_cache_dir(), "ulpgate", "drivers", name, NULL);
}

char *cache_key_kernel(const DeviceInfo *device, bool (*build)(const char *source)) {
    g_autoptr(GString) settings = g_string_new(NULL);
    g_autoptr(GPtrArray) variables = driver_variables();
    FOR_EACH_TEXT (name, variables) {
        g_string_append_printf(settings, "%s=%s\n", name, g_getenv(name));
    }
    g_autofree char *list_path = list_path_for(device, settings->str);
    g_autofree char *stamps = driver_stamps(list_path, build);
    return kernel_named(CACHE_KEY_KERNEL, g_string_append(settings, stamps)->str);
}
