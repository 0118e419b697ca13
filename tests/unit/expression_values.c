// What an expression must give, which lanes are judged, and which expressions and inputs a level has.
#include "common/text/value_text.h"
#include "test_expression/inputs.h"
#include "test_expression/lines.h"
#include "test_expression/pairs.h"
#include "test_expression/printer.h"
#include "test_expression/shapes.h"
#include "test_expression/trees.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Site site_in(Mode mode, Width width) {
    return (Site){{.mode = mode}, width, made_up_settings()};
}

static Instance *instance_of(const char *line, Mode mode, Width width) {
    const Site site = site_in(mode, width);
    Expression expression;
    Witness call;
    g_autofree char *problem = read_written(line, width != V1, &expression, &call);
    assert_string_equal(problem ? problem : "", "");
    Instance *instance = instance_new(&site, &expression, EXPRESSION_LANES);
    if (instance && call.lane_count) {
        instance_add(instance, call.lanes[0]);
    }
    return instance;
}

#define NOT_JUDGED "not judged"
#define NOT_RUN "not run"

TEST(a_lane_has_its_one_result_or_is_not_judged) {
    static const struct {
        const char *line, *result;
        Mode mode;
        Width width;
    } rows[] = {
        {"uint x: convert_long_sat(x) << 23 at 0xffffffff", "36028797010575360"},
        {"short x: clz(max((short)0, x)) at -63", "16"},
        {"float x: x < 0.0f ? 0.0 : (double)x at -0", "-0x0p+0"},
        // Scalars are promoted, and vectors are not.
        {"uchar x: (x + x) >> 1 at 200", "200"},
        {"uchar x: (x + x) >> 1 at 200", "72", .width = V4},
        {"uchar x: x << 9 at 1", "512"},
        {"uchar x: x << 9 at 1", "2", .width = V4},
        {"ushort x: x * x at 65535", NOT_JUDGED},
        {"ushort x: x * x at 65535", "1", .width = V4},
        {"double x: (x > 0) + 1 at 1", "2"},
        {"double x: (x > 0) + 1 at 1", "0", .width = V4},
        {"int x: x ? 5 : 6 at 1", "5"},
        {"int x: x ? 5 : 6 at 1", "6", .width = V4},
        {"long x: x ? 5 : 6 at 0x100000000", "5"},
        // Undefined steps, even on the side that is not chosen.
        {"int x: (x + 1) > x at 2147483647", NOT_JUDGED},
        {"int x, y: y ? x / y : 0 at 1,0", NOT_JUDGED},
        {"float x: (int)x & 0 at 0x1p31", NOT_JUDGED},
        {"int x: (char)x + 1 at 128", NOT_JUDGED},
        {"int x: mul24(x, 2) + 1 at 0x1000000", NOT_JUDGED},
        {"float x: -max(x, 1.0f) at nan", NOT_JUDGED},
        // Each step rounds.
        {"float x: x * x - 1 at 0x1.000002p0", "0x1p-22"},
        {"float x: fma(x, x, -1) at 0x1.000002p0", "0x1p-22"},
        {"float x: x * x - 1 at 0x1.001p0", "0x1p-11"},
        {"float x: fma(x, x, -1) at 0x1.001p0", "0x1.0008p-11"},
        {"half x: x * x - 1 at 3", "0x1p+3"},
        {"half x: x * x - 1 at 0x1.004p0", NOT_JUDGED},
        // Choices.
        {"float x, y: signbit(fmin(x, y)) at 0,-0", NOT_JUDGED},
        {"float x, y: signbit(fmin(x, y)) at 1,-0", "1"},
        {"float x: ilogb(x) & 1 at 0", NOT_JUDGED},
        {"float x: signbit(x) + 1 at -nan", "2"},
        {"float x: signbit(x + 1) at nan", NOT_JUDGED},
        {"float x: as_int(-x) at nan", NOT_JUDGED},
        {"float x: copysign(1.0f, x * 0) at inf", NOT_JUDGED},
        {"float x: bitselect(x, NAN, NAN) at 0", NOT_JUDGED},
        {"float x: isnan(x * 0) at inf", "1"},
        {"float x: x != 2 ? -x : 2 at nan", "nan"},
        {"uint x: fmax(as_float(x), 1) at 0x7f800001", NOT_JUDGED},
        {"float x: (x * 0.5f) * 4 at 0x1p-126", "0x1p-125"},
        {"float x: (x * 0.5f) * 4 at 0x1p-126", NOT_JUDGED, MODE_FTZ},
        {"float x: (x > 0) + 1 at 0x1p-149", NOT_JUDGED, MODE_FTZ},
        {"float x: x / 3 + 1 at 3", NOT_RUN},
        {"float x: x / 3 + 1 at 3", "0x1p+1", MODE_CR},
        {"double x: x / 3 + 1 at 3", "0x1p+1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Instance) instance = instance_of(rows[i].line, rows[i].mode, rows[i].width);
        ValueText result = {NOT_RUN};
        if (instance && instance->count == 0) {
            result = (ValueText){NOT_JUDGED};
        } else if (instance) {
            const Expression *expression = &instance->evaluator.expression;
            result = value_exact_text(
                (Value){expression->nodes[expression->results[0]].type, instance->want[0][0]});
        }
        if (!g_str_equal(result.text, rows[i].result)) {
            fail_msg("row %zu, %s: %s, not %s", i, rows[i].line, result.text, rows[i].result);
        }
    }
}

static Ending ending_for(const char *line, uint64_t got, uint64_t second) {
    g_autoptr(Instance) instance = instance_of(line, MODE_STRICT, V1);
    instance_check(instance, 0, (uint64_t[]){got, second});
    return instance->observed.ending;
}

TEST(the_last_step_has_its_own_budget) {
    const uint64_t nine = encode_real(FLOAT_FORMAT, 9);
    assert_int_equal(ending_for("float x; int y: pow(fabs(x), (float)y) at -3,2", nine + 16, 0), WAS_RIGHT);
    assert_int_equal(ending_for("float x; int y: pow(fabs(x), (float)y) at -3,2", nine + 17, 0), WAS_WRONG);
    assert_int_equal(ending_for("float x: fabs(x) * 3 at -3", nine + 1, 0), WAS_WRONG);
    assert_int_equal(ending_for("float x: -x + 1 at nan", 0xffc00123, 0), WAS_RIGHT);
    assert_int_equal(ending_for("double x: -x < 1 at 0", UINT32_MAX, 0), WAS_WRONG);
    assert_int_equal(ending_for("int x: x + 1, x - 1 at 5", 6, 4), WAS_RIGHT);
    assert_int_equal(ending_for("int x: x + 1, x - 1 at 5", 6, 5), WAS_WRONG);
}

// The judge, with MPFR's and GMP's values, must pass an inner step's value and no other but a NaN for a NaN.
static void check_step(const Instance *instance, NodeId id, const NodeValues *values) {
    const Format format = type_format(instance->evaluator.expression.nodes[id].type);
    const uint64_t own = values->of[id], top = sign_bit(format);
    const uint64_t results[] = {own, own + 1, own - 1, own ^ top,  0,
                                top, top - 1, top + 1, UINT64_MAX, smallest_normal_bits(format)};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        const uint64_t got = results[i] & all_bits(format);
        const bool is_another_nan =
            got != own && is_real(format) && is_nan_bits(format, got) && is_nan_bits(format, own);
        const Outcome outcome = judge_node(&instance->evaluator, BY_REFERENCE, id, values, got).outcome;
        if (!is_another_nan && outcome != (got == own ? JUDGED_PASS : JUDGED_FAIL)) {
            fail_msg("%s: node %u is %#llx, and the judge says %d of %#llx", instance->text, id,
                     (unsigned long long)own, outcome, (unsigned long long)got);
        }
    }
}

