// The list of a block's suspects, and a second look at each before the judge's.
#include "common/elementwise/checker_state.h"

#include "reference/second_look.h"

enum { WORDS = BLOCK_LANES / 8, WORDS_A_RUN = 48 };

// Bit i is set if byte i, which is under 128, is not 0.
LANE uint64_t marks_in(const uint8_t *eight) {
    uint64_t word = 0;
    memcpy(&word, eight, sizeof word);
    return (((word + EVERY_BYTE * 0x7f) >> 7 & EVERY_BYTE) * UINT64_C(0x0102040810204080)) >> 56;
}

// The scans take any NaN for any other.
static void mark_signed_nans(Checker *checker, size_t lanes) {
    for (size_t lane = 0; lane < lanes; lane++) {
        checker->suspects[lane] |= (uint8_t)(is_nan(checker->truths[0].high[lane]) ? SUSPECT : 0);
    }
}

// By way of a bit for each eight lanes, so that few branches depend on where the suspects are.
VECTORISED void list_suspects(Checker *checker, size_t lanes) {
    if (checker->subject->outputs[0]->nan_sign != NAN_SIGN_FREE) {
        mark_signed_nans(checker, lanes);
    }
    if (checker->has_gaps) {
        const uint8_t *undefined = (const uint8_t *)checker->undefined; // Bytes vectorise where bools do not.
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            checker->suspects[lane] &= (uint8_t)(undefined[lane] - 1);
        }
    }
    memset(checker->suspects + lanes, 0, BLOCK_LANES - lanes);
    uint8_t any[WORDS];
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t word = 0;
        memcpy(&word, &checker->suspects[8 * i], sizeof word);
        any[i] = word != 0;
    }
    size_t count = 0;
    for (size_t run = 0; run < WORDS; run += WORDS_A_RUN) {
        uint64_t words = 0;
        for (size_t i = 0; i < WORDS_A_RUN; i += 8) {
            words |= marks_in(&any[run + i]) << i;
        }
        for (; words; words &= words - 1) {
            const size_t first = 8 * (run + (size_t)__builtin_ctzll(words));
            for (uint64_t marks = marks_in(&checker->suspects[first]); marks; marks &= marks - 1) {
                checker->listed[count++] = (uint16_t)(first + (size_t)__builtin_ctzll(marks));
            }
        }
    }
    checker->listed_count = count;
}

// The scan holds every lane to the block's tightest bound, in ulps.
static double own_ulps(const Checker *checker, size_t lane) {
    const Bound bound = checker->subject->rules.bound_at ? checker->bounds[lane] : checker->tightest;
    return bound.force == UNBOUNDED ? DOUBLE_INFINITY
           : bound.absolute > 0
               ? MAX(bound.ulps, scaled(bound.absolute, -checker->expected[0].ulp_exponent[lane]))
               : bound.ulps;
}

static bool passes_unremarkably(Checker *checker, size_t lane, uint64_t got, double to_outrank) {
    const Subject *subject = checker->subject;
    const Arguments in = arguments_at(&checker->in, lane);
    const Truth truth = real_truth_at(subject->output_formats[0], checker->truths, lane);
    double *error = &checker->errors[0][lane];
    if (is_excused(subject, in, truth, checker->expected[0].nearest[lane], got)) {
        *error = 0;
        return true;
    }
    if (is_rounded_only(checker->tightest)) {
        return false;
    }
    *error = isnan(*error) ? error_beside_a_number(subject, in, truth, got) : *error;
    return *error < MIN(to_outrank, surely_under(subject, own_ulps(checker, lane)));
}

void clear_by_second_look(Checker *checker, const uint8_t *output, uint32_t widths, uint64_t order) {
    const Subject *subject = checker->subject;
    if (checker->listed_count == 0 || !checker->screened || subject->output_count > 1 ||
        !is_real(subject->output_formats[0])) {
        return;
    }
    const Results results = results_of(checker, output, (Width)__builtin_ctz(widths), 0);
    const double to_outrank =
        clearing_limit(subject, checker->standings, widths, (Bound){.force = UNBOUNDED}, order);
    size_t kept = 0;
    for (size_t i = 0; i < checker->listed_count; i++) {
        const uint16_t lane = checker->listed[i];
        const uint64_t got = packed_at(results.format.bits, results.got, lane);
        if (to_outrank > 0 && got != results.poison && passes_unremarkably(checker, lane, got, to_outrank)) {
            checker->suspects[lane] &= (uint8_t)~SUSPECT;
        }
        checker->listed[kept] = lane;
        kept += checker->suspects[lane] != 0;
    }
    checker->listed_count = kept;
}
