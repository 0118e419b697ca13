#include "common/explain/program.h"

#include <inttypes.h>

#include "common/explain/failure_text.h"
#include "common/support/embedded.h"
#include "common/support/output.h"
#include "common/support/text.h"
#include "common/text/value_text.h"

enum { MOST_LISTED_VALUES = 1024, BYTES_A_LINE = 32, USUAL_PATIENCE_SECONDS = 300 };

static size_t size_of(Type type) {
    return (size_t)type_format(type).bits / 8;
}

// A line that ends in a backslash, or in its trigraph, would make the next a comment too.
static void append_comment(GString *text, const char *comment) {
    g_autofree char *shown = g_strchomp(printable_text(comment, true));
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);
    for (char **line = lines; *line; line++) {
        const bool would_continue =
            g_str_has_suffix(g_strchomp(*line), "\\") || g_str_has_suffix(*line, "?\?/");
        g_string_append_printf(text, "//%s%s%s\n", **line ? " " : "", *line, would_continue ? " //" : "");
    }
    g_string_append_c(text, '\n');
}

static void append_string(GString *text, const char *string, const char *ending) {
    g_autofree char *escaped = g_strescape(string, NULL);
    g_string_append_c(text, '"');
    for (const char *at = escaped; *at; at++) {
        const bool begins_trigraph = at > escaped && at[-1] == '?' && *at == '?';
        g_string_append_printf(text, "%s%c", begins_trigraph ? "\\" : "", *at);
    }
    g_string_append_printf(text, "%s\"", ending);
}

static void append_heading(GString *text, const char *name, const RunResults *results,
                           const FunctionFault *failure) {
    const DeviceRecord *device = &results->device;
    g_autofree char *told = reproduced_text(&results->run, failure->result, failure->fault, "ulpgate");
    g_autofree char *heading =
        g_strdup_printf("%s.%s fails on %s\n(%s, driver %s). Found by ulpgate %s.\n\n%s\n"
                        "    cc %s.c -o repro -lOpenCL && ./repro [PLATFORM:DEVICE [KERNEL.cl]]\n\n"
                        "It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.",
                        failure->result->parts[CASE_FUNCTION], failure->result->parts[CASE_TYPE],
                        device->name, device->platform, device->driver_version, ULPGATE_VERSION, told, name);
    append_comment(text, heading);
}

static void append_program(GString *text, const Reproducer *reproducer, const char *device) {
    g_autofree char *source = g_strchomp(g_strdup(reproducer->source));
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_string_append(text, "static const char *source =");
    for (char **line = lines; *line; line++) {
        g_string_append(text, "\n    ");
        append_string(text, *line, "\\n");
    }
    g_string_append(text, ";\nstatic const char *options = ");
    append_string(text, reproducer->options, "");
    g_string_append_printf(text, ", *place = \"%s\";\n\n", device);
}

static void append_module(GString *text, GBytes *module) {
    size_t bytes = 0;
    const uint32_t *words = g_bytes_get_data(module, &bytes);
    g_string_append(text,
                    "// That source as SPIR-V, which is what fails.\nstatic const unsigned module[] = {");
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
        g_string_append_printf(text, "%s0x%08x,", i % (BYTES_A_LINE / sizeof *words) ? " " : "\n    ",
                               words[i]);
    }
    g_string_append(text, "\n};\n\n");
}

static void append_tile(GString *text, const char *buffer, const Tile *tile, uint32_t number) {
    const bool is_short = tile->values->len <= MAX_LANES;
    g_string_append_printf(text, "    static const uint%zu_t input%u[] = {", 8 * size_of(tile->type), number);
    g_autoptr(GString) shown = g_string_new(type_name(tile->type));
    for (uint32_t i = 0; i < tile->values->len; i++) {
        const Value value = {tile->type, g_array_index(tile->values, uint64_t, i)};
        if (i > 0) {
            g_string_append_c(text, ',');
        }
        if (!is_short && i % MIN(BYTES_A_LINE / size_of(tile->type), 16) == 0) {
            g_string_append(text, "\n        ");
        } else if (i > 0) {
            g_string_append_c(text, ' ');
        }
        g_string_append(text, value_bits_text(value).text);
        if (is_short) {
            g_string_append_printf(shown, " %s", value_exact_text(value).text);
        }
    }
    g_string_append_printf(text, "}; // %s\n    repeat(%s, %zu, %zu, input%u, sizeof input%u);\n", shown->str,
                           buffer, tile->offset, tile->count * size_of(tile->type), number, number);
}

