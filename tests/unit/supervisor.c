// The supervisor's decisions, on a made-up driver.
#include <signal.h>

#include "common/run/halts.h"
#include "common/run/record.h"
#include "tests/support/planning.h"
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

#define ONE_GROUP "pow.float.strict.buffer"
#define ONE_CASE "pow.float.strict.buffer.v4"
#define A_SET "hadd|add_sat|mul_hi|sub_sat.uint.strict.nested"

enum { TIMEOUT = 300, SEGMENT_AIMED = 1 };

typedef Outcome Driver(Simulation *simulation, const Attempt *attempt);

static Simulation run;
static Selection selection;

static void prepare(const char *pattern, uint32_t jobs, Driver *driver) {
    event_log_clear(&run.log);
    made_up_settings();
    Plan *plan = made_up_plan(pattern, LEVEL_QUICK);
    selection = *plan->selection;
    selection.jobs = jobs;
    plan->selection = &selection;
    run = (Simulation){plan, {TIMEOUT}, driver, .log = event_log_new()};
}

static void run_with(const char *pattern, uint32_t jobs, Driver *driver) {
    prepare(pattern, jobs, driver);
    simulate(&run);
}

static Outcome only_if(bool happens, Behaviour behaviour) {
    return (Outcome){happens ? behaviour : DRIVER_ANSWERS};
}

// The job runs this function at width 4.
static bool runs_v4_of(const Attempt *attempt, const char *function) {
    return g_str_equal(function_of(attempt), function) && (attempt->assignment.task.widths & ONLY(V4));
}

static const Case *case_called(const char *name) {
    for (uint32_t i = 0; i < run.plan->groups->len; i++) {
        const PlannedGroup *planned = run.plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            if (g_str_equal(case_name(planned->group, width).text, name)) {
                return planned->cases[width];
            }
        }
    }
    fail_msg("no case %s", name);
    return NULL;
}

// For HALT_NONE, those that have run each chunk once.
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

static uint32_t untraced_events(void) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < run.log.events->len; i++) {
        count += !*((const Event *)run.log.events->pdata[i])->traced_to;
    }
    return count;
}

static const Event *first_event(void) {
    assert_true(run.log.events->len > 0);
    return run.log.events->pdata[0];
}

static void check_notice(const char *part) {
    g_autofree char *all = texts_joined(run.log.notices, "\n");
    assert_contains(all, part);
}

static Outcome is_sound(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    (void)attempt;
    return (Outcome){DRIVER_ANSWERS};
}

static Outcome v4_crashes_in_launches(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(runs_v4_of(attempt, "pow") || runs_v4_of(attempt, "mul_hi"), DRIVER_CRASHES);
}

static Outcome v4_hangs(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(runs_v4_of(attempt, "pow") || runs_v4_of(attempt, "mul_hi"), DRIVER_HANGS);
}

static Outcome mul_hi_does_not_build(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    const bool has_call = attempt->assignment.is_shared || g_str_equal(function_of(attempt), "mul_hi");
    return only_if(has_call && (attempt->job->widths & ONLY(V4)), DRIVER_REFUSES_TO_BUILD);
}

static Outcome sharing_crashes(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(attempt->assignment.is_shared, DRIVER_CRASHES);
}

static Outcome widths_crash_together(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(!is_one_case(attempt->assignment), DRIVER_CRASHES);
}

static Outcome crashes_once(Simulation *simulation, const Attempt *attempt) {
    (void)attempt;
    return only_if(simulation->losses == 0, DRIVER_CRASHES);
}

// As when an earlier kernel has spoilt the driver's memory.
static Outcome crashes_after_other_work(Simulation *simulation, const Attempt *attempt) {
    return only_if(simulation->losses < 2 && !attempt->is_first_job, DRIVER_CRASHES);
}

static Outcome hangs_once_and_is_then_slow(Simulation *simulation, const Attempt *attempt) {
    return (Outcome){simulation->losses ? DRIVER_ANSWERS : DRIVER_HANGS,
                     .seconds = attempt->is_alone ? 0.9 * TIMEOUT : 0};
}

