// What --build-options says to the preprocessor.
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *folders; // Of -I.
    GString *macros;    // A #define or #undef line for each -D and -U.
    GString *includes;  // An #include line for each -include.
    // The options, in two parts: each -include with its file, and all the others.
    GString *include_options, *other_options;
} PreprocessorOptions;

PreprocessorOptions preprocessor_options_in(const char *build_options);
void preprocessor_options_clear(PreprocessorOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreprocessorOptions, preprocessor_options_clear)
