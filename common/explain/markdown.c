#include "common/explain/markdown.h"

#include "common/explain/failure_text.h"
#include "common/support/text.h"
#include "common/text/value_text.h"

// A longer kernel is better attached.
enum { MOST_SHOWN_BYTES = 8192 };

// Its fence is longer than any run of backticks in it, so the text stays text.
static void append_block(GString *page, const char *language, const char *text) {
    g_autofree char *shown = g_strchomp(printable_text(text, true));
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(shown, fence->str)) {
        g_string_append_c(fence, '`');
    }
    g_string_append_printf(page, "%s%s\n%s\n%s\n\n", fence->str, language, shown, fence->str);
}

// A launch of one work-item has few enough inputs to list.
static void append_launch(GString *text, const Reproducer *reproducer) {
    g_string_append_printf(text, "options    %s\n", *reproducer->options ? reproducer->options : "none");
    if (reproducer->takes_numbers || reproducer->launches->len == 0) {
        return;
    }
    const Launch *launch = &g_array_index(reproducer->launches, Launch, 0);
    g_string_append_printf(text, "launch     %zu work-item%s", launch->work_items,
                           launch->work_items > 1 ? "s" : "");
    g_string_append_printf(text, launch->work_items > 1 && launch->local_size ? " in groups of %zu\n" : "\n",
                           launch->local_size);
    for (uint32_t k = 0; k < reproducer->tiles->len; k++) {
        const Tile *tile = &g_array_index(reproducer->tiles, Tile, k);
        g_string_append_printf(text, "%-10s", reproducer->buffers[tile->buffer].name);
        for (uint32_t i = 0; i < tile->values->len; i++) {
            g_string_append_printf(
                text, "%s %s", i ? "," : "",
                value_exact_text((Value){tile->type, g_array_index(tile->values, uint64_t, i)}).text);
        }
        g_string_append(text, tile->count > tile->values->len ? ", repeated\n" : "\n");
    }
}

char *markdown_text(const char *name, const Reproducer *reproducer, const RunResults *results,
                    const FunctionFault *failure) {
    const DeviceRecord *device = &results->device;
    const char *const *parts = failure->result->parts;
    const Explanation *explanation = fault_explanation(failure->fault);
    GString *page = g_string_new(NULL);
    g_string_append_printf(page, "# `%s` on `%s`: %s\n\n", parts[CASE_FUNCTION], parts[CASE_TYPE],
                           explanation && *explanation->sentence
                               ? kept_format("`%s`", explanation->sentence)
                               : failure_kind(failure->result, failure->fault));
    append_block(page, "",
                 kept_format("device     %s\nplatform   %s (%s)\ndriver     %s\nhost       %s %s",
                             device->name, device->platform, device->platform_version, device->driver_version,
                             results->run.host.system, results->run.host.machine));
    if (strlen(reproducer->source) <= MOST_SHOWN_BYTES) {
        append_block(page, "c", reproducer->source);
    }
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autofree char *told = reproduced_text(&results->run, failure->result, failure->fault, "ulpgate");
    append_launch(facts, reproducer);
    append_block(page, "", g_string_append(facts, told)->str);
    g_string_append_printf(
        page, "The kernel is `%s.cl`. `%s.c` runs it, and exits 1 while the fault is there:\n\n", name, name);
    append_block(page, "sh", kept_format("cc %s.c -o repro -lOpenCL && ./repro", name));
    if (reproducer->route == VIA_SPIRV) {
        g_string_append_printf(page,
                               "It reaches the driver as SPIR-V, `%s.spv`, through `clCreateProgramWithIL`. "
                               "That was made by:\n\n",
                               name);
        append_block(page, "", pairs_find(results->run.identity, "translator"));
    }
    g_string_append_printf(page, "Found by ulpgate %s, against MPFR %s and GMP %s.\n", results->run.version,
                           results->run.mpfr, results->run.gmp);
    return g_string_free(page, FALSE);
}
