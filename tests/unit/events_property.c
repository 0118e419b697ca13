// Seeded runs of the real supervisor, resume folder and verdict on a made-up driver with random faults,
// random expectations, several workers, shared programs, and kills of the whole run. An argument gives
// another first seed, and a second how many to try.
//
// 1. A run that exits 0 has an entry behind every failure that happened in it.
// 2. No case is halted unless it failed in that way alone.
// 3. If every fault is steady and listed, the run exits 0.
// 4. If every fault is steady, the tallies and halts are those of one unbroken run with one thread.
#include <glib/gstdio.h>
#include <unistd.h>

#include "common/run/halts.h"
#include "common/run/record.h"
#include "common/verdict/verdict.h"
#include "tests/support/planning.h"
#include "tests/support/simulation.h"
#include "tests/support/testing.h"

#define CASES "hadd|mul_hi|rotate.uint.strict.buffer|literal|nested.v1|v4"

enum { MOST_FAULTS = 4, MOST_KILLS = 3, MOST_JOBS = 4, TIMEOUT = 300 };

static uint32_t first_seed = 1, seeds = 1000;

// When a fault shows. Only the first is steady.
typedef enum { ALWAYS, WHEN_SHARED, WHEN_NOT_SHARED, AMONG_WIDTHS, ONCE, OCCASIONS } Occasion;

typedef struct {
    Behaviour behaviour; // DRIVER_ANSWERS for wrong results.
    Occasion occasion;
    const PlannedGroup *planned;
    Width width;
    uint64_t
        ordinal; // It is in that chunk's program if in a build, and otherwise in its segment from there on.
    bool in_build, in_every_segment;
    bool is_slow_afterwards; // Every job that is run alone then takes most of the timeout.
    bool has_struck;
} PlantedFault;

// A crash, hang or build error that the supervisor was told of, or wrong results that need sharing.
typedef struct {
    EventKind kind;
    Assignment job;
    GArray *under_way;
    bool was_alone; // One case, in a way that leaves no other cause.
} Strike;

typedef struct {
    uint32_t seed;
    GRand *chance;
    Plan *plan;
    PlantedFault faults[MOST_FAULTS];
    uint32_t fault_count;
    bool is_steady, is_all_listed;
    GString *entries;
    GArray *strikes;
} Scenario;

