// The inputs that every function of reals gets beside its row's families.
#include "common/engines/elementwise/variant.h"
#include "common/inputs/cut_offs.h"
#include "common/inputs/reductions.h"
#include "reference/judge.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static const Stream *stream_of(const char *name, InputKind kind) {
    static Stream stream;
    const Settings *settings = made_up_settings();
    const Group group = group_named(name);
    const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
    job_stream(&(Job){group, {.kind = kind, .seed = 1}, .settings = settings}, &variant, &stream);
    return &stream;
}

TEST(edges_are_found_to_the_ulp_and_turns_nearly) {
    static const struct {
        const char *name;
        double place;
        uint64_t ulps;
    } known[] = {
        {"cosh.double", 0x1.633ce8fb9f87dp+9, 0}, // Overflow.
        {"sinh.double", -0x1.633ce8fb9f87dp+9, 0},     {"exp.float", 0x1.62e42ep+6, 0},
        {"exp.double", -0x1.6232bdd7abcd2p+9, 0}, // The least normal.
        {"exp.double", -0x1.74910d52d3051p+9, 0}, // Zero.
        {"tanh.double", 0x1.30fc1931f09c9p+4, 0}, // It rounds to 1.
        {"tgamma.double", 0x1.573fae561f647p+7, 0},    {"tan.double", 0x1.921fb54442d18p+0, 0}, // A pole.
        {"lgamma.double", -2.4570247382208006, 1},                                              // A zero.
        {"tgamma.double", 1.4616321449683622, 1 << 24}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        const Stream *stream = stream_of(known[i].name, INPUTS_EDGES);
        const uint64_t bits = encode_real(stream->format, known[i].place);
        bool found = false;
        for (size_t k = 0; k < stream->edges.count; k++) {
            found |= stream->edges.edges[k].in.bits[0] - bits + known[i].ulps <= 2 * known[i].ulps;
        }
        if (!found) {
            fail_msg("%s has no edge at %a", known[i].name, known[i].place);
        }
    }
}

TEST(crossings_lie_on_both_sides_of_an_end_of_the_range) {
    static ArgumentBlock block;
    const Stream *stream = stream_of("pown.double", INPUTS_CROSSINGS);
    size_t straddling = 0;
    stream_fill(stream, 1, &block);
    for (size_t lane = 0; lane < BLOCK_LANES; lane += 4) {
        uint64_t sizes[2];
        for (size_t i = 0; i < 2; i++) {
            const Truths truths =
                subject_truths(&stream->subject, BY_REFERENCE, arguments_at(&block, lane + i));
            sizes[i] = magnitude_bits(DOUBLE_FORMAT, judge_wanted(&stream->subject, &truths, 0));
        }
        const uint64_t normal = smallest_normal_bits(DOUBLE_FORMAT), infinity = infinity_bits(DOUBLE_FORMAT);
        straddling +=
            (sizes[0] < normal) != (sizes[1] < normal) || (sizes[0] < infinity) != (sizes[1] < infinity);
    }
    assert_in_range(straddling, BLOCK_LANES / 8, BLOCK_LANES / 4);
}

static bool holds(const GArray *values, double value) {
    bool found = false;
    for (uint32_t i = 0; i < values->len; i++) {
        found |= g_array_index(values, double, i) == value;
    }
    return found;
}

// Tries every float of the binade, in quarter turns modulo 1 with 64 bits.
static double nearest_to_a_quarter_turn(int64_t exponent) {
    MPFR_DECL_INIT(turns, 256);
    mpfr_const_pi(turns, MPFR_RNDN);
    mpfr_d_div(turns, power_of_two(exponent - 22), turns, MPFR_RNDN);
    mpfr_frac(turns, turns, MPFR_RNDN);
    mpfr_mul_2si(turns, turns, 64, MPFR_RNDN);
    const uint64_t step = mpfr_get_uj(turns, MPFR_RNDZ);
    uint64_t best = 0, least = UINT64_MAX;
    for (uint64_t ulps = 1 << 23; ulps < 1 << 24; ulps++) {
        const uint64_t distance = MIN(ulps * step, 0 - ulps * step);
        best = distance < least ? ulps : best;
        least = MIN(least, distance);
    }
    return scaled((double)best, exponent - 23);
}

