#include "common/check/block.h"

#include "common/check/memo.h"
#include "reference/judge.h"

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
    block->has_undefined = false;
    memset(block->undefined, false, sizeof block->undefined);
    block->shortcuts = chunk->screened ? shortcuts_permitted(subject) : (Shortcuts){0};
    block->tightest = bound_under_ceiling(subject->rules.bound, subject->rules.ceiling);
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
        for (size_t k = 0; k < subject->output_count; k++, ahead->count++) {
            ahead->streams[ahead->count].start = block_results(block, width, k).got;
            ahead->streams[ahead->count].row_bytes = ROW_LANES * format_bytes(subject->output_formats[k]);
        }
    }
}

VECTORISED static void mark_outside_domain(const Subject *subject, const ArgumentBlock *restrict in,
                                           size_t lanes, bool *restrict undefined) {
    const Range domain = subject->domain;
    const Format format = subject->argument_formats[0];
    bool (*const defined)(Format, Arguments) = subject->outputs[0]->defined;
    for (size_t lane = 0; lane < (domain.limited ? BLOCK_LANES : 0); lane++) {
        undefined[lane] = is_outside(domain, format, in->bits[0][lane]);
    }
    if (subject->outputs[0]->mark_undefined) {
        subject->outputs[0]->mark_undefined(subject->format, in, undefined);
        return;
    }
    for (size_t lane = 0; defined && lane < lanes; lane++) {
        undefined[lane] |= !defined(subject->format, arguments_at(in, lane));
    }
}

static bool has_defined_results(const Block *block, size_t lane, Bound bound, Exact *exact) {
    const Subject *subject = block->chunk->subject;
    const Format format = subject->output_formats[0];
    if (block->shortcuts.scan && subject->output_count == 1 &&
        (!is_real(format) || is_far_from_overflow(format, real_truth_at(format, block->truths, lane)))) {
        return true;
    }
    const Truths screened = block_truths(block, lane);
    const Outcome outcome = block->chunk->screened ? judge_input(subject, bound, &screened) : JUDGED_UNSURE;
    return (outcome == JUDGED_UNSURE
                ? judge_input(subject, bound, exact_truths(exact, block, block->first_lane + lane))
                : outcome) == JUDGED_PASS;
}

// The ulps that a bound permits to every output. Only float has absolute bounds for two.
static double least_ulps(const Block *block, size_t lane, Bound bound) {
    const Subject *subject = block->chunk->subject;
    const Format format = subject->output_formats[0];
    if (bound.absolute == 0) {
        // For a true zero the scan clears only that zero, whatever the limit, so it need not slow its block.
        const bool is_zero =
            bound.ulps == 0 && subject->outputs[0]->call_bounds && block->truths[0].high[lane] == 0;
        return is_zero ? DOUBLE_INFINITY : bound.ulps;
    }
    if (format.bits != FLOAT_FORMAT.bits) {
        return scaled(bound.absolute,
                      -target_of(format, real_truth_at(format, block->truths, lane)).ulp_exponent);
    }
    double largest = 0;
    for (size_t k = 0; k < subject->output_count; k++) {
        largest = MAX(largest, magnitude(block->truths[k].high[lane]));
    }
    return bound.absolute * power_of_two(-narrow_target_of(FLOAT_FORMAT, largest).ulp_exponent);
}

// Asks the judge for each lane's bound, and whether the lane is judged at all.
static void find_bounds(Block *block, size_t lanes, Exact *exact) {
    const Subject *subject = block->chunk->subject;
    Bound tightest = {DOUBLE_INFINITY, 0, BINDING};
    judge_bounds(subject, &block->in, lanes, block->bounds);
    // A list, since no branch predicts which lane of a call holds its result.
    uint16_t bounded[BLOCK_LANES];
    size_t count = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        block->undefined[lane] = block->bounds[lane].force == UNDEFINED;
        bounded[count] = (uint16_t)lane;
        count += !block->undefined[lane];
    }
    for (size_t i = 0; i < count; i++) {
        const size_t lane = bounded[i];
        const Bound bound = block->bounds[lane];
        block->undefined[lane] =
            subject->rules.finite_only && !has_defined_results(block, lane, bound, exact);
        const double ulps = block->undefined[lane] ? DOUBLE_INFINITY : least_ulps(block, lane, bound);
        if (ulps < tightest.ulps) {
            tightest = (Bound){ulps, bound.absolute, bound.force};
        }
    }
    // One lane's freedom from a bound is not another's.
    tightest.force = has_bounds_by_lane(subject) ? BINDING : tightest.force;
    block->tightest = tightest;
}

static void mark_undefined(Block *block, size_t lanes, Exact *exact) {
    const Chunk *chunk = block->chunk;
    const Subject *subject = chunk->subject;
    if (block->shortcuts.one_bound && !subject->domain.limited && !subject->outputs[0]->defined &&
        !chunk->origin.witness.padded && !chunk->first_judged) {
        return;
    }
    memset(block->undefined, false, sizeof block->undefined);
    if (block->shortcuts.one_bound) {
        mark_outside_domain(subject, &block->in, lanes, block->undefined);
    } else {
        find_bounds(block, lanes, exact);
    }
    for (size_t lane = 3; chunk->origin.witness.padded && lane < lanes; lane += 4) {
        block->undefined[lane] = true;
    }
    memset(block->undefined, true, block->first_lane ? 0 : chunk->first_judged);
    block->has_undefined = memchr(block->undefined, true, lanes) != NULL;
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
    mark_undefined(block, lanes, exact);
    block->nontrivial = 0;
    for (size_t k = subject->output_count; k-- > 0;) {
        const Format format = subject->output_formats[k];
        const Rounding rounding =
            subject->outputs[k]->screen->rounds_any_way ? subject->rules.rounding : TO_NEAREST_EVEN;
        if (is_real(format)) {
            block->nontrivial =
                is_rounded_only(block->tightest)
                    ? scan_nearest(format, rounding, &block->truths[k], &block->expected[k])
                    : scan_expected(format, &block->truths[k], subject->slack[k],
                                    free_bits_of(subject->outputs[k], format), &block->expected[k]);
        }
    }
}