static bool has_input_file(const Reproducer *reproducer) {
    size_t values = 0;
    for (uint32_t i = 0; i < reproducer->tiles->len; i++) {
        values += g_array_index(reproducer->tiles, Tile, i).values->len;
    }
    return values > MOST_LISTED_VALUES;
}

static void append_check(GString *text, const char *buffer, const Check *check, uint32_t number) {
    const Type type = check->want.type;
    g_string_append_printf(text, "    static const uint64_t permitted%u[][2] = {\n", number);
    for (uint32_t i = 0; i < check->permitted->len; i++) {
        const Span span = g_array_index(check->permitted, Span, i);
        const Value least = {type, span.least}, most = {type, span.most};
        g_string_append_printf(text, "        {%s, %s}, // %s%s%s\n", value_bits_text(least).text,
                               value_bits_text(most).text, value_exact_text(least).text,
                               span.most > span.least ? " to " : "",
                               span.most > span.least ? value_exact_text(most).text : "");
    }
    g_string_append_printf(
        text,
        "    };\n    right &= check(%s, (Expected){.offset = %zu, .count = %zu, .stride = %zu, .size = %zu, "
        ".real = %d,\n                                   .want = %s, ",
        buffer, check->offset, check->count, check->stride, size_of(type), is_real(type_format(type)),
        value_bits_text(check->want).text);
    if (check->ignored_bits) {
        g_string_append_printf(text, ".ignored_bits = 0x%" PRIx64 ", ", check->ignored_bits);
    }
    g_string_append_printf(text, ".permitted = permitted%u, .spans = %u});\n", number, check->permitted->len);
}

static void append_inputs(GString *text, const Reproducer *reproducer, const char *name) {
    const KernelBuffer *buffers = reproducer->buffers;
    if (has_input_file(reproducer)) {
        g_string_append_printf(text, "    load(%s, %zu, \"%s.input\");\n", buffers->name, buffers->bytes,
                               name);
        return;
    }
    for (uint32_t i = 0; i < reproducer->tiles->len; i++) {
        const Tile *tile = &g_array_index(reproducer->tiles, Tile, i);
        append_tile(text, buffers[tile->buffer].name, tile, i);
    }
}

static void append_launch(GString *text, const Reproducer *reproducer, const Launch *launch) {
    if (reproducer->takes_numbers) {
        g_string_append(text, "    TRY(status = clSetKernelArg(kernel, 2, sizeof(cl_uint8), ((cl_uint[]){");
        for (size_t k = 0; k < KERNEL_NUMBERS; k++) {
            g_string_append_printf(text, "%s%u", k ? ", " : "", launch->at[k]);
        }
        g_string_append(text, "})));\n");
    }
    g_string_append_printf(text, "    launch(%zu, %zu, %d);\n", launch->work_items, launch->local_size,
                           launch->is_ragged);
}

