#include "common/explain/explain.h"

#include "common/engines/elementwise/elementwise.h"
#include "common/explain/elementwise/explain.h"
#include "common/explain/other_route.h"
#include "common/model/causes.h"
#include "common/plan/expected_inputs.h"
#include "common/text/witness_text.h"

// For trials. Each has a context of its own on the device.
enum { MOST_PROCESSES = 4 };

// One function and type, whose faults are explained together since they may be the same.
typedef struct {
    GPtrArray *cases;
    GArray *faults; // Of Unexplained, the plainest cases first.
} FunctionWork;

typedef struct {
    const Plan *plan;
    TrialLimits limits;
    GArray *works;
    _Atomic uint32_t next_work, next_process, unfinished;
} Explaining;

typedef void Explainer(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);

// NULL if there is none. The element-wise engine lies below this folder, so it cannot name its own.
static Explainer *explainer_of(Group group) {
    const Engine *engine = function_engine(catalog_function(group.function));
    return engine == &elementwise_engine ? elementwise_explain : engine->explain;
}

static void clear_work(void *work) {
    g_ptr_array_unref(((FunctionWork *)work)->cases);
    g_array_unref(((FunctionWork *)work)->faults);
}

static FunctionWork work_for(const RunResults *results, const CaseResult *one_case) {
    const FunctionWork work = {g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(Unexplained))};
    FOR_EACH_CASE (result, results->cases) {
        if (!same_function_and_type(result, one_case)) {
            continue;
        }
        g_ptr_array_add(work.cases, result);
        Unexplained unexplained = {result};
        if (case_counts_as(result) != COUNTS_AS_FAILED ||
            !case_named(result->id, &unexplained.group, &unexplained.width) ||
            (!explainer_of(unexplained.group) && results->run.route == VIA_SOURCE)) {
            continue;
        }
        FOR_EACH_FAULT (fault, result->faults) {
            if (!fault->is_expected) {
                unexplained.fault = fault;
                g_array_append_val(work.faults, unexplained);
            }
        }
    }
    return work;
}

static void add_work(GArray *works, const RunResults *results, const FunctionFault *joined) {
    for (uint32_t i = 0; i < works->len; i++) {
        if (same_function_and_type(g_array_index(works, FunctionWork, i).cases->pdata[0], joined->result)) {
            return;
        }
    }
    FunctionWork work = work_for(results, joined->result);
    if (work.faults->len > 0) {
        g_array_append_val(works, work);
    } else {
        clear_work(&work);
    }
}

// Time may run out, so the fault that the summary will show for each cause comes before all the others.
static GArray *list_work(const RunResults *results) {
    GArray *works = g_array_new(FALSE, FALSE, sizeof(FunctionWork));
    g_array_set_clear_func(works, clear_work);
    g_autoptr(GPtrArray) faults = unexpected_function_faults(results);
    g_autoptr(GPtrArray) causes = causes_of(faults);
    for (uint32_t i = 0; i < causes->len; i++) {
        add_work(works, results, ((const Cause *)causes->pdata[i])->faults->pdata[0]);
    }
    for (uint32_t i = 0; i < causes->len; i++) {
        const GPtrArray *members = ((const Cause *)causes->pdata[i])->faults;
        for (uint32_t k = 1; k < members->len; k++) {
            add_work(works, results, members->pdata[k]);
        }
    }
    return works;
}

// The widths of the program that the run built for the job. A trial asks for the same, which a driver may
// have cached.
static uint32_t built_widths(const Plan *plan, const Job *job) {
    uint32_t widths = job->widths;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        if (memcmp(&planned->group, &job->group, sizeof(Group)) != 0) {
            continue;
        }
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const Segment *segment = &g_array_index(planned->segments, Segment, k);
            if (segment->program == job->segment.program && (segment->widths & job->widths)) {
                widths |= segment->widths & planned->widths;
            }
        }
    }
    return widths;
}

// What the case's own kernel gives for the call. Clear it.
static Tally run_call(Trials *trials, const Plan *plan, Job job, const GArray *inputs) {
    Tally tally = {0};
    const uint32_t built = built_widths(plan, &job);
    job.segment.idle_widths = built & ~job.widths;
    job.widths = job.segment.widths = built;
    trial_process_run_job(trials, job, inputs, &tally);
    return tally;
}

