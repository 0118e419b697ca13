#include "common/opencl/spirv_module.h"

#include "common/opencl/cache_key.h"

// SPIR-V: Physical Layout, and the numbers of instructions and their operands.
enum { MAGIC = 0x07230203, VERSION_WORD = 1, HEADER_WORDS = 5, VERSION_1_5 = 0x10500 };
enum {
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_CONSTANT = 43,
    OP_CONSTANT_NULL = 46,
    OP_DECORATE = 71,
    OP_GROUP_NON_UNIFORM_BROADCAST = 337
};
enum { MATRIX = 0, SHADER = 1, FLOAT16_BUFFER = 8, FLOAT16 = 9, FLOAT64 = 10 };
enum { CONTRACTION_OFF = 31, LINKAGE_ATTRIBUTES = 41, IMPORT = 1 };

// What one pass over the instructions finds.
typedef struct {
    uint32_t capabilities;   // A bit for each of the first 32.
    GHashTable *constants;   // Their ids.
    GHashTable *contracting; // The ids of kernels that lack ContractionOff.
    char *import;            // The name of a function that it calls and does not define.
    bool has_run_time_broadcast;
} Survey;

static void survey_clear(Survey *survey) {
    g_hash_table_unref(survey->constants);
    g_hash_table_unref(survey->contracting);
    g_free(survey->import);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static void survey_instruction(Survey *survey, const uint32_t *words, size_t length) {
    enum { MOST_READ = 6, NAME_WORD = 3 };
    uint32_t word[MOST_READ] = {0}; // An instruction that is too short is for spirv-val to refuse.
    memcpy(word, words, MIN(length, MOST_READ) * sizeof *words);
    const uint32_t opcode = word[0] & 0xffff;
    g_autofree char *name = NULL;
    if ((opcode == OP_ENTRY_POINT || opcode == OP_DECORATE) && length > NAME_WORD) {
        name = g_strndup((const char *)&words[NAME_WORD], (length - NAME_WORD) * sizeof *words);
    }
    if (opcode == OP_CAPABILITY && word[1] < 32) {
        survey->capabilities |= ONLY(word[1]);
    } else if (opcode == OP_ENTRY_POINT && name && !g_str_has_prefix(name, CACHE_KEY_KERNEL)) {
        g_hash_table_add(survey->contracting, GUINT_TO_POINTER(word[2]));
    } else if (opcode == OP_EXECUTION_MODE && word[2] == CONTRACTION_OFF) {
        g_hash_table_remove(survey->contracting, GUINT_TO_POINTER(word[1]));
    } else if (opcode == OP_CONSTANT || opcode == OP_CONSTANT_NULL) {
        g_hash_table_add(survey->constants, GUINT_TO_POINTER(word[2]));
    } else if (opcode == OP_GROUP_NON_UNIFORM_BROADCAST) {
        survey->has_run_time_broadcast |=
            !g_hash_table_contains(survey->constants, GUINT_TO_POINTER(word[5]));
    } else if (opcode == OP_DECORATE && word[2] == LINKAGE_ATTRIBUTES && words[length - 1] == IMPORT &&
               name && !g_str_has_prefix(name, "__spirv_BuiltIn") && !survey->import) {
        survey->import = g_steal_pointer(&name);
    }
}

static Survey survey_module(const uint32_t *words, size_t count) {
    Survey survey = {.constants = g_hash_table_new(NULL, NULL), .contracting = g_hash_table_new(NULL, NULL)};
    size_t at = HEADER_WORDS;
    while (at < count) {
        const size_t length = words[at] >> 16;
        if (length == 0 || at + length > count) {
            break;
        }
        survey_instruction(&survey, &words[at], length);
        at += length;
    }
    return survey;
}

// Free it.
static char *problem_in(const Survey *survey, const char *source, const Capabilities *device) {
    if (survey->capabilities & (ONLY(MATRIX) | ONLY(SHADER))) {
        return g_strdup("its module needs the capability Matrix or Shader, which OpenCL does not have");
    }
    if ((survey->capabilities & ONLY(FLOAT16)) && !device->reals[TYPE_HALF].present) {
        return g_strdup("its module needs the capability Float16, which the device does not have");
    }
    if ((survey->capabilities & ONLY(FLOAT64)) && !device->reals[TYPE_DOUBLE].present) {
        return g_strdup("its module needs the capability Float64, which the device does not have");
    }
    if (survey->import) {
        return g_strdup_printf("it has no instruction or definition for %s", survey->import);
    }
    if (survey->has_run_time_broadcast && device->spirv_version < 150) {
        return g_strdup(
            "its module has a non-uniform broadcast whose id is no constant, which needs SPIR-V 1.5");
    }
    if (g_hash_table_size(survey->contracting) > 0 && strstr(source, "FP_CONTRACT OFF")) {
        return g_strdup("the source has FP_CONTRACT OFF, and a kernel of its module lacks ContractionOff");
    }
    return NULL;
}

static GBytes *mended(const uint32_t *words, size_t count, const Survey *survey, const Capabilities *device) {
    g_autoptr(GArray) copy =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *words), words, (guint)count);
    // llvm-spirv does not ask for the version that permits it. Version 1.5 takes nothing away from 1.4.
    if (survey->has_run_time_broadcast && words[VERSION_WORD] < VERSION_1_5) {
        g_array_index(copy, uint32_t, VERSION_WORD) = VERSION_1_5;
    }
    // Float16Buffer permits only pointers to half, and llvm-spirv 15 declares no more for arithmetic on it.
    if ((survey->capabilities & (ONLY(FLOAT16_BUFFER) | ONLY(FLOAT16))) == ONLY(FLOAT16_BUFFER) &&
        device->reals[TYPE_HALF].present) {
        const uint32_t declaration[] = {2 << 16 | OP_CAPABILITY, FLOAT16};
        g_array_insert_vals(copy, HEADER_WORDS, declaration, G_N_ELEMENTS(declaration));
    }
    return g_bytes_new(copy->data, copy->len * sizeof *words);
}

GBytes *spirv_module_prepare(GBytes *module, const char *source, const Capabilities *device, char **problem) {
    size_t bytes = 0;
    const uint32_t *words = g_bytes_get_data(module, &bytes);
    const size_t count = bytes / sizeof *words;
    if (count <= HEADER_WORDS || bytes % sizeof *words != 0 || words[0] != MAGIC) {
        *problem = g_strdup("its output is not a SPIR-V module");
        return NULL;
    }
    if ((words[VERSION_WORD] >> 16) * 100 + (words[VERSION_WORD] >> 8 & 0xff) * 10 > device->spirv_version) {
        *problem = g_strdup("its module has a later version of SPIR-V than the device takes");
        return NULL;
    }
    g_auto(Survey) survey = survey_module(words, count);
    *problem = problem_in(&survey, source, device);
    return *problem ? NULL : mended(words, count, &survey, device);
}
