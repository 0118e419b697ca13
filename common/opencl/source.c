#include "common/opencl/source.h"

#include "common/impl/directives.h"
#include "common/support/embedded.h"

// PoCL has macros that rename pow to _cl_pow, and so on, which spoils a name that the user's macros paste.
static void restore_pasted_names(GString *source, const Impl *impl) {
    for (Group group = {0}; group.function < catalog_size(); group.function++) {
        for (group.type = 0; group.type < TYPE_COUNT; group.type++) {
            FOR_EACH_WIDTH (width, impl_widths_in_any_mode(impl, group)) {
                g_autofree char *name = impl_name(group, width);
                g_string_append_printf(source, "#define impl__cl_%s %s\n", name + strlen("impl_"), name);
            }
        }
    }
}

GString *source_start(const Settings *settings) {
    const RealSupport *reals = settings->device.capabilities.reals;
    GString *source = g_string_new(NULL);
    if (reals[TYPE_HALF].present) {
        g_string_append(source, HALF_PRAGMA);
    }
    if (reals[TYPE_DOUBLE].present) {
        g_string_append(source, DOUBLE_PRAGMA);
    }
    if (settings->impl.given && strstr(settings->impl.source, "##")) {
        restore_pasted_names(source, &settings->impl);
    }
    return source;
}

GString *source_preamble(const Job *job) {
    const Impl *impl = &job->settings->impl;
    GString *source = source_start(job->settings);
    if (impl->given) {
        const ImplFile *file = &impl->files[impl->file_of[job->group.function][job->group.type]];
        append_line_directive(source, 1, file->path);
        g_string_append_len(source, impl->source + file->start, (gssize)file->length);
        g_string_append_c(source, '\n');
        append_line_directive(source, 1, "ulpgate");
    }
    return source;
}

char *impl_name(Group group, Width width) {
    return g_strconcat("impl_", catalog_function(group.function)->name, "_", type_name(group.type),
                       width == V1 ? "" : width_name(width) + 1, NULL);
}

bool impl_defines(const Settings *settings, Group group, Width width) {
    return (impl_widths(&settings->impl, group) & ONLY(width)) != 0;
}

// A prototype gives a plain `inline` function the definition that an unoptimised build needs.
void append_impl_prototypes(GString *source, const Job *job) {
    FOR_EACH_WIDTH (width, impl_widths(&job->settings->impl, job->group)) {
        g_autofree char *name = impl_name(job->group, width);
        function_engine(catalog_function(job->group.function))
            ->write_prototype(source, job->group, width, name);
    }
}

char *job_kernels(const Job *job) {
    GString *source = g_string_new(NULL);
    append_impl_prototypes(source, job);
    const Engine *engine = function_engine(catalog_function(job->group.function));
    if (engine->write_kernels) {
        engine->write_kernels(source, job);
    }
    return g_string_free(source, FALSE);
}

char *job_source(const Job *job) {
    g_autofree char *kernels = job_kernels(job);
    GString *source = g_string_append(source_preamble(job), kernels);
    if (job->settings->salt) { // A comment or a macro would not reach a cache of compiled code.
        g_string_append_printf(source,
                               "\nkernel void salt_%" G_GINT64_MODIFIER "x(global int *out) { *out = 0; }\n",
                               job->settings->salt);
    }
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
    append_define(source, "KERNEL", KERNEL_HEAD, width_name(width), "global const");
    if (!strstr(source->str, "// From common/kernels/width.cl")) {
        append_define(source, "T", "%s", type_name(group.type));
        append_define(source, "SIGNED_T", "%s", type_name(type_in_role(group.type, ROLE_SIGNED)));
        append_define(source, "UNSIGNED_T", "%s", type_name(type_in_role(group.type, ROLE_UNSIGNED)));
        append_define(source, "T_BITS", "%d", type_format(group.type).bits);
        append_embedded(source, "common/kernels/width.cl");
    }
    if (template_path) {
        append_embedded(source, template_path);
    }
}