// The smallest call was wrong in a plain kernel. Its replay command, which runs a case's own kernel, is shown
// only if it fails there too.
static void try_replay(Trials *trials, const Plan *plan, Explanation *explanation) {
    Job job = {.settings = &plan->shared.shared->settings};
    Width width = V1;
    if (!explanation->smallest.witness.lane_count || !case_named(explanation->case_id, &job.group, &width)) {
        return;
    }
    job.widths = ONLY(width);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (plan_call(&job, explanation->smallest.witness, inputs)) {
        Tally tally = run_call(trials, plan, job, inputs);
        explanation->smallest.witness_is_tried = tally_failures(&tally) > 0;
        tally_clear(&tally);
    }
}

// An entry's call is run by every gate, so it must be one more failure of the very fault, in the fault's own
// case. If the smallest call is that, it is offered in place of the example.
static void offer_as_witness(Trials *trials, const Plan *plan, const Unexplained *unexplained) {
    const Fault *fault = unexplained->fault;
    const Finding *smallest = &fault->example->explanation->smallest;
    const Witness *own = &fault->example->witness;
    Job job = {unexplained->group, .widths = ONLY(unexplained->width),
               .settings = &plan->shared.shared->settings};
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (!smallest->witness_is_tried || !region_has_call(&fault->region, smallest) ||
        !smallest->witness.literal_positions != !own->literal_positions ||
        !smallest->witness.narrowing != !own->narrowing ||
        !function_engine(catalog_function(job.group.function))
             ->plan_witness(&job, &smallest->witness, inputs)) {
        return;
    }
    Tally tally = run_call(trials, plan, job, inputs);
    const Cell *cell = tally.cells && tally.cells->len == 1 ? &g_array_index(tally.cells, Cell, 0) : NULL;
    if (cell && region_holds(&fault->region, &cell->region) && cell->error <= fault->error) {
        g_autofree char *text = witness_text(smallest);
        fault->example->shrunk_witness = kept_text(text);
    }
    tally_clear(&tally);
}

static void do_work(Trials *trials, Explaining *explaining, const FunctionWork *work) {
    const Unexplained *faults = &g_array_index(work->faults, Unexplained, 0);
    Explainer *explain = explainer_of(faults->group);
    if (explain) {
        explain(trials, faults, work->faults->len, work->cases);
    }
    if (trials->settings->route != VIA_SOURCE) {
        compare_with_source(trials, explaining->plan, faults, work->faults->len);
    }
    explaining->unfinished += trials->is_out_of_time;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < work->faults->len; i++) {
        Explanation *explanation = (Explanation *)fault_explanation(faults[i].fault);
        if (!explanation) {
            continue;
        }
        if (g_hash_table_add(tried, explanation)) {
            try_replay(trials, explaining->plan, explanation);
        }
        offer_as_witness(trials, explaining->plan, &faults[i]);
    }
}

// Each thread has a process for its trials, and takes the next work until there is none.
static void *work_through(void *context) {
    Explaining *explaining = context;
    Trials *trials =
        trial_process_new(explaining->plan->shared, explaining->next_process++, explaining->limits);
    trials->selection = explaining->plan->selection;
    for (uint32_t i = explaining->next_work++; i < explaining->works->len; i = explaining->next_work++) {
        do_work(trials, explaining, &g_array_index(explaining->works, FunctionWork, i));
    }
    trial_process_free(trials);
    mpfr_free_cache();
    return NULL;
}

void explain_faults(RunResults *results, const Plan *plan, TrialLimits limits) {
    g_autoptr(GArray) works = list_work(results);
    Explaining explaining = {plan, limits, works};
    GThread *threads[MOST_PROCESSES];
    const uint32_t count = MIN(MIN(works->len, plan->selection->jobs), MOST_PROCESSES);
    for (uint32_t i = 0; i < count; i++) {
        threads[i] = g_thread_new("explaining", work_through, &explaining);
    }
    for (uint32_t i = 0; i < count; i++) {
        g_thread_join(threads[i]);
    }
    if (explaining.unfinished) {
        texts_add(&results->run.notices,
                  "time ran out before the faults of %u functions and types were explained; --explain-time "
                  "allows more",
                  explaining.unfinished);
    }
}
