#include "common/check/bounds.h"

#include "reference/judge.h"

LANE double ulps_allowed(Bound bound, int64_t ulp_exponent) {
    const double absolute = scaled(bound.absolute, -ulp_exponent);
    return bound.force == UNBOUNDED ? DOUBLE_INFINITY : MAX(bound.ulps, absolute);
}

VECTORISED void bounds_start(Block *block) {
    const Subject *subject = block->chunk->subject;
    block->bound = bound_under_ceiling(subject->rules.bound, subject->rules.ceiling);
    block->rounded_only = is_rounded_only(block->bound) && !subject->rules.bound_at &&
                          !takes_whole_vectors(subject->outputs[0]);
    block->has_undefined = block->all_undefined = false;
    memset(block->undefined, false, sizeof block->undefined);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        block->allowed[0][lane] = ulps_allowed(block->bound, 0);
    }
}

// By the reference's values, where the screen's may not say.
static bool is_undefined(const Block *block, size_t lane, Exact *exact) {
    const Subject *subject = block->chunk->subject;
    const Bound bound = judge_bound(subject, arguments_at(&block->in, lane));
    return bound.force == UNDEFINED ||
           (subject->rules.finite_only &&
            judge_input(subject, bound, exact_truths(exact, block, block->first_lane + lane)) != JUDGED_PASS);
}

VECTORISED static void mark_undefined(Block *block, size_t lanes, Exact *exact) {
    const Subject *subject = block->chunk->subject;
    uint8_t *undefined = (uint8_t *)block->undefined; // Bytes vectorise where bools do not.
    judge_arguments(subject, &block->in, lanes, block->undefined);
    if (!block->shortcuts.one_bound) {
        judge_bounds(subject, &block->in, &block->bounds);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            undefined[lane] |= block->bounds.force[lane] == UNDEFINED;
        }
    }
    for (size_t k = 0; subject->rules.finite_only && k < subject->output_count; k++) {
        if (!is_real(subject->output_formats[k])) {
            continue;
        }
        uint8_t outcomes[BLOCK_LANES];
        judge_overflows(subject->output_formats[k], &block->truths[k], outcomes);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            undefined[lane] |= outcomes[lane] == JUDGED_UNDEFINED;
        }
        for (const uint8_t *at = outcomes; (at = memchr(at, JUDGED_UNSURE, lanes - (size_t)(at - outcomes)));
             at++) {
            const size_t lane = (size_t)(at - outcomes);
            undefined[lane] = undefined[lane] || is_undefined(block, lane, exact);
        }
    }
}

void find_undefined(Block *block, size_t lanes, Exact *exact) {
    const Chunk *chunk = block->chunk;
    const Subject *subject = chunk->subject;
    if (block->shortcuts.one_bound && !subject->domain.limited && !subject->outputs[0]->defined &&
        !subject->rules.finite_only && !chunk->origin.witness.padded && !chunk->first_judged) {
        return;
    }
    if (block->shortcuts.scan) {
        mark_undefined(block, lanes, exact);
    }
    for (size_t lane = 0; !block->shortcuts.scan && lane < lanes; lane++) {
        block->undefined[lane] = is_undefined(block, lane, exact);
    }
    for (size_t lane = 3; chunk->origin.witness.padded && lane < lanes; lane += 4) {
        block->undefined[lane] = true;
    }
    memset(block->undefined, true, block->first_lane ? 0 : chunk->first_judged);
    block->has_undefined = memchr(block->undefined, true, lanes) != NULL;
    block->all_undefined = memchr(block->undefined, false, lanes) == NULL;
}

VECTORISED void find_allowed(Block *block) {
    const Subject *subject = block->chunk->subject;
    if (!block->shortcuts.scan || block->shortcuts.one_bound) {
        return;
    }
    for (size_t k = 0; k < subject->output_count && is_real(subject->output_formats[k]); k++) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const Bound bound = bound_in(&block->bounds, lane);
            // Any other result for a true zero is an ulp out at least, or a zero that the scan never clears.
            const bool is_zero =
                (bound.ulps == 0) & (bound.absolute == 0) & (block->truths[k].high[lane] == 0);
            const double ulps = ulps_allowed(bound, block->expected[k].ulp_exponent[lane]);
            block->allowed[k][lane] = is_zero ? 0.25 : ulps;
        }
    }
}