#define REQUIRE(scenario, holds)                                                                   \
    do {                                                                                           \
        if (!(holds)) {                                                                            \
            fail_msg("seed %u: %s, with\n%s", (scenario)->seed, #holds, (scenario)->entries->str); \
        }                                                                                          \
    } while (0)

static uint32_t draw(const Scenario *scenario, uint32_t count) {
    return (uint32_t)g_rand_int_range(scenario->chance, 0, (gint32)count);
}

static EventKind kind_of(Behaviour behaviour) {
    static const EventKind kinds[] = {[DRIVER_ANSWERS] = EVENT_WRONG_WHEN_SHARED,
                                      [DRIVER_CRASHES] = EVENT_CRASH,
                                      [DRIVER_RETURNS_ERROR] = EVENT_CRASH,
                                      [DRIVER_IS_STUCK] = EVENT_CRASH,
                                      [DRIVER_HANGS] = EVENT_HANG,
                                      [DRIVER_REFUSES_TO_BUILD] = EVENT_BUILD_ERROR,
                                      [DRIVER_IS_KILLED] = EVENT_OTHER};
    return kinds[behaviour];
}

// The made-up driver.

static bool is_in_program(const PlantedFault *fault, const Attempt *attempt) {
    const Job *job = attempt->job;
    const uint32_t program = planned_segment(fault->planned, fault->ordinal)->program;
    bool has_call = attempt->assignment.planned == fault->planned && job->segment.program == program;
    for (uint32_t i = 0; i < job->sharers.count; i++) {
        const Sharer call = job->sharers.calls[i];
        has_call |= same_but_for_function(job->group, fault->planned->group) &&
                    call.function == fault->planned->group.function && call.program == program;
    }
    return has_call && (job->widths & ONLY(fault->width));
}

static bool is_in_launch(const PlantedFault *fault, Assignment job) {
    if (job.planned != fault->planned || !(job.task.widths & ONLY(fault->width))) {
        return false;
    }
    const bool same_segment =
        planned_segment(job.planned, job.task.ordinal) == planned_segment(job.planned, fault->ordinal);
    return fault->in_every_segment || (same_segment && job.task.ordinal >= fault->ordinal);
}

static bool shows(const PlantedFault *fault, const Attempt *attempt) {
    const Assignment job = attempt->assignment;
    const bool is_occasion[OCCASIONS] = {[ALWAYS] = true,
                                         [WHEN_SHARED] = job.is_shared,
                                         [WHEN_NOT_SHARED] = !job.is_shared,
                                         [AMONG_WIDTHS] = !is_one_case(job),
                                         [ONCE] = !fault->has_struck && (attempt->worker != PROBE_WORKER ||
                                                                         fault->behaviour == DRIVER_CRASHES)};
    return is_occasion[fault->occasion] &&
           (fault->in_build ? is_in_program(fault, attempt) : is_in_launch(fault, job));
}

// A build comes before its launch, so its faults go first.
static Outcome faulty_driver(Simulation *simulation, const Attempt *attempt) {
    Scenario *scenario = simulation->context;
    Outcome outcome = {DRIVER_ANSWERS};
    for (PlantedFault *fault = scenario->faults; fault < scenario->faults + scenario->fault_count; fault++) {
        if (fault->is_slow_afterwards && fault->has_struck && attempt->is_alone) {
            outcome.seconds = 0.6 * TIMEOUT;
            outcome.is_compiling = true;
        }
        if (!shows(fault, attempt)) {
            continue;
        }
        fault->has_struck = true;
        if (fault->behaviour == DRIVER_ANSWERS) {
            outcome.wrong[fault->width]++;
        } else if (outcome.behaviour == DRIVER_ANSWERS || (fault->in_build && !outcome.in_build)) {
            outcome.behaviour = fault->behaviour;
            outcome.in_build = fault->in_build;
        }
    }
    outcome.is_compiling &= outcome.behaviour != DRIVER_HANGS;
    return outcome;
}

static void add_strike(const Scenario *scenario, EventKind kind, Assignment job, const GArray *under_way,
                       bool was_alone) {
    const Strike strike = {kind, job, g_array_copy((GArray *)under_way), was_alone};
    g_array_append_val(scenario->strikes, strike);
}

static uint32_t wrong_in_own_program(Simulation *simulation, const Attempt *attempt, Width width) {
    Attempt own = *attempt;
    own.assignment.is_shared = false;
    own.assignment.task.widths = ONLY(width);
    const Scenario *scenario = simulation->context;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < scenario->fault_count; i++) {
        const PlantedFault *fault = &scenario->faults[i];
        wrong += fault->behaviour == DRIVER_ANSWERS && shows(fault, &own);
    }
    return wrong;
}

static void observe(Simulation *simulation, const Attempt *attempt, Outcome outcome,
                    const GArray *under_way) {
    const Scenario *scenario = simulation->context;
    const Assignment job = attempt->assignment;
    const EventKind kind = kind_of(outcome.behaviour);
    if (outcome.behaviour == DRIVER_ANSWERS) {
        FOR_EACH_WIDTH (width, job.task.widths) {
            if (job.is_shared && outcome.wrong[width] > wrong_in_own_program(simulation, attempt, width)) {
                add_strike(scenario, kind, (Assignment){job.planned, {job.task.ordinal, ONLY(width)}},
                           under_way, false);
            }
        }
    } else if (outcome.behaviour != DRIVER_IS_KILLED) {
        const bool has_no_other_cause =
            kind == EVENT_BUILD_ERROR || (attempt->is_alone && (kind == EVENT_HANG || attempt->is_first_job));
        add_strike(scenario, kind, job, under_way, is_one_case(job) && has_no_other_cause);
    }
}

// The scenario.

