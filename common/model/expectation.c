#include "common/model/expectation.h"

const char *const level_names[LEVEL_COUNT] = {"quick", "standard", "full"};
const char *const halt_names[HALT_COUNT] = {"", "skip", "not_run", "build_error", "timeout", "crash"};
const char *const listed_names[LISTED_COUNT] = {"Fail",    "MayFail", "Flake", "BuildError",
                                                "Timeout", "Crash",   "Skip",  "Pass"};

static void clear_expectation(void *line) {
    g_clear_pointer(&((Expectation *)line)->witnesses, g_ptr_array_unref);
}

void expectation_release(void *line) {
    g_rc_box_release_full(line, clear_expectation);
}

GPtrArray *lines_new(void) {
    return g_ptr_array_new_with_free_func(expectation_release);
}

void lines_add(GPtrArray **lines, const Expectation *line) {
    *lines = *lines ? *lines : lines_new();
    g_ptr_array_add(*lines, g_rc_box_acquire((Expectation *)line));
}