TEST(the_hardest_reduction_of_each_binade_is_listed) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    add_hardest_reductions(FLOAT_FORMAT, values);
    for (int64_t exponent = 0; exponent <= FLOAT_FORMAT.emax; exponent++) {
        if (!holds(values, nearest_to_a_quarter_turn(exponent))) {
            fail_msg("%a is missing", nearest_to_a_quarter_turn(exponent));
        }
    }
    add_hardest_reductions(DOUBLE_FORMAT, values);
    assert_true(holds(values, 0x1.6ac5b262ca1ffp+849)); // The hardest of all.
}

static uint64_t planned_inputs(const char *pattern, Level level, InputKind kind) {
    made_up_settings();
    const PlannedGroup *planned = made_up_plan(pattern, level)->groups->pdata[0];
    uint64_t inputs = 0;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        inputs = segment->kind == kind && !segment->idle_widths ? MAX(inputs, segment->inputs) : inputs;
    }
    return inputs;
}

TEST(past_exhaustion_aimed_inputs_only_mix_the_lanes) {
    static const char *const small[] = {"rotate.char.strict.buffer", "tanh.half.ftz.buffer"};
    for (size_t i = 0; i < G_N_ELEMENTS(small); i++) {
        uint64_t fewer = 0;
        for (Level level = LEVEL_QUICK; level <= LEVEL_FULL; level++) {
            assert_int_equal(planned_inputs(small[i], level, INPUTS_EXHAUSTIVE), 1 << 16);
            const uint64_t aimed = planned_inputs(small[i], level, INPUTS_AIMED);
            assert_in_range(aimed, fewer, 1 << 20);
            fewer = aimed;
        }
    }
    // Its grid leaves out the exponents that saturate, which only aimed inputs reach.
    assert_int_equal(planned_inputs("ldexp.half.strict.buffer", LEVEL_FULL, INPUTS_AIMED), UINT64_C(1) << 32);
}

static uint32_t high_word_at(uint64_t index) {
    static ArgumentBlock block;
    high_words_fill(DOUBLE_FORMAT, 1, index / BLOCK_LANES, &block);
    return (uint32_t)(block.bits[0][index % BLOCK_LANES] >> 32);
}

TEST(level_full_meets_every_high_word) {
    assert_int_equal(planned_inputs("ilogb.double.ftz.buffer", LEVEL_FULL, INPUTS_HIGH_WORDS), UINT64_C(1)
                                                                                                   << 32);
    bool met[1 << 12] = {false};
    for (uint64_t run = 0; run < G_N_ELEMENTS(met); run++) {
        const uint32_t first = high_word_at(run << 20), offset = (uint32_t)(scramble(run) >> 44);
        assert_int_equal(first % (1 << 20), 0);
        assert_int_equal(high_word_at((run << 20) + offset), first + offset);
        assert_false(met[first >> 20]);
        met[first >> 20] = true;
    }
}

TEST(quick_runs_every_mode_and_the_count_of_a_named_case) {
    made_up_settings();
    const Plan *plan = made_up_plan("*", LEVEL_QUICK);
    uint32_t modes[MAX_FUNCTIONS] = {0};
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const Group group = ((const PlannedGroup *)plan->groups->pdata[i])->group;
        modes[group.function] |= ONLY(group.mode);
    }
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if (!(modes[group.function] & ONLY(group.mode))) {
            fail_msg("quick leaves out the mode of %s", case_name(group, V1).text);
        }
    }
    assert_int_equal(planned_inputs("sin.float", LEVEL_QUICK, INPUTS_AIMED),
                     planned_inputs("sin.float.strict.buffer", LEVEL_QUICK, INPUTS_AIMED));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(edges_are_found_to_the_ulp_and_turns_nearly),
                                       cmocka_unit_test(crossings_lie_on_both_sides_of_an_end_of_the_range),
                                       cmocka_unit_test(the_hardest_reduction_of_each_binade_is_listed),
                                       cmocka_unit_test(past_exhaustion_aimed_inputs_only_mix_the_lanes),
                                       cmocka_unit_test(level_full_meets_every_high_word),
                                       cmocka_unit_test(quick_runs_every_mode_and_the_count_of_a_named_case)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
