#include "test_group/engine.h"

#include "common/catalog/build_options.h"
#include "common/catalog/group_rules.h"
#include "common/engines/compare/compare.h"
#include "test_group/chunk.h"
#include "test_group/kernels.h"

enum { CHUNK_ITEMS = 1 << 15, QUICK_SIZES = 2 };

// Of work-groups. Some drivers compile a kernel again for each. The first leaves a short last sub-group
// whatever their size. So do its divisors, which stand in for it on a device with smaller work-groups.
static const uint32_t local_sizes[] = {78, 256, 1, 7, 32, 64, 129, 1024};

// Only the sums, products and comparisons of reals can flush, and relaxed math leaves them no bound.
static uint32_t widths(Group group) {
    const GroupFunction *function = group_function(group.function);
    const bool has_mode = group.mode == MODE_STRICT || group.mode == MODE_NOOPT ||
                          (group.mode == MODE_FTZ && function->collective.operation != NO_OPERATION);
    return has_mode && (group.form == ALL_CALL || function->may_diverge) ? ALL_WIDTHS : 0;
}

static bool is_vector_broadcast(Group group) {
    return catalog_function(group.function)->widths & ONLY(V2);
}

// Builds are the cost, so the other form and modes get a type or two each.
static uint32_t quick_widths(Group group) {
    const bool has_int = catalog_function(group.function)->types & ONLY(TYPE_INT);
    const bool is_integer = group.type == (has_int ? TYPE_INT : TYPE_UINT),
               is_float = group.type == TYPE_FLOAT;
    const bool is_plain = group.form == ALL_CALL;
    if (is_vector_broadcast(group)) {
        return group.mode == MODE_STRICT && is_float                ? ONLY(V3) | (is_plain ? ONLY(V8) : 0)
               : group.mode == MODE_NOOPT && is_integer && is_plain ? ONLY(V2)
                                                                    : 0;
    }
    const bool is_run = group.mode == MODE_STRICT
                            ? is_plain || is_integer || is_float
                            : is_plain && (group.mode == MODE_FTZ ? is_float : is_integer);
    return is_run ? ALL_WIDTHS : 0;
}

static void add_segments(Group group, const Settings *settings, Effort effort, GArray *segments) {
    static const uint8_t usual_inputs[] = {17, 21, 26};
    if (effort.kind != INPUTS_AIMED || effort.ranged) {
        return;
    }
    const uint32_t count = effort.level == LEVEL_QUICK ? QUICK_SIZES : G_N_ELEMENTS(local_sizes);
    const uint64_t inputs =
        (effort.inputs ? effort.inputs : UINT64_C(1) << usual_inputs[effort.level]) / count + !!effort.inputs;
    const bool may_be_ragged = settings->device.capabilities.non_uniform_work_groups &&
                               build_language(settings) >= 200 &&
                               !group_has_option(group, settings, "-cl-uniform-work-group-size");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t size = local_sizes[i];
        const uint64_t most = items_that_fit(settings, CHUNK_ITEMS, size, (MAX_LANES + 1) * sizeof(uint64_t));
        const uint64_t items =
            round_up(MIN(inputs, most), size) + (may_be_ragged && i % 2 == 0 ? size / 2 : 0);
        const Segment segment = {i,
                                 .widths = ALL_WIDTHS,
                                 .kind = INPUTS_AIMED,
                                 .inputs = round_up(inputs, items),
                                 .chunk_inputs = items,
                                 .local_size = size,
                                 .least_inputs = size};
        g_array_append_val(segments, segment);
    }
}

// An --impl function needs only the ids of its group.
static const char *lacking(Group group, const Settings *settings) {
    const char *features = settings->device.capabilities.extensions;
    const uint32_t language = build_language(settings);
    if (is_of_sub_groups(group)) {
        if (!has_word(features, "cl_khr_subgroups") &&
            !(language >= 300 && has_word(features, "__opencl_c_subgroups"))) {
            return "the device has no sub-groups (cl_khr_subgroups or __opencl_c_subgroups)";
        }
        if (language < 200) {
            return "it needs OpenCL C 2.0";
        }
    } else if (!settings->impl.given &&
               (language < 200 ||
                (language >= 300 && !has_word(features, "__opencl_c_work_group_collective_functions")))) {
        return "it needs OpenCL C 2.0 or __opencl_c_work_group_collective_functions";
    }
    const Rules rules = group_rules(group, settings);
    if (rules.finite_only || rules.accuracy_waived || rules.zeros_unsigned) {
        return "the device or the build options leave infinities or signed zeros undefined";
    }
    const bool is_short = !is_real(type_format(group.type)) && type_format(group.type).bits < 32;
    const bool has_short = language >= 310 || has_word(features, "cl_khr_subgroup_extended_types");
    return is_short && !has_short && !catalog_function(group.function)->extension && !settings->impl.given
               ? "the device has no cl_khr_subgroup_extended_types"
               : NULL;
}

static const char *budget_text(Group group) {
    const Operation operation = group_function(group.function)->collective.operation;
    return is_real(type_format(group.type)) && (operation == FOLD_ADD || operation == FOLD_MUL)
               ? "that of any order"
               : NULL;
}

// On Intel's CPU driver, a broadcast of a vector crashes in a branch that is not taken, as another's would
// be.
static CallShare call_share(const Job *job, Level level, bool thorough) {
    (void)thorough;
    return (CallShare){level == LEVEL_QUICK && !is_vector_broadcast(job->group), job->segment.program};
}

#define GROUP_ENGINE(...)                                                                                  \
    {                                                                                                      \
        .forms = (const char *const[]){__VA_ARGS__, NULL}, .widths = widths, .quick_widths = quick_widths, \
        .add_segments = add_segments, .write_kernels = write_group_kernels,                                \
        .write_prototype = write_group_prototype, .finish = finish_group_chunk,                            \
        .describe = describe_group_chunk, .lacking = lacking, .budget_text = budget_text,                  \
        .call_share = call_share                                                                           \
    }

const Engine work_group_engine = GROUP_ENGINE("buffer");
const Engine sub_group_engine = GROUP_ENGINE("buffer", "divergent");
const Engine ballot_engine = GROUP_ENGINE("buffer", "divergent");
