#include "common/opencl/translator.h"

#include "common/catalog/build_options.h"
#include "common/opencl/spirv_module.h"
#include "common/support/filter.h"

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 40 };

// Drivers write their own lists, and each name becomes part of an option.
static bool is_macro_of_device(const char *name, const Settings *settings) {
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] &&
           has_word(settings->device.capabilities.extensions, name) &&
           (build_language(settings) >= 300 || !g_str_has_prefix(name, "__opencl_c_"));
}

// Clang's options for what the device's own compiler would know.
static void add_device_options(Texts **words, const Settings *settings) {
    const Capabilities *capabilities = &settings->device.capabilities;
    g_auto(GStrv) names = g_strsplit(capabilities->extensions, " ", -1);
    g_autoptr(GString) enabled = g_string_new("-cl-ext=-all");
    for (char **name = names; *name; name++) {
        if (is_macro_of_device(*name, settings)) {
            g_string_append_printf(enabled, ",+%s", *name);
            texts_add(words, "-D%s=1", *name); // -cl-ext defines only the few that the compiler itself knows.
        }
    }
    texts_add(words, "-Xclang");
    texts_add(words, "%s", enabled->str);
    texts_add(words, "--target=%s", capabilities->address_bits == 32 ? "spir" : "spir64");
    texts_add(words, "-D__OPENCL_VERSION__=%u", capabilities->version);
    if (capabilities->embedded) {
        texts_add(words, "-D__EMBEDDED_PROFILE__=1");
    }
}

// Clang's header gives SPIR-V the macros of many extensions, whatever -cl-ext says.
static GBytes *with_device_macros(const char *source, const Settings *settings) {
    g_autoptr(GRegex) pattern = g_regex_new("\\b(cl_(khr|ext|intel)|__opencl_c)_\\w+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *text = g_string_new(NULL);
    for (g_regex_match(pattern, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        if (!is_macro_of_device(name, settings) && !strstr(settings->build_options, name)) {
            g_string_append_printf(text, "#undef %s\n", name);
        }
    }
    // Each driver chooses these two, and only its own ilogb can tell a module what it chose.
    if (!settings->impl.given) {
        g_string_append(text, "#undef FP_ILOGB0\n#define FP_ILOGB0 ilogb(0.0f)\n"
                              "#undef FP_ILOGBNAN\n#define FP_ILOGBNAN ilogb(NAN)\n");
    }
    g_string_append_printf(text, "#line 1\n%s", source);
    return g_string_free_to_bytes(text);
}

// SPIR-V Environment, OpenCL Extensions.
static void add_spirv_extensions(Texts **words, const Settings *settings) {
    static const char *const extensions[][2] = {
        {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
        {"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product"},
        {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate"},
        {"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions"}};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (is_macro_of_device(extensions[i][0], settings)) {
            texts_add(words, "--spirv-ext=+%s", extensions[i][1]);
        }
    }
}

static bool add_words(Texts **words, const char *line) {
    g_auto(GStrv) parsed = NULL;
    if (!g_shell_parse_argv(line, NULL, &parsed, NULL)) {
        return false;
    }
    for (char **word = parsed; *word; word++) {
        texts_add(words, "%s", *word);
    }
    return true;
}

// Replaces the bytes with the program's output, or with NULL.
static void pass_through(GBytes **bytes, Texts *words, FilterOptions options, char **problem) {
    g_autoptr(GBytes) input = *bytes;
    g_ptr_array_add(words, NULL);
    *bytes = input ? run_filter((const char *const *)words->pdata, input, options, problem) : NULL;
    if (*bytes && *problem) {
        g_clear_pointer(bytes, g_bytes_unref);
    }
}

GBytes *translate(const Settings *settings, const char *source, const char *options, void (*waiting)(void),
                  char **problem) {
    const Translator *translator = &settings->translator;
    const uint32_t newest = settings->device.capabilities.spirv_version;
    const char *version = kept_format("%u.%u", newest / 100, newest / 10 % 10);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "ULPGATE_SPIRV_VERSION", version, TRUE);
    const FilterOptions filter = {environment, translator->timeout_seconds, g_get_monotonic_time(), waiting};
    g_autoptr(GPtrArray) compile = NULL;
    g_autoptr(GPtrArray) convert = NULL;
    g_autoptr(GPtrArray) validate = NULL;
    // No pass of LLVM's runs, so that the optimiser under test is the driver's. -O0 would forbid it to
    // inline.
    add_words(&compile, *translator->command
                            ? translator->command
                            : kept_format("clang%s -c -emit-llvm -O1 -Xclang -disable-llvm-passes "
                                          "-Xclang -disable-lifetime-markers -o - -x cl -",
                                          translator->suffix));
    add_device_options(&compile, settings);
    if (*options && !add_words(&compile, options)) {
        *problem = g_strdup("a quote in the build options is not closed");
        return NULL;
    }
    // Where the source permits contraction the module has mad. Without ContractionOff, a driver could also
    // fuse across statements. Older releases refuse any version past 1.4, so spirv_module.c raises it where a
    // module needs that.
    add_words(&convert, kept_format("llvm-spirv%s --spirv-fp-contract=off --spirv-max-version=%s -o - -",
                                    translator->suffix, newest > 140 ? "1.4" : version));
    add_spirv_extensions(&convert, settings);
    add_words(&validate, "spirv-val -");
    g_autoptr(GBytes) module = with_device_macros(source, settings);
    pass_through(&module, compile, filter, problem);
    if (!*translator->command) {
        pass_through(&module, convert, filter, problem);
    }
    g_autoptr(GBytes) prepared =
        module ? spirv_module_prepare(module, source, &settings->device.capabilities, problem) : NULL;
    if (!prepared) {
        return NULL;
    }
    g_autoptr(GBytes) passed = g_bytes_ref(prepared);
    pass_through(&passed, validate, filter, problem);
    return passed ? g_steal_pointer(&prepared) : NULL;
}

static void add_program(Texts **files, const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    if (path) {
        texts_add_once(files, "%s", path);
    }
}

const char *translator_suffix(void) {
    for (uint32_t version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        g_autoptr(GPtrArray) found = NULL;
        add_program(&found, kept_format("clang-%u", version));
        add_program(&found, kept_format("llvm-spirv-%u", version));
        if (texts_count(found) == 2) {
            return kept_format("-%u", version);
        }
    }
    return "";
}

Texts *translator_files(const char *command) {
    Texts *files = NULL;
    if (!command || !*command) {
        add_program(&files, kept_format("clang%s", translator_suffix()));
        add_program(&files, kept_format("llvm-spirv%s", translator_suffix()));
        return files;
    }
    g_autoptr(GPtrArray) words = NULL;
    add_words(&words, command);
    FOR_EACH_TEXT (word, words) {
        if (g_file_test(word, G_FILE_TEST_IS_REGULAR)) {
            texts_add_once(&files, "%s", word);
        }
        add_program(&files, word);
        // A word may be a command itself, as after sh -c. Only its programs count, since it may write a log.
        g_autoptr(GPtrArray) inner_words = NULL;
        add_words(&inner_words, word);
        FOR_EACH_TEXT (inner, inner_words) {
            add_program(&files, inner);
        }
    }
    return files;
}
