#include "common/engines/elementwise/kernels.h"

#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/narrow.h"
#include "common/opencl/source.h"
#include "common/text/value_text.h"

static const char *lanes_suffix(Width width) {
    return width == V1 ? "" : width_name(width) + 1;
}

// The overload that an --impl file defines.
static Signature plain_signature(Group group, Width width) {
    const Function *function = catalog_function(group.function);
    const Subject subject = subject_of(function->result, function->stored, group.type);
    Signature signature = subject_signature(&subject, width_lanes(width), function->always_scalar);
    if (width == V1 && function->result->result == ROLE_BOOLEAN) {
        signature.outputs[0].type = TYPE_INT;
    }
    if (function->result->reduces) {
        signature.outputs[0].lanes = 1;
    }
    return signature;
}

TypeName name_of(Operand operand) {
    TypeName name;
    g_snprintf(name.text, sizeof name.text, "%s%.0u", type_name(operand.type),
               operand.lanes > 1 ? operand.lanes : 0);
    return name;
}

static size_t passed_arguments(const Function *function, const Signature *signature) {
    return function->access == LOADS ? 0 : signature->arity;
}

// What the pointer of a load or a store points to.
static Type pointee_of(const Function *function, const Signature *signature) {
    return function->access == LOADS ? signature->arguments[0].type : signature->outputs[0].type;
}

// Ends a list of parameters, each of which has a comma after it.
static void close_list(GString *text) {
    g_string_append_c(g_string_truncate(text, text->len - strlen(", ")), ')');
}

bool elementwise_write_prototype(GString *source, Group group, Width width, const char *name) {
    const Function *function = catalog_function(group.function);
    const Signature signature = plain_signature(group, width);
    g_string_append_printf(source, "%s %s(",
                           function->access == STORES ? "void" : name_of(signature.outputs[0]).text, name);
    for (size_t k = 0; k < passed_arguments(function, &signature); k++) {
        g_string_append_printf(source, "%s %c, ", name_of(signature.arguments[k]).text, (int)('a' + k));
    }
    if (function->access) {
        g_string_append_printf(source, "size_t offset, %s%s *p, ", function->access == LOADS ? "const " : "",
                               type_name(pointee_of(function, &signature)));
    } else if (function->stored) {
        g_string_append_printf(source, "%s *p, ", name_of(signature.outputs[1]).text);
    }
    close_list(source);
    g_string_append(source, ";\n");
    return true;
}

// "(a, b, p)" and the like, after a name. Free it.
static char *call_text(const char *name, const Function *function, const Signature *signature, bool casts) {
    GString *call = g_string_append_c(g_string_new(name), '(');
    for (size_t k = 0; k < passed_arguments(function, signature); k++) {
        if (casts) {
            g_string_append_printf(call, "(%s)", name_of(signature->arguments[k]).text);
        }
        g_string_append_printf(call, casts ? "(%c), " : "%c, ", (int)('a' + k));
    }
    g_string_append(call, function->access ? "offset, p, " : function->stored ? "p, " : "");
    close_list(call);
    return g_string_free(call, FALSE);
}

