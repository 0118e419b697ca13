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

void job_digest_inputs(const Job *job, const void *inputs, size_t bytes, Tally tallies[WIDTH_COUNT]) {
    const uint32_t sum = job_sample_widths(job) ? weighted_sum(inputs, bytes / sizeof(uint32_t)) : 0;
    FOR_EACH_WIDTH (width, job_sample_widths(job)) {
        tallies[width].sample_digest += sum;
    }
}

void job_mark_tallies(const Job *job, Tally tallies[WIDTH_COUNT]) {
    FOR_EACH_WIDTH (width, job->widths) {
        Tally *tally = &tallies[width];
        const bool in_sample = (job_sample_widths(job) & ONLY(width)) != 0;
        tally->sample_inputs = in_sample ? tally->inputs : 0;
        for (uint32_t i = 0; tally->cells && i < tally->cells->len; i++) {
            Cell *cell = &g_array_index(tally->cells, Cell, i);
            cell->has_witness = job->segment.number == WITNESS_SEGMENT;
            cell->sample_count = in_sample ? cell->count : 0;
            cell->digest = in_sample ? cell->digest : 0;
            cell->sample_error = in_sample ? cell->error : 0;
        }
    }
}

void job_remember(const Job *job, Width width, const GArray *cells) {
    for (uint32_t i = 0; job->earlier && i < cells->len; i++) {
        cells_append(&job->earlier[width], &g_array_index(cells, Cell, i));
    }
    cells_settle(job->earlier ? job->earlier[width] : NULL);
}
