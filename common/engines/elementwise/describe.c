#include "common/engines/elementwise/describe.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/permitted.h"

static void add_tiles(Reproducer *reproducer, const Layout *layout, const uint8_t *input, size_t first_lane,
                      size_t period) {
    const Subject *subject = &layout->variant.subject;
    for (size_t k = 0; k < subject->arity; k++) {
        const size_t offset = layout->argument_offsets[k];
        reproducer_add_tile(reproducer, (Tile){JOB_INPUT, offset, layout->lanes, subject->argument_types[k]},
                            input + offset + first_lane * format_bytes(subject->argument_formats[k]), period);
    }
}

static void check_guards(Reproducer *reproducer, const Layout *layout, Width width) {
    const Subject *subject = &layout->variant.subject;
    for (size_t k = 0; k < subject->output_count; k++) {
        const size_t written = layout->launched[width] * format_bytes(subject->output_formats[k]);
        Check *check =
            reproducer_add_check(reproducer, JOB_OUTPUT, layout->output_offsets[width][k] + written,
                                 (Value){TYPE_UCHAR, reproducer->poison});
        check->count = layout->output_strides[k] - written;
        check->stride = 1;
    }
}

// In the lane and in its copies `period` lanes apart.
static void check_results(Reproducer *reproducer, const Layout *layout, const uint8_t *input, Width width,
                          const Finding *finding, size_t period) {
    Subject subject = variant_subject(&layout->variant, width);
    g_autofree Arguments *call_inputs = chunk_call_inputs(layout, input);
    subject.calls.inputs = call_inputs;
    const size_t first = finding->lane % period;
    Check places[MAX_OUTPUTS];
    for (size_t k = 0; k < MIN(subject.output_count, MAX_OUTPUTS); k++) {
        const size_t bytes = format_bytes(subject.output_formats[k]);
        places[k] = (Check){JOB_OUTPUT, layout->output_offsets[width][k] + first * bytes,
                            (layout->launched[width] - first + period - 1) / period, period * bytes};
    }
    check_outputs(reproducer, &subject, finding, places, width, true);
}

void elementwise_describe(Reproducer *reproducer, const Job *job, const Finding *finding) {
    const Width width = first_width(job->widths);
    const Layout layout = layout_of(job);
    const Launch launch = layout_launch(&layout, job, width);
    reproducer_add_job_buffers(reproducer, layout.input_bytes, layout.output_bytes + layout.scratch_bytes);
    g_array_append_val(reproducer->launches, launch);
    g_autofree uint8_t *input = g_malloc(layout.input_bytes);
    chunk_fill(&layout, job, input);
    if (!finding) {
        add_tiles(reproducer, &layout, input, 0, layout.lanes);
        return;
    }
    // A row holds whole vectors. Scalars are run 32 work-items abreast, and two rows hold whole sets of
    // those.
    const size_t period = width == V1 ? 2 * ROW_LANES : ROW_LANES;
    add_tiles(reproducer, &layout, input, finding->lane / period * period, period);
    if (finding->rule == RULE_OVERRUN) {
        check_guards(reproducer, &layout, width);
    } else {
        check_results(reproducer, &layout, input, width, finding,
                      has_pages(job->group) ? BLOCK_LANES : period);
    }
}
