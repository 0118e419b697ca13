#include "common/engines/elementwise/search.h"

#include "common/check/scan.h"
#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/jumps.h"
#include "common/engines/elementwise/regions.h"

enum { PART_BLOCKS = SEARCH_PART_INPUTS / BLOCK_LANES, SAMPLING_PARTS = 16 };

// What is known of some widths, whose results have been the same so far.
typedef struct {
    uint32_t widths;
    uint64_t parts, last_gain; // Those that were run, and how many when the largest error last grew.
    double gained;             // The largest error then.
    Regions regions;
    Jumps jumps;
} Trail;

typedef struct {
    Stream aimed, edges, cut_offs;
    ArgumentBlock blocks[PART_BLOCKS];
    TruthBlock truths;
    ExpectedBlock expected;
    _Alignas(64) double errors[BLOCK_LANES], of_output[BLOCK_LANES];
    Job part;
    Layout layout;
} Search;

static double budget_of(const Subject *subject) {
    return bound_under_ceiling(subject->rules.bound, subject->rules.ceiling).ulps;
}

bool search_is_possible(const Subject *subject) {
    const Bound bound = bound_under_ceiling(subject->rules.bound, subject->rules.ceiling);
    return !subject->rules.bound_at && bound.force == BINDING && bound.ulps > 0 && bound.absolute == 0 &&
           is_real(subject->output_formats[0]);
}

// The screen's errors, since the checker's depend on --screen and on what other chunks have found. One that
// is over the budget counts as none: the checker has failed it, or flushing explains it.
static void measure_block(Search *search, size_t block, const uint8_t *output, Width width) {
    const Subject *subject = &search->layout.variant.subject;
    const double budget = budget_of(subject);
    uint8_t suspects[BLOCK_LANES] = {0};
    memset(search->errors, 0, sizeof search->errors);
    for (size_t k = 0; k < subject->output_count && is_real(subject->output_formats[k]); k++) {
        const Format format = subject->output_formats[k];
        const size_t offset =
            search->layout.output_offsets[width][k] + block * BLOCK_LANES * format_bytes(format);
        subject->outputs[k]->screen->block(subject, &search->blocks[block], &search->truths);
        scan_expected(format, &search->truths, subject->slack[k], UINT64_MAX, &search->expected);
        scan_errors((Results){format, output + offset}, &search->expected, 0, suspects, search->of_output);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const double error = search->of_output[lane];
            search->errors[lane] =
                error <= budget && error > search->errors[lane] ? error : search->errors[lane];
        }
    }
}

static JumpSpan *span_of_block(Trail *trail, size_t block) {
    return block < MOST_JUMPS && trail->jumps.spans[block].count ? &trail->jumps.spans[block] : NULL;
}

static void learn(Search *search, Trail *trail, const uint8_t *output) {
    const Subject *subject = &search->layout.variant.subject;
    const bool is_sampling = trail->parts < SAMPLING_PARTS;
    for (size_t block = 0; block < PART_BLOCKS; block++) {
        measure_block(search, block, output, first_width(trail->widths));
        // A row gives one peak, or a few blocks would crowd out the rest.
        for (size_t first = 0; first < BLOCK_LANES; first += ROW_LANES) {
            size_t peak = first;
            for (size_t lane = first; lane < first + ROW_LANES; lane++) {
                peak = search->errors[lane] > search->errors[peak] ? lane : peak;
            }
            regions_offer(&trail->regions, subject,
                          (Peak){search->errors[peak], arguments_at(&search->blocks[block], peak)});
        }
        JumpSpan *span = span_of_block(trail, block);
        if (span) {
            *span = span_narrowed(*span, search->errors);
        } else if (is_sampling && subject->arity == 1) {
            jumps_note(&trail->jumps, subject->format, search->blocks[block].bits[0], search->errors);
        }
    }
    if (++trail->parts == SAMPLING_PARTS) {
        jumps_choose(&trail->jumps, subject->format);
    }
    const double largest = trail->regions.best[0][0].error;
    if (is_sampling || largest > trail->gained * 1.01) {
        trail->gained = largest;
        trail->last_gain = trail->parts;
    }
}

// The nearer the budget the largest error is, the longer the search waits for it to grow. It ends at the
// first error over the budget, so that a known fault is not driven past what a gate has recorded of it.
static bool goes_on(const Search *search, Trail *trail, const Tally *tallies) {
    const double largest = trail->regions.best[0][0].error;
    const double share = largest / budget_of(&search->layout.variant.subject);
    const uint64_t patience = largest <= 0.5 ? 0
                              : share < 0.5  ? 6
                              : share < 0.7  ? 16
                              : share < 0.85 ? 64
                                             : SEARCH_PARTS;
    bool narrowing = false;
    for (size_t block = 0; block < MOST_JUMPS; block++) {
        narrowing = narrowing || span_of_block(trail, block);
    }
    return !tallies[first_width(trail->widths)].broken[RULE_ULP_BUDGET] && trail->parts < SEARCH_PARTS &&
           (trail->parts < SAMPLING_PARTS || narrowing || trail->parts < trail->last_gain + patience);
}

