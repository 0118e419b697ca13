// What is fixed for a whole run and bears on its results. The parent shares it with its workers.
#pragma once

#include "common/catalog/catalog.h"
#include "common/catalog/device_info.h"
#include "common/model/results.h"

enum {
    MAX_BUILD_OPTIONS = 8192,
    MAX_EXPRESSIONS_BYTES = 1 << 16,
    MAX_IMPL_FILES = 64,
    MAX_IMPL_FILE_BYTES = 1 << 20,
    MAX_IMPL_BYTES = 8 << 20
};

typedef struct {
    char path[INFO_PATH_SIZE];
    size_t start, length; // Its part of the source.
} ImplFile;

// Each file is built on its own, so that two may use the same names.
typedef struct {
    bool given;
    uint32_t file_count;
    ImplFile files[MAX_IMPL_FILES];
    uint8_t file_of[MAX_FUNCTIONS][TYPE_COUNT];
    uint8_t widths[MODE_COUNT][MAX_FUNCTIONS][TYPE_COUNT]; // Those that are defined.
    char include_options[MAX_BUILD_OPTIONS];               // Those that were taken out of the build options.
    // All the user's text that kernels see: each file with its headers written in. Without --impl, it has the
    // headers that the build options have the driver include.
    char source[MAX_IMPL_BYTES + 1];
} Impl;

static inline uint32_t impl_widths(const Impl *impl, Group group) {
    return impl->widths[group.mode][group.function][group.type];
}

static inline uint32_t impl_widths_in_any_mode(const Impl *impl, Group group) {
    uint32_t widths = 0;
    for (group.mode = 0; group.mode < MODE_COUNT; group.mode++) {
        widths |= impl_widths(impl, group);
    }
    return widths;
}

typedef struct {
    char command[MAX_BUILD_OPTIONS]; // The user's. Empty for clang and llvm-spirv.
    char suffix[8];                  // Of those two names, such as "-15".
    double timeout_seconds;
} Translator;

typedef struct {
    DeviceInfo device;
    Route route;
    Translator translator; // Empty for VIA_SOURCE.
    ScreenPlace screen;
    double max_ulp;      // Infinite unless the user gave one.
    bool has_own_budget; // `max_ulp` is that of --budget.
    bool lists_failures;
    uint64_t salt; // Unless 0, every program has it, so that no kernel cache knows them. For --dry-run.
    double timeout_seconds; // For one build or launch; 0 for none.
    bool has_timeout;       // The user gave it, so nothing is taken to hang sooner.
    // The hard cases' expressions, or the one of --expression. Each has a line, which may end with " at " and
    // a call as --at takes it.
    char expressions[MAX_EXPRESSIONS_BYTES];
    bool has_own_expression;
    char build_options[MAX_BUILD_OPTIONS];
    Impl impl;
} Settings;
