#include "common/cli/devices.h"

#include "common/report/console.h"
#include "common/support/quit.h"

GArray *devices_receive(Child *child, const Shared *shared, double timeout_seconds) {
    GArray *devices = g_array_new(FALSE, FALSE, sizeof(DeviceInfo));
    g_autofree Reply *reply = g_new(Reply, 1);
    for (child_await(child, shared, timeout_seconds, reply); reply->kind == REPLY_DEVICE;
         child_await(child, shared, timeout_seconds, reply)) {
        g_array_append_val(devices, reply->device);
    }
    if (devices->len == 0) {
        quit(EXIT_NO_VERDICT,
             "no OpenCL device found. Install your vendor's driver, or PoCL to test on the CPU: "
             "apt-get install pocl-opencl-icd");
    }
    return devices;
}

static char *device_line(const DeviceInfo *device) {
    return g_strdup_printf("%u:%u  %s  %s (%s, driver %s)", device->platform_index, device->device_index,
                           device->kind, device->name, device->platform, device->driver_version);
}

void devices_print(const GArray *devices) {
    for (uint32_t i = 0; i < devices->len; i++) {
        g_autofree char *line = device_line(&g_array_index(devices, DeviceInfo, i));
        say(stdout, PLAIN, "%s\n", line);
    }
}

static bool is_selected(const DeviceInfo *device, const char *selector) {
    g_autofree char *place = g_strdup_printf("%u:%u", device->platform_index, device->device_index);
    g_autofree char *wanted = g_ascii_strdown(selector, -1);
    if (g_regex_match_simple("^[0-9]+:[0-9]+$", selector, G_REGEX_RAW, 0) || g_str_equal(wanted, "cpu") ||
        g_str_equal(wanted, "gpu")) {
        return g_str_equal(wanted, place) || g_str_equal(wanted, device->kind);
    }
    g_autofree char *joined = g_strjoin("\n", device->name, device->platform, device->platform_version, NULL);
    g_autofree char *names = g_ascii_strdown(joined, -1);
    return strstr(names, wanted) != NULL;
}

static const DeviceInfo *selected_device(const GArray *devices, const char *selector) {
    const DeviceInfo *chosen = NULL;
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GString) matches = g_string_new(NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < devices->len; i++) {
        const DeviceInfo *device = &g_array_index(devices, DeviceInfo, i);
        g_autofree char *line = device_line(device);
        g_string_append_printf(all, "\n  %s", line);
        if (is_selected(device, selector)) {
            g_string_append_printf(matches, "\n  %s", line);
            chosen = device;
            count++;
        }
    }
    if (count > 1) {
        quit(EXIT_BAD_USAGE, "--device %s is ambiguous; give one of these selectors:%s", selector,
             matches->str);
    }
    if (!chosen) {
        quit(EXIT_NO_VERDICT, "no device matches --device %s; there are:%s", selector, all->str);
    }
    return chosen;
}

static const DeviceInfo *default_device(const GArray *devices) {
    for (uint32_t i = 0; i < devices->len; i++) {
        if (g_str_equal(g_array_index(devices, DeviceInfo, i).kind, "gpu")) {
            return &g_array_index(devices, DeviceInfo, i);
        }
    }
    return &g_array_index(devices, DeviceInfo, 0);
}

const DeviceInfo *devices_choose(const GArray *devices, const char *selector) {
    const DeviceInfo *device = selector ? selected_device(devices, selector) : default_device(devices);
    if (!device->capabilities.compiler || !device->capabilities.little_endian) {
        quit(EXIT_NO_VERDICT, "cannot test %s: it %s", device->name,
             device->capabilities.compiler ? "is big-endian" : "has no compiler");
    }
    return device;
}
