#include "common/elementwise/chunk.h"

#include "common/elementwise/witnesses.h"

typedef struct {
    const Layout *layout;
    const Job *job;
    Batch *batch, *spare;
    const uint8_t *second_output;
} Rerun;

void chunk_fill(const Layout *layout, const Job *job, uint8_t *input) {
    Stream stream;
    ArgumentBlock block;
    job_stream(job, &layout->variant, &stream);
    // A listed chunk may start anywhere in a block.
    const uint64_t first_block = stream.kind == STREAM_LISTED ? 0 : job_first_input(job) / BLOCK_LANES;
    for (size_t lane = 0; lane < layout->lanes; lane += BLOCK_LANES) {
        layout_claim_block(layout, lane, input);
        stream_fill(&stream, first_block + lane / BLOCK_LANES, &block);
        layout_store_block(layout, &block, lane, input);
    }
}

void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch) {
    chunk_fill(layout, job, batch_input(batch, layout->input_bytes));
}

static const uint8_t *run_again(void *context) {
    Rerun *rerun = context;
    if (!rerun->second_output) {
        const size_t bytes = rerun->layout->input_bytes;
        memcpy(batch_input(rerun->spare, bytes), batch_input(rerun->batch, bytes), bytes);
        layout_queue(rerun->layout, rerun->job, rerun->spare, SECOND_POISON);
        rerun->second_output = batch_wait(rerun->spare);
    }
    return rerun->second_output;
}

static void check_guards(const Layout *layout, const Job *job, const uint8_t *output, Tally *tallies) {
    const Subject *subject = &layout->variant.subject;
    FOR_EACH_WIDTH (width, job->widths) {
        for (size_t k = 0; k < subject->output_count; k++) {
            const size_t written = layout->launched[width] * format_bytes(subject->output_formats[k]);
            const uint8_t *guard = output + layout->output_offsets[width][k] + written;
            const size_t size = layout->output_strides[k] - written;
            if (guard[0] != FIRST_POISON || memcmp(guard, guard + 1, size - 1) != 0) {
                Finding finding = job_finding(job, layout->judged[width] - 1);
                finding.failed = true;
                finding.rule = RULE_OVERRUN;
                g_snprintf(finding.note, sizeof finding.note, "in a launch of %zu work-items",
                           layout_launch(layout, job, width).work_items);
                tally_add_failures(&tallies[width], &finding, 1);
            }
        }
    }
}

// An example is labelled if a second run of the chunk gives another result there. That run is made only for
// a new rule, or for an example that would not fail again outside its chunk.
static void label_intermittent(Rerun *rerun, const uint8_t *output, Width width, uint32_t old_rules,
                               const GArray *cells) {
    for (uint32_t i = 0; cells && i < cells->len; i++) {
        Finding *example = g_array_index(cells, Cell, i).example;
        if (!example || example->rule == RULE_UNWRITTEN ||
            ((old_rules & ONLY(example->rule)) && example->witness.lane_count > 0)) {
            continue;
        }
        for (size_t k = 0; k < example->output_count; k++) {
            example->intermittent |= layout_result(rerun->layout, output, width, k, example->lane) !=
                                     layout_result(rerun->layout, run_again(rerun), width, k, example->lane);
        }
    }
}

static uint32_t rules_in(const GArray *cells) {
    uint32_t rules = 0;
    for (uint32_t i = 0; cells && i < cells->len; i++) {
        rules |= ONLY(g_array_index(cells, Cell, i).region.rule);
    }
    return rules;
}

void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks) {
    Rerun rerun = {layout, job, batch, spare, NULL};
    const uint8_t *input = batch_input(batch, layout->input_bytes);
    const uint8_t *output = batch_wait(batch);
    uint32_t old_rules[WIDTH_COUNT] = {0};
    FOR_EACH_WIDTH (width, job->earlier ? job->widths : 0) {
        old_rules[width] = rules_in(job->earlier[width]);
    }
    for (size_t k = 0; k < layout->variant.subject.arity; k++) {
        job_digest_inputs(job, input + layout->argument_offsets[k],
                          job_inputs(job) * format_bytes(layout->variant.subject.argument_formats[k]),
                          tallies);
    }
    Checker *checker = checker_new(job, layout, tallies, run_again, &rerun);
    for (size_t lane = 0; lane < layout->lanes; lane += BLOCK_LANES) {
        checker_check(checker, input, output, lane, peaks ? &peaks[lane / BLOCK_LANES] : NULL);
    }
    checker_finish(checker);
    check_guards(layout, job, output, tallies);
    find_witnesses(job, spare, tallies);
    rerun.second_output = NULL; // The search has used the spare.
    FOR_EACH_WIDTH (width, job->widths) {
        label_intermittent(&rerun, output, width, old_rules[width], tallies[width].cells);
    }
    job_mark_tallies(job, tallies);
}

void chunk_merge_part(Job *part, Tally *found, Tally *tallies) {
    FOR_EACH_WIDTH (width, part->widths) {
        tally_merge(&tallies[width], &found[width]);
        tally_clear(&found[width]);
        const Standing own = tally_standing(&tallies[width]);
        if (outranks(own.rank, own.order, &part->standings[width])) {
            part->standings[width] = own;
        }
    }
}

void chunk_run_part(const Layout *layout, Job *part, Batch *batch, Batch *spare, Tally *tallies,
                    Peak *peaks) {
    g_autofree Tally *found = g_new0(Tally, WIDTH_COUNT);
    layout_queue(layout, part, batch, FIRST_POISON);
    chunk_check(layout, part, batch, spare, found, peaks);
    chunk_merge_part(part, found, tallies);
}
