#include "common/opencl/empty_launch.h"

#include "common/opencl/link.h"

// An empty launch is marked by a second dimension of size 1, so the kernel's arguments and sizes stay the
// same.
enum { EMPTY_DIMENSIONS = 2 };

char *with_early_returns(const char *source) {
    if (!link_is_probing()) {
        return g_strdup(source);
    }
    // The templates write a kernel's head as KERNEL or HEAD.
    g_autoptr(GRegex) opening =
        g_regex_new("^(kernel void .*\\)|KERNEL|HEAD) \\{$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(opening, source, -1, 0, "\\0 if (get_work_dim() > 1) return;", 0, NULL);
}

void launch_empty(cl_command_queue queue, cl_kernel kernel, WorkItems items) {
    if (!link_is_probing()) {
        return;
    }
    const size_t first[EMPTY_DIMENSIONS] = {items.first, 0};
    const size_t count[EMPTY_DIMENSIONS] = {items.count, 1};
    const size_t local_size[EMPTY_DIMENSIONS] = {items.local_size, 1};
    CL_CALL(clFinish, queue); // An earlier kernel that hangs must not pass for this one's compiler.
    link_enter_empty_launch();
    CL_CALL(clEnqueueNDRangeKernel, queue, kernel, EMPTY_DIMENSIONS, items.first ? first : NULL, count,
            items.local_size ? local_size : NULL, 0, NULL, NULL);
    CL_CALL(clFinish, queue);
    link_enter(PHASE_LAUNCHING);
}
