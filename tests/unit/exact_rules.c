// Holds the exact, correctly rounded, relational, common and integer functions to values worked out from the
// spec's text. A line is "FUNCTIONS.TYPE[.MODE] ARGUMENTS = RESULTS". The type may be `real`, for all three.
// In place of a mode, v1 asks for the call on scalars.
#include "common/catalog/group_rules.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

typedef enum { ONLY_RESULT, PERMITTED, WRONG, NOT_JUDGED } Claim;

static void check_call(Group group, const char *line, Claim claim, bool on_scalars) {
    const Function *function = catalog_function(group.function);
    Subject subject = subject_of(function->result, function->stored, group.type);
    subject.rules = group_rules(group, made_up_settings());
    subject = on_scalars ? subject_of_scalars(&subject) : subject;
    Arguments in = {{0}};
    uint64_t got[MAX_OUTPUTS] = {0};
    read_call(&subject, strchr(line, ' ') + 1, &in, got);
    const Truths exact = subject_truths(&subject, BY_REFERENCE, in);
    const Outcome wanted = claim == WRONG        ? JUDGED_FAIL
                           : claim == NOT_JUDGED ? JUDGED_UNDEFINED
                                                 : JUDGED_PASS;
    bool holds = judge_every_way(&subject, in, &exact, got).outcome == wanted;
    for (size_t k = 0; claim == ONLY_RESULT && k < subject.output_count && k < MAX_OUTPUTS; k++) {
        const Format format = subject.output_formats[k];
        const bool is_a_nan = is_real(format) && isnan(decode_real(format, got[k]));
        const uint64_t flips[] = {is_a_nan ? quiet_nan_bits(format) : 1, sign_bit(format)};
        for (size_t i = 0; i < (is_a_nan ? 1 : 2); i++) {
            got[k] ^= flips[i];
            holds = holds && judge_every_way(&subject, in, &exact, got).outcome == JUDGED_FAIL;
            got[k] ^= flips[i];
        }
    }
    if (!holds) {
        fail_msg("%s: %s", case_name(group, V1).text, line);
    }
}

static void check_lines(Claim claim, const char *const *lines) {
    made_up_settings();
    for (; *lines; lines++) {
        g_autofree char *head = g_strndup(*lines, strcspn(*lines, " "));
        g_auto(GStrv) parts = g_strsplit(head, ".", -1);
        g_auto(GStrv) names = g_strsplit(parts[0], "|", -1);
        g_auto(GStrv) types =
            g_strsplit(g_str_equal(parts[1], "real") ? "half|float|double" : parts[1], "|", -1);
        const bool on_scalars = g_strcmp0(parts[2], "v1") == 0;
        for (char **name = names; *name; name++) {
            for (char **type = types; *type; type++) {
                g_autofree char *id = g_strdup_printf("%s.%s.%s.buffer", *name, *type,
                                                      parts[2] && !on_scalars ? parts[2] : "strict");
                check_call(group_named(id), *lines, claim, on_scalars);
            }
        }
    }
}

#define CHECK(claim, ...) check_lines(claim, (const char *const[]){__VA_ARGS__, NULL})

TEST(rounding_to_an_integer) {
    CHECK(ONLY_RESULT, "ceil|trunc|rint|round.real -0.25 = -0", "floor.real -0.25 = -1", "ceil.real 0.25 = 1",
          "ceil|floor|trunc|rint|round.real -0 = -0", "ceil|floor|trunc|rint|round.real -inf = -inf",
          "rint.real -0.5 = -0", "rint.real 2.5 = 2", "rint.real 3.5 = 4", "round.real -0.5 = -1",
          "round.real 2.5 = 3", "trunc.real -2.75 = -2", "round.float 0x1.fffffep-2 = 0",
          "rint|round|ceil.double 0x1.fffffffffffffp51 = 0x1p52", "ceil.double 0x1p-1074 = 1");
}

