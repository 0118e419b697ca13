// Expressions to and from text.
#include "common/plan/hard_cases.h"
#include "test_expression/lines.h"
#include "test_expression/pairs.h"
#include "test_expression/parser.h"
#include "test_expression/printer.h"
#include "test_expression/shape_table.h"
#include "test_expression/shapes.h"
#include "test_expression/smaller.h"
#include "test_expression/trees.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Expression parsed(const char *text, bool is_vector) {
    Expression expression;
    g_autofree char *problem = expression_parse(text, is_vector, &expression);
    if (problem) {
        fail_msg("%s: %s", text, problem);
    }
    return expression;
}

TEST(text_is_read_as_opencl_c_and_written_one_way) {
    static const struct {
        const char *given, *as_scalars, *as_vectors;
    } rows[] = {
        {"uint u : convert_long_sat( u )<<23", "uint x: convert_long_sat(x) << 23", NULL},
        {"short s: clz(max(0, s))", "short x: clz(max((short)0, x))", NULL},
        {"int a, b; int c: a + b * c >> 1 | 4", "int x, y, z: ((x + (y * z)) >> 1) | 4", NULL},
        {"int a, b: a - b - 1", "int x, y: (x - y) - 1", NULL},
        {"char a: (long)(a + 1)", "char x: (long)(x + 1)", NULL},
        {"char a: a + 200", "char x: x + 200", "char x: (int)x + 200"},
        {"ushort a; short b: a >= b", "ushort x; short y: x >= y", "ushort x; short y: (int)x >= (int)y"},
        {"int a; uint b: a < b", "int x; uint y: (uint)x < y", NULL},
        {"uint a; long b: a & b", "uint x; long y: (long)x & y", NULL},
        {"int a: a & 0x80000000", "int x: (uint)x & 0x80000000U", NULL},
        {"int a: a < -2147483648", "int x: (long)x < -2147483648L", "int x: x < INT_MIN"},
        {"ulong a: a & ~(1UL << 63)", "ulong x: x & 0x7fffffffffffffffUL", NULL},
        {"float a: a < 0 ? 0.0 : a", "float x: x < 0.0f ? 0.0 : (double)x", NULL},
        {"float a: a * .1", "float x: (double)x * 0x1.999999999999ap-4", NULL},
        {"half a: fmax(- -a, -0.0h), a != NAN", "half x: fmax(-(-x), (half)-0.0f), (float)x != NAN", NULL},
        {"float a; int n: pown(-a, 2 * n)", "float x; int y: pown(-x, 2 * y)", NULL},
        {"int n: ldexp(1.0f, n)", "int x: ldexp(1.0f, x)", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        for (int is_vector = 0; is_vector < 2; is_vector++) {
            const Expression expression = parsed(rows[i].given, is_vector);
            g_autofree char *text = expression_text(&expression);
            assert_string_equal(text,
                                is_vector && rows[i].as_vectors ? rows[i].as_vectors : rows[i].as_scalars);
        }
    }
}

static void check_refusal(const char *line, const char *part) {
    Type type = TYPE_COUNT;
    g_autofree char *problem = check_written(line, &type);
    assert_contains(problem ? problem : "no problem", part);
}

TEST(bad_text_gets_its_place_and_cause) {
    static const char *const rows[][2] = {
        {"", "at column 1: expected a scalar type"},
        {"x + 1", "at column 1: expected a scalar type, as in 'float x, y: x * y', not 'x'"},
        {"float4 x: -x", "not 'float4'"},
        {"int x x + 1", "at column 7: expected ':', not 'x'"},
        {"int x, x: -x", "at column 8: x is declared twice"},
        {"int a, b, c, d: a + d", "at column 14: an expression has at most 3 variables"},
        {"int x: x + y", "at column 12: y is not declared"},
        {"int x: (x + 1", "at column 14: expected ')', but the text ends"},
        {"int x: x +", "expected a value, but the text ends"},
        {"int x: -x = 1", "at column 11: expected an operator or the end, not '='"},
        {"int x: -x \x1b 1", "not '\\033'"},
        {"int x: --x", "expected a value, not '--'"},
        {"int x: x", "a result needs an operator or a call"},
        {"int x: -x, ~x, !x", "at column 14: expected an operator or the end"},
        {"int x: x + 09", "09 is not a number"},
        {"int x: x + 9223372036854775808", "is too large for its type"},
        {"float x: x + 1e99f", "1e99f is too large"},
        {"int x: x + 1 / 0", "at column 14: / is not defined for (1, 0)"},
        {"float x: x % 2", "at column 12: % is not defined for (float, 2)"},
        {"float x: x ? 1 : 2", "?: is not defined for (float, 1, 2)"},
        {"short x; int y: max(x, y)", "at column 17: max is not defined for (short, int)"},
        {"float x: native_sin(x)", "at column 10: native_sin cannot be a step"},
        {"float x: sincos(x, x)", "sincos cannot be a step"},
        {"float x: sin(x) + 1",
         "sin has more than one right result in float, so it can only be the last step"},
        {"float x: -mad(x, x, x)", "mad has more than one right result"},
        {"int x, y: x + y at 1", "a value for each of the 2 variables"},
        {"char x: -x at 300", "'300', for a char, is out of the type's range"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        check_refusal(rows[i][0], rows[i][1]);
    }
}

static void check_repeated(const char *start, const char *format, int times, const char *part) {
    g_autoptr(GString) text = g_string_new(start);
    for (int i = 0; i < times; i++) {
        g_string_append_printf(text, format, i);
    }
    check_refusal(text->str, part);
}

TEST(size_and_depth_have_limits) {
    check_repeated("int x: ", "(", 100, "nested at most 32 deep");
    check_repeated("int x: ", "x?x:", 100, "nested at most 32 deep");
    check_repeated("int x: x", "+%d", 100, "at most 64 different parts");
    check_repeated("int x: x", "+x", 1000, "limit of 2000 bytes");
    check_repeated("double x: x", "*.1", 30, "limit of 511 bytes");
}

static void check_reads_back(const Expression *expression) {
    g_autofree char *text = expression_text(expression);
    const Expression again = parsed(text, expression->is_vector);
    bool same = again.node_count == expression->node_count;
    for (NodeId id = 0; same && id < again.node_count; id++) {
        const Node *one = &again.nodes[id], *other = &expression->nodes[id];
        same = one->type == other->type && one->bits == other->bits && one->step == other->step &&
               memcmp(one->operands, other->operands, sizeof one->operands) == 0;
    }
    if (!same) {
        fail_msg("%s reads back as another expression", text);
    }
}

TEST(whatever_is_generated_or_shrunk_reads_back_as_itself) {
    size_t made = 0;
    for (uint64_t i = 0; i < 6000; i++) {
        const Type type = i % TYPE_COUNT;
        const bool is_vector = i % 2;
        const uint64_t word = random_word(1, i);
        Expression expression;
        if (make_shape(type, FORM_BUFFER, is_vector, word % shape_count(type, FORM_BUFFER, 16),
                       &expression)) {
            check_reads_back(&expression);
        }
        if (make_pair(type, is_vector, word % pair_count(type, is_vector), i % PAIR_VARIETIES, i,
                      &expression)) {
            check_reads_back(&expression);
        }
        if (!make_tree(type, is_vector, word, &expression)) {
            continue;
        }
        check_reads_back(&expression);
        made++;
        if (i % 41 == 0) {
            g_autoptr(GPtrArray) smaller = smaller_expressions(&expression, &(NodeValues){{0}});
            for (uint32_t k = 0; k < smaller->len; k++) {
                check_reads_back(&((const Smaller *)smaller->pdata[k])->expression);
            }
        }
    }
    assert_true(made > 5000);
}

static bool is_made_in_some_type(const Shape *shape) {
    bool is_made = false;
    for (Type type = 0; type < TYPE_COUNT && !is_made; type++) {
        for (size_t number = 0; number < shape_count(type, FORM_BUFFER, 1) && !is_made; number++) {
            Expression expression;
            is_made = shape_numbered(type, FORM_BUFFER, number) == shape &&
                      make_shape(type, FORM_BUFFER, false, number, &expression);
        }
    }
    return is_made;
}

// A shape that cannot be read would be left out in silence.
TEST(every_shape_is_made) {
    const Shape *const tables[] = {plain_shapes, divisible_shapes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const Shape *shape = tables[i]; shape->text; shape++) {
            if (!is_made_in_some_type(shape)) {
                fail_msg("no type has %s", shape->text);
            }
        }
    }
}

// A line that cannot be read would be left out in silence.
TEST(every_built_in_hard_case_can_be_judged) {
    made_up_settings();
    HardCases *cases = hard_cases_load(NULL);
    g_auto(GStrv) lines = g_strsplit(hard_expressions(cases), "\n", -1);
    hard_cases_free(cases);
    assert_true(g_strv_length(lines) > 100);
    for (char **line = lines; line[1]; line++) {
        check_refusal(*line, "no problem");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_is_read_as_opencl_c_and_written_one_way),
                                       cmocka_unit_test(bad_text_gets_its_place_and_cause),
                                       cmocka_unit_test(size_and_depth_have_limits),
                                       cmocka_unit_test(whatever_is_generated_or_shrunk_reads_back_as_itself),
                                       cmocka_unit_test(every_shape_is_made),
                                       cmocka_unit_test(every_built_in_hard_case_can_be_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
