#include "common/check/block.h"

#include "common/check/bounds.h"
#include "common/check/memo.h"

const Truths *exact_truths(Exact *exact, const Block *block, size_t chunk_lane) {
    const Chunk *chunk = block->chunk;
    const size_t lane = chunk_lane % BLOCK_LANES;
    if (exact->lanes[lane] != chunk_lane + 1) {
        const Arguments in = chunk_arguments(chunk, chunk_lane);
        exact->lanes[lane] = (uint32_t)chunk_lane + 1;
        exact->truths[lane] = subject_truths(chunk->subject, BY_REFERENCE, in);
        const Truths screened = chunk_lane - lane == block->first_lane
                                    ? block_truths(block, lane)
                                    : subject_truths(chunk->subject, BY_SCREEN, in);
        if (chunk->screened && !screen_encloses(chunk->subject, &screened, &exact->truths[lane])) {
            disagree(exact, in);
        }
    }
    return &exact->truths[lane];
}

void block_start(Block *block, const Chunk *chunk) {
    const Subject *subject = chunk->subject;
    block->chunk = chunk;
    block->shortcuts = chunk->screened ? shortcuts_permitted(subject) : (Shortcuts){0};
    bounds_start(block);
    memset(block->in.bits[subject->arity - 1], 0,
           (MAX_ARGUMENTS + 1 - subject->arity) * sizeof block->in.bits[0]);
}

LANE void unpack(int32_t bits, uint64_t *restrict lanes, const void *restrict packed) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        lanes[i] = packed_at(bits, packed, i);
    }
}

// The screen is to fetch the next block's arguments and this block's results as it goes.
VECTORISED static void load_arguments(Block *block) {
    const Chunk *chunk = block->chunk;
    const Subject *subject = chunk->subject;
    Lookahead *ahead = &block->truths[0].ahead;
    ahead->count = block->truths[1].ahead.count = 0;
    for (size_t k = 0; k < subject->arity; k++) {
        const size_t bytes = format_bytes(subject->argument_formats[k]);
        const uint8_t *packed = chunk->input + chunk->argument_offsets[k] + block->first_lane * bytes;
        WITH_CONSTANT_SIZE(subject->argument_formats[k].bits, unpack, block->in.bits[k], packed);
        ahead->streams[ahead->count].start = packed + BLOCK_LANES * bytes;
        ahead->streams[ahead->count].row_bytes = ROW_LANES * bytes;
        ahead->count += block->first_lane + BLOCK_LANES < chunk->judged[first_width(chunk->widths)];
    }
    for (size_t lane = 0; subject->calls.inputs && lane < BLOCK_LANES; lane++) {
        block->in.bits[LANE_PLACE][lane] = block->first_lane + lane;
    }
    FOR_EACH_WIDTH (width, chunk->widths) {
        const Width first = first_width(chunk->widths);
        if (width != first && chunk->results[width][0] == chunk->results[first][0]) {
            continue;
        }
        for (size_t k = 0; k < subject->output_count; k++, ahead->count++) {
            ahead->streams[ahead->count].start = block_results(block, width, k).got;
            ahead->streams[ahead->count].row_bytes = ROW_LANES * format_bytes(subject->output_formats[k]);
        }
    }
}

// With --screen off too, where it only counts nontrivial results, so that the count is the same.
static void screen_block(Block *block) {
    const Chunk *chunk = block->chunk;
    if (memo_recall_truths(chunk, block->first_lane, block->truths)) {
        return;
    }
    for (size_t k = 0; k < chunk->subject->output_count; k++) {
        chunk->subject->outputs[k]->screen->block(chunk->subject, &block->in, &block->truths[k]);
    }
    memo_keep_truths(chunk, block->first_lane, block->truths);
}

void block_load(Block *block, size_t first_lane, size_t lanes, Exact *exact) {
    const Chunk *chunk = block->chunk;
    const Subject *subject = chunk->subject;
    block->first_lane = first_lane;
    load_arguments(block);
    screen_block(block);
    find_undefined(block, lanes, exact);
    block->nontrivial = 0;
    if (block->all_undefined) {
        return;
    }
    for (size_t k = subject->output_count; k-- > 0;) {
        const Format format = subject->output_formats[k];
        const Rounding rounding =
            subject->outputs[k]->screen->rounds_any_way ? subject->rules.rounding : TO_NEAREST_EVEN;
        if (is_real(format)) {
            block->nontrivial =
                block->rounded_only
                    ? scan_nearest(format, rounding, &block->truths[k], &block->expected[k])
                    : scan_expected(format, &block->truths[k], subject->slack[k],
                                    free_bits_of(subject->outputs[k], format), &block->expected[k]);
        }
    }
    find_allowed(block);
}
