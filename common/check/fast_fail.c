// Counts a block's plainest failures without the judge, so that a driver that is wrong everywhere takes
// little longer than one that is right. It clears nothing, and leaves every failure that could be the worst.
#include "common/check/stages.h"
#include "reference/output.h"

// A block with this many plain failures puts only a few of them on the charts.
enum { MANY_FAILURES = BLOCK_LANES / 8, FEW_FAILURES = 4 };

// Whether flushing, a zero's sign, a signaling NaN or a prescription could bear on the lane.
LANE bool is_exceptional(const Subject *subject, Arguments in, uint64_t got) {
    const Definition *definition = subject->outputs[0];
    const bool may_flush = subject->rules.may_flush;
    bool exceptional = may_flush && magnitude_bits(subject->output_formats[0], got) == 0;
    UNROLLED for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const Format format = subject->argument_formats[k];
        exceptional |=
            is_real(format) &&
            (is_nan_bits(format, in.bits[k]) | (may_flush && is_subnormal_bits(format, in.bits[k])) |
             (subject->rules.zeros_unsigned && magnitude_bits(format, in.bits[k]) == 0));
    }
    return exceptional || (definition->prescription && !definition->prescribes_only_powers_of_two &&
                           definition->prescription(subject->format, in) != BY_BUDGET);
}

// Of a function with two outputs: the scan has found the first within its budget, and the second is wrong.
static bool stored_wrongly(const Block *block, Results stored, size_t lane, double error) {
    const Subject *subject = block->chunk->subject;
    const Mismatch mismatch = {subject->format, arguments_at(&block->in, lane),
                               packed_at(stored.format.bits, stored.got, lane),
                               block->truths[1].integer[lane] & all_bits(stored.format), &subject->rules};
    return error < surely_under(subject, block->tightest.ulps) && mismatch.got != mismatch.want &&
           mismatch.got != stored.poison &&
           !(subject->outputs[1]->tolerates && subject->outputs[1]->tolerates(&mismatch));
}

// Takes the mark from each lane that its own bound or the permitted formula may excuse. Returns how many keep
// it.
static size_t ask_formula(const Block *block, Results results, Pending *pending) {
    const Rules *rules = &block->chunk->subject->rules;
    size_t count = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const size_t lane = pending->lanes[i];
        const Bound bound = block->bounds[lane];
        Rule rule = RULE_COUNT;
        if ((pending->marks[lane] & FAILED_FAST) && bound.force == DERIVED && bound.absolute == 0 &&
            pending->errors[0][lane] * (1 - 0x1p-48) > bound.ulps) {
            rule = rule_beyond_formula(
                rules->formula(arguments_at(&block->in, lane), rules->embedded),
                decode_real(results.format, packed_at(results.format.bits, results.got, lane)),
                RULE_ULP_BUDGET);
        }
        pending->marks[lane] &= (uint8_t)(rule == RULE_COUNT ? ~FAILED_FAST : UINT8_MAX);
        pending->marks[lane] |= (uint8_t)(rule == RULE_SIGN ? WRONG_SIGN : 0);
        count += rule != RULE_COUNT;
    }
    return count;
}

