#include "common/check/memo.h"

struct Memo {
    uint64_t truths_of, tallies_of; // The ids of inputs, or 0.
    Subject screened, judged;
    size_t truth_lanes;
    GByteArray *truths, *results;
    size_t lanes;
    uint32_t widths;
    WorstSoFar worst_so_far[WIDTH_COUNT];
    Tally tallies[WIDTH_COUNT];
};

Memo *memo_new(void) {
    Memo *memo = g_new0(Memo, 1);
    memo->truths = g_byte_array_new();
    memo->results = g_byte_array_new();
    return memo;
}

void memo_free(Memo *memo) {
    g_byte_array_unref(memo->truths);
    g_byte_array_unref(memo->results);
    FOR_EACH_WIDTH (width, ALL_WIDTHS) {
        tally_clear(&memo->tallies[width]);
    }
    g_free(memo);
}

void memo_forget(Memo *memo) {
    memo->truths_of = memo->tallies_of = 0;
}

// An integer or a conversion is screened sooner than it is fetched, and each width of a function of whole
// vectors has values of its own.
static bool has_truths_to_keep(const Chunk *chunk) {
    const Subject *subject = chunk->subject;
    return chunk->memo && is_real(subject->output_formats[0]) &&
           !subject->outputs[0]->screen->rounds_any_way && !subject->calls.inputs;
}

static bool has_same_screens(const Subject *a, const Subject *b) {
    bool same = a->type == b->type && a->output_count == b->output_count;
    for (size_t k = 0; same && k < a->output_count && k < MAX_OUTPUTS; k++) {
        same = a->outputs[k]->screen == b->outputs[k]->screen && a->output_types[k] == b->output_types[k];
    }
    return same && a->rules.rounding == b->rules.rounding;
}

// The members of a TruthBlock that a screen fills, which lie together.
typedef struct {
    size_t offset, bytes;
} Filled;

static Filled filled_for(Format format) {
    const size_t member = BLOCK_LANES * sizeof(double);
    return !is_real(format)    ? (Filled){offsetof(TruthBlock, integer), member}
           : format.bits == 64 ? (Filled){offsetof(TruthBlock, high), offsetof(TruthBlock, integer)}
                               : (Filled){offsetof(TruthBlock, high), member};
}

void memo_keep_truths(const Chunk *chunk, size_t first_lane, const TruthBlock *truths) {
    Memo *memo = chunk->memo;
    if (!has_truths_to_keep(chunk)) {
        return;
    }
    if (first_lane == 0) {
        memo->truths_of = chunk->inputs_id;
        memo->screened = *chunk->subject;
        memo->truth_lanes = 0;
        g_byte_array_set_size(memo->truths, 0);
    }
    for (size_t k = 0; k < chunk->subject->output_count; k++) {
        const Filled filled = filled_for(chunk->subject->output_formats[k]);
        g_byte_array_append(memo->truths, (const uint8_t *)&truths[k] + filled.offset, (guint)filled.bytes);
    }
    memo->truth_lanes += BLOCK_LANES;
}

bool memo_recall_truths(const Chunk *chunk, size_t first_lane, TruthBlock *truths) {
    const Memo *memo = chunk->memo;
    if (!has_truths_to_keep(chunk) || memo->truths_of != chunk->inputs_id ||
        first_lane >= memo->truth_lanes || !has_same_screens(&memo->screened, chunk->subject)) {
        return false;
    }
    const uint8_t *kept = memo->truths->data + first_lane * memo->truths->len / memo->truth_lanes;
    for (size_t k = 0; k < chunk->subject->output_count; k++) {
        const Filled filled = filled_for(chunk->subject->output_formats[k]);
        memcpy((uint8_t *)&truths[k] + filled.offset, kept, filled.bytes);
        kept += filled.bytes;
    }
    return true;
}

// Elsewhere, stray padding would only cost time.
static bool is_same_subject(Subject a, Subject b) {
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&a);
    __builtin_clear_padding(&b);
#endif
    return memcmp((const uint8_t *)&a, (const uint8_t *)&b, sizeof a) == 0;
}

// The first chunk to pass is kept, which is the strict one, since most modes have its rules.
void memo_keep_tallies(const Chunk *chunk, const Tally *tallies) {
    Memo *memo = chunk->memo;
    bool is_kept = memo && memo->tallies_of != chunk->inputs_id && !chunk->subject->calls.inputs;
    FOR_EACH_WIDTH (width, chunk->widths) {
        is_kept = is_kept && !tally_failures(&tallies[width]) && !tallies[width].worst.present;
    }
    if (!is_kept) {
        return;
    }
    const Width first = first_width(chunk->widths);
    memo->tallies_of = chunk->inputs_id;
    memo->judged = *chunk->subject;
    memo->lanes = chunk->judged[first];
    memo->widths = chunk->widths;
    g_byte_array_append(g_byte_array_set_size(memo->results, 0), chunk->results[first][0],
                        (guint)chunk->width_bytes);
    FOR_EACH_WIDTH (width, chunk->widths) {
        memo->worst_so_far[width] = chunk->worst_so_far[width];
        tally_clear(&memo->tallies[width]);
        tally_merge(&memo->tallies[width], &tallies[width]);
    }
}

const uint8_t *memo_results(const Memo *memo, uint64_t inputs_id, size_t width_bytes) {
    const bool has_them = memo && memo->tallies_of == inputs_id && memo->results->len == width_bytes;
    return has_them ? memo->results->data : NULL;
}

static bool has_kept_results(const Chunk *chunk, Width width) {
    const Memo *memo = chunk->memo;
    const WorstSoFar *before = &memo->worst_so_far[width];
    return (memo->widths & ONLY(width)) && chunk->judged[width] == memo->lanes &&
           !outranks(before->rank, before->order, &chunk->worst_so_far[width]) &&
           chunk->width_bytes == memo->results->len &&
           are_same_bytes(chunk->results[width][0], memo->results->data, chunk->width_bytes);
}

bool memo_recall_tallies(const Chunk *chunk, Tally *tallies) {
    const Memo *memo = chunk->memo;
    bool same =
        memo && memo->tallies_of == chunk->inputs_id && is_same_subject(memo->judged, *chunk->subject);
    FOR_EACH_WIDTH (width, chunk->widths) {
        same = same && has_kept_results(chunk, width);
    }
    if (!same) {
        return false;
    }
    FOR_EACH_WIDTH (width, chunk->widths) {
        tally_merge(&tallies[width], &memo->tallies[width]);
    }
    return true;
}