static Outcome is_killed_thrice(Simulation *simulation, const Attempt *attempt) {
    (void)attempt;
    return only_if(simulation->losses < 3, DRIVER_IS_KILLED);
}

static Outcome v4_eats_all_memory(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return (Outcome){runs_v4_of(attempt, "pow") ? DRIVER_IS_KILLED : DRIVER_ANSWERS, .in_build = true};
}

static Outcome v4_is_not_translated(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(runs_v4_of(attempt, "pow"), DRIVER_GETS_NO_MODULE);
}

TEST(each_failure_halts_only_its_case_or_stays_untraced) {
    static const struct {
        const char *pattern;
        Driver *driver;
        const char *halted; // Or NULL.
        Halt halt;
        uint32_t untraced;
    } table[] = {
        {A_SET, is_sound},
        {ONE_GROUP, v4_crashes_in_launches, ONE_CASE, HALT_CRASH},
        {ONE_GROUP, v4_hangs, ONE_CASE, HALT_TIMEOUT},
        {A_SET, v4_crashes_in_launches, "mul_hi.uint.strict.nested.v4", HALT_CRASH},
        {A_SET, v4_hangs, "mul_hi.uint.strict.nested.v4", HALT_TIMEOUT},
        {A_SET, mul_hi_does_not_build, "mul_hi.uint.strict.nested.v4", HALT_BUILD_ERROR},
        {A_SET, sharing_crashes, .untraced = 1},
        {ONE_GROUP, widths_crash_together, .untraced = 1},
        {ONE_GROUP, crashes_once, .untraced = 1},
        {ONE_CASE, crashes_after_other_work, .untraced = 1},
        {ONE_GROUP, hangs_once_and_is_then_slow, .untraced = 1},
        {ONE_GROUP, is_killed_thrice},
        {ONE_GROUP, v4_eats_all_memory, ONE_CASE, HALT_CRASH},
        {ONE_GROUP, v4_is_not_translated, ONE_CASE, HALT_NOT_RUN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        for (uint32_t jobs = 1; jobs <= 3; jobs += 2) {
            run_with(table[i].pattern, jobs, table[i].driver);
            assert_null(run.end.reason);
            assert_int_equal(cases_that(HALT_NONE), run.plan->case_count - (table[i].halted != NULL));
            assert_true(!table[i].halted || case_called(table[i].halted)->halt == table[i].halt);
            assert_int_equal(MIN(untraced_events(), 1), table[i].untraced);
            assert_int_equal(plan_is_complete(run.plan), table[i].halt != HALT_NOT_RUN);
        }
    }
}

TEST(an_untraced_event_of_a_shared_program_names_all_its_members) {
    run_with(A_SET, 1, sharing_crashes);
    assert_int_equal(first_event()->kind, EVENT_CRASH);
    assert_int_equal(texts_count(first_event()->cases), run.plan->case_count);
}

static Outcome aimed_inputs_crash_and_all_are_wrong(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    const Job *job = attempt->job;
    const bool crashes = job->segment.number == SEGMENT_AIMED && job->chunk == 2;
    return (Outcome){crashes ? DRIVER_CRASHES : DRIVER_ANSWERS, .wrong[V4] = 1, .seconds = crashes ? 1 : 0};
}

// The crash is slow, so other runners get far past it.
TEST(a_crash_ends_the_rest_of_its_segment_and_no_more_at_any_number_of_jobs) {
    for (uint32_t jobs = 1; jobs <= 8; jobs++) {
        run_with(ONE_CASE, jobs, aimed_inputs_crash_and_all_are_wrong);
        const PlannedGroup *planned = run.plan->groups->pdata[0];
        const Case *own = case_called(ONE_CASE);
        const uint64_t aimed =
            segment_chunks(planned_segment(planned, g_array_index(own->halts, HaltedChunk, 0).ordinal));
        assert_int_equal(own->tally.chunks, own->own_chunks - (aimed - 2));
        assert_int_equal(tally_failures(&own->tally), own->tally.chunks);
        assert_int_equal(own->halted_chunk, 2 * SEGMENT_NUMBERS + SEGMENT_AIMED);
    }
}

TEST(a_case_that_always_fails_has_a_bounded_cost) {
    static const struct {
        Driver *driver;
        uint32_t halts, most_losses;
    } table[] = {{v4_crashes_in_launches, 8, 10}, {v4_hangs, 2, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        run_with(ONE_CASE, 1, table[i].driver);
        assert_int_equal(case_called(ONE_CASE)->halts->len, table[i].halts);
        assert_in_range(run.losses, table[i].halts, table[i].most_losses);
    }
}

static uint32_t wrong_when_shared, wrong_in_own;
static double error_when_shared, error_in_own;
static Behaviour own_program;

static Outcome is_wrong_by_program(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    if (!runs_v4_of(attempt, "mul_hi")) {
        return (Outcome){DRIVER_ANSWERS};
    }
    return attempt->assignment.is_shared
               ? (Outcome){.wrong[V4] = wrong_when_shared, .error = error_when_shared}
               : (Outcome){own_program, .wrong[V4] = wrong_in_own, .error = error_in_own};
}

TEST(the_tally_is_the_own_programs_and_any_excess_in_a_shared_one_is_an_event) {
    static const struct {
        uint32_t shared, own;
        Behaviour own_program;
        bool has_event;
        double shared_error, own_error;
    } table[] = {{3, 3},
                 {3, 3, .shared_error = 6, 5},
                 {3, 3, .has_event = true, 1e6, 5},
                 {3, 5, .has_event = true, DOUBLE_INFINITY, 5},
                 {3, 3, .shared_error = 1e30, 1e20},
                 {3, 5},
                 {3, 0, .has_event = true},
                 {5, 3, .has_event = true},
                 {3, 0, DRIVER_REFUSES_TO_BUILD, true},
                 {3, 0, DRIVER_CRASHES, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        wrong_when_shared = table[i].shared;
        wrong_in_own = table[i].own;
        error_when_shared = table[i].shared_error;
        error_in_own = table[i].own_error;
        own_program = table[i].own_program;
        run_with(A_SET, 2, is_wrong_by_program);
        const Case *own = case_called("mul_hi.uint.strict.nested.v4");
        assert_int_equal(tally_failures(&own->tally), table[i].own * own->tally.chunks);
        assert_int_equal(is_drivers_halt(own->halt), own_program != DRIVER_ANSWERS);
        assert_int_equal(untraced_events(), table[i].has_event);
    }
}

static Outcome pow_hangs(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(g_str_equal(function_of(attempt), "pow"), DRIVER_HANGS);
}

static Outcome all_hangs(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    (void)attempt;
    return (Outcome){DRIVER_HANGS};
}

static Outcome hangs_except_alone(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(!attempt->is_alone, DRIVER_HANGS);
}

TEST(a_function_that_keeps_hanging_is_dropped) {
    run_with("pow*.strict.buffer", 1, pow_hangs);
    assert_int_equal(cases_that(HALT_TIMEOUT), WIDTH_COUNT);
    assert_int_equal(cases_that(HALT_NOT_RUN), 2 * WIDTH_COUNT);
    assert_int_equal(cases_that(HALT_NONE), 2 * 3 * WIDTH_COUNT);
    assert_null(run.end.reason);
}

TEST(a_device_that_keeps_hanging_is_given_up_unless_that_is_expected) {
    Driver *const drivers[] = {all_hangs, hangs_except_alone};
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        run_with("pow*.strict.buffer", 1, drivers[i]);
        assert_contains(run.end.reason, "gave up the device after repeated hangs");
        assert_in_range(run.losses, 12, 24);
    }
    prepare("pow*.strict.buffer", 1, all_hangs);
    Expectations *expectations = expect_in_plan(run.plan, "[hangs]\ncases=pow*\nends=timeout\n");
    simulate(&run);
    assert_null(run.end.reason);
    assert_int_equal(cases_that(HALT_TIMEOUT), run.plan->case_count);
    expectations_free(expectations);
}

static bool process_is_spoilt;

// The first job of one case crashes, and the rest spoil their process for whatever it runs next.
static Outcome v4_spoils_memory(Simulation *simulation, const Attempt *attempt) {
    const bool was_spoilt = process_is_spoilt && !attempt->is_first_job;
    process_is_spoilt = runs_v4_of(attempt, "mul_hi");
    return only_if(was_spoilt || (process_is_spoilt && simulation->losses == 0), DRIVER_CRASHES);
}

TEST(a_case_that_is_listed_as_crashing_sometimes_harms_no_other_and_is_always_traced) {
    prepare(A_SET, 1, v4_spoils_memory);
    Expectations *expectations =
        expect_in_plan(run.plan, "[race]\ncases=mul_hi.uint.v4\nends=crash\nvaries=true\n");
    simulate(&run);
    assert_true(run.log.events->len > 0);
    assert_int_equal(untraced_events(), 0);
    assert_int_equal(cases_that(HALT_NONE), run.plan->case_count - 1);
    expectations_free(expectations);
}

static Outcome needs_one_thread(Simulation *simulation, const Attempt *attempt) {
    return only_if(!attempt->is_alone && simulation->runners_of_last_worker > 1, DRIVER_CRASHES);
}

TEST(a_driver_that_fails_among_threads_gets_one_in_each_process) {
    run_with(ONE_GROUP, 2, needs_one_thread);
    assert_int_equal(cases_that(HALT_NONE), WIDTH_COUNT);
    assert_int_equal(untraced_events(), 2);
    check_notice("one thread in each process");
}

static Behaviour at_start;
static uint32_t first_failed_start, last_failed_start;

static Behaviour some_starts_fail(Simulation *simulation, size_t worker) {
    (void)worker;
    const bool fails = simulation->starts >= first_failed_start && simulation->starts <= last_failed_start;
    return fails ? at_start : DRIVER_ANSWERS;
}

TEST(failures_to_start) {
    static const struct {
        Behaviour behaviour;
        uint32_t jobs, first, last; // Two jobs make two workers.
        uint32_t events;
        bool gives_up;
    } table[] = {{DRIVER_CRASHES, 1, 0, 0, .events = 1},
                 {DRIVER_CRASHES, 1, 0, UINT32_MAX, .gives_up = true},
                 {DRIVER_HANGS, 1, 0, 0, .events = 1},
                 {DRIVER_HANGS, 1, 0, UINT32_MAX, .gives_up = true},
                 {DRIVER_RETURNS_ERROR, 1, 0, 1},
                 {DRIVER_IS_KILLED, 1, 0, 5},
                 {DRIVER_IS_KILLED, 1, 0, UINT32_MAX, .gives_up = true},
                 {DRIVER_RETURNS_ERROR, 2, 1, 1},
                 {DRIVER_HANGS, 2, 1, 1},
                 {DRIVER_CRASHES, 2, 1, 1, .events = 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        prepare("pow*.strict.buffer.v1", table[i].jobs, is_sound);
        run.start = some_starts_fail;
        at_start = table[i].behaviour;
        first_failed_start = table[i].first;
        last_failed_start = table[i].last;
        simulate(&run);
        assert_int_equal(run.log.events->len, table[i].events);
        assert_int_equal(run.end.reason != NULL, table[i].gives_up);
        assert_int_equal(plan_is_complete(run.plan), !table[i].gives_up);
    }
}

static Outcome is_lost_on_its_tenth_job(Simulation *simulation, const Attempt *attempt) {
    (void)attempt;
    return only_if(simulation->jobs == 10 && simulation->losses == 0, DRIVER_RETURNS_ERROR);
}

TEST(a_device_that_is_being_reset_is_given_time) {
    prepare(ONE_CASE, 1, is_lost_on_its_tenth_job);
    run.start = some_starts_fail;
    at_start = DRIVER_RETURNS_ERROR;
    first_failed_start = 1;
    last_failed_start = 2;
    simulate(&run);
    assert_true(plan_is_complete(run.plan) && run.now > 1.5);
}

static bool has_ordinary_inputs(const Attempt *attempt) {
    return attempt->job->segment.ranges[0].limited;
}

static Outcome hangs_on_hard_inputs(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return only_if(runs_v4_of(attempt, "mul_hi") && !has_ordinary_inputs(attempt), DRIVER_HANGS);
}

// A second for 1000 inputs, and on hard ones 50 times as long.
static Outcome is_slow(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    const double seconds = (double)job_inputs(attempt->job) / 1000;
    return (Outcome){.seconds = fmin(has_ordinary_inputs(attempt) ? seconds : 50 * seconds, 0.9 * TIMEOUT)};
}

static Outcome compiles_long(Simulation *simulation, const Attempt *attempt) {
    (void)simulation;
    return (Outcome){.seconds = attempt->is_first_job ? 100 : 0, .is_compiling = true};
}

static Outcome is_slow_once(Simulation *simulation, const Attempt *attempt) {
    return (Outcome){.seconds = simulation->jobs == 0 && attempt->worker == 0 ? 100 : 0};
}

TEST(without_a_timeout_a_hang_is_found_in_seconds_and_slowness_is_no_hang) {
    static const struct {
        Driver *driver;
        bool hangs;
    } table[] = {{hangs_on_hard_inputs, true}, {v4_hangs, true}, {is_slow}, {compiles_long}, {is_slow_once}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        prepare(A_SET, 1, table[i].driver);
        run.limits.probes_hangs = true;
        simulate(&run);
        assert_int_equal(cases_that(HALT_NONE), run.plan->case_count - table[i].hangs);
        assert_int_equal(untraced_events(), 0);
        assert_true(!table[i].hangs || run.now < 25);
        assert_in_range(run.probes, 0, 5);
    }
}

TEST(a_run_that_stops_before_it_has_traced_a_failure_keeps_it) {
    prepare(ONE_GROUP, 1, all_hangs);
    run.limits.time_limit_seconds = 1.5 * TIMEOUT;
    simulate(&run);
    assert_string_equal(run.end.reason, "reached the time limit");
    assert_int_equal(untraced_events(), 1);
    assert_int_equal(cases_that(HALT_TIMEOUT), 0);
}

// The made-up driver builds a program for every job.
TEST(a_process_that_has_built_many_programs_is_replaced) {
    run_with("pow*.strict.buffer", 1, is_sound);
    assert_true(plan_is_complete(run.plan));
    assert_in_range(run.starts, 2, run.jobs / 128 + 1);
}

TEST(short_groups_run_in_several_processes_and_long_ones_then_in_one) {
    prepare("clz|ctz|popcount|abs.uchar|char|uint.strict.buffer.v1", 2, is_sound);
    run.plan = made_up_plan("clz|ctz|popcount|abs.uchar|char|uint.strict.buffer.v1", LEVEL_FULL);
    selection.level = LEVEL_FULL;
    run.plan->selection = &selection;
    simulate(&run);
    assert_int_equal(cases_that(HALT_NONE), run.plan->case_count);
    assert_int_equal(run.runners_of_last_worker, 2);
}

TEST(with_a_time_limit_no_group_runs_far_ahead) {
    made_up_settings();
    Plan *plan = made_up_plan("pow*.strict.buffer", LEVEL_STANDARD);
    Schedule schedule = schedule_new(plan, true);
    GQueue own = G_QUEUE_INIT;
    Assignment next = schedule_take(&schedule, NULL, &own);
    while (next.planned) {
        schedule_settle(next.planned, next.task);
        for (uint32_t i = 0; i < plan->groups->len; i++) {
            const PlannedGroup *other = plan->groups->pdata[i];
            assert_true(other->next == other->ordinals || next.task.ordinal < MAX(2, 4 * other->next));
        }
        next = schedule_take(&schedule, next.planned, &own);
    }
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        assert_true(planned->next == planned->ordinals && planned->ordinals > 32);
    }
    schedule_free(&schedule);
}

TEST(only_a_signal_from_outside_is_no_crash) {
    static const struct {
        int status;
        LossKind kind;
        const char *reason;
    } table[] = {{SIGKILL, LOST_TO_KILL, "SIGKILL"},  {SIGTERM, LOST_TO_KILL, "SIGTERM"},
                 {SIGSEGV, LOST_TO_CRASH, "SIGSEGV"}, {SIGABRT, LOST_TO_CRASH, "SIGABRT"},
                 {0, LOST_TO_CRASH, "with status 0"}, {9 << 8, LOST_TO_CRASH, "with status 9"}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        const Loss loss = loss_by_exit(&table[i].status, PHASE_BUILDING, "");
        assert_int_equal(loss.kind, table[i].kind);
        assert_contains(loss.reason, table[i].reason);
    }
    assert_int_equal(loss_by_exit(NULL, PHASE_LAUNCHING, "").kind, LOST_TO_CRASH);
    assert_int_equal(loss_by_hang(&(WorkerStatus){PHASE_LAUNCHING}, 1).kind, LOST_TO_HANG);
    assert_int_equal(loss_by_hang(&(WorkerStatus){PHASE_LAUNCHING, .is_stopped = true}, 1).kind,
                     LOST_TO_KILL);
}

TEST(when_a_worker_is_overdue) {
    static const struct {
        WorkerStatus status;
        double timeout;
        bool is_overdue;
    } table[] = {{{PHASE_LAUNCHING, 11, .stalled_seconds = 11, .runner_count = 4}, 10, true},
                 {{PHASE_LAUNCHING, 11, .stalled_seconds = 11, .runner_count = 4}, 0, false},
                 {{PHASE_BUILDING, 39, .stalled_seconds = 1, .runner_count = 4}, 10, false},
                 {{PHASE_BUILDING, 41, .stalled_seconds = 1, .runner_count = 4}, 10, true},
                 {{PHASE_IDLE, .stalled_seconds = 99, .still_seconds = 1, .runner_count = 1}, 10, false},
                 {{PHASE_IDLE, .stalled_seconds = 99, .still_seconds = 11, .runner_count = 1}, 10, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        assert_int_equal(is_overdue(&table[i].status, table[i].timeout), table[i].is_overdue);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_halts_only_its_case_or_stays_untraced),
        cmocka_unit_test(an_untraced_event_of_a_shared_program_names_all_its_members),
        cmocka_unit_test(a_crash_ends_the_rest_of_its_segment_and_no_more_at_any_number_of_jobs),
        cmocka_unit_test(a_case_that_always_fails_has_a_bounded_cost),
        cmocka_unit_test(the_tally_is_the_own_programs_and_any_excess_in_a_shared_one_is_an_event),
        cmocka_unit_test(a_function_that_keeps_hanging_is_dropped),
        cmocka_unit_test(a_device_that_keeps_hanging_is_given_up_unless_that_is_expected),
        cmocka_unit_test(a_case_that_is_listed_as_crashing_sometimes_harms_no_other_and_is_always_traced),
        cmocka_unit_test(a_driver_that_fails_among_threads_gets_one_in_each_process),
        cmocka_unit_test(failures_to_start),
        cmocka_unit_test(a_device_that_is_being_reset_is_given_time),
        cmocka_unit_test(without_a_timeout_a_hang_is_found_in_seconds_and_slowness_is_no_hang),
        cmocka_unit_test(a_run_that_stops_before_it_has_traced_a_failure_keeps_it),
        cmocka_unit_test(a_process_that_has_built_many_programs_is_replaced),
        cmocka_unit_test(short_groups_run_in_several_processes_and_long_ones_then_in_one),
        cmocka_unit_test(with_a_time_limit_no_group_runs_far_ahead),
        cmocka_unit_test(only_a_signal_from_outside_is_no_crash),
        cmocka_unit_test(when_a_worker_is_overdue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
