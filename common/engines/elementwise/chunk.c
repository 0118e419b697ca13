#include "common/engines/elementwise/chunk.h"

#include "common/check/memo.h"
#include "common/engines/elementwise/notes.h"
#include "common/engines/elementwise/witnesses.h"
#include "common/opencl/link.h"
#include "common/text/value_text.h"

void chunk_fill(const Layout *layout, const Job *job, uint8_t *input) {
    Stream stream;
    ArgumentBlock block;
    job_stream(job, &layout->variant, &stream);
    // A listed chunk may start anywhere in a block.
    const uint64_t first_block = stream.kind == STREAM_LISTED ? 0 : job_first_input(job) / BLOCK_LANES;
    for (size_t lane = 0; lane < layout->lanes; lane += BLOCK_LANES) {
        layout_claim_block(layout, lane, input);
        stream_fill(&stream, first_block + lane / BLOCK_LANES, &block);
        layout_store_block(layout, &block, lane, input);
    }
}

void chunk_make_inputs(const Layout *layout, const Job *job, Batch *batch) {
    chunk_fill(layout, job, batch_input(batch, layout->input_bytes));
}

// A stream's key has the form and not the mode, and a grid has neither.
bool chunks_have_same_inputs(const Job *a, const Job *b) {
    const Segment *one = &a->segment, *other = &b->segment;
    if (one->number != other->number || one->kind != other->kind || one->inputs != other->inputs ||
        one->chunk_inputs != other->chunk_inputs || one->program != PROGRAM_PLAIN ||
        other->program != PROGRAM_PLAIN || one->kind == INPUTS_LISTED || is_adaptive(one->kind) ||
        one->host_chunk_inputs || other->host_chunk_inputs ||
        (a->group.form != b->group.form && one->kind != INPUTS_EXHAUSTIVE)) {
        return false;
    }
    const Layout first = layout_of(a), second = layout_of(b);
    return first.input_bytes == second.input_bytes &&
           first.variant.scalar_positions == second.variant.scalar_positions;
}

static Chunk chunk_without_results(const Layout *layout, const Job *job, const uint8_t *input) {
    Chunk chunk = {&layout->variant.subject,
                   job->settings->screen != SCREEN_OFF,
                   job->widths,
                   input,
                   .width_bytes = layout->width_bytes,
                   .first_judged = job->segment.first_judged,
                   .origin = job_finding(job, 0),
                   .first_input = job_first_input(job),
                   .worst_so_far = job->worst_so_far,
                   .known = job->known,
                   .earlier = job->earlier,
                   .memo = job->settings->screen == SCREEN_OFF ? NULL : job->memo,
                   .inputs_id = job->inputs_id};
    memcpy(chunk.argument_offsets, layout->argument_offsets, sizeof chunk.argument_offsets);
    memcpy(chunk.output_offsets, layout->output_offsets, sizeof chunk.output_offsets);
    memcpy(chunk.judged, layout->judged, sizeof chunk.judged);
    memcpy(chunk.listing_limits, job->listing_limits, sizeof chunk.listing_limits);
    chunk.needs_digests = job_recorded_widths(job) != 0;
    const Range *ranges = job->segment.ranges;
    const bool ranged = ranges[0].limited || ranges[1].limited || ranges[2].limited;
    const InputKind kind = job->segment.kind;
    chunk.sampling = (Sampling){kind == INPUTS_EXHAUSTIVE,
                                kind != INPUTS_HUNTED && (ranged || job->settings->impl.given), ranged};
    chunk.origin.witness.composition = layout->variant.composition_number;
    chunk.origin.witness.padded = layout->variant.padded;
    // The one input of --at is alone already, even as a literal.
    chunk.origin.fails_alone = job->segment.kind == INPUTS_LISTED && job->segment.inputs == 1;
    chunk.keeps_only =
        job->segment.shows_call || (chunk.origin.fails_alone && job->segment.number != WITNESS_SEGMENT);
    return chunk;
}

Chunk chunk_of(const Layout *layout, const Job *job, const uint8_t *input, const uint8_t *output) {
    Chunk chunk = chunk_without_results(layout, job, input);
    FOR_EACH_WIDTH (width, job->widths) {
        for (size_t k = 0; k < chunk.subject->output_count; k++) {
            chunk.results[width][k] = output + layout->output_offsets[width][k];
        }
    }
    return chunk;
}

// Waits for the trip.
static Chunk chunk_of_trip(const Layout *layout, const Job *job, RoundTrip *trip) {
    Chunk chunk = chunk_without_results(layout, job, batch_input(trip->batch, layout->input_bytes));
    trip->likely_part = memo_results(chunk.memo, chunk.inputs_id, chunk.width_bytes);
    FOR_EACH_WIDTH (width, job->widths) {
        for (size_t k = 0; k < chunk.subject->output_count; k++) {
            chunk.results[width][k] = round_trip_output_at(trip, layout->output_offsets[width][k]);
        }
    }
    return chunk;
}

