#include "common/repro/program.h"

#include <inttypes.h>

#include "common/catalog/build_options.h"
#include "common/model/value_text.h"
#include "common/report/finding_text.h"
#include "common/repro/plain_source.h"
#include "common/support/embedded.h"
#include "common/support/output.h"
#include "common/support/text.h"

enum { MOST_LISTED_VALUES = 1024, BYTES_A_LINE = 32, USUAL_PATIENCE_SECONDS = 300 };

static size_t size_of(Type type) {
    return (size_t)type_format(type).bits / 8;
}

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
                           const DigestFailure *failure) {
    const DeviceRecord *device = &results->device;
    g_autofree char *told = failure_text(&results->run, failure->result, failure->fault, "ulpgate");
    g_autofree char *heading =
        g_strdup_printf("%s fails on %s\n(%s, driver %s). Found by ulpgate %s.\n\n%s\n"
                        "    cc %s.c -o repro -lOpenCL && ./repro [PLATFORM:DEVICE]\n\n"
                        "It exits 1 while the fault is there, 0 once it is gone, and 2 if it cannot run.",
                        failure->result->id, device->name, device->platform, device->driver_version,
                        ULPGATE_VERSION, told, name);
    append_comment(text, heading);
}

static void append_program(GString *text, const Job *job) {
    g_autofree char *source = g_strchomp(job_plain_source(job));
    g_autofree char *options = group_build_options(job->group, job->settings);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_string_append(text, "static const char *source =");
    for (char **line = lines; *line; line++) {
        g_string_append(text, "\n    ");
        append_string(text, *line, "\\n");
    }
    g_string_append(text, ";\nstatic const char *options = ");
    append_string(text, options, "");
    g_string_append_printf(text, ";\nstatic unsigned platform_index = %u, device_index = %u;\n\n",
                           job->settings->device.platform_index, job->settings->device.device_index);
}

static void append_tile(GString *text, const Tile *tile, uint32_t number) {
    g_string_append_printf(text, "    static const uint%zu_t input%u[] = { // %s", 8 * size_of(tile->type),
                           number, type_name(tile->type));
    for (uint32_t i = 0; i < tile->values->len; i++) {
        const Value value = {tile->type, g_array_index(tile->values, uint64_t, i)};
        g_string_append_printf(text, "%s%s,",
                               i % MIN(BYTES_A_LINE / size_of(tile->type), 16) ? " " : "\n        ",
                               value_bits_text(value).text);
    }
    g_string_append_printf(text, "\n    };\n    repeat(in + %zu, %zu, input%u, sizeof input%u);\n",
                           tile->offset, tile->count * size_of(tile->type), number, number);
}

static bool write_input_file(const char *path, const Reproducer *reproducer) {
    char *bytes = g_malloc0(reproducer->input_bytes);
    for (uint32_t k = 0; k < reproducer->tiles->len; k++) {
        const Tile *tile = &g_array_index(reproducer->tiles, Tile, k);
        for (size_t i = 0; i < tile->count; i++) {
            const uint64_t bits = GUINT64_TO_LE(g_array_index(tile->values, uint64_t, i % tile->values->len));
            memcpy(bytes + tile->offset + i * size_of(tile->type), &bits, size_of(tile->type));
        }
    }
    const bool written = write_output(path, bytes, reproducer->input_bytes);
    g_free(bytes);
    return written;
}

static bool has_input_file(const Reproducer *reproducer) {
    size_t values = 0;
    for (uint32_t i = 0; i < reproducer->tiles->len; i++) {
        values += g_array_index(reproducer->tiles, Tile, i).values->len;
    }
    return values > MOST_LISTED_VALUES;
}

static void append_check(GString *text, const Check *check, uint32_t number) {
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
        "    };\n    right &= check(out, (Expected){.offset = %zu, .count = %zu, .stride = %zu, .size = %zu, "
        ".real = %d,\n                                   .want = %s, ",
        check->offset, check->count, check->stride, size_of(type), is_real(type_format(type)),
        value_bits_text(check->want).text);
    if (check->ignored_bits) {
        g_string_append_printf(text, ".ignored_bits = 0x%" PRIx64 ", ", check->ignored_bits);
    }
    g_string_append_printf(text, ".permitted = permitted%u, .spans = %u});\n", number, check->permitted->len);
}

