#include "common/run/source.h"

#include "common/support/embedded.h"

void append_impl_line(GString *source, const Settings *settings, size_t line) {
    g_autofree char *name =
        g_strcanon(g_strdup(settings->impl.path), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "./-_ ", '_');
    g_string_append_printf(source, "\n#line %zu \"%s\"\n", line, name);
}

GString *source_preamble(const Settings *settings) {
    const RealSupport *reals = settings->device.capabilities.reals;
    GString *source = g_string_new(NULL);
    if (reals[TYPE_HALF].present) {
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    }
    if (reals[TYPE_DOUBLE].present) {
        g_string_append(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    }
    if (settings->impl.given) {
        append_impl_line(source, settings, 1);
        g_string_append_printf(source, "%s\n\n#line 1 \"ulpgate\"\n", settings->impl.source);
    }
    return source;
}

char *impl_name(Group group, Width width) {
    return g_strconcat("impl_", catalog_function(group.function)->name, "_", type_name(group.type),
                       width == V1 ? "" : width_name(width) + 1, NULL);
}

bool impl_defines(const Settings *settings, Group group, Width width) {
    return (settings->impl.widths[group.function][group.type] & ONLY(width)) != 0;
}

char *job_source(const Job *job) {
    const Engine *engine = function_engine(catalog_function(job->group.function));
    GString *source = source_preamble(job->settings);
    // A prototype gives a plain `inline` function the definition that an unoptimised build needs.
    FOR_EACH_WIDTH (width, job->settings->impl.widths[job->group.function][job->group.type]) {
        g_autofree char *name = impl_name(job->group, width);
        engine->write_prototype(source, job->group, width, name);
    }
    engine->write_kernels(source, job);
    return g_string_free(source, FALSE);
}

void append_define(GString *source, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(source, "#undef %.*s\n#define %s ", (int)strcspn(name, "("), name, name);
    g_string_append_vprintf(source, format, arguments);
    g_string_append_c(source, '\n');
    va_end(arguments);
}

void append_for_width(GString *source, Group group, Width width, const char *template_path) {
    append_define(source, "W", "%u", width_lanes(width));
    append_define(source, "VECTOR(type)", width == V1 ? "type" : "JOIN(type, W)");
    append_define(source, "KERNEL", "kernel void run_%s(global const uchar *in, global uchar *out, uint8 at)",
                  width_name(width));
    if (!strstr(source->str, "// From common/kernels/width.cl")) {
        append_define(source, "T", "%s", type_name(group.type));
        append_define(source, "SIGNED_T", "%s", type_name(type_in_role(group.type, ROLE_SIGNED)));
        append_define(source, "UNSIGNED_T", "%s", type_name(type_in_role(group.type, ROLE_UNSIGNED)));
        append_define(source, "T_BITS", "%d", type_format(group.type).bits);
        append_embedded(source, "common/kernels/width.cl");
    }
    append_embedded(source, template_path);
}
