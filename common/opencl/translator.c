#include "common/opencl/translator.h"

#include "common/catalog/build_options.h"
#include "common/opencl/cache_key.h"
#include "common/support/filter.h"
#include "common/support/texts.h"

// SPIR-V: Physical Layout, and the numbers of instructions and their operands.
enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_DECORATE = 71,
    SHADER = 1,
    CONTRACTION_OFF = 31,
    LINKAGE_ATTRIBUTES = 41,
    IMPORT = 1
};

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
static GBytes *without_others_macros(const char *source, const Settings *settings) {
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
    g_string_append_printf(text, "#line 1\n%s", source);
    return g_string_free_to_bytes(text);
}

// What a valid module may still hold that would make a right driver fail. Free it.
static char *module_problem(GBytes *module, const char *source, uint32_t newest_version) {
    size_t bytes = 0;
    const uint32_t *words = g_bytes_get_data(module, &bytes);
    const size_t count = bytes / sizeof *words;
    if (count <= HEADER_WORDS || words[0] != MAGIC) {
        return g_strdup("its output is not a SPIR-V module");
    }
    if ((words[1] >> 16) * 100 + (words[1] >> 8 & 0xff) * 10 > newest_version) {
        return g_strdup("its module has a later version of SPIR-V than the device takes");
    }
    g_autoptr(GHashTable) contracting = g_hash_table_new(NULL, NULL);
    for (size_t at = HEADER_WORDS, length = 0;
         at < count && (length = words[at] >> 16) > 0 && at + length <= count; at += length) {
        const uint32_t opcode = words[at] & 0xffff, kind = length > 2 ? words[at + 2] : 0;
        if (opcode == OP_CAPABILITY && length == 2 && words[at + 1] <= SHADER) {
            return g_strdup("its module needs the capability Matrix or Shader, which OpenCL does not have");
        }
        if (opcode == OP_ENTRY_POINT && length > 3) {
            g_autofree char *name = g_strndup((const char *)&words[at + 3], (length - 3) * sizeof *words);
            if (!g_str_has_prefix(name, CACHE_KEY_KERNEL)) {
                g_hash_table_add(contracting, GUINT_TO_POINTER(kind));
            }
        }
        if (opcode == OP_EXECUTION_MODE && kind == CONTRACTION_OFF) {
            g_hash_table_remove(contracting, GUINT_TO_POINTER(words[at + 1]));
        }
        if (opcode == OP_DECORATE && kind == LINKAGE_ATTRIBUTES && length > 4 &&
            words[at + length - 1] == IMPORT) {
            g_autofree char *name = g_strndup((const char *)&words[at + 3], (length - 4) * sizeof *words);
            if (!g_str_has_prefix(name, "__spirv_BuiltIn")) {
                return g_strdup_printf("it has no instruction or definition for %s", name);
            }
        }
    }
    return g_hash_table_size(contracting) > 0 && strstr(source, "FP_CONTRACT OFF")
               ? g_strdup("the source has FP_CONTRACT OFF, and a kernel of its module lacks ContractionOff")
               : NULL;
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
    const bool is_sound = g_shell_parse_argv(line, NULL, &parsed, NULL);
    for (char **word = parsed; is_sound && *word; word++) {
        texts_add(words, "%s", *word);
    }
    return is_sound;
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
    const FilterOptions filter = {environment, translator->timeout_seconds, waiting};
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
    // fuse across statements. Version 1.5 adds nothing for kernels, and older releases refuse its name.
    add_words(&convert, kept_format("llvm-spirv%s --spirv-fp-contract=off --spirv-max-version=%s -o - -",
                                    translator->suffix, newest > 140 ? "1.4" : version));
    add_spirv_extensions(&convert, settings);
    add_words(&validate, "spirv-val -");
    g_autoptr(GBytes) module = without_others_macros(source, settings);
    pass_through(&module, compile, filter, problem);
    if (!*translator->command) {
        pass_through(&module, convert, filter, problem);
    }
    if (!module || (*problem = module_problem(module, source, newest))) {
        return NULL;
    }
    g_autoptr(GBytes) passed = g_bytes_ref(module);
    pass_through(&passed, validate, filter, problem);
    return passed ? g_steal_pointer(&module) : NULL;
}
