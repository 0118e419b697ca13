#include "common/check/listing.h"

#include "common/check/findings.h"

typedef struct {
    FailingInput input; // With no more than settling needs.
    size_t lane;        // In the chunk.
    uint32_t widths;
} Listed;

void list_failures(GArray **listed, const Block *block, uint32_t widths, Failures failures) {
    const Chunk *chunk = block->chunk;
    uint64_t limit = 0;
    // The arguments of a nested call are not the function's, and a lane is not all of a whole vector's.
    if (!chunk->origin.witness.composition && !chunk->subject->calls.inputs) {
        FOR_EACH_WIDTH (width, widths) {
            limit = MAX(limit, chunk->listing_limits[width]);
        }
    }
    for (size_t i = 0; limit > 0 && i < failures.count; i++) {
        const size_t lane = block->first_lane + failures.lanes[i];
        const Arguments in = chunk_arguments(chunk, lane);
        Listed one = {{failing_input_key(in), in, .rule = failures.rule}, lane, widths};
        if (one.input.key < limit) {
            chunk_results(chunk, first_width(widths), lane, one.input.got);
            *listed = g_array_append_val(*listed ? *listed : g_array_new(FALSE, FALSE, sizeof one), one);
        }
    }
}

static FailingInput described(const Listed *listed, const Block *block, Exact *exact, Width width) {
    const Chunk *chunk = block->chunk;
    const FailingInput *input = &listed->input;
    const Truths *truths = exact_truths(exact, block, listed->lane);
    Verdict verdict = input->rule == RULE_UNWRITTEN ? UNWRITTEN_VERDICT
                                                    : judge(chunk->subject, input->in, truths, input->got);
    verdict.rule = input->rule;
    const Finding finding = describe_call(chunk, width, listed->lane, truths, verdict);
    return failing_input_of(&finding);
}

void finish_listing(GArray *listed, const Block *block, Exact *exact, Tally *tallies) {
    if (!listed) {
        return;
    }
    FOR_EACH_WIDTH (width, block->chunk->widths) {
        g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Listed));
        g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(FailingInput));
        for (uint32_t i = 0; i < listed->len; i++) {
            const Listed *one = &g_array_index(listed, Listed, i);
            g_array_append_vals(own, one, (one->widths & ONLY(width)) != 0);
        }
        failing_inputs_settle(own);
        for (uint32_t i = 0; i < own->len; i++) {
            const FailingInput input = described(&g_array_index(own, Listed, i), block, exact, width);
            g_array_append_val(inputs, input);
        }
        failing_inputs_merge(&tallies[width].failing, inputs);
    }
    g_array_unref(listed);
}
