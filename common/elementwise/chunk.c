#include "common/elementwise/chunk.h"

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
        // With no spare, the batch's own output is given up.
        Batch *batch = rerun->spare ? rerun->spare : rerun->batch;
        memmove(batch_input(batch, bytes), batch_input(rerun->batch, bytes), bytes);
        layout_queue(rerun->layout, rerun->job, batch, SECOND_POISON);
        rerun->second_output = batch_wait(batch);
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
                tally_add_failure(&tallies[width], &finding);
            }
        }
    }
}

// A failure that will be shown is labelled if a second run of the chunk gives another result there.
static void label_intermittent(Rerun *rerun, const uint8_t *output, Tally *tallies) {
    const Layout *layout = rerun->layout;
    FOR_EACH_WIDTH (width, rerun->job->widths) {
        for (size_t rule = 0; rule < RULE_COUNT; rule++) {
            Finding *finding = &tallies[width].first[rule];
            for (size_t k = 0; finding->present && rule != RULE_UNWRITTEN && k < finding->output_count; k++) {
                const size_t size = format_bytes(layout->variant.subject.output_formats[k]);
                const size_t offset = layout->output_offsets[width][k] + finding->lane * size;
                finding->intermittent |= memcmp(output + offset, run_again(rerun) + offset, size) != 0;
            }
        }
    }
}

void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks) {
    Rerun rerun = {layout, job, batch, spare, NULL};
    const uint8_t *input = batch_input(batch, layout->input_bytes);
    const uint8_t *output = batch_wait(batch);
    g_autofree uint8_t *kept = spare ? NULL : g_memdup2(output, layout->output_bytes);
    output = spare ? output : kept;
    Checker *checker = checker_new(job, layout, tallies, run_again, &rerun);
    for (size_t lane = 0; lane < layout->lanes; lane += BLOCK_LANES) {
        checker_check(checker, input, output, lane, peaks ? &peaks[lane / BLOCK_LANES] : NULL);
    }
    checker_free(checker);
    check_guards(layout, job, output, tallies);
    if (spare) {
        label_intermittent(&rerun, output, tallies);
    }
}

void chunk_merge_part(Job *part, const Tally *found, Tally *tallies) {
    FOR_EACH_WIDTH (width, part->widths) {
        tally_merge(&tallies[width], &found[width]);
        Standing *standing = &part->standings[width];
        const Standing own = tally_standing(&tallies[width]);
        if (outranks(own.rank, own.order, standing)) {
            standing->rank = own.rank;
            standing->order = own.order;
        }
        for (size_t rule = 0; rule < RULE_COUNT; rule++) {
            standing->first_order[rule] = MIN(standing->first_order[rule], own.first_order[rule]);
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

// Does what --at does.
static bool fails_alone(const Job *job, Width width, const Finding *finding, Batch *spare) {
    const Arguments in = {
        {finding->arguments[0].bits, finding->arguments[1].bits, finding->arguments[2].bits}};
    Job alone = {job->group,
                 {.kind = INPUTS_LISTED, .inputs = 1, .chunk_inputs = 1},
                 ONLY(width),
                 .settings = job->settings,
                 .listed = &in};
    g_autofree Tally *tallies = g_new0(Tally, WIDTH_COUNT);
    alone.standings[width] = tally_standing(&tallies[width]);
    const Layout layout = layout_of(&alone);
    chunk_make_inputs(&layout, &alone, spare);
    layout_queue(&layout, &alone, spare, FIRST_POISON);
    chunk_check(&layout, &alone, spare, NULL, tallies, NULL);
    return tallies[width].broken[finding->rule] > 0;
}

void chunk_try_alone(const Job *job, Batch *spare, Tally *tallies) {
    const bool already_alone = job->segment.kind == INPUTS_LISTED && job->segment.inputs == 1;
    FOR_EACH_WIDTH (width, job->widths) {
        for (size_t rule = 0; rule < RULE_COUNT; rule++) {
            Finding *finding = &tallies[width].first[rule];
            if (finding->present && finding->arity > 0) {
                finding->fails_alone = already_alone || (job->segment.program == PROGRAM_PLAIN &&
                                                         fails_alone(job, width, finding, spare));
            }
        }
    }
}
