// Launches of one kernel from two queues of a real driver.
#include <unistd.h>

#include "common/opencl/discover.h"
#include "common/opencl/link.h"
#include "common/opencl/program.h"
#include "tests/support/testing.h"

static Program *program;
static cl_kernel kernel;
static cl_command_queue queues[2];

static int open_driver(void **state) {
    static Shared shared;
    (void)state;
    g_setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd", TRUE);
    link_open(-1, &shared, shared.activities);
    g_autoptr(GArray) devices = discover_devices();
    shared.settings.device = g_array_index(devices, DeviceInfo, 0);
    device_open(&shared.settings.device);
    program = program_acquire("kernel void idle(void) {}", "", VIA_SOURCE);
    kernel = clCreateKernel(program->built, "idle", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        queues[i] = clCreateCommandQueue(device_context(), device_id(), 0, NULL);
    }
    return 0;
}

// Holds up the queue's next launch until the event is complete.
static cl_event held_launch(cl_command_queue queue, size_t work_items) {
    cl_event gate = clCreateUserEvent(device_context(), NULL);
    assert_int_equal(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL), CL_SUCCESS);
    enqueue_under_lock(program->launch_lock, queue, kernel, (WorkItems){work_items, 1}, NULL);
    return gate;
}

static _Atomic bool opened;

static void *open_later(void *gate) {
    g_usleep(G_USEC_PER_SEC / 10);
    opened = true;
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void check_second_waits(size_t first, size_t second) {
    opened = false;
    GThread *opener = g_thread_new("opener", open_later, held_launch(queues[0], first));
    enqueue_under_lock(program->launch_lock, queues[1], kernel, (WorkItems){second, 1}, NULL);
    assert_true(opened);
    g_thread_join(opener);
}

TEST(only_a_launch_that_is_larger_than_any_before_runs_apart) {
    check_second_waits(8, 4);
    check_second_waits(8, 16);
    // A wait here would never end.
    cl_event gate = held_launch(queues[0], 16);
    enqueue_under_lock(program->launch_lock, queues[1], kernel, (WorkItems){16, 1}, NULL);
    assert_int_equal(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_launch_that_is_larger_than_any_before_runs_apart)};
    const int failures = cmocka_run_group_tests(tests, open_driver, NULL);
    (void)fflush(NULL);
    _exit(failures); // As a worker does: what the driver leaks is not ours.
}
