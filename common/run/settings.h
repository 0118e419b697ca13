// What is fixed for a whole run and bears on its results. The parent shares it with its workers.
#pragma once

#include "common/catalog/catalog.h"
#include "common/device/info.h"

typedef enum { SCREEN_HOST, SCREEN_DEVICE, SCREEN_OFF } ScreenPlace;

enum { MAX_BUILD_OPTIONS = 8192, MAX_IMPL_BYTES = 1 << 20 };

typedef struct {
    bool given;
    char path[INFO_PATH_SIZE];
    uint8_t widths[MAX_FUNCTIONS][TYPE_COUNT]; // Those that the file defines.
    char source[MAX_IMPL_BYTES + 1];
} Impl;

typedef struct {
    DeviceInfo device;
    ScreenPlace screen;
    double max_ulp; // Infinite unless the user gave one.
    char build_options[MAX_BUILD_OPTIONS];
    Impl impl;
} Settings;
