// The inside of a checker, shared by its stages: blocks (checker.c), bounds that differ from lane to lane
// (lane_bounds.c), what the scans leave (suspects.c), plain failures (bulk.c), single lanes (examine.c) and
// where the failures lie (failures.c).
#pragma once

#include "common/elementwise/checker.h"
#include "common/elementwise/scan.h"

// Why a lane goes to the judge.
enum {
    SUSPECT = 1,
    SAMPLED = 2,
    AUDITED = 4,
    IN_BULK = 8 /* A plain failure, whose error and chart bulk.c has settled. */
};

typedef struct FailureTable FailureTable;

struct Checker {
    ArgumentBlock in;
    TruthBlock truths[MAX_OUTPUTS];
    ExpectedBlock expected[MAX_OUTPUTS];
    double errors[MAX_OUTPUTS][BLOCK_LANES];
    Truths exact[BLOCK_LANES];
    bool have_exact[BLOCK_LANES];
    uint8_t suspects[BLOCK_LANES];
    uint16_t listed[BLOCK_LANES];
    bool undefined[BLOCK_LANES];
    Bound bounds[BLOCK_LANES]; // Where the rules have a bound_at.
    const Job *job;
    const Layout *layout;
    const Subject *subject;
    Tally *tallies;
    Standing standings[WIDTH_COUNT];
    RunAgain *run_again;
    void *context;
    const uint32_t *places;
    bool screened, has_gaps;
    bool mostly_failures;                 // The last block's suspects were.
    FailureTable *tables[ALL_WIDTHS + 1]; // By set of widths.
    // Of the current block.
    const uint8_t *input, *output;
    size_t first_lane, nontrivial, listed_count;
    Bound tightest;
};

static inline uint64_t place_of(const Checker *checker, size_t lane) {
    return checker->places ? checker->places[checker->first_lane + lane] : checker->first_lane + lane;
}

static inline Truths screened_truths(const Checker *checker, size_t lane) {
    Truths truths = {.source = BY_SCREEN};
    for (size_t k = 0; k < checker->subject->output_count; k++) {
        const Format format = checker->subject->output_formats[k];
        truths.outputs[k] = is_real(format) ? real_truth_at(format, &checker->truths[k], lane)
                                            : integer_truth(checker->truths[k].integer[lane]);
    }
    return truths;
}

static inline const uint8_t *results_at(const Checker *checker, const uint8_t *output, Width width,
                                        size_t k) {
    return output + checker->layout->output_offsets[width][k] +
           checker->first_lane * format_bytes(checker->subject->output_formats[k]);
}

static inline Results results_of(const Checker *checker, const uint8_t *output, Width width, size_t k) {
    const Format format = checker->subject->output_formats[k];
    return (Results){format, results_at(checker, output, width, k), poison_of(format, FIRST_POISON)};
}

static inline size_t lanes_in_block(const Checker *checker, Width width) {
    const size_t judged = checker->layout->judged[width];
    return judged > checker->first_lane ? MIN(judged - checker->first_lane, (size_t)BLOCK_LANES) : 0;
}

// A plain error under this is a true error under the limit. The scan's own roundings count where errors are
// huge.
static inline double surely_under(const Subject *subject, double limit) {
    return limit * (1 - 0x1p-48) - MAX(subject->slack[0], subject->slack[1]);
}

// Evaluated once for a lane, and held against the screen's.
const Truths *exact_truths(Checker *checker, size_t lane);

_Noreturn void disagree(const Checker *checker, Arguments in);

#define UNWRITTEN_VERDICT \
    ((Verdict){JUDGED_FAIL, RULE_UNWRITTEN, OBSERVED_NOTHING, DOUBLE_INFINITY, DOUBLE_INFINITY})

// In the current block.
typedef struct {
    uint16_t lane;
    Rule rule;
    double error;
} Failure;

static inline void count_failures(Tally *tallies, uint32_t widths, Rule rule, uint64_t count,
                                  double most_error) {
    FOR_EACH_WIDTH (width, count ? widths : 0) {
        tallies[width].broken[rule] += count;
        tallies[width].most_error[rule] = MAX(tallies[width].most_error[rule], most_error);
    }
}

// Every failure that is counted is placed too. They reach the tallies' cells by the
// next flush, which needs the buffers that they came from. Their examples are described after the last.
void place_failures(Checker *checker, uint32_t widths, const Failure *failures, size_t count);
void flush_failures(Checker *checker);
void describe_examples(const Checker *checker);

// Marks the lanes that are not judged, and finds the tightest bound on the others.
void find_gaps(Checker *checker, size_t lanes);

// Whether one bound holds for every lane, with no latitude but flushing.
bool has_one_plain_rule(const Checker *checker);

// Lists the marked lanes that are judged, among the block's first.
void list_suspects(Checker *checker, size_t lanes);

// These act on the listed lanes, for widths whose results are alike.
void clear_by_second_look(Checker *checker, const uint8_t *output, uint32_t widths, uint64_t order);
void count_plain_failures(Checker *checker, const uint8_t *output, uint32_t widths);
void examine_suspects(Checker *checker, const uint8_t *output, uint32_t widths);
