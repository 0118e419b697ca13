#include "common/catalog/engine.h"

// A block of the narrowest type has this many words, so the sum does not depend on the size of the chunks.
enum { WEIGHTS = BLOCK_LANES / 4 };

VECTORISED static uint32_t weighted_sum(const uint8_t *bytes, size_t count) {
    uint32_t sum = 0;
    for (size_t first = 0; first < count; first += WEIGHTS) {
        for (uint32_t i = 0; i < MIN(count - first, WEIGHTS); i++) {
            uint32_t word = 0; // The input of a load may be misaligned.
            memcpy(&word, bytes + (first + i) * sizeof word, sizeof word);
            sum += (word ^ word >> 15) * (2 * i + 1);
        }
    }
    return sum;
}

bool segment_excerpt(Segment *segment, uint64_t chunk) {
    const uint64_t place = chunk / SEGMENT_NUMBERS;
    if (segment->number != chunk % SEGMENT_NUMBERS || place >= segment_chunks(segment)) {
        return false;
    }
    segment->is_excerpt = true;
    segment->first_chunk = place;
    segment->inputs = MIN(segment->inputs, (place + 1) * segment->chunk_inputs);
    return true;
}

// The second round's inputs follow from the results, so a change in them is the driver's and not a release's.
void job_digest_inputs(const Job *job, const void *inputs, size_t bytes, Tally tallies[WIDTH_COUNT]) {
    if (!job_recorded_widths(job) || is_adaptive(job->segment.kind)) {
        return;
    }
    const uint32_t sum = weighted_sum(inputs, bytes / sizeof(uint32_t));
    FOR_EACH_WIDTH (width, job_recorded_widths(job)) {
        tallies[width].inputs_digest += sum;
    }
}

void job_mark_tallies(const Job *job, Tally tallies[WIDTH_COUNT]) {
    FOR_EACH_WIDTH (width, job->widths) {
        const GArray *cells = tallies[width].cells;
        const bool is_recorded = (job_recorded_widths(job) & ONLY(width)) != 0;
        if (!cells) {
            continue;
        }
        for (uint32_t i = 0; i < cells->len; i++) {
            Cell *cell = &g_array_index(cells, Cell, i);
            cell->recorded_count = is_recorded ? cell->count : 0;
            cell->digest = is_recorded ? cell->digest : 0;
        }
    }
}

void job_remember(const Job *job, Width width, const GArray *cells) {
    if (!job->earlier) {
        return;
    }
    for (uint32_t i = 0; i < cells->len; i++) {
        cells_append(&job->earlier[width], &g_array_index(cells, Cell, i));
    }
    cells_settle(job->earlier[width]);
}
