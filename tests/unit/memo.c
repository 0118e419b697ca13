// A check with a memo against one without, in each way that a later chunk can differ from the one kept.
#include "common/check/memo.h"
#include "common/engines/elementwise/chunk.h"
#include "reference/judge.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

enum { LANES = 3 * BLOCK_LANES, WIDTHS = ONLY(V1) | ONLY(V4), ODD_LANE = BLOCK_LANES + 5 };

typedef struct {
    Job job;
    Layout layout;
    uint8_t *input, *output, *second_output;
    size_t second_runs;
} Run;

static void run_clear(Run *run) {
    g_aligned_free(run->input);
    g_free(run->output);
    g_free(run->second_output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void set_result(const Run *run, uint8_t *output, Width width, size_t k, size_t lane, uint64_t bits) {
    store_packed(run->layout.variant.subject.output_formats[k].bits,
                 output + run->layout.output_offsets[width][k], lane, bits);
}

// With the nearest results, and a worst so far that none of them beats.
static Run right_run(const char *name, uint64_t id) {
    const Settings *settings = made_up_settings();
    Run run = {{group_named(name),
                {.kind = INPUTS_AIMED, .inputs = LANES, .chunk_inputs = LANES, .seed = id},
                WIDTHS,
                .inputs_id = id,
                .settings = settings}};
    run.layout = layout_of(&run.job);
    run.layout.shares_caches = true;
    run.input = g_aligned_alloc(1, run.layout.input_bytes, 64);
    run.output = g_malloc0(run.layout.output_bytes);
    chunk_fill(&run.layout, &run.job, run.input);
    const Chunk chunk = chunk_of(&run.layout, &run.job, run.input, run.output);
    for (size_t lane = 0; lane < LANES; lane++) {
        const Truths truths = subject_truths(chunk.subject, BY_REFERENCE, chunk_arguments(&chunk, lane));
        FOR_EACH_WIDTH (width, WIDTHS) {
            for (size_t k = 0; k < chunk.subject->output_count; k++) {
                set_result(&run, run.output, width, k, lane, judge_wanted(chunk.subject, &truths, k));
            }
            run.job.worst_so_far[width] = (WorstSoFar){error_rank(0.75, false), 0};
        }
    }
    run.second_output = g_memdup2(run.output, run.layout.output_bytes);
    return run;
}

static const uint8_t *run_again(void *context) {
    Run *run = context;
    run->second_runs++;
    return run->second_output;
}

// Returns the tally of width 4. Clear it.
static Tally check_with(Run *run, Memo *memo) {
    Chunk chunk = chunk_of(&run->layout, &run->job, run->input, run->output);
    chunk.memo = memo;
    chunk.run_again = run_again;
    chunk.context = run;
    Tally tallies[WIDTH_COUNT] = {0};
    assert_false(check_chunk(&chunk, tallies, NULL).found);
    tally_clear(&tallies[V1]);
    return tallies[V4];
}

// Returns how many results fail.
static uint64_t check_both_ways(Run *run, Memo *memo) {
    Tally with = check_with(run, memo), without = check_with(run, NULL);
    assert_memory_equal(&with, &without, offsetof(Tally, worst));
    assert_int_equal(with.worst.present, without.worst.present);
    assert_int_equal(with.worst.order, without.worst.order);
    assert_int_equal(with.plot != NULL, without.plot != NULL);
    const uint64_t failures = tally_failures(&with);
    tally_clear(&with);
    tally_clear(&without);
    return failures;
}

static bool is_recalled(const Run *run, Memo *memo) {
    Chunk chunk = chunk_of(&run->layout, &run->job, run->input, run->output);
    chunk.memo = memo;
    Tally tallies[WIDTH_COUNT] = {0};
    const bool recalled = memo_recall_tallies(&chunk, tallies);
    tally_clear(&tallies[V1]);
    tally_clear(&tallies[V4]);
    return recalled;
}

TEST(only_the_same_results_under_the_same_rules_are_not_checked_again) {
    static const char *const functions[] = {"pow.float",    "sin.double",  "sincos.float",
                                            "frexp.double", "mul_hi.long", "tanh.half"};
    Memo *memo = memo_new();
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autofree char *strict_name = g_strconcat(functions[i], ".strict.buffer", NULL);
        g_autofree char *noopt_name = g_strconcat(functions[i], ".noopt.buffer", NULL);
        g_auto(Run) strict = right_run(strict_name, i + 1);
        g_auto(Run) noopt = right_run(noopt_name, i + 1);
        assert_false(is_recalled(&noopt, memo));
        assert_int_equal(check_both_ways(&strict, memo), 0);
        assert_int_equal(is_recalled(&noopt, memo), strict.second_runs == 0);
        assert_int_equal(check_both_ways(&noopt, memo), 0);
        const size_t last = noopt.layout.variant.subject.output_count - 1;
        for (size_t lane = ODD_LANE; lane < ODD_LANE + 20; lane++) {
            set_result(&noopt, noopt.output, V4, last, lane, 0x3456);
        }
        assert_true(check_both_ways(&noopt, memo) > 0);
    }
    memo_free(memo);
}

TEST(other_rules_and_a_lower_worst_are_heeded) {
    Memo *memo = memo_new();
    g_auto(Run) strict = right_run("pow.float.strict.buffer", 1);
    g_auto(Run) relaxed = right_run("pow.float.relaxed.buffer", 1);
    g_auto(Run) noopt = right_run("pow.float.noopt.buffer", 1);
    g_auto(Run) other_inputs = right_run("pow.float.strict.buffer", 2);
    check_both_ways(&strict, memo);
    check_both_ways(&relaxed, memo);
    assert_true(is_recalled(&noopt, memo));
    noopt.job.worst_so_far[V4].rank = -1;
    check_both_ways(&noopt, memo);
    assert_int_equal(check_both_ways(&other_inputs, memo), 0);
    memo_free(memo);
}

TEST(a_result_that_is_the_poison_is_run_again_in_each_mode) {
    Memo *memo = memo_new();
    g_auto(Run) strict = right_run("rotate.uchar.strict.buffer", 1);
    g_auto(Run) noopt = right_run("rotate.uchar.noopt.buffer", 1);
    assert_int_equal(check_both_ways(&strict, memo), 0);
    memset(noopt.second_output, SECOND_POISON, noopt.layout.output_bytes);
    assert_true(check_both_ways(&noopt, memo) > 0);
    memo_free(memo);
}

TEST(a_failure_stays_with_its_own_mode) {
    Memo *memo = memo_new();
    g_auto(Run) strict = right_run("sin.float.strict.buffer", 1);
    g_auto(Run) noopt = right_run("sin.float.noopt.buffer", 1);
    set_result(&strict, strict.output, V4, 0, ODD_LANE, 0x7e000000);
    strict.job.worst_so_far[V4].rank = noopt.job.worst_so_far[V4].rank = INT64_MAX;
    assert_int_equal(check_both_ways(&strict, memo), 1);
    assert_int_equal(check_both_ways(&noopt, memo), 0);
    memo_free(memo);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_same_results_under_the_same_rules_are_not_checked_again),
        cmocka_unit_test(other_rules_and_a_lower_worst_are_heeded),
        cmocka_unit_test(a_result_that_is_the_poison_is_run_again_in_each_mode),
        cmocka_unit_test(a_failure_stays_with_its_own_mode)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
