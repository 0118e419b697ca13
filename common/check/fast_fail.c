// Counts a block's plainest failures without the judge, so that a driver that is wrong everywhere takes
// little longer than one that is right. It leaves every result that could be the worst.
#include "common/check/stages.h"
#include "reference/output.h"

// A block with this many plain failures puts only a few of them on the charts.
enum { MANY_FAILURES = BLOCK_LANES / 8, FEW_FAILURES = 4 };

// Whether flushing, a zero's sign or a NaN argument could excuse the result.
LANE bool is_exceptional(Format format, const Subject *subject, Arguments in, uint64_t got) {
    const Rules *rules = &subject->rules;
    if (is_real(format) && is_nan_bits(format, got) && has_real_argument(subject, in, SIGNALING_NAN)) {
        return true;
    }
    bool exceptional = (rules->may_flush && magnitude_bits(format, got) == 0) || is_free_nan(subject, in);
    for (size_t k = 0; (rules->may_flush || rules->zeros_unsigned) && k < subject->arity; k++) {
        exceptional |= may_be_zeroed(rules, subject->argument_formats[k], in.bits[k]);
    }
    return exceptional;
}

// What a distance must be under, if a result at this order is not to be the worst.
static double worst_limit(const Block *block, uint32_t widths, const Score *score, uint64_t order) {
    const Subject *subject = block->chunk->subject;
    return clearing_limit(subject, score->worst_so_far, widths, (Bound){.force = UNBOUNDED}, order) -
           subject->slack[0];
}

// The worst input has a finite error.
LANE bool is_never_worst(double error, double limit) {
    return (error == DOUBLE_INFINITY ? -DOUBLE_INFINITY : error) < limit;
}

// Its distance has replaced the scan's error, and is less.
LANE void unmark(Pending *pending, size_t lane) {
    pending->marks[lane] ^= FAILED_FAST;
    pending->errors[0][lane] = DOUBLE_NAN;
}

// Of a function with two outputs: the scan has found the first within its budget, and the second is wrong.
static bool stored_wrongly(const Block *block, Results stored, size_t lane, double error) {
    const Subject *subject = block->chunk->subject;
    const Mismatch mismatch = {subject->format,
                               arguments_at(&block->in, lane),
                               packed_at(stored.format.bits, stored.got, lane),
                               block->truths[1].integer[lane] & all_bits(stored.format),
                               &subject->rules,
                               subject};
    return error < surely_under(subject, block->bound.ulps) && mismatch.got != mismatch.want &&
           mismatch.got != stored.poison &&
           !(subject->outputs[1]->tolerates && subject->outputs[1]->tolerates(&mismatch));
}

// Marks the pending lanes of a group that are beyond the bound, and sets their errors and rules. Returns how
// many they are. One that may be exceptional or prescribed is marked DOUBTFUL too.
LANE size_t mark_group(Format format, const Block *restrict block, Results results, size_t first,
                       Pending *restrict pending) {
    const Subject *subject = block->chunk->subject;
    const uint64_t rule = block->rounded_only ? RULE_CORRECT_ROUNDING : RULE_ULP_BUDGET;
    const uint64_t free_bits = subject->rules.may_flush || subject->rules.zeros_unsigned
                                   ? 0
                                   : free_bits_of(subject->outputs[0], format);
    double distances[BLOCK_LANES];
    uint64_t notes[BLOCK_LANES]; // A rule over marks. Bytes beside doubles would not vectorise.
    uint8_t count = 0;
    scan_distances(results, block->truths, first, subject->slack[0], distances);
    for (size_t lane = first; lane < first + DISTANCE_LANES; lane++) {
        const uint64_t got = packed_at(format.bits, results.got, lane);
        const bool wrong =
            (got != results.poison) & (distances[lane] * (1 - 0x1p-48) > block->allowed[0][lane]);
        const bool doubtful =
            ((block->expected[0].nearest[lane] & free_bits) == 0) | is_nan_bits(format, got);
        const bool has_nan = is_nan(block->truths[0].high[lane]) | is_nan_bits(format, got);
        const uint64_t marks = doubtful ? FAILED_FAST | DOUBTFUL : FAILED_FAST;
        notes[lane] = (has_nan ? RULE_NAN : rule) << 8 | (wrong ? marks : 0);
    }
    for (size_t lane = first; lane < first + DISTANCE_LANES; lane++) {
        const uint8_t marks = pending->marks[lane] ? (uint8_t)notes[lane] : 0;
        pending->marks[lane] |= marks;
        pending->rules[lane] = (uint8_t)(notes[lane] >> 8);
        count = (uint8_t)(count + (marks != 0));
    }
    for (size_t lane = first; lane < first + DISTANCE_LANES; lane++) {
        const double before = pending->errors[0][lane], distance = distances[lane];
        pending->errors[0][lane] = pending->marks[lane] & FAILED_FAST ? distance : before;
    }
    return count;
}

