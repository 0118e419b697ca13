#include "common/elementwise/describe.h"

#include "common/elementwise/chunk.h"
#include "common/elementwise/permitted.h"
#include "reference/judge.h"

static void add_tiles(Reproducer *reproducer, const Layout *layout, size_t first_lane, size_t period) {
    const Subject *subject = &layout->variant.subject;
    g_autofree uint8_t *input = g_malloc(layout->input_bytes);
    chunk_fill(layout, &reproducer->job, input);
    for (size_t k = 0; k < subject->arity; k++) {
        const size_t offset = layout->argument_offsets[k];
        reproducer_add_tile(reproducer, offset, layout->lanes, subject->argument_types[k],
                            input + offset + first_lane * format_bytes(subject->argument_formats[k]), period);
    }
}

static void check_guards(Reproducer *reproducer, const Layout *layout, Width width) {
    const Subject *subject = &layout->variant.subject;
    for (size_t k = 0; k < subject->output_count; k++) {
        const size_t written = layout->launched[width] * format_bytes(subject->output_formats[k]);
        Check *check = reproducer_add_check(reproducer, layout->output_offsets[width][k] + written,
                                            (Value){TYPE_UCHAR, reproducer->poison});
        check->count = layout->output_strides[k] - written;
        check->stride = 1;
    }
}

// Checks the outputs that are to blame, in the lane and in its copies `period` lanes apart.
static void check_results(Reproducer *reproducer, const Layout *layout, Width width, const Finding *finding,
                          size_t lane, size_t period) {
    Subject at_width = variant_subject(&layout->variant, width), *subject = &at_width;
    Arguments in = finding_arguments(finding);
    g_autofree uint8_t *input = g_malloc(layout->input_bytes);
    chunk_fill(layout, &reproducer->job, input);
    g_autofree Arguments *call_inputs = chunk_call_inputs(layout, input);
    subject->calls.inputs = call_inputs;
    in.bits[LANE_PLACE] = call_inputs ? lane : in.bits[LANE_PLACE];
    const Truths truths = subject_truths(subject, BY_REFERENCE, in);
    uint64_t want[MAX_OUTPUTS] = {0};
    for (size_t k = 0; k < subject->output_count; k++) {
        want[k] = judge_wanted(subject, &truths, k);
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        const Format format = subject->output_formats[k];
        const bool negated = subject->outputs[k]->result == ROLE_BOOLEAN && width != V1; // By the kernel.
        uint64_t got = (negated ? 0 - finding->got[k].bits : finding->got[k].bits) & all_bits(format);
        if (finding->rule == RULE_UNWRITTEN && got == want[k] && (uint8_t)got == reproducer->poison) {
            reproducer->poison = SECOND_POISON;
            got = poison_of(format, SECOND_POISON);
        }
        uint64_t results[MAX_OUTPUTS] = {want[0], want[1]};
        results[k] = got;
        const bool poisoned = finding->rule == RULE_UNWRITTEN && (uint8_t)got == reproducer->poison;
        // Two results that are each permitted may still not belong to one choice of flushed arguments.
        const bool last_chance = k + 1 == subject->output_count && reproducer->checks->len == 0;
        if (poisoned || last_chance || judge(subject, in, &truths, results).outcome == JUDGED_FAIL) {
            const size_t first = lane % period;
            Check *check = reproducer_add_check(
                reproducer, layout->output_offsets[width][k] + first * format_bytes(format),
                (Value){subject->output_types[k], want[k]});
            check->count = (layout->launched[width] - first + period - 1) / period;
            check->stride = period * format_bytes(format);
            find_permitted(subject, in, want, k, got, check);
        }
    }
}

void elementwise_describe(Reproducer *reproducer, const Finding *finding) {
    Job *job = &reproducer->job;
    const Width width = (Width)__builtin_ctz(job->widths);
    const Layout layout = layout_of(job);
    const Launch launch = layout_launch(&layout, job, width);
    reproducer->input_bytes = layout.input_bytes;
    reproducer->output_bytes = layout.output_bytes + layout.scratch_bytes;
    g_array_append_val(reproducer->launches, launch);
    if (!finding) {
        add_tiles(reproducer, &layout, 0, layout.lanes);
        return;
    }
    // A row holds whole vectors. Scalars are run 32 work-items abreast, and two rows hold whole sets of
    // those.
    const size_t period = width == V1 ? 2 * ROW_LANES : ROW_LANES;
    add_tiles(reproducer, &layout, finding->lane / period * period, period);
    if (finding->rule == RULE_OVERRUN) {
        check_guards(reproducer, &layout, width);
    } else {
        check_results(reproducer, &layout, width, finding, finding->lane,
                      has_pages(job->group) ? BLOCK_LANES : period);
    }
}
