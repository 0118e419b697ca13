#include "test_group/kernels.h"

#include "common/catalog/build_options.h"
#include "common/engines/elementwise/kernels.h"
#include "common/opencl/source.h"
#include "test_group/engine.h"

static bool takes_value(CollectiveKind kind) {
    return kind != ELECT && (kind < MASK_EQ || kind > MASK_LT);
}

static const char *index_text(CollectiveKind kind) {
    if (!takes_index(kind)) {
        return "";
    }
    if (has_own_index(kind)) {
        return ", own % size";
    }
    return kind == ROTATE ? ", (int)(common % (3 * max_size)) - (int)max_size" : ", common % size";
}

// One call and the store of its result. `last` has the arguments that are constants.
static void append_call(GString *text, const Job *job, Group group, Width width, const char *last) {
    const Collective collective = group_function(group.function)->collective;
    const CollectiveKind kind = collective.kind;
    const uint32_t lanes = collective_result_lanes(collective, width_lanes(width));
    const char *type = type_name(collective_result_type(collective, group.type));
    g_autofree char *name = job->settings->impl.given ? impl_name(group, width)
                                                      : g_strdup(catalog_function(group.function)->name);
    const char *value = !takes_value(kind) ? "" : kind == INVERSE_BALLOT ? "VALUE(first)" : "VALUE(place)";
    const char *index = has_constant_id(group, job->settings) ? "" : index_text(kind);
    if (lanes == 1) {
        g_string_append_printf(text, "((global %s *)out)[place] = %s(%s%s%s);", type, name, value, index,
                               last);
    } else {
        g_string_append_printf(text, "vstore%u(%s(%s%s%s), place, (global %s *)out);", lanes, name, value,
                               index, last, type);
    }
}

// A switch on an exponent under 8, whose calls end with that power of two, less the given number.
static void append_call_for_each_power(GString *text, const Job *job, Group group, Width width,
                                       const char *exponent, uint32_t less) {
    g_string_append_printf(text, "switch (%s) {", exponent);
    for (uint32_t log = 0; log < 8; log++) {
        g_autofree char *constant = g_strdup_printf(", %uU", (1U << log) - less);
        g_string_append_printf(text, " case %u: ", log);
        append_call(text, job, group, width, constant);
        g_string_append(text, " break;");
    }
    g_string_append(text, " }");
}

static void append_calls(GString *text, const Job *job, Group group, Width width) {
    const Collective collective = group_function(group.function)->collective;
    g_string_append(text, group.form == DIVERGENT ? "if (controls[place] & 1) { " : "{ ");
    if (collective.clustered) {
        // The size must be a constant, and no more than the largest sub-group's.
        append_call_for_each_power(text, job, group, width, "(common >> 16) % min(32 - clz(max_size), 8U)",
                                   0);
    } else if (has_constant_id(group, job->settings)) {
        append_call_for_each_power(text, job, group, width, "min(31 - clz(common % size + 1), 7U)", 1);
    } else if (collective.kind == BROADCAST && !is_of_sub_groups(group) && !job->settings->impl.given) {
        // The overloads for more dimensions take turns by work-group.
        static const char *const further_ids[] = {"", ", 0", ", 0, 0"};
        for (uint32_t k = 0; k < G_N_ELEMENTS(further_ids); k++) {
            g_string_append_printf(text, " if (get_group_id(0) %% 3 == %u) ", k);
            append_call(text, job, group, width, further_ids[k]);
        }
    } else {
        append_call(text, job, group, width, "");
    }
    g_string_append(text, " }");
}

void write_group_kernels(GString *source, const Job *job) {
    if (is_of_sub_groups(job->group) && build_language(job->settings) < 300) {
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n");
    }
    append_define(source, "OF_SUB_GROUPS", "%d", is_of_sub_groups(job->group));
    FOR_EACH_WIDTH (width, job->widths) {
        g_autoptr(GString) calls = g_string_new(NULL);
        Group group = job->group;
        for (uint32_t i = 0; i < job->sharers.count; i++) {
            group.function = job->sharers.calls[i].function;
            g_string_append_printf(calls, "%s \\\n    case %u: ", i ? "" : "switch (at.s0) {",
                                   group.function);
            append_calls(calls, job, group, width);
            g_string_append(calls, i + 1 < job->sharers.count ? " break;" : " }");
        }
        if (job->sharers.count == 0) {
            append_calls(calls, job, group, width);
        }
        append_define(source, "VALUE(i)",
                      width == V1 ? "((global const T *)in)[i]" : "JOIN(vload, W)(i, (global const T *)in)");
        append_define(source, "CALLS", "%s", calls->str);
        append_for_width(source, job->group, width, "test_group/group.cl");
    }
}

bool write_group_prototype(GString *source, Group group, Width width, const char *name) {
    const Collective collective = group_function(group.function)->collective;
    const Operand value = {group.type, width_lanes(width)};
    const Operand result = {collective_result_type(collective, group.type),
                            collective_result_lanes(collective, value.lanes)};
    g_string_append_printf(source, "%s %s(%s", name_of(result).text, name,
                           takes_value(collective.kind) ? name_of(value).text : "void");
    const char *index = collective.kind == ROTATE ? ", int" : is_of_sub_groups(group) ? ", uint" : ", size_t";
    g_string_append_printf(source, "%s%s);\n", takes_index(collective.kind) ? index : "",
                           collective.clustered ? ", uint" : "");
    return true;
}
