#include "tests/support/made_up_run.h"

#include <unistd.h>

#include "common/engines/elementwise/chunk.h"
#include "common/run/record.h"
#include "common/verdict/update.h"
#include "common/verdict/verdict.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

Expectations *expectations_of_text(const char *text) {
    made_up_settings();
    g_autoptr(GPtrArray) texts = NULL;
    if (text) {
        texts_add(&texts, "known.txt");
        texts_add(&texts, "%s", text);
    }
    return expectations_from_texts(texts);
}

static uint32_t right_result(Type type, Arguments in) {
    const uint32_t x = (uint32_t)in.bits[0];
    if (type == TYPE_UINT) {
        const uint32_t count = in.bits[1] % 32;
        return x << count | x >> (32 - count) % 32;
    }
    float value = 0;
    memcpy(&value, &x, sizeof value);
    value = floorf(value);
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void compute(const MadeUpRun *run, const Job *job, const Chunk *chunk, uint8_t *output) {
    FOR_EACH_WIDTH (width, job->widths) {
        const CaseName name = case_name(job->group, width);
        uint32_t *results = (uint32_t *)(void *)(output + chunk->output_offsets[width][0]);
        for (size_t lane = chunk->first_judged; lane < chunk->judged[width]; lane++) {
            const Arguments in = chunk_arguments(chunk, lane);
            results[lane] =
                run->implementation(run->context, name.text, in, right_result(job->group.type, in));
            if (run->recorded_outputs && (job_recorded_widths(job) & ONLY(width))) {
                *run->recorded_outputs +=
                    wrong_call_digest(job_order(job, lane), scramble(width) + results[lane]);
            }
        }
    }
}

// Free them.
static void *shared_bytes(const Plan *plan, uint64_t offset, size_t size) {
    void *bytes = g_malloc(size);
    assert_int_equal(pread(plan->shared.file, bytes, size, (off_t)offset), size);
    return bytes;
}

static const uint8_t *same_output(void *output) {
    return output;
}

static void run_job(const MadeUpRun *run, const Plan *plan, const PlannedGroup *planned, Job job) {
    const uint32_t counted = job.widths;
    g_autofree Tally *tallies = g_new0(Tally, WIDTH_COUNT);
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    job.widths &= ~job.segment.idle_widths;
    FOR_EACH_WIDTH (width, job.widths) {
        job.worst_so_far[width] = tally_worst_so_far(&planned->cases[width]->tally);
        job.known[width].regions =
            shared_bytes(plan, job.known[width].offset, job.known[width].count * sizeof(Region));
        g_ptr_array_add(copies, (void *)job.known[width].regions);
    }
    if (job.segment.kind == INPUTS_LISTED) {
        job.listed = shared_bytes(plan, job.segment.listed_offset, job_inputs(&job) * sizeof(Arguments));
        g_ptr_array_add(copies, (void *)job.listed);
    }
    if (job.widths) {
        const Layout layout = layout_of(&job);
        g_autofree uint8_t *input = g_malloc0(layout.input_bytes);
        g_autofree uint8_t *output = g_malloc0(layout.output_bytes);
        chunk_fill(&layout, &job, input);
        Chunk chunk = chunk_of(&layout, &job, input, output);
        chunk.run_again = same_output;
        chunk.context = output;
        compute(run, &job, &chunk, output);
        chunk_tally(&chunk, &layout, &job, tallies, NULL);
        job_digest_inputs(&job, input, job_inputs(&job) * sizeof(uint32_t), tallies);
        job_mark_tallies(&job, tallies);
    }
    FOR_EACH_WIDTH (width, counted) {
        tallies[width].chunks = 1;
        tally_merge(&planned->cases[width]->tally, &tallies[width]);
        tally_clear(&tallies[width]);
    }
}

RunResults *made_up_results(const MadeUpRun *run, const Expectations *expectations) {
    g_auto(GStrv) words = g_strsplit(run->patterns, " ", -1);
    g_autoptr(GPtrArray) patterns = NULL;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    for (char **word = words; *word; word++) {
        texts_add(&patterns, "%s", *word);
    }
    Selection selection = {
        patterns,       none,       LEVEL_QUICK,      run->inputs, run->seed, .hard_cases = "none",
        .ranges = none, .shard = 1, .shard_count = 1, .jobs = 1};
    expectations_guide(expectations, &selection);
    Plan *plan = plan_new(&selection, made_up_shared_file());
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        for (uint64_t ordinal = 0; ordinal < planned->ordinals; ordinal++) {
            const Task task = {ordinal, planned->widths & ~planned->left_out};
            run_job(run, plan, planned, plan_job(plan, planned, task));
        }
    }
    RunResults *results = record_command(&selection, (char *const[]){NULL});
    texts_extend(&results->run.expectation_texts, expectations->texts);
    g_auto(EventLog) log = event_log_new();
    record_run(results, plan, &log, (RunEnd){0});
    plan_free(plan);
    return results;
}

char *made_up_update(const MadeUpRun *run, const char *text) {
    g_autoptr(Expectations) expectations = expectations_of_text(text);
    g_autoptr(RunResults) results = made_up_results(run, expectations);
    verdict_apply(expectations, results, true, "ulpgate");
    return expectations_text(results, NULL, expectations, "known.txt");
}

ExitCode made_up_gate(const MadeUpRun *run, const char *text, char **said) {
    g_autoptr(Expectations) expectations = expectations_of_text(text);
    g_autoptr(RunResults) results = made_up_results(run, expectations);
    verdict_apply(expectations, results, false, "ulpgate");
    g_autoptr(GPtrArray) lines = NULL;
    FOR_EACH_CASE (result, results->cases) {
        texts_add(&lines, "%s %s %s", result->id, status_names[result->status], result->reason);
    }
    texts_extend(&lines, results->run.errors);
    if (said) {
        *said = texts_joined(lines, "\n");
    }
    return results_exit_code(results);
}
