#include "common/plan/recorded.h"

static void clear_run(void *data) {
    RecordedRun *run = data;
    g_clear_pointer(&run->patterns, g_ptr_array_unref);
    g_clear_pointer(&run->excludes, g_ptr_array_unref);
}

GArray *recorded_runs_new(void) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(RecordedRun));
    g_array_set_clear_func(runs, clear_run);
    return runs;
}

void recorded_runs_add(GArray *runs, const RecordedRun *run) {
    RecordedRun copy = {g_ptr_array_new(), g_ptr_array_new(), run->seed, run->inputs, run->has_impl};
    texts_extend(&copy.patterns, run->patterns);
    texts_extend(&copy.excludes, run->excludes);
    g_array_append_val(runs, copy);
}

RecordedRun run_to_record(Texts *patterns, Texts *excludes, uint64_t seed, uint64_t inputs, bool has_impl) {
    return (RecordedRun){patterns, excludes, seed, inputs <= MOST_RECORDED_INPUTS ? inputs : 0, has_impl};
}

Chosen recorded_choice(const RecordedRun *run, Group group) {
    const Selection selection = {run->patterns, run->excludes, LEVEL_QUICK};
    return selection_choose_among(&selection, group, group_widths(group), run->has_impl);
}

RecordedInputs recorded_inputs_of(const GArray *runs, Group group, Width width) {
    for (uint32_t i = 0; i < runs->len; i++) {
        const RecordedRun *run = &g_array_index(runs, RecordedRun, i);
        const Chosen chosen = recorded_choice(run, group);
        if (chosen.widths & ONLY(width)) {
            return (RecordedInputs){true, run->seed, run->inputs, chosen.thorough};
        }
    }
    return (RecordedInputs){0};
}
