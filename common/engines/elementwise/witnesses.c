#include "common/engines/elementwise/witnesses.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/segments.h"
#include "common/model/witness.h"
#include "reference/judge.h"

// The lanes that a candidate is repeated over. Two rows hold whole sets of the 32 work-items that a CPU runs
// abreast.
enum { CANDIDATE_LANES = 2 * ROW_LANES };

// A call that may show an example's fault again.
typedef struct {
    Finding *example;
    Witness witness;
    size_t lane; // Of the vector: the one that should fail.
} Candidate;

static bool fails_again(const Layout *layout, const uint8_t *output, Width width, size_t lane,
                        const Finding *example) {
    const Subject at_width = variant_subject(&layout->variant, width), *subject = &at_width;
    uint64_t got[MAX_OUTPUTS] = {0};
    bool poisoned = false, same = true;
    for (size_t k = 0; k < subject->output_count; k++) {
        got[k] = layout_result(layout, output, width, k, lane);
        poisoned = poisoned || got[k] == poison_of(subject->output_formats[k], FIRST_POISON);
        same = same && got[k] == example->got[k].bits && subject->outputs[k]->result != ROLE_BOOLEAN;
    }
    if (example->rule == RULE_UNWRITTEN || same) {
        return poisoned || same;
    }
    const Truths exact = subject_truths(subject, BY_REFERENCE, finding_arguments(example));
    const Verdict verdict = judge(subject, finding_arguments(example), &exact, got);
    return verdict.outcome == JUDGED_FAIL && verdict.rule == example->rule;
}

static const uint8_t *run_listed(const Job *job, const Layout *layout, Batch *batch) {
    chunk_make_inputs(layout, job, batch);
    layout_queue(layout, job, batch);
    return batch_wait(batch);
}

static void accept_candidate(const Candidate *candidate) {
    const Witness *witness = &candidate->witness;
    Finding *example = candidate->example;
    example->witness = *witness;
    example->witness_is_tried = true;
    example->fails_alone |= witness->lane_count == 1 && !witness->literal_positions && !witness->narrowing &&
                            !witness->composition && !witness->padded && !witness->work_items;
}

// Many share a launch of the usual shape, and the first of an example's that fails is accepted. In a form
// with pages each takes a whole block, since only one row of that has its literals.
static void run_candidates(Job job, Batch *batch, const GArray *candidates) {
    const Width width = first_width(job.widths);
    const size_t stride = has_pages(job.group) ? BLOCK_LANES : CANDIDATE_LANES;
    const size_t room = MAX(job.segment.chunk_inputs, LAUNCH_GRANULE) / stride;
    for (size_t first = 0; first < candidates->len; first += room) {
        const Candidate *some = &g_array_index(candidates, Candidate, first);
        const size_t count = MIN(room, candidates->len - first);
        job.segment =
            (Segment){.program = job.segment.program, .kind = INPUTS_LISTED, count * stride, count * stride};
        const Layout layout = layout_of(&job);
        g_autofree Arguments *listed = g_new(Arguments, count * stride);
        for (size_t lane = 0; lane < count * stride; lane++) {
            listed[lane] =
                witness_lane(&some[lane / stride].witness, lane % lanes_a_call(&layout.variant, width));
        }
        job.listed = listed;
        const uint8_t *output = run_listed(&job, &layout, batch);
        for (size_t i = 0; i < count; i++) {
            const size_t row = has_pages(job.group) ? some[i].example->lane % stride / ROW_LANES : 0;
            if (!some[i].example->witness_is_tried &&
                fails_again(&layout, output, width, i * stride + row * ROW_LANES + some[i].lane,
                            some[i].example)) {
                accept_candidate(&some[i]);
            }
        }
    }
}

// The whole call, in the launch shape of the job.
static void try_in_shape(Job job, Batch *batch, Finding *example) {
    Candidate candidate = {example, example->witness};
    candidate.witness.work_items = job.segment.work_items;
    candidate.witness.local_size = job.segment.local_size;
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    elementwise_plan_witness(&job, &candidate.witness, inputs);
    job.listed = &g_array_index(inputs, Arguments, 0);
    const Layout layout = layout_of(&job);
    if (fails_again(&layout, run_listed(&job, &layout, batch), first_width(job.widths), example->lane,
                    example)) {
        accept_candidate(&candidate);
    }
}

// Most examples fail alone, so that has a launch of its own. The others then try each pair, and their whole
// call.
static void add_candidates(GArray *candidates, Finding *example, size_t call_lanes, bool alone) {
    const Witness *whole = &example->witness;
    Witness simpler[MAX_LANES + 1];
    const size_t count = simpler_witnesses(whole, finding_arguments(example), simpler);
    if (alone) {
        g_array_append_vals(candidates, &(Candidate){example, simpler[0]}, 1);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        g_array_append_vals(candidates, &(Candidate){example, simpler[i]}, 1);
    }
    if (whole->lane_count > 1) {
        g_array_append_vals(candidates, &(Candidate){example, *whole, example->lane % call_lanes}, 1);
    }
}

// Those of the cells, and the worst input, that failed and have no tried witness yet. Free the list.
static GPtrArray *untried_examples(Tally *tally) {
    GPtrArray *examples = g_ptr_array_new();
    for (uint32_t i = 0; i <= tally->cells->len; i++) {
        Finding *example =
            i < tally->cells->len ? g_array_index(tally->cells, Cell, i).example : &tally->worst;
        if (example && example->failed && example->arity > 0 && !example->witness_is_tried) {
            g_ptr_array_add(examples, example);
        }
    }
    return examples;
}