// The body of the program's main: buffers, inputs, launches and checks.
static void append_reproducer(GString *text, const Reproducer *reproducer, const char *name) {
    const KernelBuffer *buffers = reproducer->buffers;
    g_string_append_printf(text,
                           "    TRY(queue = clCreateCommandQueue(context, device, 0, &status));\n"
                           "    TRY(kernel = clCreateKernel(program, \"%s\", &status));\n",
                           reproducer->kernel);
    for (uint32_t k = 0; k < reproducer->buffer_count; k++) {
        g_string_append_printf(text, "    cl_mem %s = argument(%u, %zu, 0x%02x);%s\n", buffers[k].name, k,
                               buffers[k].bytes, buffers[k].is_output ? reproducer->poison : 0,
                               buffers[k].is_output ? " // Poison, which shows what is not written." : "");
    }
    append_inputs(text, reproducer, name);
    for (uint32_t i = 0; i < reproducer->launches->len; i++) {
        append_launch(text, reproducer, &g_array_index(reproducer->launches, Launch, i));
    }
    g_string_append(text, "    TRY(status = clFinish(queue));\n");
    for (uint32_t i = 0; i < reproducer->checks->len; i++) {
        const Check *check = &g_array_index(reproducer->checks, Check, i);
        append_check(text, buffers[check->buffer].name, check, i);
    }
    for (uint32_t k = 0; k < reproducer->buffer_count; k++) {
        g_string_append_printf(text, "%sclReleaseMemObject(%s)%s", k ? ", " : "    ", buffers[k].name,
                               k + 1 < reproducer->buffer_count ? "" : ";\n");
    }
}

// As long as the run waited, which the reason tells as "for 300 s".
static double patience_seconds(const CaseResult *result) {
    const char *told = result->halt == HALT_TIMEOUT ? g_strrstr(result->reason, " for ") : NULL;
    const double seconds = told ? g_ascii_strtod(told + strlen(" for "), NULL) : 0;
    return seconds > 0 ? ceil(seconds) : USUAL_PATIENCE_SECONDS;
}

bool program_write(const char *folder, const char *name, const Reproducer *reproducer, GBytes *module,
                   const RunResults *results, const FunctionFault *failure) {
    // A crash or a hang is watched from a parent process. Only the parts that it calls go into the program.
    const bool may_die = !failure->fault && failure->result->halt != HALT_BUILD_ERROR;
    const struct {
        bool needed;
        const char *path;
    } parts[] = {{true, "common/explain/parts/build.c.in"},
                 {!module, "common/explain/parts/source.c.in"},
                 {module != NULL, "common/explain/parts/module.c.in"},
                 {reproducer->launches->len > 0, "common/explain/parts/launch.c.in"},
                 {reproducer->tiles->len > 0, has_input_file(reproducer)
                                                  ? "common/explain/parts/load.c.in"
                                                  : "common/explain/parts/repeat.c.in"},
                 {reproducer->checks->len > 0, "common/explain/parts/check.c.in"}};
    g_autoptr(GString) text = g_string_new(NULL);
    append_heading(text, name, results, failure);
    g_string_append(text, may_die ? "#define _POSIX_C_SOURCE 200809L\n" : "");
    append_program(text, reproducer, results->device.selector);
    g_string_append_printf(text, "enum { EXIT_ON_OPENCL_ERROR = %d };\n\n", failure->fault ? 2 : 1);
    if (module) {
        append_module(text, module);
    }
    g_string_append_printf(text, "#define CL_TARGET_OPENCL_VERSION %d\n", module ? 210 : 120);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].needed) {
            g_string_append_printf(text, "%s\n", embedded_text(parts[i].path));
        }
    }
    g_string_append_printf(text, "%s(int argc, char **argv) {\n    build(argc, argv);\n    int right = 1;\n",
                           may_die ? "static int test" : "int main");
    if (reproducer->launches->len > 0) {
        append_reproducer(text, reproducer, name);
    }
    g_string_append(text, "    puts(right ? \"The fault is not there.\" : \"The fault is there.\");\n"
                          "    return !right;\n}\n");
    if (may_die) {
        g_string_append_printf(text, "\nenum { PATIENCE_SECONDS = %.0f };\n\n%s",
                               patience_seconds(failure->result),
                               embedded_text("common/explain/parts/watch.c.in"));
    }
    // Only a job's own kernel has many inputs, and they are in its first buffer.
    g_autofree uint8_t *input =
        has_input_file(reproducer) ? reproducer_contents(reproducer, JOB_INPUT) : NULL;
    return write_output(kept_format("%s/%s.c", folder, name), text->str, text->len) &&
           (!input || write_output(kept_format("%s/%s.input", folder, name), (const char *)input,
                                   reproducer->buffers[JOB_INPUT].bytes));
}
