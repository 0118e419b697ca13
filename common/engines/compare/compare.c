#include "common/engines/compare/compare.h"

typedef struct {
    const Comparison *comparison;
    const Job *job;
    Batch *batch, *spare;
    Format format;
    size_t bytes;
    const uint8_t *want;
    Width width;
} Trial;

uint64_t items_that_fit(const Settings *settings, uint64_t count, uint64_t least, size_t item_bytes) {
    while (count > least && count * item_bytes + GUARD_BYTES > settings->device.capabilities.max_allocation) {
        count /= 2;
    }
    return count;
}

// A right value that looks like the poison proves nothing until it is seen with the other one.
VECTORISED static bool may_hold_poison(const void *want, size_t bytes) {
    const uint32_t poison = (uint32_t)poison_of(FLOAT_FORMAT, FIRST_POISON);
    uint32_t found = 0;
    for (size_t i = 0; i < bytes / sizeof poison; i++) {
        found |= ((const uint32_t *)want)[i] == poison;
    }
    return found != 0;
}

static void queue(const void *context, Batch *batch, uint8_t poison) {
    const Trial *trial = context;
    const Width width = trial->width;
    // The input stays on the device for the later widths.
    const bool has_input = batch == trial->batch && width != first_width(trial->job->widths);
    batch_begin(batch, has_input ? 0 : trial->comparison->input_bytes, trial->bytes + GUARD_BYTES, poison);
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(Launch));
    trial->comparison->add_launches(trial->comparison->context, width, launches);
    for (uint32_t i = 0; i < launches->len; i++) {
        batch_launch(batch, width, g_array_index(launches, Launch, i));
    }
    batch_fetch(batch, trial->bytes + GUARD_BYTES);
}

static Finding failure_at(const Job *job, uint64_t input, Rule rule) {
    Finding finding = job_finding(job, input);
    finding.failed = true;
    finding.rule = rule;
    return finding;
}

// The failures of one rule.
typedef struct {
    uint64_t count, digest;
    Finding first;
    size_t value; // The one that it shows.
} Found;

// Counts each input once, however many of its values are wrong in either run.
static void find_failures(const Trial *trial, const uint8_t *first, const uint8_t *second, const Tally *tally,
                          Found found[RULE_COUNT]) {
    const Comparison *comparison = trial->comparison;
    uint8_t *counted = g_malloc0(tally->inputs + 1); // By input: its rule, from 1.
    for (size_t i = 0; i < comparison->values; i++) {
        const uint64_t want = packed_at(trial->format.bits, trial->want, i);
        const uint64_t got = packed_at(trial->format.bits, first, i);
        const uint64_t again = packed_at(trial->format.bits, second, i);
        if (got == want && again == want) {
            continue;
        }
        const uint64_t input = comparison->input_of(comparison->context, i);
        if (input >= tally->inputs) {
            continue;
        }
        const bool unwritten = is_unwritten(trial->format, got, again);
        const Rule rule = unwritten ? RULE_UNWRITTEN : RULE_EXACT;
        // Every wrong value of an input is in the digest, under the rule that the input is counted for.
        uint8_t *counted_for = &counted[input];
        const bool is_counted = *counted_for != 0;
        if (!is_counted) {
            *counted_for = (uint8_t)(rule + 1);
        }
        found[*counted_for - 1].digest += wrong_call_digest(job_order(trial->job, input), scramble(i) + got);
        if (is_counted) {
            continue;
        }
        Finding *finding = &found[rule].first;
        if (found[rule].count++ == 0 || input < finding->lane) {
            *finding = failure_at(trial->job, input, rule);
            finding->intermittent = !unwritten && got != again;
            finding->output_count = 1;
            finding->got[0] = (Value){comparison->type, got == want ? again : got};
            finding->want[0] = (Value){comparison->type, want};
            found[rule].value = i;
        }
    }
    g_free(counted);
}

static void look_closer(const Trial *trial, const uint8_t *first, Tally *tally) {
    const Comparison *comparison = trial->comparison;
    const Width width = trial->width;
    const uint8_t *second =
        rerun_output(&(Rerun){trial->batch, trial->spare, comparison->input_bytes, queue, trial});
    Found found[RULE_COUNT] = {0};
    find_failures(trial, first, second, tally, found);
    if (is_overrun(first + trial->bytes, GUARD_BYTES, FIRST_POISON) ||
        is_overrun(second + trial->bytes, GUARD_BYTES, SECOND_POISON)) {
        found[RULE_OVERRUN] = (Found){1, 0, failure_at(trial->job, tally->inputs - 1, RULE_OVERRUN)};
    }
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        Finding *finding = &found[rule].first;
        const Cell *before = cells_first_of(trial->job->earlier ? trial->job->earlier[width] : NULL, rule, 0);
        if (finding->output_count > 0 && !(before && is_plainer(before->example, finding))) {
            comparison->describe(comparison->context, trial->spare, width, found[rule].value, finding);
        }
        if (found[rule].count) {
            tally_add_failures(tally, finding, found[rule].count, found[rule].digest);
            job_remember(trial->job, width, tally->cells);
        }
    }
}

void compare_chunk(const Comparison *comparison, Batch *batch, Batch *spare, const Job *job,
                   Tally tallies[WIDTH_COUNT]) {
    const Format format = type_format(comparison->type);
    const size_t bytes = comparison->values * format_bytes(format);
    g_autofree uint8_t *want = g_malloc(bytes);
    Trial trial = {comparison, job, batch, spare, format, bytes, want};
    comparison->put_input(comparison->context, batch_input(batch, comparison->input_bytes));
    job_digest_inputs(job, batch_input(batch, comparison->input_bytes), comparison->input_bytes, tallies);
    bool in_doubt = false;
    FOR_EACH_WIDTH (width, job->widths) {
        trial.width = width;
        queue(&trial, batch, FIRST_POISON);
        if (width == first_width(job->widths)) {
            comparison->expect(comparison->context, want);
            in_doubt = format.bits < 32 || may_hold_poison(want, bytes);
        }
        const uint8_t *output = batch_wait(batch);
        tallies[width].inputs = job_inputs(job);
        if (in_doubt || memcmp(output, want, bytes) != 0 ||
            is_overrun(output + bytes, GUARD_BYTES, FIRST_POISON)) {
            look_closer(&trial, output, &tallies[width]);
        }
    }
    job_mark_tallies(job, tallies);
}

uint8_t *compare_describe(const Comparison *comparison, Reproducer *reproducer, const Job *job,
                          const Finding *finding) {
    const Format format = type_format(comparison->type);
    const size_t bytes = comparison->values * format_bytes(format);
    reproducer_add_job_buffers(reproducer, comparison->input_bytes, bytes + GUARD_BYTES);
    comparison->add_launches(comparison->context, first_width(job->widths), reproducer->launches);
    if (finding && finding->rule == RULE_OVERRUN) {
        reproducer_add_guard(reproducer, bytes);
    } else if (finding) {
        g_autofree uint8_t *want = g_malloc(bytes);
        comparison->expect(comparison->context, want);
        for (size_t i = 0; i < comparison->values; i++) {
            if (comparison->input_of(comparison->context, i) == finding->lane) {
                reproducer_add_check(reproducer, JOB_OUTPUT, i * format_bytes(format),
                                     (Value){comparison->type, packed_at(format.bits, want, i)});
            }
        }
        reproducer->poison =
            finding->want[0].bits == poison_of(format, FIRST_POISON) ? SECOND_POISON : FIRST_POISON;
    }
    uint8_t *input = g_malloc(comparison->input_bytes);
    comparison->put_input(comparison->context, input);
    return input;
}
