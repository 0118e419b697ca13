#include "common/cli/route.h"

#include "common/catalog/build_options.h"
#include "common/opencl/translator.h"
#include "common/support/quit.h"

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 40 };

static bool is_installed(const char *program, const char *suffix) {
    g_autofree char *path = g_find_program_in_path(kept_format("%s%s", program, suffix));
    return path != NULL;
}

// Each llvm-spirv reads the bitcode of its own LLVM, and Debian has it only under a name with that number.
static const char *newest_pair(void) {
    for (uint32_t version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        const char *suffix = kept_format("-%u", version);
        if (is_installed("clang", suffix) && is_installed("llvm-spirv", suffix)) {
            return suffix;
        }
    }
    return "";
}

void route_prepare(const Options *options, Settings *settings) {
    if (options->route == VIA_SOURCE) {
        return;
    }
    if (!settings->device.capabilities.spirv_version) {
        quit(EXIT_NO_VERDICT, "cannot test %s with --via spirv: its CL_DEVICE_IL_VERSION lists no SPIR-V",
             settings->device.name);
    }
    Translator *translator = &settings->translator;
    translator->timeout_seconds = options->timeout_seconds;
    g_strlcpy(translator->command, options->translator ? options->translator : "",
              sizeof translator->command);
    g_strlcpy(translator->suffix, options->translator ? "" : newest_pair(), sizeof translator->suffix);
    g_autofree char *problem = NULL;
    const uint32_t language = MIN(build_language(settings), NEWEST_TRANSLATED_LANGUAGE);
    const char *standard = kept_format("-cl-std=CL%u.%u", language / 100, language / 10 % 10);
    g_autoptr(GBytes) module = translate(settings, "kernel void empty(void) {}\n", standard, NULL, &problem);
    if (!module) {
        quit(EXIT_NO_VERDICT,
             "the translator fails on an empty kernel: %s\n--via spirv needs spirv-val, and clang and "
             "llvm-spirv of one version or a --translator. On Debian or Ubuntu, "
             "'run_all.sh --install --via spirv' installs them",
             problem);
    }
}
