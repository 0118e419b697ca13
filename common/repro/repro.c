#include "common/repro/repro.h"

#include <errno.h>

#include "common/report/console.h"
#include "common/repro/program.h"
#include "common/support/output.h"
#include "common/support/quit.h"

void repro_require_folder(const char *folder) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        quit(EXIT_BAD_USAGE, "cannot make the folder '%s': %s", folder, g_strerror(errno));
    }
    g_autofree char *file = g_build_filename(folder, "reproducer.c", NULL);
    require_writable(file);
}

static uint32_t read_values(const json_t *array, Value *values, size_t most) {
    uint32_t count = 0;
    for (; count < MIN(json_array_size(array), most); count++) {
        const json_t *value = json_array_get(array, count);
        for (Type type = 0; type < TYPE_COUNT; type++) {
            if (text_is(value, "type", type_name(type))) {
                values[count] = (Value){type, g_ascii_strtoull(text_of(value, "bits"), NULL, 16)};
            }
        }
    }
    return count;
}

static Finding read_finding(const json_t *object) {
    const json_t *place = json_object_get(object, "place");
    Finding finding = {.present = true,
                       .failed = true,
                       .fails_alone = g_str_has_prefix(text_of(object, "witness"), "at "),
                       .order = count_of(place, "order"),
                       .seed = count_of(place, "seed"),
                       .chunk = count_of(place, "chunk"),
                       .chunk_inputs = count_of(place, "chunk_inputs"),
                       .lane = count_of(place, "lane")};
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        finding.rule = text_is(object, "rule", rule_terms[rule].name) ? rule : finding.rule;
    }
    finding.arity = read_values(json_object_get(object, "arguments"), finding.arguments, MAX_ARGUMENTS);
    finding.output_count = read_values(json_object_get(object, "got"), finding.got, MAX_OUTPUTS);
    read_values(json_object_get(object, "want"), finding.want, MAX_OUTPUTS);
    return finding;
}

// The job that ran the chunk at this width. Witnesses may repeat a chunk's number, with a seed and size of
// their own. Without a finding, the first with the number.
static bool find_job(const Plan *plan, const json_t *item, const Finding *finding, Job *job) {
    const PlannedGroup *planned = plan->groups->pdata[count_of(item, "number") / WIDTH_COUNT];
    const uint32_t widths = ONLY(count_of(item, "number") % WIDTH_COUNT);
    const uint64_t chunk = finding ? finding->chunk : count_of(item, "halted_chunk");
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        *job = (Job){planned->group, *segment, widths, chunk / SEGMENT_NUMBERS,
                     .settings = &plan->shared.shared->settings};
        if (segment->number == chunk % SEGMENT_NUMBERS && (segment->widths & widths) &&
            job->chunk >= segment->first_chunk && job->chunk < segment_chunks(segment) &&
            (!finding || (job_order(job, finding->lane) == finding->order && segment->seed == finding->seed &&
                          job_inputs(job) == finding->chunk_inputs))) {
            return true;
        }
    }
    return false;
}

// An input that fails alone becomes the job's only one. Free the result.
static Arguments *listed_inputs(const Plan *plan, Job *job, Finding *finding) {
    // A hunt's inputs depend on its results, so its chunk cannot be made again.
    const bool alone =
        finding && finding->arity > 0 &&
        (job->segment.kind == INPUTS_HUNTED || (finding->fails_alone && job->segment.kind != INPUTS_LISTED));
    if (alone) {
        job->segment = (Segment){.program = job->segment.program, .kind = INPUTS_LISTED, 1, 1};
        job->chunk = finding->lane = 0;
    }
    const size_t count = job->segment.kind == INPUTS_LISTED ? job_inputs(job) : 0;
    Arguments *listed = g_new0(Arguments, count);
    for (size_t i = 0; i < count; i++) {
        listed[i] = alone ? (Arguments){{finding->arguments[0].bits, finding->arguments[1].bits,
                                         finding->arguments[2].bits}}
                          : shared_file_input(plan->shared, job->segment.listed_offset +
                                                                (job_first_input(job) + i) * sizeof *listed);
    }
    return listed;
}

static bool write_one(const char *folder, const json_t *report, const Plan *plan,
                      const DigestFailure *failure) {
    Finding read = read_finding(failure->finding);
    Finding *finding = failure->finding ? &read : NULL;
    Job job;
    if (!find_job(plan, failure->item, finding, &job)) {
        say(stderr, PLAIN, "ulpgate: cannot find the chunk in which %s failed\n",
            text_of(failure->item, "id"));
        return false;
    }
    g_autofree Arguments *listed = listed_inputs(plan, &job, finding);
    job.listed = listed;
    g_auto(Scene) scene = scene_new(&job);
    const Engine *engine = function_engine(catalog_function(job.group.function));
    const bool only_builds =
        !finding && (text_is(failure->item, "halted", "build_error") ||
                     strstr(text_of(failure->item, "reason"), phase_text(PHASE_BUILDING)));
    if (!only_builds) {
        engine->stage(&scene, finding);
    }
    g_autofree char *name =
        g_strjoin(".", text_of(failure->item, "id"), failure_kind(failure->item, failure->finding), NULL);
    return program_write(folder, name, &scene, report, failure);
}

bool repro_write(const char *folder, const json_t *report, const Plan *plan) {
    if (!plan) {
        say(stderr, PLAIN, "ulpgate: --repro needs the run itself: give it to the shards\n");
        return false;
    }
    g_autoptr(GPtrArray) failures = digest_failures(report);
    bool written = true;
    for (uint32_t i = 0; i < failures->len; i++) {
        const DigestFailure *failure = failures->pdata[i];
        // An unexpected pass has nothing to show.
        if (failure->finding || json_object_get(failure->item, "halted_chunk")) {
            written &= write_one(folder, report, plan, failure);
        }
    }
    return written;
}
