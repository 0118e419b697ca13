#include "common/opencl/launch_lock.h"

#include "common/opencl/link.h"

struct LaunchLock {
    GMutex mutex;
    GHashTable *most_work_items; // By kernel and local size.
    GPtrArray *queues;
    cl_command_queue growing; // It may still hold a launch that is larger than any before.
};

LaunchLock *launch_lock_new(void) {
    LaunchLock *lock = g_new0(LaunchLock, 1);
    g_mutex_init(&lock->mutex);
    lock->most_work_items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    lock->queues = g_ptr_array_new();
    return lock;
}

void launch_lock_free(LaunchLock *lock) {
    g_mutex_clear(&lock->mutex);
    g_hash_table_unref(lock->most_work_items);
    g_ptr_array_unref(lock->queues);
    g_free(lock);
}

static void wait_for_other_queues(LaunchLock *lock, cl_command_queue queue, cl_kernel kernel,
                                  size_t work_items, size_t local_size) {
    char name[64];
    CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    g_autofree char *key = g_strdup_printf("%s %zu", name, local_size);
    const bool grows = work_items > GPOINTER_TO_SIZE(g_hash_table_lookup(lock->most_work_items, key));
    if (!g_ptr_array_find(lock->queues, queue, NULL)) {
        g_ptr_array_add(lock->queues, queue);
    }
    for (guint i = 0; i < lock->queues->len; i++) {
        cl_command_queue other = lock->queues->pdata[i];
        if (other != queue && (grows || other == lock->growing)) {
            CL_CALL(clFinish, other);
        }
    }
    if (lock->growing != queue) { // It has finished.
        lock->growing = NULL;
    }
    if (grows) {
        lock->growing = queue;
        g_hash_table_insert(lock->most_work_items, g_steal_pointer(&key), GSIZE_TO_POINTER(work_items));
    }
}

void enqueue_under_lock(LaunchLock *lock, cl_command_queue queue, cl_kernel kernel, WorkItems items,
                        cl_event *event) {
    g_autoptr(GMutexLocker) held =
        is_cpu(&link_shared()->settings.device) ? g_mutex_locker_new(&lock->mutex) : NULL;
    if (held) {
        wait_for_other_queues(lock, queue, kernel, items.count, items.local_size);
    }
    CL_CALL(clEnqueueNDRangeKernel, queue, kernel, 1, items.first ? &items.first : NULL, &items.count,
            items.local_size ? &items.local_size : NULL, 0, NULL, event);
}
