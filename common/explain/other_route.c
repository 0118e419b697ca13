#include "common/explain/other_route.h"

#include "common/explain/finding_text.h"

static Showing smallest_from_source(Trials *trials, Reproducer reproducer) {
    reproducer.route = VIA_SOURCE;
    g_autofree uint8_t *contents = trials->run(trials, &reproducer);
    if (!contents) {
        return UNSETTLED;
    }
    return reproducer_passes(&reproducer, contents) ? RIGHT : WRONG;
}

// For a fault that was not shrunk, runs its example's chunk again. Failures outside its region settle
// nothing.
static Showing chunk_from_source(Trials *trials, const Plan *plan, const Unexplained *unexplained) {
    const Fault *fault = unexplained->fault;
    Job job;
    Tally tally = {0};
    if (plan_find_job(plan, unexplained->result, fault->example, &job) && !is_adaptive(job.segment.kind)) {
        job.is_from_source = true;
        trial_process_run_job(trials, job, NULL, &tally);
    }
    Showing showing = tally.inputs > 0 && tally_failures(&tally) == 0 ? RIGHT : UNSETTLED;
    FOR_EACH_FAULT (cell, tally.cells) {
        if (region_holds(&fault->region, &cell->region)) {
            showing = WRONG;
        }
    }
    tally_clear(&tally);
    return showing;
}

void compare_with_source(Trials *trials, const Plan *plan, const Unexplained *faults, size_t count) {
    static const char *const answers[] = {[UNSETTLED] = "not known whether it is wrong from source",
                                          [RIGHT] = "right from source, so only via SPIR-V",
                                          [WRONG] = "wrong from source too"};
    g_autoptr(GHashTable) answered = g_hash_table_new(NULL, NULL);
    for (const Unexplained *own = faults; own < faults + count; own++) {
        Finding *example = own->fault->example;
        if (!example->explanation) {
            example->explanation = kept_explanation((Explanation){"", .case_id = ""});
        }
        Explanation *explanation = (Explanation *)example->explanation;
        if (g_hash_table_add(answered, explanation)) {
            const Showing showing = explanation->reproducer
                                        ? smallest_from_source(trials, *explanation->reproducer)
                                        : chunk_from_source(trials, plan, own);
            explanation->sentence = kept_format("%s; %s", fault_sentence(own->fault), answers[showing]);
        }
    }
}