// A vector function that calls the file's scalar one lane by lane.
static void write_lane_by_lane(GString *source, Group group, Width width, const char *name) {
    const Function *function = catalog_function(group.function);
    const Signature signature = plain_signature(group, width);
    const bool returns = function->access != STORES;
    g_autofree char *scalar = impl_name(group, V1);
    g_string_append(source, "static inline __attribute__((always_inline)) ");
    elementwise_write_prototype(source, group, width, name);
    g_string_truncate(source, source->len - strlen(";\n"));
    g_string_append_printf(source, returns ? " {\n    %s result;\n" : " {\n%.0s",
                           name_of(signature.outputs[0]).text);
    for (uint32_t lane = 0; lane < width_lanes(width); lane++) {
        g_string_append(source, "    { ");
        if (function->stored) {
            g_string_append_printf(source, "%s stored = (*p).s%x; ", type_name(signature.outputs[1].type),
                                   lane);
        }
        if (returns) {
            g_string_append_printf(source, "result.s%x = %s", lane,
                                   function->result->result == ROLE_BOOLEAN ? "-" : "");
        }
        g_string_append_printf(source, "%s(", scalar);
        for (size_t k = 0; k < passed_arguments(function, &signature); k++) {
            g_string_append_printf(source, signature.arguments[k].lanes > 1 ? "%c.s%x, " : "%c, ",
                                   (int)('a' + k), lane);
        }
        if (function->access) {
            g_string_append_printf(source, "offset * %u + %u, p, ", width_lanes(width), lane);
        }
        g_string_append(source, function->stored ? "&stored, " : "");
        close_list(source);
        g_string_append_printf(source, function->stored ? "; (*p).s%x = stored; }\n" : "; }\n", lane);
    }
    g_string_append(source, returns ? "    return result;\n}\n" : "}\n");
}

// No vector can be cast to another, so lane k of the result is lane k of the cast of lane k.
static void append_cast(GString *call, Operand result, bool implicit) {
    const TypeName type = name_of(result);
    g_string_append_printf(call, implicit ? "%.0s(" : "(%s)(", type.text);
    for (uint32_t lane = 0; lane < result.lanes; lane++) {
        g_string_append_printf(call, result.lanes > 1 ? "((%s)((a).s%x)).s%x, " : "a, ", type.text, lane,
                               lane);
    }
    close_list(call);
}

// NULL for a plain call.
static const char *expression_of(const Job *job, Width width) {
    const Function *function = catalog_function(job->group.function);
    if (function->spirv_expression && job->settings->route == VIA_SPIRV) {
        return function->spirv_expression;
    }
    if (function->scalar_expression && width == V1 &&
        differs_for_scalars(function->result, job->group.type)) {
        return function->scalar_expression;
    }
    return function->expression;
}

void define_function(GString *source, const Job *job, Width width) {
    const Function *function = catalog_function(job->group.function);
    const Signature signature = plain_signature(job->group, width);
    g_autofree char *head = call_text("F", function, &signature, false);
    if (!job->settings->impl.given) {
        g_autofree char *plain = call_text(function->name, function, &signature, false);
        const char *expression = expression_of(job, width);
        g_autoptr(GString) call = g_string_new(expression ? expression : plain);
        g_string_replace(call, "{n}", lanes_suffix(width), 0);
        if (function->traits & IS_CAST) {
            append_cast(g_string_truncate(call, 0), signature.outputs[0], job->group.form == FORM_IMPLICIT);
        }
        append_define(source, head, "(%s)", call->str);
        return;
    }
    g_autofree char *name = impl_name(job->group, width);
    if (!impl_defines(job->settings, job->group, width)) {
        write_lane_by_lane(source, job->group, width, name);
    }
    // The casts widen the scalars of an overload, which the file does not define apart.
    g_autofree char *call = call_text(name, function, &signature, true);
    append_define(source, head, "%s", call);
}

// Where the bits count, NAN will not do for a NaN, nor a literal that the compiler may flush. Free it.
static char *literal_text(const Subject *subject, Value value) {
    const Format format = type_format(value.type);
    if (!subject->outputs[0]->copies_bits || !is_real(format) ||
        !(is_nan_bits(format, value.bits) || is_subnormal_bits(format, value.bits))) {
        return g_strdup(value_literal_text(value).text);
    }
    return g_strdup_printf(
        "as_%s(%s)", type_name(value.type),
        value_literal_text((Value){type_in_role(value.type, ROLE_UNSIGNED), value.bits}).text);
}