TEST(the_evaluator_agrees_with_mpfr_and_gmp_step_by_step) {
    static const Mode modes[] = {MODE_STRICT, MODE_FTZ, MODE_CR};
    size_t steps = 0;
    for (uint64_t i = 0; i < 600; i++) {
        const Type type = i % 2 ? i / 2 % TYPE_COUNT : i / 2 % TYPE_CHAR;
        const uint64_t word = random_word(2, i);
        const Site site = site_in(modes[word % 3], word >> 8 & 1 ? V4 : V1);
        const bool is_vector = site.width != V1;
        Expression expression;
        const bool is_made = i % 5 < 2 ? make_pair(type, is_vector, word % pair_count(type, is_vector),
                                                   WITH_VARIABLES, i, &expression)
                                       : make_tree(type, is_vector, word, &expression);
        g_autoptr(Instance) instance = is_made ? instance_new(&site, &expression, EXPRESSION_LANES) : NULL;
        if (!instance) {
            continue;
        }
        add_aimed_inputs(instance, i);
        for (uint32_t lane = (uint32_t)i % 23; lane < instance->count; lane += 23) {
            NodeValues values;
            assert_true(evaluate(&instance->evaluator, BY_SCREEN, instance->inputs[lane], &values));
            for (NodeId id = 0; id < expression.node_count; id++) {
                if (instance->evaluator.inner & instance->evaluator.exact & single_bit(id)) {
                    check_step(instance, id, &values);
                    steps++;
                }
            }
        }
    }
    assert_true(steps > 50000);
}

