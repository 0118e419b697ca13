// The functions of whole vectors against values worked out from the spec's text, and their screens against
// MPFR.
#include "common/engines/elementwise/variant.h"
#include "common/text/value_text.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Subject subject_at(Group group, Width width, const Settings *settings, const Arguments *inputs) {
    const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
    Subject subject = variant_subject(&variant, width);
    subject.calls.inputs = inputs;
    return subject;
}

static uint32_t read_lanes(const char *text, Type type, uint64_t values[MAX_LANES]) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (uint32_t i = 0; words[i]; i++) {
        assert_null(value_parse(words[i], type, &values[i]));
    }
    return g_strv_length(words);
}

// A line is "FUNCTION.TYPE.MODE X [Y] RESULT", with commas between lanes. Gives the first verdict on a lane
// that is no plain pass, and "undefined" only if no lane is judged.
static const char *verdict_on(const char *line, const Settings *settings) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autofree char *name = g_strconcat(words[0], ".buffer", NULL);
    const Group group = group_named(name);
    const uint32_t arity = g_strv_length(words) - 2;
    uint64_t columns[MAX_ARGUMENTS][MAX_LANES] = {0}, got[MAX_LANES] = {0};
    uint32_t lanes = 1;
    for (uint32_t k = 0; k < arity; k++) {
        lanes = read_lanes(words[1 + k], group.type, columns[k]);
    }
    Arguments inputs[MAX_LANES];
    for (uint32_t i = 0; i < lanes; i++) {
        inputs[i] = (Arguments){{columns[0][i], columns[1][i], i}};
    }
    const Subject subject = subject_at(group, (Width)(CLAMP(lanes, 1, 4) - 1), settings, inputs);
    const uint32_t results = read_lanes(words[1 + arity], subject.output_types[0], got);
    const char *found = "undefined";
    for (uint32_t i = 0; i < lanes && (g_str_equal(found, "undefined") || g_str_equal(found, "pass")); i++) {
        const Truths exact = subject_truths(&subject, BY_REFERENCE, inputs[i]);
        const Verdict verdict =
            judge_every_way(&subject, inputs[i], &exact, (uint64_t[]){got[i % results], 0});
        found = verdict.outcome == JUDGED_UNDEFINED ? found : verdict_name(verdict);
    }
    return found;
}

static void check_lines(const Settings *settings, const char *verdict, const char *const *lines) {
    for (; *lines; lines++) {
        if (!g_str_equal(verdict_on(*lines, settings), verdict)) {
            fail_msg("%s: %s, not %s", *lines, verdict_on(*lines, settings), verdict);
        }
    }
}

#define CHECK_ON(settings, verdict, ...) \
    check_lines(settings, verdict, (const char *const[]){__VA_ARGS__, NULL})
#define CHECK(...) CHECK_ON(made_up_settings(), __VA_ARGS__)

