#include "common/engines/elementwise/device_screen.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/device_pass.h"
#include "common/engines/elementwise/witnesses.h"
#include "common/opencl/link.h"
#include "reference/shortcuts.h"

bool device_screen_is_possible(Group group, const Settings *settings) {
    if (settings->screen != SCREEN_DEVICE || !catalog_function(group.function)->portable ||
        group.form != FORM_BUFFER) {
        return false;
    }
    const Capabilities *capabilities = &settings->device.capabilities;
    const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
    return capabilities->reals[TYPE_DOUBLE].present && capabilities->int64 &&
           shortcuts_permitted(&variant.subject).device_screen;
}

// The pass was run again if it had to be, so no result here is unwritten.
static const uint8_t *same_output(void *output) {
    return output;
}

// The whole audited block as it was before it was spoilt, and then the suspects.
static const ReportedLane *reported_lane(const DeviceReport *report, size_t i) {
    return i < BLOCK_LANES ? &report->audited[i] : reported_suspects(report) + (i - BLOCK_LANES);
}

static void check_report(const DevicePass *pass, const DeviceReport *report, Job *part, Tally *tallies) {
    const size_t reported = BLOCK_LANES + report->suspects;
    const uint64_t first_lane = pass->first_input - job_first_input(part);
    const Layout layout = layout_for(part, reported);
    const Subject *subject = &layout.variant.subject;
    g_autofree uint8_t *input = g_malloc0(layout.input_bytes);
    g_autofree uint8_t *output = g_malloc0(layout.output_bytes);
    g_autofree uint32_t *places = g_new(uint32_t, reported);
    size_t count = 0;
    for (size_t i = 0; i < reported; i++) {
        const ReportedLane *lane = reported_lane(report, i);
        if (i >= BLOCK_LANES && is_audited(pass, lane)) {
            continue;
        }
        for (size_t k = 0; k < G_N_ELEMENTS(lane->arguments); k++) {
            store_packed(subject->argument_formats[k].bits, input + layout.argument_offsets[k], count,
                         lane->arguments[k]);
        }
        const uint64_t *result = lane->results;
        FOR_EACH_WIDTH (width, part->widths) {
            store_packed(subject->format.bits, output + layout.output_offsets[width][0], count, *result++);
        }
        places[count++] = (uint32_t)(first_lane + lane->place);
    }
    Chunk chunk = chunk_of(&layout, part, input, output);
    chunk.run_again = same_output;
    chunk.context = output;
    chunk.places = places;
    FOR_EACH_WIDTH (width, part->widths) {
        chunk.judged[width] = count;
    }
    g_autofree Tally *found = g_new0(Tally, WIDTH_COUNT);
    chunk_tally(&chunk, &layout, part, found, NULL);
    FOR_EACH_WIDTH (width, part->widths) {
        found[width].inputs = pass->inputs;
        found[width].nontrivial = report->nontrivial;
        if (pass->overrun_widths & ONLY(width)) {
            chunk_add_overrun(&pass->layout, part, width, first_lane, &found[width]);
        }
    }
    chunk_merge_part(part, found, tallies);
}

static bool has_poison(const DevicePass *pass, const DeviceReport *report) {
    const uint64_t poison = poison_of(pass->layout.variant.subject.format, pass->poison);
    bool found = false;
    for (size_t i = 0; i < BLOCK_LANES + report->suspects; i++) {
        for (int column = 0; column < __builtin_popcount(pass->job->widths); column++) {
            found |= reported_lane(report, i)->results[column] == poison;
        }
    }
    return found;
}

static void distrust(const char *complaint) {
    if (!atomic_exchange(&link_shared()->device_screen_failed, true)) {
        g_autofree char *notice = g_strdup_printf(
            "the device screen failed its audit (%s), so the host screened the rest", complaint);
        link_reply_text(REPLY_NOTICE, notice);
    }
}

// Screens the job from this input to its end. False if the host must do it.
static bool screen_from(uint64_t first_input, Job *job, Batch *batch, Tally *tallies) {
    const uint64_t inputs = job_first_input(job) + job_inputs(job) - first_input;
    Stream stream;
    DevicePass pass = {job, &stream, layout_for(job, inputs), first_input, inputs, .poison = FIRST_POISON};
    const Subject *subject = &pass.layout.variant.subject;
    pass.limit =
        clearing_limit(subject, job->worst_so_far, job->widths,
                       bound_under_ceiling(subject->rules.bound, subject->rules.ceiling), job_order(job, 0));
    if (pass.limit <= 0 || inputs < BLOCK_LANES || link_shared()->device_screen_failed) {
        return false;
    }
    job_stream(job, &pass.layout.variant, &stream);
    PassResult result = device_pass_run(&pass, batch);
    if (result.outcome == SCREENED && has_poison(&pass, result.report)) {
        pass.poison = SECOND_POISON;
        result = device_pass_run(&pass, batch);
    }
    if (result.outcome == UNTRUSTWORTHY) {
        distrust(result.complaint);
    }
    if (result.outcome != SCREENED || has_poison(&pass, result.report)) {
        return false;
    }
    check_report(&pass, result.report, job, tallies);
    return true;
}

void device_screen(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    Job whole = *job;
    const uint64_t first = job_first_input(job);
    const uint64_t step = job->segment.host_chunk_inputs;
    // The host takes recorded inputs, whose values it must see. Its first chunk gives the error to beat,
    // where no earlier job has; after that, a retry is futile.
    const uint64_t start = job->segment.recorded_widths ? first + job_inputs(job) : first;
    for (uint64_t input = first; input < first + job_inputs(job); input += step) {
        if (input >= start && input <= start + step && screen_from(input, &whole, spare, tallies)) {
            break;
        }
        Job part = chunk_holding(&whole, step, input);
        const Layout layout = layout_of(&part);
        chunk_make_inputs(&layout, &part, batch);
        chunk_run_part(&layout, &part, batch, spare, tallies, NULL);
        memcpy(whole.worst_so_far, part.worst_so_far, sizeof whole.worst_so_far);
    }
    chunk_place_findings(job, step, tallies); // So that they replay under either screen.
    find_witnesses(job, spare, tallies);
}