TEST(parts_of_a_number) {
    CHECK(ONLY_RESULT, "modf.real -3 = -0 -3", "modf.real -2.75 = -0.75 -2", "modf|fract.real -inf = -0 -inf",
          "modf|fract.real -0 = -0 -0", "modf|fract.real nan = nan nan", "fract.real -2.75 = 0.25 -3",
          "fract.real -3 = 0 -3", "fract.half -0x1p-14 = 0x1.ffcp-1 -1",
          "fract.float -0x1p-60 = 0x1.fffffep-1 -1", "fract.double -0x1p-60 = 0x1.fffffffffffffp-1 -1",
          "frexp.real -12 = -0.75 4", "frexp.real -0 = -0 0", "frexp.real inf = inf 0",
          "frexp.real nan = nan 0", "frexp.float 0x1.8p-148 = 0.75 -147", "logb.real -0 = -inf",
          "logb.real -inf = inf", "logb|ilogb.real 0.375 = -2", "logb|ilogb.double 0x1p-1074 = -1074",
          "ilogb.real -inf = 2147483647");
    CHECK(PERMITTED, "ilogb.real 0 = -2147483647", "ilogb.real 0 = -2147483648",
          "ilogb.real nan = 2147483647", "ilogb.real nan = -2147483648");
    CHECK(WRONG, "ilogb.real 0 = 2147483647", "ilogb.real nan = 0", "ilogb.real inf = -2147483648");
}

TEST(remainders) {
    CHECK(ONLY_RESULT, "fmod.real -7 2 = -1", "fmod|remainder.real -6 -3 = -0", "remainder.real 7 2 = -1",
          "remainder.real 5 2 = 1", "fmod|remainder.real 3 -inf = 3", "fmod|remainder.real inf 2 = nan",
          "fmod|remainder.real 2 0 = nan", "fmod.real 0 nan = nan", "fmod.double 0x1p1023 3 = 2",
          "fmod.float 0x1p127 0x1.8p-148 = 0x1p-149", "remquo.real -7 2 = 1 -4", "remquo.real 2 0 = nan 0");
    CHECK(PERMITTED, "remquo.real 300 1 = 0 44", "remquo.real 300 1 = 0 300", "remquo.real 256 -1 = 0 0");
    CHECK(WRONG, "remquo.real 300 1 = 0 -84", "remquo.real 300 1 = 0 108", "remquo.real 3 1 = 0 131");
}

TEST(the_operations_of_ieee_754) {
    CHECK(ONLY_RESULT, "add.real 1 -1 = 0", "add.real -0 -0 = -0", "subtract.real -0 0 = -0",
          "add.real inf -inf = nan", "add.float 1 0x1p-24 = 1", "add.float 1 0x1.000002p-24 = 0x1.000002p0",
          "add.double 0x1.fffffffffffffp1023 0x1p970 = inf", "multiply.real 0 inf = nan",
          "multiply.real -2 0 = -0", "multiply.float 0x1p-75 0x1p-75 = 0",
          "multiply.double 0x1.0000000000001p-537 0x1p-538 = 0x1p-1074", "divide.real -1 0 = -inf",
          "divide.real 0 0 = nan", "reciprocal.real -inf = -0", "divide.double 1 3 = 0x1.5555555555555p-2",
          "divide.float.cr 1 3 = 0x1.555556p-2", "sqrt.float.cr 2 = 0x1.6a09e6p0", "sqrt.real -0 = -0",
          "sqrt.real -1 = nan", "sqrt.double 2 = 0x1.6a09e667f3bcdp0", "fdim.real inf inf = 0",
          "fdim.real 5 3 = 2", "fdim.real 3 nan = nan", "fma.real inf 0 1 = nan", "fma.real 2 3 -6 = 0",
          "fma.real -0 1 -0 = -0", "fma.half 256 256 -65504 = 32",
          "fma.float 0x1.001p0 0x1.001p0 -1 = 0x1.0008p-11",
          "fma.float 0x1.001p0 0x1.001p0 0x1p-100 = 0x1.002002p0", "negation.real 0 = -0");
    CHECK(PERMITTED, "divide.float 1 3 = 0x1.555552p-2", "mad.float 0x1.001p0 0x1.001p0 -1 = 0x1p-11",
          "mad.float 0x1.001p0 0x1.001p0 -1 = 0x1.0008p-11", "mad.double 2 3 4 = 0");
    CHECK(WRONG, "divide.float 1 3 = 0x1.55555cp-2", "mad.float 0x1.001p0 0x1.001p0 -1 = 0x1.0004p-11");
    CHECK(NOT_JUDGED, "divide.float.relaxed 1 0x1p63 = 0", "reciprocal.float.relaxed 0x1p127 = 0");
}