char *argument_text(const Variant *variant, const Literal *row, size_t k, const char *loaded) {
    const Type type = variant->subject.argument_types[k];
    if (row->positions & ONLY(k)) {
        g_autofree char *text = literal_text(&variant->subject, (Value){type, row->values.bits[k]});
        if (variant->hides_literals) {
            // A front end loads it from the array. Any optimiser of the driver's finds the constant again.
            g_autofree char *plain = g_steal_pointer(&text);
            text = g_strdup_printf("(%s[1]){%s}[0]", type_name(type), plain);
        }
        return g_strdup_printf(variant->scalar_positions & ONLY(k) ? "((%s)(%s))" : "((VECTOR(%s))(%s))",
                               type_name(type), text);
    }
    return row->narrowing && (narrowed_positions(&variant->subject, variant->scalar_positions) & ONLY(k))
               ? narrowed_text(loaded, type, row->narrowing)
               : g_strdup(loaded);
}

static void define_literal_calls(GString *source, const Job *job, const Variant *variant) {
    Literal page[BLOCK_ROWS];
    literal_page(job, variant, page);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (size_t row = 0; row < variant->per_item; row++) {
        g_string_append_printf(calls, " \\\n    RUN(first + %zu * row", row);
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            g_autofree char *loaded = g_strdup_printf("ARGUMENT_%zu(first + %zu * row)", k, row);
            g_autofree char *text = argument_text(variant, &page[row], k, loaded);
            g_string_append_printf(calls, ", %s", text);
        }
        g_string_append(calls, ");");
    }
    append_define(source, "LITERAL_CALLS", "%s", calls->str);
}

static void define_pointer(GString *source, const Variant *variant) {
    append_define(source, "R1", "%s", type_name(variant->subject.output_types[1]));
    if (variant->space == LOCAL_SPACE) {
        append_define(source, "LOCAL_SLOTS", "%u", variant->local_size);
    }
    append_define(source, "POINTER(i)", "%s",
                  variant->space == GLOBAL_SPACE  ? "(global VECTOR(R1) *)(out + at.s5) + (i)"
                  : variant->space == LOCAL_SPACE ? "in_local + get_local_id(0)"
                                                  : "&in_private");
}

// Without cl_khr_fp16, a half in memory can be named only through a pointer.
static const char *held_as(const Job *job, Type type) {
    const bool only_stored =
        catalog_function(job->group.function)->access && type == TYPE_HALF && job->group.type != TYPE_HALF;
    return type_name(only_stored ? TYPE_USHORT : type);
}

// For kernels/access.cl.
static void define_access(GString *source, const Job *job, const Variant *variant, Width width) {
    const Function *function = catalog_function(job->group.function);
    const Signature signature = plain_signature(job->group, width);
    const Type pointee = pointee_of(function, &signature);
    append_define(source, "ELEMENT", "%s", held_as(job, pointee));
    append_define(source, "POINTEE", "%s", type_name(pointee));
    append_define(source, "BY_BYTES", "%d", !g_str_equal(held_as(job, pointee), type_name(pointee)));
    append_define(source, "STORES", "%d", function->access == STORES);
    append_define(source, "ALIGNED", "%d", (function->traits & ALIGNED_ACCESS) != 0);
    append_define(source, "SPACE_NUMBER", "%d", variant->space);
    g_autoptr(GString) each = g_string_new(NULL);
    for (uint32_t lane = 0; lane < width_lanes(width); lane++) {
        g_string_append_printf(each, " f(%u)", lane);
    }
    append_define(source, "EACH_LANE(f)", "%s", each->str);
    append_for_width(source, job->group, width, "common/kernels/access.cl");
}

char *variant_call_text(Group group, const Variant *variant, Width width) {
    const Signature signature = plain_signature(group, width);
    return variant->composition ? g_strdup(variant->composition)
                                : call_text("F", catalog_function(group.function), &signature, false);
}