// They are worth their kernel's build and trial in the whole chunks of a long segment, where results cross a
// bus and should repeat others.
static bool wants_digests(const Layout *layout, const Job *job) {
    const Capabilities *capabilities = &job->settings->device.capabilities;
    const bool should_repeat = (job->inputs_id || __builtin_popcount(job->widths) > 1) &&
                               !takes_whole_vectors(layout->variant.subject.outputs[0]);
    const bool is_long = is_long_segment(&job->segment) && job_inputs(job) == job->segment.chunk_inputs;
    return should_repeat && is_long && !layout->shares_caches && job->settings->screen != SCREEN_OFF &&
           capabilities->int64 && capabilities->compiler;
}

void chunk_queue(const Layout *layout, const Job *job, Batch *batch) {
    if (job->inputs_place == NOT_MADE_YET) {
        chunk_make_inputs(layout, job, batch);
    }
    RoundTrip trip = layout_round_trip(layout, job, batch, NULL);
    trip.input_is_sent = job->inputs_place == ON_THE_DEVICE;
    trip.wants_digests = wants_digests(layout, job);
    round_trip_start(&trip);
}

Arguments *chunk_call_inputs(const Layout *layout, const uint8_t *input) {
    const Subject *subject = &layout->variant.subject;
    Arguments *inputs = takes_whole_vectors(subject->outputs[0]) ? g_new0(Arguments, layout->lanes) : NULL;
    for (size_t k = 0; inputs && k < subject->arity; k++) {
        for (size_t lane = 0; lane < layout->lanes; lane++) {
            inputs[lane].bits[k] = packed_at(subject->format.bits, input + layout->argument_offsets[k], lane);
        }
    }
    return inputs;
}

// The first of the widths, and those whose lanes have the same true values.
static uint32_t widths_judged_alike(const Subject *subject, uint32_t widths) {
    const bool apart = takes_whole_vectors(subject->outputs[0]) ||
                       (first_width(widths) == V1 && differs_for_scalars(subject->outputs[0], subject->type));
    return apart ? ONLY(first_width(widths)) : widths;
}

static Disagreement check_widths(const Chunk *chunk, const Layout *layout, const Arguments *call_inputs,
                                 Tally *tallies, Peak *peaks) {
    Disagreement disagreement = {0};
    Chunk part = *chunk;
    for (uint32_t left = chunk->widths; left && !disagreement.found; left &= ~part.widths) {
        Subject subject = variant_subject(&layout->variant, first_width(left));
        subject.calls.inputs = call_inputs;
        part.subject = &subject;
        part.widths = widths_judged_alike(chunk->subject, left);
        disagreement = check_chunk(&part, tallies, peaks);
    }
    return disagreement;
}

void chunk_tally(const Chunk *chunk, const Layout *layout, const Job *job, Tally *tallies, Peak *peaks) {
    const Subject *subject = chunk->subject;
    g_autofree Arguments *call_inputs = chunk_call_inputs(layout, chunk->input);
    const Disagreement disagreement = check_widths(chunk, layout, call_inputs, tallies, peaks);
    if (disagreement.found) {
        GString *at = g_string_new(NULL);
        for (size_t k = 0; k < subject->arity; k++) {
            g_string_append_printf(
                at, "%s%s", k ? "," : "",
                value_exact_text((Value){subject->argument_types[k], disagreement.in.bits[k]}).text);
        }
        link_abandon(REPLY_HARNESS_ERROR,
                     "the screen of %s.%s disagrees with the reference at %s; --screen off avoids it",
                     catalog_function(job->group.function)->name, type_name(subject->type), at->str);
    }
    FOR_EACH_WIDTH (width, job->widths) {
        add_notes(job, &layout->variant, &tallies[width]);
        if (call_inputs) {
            note_whole_calls(&layout->variant, width, call_inputs, &tallies[width]);
        }
        if (tallies[width].cells) {
            job_remember(job, width, tallies[width].cells);
        }
    }
}

void chunk_add_overrun(const Layout *layout, const Job *job, Width width, uint64_t first_lane, Tally *tally) {
    Finding finding = job_finding(job, first_lane + layout->judged[width] - 1);
    finding.failed = true;
    finding.rule = RULE_OVERRUN;
    g_snprintf(finding.note, sizeof finding.note, "in a launch of %zu work-items",
               layout_launch(layout, job, width).work_items);
    tally_add_failures(tally, &finding, 1, 0);
}

static const uint8_t *run_again(void *trip) {
    return round_trip_rerun(trip);
}