static void sample_block(const Search *search, uint64_t word, size_t block, ArgumentBlock *out) {
    const bool has_cut_offs = search->cut_offs.format.bits > 16;
    const Stream *stream = block % 16 == 0                  ? &search->edges
                           : block % 8 == 1 && has_cut_offs ? &search->cut_offs
                                                            : &search->aimed;
    stream_fill(stream, word >> 50, out); // Among the early blocks, which are the more varied.
}

static void make_part(Search *search, Trail *trail, Batch *batch) {
    const Layout *layout = &search->layout;
    const Subject *subject = &layout->variant.subject;
    uint8_t *input = batch_input(batch, layout->input_bytes);
    for (size_t block = 0; block < PART_BLOCKS; block++) {
        const uint64_t word = random_word(search->aimed.key, search->part.chunk * PART_BLOCKS + block);
        ArgumentBlock *out = &search->blocks[block];
        const JumpSpan *span = span_of_block(trail, block);
        if (span) {
            span_fill(*span, subject->format, word, out->bits[0]);
        } else if (trail->parts < SAMPLING_PARTS || block % 3 == 2) {
            // Some go on sampling, or a broad peak would hide a narrow one that is higher.
            sample_block(search, word, block, out);
        } else {
            const Box box =
                regions_choose(&trail->regions, subject, search->part.segment.ranges, word, block % 8 == 7);
            box_fill(&box, subject, word, out);
        }
        for (size_t k = 0; k < subject->arity; k++) {
            for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
                out->bits[k][lane] &= all_bits(subject->argument_formats[k]);
            }
        }
        layout_store_block(layout, out, block * BLOCK_LANES, input);
    }
}

// The first of the widths, and those with the same results.
static uint32_t alike_widths(const Layout *layout, const uint8_t *output, uint32_t widths) {
    const Subject *subject = &layout->variant.subject;
    uint32_t alike = widths;
    FOR_EACH_WIDTH (width, widths) {
        for (size_t k = 0; k < subject->output_count; k++) {
            const bool same = memcmp(output + layout->output_offsets[first_width(widths)][k],
                                     output + layout->output_offsets[width][k],
                                     layout->lanes * format_bytes(subject->output_formats[k])) == 0;
            alike &= same ? ALL_WIDTHS : ~ONLY(width);
        }
    }
    return alike;
}

static void open_streams(Search *search, const Job *job) {
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    Job own = *job;
    job_stream(&own, &variant, &search->aimed);
    own.segment.kind = INPUTS_EDGES;
    job_stream(&own, &variant, &search->edges);
    own.segment.kind = INPUTS_CUT_OFFS;
    job_stream(&own, &variant, &search->cut_offs);
}

void run_search(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    Search *search = g_aligned_alloc0(1, sizeof *search, _Alignof(Search));
    open_streams(search, job);
    Job *part = &search->part;
    *part = *job;
    part->segment.chunk_inputs = SEARCH_PART_INPUTS;
    GQueue trails = G_QUEUE_INIT;
    g_queue_push_head(&trails, g_new0(Trail, 1));
    ((Trail *)trails.head->data)->widths = job->widths;
    while (!g_queue_is_empty(&trails)) {
        Trail *trail = g_queue_peek_head(&trails);
        if (trail->parts > 0 && !goes_on(search, trail, tallies)) {
            g_free(g_queue_pop_head(&trails));
            continue;
        }
        part->widths = trail->widths;
        part->chunk = job->chunk * SEARCH_PARTS + trail->parts;
        search->layout = layout_of(part);
        make_part(search, trail, batch);
        chunk_run_part(&search->layout, part, batch, spare, tallies, NULL);
        const uint8_t *output = batch_wait(batch);
        trail->widths = alike_widths(&search->layout, output, part->widths);
        for (uint32_t left = part->widths & ~trail->widths; left;) {
            Trail *branch = g_memdup2(trail, sizeof *trail);
            branch->widths = alike_widths(&search->layout, output, left);
            left &= ~branch->widths;
            learn(search, branch, output);
            g_queue_push_tail(&trails, branch);
        }
        learn(search, trail, output);
    }
    chunk_place_findings(job, job->segment.chunk_inputs, tallies);
    g_aligned_free(search);
}
