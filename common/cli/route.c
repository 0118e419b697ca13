#include "common/cli/route.h"

#include "common/catalog/build_options.h"
#include "common/opencl/translator.h"
#include "common/support/quit.h"

// The run's limit also bounds translations before and after its cases. The margin lets the supervisor be the
// one to stop a case's, so that the case is unfinished, and not a failure of the translator.
static double translator_timeout(const Options *options) {
    const double margin_seconds = 0.5;
    const double limit = options->time_limit_seconds + margin_seconds;
    if (options->time_limit_seconds > 0 &&
        (options->timeout_seconds == 0 || limit < options->timeout_seconds)) {
        return limit;
    }
    return options->timeout_seconds;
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
    translator->timeout_seconds = translator_timeout(options);
    g_strlcpy(translator->command, options->translator ? options->translator : "",
              sizeof translator->command);
    g_strlcpy(translator->suffix, options->translator ? "" : translator_suffix(), sizeof translator->suffix);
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
