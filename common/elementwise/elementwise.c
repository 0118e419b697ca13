#include "common/elementwise/elementwise.h"

#include "common/elementwise/chunk.h"
#include "common/elementwise/kernels.h"
#include "common/elementwise/segments.h"

static void start(Batch *batch, const Job *job) {
    const Layout layout = layout_of(job);
    chunk_make_inputs(&layout, job, batch);
    layout_queue(&layout, job, batch, FIRST_POISON);
}

static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    const Layout layout = layout_of(job);
    chunk_check(&layout, job, batch, spare, tallies, NULL);
    chunk_try_alone(job, spare, tallies);
}

const Engine elementwise_engine = {.forms = elementwise_forms,
                                   .widths = elementwise_widths,
                                   .quick_widths = elementwise_quick_widths,
                                   .add_segments = elementwise_add_segments,
                                   .write_kernels = elementwise_write_kernels,
                                   .write_prototype = elementwise_write_prototype,
                                   .start = start,
                                   .finish = finish};
