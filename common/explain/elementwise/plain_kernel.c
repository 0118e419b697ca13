#include "common/explain/elementwise/plain_kernel.h"

#include "common/engines/elementwise/kernels.h"
#include "common/opencl/source.h"

const char *const output_names[MAX_OUTPUTS] = {"out", "stored"};

uint32_t loaded_positions(const Variation *variation, const Variant *variant) {
    uint32_t positions = 0;
    for (uint32_t call = 0; call < variation->call_count; call++) {
        positions |= ~variation->calls[call].positions;
    }
    return positions & (ONLY(variant->subject.arity) - 1);
}

// What a load or a store points to has no lanes.
static void append_head(GString *text, const Variation *variation, const Variant *variant) {
    const Access access = catalog_function(variation->group.function)->access;
    Signature signature =
        subject_signature(&variant->subject, width_lanes(variation->width), variant->scalar_positions);
    signature.arguments[0].lanes = access == LOADS ? 1 : signature.arguments[0].lanes;
    signature.outputs[0].lanes =
        access == STORES || variant->subject.outputs[0]->reduces ? 1 : signature.outputs[0].lanes;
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
        g_string_append_printf(text,
                               variant->space == LOCAL_SPACE ? "local %s second[%u];\n" : "%s second;\n",
                               name_of(signature.outputs[1]).text, variation->local_size);
    }
}

static void append_call(GString *text, const Variation *variation, const Variant *variant, uint32_t call) {
    const Function *function = catalog_function(variation->group.function);
    const char *place =
        variation->call_count > 1 ? kept_format("%u * i + %u", variation->call_count, call) : "i";
    const char *second = variant->space == GLOBAL_SPACE  ? kept_format("stored[%s]", place)
                         : variant->space == LOCAL_SPACE ? "second[get_local_id(0)]"
                                                         : "second";
    const bool copies_second = function->stored && variant->space != GLOBAL_SPACE;
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        g_autofree char *argument =
            argument_text(variant, &variation->calls[call], k, kept_format("%s[i]", axis_names[k]));
        g_string_append_printf(arguments, "%s, ", argument);
    }
    g_string_append_printf(text, copies_second ? "%s = stored[%s];\n" : "%.0s%.0s", second, place);
    g_string_append_printf(text, function->access == STORES ? "%.0s" : "out[%s] = ", place);
    g_string_append_printf(text, "CALL(%s%s, %s);\n", arguments->str, function->access == LOADS ? "i" : place,
                           function->access == LOADS    ? "x"
                           : function->access == STORES ? "out"
                                                        : kept_format("&%s", second));
    g_string_append_printf(text, copies_second ? "stored[%s] = %s;\n" : "%.0s%.0s", place, second);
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
