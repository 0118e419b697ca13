#include "common/engines/elementwise/jumps.h"

// With fewer inputs, the largest error of a cell is a matter of chance.
enum { WELL_SEEN = 24 };

// In ulps: of the largest errors of two cells, and of the mean errors of two parts of a span.
#define LEAST_JUMP 0.25F
#define LEAST_STEP 0.05

static int32_t cell_bits(Format format) {
    return format.precision - 4;
}

void jumps_note(Jumps *jumps, Format format, const uint64_t *arguments, const double *errors) {
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t cell = rank_of(format, arguments[lane] & all_bits(format)) >> cell_bits(format);
        jumps->largest[cell] = fmaxf(jumps->largest[cell], (float)errors[lane]);
        jumps->seen[cell] = (uint8_t)(jumps->seen[cell] + (jumps->seen[cell] < WELL_SEEN));
    }
}

void jumps_choose(Jumps *jumps, Format format) {
    float sizes[MOST_JUMPS] = {0};
    for (uint64_t cell = 0; cell + 1 < PROFILE_CELLS; cell++) {
        float size = fabsf(jumps->largest[cell] - jumps->largest[cell + 1]);
        JumpSpan span = {cell << cell_bits(format), UINT64_C(2) << cell_bits(format)};
        const bool counts = size >= LEAST_JUMP && jumps->seen[cell] + jumps->seen[cell + 1] == 2 * WELL_SEEN;
        if (counts) {
            for (size_t i = 0; i < MOST_JUMPS; i++) {
                if (size > sizes[i]) {
                    const JumpSpan displaced = jumps->spans[i];
                    const float smaller = sizes[i];
                    jumps->spans[i] = span;
                    sizes[i] = size;
                    span = displaced;
                    size = smaller;
                }
            }
        }
    }
}

// The count is a power of two, and each row takes its own part.
void span_fill(JumpSpan span, Format format, uint64_t chance, uint64_t *arguments) {
    const uint64_t part = span.count / BLOCK_ROWS;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t offset = (part > ROW_LANES ? random_word(chance, lane) : lane) & (part - 1);
        arguments[lane] = bits_at_rank(format, span.least + lane / ROW_LANES * part + offset);
    }
}

// The two rows beside the cut that best divides larger errors from smaller.
JumpSpan span_narrowed(JumpSpan span, const double *errors) {
    const uint64_t part = span.count / BLOCK_ROWS;
    double sums[BLOCK_ROWS + 1] = {0};
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const size_t row = lane / ROW_LANES;
        sums[row + 1] = (lane % ROW_LANES ? sums[row + 1] : sums[row]) + errors[lane] / ROW_LANES;
    }
    JumpSpan narrowed = {0};
    double best = 0;
    if (part > ROW_LANES) {
        for (uint32_t cut = 1; cut < BLOCK_ROWS; cut++) {
            const double step = sums[cut] / cut - (sums[BLOCK_ROWS] - sums[cut]) / (BLOCK_ROWS - cut);
            const double evidence = step * step * cut * (BLOCK_ROWS - cut);
            if (magnitude(step) >= LEAST_STEP && evidence > best) {
                best = evidence;
                narrowed = (JumpSpan){span.least + (cut - 1) * part, 2 * part};
            }
        }
    }
    return narrowed;
}
