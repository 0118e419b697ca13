#include "common/elementwise/sweep.h"

#include "common/catalog/terms.h"
#include "common/elementwise/chunk.h"
#include "common/elementwise/sweep_pass.h"
#include "common/elementwise/witnesses.h"
#include "common/run/link.h"

bool sweep_is_possible(Group group, const Settings *settings) {
    if (settings->screen != SCREEN_DEVICE || !catalog_function(group.function)->portable ||
        group.form != FORM_BUFFER) {
        return false;
    }
    const Capabilities *capabilities = &settings->device.capabilities;
    const Rules rules = group_rules(group, settings);
    return capabilities->reals[TYPE_DOUBLE].present && capabilities->int64 && !rules.bound_at &&
           !rules.finite_only && rules.ceiling > 0;
}

// The pass was run again if it had to be, so no result here is unwritten.
static const uint8_t *same_output(void *output) {
    return output;
}

// The suspects, and the whole audited block as it was before it was spoilt.
static void check_suspects(const SweepPass *pass, const SweepReport *report, Job *part, Tally *tallies) {
    const Layout layout = layout_for(part, BLOCK_LANES);
    const Subject *subject = &layout.variant.subject;
    g_autofree uint8_t *input = g_malloc0(layout.input_bytes);
    g_autofree uint8_t *output = g_malloc0(layout.output_bytes);
    g_autofree Tally *found = g_new0(Tally, WIDTH_COUNT);
    uint32_t places[BLOCK_LANES];
    Layout partial = layout;
    Checker *checker = checker_new(part, &partial, found, same_output, output);
    checker_set_places(checker, places);
    const SweptLane *end = swept_suspects(report) + report->suspects;
    for (size_t taken = 0, count = 0; taken < BLOCK_LANES + report->suspects; taken++) {
        const SweptLane *lane =
            taken < BLOCK_LANES ? &report->audited[taken] : swept_suspects(report) + (taken - BLOCK_LANES);
        if (taken < BLOCK_LANES || !is_audited(pass, lane)) {
            places[count] = (uint32_t)(pass->first_input - job_first_input(part) + lane->place);
            for (size_t k = 0; k < G_N_ELEMENTS(lane->arguments); k++) {
                store_packed(subject->argument_formats[k].bits, input + layout.argument_offsets[k], count,
                             lane->arguments[k]);
            }
            const uint64_t *result = lane->results;
            FOR_EACH_WIDTH (width, part->widths) {
                store_packed(subject->format.bits, output + layout.output_offsets[width][0], count,
                             *result++);
            }
            count++;
        }
        if (count == BLOCK_LANES || lane + 1 == end) {
            FOR_EACH_WIDTH (width, part->widths) {
                partial.judged[width] = count;
            }
            checker_check(checker, input, output, 0, NULL);
            count = 0;
        }
    }
    checker_finish(checker);
    chunk_merge_part(part, found, tallies);
}

static bool has_poison(const SweepPass *pass, const SweepReport *report) {
    const uint64_t poison = poison_of(pass->layout.variant.subject.format, pass->poison);
    bool found = false;
    for (size_t i = 0; i < BLOCK_LANES + report->suspects; i++) {
        const SweptLane *lane =
            i < BLOCK_LANES ? &report->audited[i] : swept_suspects(report) + (i - BLOCK_LANES);
        for (int column = 0; column < __builtin_popcount(pass->job->widths); column++) {
            found |= lane->results[column] == poison;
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

// Sweeps the job from this input to its end. False if the host must do it.
static bool sweep_from(uint64_t first_input, Job *job, Batch *batch, Tally *tallies) {
    const uint64_t inputs = job_first_input(job) + job_inputs(job) - first_input;
    Stream stream;
    SweepPass pass = {job, &stream, layout_for(job, inputs), first_input, inputs, .poison = FIRST_POISON};
    const Subject *subject = &pass.layout.variant.subject;
    pass.limit =
        clearing_limit(subject, job->standings, job->widths,
                       bound_under_ceiling(subject->rules.bound, subject->rules.ceiling), job_order(job, 0));
    if (pass.limit <= 0 || inputs < BLOCK_LANES || link_shared()->device_screen_failed) {
        return false;
    }
    job_stream(job, &pass.layout.variant, &stream);
    Swept swept = sweep_pass_run(&pass, batch);
    if (swept.outcome == SWEPT && has_poison(&pass, swept.report)) {
        pass.poison = SECOND_POISON;
        swept = sweep_pass_run(&pass, batch);
    }
    if (swept.outcome == UNTRUSTWORTHY) {
        distrust(swept.complaint);
    }
    if (swept.outcome != SWEPT || has_poison(&pass, swept.report)) {
        return false;
    }
    check_suspects(&pass, swept.report, job, tallies);
    FOR_EACH_WIDTH (width, job->widths) {
        tallies[width].inputs += inputs;
        tallies[width].nontrivial += swept.report->nontrivial;
    }
    return true;
}

// The host's chunk that holds this input.
static Job host_job(const Job *job, uint64_t input) {
    Job part = *job;
    part.segment.chunk_inputs = job->segment.host_chunk_inputs;
    part.chunk = input / part.segment.chunk_inputs;
    return part;
}

// So that it replays under either screen.
static void name_host_chunk(const Job *job, Finding *finding) {
    if (finding && finding->present) {
        const uint64_t input = job_first_input(job) + (finding->order - job_order(job, 0));
        const Job part = host_job(job, input);
        const Finding placed = job_finding(&part, input - job_first_input(&part));
        finding->chunk = placed.chunk;
        finding->chunk_inputs = placed.chunk_inputs;
        finding->lane = placed.lane;
    }
}

void sweep(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    Job whole = *job;
    const uint64_t first = job_first_input(job);
    const uint64_t step = job->segment.host_chunk_inputs;
    // The host takes a sample's inputs, whose values it must see. Its first chunk gives the error to beat,
    // where no earlier job has; after that, a retry is futile.
    const uint64_t start = MAX(first, job->segment.sample_widths ? SAMPLE_INPUTS : 0);
    for (uint64_t input = first; input < first + job_inputs(job); input += step) {
        if (input >= start && input <= start + step && sweep_from(input, &whole, spare, tallies)) {
            break;
        }
        Job part = host_job(&whole, input);
        const Layout layout = layout_of(&part);
        chunk_make_inputs(&layout, &part, batch);
        chunk_run_part(&layout, &part, batch, spare, tallies, NULL);
        memcpy(whole.standings, part.standings, sizeof whole.standings);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        name_host_chunk(job, &tallies[width].worst);
        for (uint32_t i = 0; tallies[width].cells && i < tallies[width].cells->len; i++) {
            name_host_chunk(job, g_array_index(tallies[width].cells, Cell, i).example);
        }
    }
    find_witnesses(job, spare, tallies);
}
