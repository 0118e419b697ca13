#include "common/engines/elementwise/elementwise.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/describe.h"
#include "common/engines/elementwise/device_screen.h"
#include "common/engines/elementwise/hunt.h"
#include "common/engines/elementwise/kernels.h"
#include "common/engines/elementwise/search.h"
#include "common/engines/elementwise/segments.h"
#include "common/engines/elementwise/witnesses.h"

// Hunts, searches and the device screen make many round trips, each of which depends on the last.
static void start(Batch *batch, const Job *job) {
    if (!is_adaptive(job->segment.kind) && !job->segment.host_chunk_inputs) {
        const Layout layout = layout_of(job);
        chunk_queue(&layout, job, batch);
    }
}

static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    if (job->segment.kind == INPUTS_HUNTED) {
        hunt(batch, spare, job, tallies);
    } else if (job->segment.kind == INPUTS_SEARCHED) {
        run_search(batch, spare, job, tallies);
    } else if (job->segment.host_chunk_inputs) {
        device_screen(batch, spare, job, tallies);
    } else {
        const Layout layout = layout_of(job);
        chunk_check(&layout, job, batch, spare, tallies, NULL);
    }
}

const Engine elementwise_engine = {.forms = elementwise_forms,
                                   .widths = elementwise_widths,
                                   .quick_widths = elementwise_quick_widths,
                                   .add_segments = elementwise_add_segments,
                                   .write_kernels = elementwise_write_kernels,
                                   .write_prototype = elementwise_write_prototype,
                                   .lacking = elementwise_lacking,
                                   .call_share = elementwise_call_share,
                                   .has_same_inputs = chunks_have_same_inputs,
                                   .start = start,
                                   .finish = finish,
                                   .describe = elementwise_describe,
                                   .plan_witness = elementwise_plan_witness};
