#include "common/compare/compare.h"

enum { GUARD_BYTES = 1024 };

typedef struct {
    const Comparison *comparison;
    const Job *job;
    Batch *spare;
    size_t value_bytes, bytes;
    const uint8_t *want;
} Trial;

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

static bool overran(const Trial *trial, const uint8_t *output, uint8_t poison) {
    const uint8_t *guard = output + trial->bytes;
    return guard[0] != poison || memcmp(guard, guard + 1, GUARD_BYTES - 1) != 0;
}

static void queue(const Trial *trial, Batch *batch, Width width, size_t input_bytes, uint8_t poison) {
    batch_begin(batch, input_bytes, trial->bytes + GUARD_BYTES, poison);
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
    uint64_t count;
    Finding first;
    size_t value; // The one that it shows.
} Found;

// Counts each input once, however many of its values are wrong in either run.
static void find_failures(const Trial *trial, const uint8_t *first, const uint8_t *second, const Tally *tally,
                          Found found[RULE_COUNT]) {
    const Comparison *comparison = trial->comparison;
    uint8_t *counted = g_malloc0(tally->inputs / 8 + 1);
    for (size_t i = 0; i < comparison->values; i++) {
        const uint64_t want = output_value(trial->want, trial->value_bytes, i);
        const uint64_t got = output_value(first, trial->value_bytes, i);
        const uint64_t again = output_value(second, trial->value_bytes, i);
        if (got == want && again == want) {
            continue;
        }
        const uint64_t input = comparison->input_of(comparison->context, i);
        if (input >= tally->inputs || (counted[input / 8] & ONLY(input % 8))) {
            continue;
        }
        counted[input / 8] |= (uint8_t)ONLY(input % 8);
        const bool unwritten = got == poison_word(FIRST_POISON, trial->value_bytes) &&
                               again == poison_word(SECOND_POISON, trial->value_bytes);
        const Rule rule = unwritten ? RULE_UNWRITTEN : RULE_EXACT;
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

static void look_closer(const Trial *trial, Width width, const uint8_t *first, Tally *tally) {
    const Comparison *comparison = trial->comparison;
    comparison->put_input(comparison->context, batch_input(trial->spare, comparison->input_bytes));
    queue(trial, trial->spare, width, comparison->input_bytes, SECOND_POISON);
    const uint8_t *second = batch_wait(trial->spare);
    Found found[RULE_COUNT] = {0};
    find_failures(trial, first, second, tally, found);
    if (overran(trial, first, FIRST_POISON) || overran(trial, second, SECOND_POISON)) {
        found[RULE_OVERRUN] = (Found){1, failure_at(trial->job, tally->inputs - 1, RULE_OVERRUN)};
    }
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        Finding *finding = &found[rule].first;
        const Cell *before = cells_first_of(trial->job->earlier ? trial->job->earlier[width] : NULL, rule, 0);
        if (finding->output_count > 0 && !(before && is_plainer(before->example, finding))) {
            comparison->describe(comparison->context, trial->spare, width, found[rule].value, finding);
        }
        if (found[rule].count) {
            tally_add_failures(tally, finding, found[rule].count);
            job_remember(trial->job, width, tally->cells);
        }
    }
}

void compare_chunk(const Comparison *comparison, Batch *batch, Batch *spare, const Job *job,
                   Tally tallies[WIDTH_COUNT]) {
    const size_t value_bytes = (size_t)type_format(comparison->type).bits / 8;
    const size_t bytes = comparison->values * value_bytes;
    g_autofree uint8_t *want = g_malloc(bytes);
    const Trial trial = {comparison, job, spare, value_bytes, bytes, want};
    comparison->put_input(comparison->context, batch_input(batch, comparison->input_bytes));
    job_digest_inputs(job, batch_input(batch, comparison->input_bytes), comparison->input_bytes, tallies);
    bool is_first = true, in_doubt = false;
    FOR_EACH_WIDTH (width, job->widths) {
        // The input stays on the device for the later widths.
        queue(&trial, batch, width, is_first ? comparison->input_bytes : 0, FIRST_POISON);
        if (is_first) {
            comparison->expect(comparison->context, want);
            in_doubt = may_hold_poison(want, bytes);
            is_first = false;
        }
        const uint8_t *output = batch_wait(batch);
        tallies[width].inputs = job_inputs(job);
        if (in_doubt || memcmp(output, want, bytes) != 0 || overran(&trial, output, FIRST_POISON)) {
            look_closer(&trial, width, output, &tallies[width]);
        }
    }
    job_mark_tallies(job, tallies);
}

uint8_t *compare_stage(const Comparison *comparison, Scene *scene, const Finding *finding) {
    const size_t value_bytes = (size_t)type_format(comparison->type).bits / 8;
    const size_t bytes = comparison->values * value_bytes;
    scene->input_bytes = comparison->input_bytes;
    scene->output_bytes = bytes + GUARD_BYTES;
    comparison->add_launches(comparison->context, (Width)__builtin_ctz(scene->job.widths), scene->launches);
    if (finding && finding->rule == RULE_OVERRUN) {
        Check *guard = scene_add_check(scene, bytes, (Value){TYPE_UCHAR, scene->poison});
        guard->count = GUARD_BYTES;
        guard->stride = 1;
    } else if (finding) {
        g_autofree uint8_t *want = g_malloc(bytes);
        comparison->expect(comparison->context, want);
        for (size_t i = 0; i < comparison->values; i++) {
            if (comparison->input_of(comparison->context, i) == finding->lane) {
                scene_add_check(scene, i * value_bytes,
                                (Value){comparison->type, output_value(want, value_bytes, i)});
            }
        }
        scene->poison =
            finding->want[0].bits == poison_word(FIRST_POISON, value_bytes) ? SECOND_POISON : FIRST_POISON;
    }
    uint8_t *input = g_malloc(comparison->input_bytes);
    comparison->put_input(comparison->context, input);
    return input;
}
