#include "common/cli/devices.h"

#include "common/cli/environment.h"
#include "common/run/replies.h"
#include "common/support/console.h"
#include "common/support/quit.h"

GArray *devices_receive(Child *child, double timeout_seconds) {
    GArray *devices = g_array_new(FALSE, FALSE, sizeof(DeviceInfo));
    Heard heard = child_require_reply(child, timeout_seconds);
    while (heard.reply == REPLY_DEVICE) {
        g_array_append_vals(devices, heard.body, 1);
        heard = child_require_reply(child, timeout_seconds);
    }
    if (devices->len == 0) {
        quit(EXIT_NO_VERDICT,
             "no OpenCL device found. Install your vendor's driver, or PoCL to test on the CPU: "
             "apt-get install pocl-opencl-icd");
    }
    return devices;
}

// It may be of any kind, since its driver failed before it said.
static bool is_unknown(const DeviceInfo *device) {
    return g_str_equal(device->kind, "unknown");
}

static char *device_line(const DeviceInfo *device) {
    return g_strdup_printf("%u:%u  %s  %s (%s, driver %s)%s%s", device->platform_index, device->device_index,
                           device->kind, device->name[0] ? device->name : "?", device->platform,
                           device->driver_version[0] ? device->driver_version : "?",
                           device->problem[0] ? "  cannot be tested: " : "", device->problem);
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

static char *device_lines(const GPtrArray *devices) {
    GString *lines = g_string_new(NULL);
    for (uint32_t i = 0; i < devices->len; i++) {
        g_autofree char *line = device_line(devices->pdata[i]);
        g_string_append_printf(lines, "\n  %s", line);
    }
    return g_string_free(lines, FALSE);
}

static GPtrArray *twins_of(const DeviceInfo *device, const GPtrArray *among) {
    GPtrArray *twins = g_ptr_array_new();
    for (uint32_t i = 0; i < among->len; i++) {
        const DeviceInfo *other = among->pdata[i];
        if (other->platform_index == device->platform_index && g_str_equal(other->name, device->name)) {
            g_ptr_array_add(twins, among->pdata[i]);
        }
    }
    return twins;
}

static GPtrArray *selected_devices(const GPtrArray *all, const char *selector, bool twins_are_one) {
    GPtrArray *matches = g_ptr_array_new();
    for (uint32_t i = 0; i < all->len; i++) {
        if (is_selected(all->pdata[i], selector)) {
            g_ptr_array_add(matches, all->pdata[i]);
        }
    }
    if (matches->len == 0) {
        quit(EXIT_NO_VERDICT, "no device matches --device %s; there are:%s", selector, device_lines(all));
    }
    g_autoptr(GPtrArray) twins = twins_of(matches->pdata[0], matches);
    if (matches->len > (twins_are_one ? twins->len : 1)) {
        quit(EXIT_BAD_USAGE, "--device %s is ambiguous; give one of these selectors:%s", selector,
             device_lines(matches));
    }
    return matches;
}

// "gpu" for gpu or CL_DEVICE_TYPE_GPU. Free it.
static char *type_from_environment(void) {
    static const char *const types[] = {"cpu", "gpu", "accelerator", "custom", "default", "all", NULL};
    const char *text = environment_text("CL_DEVICE_TYPE");
    g_autofree char *lowered = g_ascii_strdown(text ? text : "all", -1);
    const char *type =
        lowered + (g_str_has_prefix(lowered, "cl_device_type_") ? strlen("cl_device_type_") : 0);
    if (!g_strv_contains(types, type)) {
        quit(EXIT_BAD_USAGE, "CL_DEVICE_TYPE must be cpu, gpu, accelerator, custom, default or all, not '%s'",
             text);
    }
    return g_strdup(type);
}

// As in the Khronos CTS, an index counts the devices of that type on one platform.
static GPtrArray *devices_from_environment(const GPtrArray *all) {
    g_autofree char *type = type_from_environment();
    uint32_t platform = 0;
    uint32_t index = 0;
    bool has_platform = environment_number("CL_PLATFORM_INDEX", &platform);
    const bool has_index = environment_number("CL_DEVICE_INDEX", &index);
    GPtrArray *matches = g_ptr_array_new();
    for (uint32_t i = 0, place = 0; i < all->len; i++) {
        const DeviceInfo *device = all->pdata[i];
        const bool of_type = g_str_equal(type, "all") || g_str_equal(type, device->kind) ||
                             (g_str_equal(type, "default") && device->is_default) ||
                             (is_unknown(device) && !g_str_equal(type, "cpu"));
        if (of_type && (!has_platform || device->platform_index == platform)) {
            platform = device->platform_index;
            has_platform = has_platform || has_index;
            if (!has_index || place++ == index) {
                g_ptr_array_add(matches, all->pdata[i]);
            }
        }
    }
    if (matches->len == 0) {
        quit(EXIT_NO_VERDICT,
             "no device matches CL_DEVICE_TYPE, CL_PLATFORM_INDEX and CL_DEVICE_INDEX; there are:%s",
             device_lines(all));
    }
    return matches;
}

// A GPU whose driver is broken must not pass for none, or the CPU would be tested in its place.
static const DeviceInfo *first_gpu_or_first(const GPtrArray *devices) {
    for (uint32_t i = 0; i < devices->len; i++) {
        const DeviceInfo *device = devices->pdata[i];
        if (g_str_equal(device->kind, "gpu") || is_unknown(device)) {
            return device;
        }
    }
    return devices->pdata[0];
}

const DeviceInfo *devices_choose(const GArray *devices, const char *selector, int64_t local_rank) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (uint32_t i = 0; i < devices->len; i++) {
        g_ptr_array_add(all, &g_array_index(devices, DeviceInfo, i));
    }
    g_autoptr(GPtrArray) matches =
        selector ? selected_devices(all, selector, local_rank >= 0) : devices_from_environment(all);
    g_autoptr(GPtrArray) twins = twins_of(first_gpu_or_first(matches), matches);
    const DeviceInfo *device = twins->pdata[MAX(local_rank, 0) % twins->len];
    if (device->problem[0]) {
        quit(EXIT_NO_VERDICT, "cannot test %s: %s%s%s", device->name[0] ? device->name : device->platform,
             device->problem, all->len > 1 ? ". --device chooses among:" : "",
             all->len > 1 ? device_lines(all) : "");
    }
    for (uint32_t i = 0; i < all->len; i++) {
        if (is_unknown(all->pdata[i])) {
            g_autofree char *line = device_line(all->pdata[i]);
            say(stderr, DOUBTFUL, "ulpgate: %s\n", line);
        }
    }
    return device;
}
