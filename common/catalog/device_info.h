// What a device says of itself. Plain data, so that it passes between processes.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "reference/budget.h"

enum { INFO_TEXT_SIZE = 256, INFO_PATH_SIZE = 1024, INFO_LIST_SIZE = 16384 };

typedef struct {
    RealSupport reals[3]; // By Type: half, float, double.
    bool embedded, int64, rounded_divide_sqrt, compiler, little_endian;
    bool non_uniform_work_groups;
    uint32_t language;               // The newest OpenCL C version, as 120 or 300.
    uint32_t version, spirv_version; // Likewise, of OpenCL and of SPIR-V. 0 for no SPIR-V.
    uint32_t address_bits;
    uint32_t compute_units;
    uint64_t global_memory, max_allocation, local_memory, max_work_group;
    char extensions[INFO_LIST_SIZE]; // With the OpenCL C features, blank-separated.
} Capabilities;

// Every text is valid UTF-8 without control characters.
typedef struct {
    uint32_t platform_index, device_index;
    char kind[16];   // gpu, cpu, accelerator, custom or unknown.
    bool is_default; // Its platform's default device.
    char name[INFO_TEXT_SIZE], vendor[INFO_TEXT_SIZE], version[INFO_TEXT_SIZE],
        driver_version[INFO_TEXT_SIZE];
    char platform[INFO_TEXT_SIZE], platform_version[INFO_TEXT_SIZE];
    char library[INFO_PATH_SIZE]; // The file that holds the driver's entry points.
    Capabilities capabilities;
    bool takes_one_thread; // Its driver is known to fail when threads of one process launch at once.
    bool shares_slowly;    // Its driver is known to take longer over one kernel of many calls than over each
                           // apart.
    // Why it cannot be tested, or empty. The other members may then be incomplete. A platform that cannot
    // list its devices has one such entry.
    char problem[INFO_TEXT_SIZE];
} DeviceInfo;

// Its kernels work in the host's memory and caches.
static inline bool is_cpu(const DeviceInfo *device) {
    return strcmp(device->kind, "cpu") == 0;
}