static PlantedFault random_fault(const Scenario *scenario) {
    static const Behaviour behaviours[] = {DRIVER_ANSWERS,       DRIVER_ANSWERS,          DRIVER_CRASHES,
                                           DRIVER_RETURNS_ERROR, DRIVER_IS_STUCK,         DRIVER_HANGS,
                                           DRIVER_HANGS,         DRIVER_REFUSES_TO_BUILD, DRIVER_IS_KILLED};
    PlantedFault fault = {behaviours[draw(scenario, G_N_ELEMENTS(behaviours))]};
    fault.occasion = scenario->is_steady ? ALWAYS : draw(scenario, OCCASIONS);
    fault.planned = scenario->plan->groups->pdata[draw(scenario, scenario->plan->groups->len)];
    fault.ordinal = draw(scenario, (uint32_t)fault.planned->ordinals);
    // Faults must often meet in one case, to be tried together.
    if (scenario->fault_count > 0 && draw(scenario, 2)) {
        fault.planned = scenario->faults[0].planned;
        fault.ordinal = draw(scenario, 2) ? scenario->faults[0].ordinal
                                          : draw(scenario, (uint32_t)fault.planned->ordinals);
    }
    const uint32_t widths = planned_segment(fault.planned, fault.ordinal)->widths;
    fault.width = (widths & ONLY(V4)) && draw(scenario, 4) ? V4 : V1;
    fault.in_every_segment = draw(scenario, 3) == 0;
    fault.in_build = fault.behaviour == DRIVER_REFUSES_TO_BUILD ||
                     (fault.behaviour != DRIVER_ANSWERS && draw(scenario, 3) == 0);
    fault.is_slow_afterwards = fault.occasion == ONCE && fault.behaviour == DRIVER_HANGS && draw(scenario, 2);
    if (fault.behaviour == DRIVER_IS_KILLED) {
        fault.occasion = ONCE;
    } else if (fault.behaviour == DRIVER_ANSWERS && fault.occasion > WHEN_NOT_SHARED) {
        fault.occasion = WHEN_SHARED;
    }
    return fault;
}

// Wrong results from a shared program are run again in the case's own, so a second fault is put in the way.
static void aim_at_rerun(const Scenario *scenario, PlantedFault *fault) {
    const PlantedFault *first = &scenario->faults[0];
    if (scenario->is_steady || scenario->fault_count == 0 || first->behaviour != DRIVER_ANSWERS ||
        fault->behaviour == DRIVER_IS_KILLED) {
        return;
    }
    fault->planned = first->planned;
    fault->width = first->width;
    fault->ordinal = first->ordinal;
    if (fault->behaviour == DRIVER_ANSWERS) {
        fault->occasion = first->occasion == ALWAYS ? WHEN_SHARED : ALWAYS;
    } else {
        fault->occasion = WHEN_NOT_SHARED;
    }
}

static void list_case(const Scenario *scenario, const PlantedFault *fault) {
    g_string_append_printf(scenario->entries, "[entry-%zu]\nvaries=%s\ncases=%s\n", scenario->entries->len,
                           draw(scenario, 6) ? "false" : "true",
                           case_name(fault->planned->group, fault->width).text);
    if (fault->behaviour == DRIVER_ANSWERS) {
        g_string_append(scenario->entries, "rule=exact\n");
    } else {
        g_string_append_printf(scenario->entries, "ends=%s\n", event_kind_names[kind_of(fault->behaviour)]);
    }
}

// An unsteady fault's case may be listed as if the fault were its own, which must not excuse it.
static void plant_faults(Scenario *scenario) {
    scenario->is_steady = draw(scenario, 3) == 0;
    scenario->is_all_listed = true;
    const uint32_t count = 1 + draw(scenario, MOST_FAULTS);
    while (scenario->fault_count < count) {
        PlantedFault fault = random_fault(scenario);
        aim_at_rerun(scenario, &fault);
        scenario->faults[scenario->fault_count++] = fault;
        if (fault.behaviour == DRIVER_IS_KILLED) {
            continue;
        }
        if (draw(scenario, 8) > 0) {
            list_case(scenario, &fault);
        } else {
            scenario->is_all_listed = false;
        }
        if (!scenario->is_steady && draw(scenario, 8) == 0) {
            g_string_append_printf(scenario->entries,
                                   "[entry-%zu]\nvaries=true\ncases=" CASES "\ntogether=%s\n",
                                   scenario->entries->len, event_kind_names[kind_of(fault.behaviour)]);
        }
    }
}

static Simulation simulation_of(Scenario *scenario, uint32_t jobs) {
    forget_progress(scenario->plan);
    ((Selection *)scenario->plan->selection)->jobs = jobs;
    return (Simulation){scenario->plan,        {TIMEOUT, .probes_hangs = draw(scenario, 2)},
                        faulty_driver,         .observe = observe,
                        .context = scenario,   .seed = g_rand_int(scenario->chance),
                        .log = event_log_new()};
}

