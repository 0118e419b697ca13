// The scan of a block's results, and the list of the lanes that it leaves.
#include "common/check/stages.h"

// MPFR rechecks a lane of each of a segment's first blocks, and then of one block in so many. The charts
// take the first blocks whole, and a row's worth of lanes from each of the others that is audited. Of inputs
// in order, they take that much from as many blocks as there are halves.
enum { FIRST_BLOCKS = 4, AUDIT_PERIOD = 128, DENSE_BLOCKS = 24, ORDERED_BLOCKS = 65536 / BLOCK_LANES + 1 };

enum { WORDS = BLOCK_LANES / 8, WORDS_A_RUN = 48 };

double clearing_limit(const Subject *subject, const WorstSoFar *worst_so_far, uint32_t widths, Bound bound,
                      uint64_t order) {
    double limit = bound.force == UNBOUNDED ? DOUBLE_INFINITY : bound.ulps;
    FOR_EACH_WIDTH (width, widths) {
        limit = fmin(limit, error_to_outrank(&worst_so_far[width], order));
    }
    return surely_under(subject, limit);
}

// A right result of a correctly rounded function has no error, and counts only until there is a worst input.
static bool has_worst(const WorstSoFar *worst_so_far, uint32_t widths, uint64_t order) {
    bool all = true;
    FOR_EACH_WIDTH (width, widths) {
        all = all && error_to_outrank(&worst_so_far[width], order) > 0;
    }
    return all;
}

static void mark_suspects(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far,
                          Pending *pending) {
    const Subject *subject = block->chunk->subject;
    const uint64_t order = block_order(block);
    memset(pending->marks, block->shortcuts.scan ? 0 : SUSPECT, sizeof pending->marks);
    for (size_t k = 0; block->shortcuts.scan && k < subject->output_count; k++) {
        if (!is_real(alike->results[k].format)) {
            scan_bits(alike->results[k], block->truths[k].integer, pending->marks);
        } else if (!block->shortcuts.one_bound) {
            scan_own_errors(
                alike->results[k], &block->expected[k],
                clearing_limit(subject, worst_so_far, alike->widths, (Bound){.force = UNBOUNDED}, order),
                (OwnBounds){block->allowed[k], subject->slack[k], subject->rules.zeros_unsigned},
                pending->marks, pending->errors[k]);
        } else if (!block->rounded_only) {
            scan_errors(alike->results[k], &block->expected[k],
                        clearing_limit(subject, worst_so_far, alike->widths, block->bound, order),
                        pending->marks, pending->errors[k]);
        } else if (block->shortcuts.scan_rounded && has_worst(worst_so_far, alike->widths, order)) {
            scan_bits(alike->results[k], block->expected[k].nearest, pending->marks);
        } else {
            memset(pending->marks, SUSPECT, sizeof pending->marks);
        }
    }
}

static void mark_samples(const Block *block, size_t lanes, uint8_t *marks) {
    const Chunk *chunk = block->chunk;
    const uint64_t number = (chunk->first_input + block->first_lane) / BLOCK_LANES;
    const uint64_t chance = random_word(chunk->origin.seed, number);
    if (chunk->places) {
        // One block stands for all that the device cleared, so MPFR takes a lane of each row.
        for (size_t lane = chance % ROW_LANES; block->first_lane == 0 && lane < lanes; lane += ROW_LANES) {
            marks[lane] |= AUDITED | SAMPLED;
        }
        return;
    }
    const Sampling sampling = chunk->sampling;
    const bool is_audited = number < FIRST_BLOCKS || chance % AUDIT_PERIOD == 0;
    const bool is_early = number < (sampling.in_order ? ORDERED_BLOCKS
                                    : sampling.dense  ? DENSE_BLOCKS
                                                      : FIRST_BLOCKS);
    if (is_audited || is_early) {
        const size_t audited = (chance >> 32) % lanes;
        const size_t step = is_early && (sampling.dense || !sampling.in_order) ? 1 : BLOCK_ROWS + 1;
        for (size_t lane = audited % step; lane < lanes; lane += step) {
            marks[lane] |= SAMPLED;
        }
        marks[audited] |= is_audited ? AUDITED : 0;
    }
}

// Bit i is set if byte i, which is under 128, is not 0.
LANE uint64_t marks_in(const uint8_t *eight) {
    return (((eight_marks(eight) + EVERY_BYTE * 0x7f) >> 7 & EVERY_BYTE) * UINT64_C(0x0102040810204080)) >>
           56;
}

// By way of a bit for each eight lanes, so that few branches depend on where the marks are.
VECTORISED static void list_marked(const Block *restrict block, size_t lanes, Pending *restrict pending) {
    // The scans take any NaN for any other.
    if (block->chunk->subject->outputs[0]->nan_sign != NAN_SIGN_FREE) {
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            pending->marks[lane] |= (uint8_t)(is_nan(block->truths[0].high[lane]) ? SUSPECT : 0);
        }
    }
    if (block->has_undefined) {
        const uint8_t *undefined = (const uint8_t *)block->undefined; // Bytes vectorise where bools do not.
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            pending->marks[lane] &= (uint8_t)(undefined[lane] - 1);
        }
    }
    memset(pending->marks + lanes, 0, BLOCK_LANES - lanes);
    if (pending->marks[0] && !memchr(pending->marks, 0, BLOCK_LANES)) {
        for (pending->count = 0; pending->count < BLOCK_LANES; pending->count++) {
            pending->lanes[pending->count] = (uint16_t)pending->count;
        }
        return;
    }
    uint8_t any[WORDS];
    for (size_t i = 0; i < WORDS; i++) {
        any[i] = eight_marks(&pending->marks[8 * i]) != 0;
    }
    size_t count = 0;
    for (size_t run = 0; run < WORDS; run += WORDS_A_RUN) {
        uint64_t words = 0;
        for (size_t i = 0; i < WORDS_A_RUN; i += 8) {
            words |= marks_in(&any[run + i]) << i;
        }
        for (; words; words &= words - 1) {
            const size_t first = 8 * (run + (size_t)__builtin_ctzll(words));
            for (uint64_t marks = marks_in(&pending->marks[first]); marks; marks &= marks - 1) {
                pending->lanes[count++] = (uint16_t)(first + (size_t)__builtin_ctzll(marks));
            }
        }
    }
    pending->count = count;
}

void list_pending(const Block *block, const Alike *alike, const WorstSoFar *worst_so_far, Pending *pending) {
    if (block->all_undefined) {
        pending->count = 0;
        return;
    }
    mark_suspects(block, alike, worst_so_far, pending);
    mark_samples(block, alike->lanes, pending->marks);
    list_marked(block, alike->lanes, pending);
}