TEST(choices_and_neighbours) {
    CHECK(ONLY_RESULT, "fmax|fmin|maxmag|minmag.real nan -2 = -2",
          "fmax|fmin|maxmag|minmag.real nan nan = nan", "maxmag|fmin|min.real -3 2 = -3",
          "minmag|fmax|max.real -3 2 = 2", "maxmag.real -3 3 = 3", "minmag.real 3 -3 = -3",
          "copysign.real 2 -0 = -2", "copysign.real 2 -nan = -2", "fabs.real -0 = 0",
          "nextafter.real 0 -0 = -0", "nextafter.float -0 1 = 0x1p-149", "nextafter.half 65504 inf = inf",
          "nextafter.float -inf 0 = -0x1.fffffep127", "nextafter.double 1 0 = 0x1.fffffffffffffp-1",
          "clamp.real nan 1 2 = 1", "clamp.real 3 1 2 = 2", "sign.real -0 = -0", "sign.real -inf = -1",
          "step.real 1 1 = 1", "step.real 1 0.5 = 0", "step.real 1 nan = 1");
    CHECK(PERMITTED, "fmax|fmin.real 0 -0 = -0", "fmax|fmin.real 0 -0 = 0", "fmax.real snan 1 = nan",
          "fmax.real snan 1 = 1", "sign.real nan = 0", "nan.real 7 = nan",
          "nextafter.float.ftz 0 1 = 0x1p-126");
    CHECK(WRONG, "nan.real 7 = snan", "nextafter.float 0 1 = 0x1p-126", "sign.real nan = nan");
    CHECK(NOT_JUDGED, "max|min.real inf 1 = 0", "clamp.real 0 2 1 = 5");
}

TEST(the_common_functions_that_compute) {
    CHECK(PERMITTED, "degrees.double 1 = 57.295779513082320877", "radians.double 180 = 3.1415926535897932385",
          "mix.float 2 4 0.25 = 2.5009", "smoothstep.float 0 4 1 = 0.156259", "smoothstep.float 0 4 9 = 1");
    CHECK(WRONG, "degrees.float 1 = 57.29579", "mix.float 2 4 0.25 = 2.5011",
          "smoothstep.float 0 4 1 = 0.15627");
    CHECK(NOT_JUDGED, "mix.real 2 4 1.5 = 0", "smoothstep.real 1 1 1 = 9");
}

TEST(relations) {
    CHECK(ONLY_RESULT, "isequal|isgreaterequal|islessequal|isordered.real 0 -0 = 1",
          "isnotequal|isgreater|isless|islessgreater|isunordered.real 0 -0 = 0",
          "isequal|isgreater|isgreaterequal|isless|islessequal|islessgreater|isordered.real nan 1 = 0",
          "isnotequal|isunordered.real 1 nan = 1", "isless|islessequal|islessgreater.real -inf 1 = 1",
          "isgreater|isgreaterequal.real -inf 1 = 0", "isinf|signbit.real -inf = 1",
          "isfinite|isnan|isnormal|not.real -inf = 0", "signbit|not|isfinite.real -0 = 1",
          "isnan.real snan = 1", "isnormal.float 0x1.fffffcp-127 = 0", "isnormal.half 0x1p-14 = 1");
}

TEST(integer_arithmetic) {
    CHECK(ONLY_RESULT, "abs.char -128 = 128", "abs_diff.int -2147483648 2147483647 = 4294967295",
          "add_sat.short 30000 30000 = 32767", "add_sat.char -100 -100 = -128", "sub_sat.uint|ulong 1 2 = 0",
          "sub_sat.long 0 -9223372036854775808 = 9223372036854775807", "hadd.char|long -1 0 = -1",
          "rhadd.char|long -1 0 = 0", "hadd|rhadd.uchar 255 255 = 255", "max.char -1 1 = 1",
          "max.uchar 255 1 = 255", "min.long -1 1 = -1", "clamp.int -5 -2 7 = -2",
          "mul_hi.int|long -1 1 = -1",
          "mul_hi.ulong 0xffffffffffffffff 0xffffffffffffffff = 0xfffffffffffffffe",
          "mad_hi.uchar 255 255 3 = 1", "mad_sat.long 1 -1 0 = -1", "mad_sat.char 16 8 -10 = 118",
          "mad_sat.ushort 256 256 0 = 65535", "mul24.int -8388608 3 = -25165824",
          "mad24.uint 0x800000 0x200 5 = 5", "upsample.char -1 0x80 = -128",
          "upsample.uint 1 0xffffffff = 0x1ffffffff");
    CHECK(NOT_JUDGED, "clamp.int 0 2 1 = 0", "mul24.int 8388608 1 = 0", "mul24.uint 1 16777216 = 0");
}

