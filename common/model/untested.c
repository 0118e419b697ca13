#include "common/model/untested.h"

Texts *untested_texts(const RunRecord *run) {
    const char *const untested[] = {
        "Images, samplers and pipes",
        "Atomics, fences, barriers, asynchronous copies, and work-groups of more than one dimension",
        "printf, and kernels that enqueue kernels",
        "The host API, and sharing with other APIs",
        run->route == VIA_SOURCE
            ? "SPIR-V"
            : "The driver's compiler of OpenCL C, and SPIR-V that the translator does not write",
        "The language and its compiler, beyond the calls and operators that this report names",
        "Floating-point exceptions, speed, and any input that a sampled case did not draw"};
    Texts *texts = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(untested); i++) {
        texts_add(&texts, "%s", untested[i]);
    }
    return texts;
}
