// How much of a run may be on a device at once.
#include "common/opencl/device_limits.h"

#include "common/engines/elementwise/elementwise.h"
#include "common/engines/elementwise/layout.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

#define MIB (UINT64_C(1) << 20)

static Settings *device_with(const char *kind, uint64_t memory_mib, uint64_t allocation_mib) {
    Settings *settings = made_up_settings();
    Capabilities *capabilities = &settings->device.capabilities;
    g_strlcpy(settings->device.kind, kind, sizeof settings->device.kind);
    settings->screen = SCREEN_HOST;
    capabilities->global_memory = memory_mib * MIB;
    capabilities->max_allocation = usable_allocation(allocation_mib * MIB, memory_mib * MIB);
    return settings;
}

TEST(threads_take_at_most_half_of_the_memory) {
    static const struct {
        const char *kind;
        uint64_t memory_mib, allocation_mib, usable_mib;
        uint32_t threads;
        bool is_pinned;
    } rows[] = {{"gpu", 81920, 20480, 20480, 64, true}, {"gpu", 4096, 1024, 1024, 9, true},
                {"gpu", 512, 512, 512, 1, true},        {"gpu", 256, 64, 64, 1, false},
                {"gpu", 64, 64, 16, 1, false},          {"gpu", 256, 1, 1, 10, true},
                {"cpu", 4096, 1024, 1024, 18, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Settings *settings = device_with(rows[i].kind, rows[i].memory_mib, rows[i].allocation_mib);
        assert_int_equal(settings->device.capabilities.max_allocation, rows[i].usable_mib * MIB);
        assert_int_equal(threads_that_fit(settings, 64), rows[i].threads);
        assert_int_equal(uses_pinned_memory(settings), rows[i].is_pinned);
    }
    Settings *screening = device_with("gpu", 16384, 16384);
    screening->screen = SCREEN_DEVICE;
    assert_int_equal(threads_that_fit(screening, 64), 13);
}

// The element-wise engine has the largest by far.
TEST(no_batch_is_larger_than_the_limits_assume_or_split_on_a_large_gpu) {
    const Settings *settings = device_with("gpu", 81920, 20480);
    const uint64_t unsplit = first_piece_lanes(&(Capabilities){.compute_units = 80, .max_work_group = 1024});
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if (group.mode != MODE_STRICT ||
            function_engine(catalog_function(group.function)) != &elementwise_engine) {
            continue;
        }
        g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
        elementwise_engine.add_segments(group, settings, (Effort){LEVEL_QUICK, INPUTS_AIMED, 1 << 24},
                                        segments);
        for (uint32_t i = 0; i < segments->len; i++) {
            Job job = {group, g_array_index(segments, Segment, i), .settings = settings};
            if (is_adaptive(job.segment.kind)) { // Its one chunk goes to the device in small parts.
                continue;
            }
            job.widths = job.segment.widths & group_widths(group);
            const Layout layout = layout_of(&job);
            assert_in_range(layout.input_bytes, 0, MOST_BATCH_INPUT_BYTES);
            assert_in_range(layout.output_bytes + layout.scratch_bytes, 0, MOST_BATCH_OUTPUT_BYTES);
            assert_in_range(layout.lanes, 0, unsplit);
        }
    }
}

TEST(a_piece_aims_at_a_tenth_of_half_a_second) {
    assert_int_equal(first_piece_lanes(&(Capabilities){.compute_units = 2, .max_work_group = 384}), 6144);
    assert_int_equal(next_piece_lanes(8000, 0.4), 1000);
    assert_int_equal(next_piece_lanes(8000, 0.025), 16000);
    assert_int_equal(next_piece_lanes(8000, 0), 64000); // A short time is mostly that of the launch itself.
    assert_int_equal(next_piece_lanes(1, 9), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_take_at_most_half_of_the_memory),
        cmocka_unit_test(no_batch_is_larger_than_the_limits_assume_or_split_on_a_large_gpu),
        cmocka_unit_test(a_piece_aims_at_a_tenth_of_half_a_second)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
