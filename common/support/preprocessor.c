#include "common/support/preprocessor.h"

#include "common/support/filter.h"

char *preprocess(const char *text, const char *option, char **problem) {
    const char *const words[] = {"cpp", option, "-undef", "-nostdinc", "-w", "-", NULL};
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) output = run_filter(words, input, (FilterOptions){0}, problem);
    size_t size = 0;
    const char *expanded = output ? g_bytes_get_data(output, &size) : NULL;
    return output ? g_strndup(size ? expanded : "", size) : NULL;
}