TEST(bits_and_dot_products) {
    CHECK(ONLY_RESULT, "clz|ctz.char 0 = 8", "clz.short -1 = 0", "clz.ulong 1 = 63", "ctz.int 96 = 5",
          "popcount.char -1 = 8", "rotate.uchar 0x81 9 = 0x03", "rotate.char 0x81 -1 = 0xc0",
          "rotate.ushort 0x8001 16 = 0x8001", "rotate.int 0x80000001 -31 = 3",
          "rotate.ulong 1 0xffffffffffffffff = 0x8000000000000000", "bit_reverse.ushort 0x0003 = 0xc000",
          "bitfield_insert.uint 0xffffffff 0x12 0x404 = 0xffffff2f", "bitfield_insert.long 5 -1 0x4000 = 5",
          "bitfield_extract_signed.uchar 0xe0 4 4 = -2", "bitfield_extract_unsigned.char 0xe0 4 4 = 14",
          "bitfield_extract_signed.long -1 64 0 = 0",
          "dot_uu|dot_4x8packed_uu_uint.uint 0xff02 0xff03 = 65031",
          "dot_ss|dot_4x8packed_ss_int.int 0xff02 0xff03 = 7", "dot_us.int 0xff00 0xfe00 = -510",
          "dot_su.int 0xff00 0xfe00 = -254", "dot_acc_sat_ss.int 0x80 0x7f -2147483000 = -2147483648",
          "dot_acc_sat_uu.uint 2 3 4294967290 = 4294967295");
    CHECK(NOT_JUDGED, "bitfield_extract_unsigned.uchar 1 5 4 = 0", "bitfield_insert.uchar 1 1 0x801 = 0");
}

TEST(integer_operators) {
    CHECK(ONLY_RESULT, "add.uchar 200 100 = 44", "subtract.uint 1 2 = 4294967295",
          "multiply.ushort 65535 65535 = 1", "multiply.long -4294967296 2147483648 = -9223372036854775808",
          "divide.char|long -7 2 = -3", "modulo.char|long -7 2 = -1", "modulo.int 7 -2 = 1",
          "divide.uint 0x80000000 0xffffffff = 0", "modulo.ulong 0xffffffffffffffff 10 = 5",
          "negation.uchar 1 = 255", "increment.uchar 255 = 0", "decrement.int 0 = -1",
          "bit_and.int 12 -6 = 8", "bit_or.int 12 10 = 14", "bit_xor.int 12 10 = 6", "bit_not.uchar 1 = 254",
          "less|less_equal|not_equal.char|long -1 0 = 1", "greater|greater_equal|equal.char|long -1 0 = 0",
          "greater.uchar 255 0 = 1", "equal|less_equal|greater_equal.ulong 5 5 = 1",
          "less|greater|not_equal.ulong 5 5 = 0", "logical_and|logical_or.long 1 4294967296 = 1",
          "logical_and.int 0 1 = 0", "not.long 4294967296 = 0");
    CHECK(NOT_JUDGED, "add.char 127 1 = 0", "subtract.long 0 -9223372036854775808 = 0",
          "multiply.int 65536 32768 = 0", "negation|decrement.short -32768 = 0",
          "increment.int 2147483647 = 0", "divide|modulo.uint|long 1 0 = 0",
          "divide|modulo.char -128 -1 = 0");
}

TEST(scalars_are_promoted_and_lanes_are_not) {
    CHECK(ONLY_RESULT, "shift_left.uchar 1 9 = 2", "shift_left.uchar.v1 1 9 = 0",
          "shift_left.uchar.v1 1 33 = 2", "shift_right.short -256 20 = -16",
          "shift_right.short.v1 -256 20 = -1", "shift_left.int.v1 -1 -1 = 0x80000000",
          "shift_right.ulong.v1 0x8000000000000000 127 = 1", "promoted_shift_left.uchar 1 9 = 512",
          "promoted_shift_right.char -128 9 = -1", "promoted_add.uchar 200 100 = 300",
          "promoted_subtract.ushort 1 2 = -1", "promoted_divide.char -128 -1 = 128",
          "promoted_modulo.char -128 -1 = 0", "promoted_negation.uchar 1 = -1",
          "promoted_bit_not.uchar 1 = -2", "promoted_multiply.short -32768 32767 = -1073709056",
          "multiply.ushort.v1 65535 32768 = 32768");
    CHECK(NOT_JUDGED, "multiply|promoted_multiply.ushort.v1 65535 32769 = 0", "promoted_divide.char 1 0 = 0");
}

