#include "tests/support/planning.h"

#include "common/engines/elementwise/elementwise.h"
#include "test_convert/suite.h"
#include "test_group/suite.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "test_prng/suite.h"
#include "test_vector/suite.h"
#include "tests/support/testing.h"

static SharedFile shared;

Settings *made_up_settings(void) {
    static const Function *const *const suites[] = {math_suite,   integer_suite, prng_suite, convert_suite,
                                                    vector_suite, group_suite,   NULL};
    if (!shared.shared) {
        catalog_load(suites, &elementwise_engine);
        shared = shared_file_new();
    }
    Settings *settings = &shared.shared->settings;
    const RealSupport whole = {true, true, true, true};
    settings->max_ulp = DOUBLE_INFINITY;
    settings->build_options[0] = '\0';
    settings->device.capabilities = (Capabilities){{whole, whole, whole},
                                                   .int64 = true,
                                                   .rounded_divide_sqrt = true,
                                                   .compiler = true,
                                                   .little_endian = true,
                                                   .language = 300,
                                                   .version = 310,
                                                   .max_allocation = 1 << 30,
                                                   .local_memory = 1 << 15,
                                                   .max_work_group = 256};
    return settings;
}

SharedFile made_up_shared_file(void) {
    return shared;
}

Group group_named(const char *name) {
    g_autofree char *start = g_strconcat(name, ".", NULL);
    Group group = BEFORE_FIRST_GROUP;
    while (group_next(&group)) {
        if (g_str_has_prefix(case_name(group, V4).text, start)) {
            return group;
        }
    }
    fail_msg("no group %s", name);
    return group;
}

Plan *made_up_plan(const char *pattern, Level level) {
    static Selection selection = {.seed = 1, .shard = 1, .shard_count = 1, .jobs = 1};
    static Plan *plan;
    if (plan) {
        plan_free(plan);
    } else {
        selection.patterns = g_ptr_array_new();
        selection.excludes = g_ptr_array_new();
        selection.ranges = g_ptr_array_new();
    }
    g_ptr_array_set_size(selection.patterns, 0);
    g_ptr_array_add(selection.patterns, (char *)pattern);
    selection.level = level;
    plan = plan_new(&selection, shared);
    return plan;
}
