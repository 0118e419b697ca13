#include "common/engines/elementwise/witnesses.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/literals.h"
#include "common/engines/elementwise/segments.h"
#include "reference/judge.h"

// Two rows hold whole sets of the 32 work-items that a CPU runs abreast.
enum { TRIAL_LANES = 2 * ROW_LANES };

typedef struct {
    Finding *example;
    Witness witness;
    size_t lane; // Of the vector: the one that should fail.
} Trial;

static Arguments witness_lane(const Witness *witness, size_t call_lanes, size_t lane) {
    return witness->lanes[MIN(lane % call_lanes, witness->lane_count - 1)];
}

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

static void accept_trial(const Trial *trial) {
    const Witness *witness = &trial->witness;
    trial->example->witness = *witness;
    trial->example->witness_is_tried = true;
    trial->example->fails_alone |= witness->lane_count == 1 && !witness->literal_positions &&
                                   !witness->narrowing && !witness->composition && !witness->padded &&
                                   !witness->work_items;
}

// Many share a launch of the usual shape. A call with literals keeps its row of the block, which has them.
static void run_trials(Job job, Batch *batch, GArray *trials) {
    const Width width = (Width)__builtin_ctz(job.widths);
    const size_t stride = has_pages(job.group) ? BLOCK_LANES : TRIAL_LANES;
    const size_t room = MAX(job.segment.chunk_inputs, LAUNCH_GRANULE) / stride;
    for (size_t first = 0; first < trials->len; first += room) {
        const Trial *some = &g_array_index(trials, Trial, first);
        const size_t count = MIN(room, trials->len - first);
        job.segment =
            (Segment){.program = job.segment.program, .kind = INPUTS_LISTED, count * stride, count * stride};
        const Layout layout = layout_of(&job);
        g_autofree Arguments *listed = g_new(Arguments, count * stride);
        for (size_t lane = 0; lane < count * stride; lane++) {
            listed[lane] =
                witness_lane(&some[lane / stride].witness, lanes_a_call(&layout.variant, width), lane);
        }
        job.listed = listed;
        const uint8_t *output = run_listed(&job, &layout, batch);
        for (size_t i = 0; i < count; i++) {
            const size_t row = stride == BLOCK_LANES ? some[i].example->lane % stride / ROW_LANES : 0;
            if (!some[i].example->witness_is_tried &&
                fails_again(&layout, output, width, i * stride + row * ROW_LANES + some[i].lane,
                            some[i].example)) {
                accept_trial(&some[i]);
            }
        }
    }
    g_array_set_size(trials, 0);
}

static void run_in_shape(Job job, Batch *batch, Trial trial) {
    const Width width = (Width)__builtin_ctz(job.widths);
    trial.witness.work_items = job.segment.work_items;
    trial.witness.local_size = job.segment.local_size;
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    elementwise_plan_witness(&job, &trial.witness, inputs);
    job.listed = &g_array_index(inputs, Arguments, 0);
    const Layout layout = layout_of(&job);
    if (fails_again(&layout, run_listed(&job, &layout, batch), width, trial.example->lane, trial.example)) {
        accept_trial(&trial);
    }
}

typedef enum { ALONE, BESIDE_ONE, WHOLE_CALL, IN_SHAPE, STEPS } Step;

static void add_trials(Step step, Finding *example, size_t call_lanes, GArray *trials) {
    const Witness *whole = &example->witness;
    const size_t own = example->lane % call_lanes;
    Trial trial = {example, *whole, step >= WHOLE_CALL ? own : 0};
    if (step < WHOLE_CALL) {
        trial.witness.lane_count = step == ALONE ? 1 : 2;
        trial.witness.lanes[0] = finding_arguments(example);
    }
    for (size_t other = 0; step == BESIDE_ONE && whole->lane_count > 1 && other < whole->lane_count;
         other++) {
        trial.witness.lanes[1] = whole->lanes[other];
        g_array_append_vals(trials, &trial, other != own);
    }
    g_array_append_vals(trials, &trial,
                        step == ALONE || step == IN_SHAPE || (step == WHOLE_CALL && whole->lane_count > 1));
}

static void search_at_width(const Job *job, Batch *batch, Tally *tally) {
    const GArray *cells = tally->cells;
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    for (Step step = ALONE; step <= STEPS; step++) {
        for (uint32_t i = 0; i <= cells->len; i++) {
            Finding *example = i < cells->len ? g_array_index(cells, Cell, i).example : &tally->worst;
            if (!example || !example->failed || example->arity == 0 || example->witness_is_tried) {
                continue;
            }
            if (step == STEPS) {
                example->witness = (Witness){.composition = example->witness.composition};
                example->witness_is_tried = true;
            } else if (step < IN_SHAPE || job->segment.work_items) {
                add_trials(step, example, lanes_a_call(&variant, (Width)__builtin_ctz(job->widths)), trials);
            }
        }
        for (; step == IN_SHAPE && trials->len > 0; g_array_remove_index_fast(trials, 0)) {
            run_in_shape(*job, batch, g_array_index(trials, Trial, 0));
        }
        run_trials(*job, batch, trials);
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
        const Variant variant = variant_of(job->group, job->segment.program, job->settings);
        Literal page[BLOCK_ROWS];
        literal_page(job, &variant, page);
        for (size_t row = 0; (job->segment.widths & job->widths) && row < BLOCK_ROWS; row++) {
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
    // Format 1 names no literals, and every choice of them is tried, as for --at.
    if (form == FORM_LITERAL && !witness->literal_positions) {
        job->segment = (Segment){WITNESS_SEGMENT, PROGRAM_LISTED_LITERAL, job->widths, INPUTS_LISTED, 1, 1};
        g_array_append_vals(inputs, witness->lanes, 1);
        return true;
    }
    if ((witness->literal_positions && form != FORM_LITERAL) || (witness->narrowing && form != FORM_NARROW) ||
        (witness->composition && form != FORM_NESTED) ||
        (witness->padded && (form != FORM_BUFFER || width != V3)) ||
        (witness->work_items && form != FORM_BUFFER)) {
        return false;
    }
    job->segment.program = witness->composition ? PROGRAM_FIRST_COMPOSITION + witness->composition - 1
                           : witness->padded    ? PROGRAM_PADDED
                                                : PROGRAM_PLAIN;
    const size_t row = has_pages(job->group) ? find_literal_row(job, witness) : 0;
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    const size_t call_lanes = lanes_a_call(&variant, width);
    const size_t count = witness->work_items ? witness->work_items * call_lanes : ROW_LANES * (row + 1);
    // Of a pair only the first lane is known to fail, and it is the same list at every width.
    const bool is_pair =
        witness->lane_count <= 2 && !witness->work_items && !(width == V2 && witness->lane_count == 2);
    for (size_t lane = 0; lane < count; lane++) {
        const Arguments in = witness_lane(witness, is_pair ? ROW_LANES : call_lanes, lane);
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
                             .judged_lanes = (uint32_t)(witness->work_items ? count
                                                        : is_pair           ? 1
                                                                            : call_lanes)};
    return row < BLOCK_ROWS;
}