static void try_candidates(const Job *job, Batch *batch, Tally *tally, bool alone) {
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    g_autoptr(GPtrArray) examples = untried_examples(tally);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (uint32_t i = 0; i < examples->len; i++) {
        add_candidates(candidates, examples->pdata[i], lanes_a_call(&variant, first_width(job->widths)),
                       alone);
    }
    run_candidates(*job, batch, candidates);
}

// A witness keeps the failing lane's arguments and rule, and only loses other lanes. So one that lay outside
// a known fault's region, which can only ask for more of the other lanes, stays outside it.
static void search_at_width(const Job *job, Batch *batch, Tally *tally) {
    try_candidates(job, batch, tally, true);
    try_candidates(job, batch, tally, false);
    g_autoptr(GPtrArray) examples = untried_examples(tally);
    for (uint32_t i = 0; i < examples->len; i++) {
        Finding *example = examples->pdata[i];
        if (job->segment.work_items) {
            try_in_shape(*job, batch, example);
        }
        if (!example->witness_is_tried) {
            example->witness = (Witness){.composition = example->witness.composition}; // It needs its chunk.
            example->witness_is_tried = true;
        }
    }
}

void find_witnesses(const Job *job, Batch *spare, Tally *tallies) {
    FOR_EACH_WIDTH (width, job->widths) {
        if (tallies[width].cells) {
            Job one = *job;
            one.widths = ONLY(width);
            one.chunk = 0;
            search_at_width(&one, spare, &tallies[width]);
        }
    }
}

// Sets the job's program, and returns the row; or BLOCK_ROWS. Pages that cheaper levels run come first.
static size_t find_literal_row(Job *job, const Witness *witness) {
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(Segment));
    elementwise_add_segments(job->group, job->settings, (Effort){LEVEL_QUICK, .thorough = true}, pages);
    elementwise_add_segments(job->group, job->settings, (Effort){LEVEL_FULL, .thorough = true}, pages);
    for (uint32_t i = 0; i < pages->len; i++) {
        job->segment = g_array_index(pages, Segment, i);
        if (!(job->segment.widths & job->widths)) {
            continue;
        }
        const Variant variant = variant_of(job->group, job->segment.program, job->settings);
        Literal page[BLOCK_ROWS];
        literal_page(job, &variant, page);
        for (size_t row = 0; row < BLOCK_ROWS; row++) {
            bool same = page[row].positions == witness->literal_positions &&
                        page[row].narrowing == witness->narrowing;
            for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
                same = same && (!(page[row].positions & ONLY(k)) ||
                                page[row].values.bits[k] == witness->lanes[0].bits[k]);
            }
            if (same) {
                return row;
            }
        }
    }
    return BLOCK_ROWS;
}

bool elementwise_plan_witness(Job *job, const Witness *witness, GArray *inputs) {
    const Width width = (Width)__builtin_ctz(job->widths);
    const uint32_t form = job->group.form;
    if ((witness->literal_positions && form != FORM_LITERAL) || (witness->narrowing && form != FORM_NARROW) ||
        (witness->composition && form != FORM_NESTED) ||
        (witness->padded && (form != FORM_BUFFER || width != V3)) ||
        (witness->work_items && form != FORM_BUFFER)) {
        return false;
    }
    // Format 1 names no literals, and every choice of them is tried, as for --at.
    if (form == FORM_LITERAL && !witness->literal_positions) {
        job->segment = (Segment){WITNESS_SEGMENT, PROGRAM_LISTED_LITERAL, job->widths, INPUTS_LISTED, 1, 1};
        g_array_append_vals(inputs, witness->lanes, 1);
        return true;
    }
    job->segment.program = witness->padded ? PROGRAM_PADDED : PROGRAM_PLAIN;
    if (witness->composition) {
        job->segment.program = PROGRAM_FIRST_COMPOSITION + witness->composition - 1;
    }
    const size_t row = has_pages(job->group) ? find_literal_row(job, witness) : 0;
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    const size_t call_lanes = lanes_a_call(&variant, width);
    const size_t count = witness->work_items ? witness->work_items * call_lanes : ROW_LANES * (row + 1);
    // Of a pair only the first lane is known to fail, and it is the same list at every width.
    const bool is_pair =
        witness->lane_count <= 2 && !witness->work_items && !(width == V2 && witness->lane_count == 2);
    for (size_t lane = 0; lane < count; lane++) {
        const Arguments in = witness_lane(witness, lane % (is_pair ? ROW_LANES : call_lanes));
        g_array_append_val(inputs, in);
    }
    job->chunk = 0;
    job->segment = (Segment){WITNESS_SEGMENT,
                             job->segment.program,
                             job->widths,
                             INPUTS_LISTED,
                             count,
                             count,
                             witness->work_items,
                             witness->local_size,
                             .first_judged = (uint32_t)(ROW_LANES * row),
                             .judged_lanes = is_pair ? 1 : (uint32_t)call_lanes};
    if (witness->work_items) {
        job->segment.judged_lanes = (uint32_t)count;
    }
    return row < BLOCK_ROWS;
}
