#include "common/explain/repro.h"

#include <errno.h>

#include "common/explain/markdown.h"
#include "common/explain/plain_source.h"
#include "common/explain/program.h"
#include "common/model/novelty.h"
#include "common/opencl/link.h"
#include "common/opencl/source.h"
#include "common/opencl/translator.h"
#include "common/support/console.h"
#include "common/support/output.h"
#include "common/support/quit.h"

void repro_require_folder(const char *folder) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        quit(EXIT_BAD_USAGE, "cannot make the folder '%s': %s", folder, g_strerror(errno));
    }
    g_autofree char *file = g_build_filename(folder, "reproducer.c", NULL);
    require_writable(file);
}

// The job's inputs, if they are listed and not made from a seed. A finding that fails alone becomes the only
// one, which changes the job and the finding's lane. Free the result.
static Arguments *listed_inputs(const Plan *plan, Job *job, Finding *finding) {
    // A hunt's inputs depend on its results, so its chunk cannot be made again. One of expressions can be.
    const bool alone =
        finding && finding->arity > 0 && !*finding->expression &&
        (is_adaptive(job->segment.kind) || (finding->fails_alone && job->segment.kind != INPUTS_LISTED));
    if (alone) {
        job->segment = (Segment){.program = job->segment.program, .kind = INPUTS_LISTED, 1, 1};
        job->chunk = finding->lane = 0;
    }
    const size_t count = job->segment.kind == INPUTS_LISTED ? job_inputs(job) : 0;
    Arguments *listed = g_new0(Arguments, count);
    for (size_t i = 0; i < count; i++) {
        listed[i] = alone ? finding_arguments(finding)
                          : shared_file_input(plan->shared, job->segment.listed_offset +
                                                                (job_first_input(job) + i) * sizeof *listed);
    }
    return listed;
}

// With the test's own kernel and launch. NULL if the chunk is not in the plan.
static Reproducer *as_it_was_run(const Plan *plan, const FunctionFault *failure) {
    const CaseResult *result = failure->result;
    g_autofree Finding *finding =
        failure->fault ? g_memdup2(fault_example(result, failure->fault), sizeof *finding) : NULL;
    Job job;
    if (!plan_find_job(plan, result, finding, &job)) {
        say(stderr, PLAIN, "ulpgate: cannot find the chunk in which %s failed\n", result->id);
        return NULL;
    }
    g_autofree Arguments *listed = listed_inputs(plan, &job, finding);
    job.listed = listed;
    g_autofree char *kernels = job_kernels(&job);
    Reproducer *reproducer =
        reproducer_new(plain_source(job.group, job.settings, kernels),
                       kept_format("run_%s", width_name(first_width(job.widths))), job.group, job.settings);
    const bool only_builds =
        !finding && (result->halt == HALT_BUILD_ERROR || strstr(result->reason, phase_text(PHASE_BUILDING)));
    if (!only_builds) {
        function_engine(catalog_function(job.group.function))->describe(reproducer, &job, finding);
    }
    return reproducer;
}

static bool write_one(const char *folder, const char *name, const RunResults *results, const Plan *plan,
                      const FunctionFault *failure) {
    const Explanation *explanation = fault_explanation(failure->fault);
    const Reproducer *smallest = explanation ? explanation->reproducer : NULL;
    g_autoptr(Reproducer) whole = smallest ? NULL : as_it_was_run(plan, failure);
    const Reproducer *reproducer = smallest ? smallest : whole;
    if (!reproducer) {
        return false;
    }
    g_autofree char *problem = NULL;
    g_autoptr(GBytes) module = reproducer->route == VIA_SPIRV
                                   ? translate(&plan->shared.shared->settings, reproducer->source,
                                               reproducer->options, NULL, &problem)
                                   : NULL;
    if (problem) {
        say(stderr, PLAIN, "ulpgate: the translator failed on the reproducer %s: %s\n", name, problem);
        return false;
    }
    g_autofree char *report = markdown_text(name, reproducer, results, failure);
    return program_write(folder, name, reproducer, module, results, failure) &&
           (!module || write_output(kept_format("%s/%s.spv", folder, name), g_bytes_get_data(module, NULL),
                                    g_bytes_get_size(module))) &&
           write_output(kept_format("%s/%s.cl", folder, name), reproducer->source,
                        strlen(reproducer->source)) &&
           write_output(kept_format("%s/%s.md", folder, name), report, strlen(report));
}

// Its case and rule, and a number if an earlier fault has those too.
static const char *new_file_name(Texts **taken, const FunctionFault *failure) {
    g_autofree char *plain =
        g_strjoin(".", failure->result->id, failure_kind(failure->result, failure->fault), NULL);
    g_autoptr(GString) name = g_string_new(plain);
    for (uint32_t number = 2; texts_have(*taken, name->str); number++) {
        g_string_printf(name, "%s-%u", plain, number);
    }
    texts_add(taken, "%s", name->str);
    return texts_at(*taken, texts_count(*taken) - 1);
}

bool repro_write(const char *folder, const RunResults *results, const Plan *plan) {
    g_autoptr(GPtrArray) failures = unexpected_function_faults(results);
    g_autoptr(GPtrArray) names = NULL;
    bool written = true;
    for (uint32_t i = 0; i < failures->len; i++) {
        written &=
            write_one(folder, new_file_name(&names, failures->pdata[i]), results, plan, failures->pdata[i]);
    }
    return written;
}
