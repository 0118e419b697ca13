#include "common/engines/compare/compare.h"

#include "common/engines/compare/rule_failures.h"
#include "common/opencl/round_trip.h"

// One width of a chunk.
typedef struct {
    const Comparison *comparison;
    const Job *job;
    Width width;
    Format format;
    size_t bytes; // Of the values. The guard follows them.
    const uint8_t *want;
    RoundTrip trip;
} ComparedWidth;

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

static void start_trip(ComparedWidth *compared, Batch *batch, Batch *spare) {
    const Comparison *comparison = compared->comparison;
    compared->trip = (RoundTrip){batch, spare, comparison->input_bytes, compared->bytes + GUARD_BYTES,
                                 .input_is_sent = compared->width != first_width(compared->job->widths)};
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(Launch));
    comparison->add_launches(comparison->context, compared->width, launches);
    for (uint32_t i = 0; i < launches->len; i++) {
        round_trip_add_launch(&compared->trip, compared->width, g_array_index(launches, Launch, i));
    }
    round_trip_start(&compared->trip);
}

// Counts each input once, however many of its values are wrong in either run, under the rule of the first.
// `shown` gets the value that each rule's example shows.
static void find_failures(ComparedWidth *compared, RuleFailures *failures, size_t shown[RULE_COUNT]) {
    const Comparison *comparison = compared->comparison;
    const Format format = compared->format;
    const Job *job = compared->job;
    RoundTrip *trip = &compared->trip;
    const uint8_t *first = round_trip_output(trip);
    const uint8_t *second = round_trip_rerun(trip);
    g_autofree uint8_t *rules = memset(g_malloc(job_inputs(job)), RULE_COUNT, job_inputs(job)); // By input.
    for (size_t i = 0; i < comparison->values; i++) {
        const uint64_t want = packed_at(format.bits, compared->want, i);
        const uint64_t got = packed_at(format.bits, first, i);
        const uint64_t again = packed_at(format.bits, second, i);
        if (got == want && again == want) {
            continue;
        }
        const uint64_t input = comparison->input_of(comparison->context, i);
        if (input >= job_inputs(job)) {
            continue;
        }
        if (rules[input] == RULE_COUNT) {
            const size_t offset = i * format_bytes(format);
            const Rule rule =
                round_trip_is_unwritten(trip, format, offset, false) ? RULE_UNWRITTEN : RULE_EXACT;
            rules[input] = (uint8_t)rule;
            Finding *example = rule_failures_count(failures, job, input, rule);
            if (example) {
                example->intermittent = round_trip_is_intermittent(trip, format, offset);
                example->output_count = 1;
                example->got[0] = (Value){comparison->type, got == want ? again : got};
                example->want[0] = (Value){comparison->type, want};
                shown[rule] = i;
            }
        }
        rule_failures_digest(failures, job, input, (Rule)rules[input], i, got);
    }
}

static void look_closer(ComparedWidth *compared, Tally *tally) {
    const Comparison *comparison = compared->comparison;
    const Job *job = compared->job;
    RuleFailures failures = {0};
    size_t shown[RULE_COUNT] = {0};
    find_failures(compared, &failures, shown);
    if (round_trip_is_overrun(&compared->trip, compared->bytes, GUARD_BYTES)) {
        rule_failures_count(&failures, job, job_inputs(job) - 1, RULE_OVERRUN);
    }
    // Describing may launch kernels, so it is left out where an earlier example will be the one reported.
    const GArray *earlier = job->earlier ? job->earlier[compared->width] : NULL;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        Finding *example = &failures.examples[rule];
        const Cell *before = cells_first_of(earlier, rule, 0);
        if (example->output_count > 0 && !(before && is_plainer(before->example, example))) {
            comparison->describe(comparison->context, compared->trip.spare, compared->width, shown[rule],
                                 example);
        }
    }
    rule_failures_tally(&failures, tally);
    if (tally->cells) {
        job_remember(job, compared->width, tally->cells);
    }
}

void compare_chunk(const Comparison *comparison, Batch *batch, Batch *spare, const Job *job,
                   Tally tallies[WIDTH_COUNT]) {
    const Format format = type_format(comparison->type);
    const size_t bytes = comparison->values * format_bytes(format);
    g_autofree uint8_t *want = g_malloc(bytes);
    comparison->put_input(comparison->context, batch_input(batch, comparison->input_bytes));
    job_digest_inputs(job, batch_input(batch, comparison->input_bytes), comparison->input_bytes, tallies);
    bool needs_rerun = false;
    FOR_EACH_WIDTH (width, job->widths) {
        ComparedWidth compared = {comparison, job, width, format, bytes, want};
        start_trip(&compared, batch, spare);
        if (width == first_width(job->widths)) {
            comparison->expect(comparison->context, want);
            needs_rerun = format.bits < 32 || may_hold_poison(want, bytes);
        }
        tallies[width].inputs = job_inputs(job);
        if (memcmp(round_trip_output(&compared.trip), want, bytes) != 0 || needs_rerun ||
            round_trip_is_overrun(&compared.trip, bytes, GUARD_BYTES)) {
            look_closer(&compared, &tallies[width]);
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
