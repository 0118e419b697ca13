#include "common/impl/sources.h"

#include "common/impl/includes.h"
#include "common/support/quit.h"

Sources sources_read(const GPtrArray *paths, const char *build_options) {
    if (paths->len > MAX_IMPL_FILES) {
        quit(EXIT_BAD_USAGE, "--impl takes up to %d files", MAX_IMPL_FILES);
    }
    g_auto(PreprocessorOptions) options = preprocessor_options_in(build_options);
    const Sources sources = {paths, build_options, g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(g_free)};
    size_t bytes = 0;
    for (uint32_t i = 0; i < MAX(paths->len, 1); i++) {
        g_ptr_array_add(sources.texts,
                        source_with_headers(paths->len ? paths->pdata[i] : NULL, &options, sources.read));
        if ((bytes += strlen(sources.texts->pdata[i])) > MAX_IMPL_BYTES) {
            quit(EXIT_BAD_USAGE, "the --impl files and their headers are larger than the limit of %d MiB",
                 MAX_IMPL_BYTES >> 20);
        }
    }
    return sources;
}

void sources_free(Sources *sources) {
    g_ptr_array_unref(sources->texts);
    g_ptr_array_unref(sources->read);
}

void sources_apply(const Sources *sources, Settings *settings) {
    Impl *impl = &settings->impl;
    impl->given = sources->paths->len > 0;
    impl->file_count = sources->paths->len;
    // The driver must not include again what the files now hold.
    g_auto(PreprocessorOptions) options = preprocessor_options_in(sources->build_options);
    g_strlcpy(settings->build_options, impl->given ? options.other_options->str : sources->build_options,
              sizeof settings->build_options);
    g_strlcpy(impl->include_options, impl->given ? options.include_options->str : "",
              sizeof impl->include_options);
    for (uint32_t i = 0; i < sources->texts->len; i++) {
        ImplFile *file = &impl->files[i];
        *file = (ImplFile){.start = strlen(impl->source), .length = strlen(sources->texts->pdata[i])};
        g_strlcpy(file->path, impl->given ? sources->paths->pdata[i] : "", sizeof file->path);
        g_strlcat(impl->source, sources->texts->pdata[i], sizeof impl->source);
    }
}