static void append_reproducer(GString *text, const Reproducer *reproducer, const char *name) {
    g_string_append_printf(text, "    unsigned char *in = filled(%zu, 0), *out = filled(%zu, 0x%x);\n",
                           MAX(reproducer->input_bytes, 1), reproducer->output_bytes, reproducer->poison);
    for (uint32_t i = 0; i < reproducer->tiles->len && !has_input_file(reproducer); i++) {
        append_tile(text, &g_array_index(reproducer->tiles, Tile, i), i);
    }
    if (has_input_file(reproducer)) {
        g_string_append_printf(text, "    load(in, %zu, \"%s.input\");\n", reproducer->input_bytes, name);
    }
    g_string_append_printf(text, "    prepare(\"run_%s\", in, %zu, out, %zu);\n",
                           width_name((Width)__builtin_ctz(reproducer->job.widths)),
                           MAX(reproducer->input_bytes, 1), reproducer->output_bytes);
    for (uint32_t i = 0; i < reproducer->launches->len; i++) {
        const Launch *launch = &g_array_index(reproducer->launches, Launch, i);
        g_string_append_printf(text, "    launch(%zu, %zu, (cl_uint[8]){", launch->work_items,
                               launch->local_size);
        for (size_t k = 0; k < KERNEL_NUMBERS; k++) {
            g_string_append_printf(text, "%u%s", launch->at[k], k + 1 < KERNEL_NUMBERS ? ", " : "});\n");
        }
    }
    g_string_append_printf(text, "    fetch(out, %zu);\n", reproducer->output_bytes);
    for (uint32_t i = 0; i < reproducer->checks->len; i++) {
        append_check(text, &g_array_index(reproducer->checks, Check, i), i);
    }
    g_string_append(text, "    free(in);\n    free(out);\n");
}

// As long as the run waited, which the reason tells as "for 300 s".
static double patience_seconds(const CaseResult *result) {
    const char *told = result->halt == HALT_TIMEOUT ? g_strrstr(result->reason, " for ") : NULL;
    const double seconds = told ? g_ascii_strtod(told + strlen(" for "), NULL) : 0;
    return seconds > 0 ? ceil(seconds) : USUAL_PATIENCE_SECONDS;
}

bool program_write(const char *folder, const char *name, const Reproducer *reproducer,
                   const RunResults *results, const DigestFailure *failure) {
    const bool may_die = !failure->fault && failure->result->halt != HALT_BUILD_ERROR;
    const struct {
        bool needed;
        const char *path;
    } parts[] = {{true, "common/repro/parts/build.c.in"},
                 {reproducer->launches->len > 0, "common/repro/parts/launch.c.in"},
                 {reproducer->tiles->len > 0, has_input_file(reproducer) ? "common/repro/parts/load.c.in"
                                                                         : "common/repro/parts/repeat.c.in"},
                 {reproducer->checks->len > 0, "common/repro/parts/check.c.in"}};
    g_autoptr(GString) text = g_string_new(NULL);
    append_heading(text, name, results, failure);
    g_string_append(text, may_die ? "#define _POSIX_C_SOURCE 200809L\n" : "");
    append_program(text, &reproducer->job);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_string_append_printf(text, parts[i].needed ? "%s\n" : "%.0s", embedded_text(parts[i].path));
    }
    g_string_append(text, "static int test(void) {\n    build();\n    int right = 1;\n");
    if (reproducer->launches->len > 0) {
        append_reproducer(text, reproducer, name);
    }
    g_string_append(text, "    puts(right ? \"The fault is not there.\" : \"The fault is there.\");\n"
                          "    return !right;\n}\n\n");
    if (may_die) {
        g_string_append_printf(text, "enum { PATIENCE_SECONDS = %.0f };\n\n",
                               patience_seconds(failure->result));
    }
    g_string_append(
        text, embedded_text(may_die ? "common/repro/parts/watch.c.in" : "common/repro/parts/main.c.in"));
    g_autofree char *path = g_strdup_printf("%s/%s.c", folder, name);
    g_autofree char *input_path = g_strdup_printf("%s/%s.input", folder, name);
    return (!has_input_file(reproducer) || write_input_file(input_path, reproducer)) &&
           write_output(path, text->str, text->len);
}
