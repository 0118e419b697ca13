// The search for a guilty case and the order of work, on a made-up driver: its hangs take no time.
#include "common/run/blame.h"

#include "tests/support/planning.h"
#include "tests/support/testing.h"

enum { IN_FLIGHT = 3, SURVIVES = -1 };

// Returns SURVIVES, or how the task ends the worker.
typedef int Driver(Assignment task);

static struct {
    Plan *plan;
    Schedule schedule;
    GQueue own;
    Supervision supervision;
    Inquiry inquiry;
    uint32_t losses, jobs, jobs_since_start;
    bool gave_up;
} run;

static void begin(const char *pattern, double timeout_seconds) {
    g_clear_pointer(&run.supervision.incidents, g_ptr_array_unref);
    g_clear_pointer(&run.supervision.notices, g_ptr_array_unref);
    memset(&run, 0, sizeof run);
    made_up_settings();
    run.plan = made_up_plan(pattern, LEVEL_QUICK);
    run.schedule = schedule_new(run.plan, false);
    run.supervision = (Supervision){timeout_seconds, .incidents = g_ptr_array_new_with_free_func(g_free),
                                    .notices = g_ptr_array_new_with_free_func(g_free)};
    run.inquiry = (Inquiry){&run.schedule, &run.supervision};
}

static void fill(GQueue *sent, PlannedGroup **last) {
    Assignment next = run.inquiry.open ? inquiry_next(&run.inquiry) : (Assignment){0};
    if (next.planned) {
        queue_assignment(sent, next);
    }
    while (!run.inquiry.open && sent->length < IN_FLIGHT &&
           (next = schedule_take(&run.schedule, *last, &run.own)).planned) {
        queue_assignment(sent, next);
        *last = next.planned;
    }
}

// Does what the supervisor does, for one runner.
static void finish(Driver *driver, uint32_t most_losses) {
    GQueue sent = G_QUEUE_INIT;
    PlannedGroup *last = NULL;
    while (!run.inquiry.given_up && run.losses < most_losses && (fill(&sent, &last), sent.length > 0)) {
        const int fate = driver(*(Assignment *)g_queue_peek_head(&sent));
        run.jobs++;
        if (fate != SURVIVES) {
            run.losses++;
            inquiry_take_loss(&run.inquiry,
                              (Loss){(LossKind)fate, "lost", "", run.jobs_since_start == 0,
                                     (LossKind)fate == LOST_TO_HANG ? run.supervision.timeout_seconds : 0},
                              &sent);
            run.jobs_since_start = 0;
            continue;
        }
        g_autofree Assignment *done = g_queue_pop_head(&sent);
        run.jobs_since_start++;
        inquiry_take_answer(&run.inquiry);
        FOR_EACH_WIDTH (width, done->task.widths) {
            done->planned->cases[width]->tally.chunks++;
        }
        schedule_settle(*done);
        inquiry_review(&run.inquiry);
    }
    run.gave_up = run.inquiry.given_up != NULL;
    g_queue_clear_full(&sent, g_free);
    inquiry_end(&run.inquiry);
    schedule_free(&run.schedule);
}

// Cases that halted so; for HALT_NONE, those that ran each chunk once.
static uint32_t cases_that(Halt halt) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < run.plan->groups->len; i++) {
        const PlannedGroup *planned = run.plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            const Case *one = planned->cases[width];
            count += one->halt == halt && (halt != HALT_NONE || one->tally.chunks == one->own_chunks);
        }
    }
    return count;
}

static void check_run(const char *pattern, Driver *driver, uint32_t finished, uint32_t losses,
                      uint32_t incidents) {
    begin(pattern, 1e6);
    finish(driver, UINT32_MAX);
    assert_int_equal(cases_that(HALT_NONE), finished);
    assert_int_equal(run.losses, losses);
    assert_int_equal(run.supervision.incidents->len, incidents);
}

static int pow_hangs(Assignment task) {
    return g_str_equal(catalog_function(task.planned->group.function)->name, "pow") ? LOST_TO_HANG : SURVIVES;
}

TEST(a_function_that_keeps_hanging_is_dropped) {
    check_run("pow*.strict.buffer", pow_hangs, 2 * 3 * WIDTH_COUNT, 1 + WIDTH_COUNT, 0);
    assert_int_equal(cases_that(HALT_TIMEOUT), WIDTH_COUNT);
    assert_int_equal(cases_that(HALT_NOT_RUN), 2 * WIDTH_COUNT);
    assert_false(run.gave_up);
}

static int all_hangs(Assignment task) {
    (void)task;
    return LOST_TO_HANG;
}

TEST(a_device_that_keeps_hanging_is_given_up) {
    check_run("pow*.strict.buffer", all_hangs, 0, 2 * (1 + WIDTH_COUNT), 0);
    assert_true(run.gave_up);
}

static int hangs_now_and_then(Assignment task) {
    (void)task;
    return !run.inquiry.open && run.jobs_since_start > 0 ? LOST_TO_HANG : SURVIVES;
}