// Results that keep their bits are written as bits.
TEST(selection) {
    CHECK(ONLY_RESULT, "select|ternary.char|long 5 6 1 = 5", "select|ternary.char|long.v1 5 6 1 = 6",
          "select|ternary.uint 5 6 -1 = 6", "select_unsigned|ternary_unsigned.short 5 6 0x8000 = 6",
          "select.int.v1 5 6 0 = 5", "select.float 0 -0 -1 = -0", "bitselect.uchar 0x0f 0x55 0x3c = 0x17",
          "bitselect.real 1 -2 -0 = -1");
    CHECK(PERMITTED, "select.float snan 1 0 = nan", "select.float.ftz 0x1p-149 1 0 = 0");
    CHECK(WRONG, "select.float 0x1p-149 1 0 = 0", "select.float 1 nan 0 = nan",
          "bitselect.float snan 1 0 = nan", "bitselect.float.ftz 0x1p-149 1 0 = 0");
}

// The square of 1 + 2^-12 is a tie, which rounds to 1 + 2^-11.
TEST(contraction) {
    CHECK(ONLY_RESULT, "contract_off_add.float 0x1.001p0 0x1.001p0 -1 = 0x1p-11",
          "contract_off_subtract.float 0x1.001p0 0x1.001p0 1 = 0x1p-11",
          "contract_off_negated_add.float 0x1.001p0 0x1.001p0 1 = -0x1p-11",
          "contract_off_negated_subtract|contract_on_negated_subtract.real 2 3 -6 = 0",
          "contract_off_add.double 0x1p1023 2 -0x1p1023 = inf");
    CHECK(PERMITTED, "contract_on_subtract.float 0x1.001p0 0x1.001p0 1 = 0x1p-11",
          "contract_on_subtract.float 0x1.001p0 0x1.001p0 1 = 0x1.0008p-11",
          "contract_on_add.double 0x1p1023 2 -0x1p1023 = 0x1p1023",
          "contract_off_add|contract_on_add.float.ftz 0x1p-100 0x1p-27 0x1p-126 = 0x1p-126",
          // Half may be computed in float, where the product neither rounds nor overflows.
          "contract_off_subtract.half 0x1.04p0 0x1.04p0 1 = 0x1.02p-5",
          "contract_off_subtract.half 0x1.04p0 0x1.04p0 1 = 0x1p-5",
          "contract_off_add.half 0x1p15 2 -0x1p15 = 0x1p15",
          "contract_on_add.float.relaxed 0x1.001p0 0x1.001p0 -1 = 0x1p-11",
          "contract_on_add.float.relaxed 0x1.001p0 0x1.001p0 -1 = 0x1.0008p-11");
    CHECK(WRONG, "contract_on_add.float.relaxed 0x1.001p0 0x1.001p0 -1 = 0x1.001p-11",
          "contract_off_subtract.half 0x1.04p0 0x1.04p0 1 = 0x1.01p-5",
          "contract_off_subtract.float 0x1.001p0 0x1.001p0 1 = 0x1.0008p-11",
          "contract_on_subtract.float 0x1.001p0 0x1.001p0 1 = 0x1.001p-11",
          "contract_off_add|contract_on_add.float 0x1p-100 0x1p-27 0x1p-126 = 0x1p-126",
          "contract_off_add.double.ftz 0x1p-1000 0x1p-22 0x1p-1022 = 0x1p-1022");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rounding_to_an_integer),
                                       cmocka_unit_test(parts_of_a_number),
                                       cmocka_unit_test(remainders),
                                       cmocka_unit_test(the_operations_of_ieee_754),
                                       cmocka_unit_test(choices_and_neighbours),
                                       cmocka_unit_test(the_common_functions_that_compute),
                                       cmocka_unit_test(relations),
                                       cmocka_unit_test(integer_arithmetic),
                                       cmocka_unit_test(bits_and_dot_products),
                                       cmocka_unit_test(integer_operators),
                                       cmocka_unit_test(scalars_are_promoted_and_lanes_are_not),
                                       cmocka_unit_test(selection),
                                       cmocka_unit_test(contraction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
