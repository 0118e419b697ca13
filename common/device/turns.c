#include "common/device/turns.h"

#include "common/run/link.h"

struct Turns {
    GMutex lock;
    GHashTable *most_work_items; // By kernel and local size.
    GPtrArray *queues;
    cl_command_queue growing; // It may still hold a launch that is larger than any before.
};

Turns *turns_new(void) {
    Turns *turns = g_new0(Turns, 1);
    g_mutex_init(&turns->lock);
    turns->most_work_items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    turns->queues = g_ptr_array_new();
    return turns;
}

void turns_free(Turns *turns) {
    g_mutex_clear(&turns->lock);
    g_hash_table_unref(turns->most_work_items);
    g_ptr_array_unref(turns->queues);
    g_free(turns);
}

static void wait_for_turn(Turns *turns, cl_command_queue queue, cl_kernel kernel, size_t work_items,
                          size_t local_size) {
    char name[64];
    CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    g_autofree char *key = g_strdup_printf("%s %zu", name, local_size);
    const bool grows = work_items > GPOINTER_TO_SIZE(g_hash_table_lookup(turns->most_work_items, key));
    if (!g_ptr_array_find(turns->queues, queue, NULL)) {
        g_ptr_array_add(turns->queues, queue);
    }
    for (guint i = 0; i < turns->queues->len; i++) {
        cl_command_queue other = turns->queues->pdata[i];
        if (other != queue && (grows || other == turns->growing)) {
            CL_CALL(clFinish, other);
        }
    }
    turns->growing = grows || turns->growing == queue ? queue : NULL;
    if (grows) {
        g_hash_table_insert(turns->most_work_items, g_steal_pointer(&key), GSIZE_TO_POINTER(work_items));
    }
}

void enqueue_in_turn(Turns *turns, cl_command_queue queue, cl_kernel kernel, size_t work_items,
                     size_t local_size) {
    g_autoptr(GMutexLocker) held =
        is_cpu(&link_shared()->settings.device) ? g_mutex_locker_new(&turns->lock) : NULL;
    if (held) {
        wait_for_turn(turns, queue, kernel, work_items, local_size);
    }
    CL_CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &work_items, local_size ? &local_size : NULL, 0,
            NULL, NULL);
}
