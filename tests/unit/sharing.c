// What the plan lets cases share: inputs among siblings, and programs in sets.
#include "common/engines/elementwise/chunk.h"
#include "common/plan/program_sets.h"
#include "common/run/schedule.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

#define SOME_FUNCTIONS "pow|sin|ldexp|frexp|fmax|mad_hi|rotate|add|length|convert_int_sat|vstore_half"

static GBytes *inputs_of(const Job *job) {
    const Layout layout = layout_of(job);
    uint8_t *input = g_aligned_alloc0(1, layout.input_bytes, 64);
    chunk_fill(&layout, job, input);
    return g_bytes_new_with_free_func(input, layout.input_bytes, g_aligned_free, input);
}

static bool check_first_chunk(const Plan *plan, const PlannedGroup *planned, uint32_t segment,
                              GHashTable *by_id) {
    const Task task = {plan_segment_left(plan, planned, segment).first_ordinal, planned->widths};
    const Job job = plan_job(plan, planned, task);
    GBytes *earlier = g_hash_table_lookup(by_id, &job.inputs_id);
    if (earlier) {
        g_autoptr(GBytes) own = inputs_of(&job);
        assert_true(g_bytes_equal(own, earlier));
    } else if (job.inputs_id) {
        g_hash_table_insert(by_id, g_memdup2(&job.inputs_id, sizeof job.inputs_id), inputs_of(&job));
    }
    return earlier != NULL;
}

typedef struct {
    size_t all, in_other_forms;
} Repeats;

static Repeats check_first_chunks(const char *pattern) {
    made_up_settings();
    const Plan *plan = made_up_plan(pattern, LEVEL_FULL);
    g_autoptr(GHashTable) by_id =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_bytes_unref);
    Repeats repeats = {0};
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const bool repeated = check_first_chunk(plan, planned, k, by_id);
            repeats.all += repeated;
            repeats.in_other_forms += repeated && planned->group.form != FORM_BUFFER;
        }
    }
    return repeats;
}

TEST(jobs_with_one_id_have_the_same_inputs) {
    const Repeats repeats = check_first_chunks(SOME_FUNCTIONS ".float|ushort");
    assert_true(repeats.all > 50 && repeats.in_other_forms > 0);
}

// With one mode and form, only variants can be siblings. They share all floats, and the aimed inputs of wider
// types.
TEST(the_variants_of_a_conversion_share_their_inputs) {
    assert_true(check_first_chunks("convert_int*.float.strict.buffer").all >= 9);
    assert_true(check_first_chunks("convert_*|vstore*_half*.long|ulong|double.strict.buffer").all >= 260);
}

TEST(a_runner_gets_each_shared_chunk_in_every_mode_in_turn) {
    enum { RUNNERS = 3, MODES = 4 };
    made_up_settings();
    Plan *plan = made_up_plan("sin|pow.float.buffer", LEVEL_STANDARD);
    Schedule schedule = schedule_new(plan, false);
    struct {
        GQueue own;
        PlannedGroup *last;
        uint64_t last_id;
    } runners[RUNNERS] = {0};
    uint64_t tasks = 0, shared = 0, made = 0;
    for (uint64_t turn = 0, idle = 0; idle < 100; turn++) {
        const size_t i = random_word(1, turn) % RUNNERS;
        const Assignment next = schedule_take(&schedule, runners[i].last, &runners[i].own);
        idle = next.planned ? 0 : idle + 1;
        if (next.planned) {
            const Job job = assignment_job(plan, next);
            tasks++;
            shared += job.inputs_id && job.segment.kind == INPUTS_AIMED;
            made += job.inputs_id != runners[i].last_id && job.inputs_id && job.segment.kind == INPUTS_AIMED;
            runners[i].last = next.planned;
            runners[i].last_id = job.inputs_id;
            schedule_settle(next.planned, next.task);
        }
    }
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        tasks -= ((PlannedGroup *)plan->groups->pdata[i])->ordinals;
    }
    assert_int_equal(tasks, 0);
    assert_true(made > 50 && shared == MODES * made);
    schedule_free(&schedule);
}

TEST(a_shared_program_holds_the_call_and_never_a_main_form_above_quick) {
    made_up_settings();
    for (Level level = LEVEL_QUICK; level <= LEVEL_FULL; level++) {
        const Plan *plan = made_up_plan(SOME_FUNCTIONS, level);
        size_t shared = 0;
        for (uint32_t i = 0; i < plan->groups->len; i++) {
            PlannedGroup *planned = plan->groups->pdata[i];
            for (uint32_t k = 0; k < planned->segments->len; k++) {
                const Task task = {plan_segment_left(plan, planned, k).first_ordinal, planned->widths};
                const Job job = assignment_job(plan, assignment_of(planned, task));
                shared += job.sharers.count > 0;
                assert_true(job.sharers.count == 0 || job_sharer(&job) < job.sharers.count);
                assert_true(job.sharers.count == 0 || level == LEVEL_QUICK || job.group.form != FORM_BUFFER);
            }
        }
        assert_true(shared > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_with_one_id_have_the_same_inputs),
        cmocka_unit_test(the_variants_of_a_conversion_share_their_inputs),
        cmocka_unit_test(a_runner_gets_each_shared_chunk_in_every_mode_in_turn),
        cmocka_unit_test(a_shared_program_holds_the_call_and_never_a_main_form_above_quick)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
