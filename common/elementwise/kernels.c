#include "common/elementwise/kernels.h"

#include "common/elementwise/literals.h"
#include "common/run/source.h"
#include "common/support/value_text.h"

static const char *lanes_suffix(Width width) {
    return width == V1 ? "" : width_name(width) + 1;
}

static Subject plain_subject(Group group) {
    const Function *function = catalog_function(group.function);
    return subject_of(function->result, function->stored, group.type);
}

bool elementwise_write_prototype(GString *source, Group group, Width width, const char *name) {
    const Subject subject = plain_subject(group);
    const Function *function = catalog_function(group.function);
    const bool plain_int = width == V1 && function->result->result == ROLE_BOOLEAN;
    g_string_append_printf(source, "%s%s %s(", plain_int ? "int" : type_name(subject.output_types[0]),
                           lanes_suffix(width), name);
    for (size_t k = 0; k < subject.arity; k++) {
        g_string_append_printf(source, "%s%s%s %c", k ? ", " : "", type_name(subject.argument_types[k]),
                               function->always_scalar & ONLY(k) ? "" : lanes_suffix(width), (int)('a' + k));
    }
    if (function->stored) {
        g_string_append_printf(source, ", %s%s *p", type_name(subject.output_types[1]), lanes_suffix(width));
    }
    g_string_append(source, ");\n");
    return true;
}

// "a, b, p" and the like. Free it.
static char *parameters(const Subject *subject) {
    return g_strdup_printf("%.*s%s", (int)(3 * subject->arity - 2), "a, b, c",
                           subject->output_count > 1 ? ", p" : "");
}

// A vector function that calls the file's scalar one lane by lane.
static void write_lane_by_lane(GString *source, Group group, Width width, const char *name) {
    const Function *function = catalog_function(group.function);
    const Subject subject = plain_subject(group);
    g_autofree char *scalar = impl_name(group, V1);
    g_string_append(source, "static inline __attribute__((always_inline)) ");
    elementwise_write_prototype(source, group, width, name);
    g_string_truncate(source, source->len - strlen(";\n"));
    g_string_append_printf(source, " {\n    %s%s result;\n", type_name(subject.output_types[0]),
                           lanes_suffix(width));
    for (uint32_t lane = 0; lane < width_lanes(width); lane++) {
        g_string_append(source, "    { ");
        if (function->stored) {
            g_string_append_printf(source, "%s stored = (*p).s%x; ", type_name(subject.output_types[1]),
                                   lane);
        }
        g_string_append_printf(source, "result.s%x = %s%s(", lane,
                               function->result->result == ROLE_BOOLEAN ? "-" : "", scalar);
        for (size_t k = 0; k < subject.arity; k++) {
            g_string_append_printf(source, function->always_scalar & ONLY(k) ? "%s%c" : "%s%c.s%x",
                                   k ? ", " : "", (int)('a' + k), lane);
        }
        g_string_append_printf(source, function->stored ? ", &stored); (*p).s%x = stored; }\n" : "); }\n",
                               lane);
    }
    g_string_append(source, "    return result;\n}\n");
}

// F is the function under test at this width.
static void define_function(GString *source, const Job *job, Width width) {
    const Function *function = catalog_function(job->group.function);
    const Subject subject = plain_subject(job->group);
    g_autofree char *names = parameters(&subject);
    g_autofree char *head = g_strdup_printf("F(%s)", names);
    if (!job->settings->impl.given) {
        g_autofree char *call = g_strdup_printf("%s(%s)", function->name, names);
        append_define(source, head, "(%s)", function->expression ? function->expression : call);
        return;
    }
    g_autofree char *name = impl_name(job->group, width);
    if (!impl_defines(job->settings, job->group, width)) {
        write_lane_by_lane(source, job->group, width, name);
    }
    // The casts widen the scalars of an overload, which the file does not define apart.
    g_autoptr(GString) call = g_string_new(NULL);
    for (size_t k = 0; k < subject.arity; k++) {
        g_string_append_printf(call, "%s(%s%s)(%c)", k ? ", " : "", type_name(subject.argument_types[k]),
                               function->always_scalar & ONLY(k) ? "" : lanes_suffix(width), (int)('a' + k));
    }
    append_define(source, head, "%s(%s%s)", name, call->str, function->stored ? ", p" : "");
}

static void define_literal_calls(GString *source, const Job *job, const Variant *variant) {
    const Subject *subject = &variant->subject;
    Literal page[BLOCK_ROWS];
    literal_page(job, variant, page);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (size_t row = 0; row < variant->per_item; row++) {
        g_string_append_printf(calls, " \\\n    RUN(first + %zu * row", row);
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            if (page[row].positions & ONLY(k)) {
                const Value value = {subject->argument_types[k], page[row].values.bits[k]};
                g_string_append_printf(
                    calls, variant->scalar_positions & ONLY(k) ? ", ((%s)(%s))" : ", ((VECTOR(%s))(%s))",
                    type_name(value.type), value_literal_text(value).text);
            } else {
                g_string_append_printf(calls, ", ARGUMENT_%zu(first + %zu * row)", k, row);
            }
        }
        g_string_append(calls, ");");
    }
    append_define(source, "LITERAL_CALLS", "%s", calls->str);
}

// An --impl function takes a private pointer, whatever the form.
static void define_pointer(GString *source, const Job *job, const Variant *variant) {
    const Form form = job->settings->impl.given ? FORM_BUFFER : (Form)job->group.form;
    append_define(source, "R1", "%s", type_name(variant->subject.output_types[1]));
    if (form == FORM_LOCAL) {
        append_define(source, "LOCAL_SLOTS", "%u", variant->local_size);
    }
    append_define(source, "POINTER(i)", "%s",
                  form == FORM_GLOBAL  ? "(global VECTOR(R1) *)(out + at.s5) + (i)"
                  : form == FORM_LOCAL ? "in_local + get_local_id(0)"
                                       : "&in_private");
}

void elementwise_write_kernels(GString *source, const Job *job) {
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    const Subject *subject = &variant.subject;
    g_autofree char *names = parameters(subject);
    g_autofree char *plain_call = g_strdup_printf("F(%s)", names);
    append_define(source, "ROW_LANES", "%d", ROW_LANES);
    append_define(source, "PER_ITEM", "%u", variant.per_item);
    append_define(source, "PADDED", "%d", variant.padded);
    append_define(source, "R0", "%s", type_name(subject->output_types[0]));
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        g_autofree char *name = g_strdup_printf("ARGUMENT_%zu(i)", k);
        append_define(source, name, k < subject->arity ? "%s(%s, in + at.s%zu, i)" : "0",
                      variant.scalar_positions & ONLY(k) ? "LOAD_SCALAR" : "LOAD",
                      type_name(subject->argument_types[k]), k);
    }
    if (subject->output_count > 1) {
        define_pointer(source, job, &variant);
    }
    if (job->group.form == FORM_LITERAL) {
        define_literal_calls(source, job, &variant);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        define_function(source, job, width);
        // A vector's true is stored as 1, like a scalar's, so that one reference serves every width.
        const bool negated = width != V1 && subject->outputs[0]->result == ROLE_BOOLEAN;
        append_define(source, "CALL(a, b, c, p)", "%s(%s)", negated ? "-" : "",
                      variant.composition ? variant.composition : plain_call);
        append_for_width(source, job->group, width, "common/kernels/elementwise.cl");
    }
}
