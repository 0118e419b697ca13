#include "common/support/file_identity.h"

#include <glib.h>
#include <stdint.h>
#include <sys/stat.h>

enum { MOST_LINKS = 40 };

static char *identity_of(const struct stat *status) {
    return S_ISCHR(status->st_mode)
               ? NULL
               : g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

// NOLINTNEXTLINE(misc-no-recursion): up the folders, and along links.
static char *path_identity(const char *path, uint32_t links) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return identity_of(&status);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *target = links < MOST_LINKS ? g_file_read_link(path, NULL) : NULL;
    if (target) {
        g_autofree char *next = g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
        return path_identity(next, links + 1);
    }
    if (g_str_equal(folder, path)) {
        return g_strdup(path);
    }
    if (g_str_equal(name, "..")) { // Of a folder that --repro or --resume may make.
        g_autofree char *plain = g_canonicalize_filename(path, NULL);
        return path_identity(plain, links);
    }
    g_autofree char *outer = path_identity(folder, links);
    const bool is_folder_itself = g_str_equal(name, ".") || g_str_has_suffix(path, "/");
    return is_folder_itself ? g_steal_pointer(&outer) : g_strjoin("/", outer ? outer : "", name, NULL);
}

char *file_identity(const char *path) {
    return path_identity(path, 0);
}

char *open_file_identity(int file) {
    struct stat status;
    return fstat(file, &status) == 0 ? identity_of(&status) : NULL;
}

bool is_same_file(const char *one, const char *other) {
    g_autofree char *first = file_identity(one);
    g_autofree char *second = file_identity(other);
    return first && second && g_str_equal(first, second);
}