LANE void mark_wrong_reals(Format format, const Block *restrict block, Results results,
                           Pending *restrict pending, size_t *marked) {
    static const uint8_t none[DISTANCE_LANES];
    const Subject subject = *block->chunk->subject; // The loop's stores cannot change it.
    size_t count = 0;
    for (size_t first = 0; first < BLOCK_LANES; first += DISTANCE_LANES) {
        if (memcmp(&pending->marks[first], none, sizeof none) != 0) {
            count += mark_group(format, block, results, first, pending);
        }
    }
    for (size_t first = 0; count > 0 && first < BLOCK_LANES; first += 8) {
        for (uint64_t word = eight_marks(&pending->marks[first]) & EVERY_BYTE * DOUBTFUL; word;
             word &= word - 1) {
            const size_t lane = first + (size_t)__builtin_ctzll(word) / 8;
            const Arguments in = arguments_at(&block->in, lane);
            pending->marks[lane] ^= DOUBTFUL;
            if (is_exceptional(format, &subject, in, packed_at(format.bits, results.got, lane))) {
                unmark(pending, lane);
                count--;
            } else if (pending->rules[lane] != RULE_NAN && prescription_of(&subject, 0, in) != BY_BUDGET) {
                pending->rules[lane] = RULE_PRESCRIBED;
            }
        }
    }
    *marked = count;
}

// Takes the mark from each lane that is not beyond the permitted formula too, and returns how many keep it.
// A formula takes longer than all the rest of the judge, so this settles the lanes that it excuses as well.
static size_t ask_formula(const Block *block, const Alike *alike, Pending *pending, Score *score) {
    const Subject *subject = block->chunk->subject;
    const Results results = alike->results[0];
    const double limit = worst_limit(block, alike->widths, score, block_order(block));
    size_t kept = 0, count = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const uint16_t lane = pending->lanes[i];
        const Bound bound = block_bound(block, lane);
        const double error = pending->errors[0][lane];
        Verdict verdict = unsure;
        if ((pending->marks[lane] & FAILED_FAST) && bound.force == DERIVED && bound.absolute == 0) {
            verdict = by_formula(subject, arguments_at(&block->in, lane), bound,
                                 packed_at(results.format.bits, results.got, lane),
                                 failed(pending->rules[lane], error * (1 - 0x1p-48),
                                        error * (1 + 0x1p-48) + 2 * subject->slack[0]));
        }
        if (verdict.outcome == JUDGED_FAIL) {
            pending->rules[lane] = (uint8_t)verdict.rule;
            count++;
        } else if (verdict.outcome == JUDGED_PASS && pending->marks[lane] == (SUSPECT | FAILED_FAST) &&
                   is_never_worst(error, limit)) {
            count_observation(score->tallies, alike->widths, verdict.observation);
            pending->marks[lane] = 0;
        } else if (pending->marks[lane] & FAILED_FAST) {
            unmark(pending, lane);
        }
        pending->lanes[kept] = lane;
        kept += pending->marks[lane] != 0;
    }
    pending->count = kept;
    return count;
}

// The same for an integer that is stored beside a real result, or that flushing or a NaN may excuse.
static size_t mark_wrong_singly(const Block *block, const Alike *alike, Pending *pending) {
    const Subject *subject = block->chunk->subject;
    const Results results = alike->results[0];
    size_t count = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const size_t lane = pending->lanes[i];
        const uint64_t got = packed_at(results.format.bits, results.got, lane);
        const bool wrong = is_real(results.format)
                               ? stored_wrongly(block, alike->results[1], lane, pending->errors[0][lane])
                               : got != (block->truths[0].integer[lane] & all_bits(results.format));
        if (wrong && got != results.poison &&
            !is_exceptional(results.format, subject, arguments_at(&block->in, lane), got)) {
            pending->marks[lane] |= FAILED_FAST;
            pending->errors[0][lane] = is_real(results.format) ? pending->errors[0][lane] : 0;
            pending->rules[lane] = RULE_EXACT;
            count++;
        }
    }
    return count;
}

// The same for any other integer, in a loop that vectorises.
LANE size_t mark_wrong_integers(int32_t bits, Results results, const uint64_t *restrict want,
                                Pending *restrict pending) {
    uint32_t count = 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t got = packed_at(bits, results.got, lane);
        const bool wrong =
            (pending->marks[lane] != 0) & (got != results.poison) & ((got ^ want[lane]) << (64 - bits) != 0);
        pending->marks[lane] |= (uint8_t)(wrong * FAILED_FAST);
        pending->errors[0][lane] = 0;
        count += wrong;
    }
    return count;
}