// A kill leaves the journal as it was, perhaps with a part of the save that was being written.
static void kill_run(const Scenario *scenario, Resume *resume, const char *journal) {
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    assert_true(g_file_get_contents(journal, &before, NULL, NULL));
    resume_close(resume, false);
    assert_true(g_file_get_contents(journal, &after, NULL, NULL));
    if (g_str_has_prefix(after, before)) {
        const size_t written = draw(scenario, (uint32_t)(strlen(after) - strlen(before)));
        assert_int_equal(truncate(journal, (off_t)(strlen(before) + written)), 0);
    }
    // Results that were not saved will be made again, and perhaps not in a shared program.
    for (uint32_t i = scenario->strikes->len; i-- > 0;) {
        if (g_array_index(scenario->strikes, Strike, i).kind == EVENT_WRONG_WHEN_SHARED) {
            g_array_remove_index(scenario->strikes, i);
        }
    }
}

static RunResults *run_with_kills(Scenario *scenario, const Expectations *expectations, const char *folder) {
    g_autofree char *journal = g_build_filename(folder, "part-1-of-1.jsonl", NULL);
    g_unlink(journal);
    RunResults *results = record_command(scenario->plan->selection, (char *[]){NULL});
    const uint32_t kills = draw(scenario, 2) * (1 + draw(scenario, MOST_KILLS));
    for (uint32_t i = 0; i <= kills; i++) {
        Simulation simulation = simulation_of(scenario, 1 + draw(scenario, MOST_JOBS));
        if (kills > 0) {
            simulation.resume = resume_open(folder, scenario->plan, results, &simulation.log);
        }
        simulation.most_steps = i < kills ? 1 + draw(scenario, 80) : 0;
        simulate(&simulation);
        if (i < kills) {
            kill_run(scenario, simulation.resume, journal);
        } else {
            record_run(results, scenario->plan, &simulation.log, simulation.end);
            if (simulation.resume) {
                resume_close(simulation.resume, false);
            }
        }
        event_log_clear(&simulation.log);
    }
    results->run.own_inputs = true; // So that an entry whose fault does not show is no failure.
    verdict_apply(expectations, results, false, "ulpgate");
    return results;
}

// The properties.

static const Case *case_of_job(Assignment job) {
    return job.planned->cases[first_width(job.task.widths)];
}

static bool is_listed_together(const Strike *strike) {
    const Expectation *expectation = case_of_job(strike->job)->expectation;
    for (uint32_t i = 0; expectation && i < expectation->entries->len; i++) {
        if (((const Entry *)expectation->entries->pdata[i])->together & ONLY(strike->kind)) {
            return true;
        }
    }
    return false;
}

// Whether the case was in a program that the worker was running.
static bool was_under_way(const Strike *strike, Assignment one_case) {
    for (uint32_t i = 0; i < strike->under_way->len; i++) {
        const Assignment job = g_array_index(strike->under_way, Assignment, i);
        const bool has_group =
            job.planned == one_case.planned || (job.is_shared && job.planned->set == one_case.planned->set);
        if (has_group && ((job.task.widths | job.idle_widths) & one_case.task.widths)) {
            return true;
        }
    }
    return false;
}

// No one can tell a failure from that of a case which was under way, and fails alone in the same way.
static bool has_excuse(const Scenario *scenario, const Strike *strike) {
    if (strike->kind == EVENT_WRONG_WHEN_SHARED) {
        const Task task = strike->job.task;
        const bool is_ended_earlier =
            !widths_not_ended(strike->job.planned, task) &&
            g_array_index(case_of_job(strike->job)->halts, HaltedChunk, 0).ordinal < task.ordinal;
        return is_listed_together(strike) || is_ended_earlier;
    }
    const Halt halt = halt_of_event(strike->kind);
    if (strike->was_alone) {
        return expectation_permits_halt(case_of_job(strike->job)->expectation, halt);
    }
    for (uint32_t i = 0; i < scenario->strikes->len; i++) {
        const Strike *alone = &g_array_index(scenario->strikes, Strike, i);
        if (alone->was_alone && alone->kind == strike->kind && was_under_way(strike, alone->job)) {
            return true;
        }
    }
    return is_listed_together(strike);
}

