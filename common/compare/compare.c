#include "common/compare/compare.h"

enum { GUARD_BYTES = 1024 };

typedef struct {
    const Comparison *comparison;
    const Job *job;
    Batch *spare;
    size_t value_bytes, bytes;
    const uint8_t *want;
} Check;

uint64_t items_that_fit(const Settings *settings, uint64_t count, uint64_t least, size_t item_bytes) {
    while (count > least && count * item_bytes + GUARD_BYTES > settings->device.capabilities.max_allocation) {
        count /= 2;
    }
    return count;
}

static uint64_t poison_word(uint8_t poison, size_t bytes) {
    return UINT64_MAX / UINT8_MAX * poison >> (64 - 8 * bytes);
}

// A right value that looks like the poison proves nothing until it is seen with the other one.
VECTORISED static bool may_hold_poison(const void *want, size_t bytes) {
    const uint32_t poison = (uint32_t)poison_word(FIRST_POISON, sizeof poison);
    uint32_t found = 0;
    for (size_t i = 0; i < bytes / sizeof poison; i++) {
        found |= ((const uint32_t *)want)[i] == poison;
    }
    return found != 0;
}

static bool overran(const Check *check, const uint8_t *output, uint8_t poison) {
    const uint8_t *guard = output + check->bytes;
    return guard[0] != poison || memcmp(guard, guard + 1, GUARD_BYTES - 1) != 0;
}

static void queue(const Check *check, Batch *batch, Width width, size_t input_bytes, uint8_t poison) {
    batch_begin(batch, input_bytes, check->bytes + GUARD_BYTES, poison);
    check->comparison->launch(check->comparison->context, batch, width);
    batch_fetch(batch, check->bytes + GUARD_BYTES);
}

static Finding failure_at(const Job *job, uint64_t input, Rule rule) {
    Finding finding = job_finding(job, input);
    finding.failed = true;
    finding.rule = rule;
    return finding;
}

// Counts each input once, however many of its values are wrong in either run.
static void tally_values(const Check *check, const uint8_t *first, const uint8_t *second, Tally *tally,
                         size_t shown[RULE_COUNT]) {
    const Comparison *comparison = check->comparison;
    g_autofree uint8_t *counted = g_malloc0(tally->inputs / 8 + 1);
    for (size_t i = 0; i < comparison->values; i++) {
        const uint64_t want = output_value(check->want, check->value_bytes, i);
        const uint64_t got = output_value(first, check->value_bytes, i);
        const uint64_t again = output_value(second, check->value_bytes, i);
        if (got == want && again == want) {
            continue;
        }
        const uint64_t input = comparison->input_of(comparison->context, i);
        if (input >= tally->inputs || (counted[input / 8] & ONLY(input % 8))) {
            continue;
        }
        counted[input / 8] |= (uint8_t)ONLY(input % 8);
        const bool unwritten = got == poison_word(FIRST_POISON, check->value_bytes) &&
                               again == poison_word(SECOND_POISON, check->value_bytes);
        const Rule rule = unwritten ? RULE_UNWRITTEN : RULE_EXACT;
        Finding *finding = &tally->first[rule];
        if (tally->broken[rule]++ == 0 || input < finding->lane) {
            *finding = failure_at(check->job, input, rule);
            finding->intermittent = !unwritten && got != again;
            finding->output_count = 1;
            finding->got[0] = (Value){comparison->type, got == want ? again : got};
            finding->want[0] = (Value){comparison->type, want};
            shown[rule] = i;
        }
    }
}

static void look_closer(const Check *check, Width width, const uint8_t *input, const uint8_t *first,
                        Tally *tally) {
    const Comparison *comparison = check->comparison;
    memcpy(batch_input(check->spare, comparison->input_bytes), input, comparison->input_bytes);
    queue(check, check->spare, width, comparison->input_bytes, SECOND_POISON);
    const uint8_t *second = batch_wait(check->spare);
    size_t shown[RULE_COUNT] = {0};
    tally_values(check, first, second, tally, shown);
    if (overran(check, first, FIRST_POISON) || overran(check, second, SECOND_POISON)) {
        const Finding finding = failure_at(check->job, tally->inputs - 1, RULE_OVERRUN);
        tally_add_failure(tally, &finding);
    }
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        Finding *finding = &tally->first[rule];
        if (finding->output_count > 0 && finding->order <= check->job->standings[width].first_order[rule]) {
            comparison->describe(comparison->context, check->spare, width, shown[rule], finding);
        }
    }
}

void compare_chunk(const Comparison *comparison, Batch *batch, Batch *spare, const Job *job,
                   Tally tallies[WIDTH_COUNT]) {
    const size_t value_bytes = (size_t)type_format(comparison->type).bits / 8;
    const size_t bytes = comparison->values * value_bytes;
    g_autofree uint8_t *want = g_malloc(bytes);
    const Check check = {comparison, job, spare, value_bytes, bytes, want};
    bool is_first = true, in_doubt = false;
    FOR_EACH_WIDTH (width, job->widths) {
        // The input stays on the device for the later widths.
        queue(&check, batch, width, is_first ? comparison->input_bytes : 0, FIRST_POISON);
        if (is_first) {
            comparison->expect(comparison->context, want);
            in_doubt = may_hold_poison(want, bytes);
            is_first = false;
        }
        const uint8_t *output = batch_wait(batch);
        tallies[width].inputs = job_inputs(job);
        if (in_doubt || memcmp(output, want, bytes) != 0 || overran(&check, output, FIRST_POISON)) {
            look_closer(&check, width, batch_input(batch, comparison->input_bytes), output, &tallies[width]);
        }
    }
}