VECTORISED static void add_failures(const Block *block, uint32_t widths, Failures failures, Exact *exact,
                                    Score *score) {
    uint64_t most_error = 0; // As bits, which compare sooner.
    for (size_t i = 0; failures.errors && i < failures.count; i++) {
        most_error = MAX(most_error, bits_of(failures.errors[i]));
    }
    count_failures(score->tallies, widths, failures.rule, failures.count, double_of(most_error));
    place_failures(&score->placing, block, exact, widths, failures);
    list_failures(&score->listed, block, widths, failures);
}

// Takes off the list, and counts, those that are not samples.
static void count_marked_integers(const Block *block, uint32_t widths, Pending *pending, Exact *exact,
                                  Score *score) {
    uint16_t lanes[BLOCK_LANES], marked = 0;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        marked = (uint16_t)(marked + (pending->marks[lane] == (SUSPECT | FAILED_FAST)));
    }
    if (marked == pending->count) {
        pending->count = 0;
        add_failures(block, widths, (Failures){RULE_EXACT, marked, pending->lanes}, exact, score);
        return;
    }
    size_t kept = 0, count = 0;
    for (size_t i = 0, listed = pending->count; i < listed; i++) {
        const uint16_t lane = lanes[count] = pending->lanes[kept] = pending->lanes[i];
        count += pending->marks[lane] == (SUSPECT | FAILED_FAST);
        kept = i + 1 - count;
    }
    pending->count = kept;
    add_failures(block, widths, (Failures){RULE_EXACT, count, lanes}, exact, score);
}

// The same for those that could not be the worst.
static void count_marked_reals(const Block *block, uint32_t widths, Pending *pending, Exact *exact,
                               Score *score) {
    // A failure wins a tie with a pass wherever that lies, as an input that comes first would.
    uint64_t order = block_order(block);
    FOR_EACH_WIDTH (width, widths) {
        order = worst_has_failed(&score->worst_so_far[width]) ? order : 0;
    }
    const double limit = worst_limit(block, widths, score, order);
    uint16_t lanes[RULE_COUNT][BLOCK_LANES];
    double errors[RULE_COUNT][BLOCK_LANES];
    size_t kept = 0, counts[RULE_COUNT] = {0};
    for (size_t i = 0, listed = pending->count; i < listed; i++) {
        const uint16_t lane = pending->lanes[i];
        const double error = pending->errors[0][lane];
        const Rule rule = pending->rules[lane];
        if ((pending->marks[lane] == (SUSPECT | FAILED_FAST)) & is_never_worst(error, limit)) {
            lanes[rule][counts[rule]] = lane;
            errors[rule][counts[rule]++] = error;
        } else {
            pending->lanes[kept++] = lane;
        }
    }
    pending->count = kept;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (counts[rule] > 0) {
            add_failures(block, widths, (Failures){rule, counts[rule], lanes[rule], errors[rule]}, exact,
                         score);
        }
    }
}

// Which are charted depends on the lanes alone, and not on what else is pending.
static void chart_marked(const Block *block, uint32_t widths, const Pending *pending, size_t failures,
                         Score *score) {
    const size_t gap = failures < MANY_FAILURES ? 1 : BLOCK_LANES / FEW_FAILURES;
    for (size_t i = 0, next = 0; i < pending->count && next < BLOCK_LANES; i++) {
        const size_t lane = pending->lanes[i];
        if (lane >= next && (pending->marks[lane] & FAILED_FAST)) {
            const Truths truths = block_truths(block, lane);
            chart_result(&score->charting, block, widths,
                         &(Charted){lane, &truths, pending->errors[0][lane], true});
            next = lane + gap;
        }
    }
}

VECTORISED bool fast_fail(const Block *block, const Alike *alike, Pending *pending, Exact *exact,
                          Score *score) {
    const Subject *subject = block->chunk->subject;
    const Format format = alike->results[0].format;
    const size_t listed = pending->count;
    size_t failures = 0;
    // The device screen sends back few lanes, and no run of them is a block to chart.
    if (listed == 0 || !block->shortcuts.fast_fail || block->chunk->places) {
        return false;
    }
    if (is_real(format) && subject->output_count == 1) {
        WITH_CONSTANT_FORMAT(format, mark_wrong_reals, block, alike->results[0], pending, &failures)
        failures =
            failures > 0 && subject->rules.formula ? ask_formula(block, alike, pending, score) : failures;
    } else if (is_real(format) || subject->rules.may_flush || subject->rules.nan_saturates_freely) {
        failures = mark_wrong_singly(block, alike, pending);
    } else {
        failures = WITH_CONSTANT_SIZE(format.bits, mark_wrong_integers, alike->results[0],
                                      block->truths[0].integer, pending);
    }
    if (is_real(format) && failures > 0) {
        chart_marked(block, alike->widths, pending, failures, score);
    }
    if (failures > 0) {
        (is_real(format) ? count_marked_reals : count_marked_integers)(block, alike->widths, pending, exact,
                                                                       score);
    }
    return 2 * failures > listed;
}