static void check_pass_is_earned(const Scenario *scenario, const RunResults *results) {
    for (uint32_t i = 0; i < scenario->strikes->len; i++) {
        REQUIRE(scenario, has_excuse(scenario, &g_array_index(scenario->strikes, Strike, i)));
    }
    for (uint32_t i = 0; i < results->run.events->len; i++) {
        REQUIRE(scenario, *((const Event *)results->run.events->pdata[i])->excused_by);
    }
    for (const PlantedFault *fault = scenario->faults; fault < scenario->faults + scenario->fault_count;
         fault++) {
        const Task task = {fault->ordinal,
                           ONLY(fault->width) & planned_segment(fault->planned, fault->ordinal)->widths};
        if (fault->behaviour == DRIVER_ANSWERS && fault->occasion == ALWAYS &&
            widths_not_ended(fault->planned, task)) {
            REQUIRE(scenario, tally_failures(&fault->planned->cases[fault->width]->tally) > 0);
        }
    }
}

static bool has_failed_alone(const Scenario *scenario, const Case *own, Halt halt) {
    for (uint32_t i = 0; i < scenario->strikes->len; i++) {
        const Strike *strike = &g_array_index(scenario->strikes, Strike, i);
        if (strike->was_alone && case_of_job(strike->job) == own && halt_of_event(strike->kind) == halt) {
            return true;
        }
    }
    return false;
}

// Also checks that each halt is deserved. Free it.
static char *outcome_of_cases(const Scenario *scenario) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < scenario->plan->groups->len; i++) {
        const PlannedGroup *planned = scenario->plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            const Case *own = planned->cases[width];
            REQUIRE(scenario, !is_drivers_halt(own->halt) || has_failed_alone(scenario, own, own->halt));
            g_string_append_printf(text, "%s %s, %u chunks, %u wrong\n",
                                   case_name(planned->group, width).text, halt_names[own->halt],
                                   (uint32_t)own->tally.chunks, (uint32_t)tally_failures(&own->tally));
        }
    }
    return g_string_free(text, FALSE);
}

static void clear_strike(void *strike) {
    g_array_unref(((Strike *)strike)->under_way);
}

// Returns whether the run passed although the driver failed.
static bool try_scenario(Plan *plan, uint32_t seed, const char *folder) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    g_autoptr(GString) entries = g_string_new(NULL);
    g_autoptr(GArray) strikes = g_array_new(FALSE, FALSE, sizeof(Strike));
    g_array_set_clear_func(strikes, clear_strike);
    Scenario scenario = {seed, chance, plan, .entries = entries, .strikes = strikes};
    plant_faults(&scenario);
    g_autoptr(Expectations) expectations = expect_in_plan(plan, entries->str);
    g_autoptr(RunResults) results = run_with_kills(&scenario, expectations, folder);
    for (uint32_t i = 0; i < results->run.events->len; i++) { // For the message of a failure.
        g_string_append_printf(entries, "# %s\n", event_sentence(results->run.events->pdata[i]));
    }
    const bool has_passed = results_exit_code(results) == EXIT_AS_EXPECTED;
    if (has_passed) {
        check_pass_is_earned(&scenario, results);
    }
    REQUIRE(&scenario, has_passed || !scenario.is_steady || !scenario.is_all_listed);
    g_autofree char *outcome = outcome_of_cases(&scenario);
    if (scenario.is_steady && results->run.complete) {
        Simulation plain = simulation_of(&scenario, 1);
        simulate(&plain);
        event_log_clear(&plain.log);
        g_autofree char *plain_outcome = outcome_of_cases(&scenario);
        REQUIRE(&scenario, g_str_equal(outcome, plain_outcome));
    }
    return has_passed && results->run.events->len > 0;
}

TEST(every_failure_ends_in_a_failed_run_or_in_an_excuse) {
    made_up_settings();
    Plan *plan = made_up_plan(CASES, LEVEL_QUICK);
    assert_true(plan->sets->len > 1);
    char folder[] =
        "/dev/shm/ulpgate-test-XXXXXX"; // On a disk, syncing the journal would take most of the time.
    assert_non_null(g_mkdtemp(folder));
    uint32_t excused = 0;
    for (uint32_t seed = first_seed; seed < first_seed + seeds; seed++) {
        excused += try_scenario(plan, seed, folder);
    }
    assert_true(excused >= seeds / 10);
    static const char *const files[] = {"part-1-of-1.jsonl", "part-1-of-1.lock", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i], NULL);
        g_remove(path);
    }
}

int main(int argc, char **argv) {
    first_seed = argc > 1 ? (uint32_t)g_ascii_strtoull(argv[1], NULL, 10) : first_seed;
    seeds = argc > 2 ? (uint32_t)g_ascii_strtoull(argv[2], NULL, 10) : seeds;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_failure_ends_in_a_failed_run_or_in_an_excuse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