// Marks and counts the pending lanes that plainly fail, and sets their errors.
LANE void mark_plain_failures(Format format, const Block *restrict block, const Alike *alike,
                              Pending *restrict pending, size_t *marked) {
    const Subject copy = *block->chunk->subject; // The loop's stores cannot change it.
    const Subject *subject = &copy;
    const bool has_two = is_real(format) && subject->output_count == 2;
    const Results results = alike->results[0];
    double distances[BLOCK_LANES];
    size_t measured = 0, count = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const size_t lane = pending->lanes[i];
        const uint64_t got = packed_at(format.bits, results.got, lane);
        double error = has_two ? pending->errors[0][lane] : 0;
        if (is_real(format) && !has_two) {
            if (lane >= measured) {
                measured = lane - lane % DISTANCE_LANES + DISTANCE_LANES;
                scan_distances(results, block->truths, measured - DISTANCE_LANES, subject->slack[0],
                               distances);
            }
            const bool lacks_its_nan =
                isnan(block->truths[0].high[lane]) && !serves_as_nan(subject->outputs[0], format, got);
            error = lacks_its_nan ? DOUBLE_INFINITY : distances[lane];
        }
        const bool wrong = has_two           ? stored_wrongly(block, alike->results[1], lane, error)
                           : is_real(format) ? error * (1 - 0x1p-48) > block->tightest.ulps
                                             : got != (block->truths[0].integer[lane] & all_bits(format));
        if (wrong && got != results.poison && !is_exceptional(subject, arguments_at(&block->in, lane), got)) {
            pending->marks[lane] |= FAILED_FAST;
            pending->errors[0][lane] = error;
            count++;
        }
    }
    *marked = count;
}

// The same for an integer result, in a loop that vectorises. Only flushing could excuse a wrong one.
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

static void add_failures(const Block *block, uint32_t widths, Failures failures, Exact *exact, Score *score) {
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
    enum { OF_BOUND, OF_SIGN, OF_NAN, KINDS };
    const Subject *subject = block->chunk->subject;
    const Rule rules[KINDS] = {subject->output_count == 2         ? RULE_EXACT
                               : is_rounded_only(block->tightest) ? RULE_CORRECT_ROUNDING
                                                                  : RULE_ULP_BUDGET,
                               RULE_SIGN, RULE_NAN};
    // A failure wins a tie with a pass wherever that lies, as an input that comes first would.
    uint64_t order = block_order(block);
    FOR_EACH_WIDTH (width, widths) {
        order = worst_has_failed(&score->worst_so_far[width]) ? order : 0;
    }
    const double limit =
        clearing_limit(subject, score->worst_so_far, widths, (Bound){.force = UNBOUNDED}, order) -
        subject->slack[0];
    uint16_t lanes[KINDS][BLOCK_LANES];
    double errors[KINDS][BLOCK_LANES];
    size_t kept = 0, counts[KINDS] = {0};
    for (size_t i = 0, listed = pending->count; i < listed; i++) {
        const uint16_t lane = pending->lanes[i];
        const double error = pending->errors[0][lane];
        const size_t kind = pending->marks[lane] & WRONG_SIGN ? OF_SIGN
                            : error == DOUBLE_INFINITY        ? OF_NAN
                                                              : OF_BOUND;
        if ((pending->marks[lane] & ~WRONG_SIGN) == (SUSPECT | FAILED_FAST) &&
            (kind == OF_NAN || error < limit)) {
            lanes[kind][counts[kind]] = lane;
            errors[kind][counts[kind]++] = error;
        } else {
            pending->lanes[kept++] = lane;
        }
    }
    pending->count = kept;
    for (size_t kind = 0; kind < KINDS; kind++) {
        add_failures(block, widths, (Failures){rules[kind], counts[kind], lanes[kind], errors[kind]}, exact,
                     score);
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
    const Format format = alike->results[0].format;
    const size_t listed = pending->count;
    size_t failures = 0;
    // The device screen sends back few lanes, and no run of them is a block to chart.
    if (listed == 0 || !block->shortcuts.fast_fail || block->chunk->places) {
        return false;
    }
    if (is_real(format)) {
        WITH_CONSTANT_FORMAT(format, mark_plain_failures, block, alike, pending, &failures)
        failures =
            block->chunk->subject->rules.formula ? ask_formula(block, alike->results[0], pending) : failures;
    } else if (!block->chunk->subject->rules.may_flush) {
        failures = WITH_CONSTANT_SIZE(format.bits, mark_wrong_integers, alike->results[0],
                                      block->truths[0].integer, pending);
    } else {
        mark_plain_failures(format, block, alike, pending, &failures);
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