// No special value of x, and no likely draw, makes these true.
TEST(inputs_reach_the_edges_of_inner_steps) {
    static const char *const lines[] = {"int x: x * 3 + 7 == 1000000", "long x: (x + 12345678901) == 0",
                                        "float x: x * 3.0f - 77.0f == 1e6f",
                                        "uint x: (x / 1000 + 77) == 65000"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Instance) instance = instance_of(lines[i], MODE_STRICT, V1);
        add_aimed_inputs(instance, 1);
        uint32_t hits = 0;
        for (uint32_t lane = 0; lane < instance->count; lane++) {
            hits += instance->want[lane][0] == 1;
        }
        assert_int_equal(instance->count, EXPRESSION_LANES);
        if (hits == 0) {
            fail_msg("no input makes %s true", lines[i]);
        }
    }
}

static bool standard_has(Type type, ExpressionForm form, const char *text) {
    bool found = false;
    for (size_t number = 0; !found && number < shape_count(type, form, 256); number++) {
        Expression expression;
        g_autofree char *made =
            make_shape(type, form, false, number, &expression) ? expression_text(&expression) : NULL;
        found = g_strcmp0(made, text) == 0;
    }
    return found;
}

// Each is of a kind that a public report shows a compiler to have got wrong.
TEST(the_shapes_have_the_kinds_that_compilers_have_broken) {
    static const struct {
        Type type;
        const char *text;
        ExpressionForm form;
    } rows[] = {
        {TYPE_UINT, "uint x: convert_long_sat(x) << 23"},
        {TYPE_SHORT, "short x: clz(max((short)0, x))"},
        {TYPE_FLOAT, "float x: x < 0.0f ? 0.0 : (double)x"},
        {TYPE_FLOAT, "float x, y: x != 1.0f ? y : 1.0f"},
        {TYPE_FLOAT, "float x: fmax(fmin(x, 0.0f), -0.0f)"},
        {TYPE_INT, "int x: (long)(x << 31)"},
        {TYPE_INT, "int x: (x & -268435456) >> 23"},
        {TYPE_ULONG, "ulong x: (uchar)(x >> 56)"},
        {TYPE_SHORT, "ushort x; short y: x >= y", FORM_LOOP},
        {TYPE_UCHAR, "uchar x, y: (uchar)((x & 15) | (y << 4))"},
        {TYPE_FLOAT, "float x, y: (half)(x * y)"},
        {TYPE_INT, "int x: (x / 65536) % 6"},
        {TYPE_UINT, "uint x, y: ((x * y) / x) != y"},
        {TYPE_FLOAT, "float x, y: pow(fabs(x), y)"},
        {TYPE_FLOAT, "float x; int y: pow(x, (float)y)"},
        {TYPE_FLOAT, "float x: powr(2.0f, x)"},
        {TYPE_FLOAT, "float x; int y: pown(-x, 2 * y)"},
        {TYPE_FLOAT, "int x: ldexp(1.0f, x)"},
        {TYPE_UINT, "uint x: (x << 23) | (x >> 9)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (!standard_has(rows[i].type, rows[i].form, rows[i].text)) {
            fail_msg("no %s", rows[i].text);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lane_has_its_one_result_or_is_not_judged),
        cmocka_unit_test(the_last_step_has_its_own_budget),
        cmocka_unit_test(the_evaluator_agrees_with_mpfr_and_gmp_step_by_step),
        cmocka_unit_test(inputs_reach_the_edges_of_inner_steps),
        cmocka_unit_test(the_shapes_have_the_kinds_that_compilers_have_broken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