TEST(so_is_one_whose_hangs_no_case_explains) {
    begin("pow*.strict.buffer", 1e6);
    finish(hangs_now_and_then, UINT32_MAX);
    assert_true(run.gave_up);
    assert_in_range(run.losses, 12, 13);
    assert_int_equal(cases_that(HALT_TIMEOUT), 0);
}

static int hangs_once(Assignment task) {
    (void)task;
    g_usleep(run.inquiry.open ? 10 : 0);
    return run.jobs == 0 ? LOST_TO_HANG : SURVIVES;
}

TEST(a_hang_that_does_not_recur_is_an_incident_unless_the_work_is_slow) {
    check_run("pow.float.strict.buffer", hangs_once, WIDTH_COUNT, 1, 1);
    assert_contains((char *)run.supervision.incidents->pdata[0], "intermittent");
    begin("pow.float.strict.buffer", 1e-6);
    finish(hangs_once, UINT32_MAX);
    assert_int_equal(run.supervision.incidents->len, 0);
    assert_contains((char *)run.supervision.notices->pdata[0], "--timeout");
}

static int crashes_with_widths_together(Assignment task) {
    return __builtin_popcount(task.task.widths) > 1 ? LOST_TO_CRASH : SURVIVES;
}

TEST(widths_that_fail_only_together_are_run_apart) {
    check_run("pow.float.strict.buffer", crashes_with_widths_together, WIDTH_COUNT, 1 + IN_FLIGHT, 1);
}

// As when an earlier kernel has spoilt the driver's memory.
static int crashes_after_other_work(Assignment task) {
    (void)task;
    return run.losses < 2 && run.jobs_since_start == 1 ? LOST_TO_CRASH : SURVIVES;
}

TEST(a_case_is_blamed_for_a_crash_only_in_a_fresh_process) {
    check_run("pow.float.strict.buffer.v4", crashes_after_other_work, 1, 2, 1);
}

static int eats_all_memory(Assignment task) {
    return task.task.widths & ONLY(V8) ? LOST_TO_KILL : SURVIVES;
}

TEST(a_case_that_is_always_killed_is_blamed_in_the_end) {
    check_run("pow.float.strict.buffer", eats_all_memory, WIDTH_COUNT - 1, 2 + 10, 0);
    assert_int_equal(((PlannedGroup *)run.plan->groups->pdata[0])->cases[V8]->halt, HALT_CRASH);
}

TEST(a_run_that_stops_during_the_search_has_still_failed) {
    begin("pow.float.strict.buffer", 1e6);
    finish(all_hangs, 1);
    assert_int_equal(run.supervision.incidents->len, 1);
    assert_true(g_str_has_prefix(run.supervision.incidents->pdata[0], UNTRACED_INCIDENT));
}

TEST(with_a_time_limit_no_group_runs_far_ahead) {
    made_up_settings();
    Plan *plan = made_up_plan("pow*.strict.buffer", LEVEL_STANDARD);
    Schedule schedule = schedule_new(plan, true);
    GQueue own = G_QUEUE_INIT;
    for (Assignment next = {0}; (next = schedule_take(&schedule, next.planned, &own)).planned;) {
        schedule_settle(next);
        for (uint32_t i = 0; i < plan->groups->len; i++) {
            const PlannedGroup *other = plan->groups->pdata[i];
            assert_true(other->next == other->ordinals || next.task.ordinal < MAX(2, 4 * other->next));
        }
    }
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        assert_true(planned->next == planned->ordinals && planned->ordinals > 32);
    }
    schedule_free(&schedule);
}

static bool any_case(void *context, const char *name, Halt halt) {
    (void)context;
    (void)name;
    return halt == HALT_TIMEOUT;
}

TEST(expected_hangs_give_up_nothing) {
    begin("pow*.strict.buffer", 1e6);
    Selection expecting = *run.plan->selection;
    expecting.expects_halt = any_case;
    run.plan->selection = &expecting;
    finish(all_hangs, UINT32_MAX);
    assert_false(run.gave_up);
    assert_int_equal(cases_that(HALT_TIMEOUT), run.plan->case_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_that_keeps_hanging_is_dropped),
        cmocka_unit_test(a_device_that_keeps_hanging_is_given_up),
        cmocka_unit_test(so_is_one_whose_hangs_no_case_explains),
        cmocka_unit_test(a_hang_that_does_not_recur_is_an_incident_unless_the_work_is_slow),
        cmocka_unit_test(widths_that_fail_only_together_are_run_apart),
        cmocka_unit_test(a_case_is_blamed_for_a_crash_only_in_a_fresh_process),
        cmocka_unit_test(a_case_that_is_always_killed_is_blamed_in_the_end),
        cmocka_unit_test(a_run_that_stops_during_the_search_has_still_failed),
        cmocka_unit_test(expected_hangs_give_up_nothing),
        cmocka_unit_test(with_a_time_limit_no_group_runs_far_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