// Each first result is the last within its budget, and the second is the next.
TEST(budgets_grow_with_the_width) {
    static const char *const rows[][3] = {
        {"length.float.strict 3,4", "0x40a00003", "0x40a00004"},
        {"length.float.strict 1,1,3,5", "0x40c00004", "0x40c00005"},
        {"length.half.strict 3,4", "0x4501", "0x4502"},
        {"length.double.strict 1,2,2", "0x4008000000000008", "0x4008000000000009"},
        {"distance.float.strict 4,5 1,1", "0x40a00006", "0x40a00007"},
        {"distance.half.strict 4,5 1,1", "0x4504", "0x4505"},
        {"distance.double.strict 4 1", "0x4008000000000007", "0x4008000000000008"},
        {"normalize.float.strict 0,2", "0,0x3f7ffffc", "0,0x3f7ffffb"},
        {"normalize.half.strict 7", "0x3bfe", "0x3bfd"},
        {"normalize.double.strict 7", "0x3feffffffffffffb", "0x3feffffffffffffa"},
        {"fast_length.float.strict 3,4", "0x40a02001", "0x40a02002"},
        {"fast_distance.float.strict 4,5 1,1", "0x40a02003", "0x40a02004"},
        {"fast_normalize.float.strict 7", "0x3f7fdfff", "0x3f7fdffe"},
        {"dot.float.strict 2,2 1,-1", "0x1.8p-20", "0x1.800002p-20"},
        {"dot.double.strict 2,2 1,-1", "0x1.8p-20", "0x1.8000000000001p-20"},
        {"dot.half.strict 2,2 1,-1", "0x1.8p-7", "0x1.804p-7"},
        {"cross.float.strict 2,0,0 0,1,0", "0x1.8p-20,0,2", "0x1.800002p-20,0,2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *within = g_strjoin(" ", rows[i][0], rows[i][1], NULL);
        g_autofree char *beyond = g_strjoin(" ", rows[i][0], rows[i][2], NULL);
        CHECK("pass", within);
        CHECK(strstr(rows[i][1], "p-") ? "absolute-budget" : "ulp-budget", beyond);
    }
}

TEST(edge_cases) {
    CHECK("pass", "length.float.strict 0x3p100,0x4p100 0x5p100",
          "length.double.strict 0x3p-1074,0x4p-1074 0x5p-1074",
          "length.float.strict 0x1p127,0x1p127,0x1p127,0x1p127 inf", "length.float.strict -inf,1 inf",
          "distance.double.strict 0x1p1023,0x3p-600 0x1p1023,0 0x3p-600", "normalize.float.strict -0,0 -0,0",
          "normalize.float.strict -inf,-7,inf,inf -0.57735026,-0,0.57735026,0.57735026",
          "normalize.double.strict inf,nan,0 nan,nan,nan", "cross.float.strict 1,2,3,4 4,5,6,7 -3,6,-3,0",
          "any.char.strict 1,127,-128 1", "any.int.strict 1 0", "all.long.strict -1,-5,1 0",
          "all.short.strict -1,-2 1");
    CHECK("ulp-budget", "length.float.strict 0x3p100,0x4p100 inf", "length.float.ftz 0x1p-63,0x1p-64 0x1p-63",
          "cross.float.strict 1,2,3,4 4,5,6,7 -3,6,-3,0x1p-149");
    CHECK("prescribed", "normalize.float.strict 0,-0 0,0", "normalize.float.strict -0 0");
    CHECK("nan", "normalize.float.strict 0,nan 0,nan", "normalize.float.strict inf,1 nan,0");
    CHECK("undefined", "length.float.strict inf,nan 7", "dot.float.strict 0x1p64,0x1p64 0x1p64,-0x1p64 7",
          "dot.float.strict nan 1 7", "fast_length.float.strict 0x1p64 7", "length.float.strict 1,nan 1",
          "distance.float.strict inf inf 7", "fast_length.float.strict 0x1p-64 7");
}

TEST(flushing_permits_only_the_results_of_flushed_lanes) {
    CHECK("pass", "normalize.float.ftz 0x1p-130,0x1p-130 0.70710678,0.70710678",
          "normalize.float.ftz 0x1p-130,0x1p-130 0,-0",
          "normalize.float.ftz 0x1p-130,0x1p-130 0x1p-130,0x1p-130",
          "normalize.float.ftz 0x1p-130,0x1p-130 1,0", "normalize.double.ftz 0x1p-1022,-0x1p-1023 1,0",
          "length.float.ftz 0x1p-126,0x1p-127 0x1p-126", "length.double.ftz 0x1.8p-1023,0x1.8p-1023 0",
          "distance.float.ftz 0x1p-124 0x1p-127 0x1p-124",
          "distance.float.ftz 0x1.8p-126,0x1p-126 0x1p-126,0 0x1p-126",
          "fast_normalize.float.ftz 0x1p-60,0x1p-64 1,0", "fast_normalize.float.ftz 0x1p-60,0x1p-64 1,0.0625",
          "fast_length.float.ftz 0x1p-60,0x1p-64 0x1p-60");
    CHECK("nan", "normalize.float.ftz 0x1p-130,0x1p-130 nan,nan",
          "fast_normalize.float.ftz 0x1p-70,0x1p-70 nan,nan");
    CHECK("ulp-budget", "normalize.float.ftz 0x1p-130,0x1p-130 inf,inf",
          "normalize.float.ftz 0x1p-126,0x1p-127 1,0.5", "normalize.float.ftz 0x1p-100,0x1p-100 0,0",
          "normalize.float.strict 0x1p-130,0x1p-130 0,0", "length.float.ftz 0x1p-126,0x1p-127 0x1.1p-126",
          "fast_normalize.float.ftz 0x1p-60,0x1p-64 1,0.03",
          "fast_normalize.float.strict 0x1p-60,0x1p-64 1,0");
}

TEST(fast_normalize_may_return_an_operand_whose_squares_underflow) {
    CHECK("pass", "fast_normalize.float.strict 0x1p-64 0x1p-64", "fast_normalize.float.strict 0x1p-70 1");
    CHECK("ulp-budget", "fast_normalize.float.strict 0x1p-80 inf", "fast_normalize.float.strict 0x1p-70 0",
          "fast_normalize.float.strict 0x1p-62 0x1p-62");
}

TEST(the_embedded_profile_has_no_bound) {
    Settings *settings = made_up_settings();
    settings->device.capabilities.embedded = true;
    CHECK_ON(settings, "pass", "length.float.strict 3,4 6", "dot.half.strict 1 1 2");
    CHECK_ON(settings, "nan", "normalize.float.strict 0,0 nan,nan");
}

TEST(relaxed_math_keeps_the_bounds_and_waives_the_edge_cases) {
    CHECK("ulp-budget", "length.float.relaxed 3,4 12345", "length.float.relaxed 3,4 0x40a00004",
          "fast_length.float.relaxed 3,4 6");
    CHECK("absolute-budget", "dot.float.relaxed 1 1 2");
    CHECK("pass", "length.float.relaxed 3,4 0x40a00003", "length.float.relaxed 0x1p-60,0x1p-64 0x1p-60");
    CHECK("undefined", "length.float.relaxed 0x3p100,0x4p100 inf", "length.float.relaxed 0x1p-70 0",
          "normalize.float.relaxed 0,0 nan,nan");
}

static void check_block(const Subject *subject, ArgumentBlock *block) {
    static TruthBlock truths;
    static BoundBlock bounds;
    subject->outputs[0]->screen->block(subject, block, &truths);
    judge_bounds(subject, block, &bounds);
    const Format format = subject->output_formats[0];
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Arguments in = arguments_at(block, lane);
        const Bound bound = judge_bound(subject, in);
        assert_true(bound.force == bounds.force[lane] && bound.ulps == bounds.ulps[lane] &&
                    bound.absolute == bounds.absolute[lane]);
        if (bound.force == UNDEFINED) {
            continue;
        }
        const Truths screened = {
            BY_SCREEN,
            {is_real(format) ? real_truth_at(format, &truths, lane) : integer_truth(truths.integer[lane])}};
        const Truths exact = subject_truths(subject, BY_REFERENCE, in);
        if (!screen_encloses(subject, &screened, &exact)) {
            fail_msg("%s, %u lanes, lane %zu: %a, not %a", type_name(subject->type), subject->calls.lanes,
                     lane, screened.outputs[0].high, exact.outputs[0].high);
        }
        judge_every_way(subject, in, &exact,
                        (uint64_t[]){(judge_wanted(subject, &exact, 0) + lane % 16) & all_bits(format), 0});
    }
}

