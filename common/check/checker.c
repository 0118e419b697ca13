#include "common/check/memo.h"
#include "common/check/stages.h"

static size_t lanes_in_block(const Chunk *chunk, Width width, size_t first_lane) {
    return chunk->judged[width] > first_lane ? MIN(chunk->judged[width] - first_lane, (size_t)BLOCK_LANES)
                                             : 0;
}

// The first of the widths, and those with the same results.
static Alike first_alike(const Block *block, uint32_t widths) {
    const Chunk *chunk = block->chunk;
    const Width first = first_width(widths);
    Alike alike = {
        ONLY(first),
        lanes_in_block(chunk, first, block->first_lane),
        {block_results(block, first, 0), block_results(block, first, chunk->subject->output_count - 1)}};
    FOR_EACH_WIDTH (width, widths & ~ONLY(first)) {
        bool same = lanes_in_block(chunk, width, block->first_lane) == alike.lanes;
        for (size_t k = 0; same && k < chunk->subject->output_count && k < MAX_OUTPUTS; k++) {
            same = are_same_bytes(alike.results[k].got, block_results(block, width, k).got,
                                  alike.lanes * format_bytes(alike.results[k].format));
        }
        alike.widths |= same ? ONLY(width) : 0;
    }
    return alike;
}

VECTORISED static void count_inputs(const Block *block, const Alike *alike, Tally *tallies) {
    const Format format = alike->results[0].format;
    size_t inputs = alike->lanes;
    size_t nontrivial = block->nontrivial;
    if (alike->lanes < BLOCK_LANES || block->has_undefined) {
        const uint8_t *undefined = (const uint8_t *)block->undefined; // Bytes vectorise where bools do not.
        inputs = nontrivial = 0;
        for (size_t lane = 0; lane < alike->lanes; lane++) {
            inputs += undefined[lane] ^ 1U;
        }
        for (size_t lane = 0, lanes = is_real(format) ? alike->lanes : 0; lane < lanes; lane++) {
            nontrivial += (undefined[lane] ^ 1U) & is_nontrivial(format, block->expected[0].nearest[lane]);
        }
    }
    FOR_EACH_WIDTH (width, alike->widths) {
        tallies[width].inputs += inputs;
        tallies[width].nontrivial += nontrivial;
    }
}

// It leaves the errors zero, since the scans of exact results set none.
static void raise_peak(const Block *block, size_t lanes, Pending *pending, Peak *peak) {
    for (size_t k = 0; k < block->chunk->subject->output_count; k++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            const double error = pending->errors[k][lane];
            if (error > peak->error && isfinite(error) && !block->undefined[lane]) {
                *peak = (Peak){error, arguments_at(&block->in, lane)};
            }
        }
    }
    memset(pending->errors, 0, sizeof pending->errors);
}

static Disagreement check_blocks(const Chunk *chunk, Tally *tallies, Peak *peaks, bool *all_alike) {
    Block *block = g_aligned_alloc(1, sizeof *block, _Alignof(Block));
    Pending *pending = g_aligned_alloc0(1, sizeof *pending, _Alignof(Pending));
    g_autofree Exact *exact = g_new(Exact, 1);
    memset(exact->lanes, 0, sizeof exact->lanes);
    exact->disagreement = (Disagreement){0};
    Score score = {tallies, .placing = {tallies}, .charting = {tallies}};
    memcpy(score.worst_so_far, chunk->worst_so_far, sizeof score.worst_so_far);
    block_start(block, chunk);
    size_t lanes = 0;
    FOR_EACH_WIDTH (width, chunk->widths) {
        lanes = MAX(lanes, chunk->judged[width]);
    }
    bool mostly_failures = false;
    for (size_t first_lane = 0; first_lane < lanes && !exact->disagreement.found; first_lane += BLOCK_LANES) {
        block_load(block, first_lane, MIN(lanes - first_lane, (size_t)BLOCK_LANES), exact);
        for (uint32_t left = chunk->widths; left;) {
            const Alike alike = first_alike(block, left);
            left &= ~alike.widths;
            *all_alike = *all_alike && alike.widths == chunk->widths;
            if (alike.lanes == 0) {
                continue;
            }
            list_pending(block, &alike, score.worst_so_far, pending);
            // Either order gives the same tallies, but the first stage looks at every lane that is pending.
            if (mostly_failures) {
                mostly_failures = fast_fail(block, &alike, pending, exact, &score);
                fast_pass(block, &alike, score.worst_so_far, pending);
            } else {
                fast_pass(block, &alike, score.worst_so_far, pending);
                mostly_failures = fast_fail(block, &alike, pending, exact, &score);
            }
            judge_pending(block, &alike, pending, exact, &score);
            if (!chunk->places) {
                count_inputs(block, &alike, tallies);
            }
            if (peaks) {
                raise_peak(block, alike.lanes, pending, &peaks[first_lane / BLOCK_LANES]);
            }
        }
    }
    finish_cells(&score.placing, block, exact);
    finish_charts(&score.charting, chunk->subject);
    finish_listing(score.listed, block, exact, tallies);
    g_aligned_free(block);
    g_aligned_free(pending);
    return exact->disagreement;
}

typedef struct {
    const Chunk *chunk;
    bool was_asked;
} SecondRun;

static const uint8_t *run_again(void *context) {
    SecondRun *second = context;
    second->was_asked = true;
    return second->chunk->run_again(second->chunk->context);
}

Disagreement check_chunk(const Chunk *chunk, Tally *tallies, Peak *peaks) {
    if (memo_recall_tallies(chunk, tallies)) {
        return (Disagreement){0};
    }
    SecondRun second = {chunk};
    Chunk watched = *chunk;
    watched.run_again = run_again;
    watched.context = &second;
    bool all_alike = true;
    const Disagreement disagreement = check_blocks(&watched, tallies, peaks, &all_alike);
    if (all_alike && !second.was_asked && !disagreement.found) {
        memo_keep_tallies(chunk, tallies);
    }
    return disagreement;
}
