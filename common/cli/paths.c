#include "common/cli/paths.h"

#include <unistd.h>

#include "common/opencl/translator.h"
#include "common/support/file_identity.h"
#include "common/support/output.h"
#include "common/support/platform.h"
#include "common/support/quit.h"

// The names of the files that ulpgate keeps in a folder. Any other file may share it.
#define PART_NAMES "part-*"
#define PROGRESS_NAMES "part-*-of-*.@(jsonl|lock)"
#define REPRODUCER_NAMES "*.*.*.@(c|cl|input)"

typedef struct {
    const char *option;
    char *path, *identity;
} Use;

static void clear_use(void *use) {
    g_free(((Use *)use)->path);
    g_free(((Use *)use)->identity);
}

static GArray *uses_new(void) {
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(Use));
    g_array_set_clear_func(uses, clear_use);
    return uses;
}

static void add_use(GArray *uses, const char *option, const char *path) {
    char *identity = path ? file_identity(path) : NULL;
    if (identity) {
        const Use use = {option, g_strdup(path), identity};
        g_array_append_val(uses, use);
    }
}

static void add_files_in(GArray *uses, const char *option, const char *folder, const char *names) {
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        add_use(uses, option, matches_extended_glob(names, name) ? path : NULL);
    }
}

static GArray *inputs_of(const Options *options) {
    GArray *inputs = uses_new();
    add_use(inputs, "--inputs-from", options->selection.inputs_from);
    add_use(inputs, "--hard-cases", options->selection.hard_cases);
    add_use(inputs, "--baseline", options->baseline);
    for (uint32_t i = 0; i < options->sources.read->len; i++) {
        add_use(inputs, options->impl->len ? "--impl" : "--build-options", options->sources.read->pdata[i]);
    }
    if (options->route == VIA_SPIRV) {
        g_autoptr(GPtrArray) files = translator_files(options->translator);
        FOR_EACH_TEXT (path, files) {
            add_use(inputs, "--translator", path);
        }
    }
    for (uint32_t i = 0; i < options->expect->len; i++) {
        add_use(inputs, "--expect", options->expect->pdata[i]);
    }
    if (options->parts) {
        for (uint32_t i = 0; i < options->parts->len; i++) {
            add_use(inputs, "--merge", options->parts->pdata[i]);
            add_files_in(inputs, "--merge", options->parts->pdata[i], PART_NAMES);
        }
    }
    return inputs;
}

// The files already in the folder, and those of the other outputs that it may come to hold. A file in the
// folder's place is safe, since making the folder then fails.
static void add_folder(GArray *outputs, const char *option, const char *folder, const char *names) {
    for (uint32_t i = folder ? outputs->len : 0; i-- > 0;) {
        g_autofree char *name = g_path_get_basename(g_array_index(outputs, Use, i).path);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (matches_extended_glob(names, name) && !g_file_test(path, G_FILE_TEST_EXISTS)) {
            add_use(outputs, option, path);
        }
    }
    add_files_in(outputs, option, folder, names);
    add_use(outputs, option, folder && !g_file_test(folder, G_FILE_TEST_IS_REGULAR) ? folder : NULL);
}

static GArray *outputs_of(const Options *options) {
    GArray *outputs = uses_new();
    add_use(outputs, "--json", options->outputs.json);
    add_use(outputs, "--junit", options->outputs.junit);
    add_use(outputs, "--html", options->outputs.html);
    add_use(outputs, "--failures", options->outputs.failures);
    add_use(outputs, "--write-expect", options->write_expect);
    add_use(outputs, "CL_CONFORMANCE_RESULTS_FILENAME", options->cts_results);
    add_folder(outputs, "--repro", options->outputs.repro, REPRODUCER_NAMES);
    add_folder(outputs, "--resume", options->resume, PROGRESS_NAMES);
    return outputs;
}

// The input is read whole before the run, and the output is its next version.
static bool is_update(const Use *output, const Use *input) {
    return (g_str_equal(output->option, "--write-expect") && g_str_equal(input->option, "--expect")) ||
           (g_str_equal(output->option, "--json") && g_str_equal(input->option, "--baseline"));
}

void paths_settle(const Options *options) {
    g_autoptr(GArray) inputs = inputs_of(options);
    g_autoptr(GArray) outputs = outputs_of(options);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < outputs->len; i++) {
        Use *output = &g_array_index(outputs, Use, i);
        const Use *other = g_hash_table_lookup(written, output->identity);
        if (other && !g_str_equal(other->option, output->option)) {
            quit(EXIT_BAD_USAGE,
                 "%s is named for two different outputs, %s and %s: two reports need two files", other->path,
                 other->option, output->option);
        }
        g_hash_table_insert(written, output->identity, output);
    }
    for (uint32_t i = 0; i < inputs->len; i++) {
        const Use *input = &g_array_index(inputs, Use, i);
        const Use *output = g_hash_table_lookup(written, input->identity);
        if (output && !is_update(output, input)) {
            quit(EXIT_BAD_USAGE, "%s would write over %s, which %s reads; name another file", output->option,
                 input->path, input->option);
        }
    }
    g_autofree char *standard = open_file_identity(STDOUT_FILENO);
    const Use *piped = standard ? g_hash_table_lookup(written, standard) : NULL;
    if (piped && !options->list && !options->list_devices && !options->dry_run) {
        reserve_standard_output(piped->path);
    }
}

bool paths_is_input(const Options *options, const char *path) {
    g_autoptr(GArray) inputs = inputs_of(options);
    bool found = false;
    for (uint32_t i = 0; i < inputs->len; i++) {
        found = found || is_same_file(g_array_index(inputs, Use, i).path, path);
    }
    return found;
}