static uint64_t blocks = 3;

TEST(screens_agree_with_mpfr_at_every_width) {
    static Stream stream;
    static ArgumentBlock block;
    static Arguments inputs[BLOCK_LANES];
    const Settings *settings = made_up_settings();
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const bool tried = takes_whole_vectors(catalog_function(group.function)->result) &&
                           group.mode == MODE_STRICT && group.form == FORM_BUFFER;
        for (uint64_t number = 0; tried && number < blocks; number++) {
            const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
            job_stream(&(Job){group, {.kind = number ? INPUTS_AIMED : INPUTS_SPECIAL}, .settings = settings},
                       &variant, &stream);
            stream_fill(&stream, number, &block);
            for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
                block.bits[0][lane] &= all_bits(variant.subject.format);
                block.bits[1][lane] &= all_bits(variant.subject.format);
                block.bits[LANE_PLACE][lane] = lane;
                inputs[lane] = arguments_at(&block, lane);
            }
            FOR_EACH_WIDTH (width, group_widths(group)) {
                const Subject subject = subject_at(group, width, settings, inputs);
                check_block(&subject, &block);
            }
        }
    }
}

// An argument is the number of blocks for each screen.
int main(int count, char **arguments) {
    blocks = count > 1 ? g_ascii_strtoull(arguments[1], NULL, 10) : blocks;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(budgets_grow_with_the_width),
        cmocka_unit_test(edge_cases),
        cmocka_unit_test(flushing_permits_only_the_results_of_flushed_lanes),
        cmocka_unit_test(fast_normalize_may_return_an_operand_whose_squares_underflow),
        cmocka_unit_test(the_embedded_profile_has_no_bound),
        cmocka_unit_test(relaxed_math_keeps_the_bounds_and_waives_the_edge_cases),
        cmocka_unit_test(screens_agree_with_mpfr_at_every_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
