#include "common/explain/elementwise/plain_kernel.h"

#include "common/engines/elementwise/kernels.h"
#include "common/opencl/source.h"

const char *const output_names[MAX_OUTPUTS] = {"out", "stored"};

uint32_t loaded_positions(const Variation *variation, const Variant *variant) {
    uint32_t positions = 0;
    for (uint32_t call = 0; call < variation->call_count; call++) {
        positions |= ~variation_call(variation, call).positions;
    }
    return positions & (ONLY(variant->subject.arity) - 1);
}

// The kernel's parameters and variables. A load or a store takes a pointer to scalars.
static void append_head(GString *text, const Variation *variation, const Variant *variant) {
    const Access access = catalog_function(variation->group.function)->access;
    Signature signature =
        subject_signature(&variant->subject, width_lanes(variation->width), variant->scalar_positions);
    if (access == LOADS) {
        signature.arguments[0].lanes = 1;
    }
    if (access == STORES || variant->subject.outputs[0]->reduces) {
        signature.outputs[0].lanes = 1;
    }
    g_string_append(text, "kernel void test(");
    for (size_t k = 0; k < signature.arity; k++) {
        if (loaded_positions(variation, variant) & ONLY(k)) {
            g_string_append_printf(text, "global const %s *%s, ", name_of(signature.arguments[k]).text,
                                   axis_names[k]);
        }
    }
    for (size_t k = 0; k < MIN(signature.output_count, G_N_ELEMENTS(output_names)); k++) {
        g_string_append_printf(text, "%sglobal %s *%s", k ? ", " : "", name_of(signature.outputs[k]).text,
                               output_names[k]);
    }
    g_string_append(text, ") {\nsize_t i = get_global_id(0);\n");
    if (signature.output_count > 1 && variant->space != GLOBAL_SPACE) {
        g_string_append_printf(
            text, variant->space == LOCAL_SPACE ? "local %s second[%u];\n" : "%s second;\n",
            name_of(signature.outputs[1]).text, (uint32_t)variation_launch(variation).local_size);
    }
}

// Where a function with a pointer argument, such as frexp, stores its second result. Free it.
static char *second_result_text(Space space, const char *place) {
    if (space == GLOBAL_SPACE) {
        return g_strdup_printf("stored[%s]", place);
    }
    return g_strdup(space == LOCAL_SPACE ? "second[get_local_id(0)]" : "second");
}

static void append_call(GString *text, const Variation *variation, const Variant *variant, uint32_t call) {
    const Function *function = catalog_function(variation->group.function);
    const Literal literal = variation_call(variation, call);
    g_autofree char *place = variation->call_count > 1
                                 ? g_strdup_printf("%u * i + %u", variation->call_count, call)
                                 : g_strdup("i");
    g_autofree char *second = second_result_text(variant->space, place);
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        g_autofree char *loaded = g_strdup_printf("%s[i]", axis_names[k]);
        g_autofree char *argument = argument_text(variant, &literal, k, loaded);
        g_string_append_printf(arguments, "%s, ", argument);
    }
    // The variable starts as the buffer's poison, so that a missing store shows.
    const bool copies_second = function->stored && variant->space != GLOBAL_SPACE;
    if (copies_second) {
        g_string_append_printf(text, "%s = stored[%s];\n", second, place);
    }
    if (function->access == STORES) {
        g_string_append_printf(text, "CALL(%s%s, out);\n", arguments->str, place);
    } else if (function->access == LOADS) {
        g_string_append_printf(text, "out[%s] = CALL(%si, x);\n", place, arguments->str);
    } else {
        g_string_append_printf(text, "out[%s] = CALL(%s%s, &%s);\n", place, arguments->str, place, second);
    }
    if (copies_second) {
        g_string_append_printf(text, "stored[%s] = %s;\n", place, second);
    }
}

char *plain_kernel_text(const Variation *variation, const Variant *variant, const Settings *settings) {
    const Job job = {variation->group, .widths = ONLY(variation->width), .settings = settings};
    g_autofree char *call = variant_call_text(variation->group, variant, variation->width);
    GString *text = g_string_new(NULL);
    append_impl_prototypes(text, &job);
    write_pragma(text, variation->group);
    define_function(text, &job, variation->width);
    append_define(text, "CALL(a, b, c, offset, p)", "%s", call);
    append_for_width(text, variation->group, variation->width, NULL);
    append_head(text, variation, variant);
    for (uint32_t i = 0; i < variation->call_count; i++) {
        append_call(text, variation, variant, i);
    }
    return g_string_free(g_string_append(text, "}\n"), FALSE);
}