// The job has one width.
static void write_call(GString *source, const Job *job) {
    const Function *function = catalog_function(job->group.function);
    const Width width = (Width)__builtin_ctz(job->widths);
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    const Subject *subject = &variant.subject;
    const Signature signature = subject_signature(subject, width_lanes(width), variant.scalar_positions);
    g_autofree char *call = variant_call_text(job->group, &variant, width);
    append_define(source, "ROW_LANES", "%d", ROW_LANES);
    append_define(source, "PER_ITEM", "%u", variant.per_item);
    append_define(source, "PADDED", "%d", variant.padded);
    append_define(source, "ACCESSES", "%d", function->access != NO_ACCESS);
    append_define(source, "R0", "%s", held_as(job, signature.outputs[0].type));
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        g_autofree char *name = g_strdup_printf("ARGUMENT_%zu(i)", k);
        append_define(source, name, k < signature.arity ? "%s(%s, in + at.s%zu, i)" : "0",
                      signature.arguments[k].lanes < width_lanes(width) ? "LOAD_SCALAR" : "LOAD",
                      held_as(job, signature.arguments[k].type), k);
    }
    if (subject->output_count > 1) {
        define_pointer(source, &variant);
    } else if (job->sharers.count) {
        g_string_append(source, "#undef R1\n");
    }
    if (has_pages(job->group)) {
        define_literal_calls(source, job, &variant);
    }
    if (function->access) {
        define_access(source, job, &variant, width);
    }
    // A vector's true is stored as 1, like a scalar's, so that one reference serves every width.
    const bool negated = width != V1 && subject->outputs[0]->result == ROLE_BOOLEAN;
    append_define(source, "CALL(a, b, c, p)", "%s(%s)",
                  negated                        ? "-"
                  : subject->outputs[0]->reduces ? "(VECTOR(R0))"
                                                 : "",
                  call);
    append_for_width(source, job->group, width, "common/kernels/elementwise.cl");
}

// For a kernel that needs more than KERNEL gives it. Local memory must be declared in its outermost block.
static void open_kernel(GString *source, const Job *job, Width width) {
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    g_string_append_printf(source, KERNEL_HEAD " {\n", width_name(width),
                           variant.space == CONSTANT_SPACE ? "constant" : "global const");
    if (variant.space == LOCAL_SPACE || variant.space == GENERIC_SPACE) {
        g_string_append_printf(source, "    local %s local_places[%u] __attribute__((aligned(32)));\n",
                               type_name(job->group.type),
                               variant.local_size * PLACES_A_CALL * width_lanes(width == V3 ? V4 : width));
    }
}

// OpenCL C, Floating-point Macros and Pragmas: at file scope, or first in a block.
void write_pragma(GString *source, Group group) {
    const char *state = catalog_function(group.function)->contraction;
    if (state) {
        g_string_append_printf(source, "#pragma OPENCL FP_CONTRACT %s\n", state);
    }
}

static void write_shared_calls(GString *source, Job one, Width width) {
    g_string_append(source, "    switch (at.s7) {\n");
    for (uint32_t i = 0; i < one.sharers.count; i++) {
        one.group.function = one.sharers.calls[i].function;
        one.segment.program = one.sharers.calls[i].program;
        define_function(source, &one, width);
        append_define(source, "HEAD", "%s", "");
        g_string_append_printf(source, "case %u: {\n", i);
        write_pragma(source, one.group);
        write_call(source, &one);
        g_string_append(source, "} break;\n");
    }
    g_string_append(source, "    }\n");
}

void elementwise_write_kernels(GString *source, const Job *job) {
    const bool is_opened = job->sharers.count || catalog_function(job->group.function)->access;
    if (!job->sharers.count) {
        write_pragma(source, job->group);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        Job one = *job;
        one.widths = ONLY(width);
        if (!job->sharers.count) {
            define_function(source, job, width);
            append_define(source, "HEAD", "%s", is_opened ? "" : "KERNEL");
        }
        if (is_opened) {
            open_kernel(source, job, width);
        }
        if (job->sharers.count) {
            write_shared_calls(source, one, width);
        } else {
            write_call(source, &one);
        }
        g_string_append(source, is_opened ? "}\n" : "");
    }
}
