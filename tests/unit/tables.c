// The inputs that every function of a kind gets, whatever its own families: literals, powers, divisors and
// related words.
#include "common/engines/elementwise/elementwise.h"
#include "common/engines/elementwise/literals.h"
#include "common/inputs/divisors.h"
#include "common/inputs/powers.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Job job_of(Group group, InputKind kind, uint32_t program) {
    return (Job){group, {.program = program, .kind = kind, .seed = 1}, .settings = made_up_settings()};
}

TEST(the_first_page_of_literals_has_every_choice_of_positions) {
    const Settings *settings = made_up_settings();
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Function *function = catalog_function(group.function);
        if (function->engine || group.form != FORM_LITERAL || (function->traits & IS_CONVERSION)) {
            continue;
        }
        const Job job = job_of(group, INPUTS_AIMED, PROGRAM_FIRST_PAGE);
        const Variant variant = variant_of(group, PROGRAM_FIRST_PAGE, settings);
        if (function->result->nan_must_be_quiet && variant.subject.rules.finite_only) {
            continue; // No call of nan is defined there.
        }
        Literal page[BLOCK_ROWS];
        literal_page(&job, &variant, page);
        uint32_t seen = 1; // No call is without literals.
        for (size_t row = 0; row < BLOCK_ROWS; row++) {
            seen |= ONLY(page[row].positions);
        }
        if (seen != ONLY(ONLY(variant.subject.arity)) - 1) {
            fail_msg("%s has the choices %#x", case_name(group, V1).text, seen);
        }
        if (variant.subject.arity == 3 && group.mode == MODE_STRICT) {
            assert_true(elementwise_engine.quick_widths(group) & ONLY(V1));
        }
    }
}

static bool has_power(const char *name, double first, double second) {
    const Subject subject = variant_of(group_named(name), PROGRAM_PLAIN, made_up_settings()).subject;
    const uint64_t x = encode_real(subject.format, first);
    const uint64_t y = is_real(subject.argument_formats[1]) ? encode_real(subject.format, second)
                                                            : (uint32_t)(int32_t)second;
    const InputList list = powers_of(&subject);
    for (size_t i = 0; i < list.count; i++) {
        if (list.inputs[i].bits[0] == x && (subject.arity == 1 || list.inputs[i].bits[1] == y)) {
            return true;
        }
    }
    return false;
}

TEST(common_bases_meet_every_exponent) {
    made_up_settings();
    assert_true(has_power("pown.float", 10, -27));
    assert_true(has_power("pow.double", 10, -323));
    assert_true(has_power("pow.double", -0.5, 1074));
    assert_true(has_power("pow.half", M_E, 11));
    assert_true(has_power("ldexp.double", 1, -1074));
    assert_true(has_power("rootn.double", 1e300, 3));
    assert_true(has_power("rootn.float", -2187, 7));
    assert_true(has_power("exp10.double", -307, 0));
    assert_true(has_power("log10.double", 1e-201, 0));
    assert_true(has_power("log.float", 22026.465794806718, 0));
    assert_false(has_power("pow.double", 10.25, 2));
}

// The total relative error of a float's reciprocal of the divisor.
static double reciprocal_error(uint64_t divisor) {
    return (double)(1 / (float)divisor) * (double)divisor - 1;
}

// A search of all 2^32 divisors finds 16 that reach each limit.
TEST(the_divisors_whose_reciprocals_err_the_most_are_all_tried) {
    static ArgumentBlock block;
    g_autoptr(GHashTable) over = g_hash_table_new(NULL, NULL), under = g_hash_table_new(NULL, NULL);
    const Format format = type_format(TYPE_UINT);
    for (uint64_t number = 0; number < hard_division_count(format) / 32 / BLOCK_LANES; number++) {
        divisors_fill(format, 1, number, &block);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const double error = reciprocal_error(block.bits[1][lane]);
            if (error >= 0x1.7fe0e4p-24 || error <= -0x1.7fcf04p-24) {
                g_hash_table_add(error > 0 ? over : under, GSIZE_TO_POINTER(block.bits[1][lane]));
            }
        }
    }
    assert_int_equal(g_hash_table_size(over), 16);
    assert_int_equal(g_hash_table_size(under), 16);
}

TEST(level_full_goes_on_to_every_divisor) {
    static ArgumentBlock block;
    const Format format = type_format(TYPE_UINT);
    const uint64_t last = hard_division_count(format) + EVERY_DIVISOR_INPUTS - 1;
    divisors_fill(format, 1, last / BLOCK_LANES, &block);
    assert_int_equal(block.bits[1][last % BLOCK_LANES], UINT32_MAX);
    assert_int_equal(block.bits[1][last % BLOCK_LANES - 2], UINT32_MAX - 1);
}

static void check_all_defined(Group group, InputKind kind) {
    static Stream stream;
    static ArgumentBlock block;
    const Job job = job_of(group, kind, has_pages(group) ? PROGRAM_FIRST_PAGE : PROGRAM_PLAIN);
    const Variant variant = variant_of(group, job.segment.program, job.settings);
    job_stream(&job, &variant, &stream);
    for (uint64_t number = 0; number < 8; number++) {
        stream_fill(&stream, number, &block);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            if (!variant.subject.outputs[0]->defined(variant.subject.format, arguments_at(&block, lane))) {
                fail_msg("%s overflows in lane %zu", case_name(group, V1).text, lane);
            }
        }
    }
}

TEST(no_input_makes_an_operator_overflow) {
    made_up_settings();
    size_t tried = 0;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if ((catalog_function(group.function)->traits & MAY_OVERFLOW) && group.mode == MODE_STRICT) {
            check_all_defined(group, INPUTS_AIMED);
            if (!has_pages(group)) {
                check_all_defined(group, INPUTS_SPECIAL);
            }
            tried++;
        }
    }
    assert_true(tried > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_page_of_literals_has_every_choice_of_positions),
        cmocka_unit_test(common_bases_meet_every_exponent),
        cmocka_unit_test(the_divisors_whose_reciprocals_err_the_most_are_all_tried),
        cmocka_unit_test(level_full_goes_on_to_every_divisor),
        cmocka_unit_test(no_input_makes_an_operator_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