static void check_guards(const Layout *layout, const Job *job, RoundTrip *trip, Tally *tallies) {
    const Subject *subject = &layout->variant.subject;
    FOR_EACH_WIDTH (width, job->widths) {
        for (size_t k = 0; k < subject->output_count; k++) {
            const size_t written = layout->launched[width] * format_bytes(subject->output_formats[k]);
            const size_t guard = layout->output_offsets[width][k] + written;
            const size_t size = layout->output_strides[k] - written;
            if (round_trip_is_overrun(trip, guard, size)) {
                chunk_add_overrun(layout, job, width, 0, &tallies[width]);
            }
        }
    }
}

// An example is labelled if a second run of the chunk gives another result there. That run is made only for
// a new rule, or for an example that would not fail again outside its chunk.
static void label_intermittent(const Layout *layout, RoundTrip *trip, Width width, uint32_t old_rules,
                               const GArray *cells) {
    for (uint32_t i = 0; cells && i < cells->len; i++) {
        Finding *example = g_array_index(cells, Cell, i).example;
        if (!example || example->rule == RULE_UNWRITTEN ||
            ((old_rules & ONLY(example->rule)) && example->witness.lane_count > 0)) {
            continue;
        }
        for (size_t k = 0; k < example->output_count; k++) {
            const Format format = layout->variant.subject.output_formats[k];
            const size_t offset = layout->output_offsets[width][k] + example->lane * format_bytes(format);
            example->intermittent |= round_trip_is_intermittent(trip, format, offset);
        }
    }
}

static uint32_t rules_in(const GArray *cells) {
    uint32_t rules = 0;
    for (uint32_t i = 0; cells && i < cells->len; i++) {
        rules |= ONLY(g_array_index(cells, Cell, i).region.rule);
    }
    return rules;
}

void chunk_check(const Layout *layout, const Job *job, Batch *batch, Batch *spare, Tally *tallies,
                 Peak *peaks) {
    RoundTrip trip = layout_round_trip(layout, job, batch, spare);
    uint32_t old_rules[WIDTH_COUNT] = {0};
    if (job->earlier) {
        FOR_EACH_WIDTH (width, job->widths) {
            old_rules[width] = rules_in(job->earlier[width]);
        }
    }
    Chunk chunk = chunk_of_trip(layout, job, &trip);
    chunk.run_again = run_again;
    chunk.context = &trip;
    chunk_tally(&chunk, layout, job, tallies, peaks);
    for (size_t k = 0; k < layout->variant.subject.arity; k++) {
        job_digest_inputs(job, chunk.input + layout->argument_offsets[k],
                          job_inputs(job) * format_bytes(layout->variant.subject.argument_formats[k]),
                          tallies);
    }
    check_guards(layout, job, &trip, tallies);
    find_witnesses(job, spare, tallies);
    trip.rerun_output = NULL; // The search has used the spare.
    FOR_EACH_WIDTH (width, job->widths) {
        label_intermittent(layout, &trip, width, old_rules[width], tallies[width].cells);
    }
    job_mark_tallies(job, tallies);
}

void chunk_merge_part(Job *part, Tally *found, Tally *tallies) {
    FOR_EACH_WIDTH (width, part->widths) {
        tally_merge(&tallies[width], &found[width]);
        tally_clear(&found[width]);
        const WorstSoFar own = tally_worst_so_far(&tallies[width]);
        if (outranks(own.rank, own.order, &part->worst_so_far[width])) {
            part->worst_so_far[width] = own;
        }
    }
}

void chunk_run_part(const Layout *layout, Job *part, Batch *batch, Batch *spare, Tally *tallies,
                    Peak *peaks) {
    g_autofree Tally *found = g_new0(Tally, WIDTH_COUNT);
    layout_queue(layout, part, batch);
    chunk_check(layout, part, batch, spare, found, peaks);
    chunk_merge_part(part, found, tallies);
}

Job chunk_holding(const Job *job, uint64_t chunk_inputs, uint64_t input) {
    Job part = *job;
    part.segment.chunk_inputs = chunk_inputs;
    part.chunk = input / chunk_inputs;
    return part;
}

static void place_finding(const Job *job, uint64_t chunk_inputs, Finding *finding) {
    if (finding && finding->present) {
        const uint64_t input = job_first_input(job) + (finding->order - job_order(job, 0));
        const Job part = chunk_holding(job, chunk_inputs, input);
        const Finding placed = job_finding(&part, input - job_first_input(&part));
        finding->chunk = placed.chunk;
        finding->chunk_inputs = placed.chunk_inputs;
        finding->lane = placed.lane;
    }
}

void chunk_place_findings(const Job *job, uint64_t chunk_inputs, Tally *tallies) {
    FOR_EACH_WIDTH (width, job->widths) {
        place_finding(job, chunk_inputs, &tallies[width].worst);
        for (uint32_t i = 0; tallies[width].cells && i < tallies[width].cells->len; i++) {
            place_finding(job, chunk_inputs, g_array_index(tallies[width].cells, Cell, i).example);
        }
    }
}
