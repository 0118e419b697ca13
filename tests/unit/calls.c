// Calls as text: what --at, hard cases and stored witnesses may say, and why the rest is refused.
#include "common/catalog/group_rules.h"
#include "common/text/witness_text.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

// The call as ulpgate writes it, or the problem. Free it.
static char *read_as(const char *name, const char *text, CallOrigin origin) {
    made_up_settings();
    const Subjects subjects = group_subjects(group_named(name));
    Finding finding = {0};
    char *problem = call_read(text, origin, &subjects, &finding.witness);
    if (problem) {
        return problem;
    }
    const Subject *subject = &subjects.all[finding.witness.composition];
    finding.arity = (uint32_t)subject->arity;
    for (size_t k = 0; k < subject->arity; k++) {
        finding.arguments[k].type = subject->argument_types[k];
    }
    // A report's spelling must give the same call.
    g_autofree char *stored = witness_text(&finding);
    assert_null(witness_read_into(stored, &finding));
    return call_text_of(&finding);
}

TEST(a_call_is_read_as_meant) {
    static const char *const calls[][3] = {
        {"pown.float", "2 3\tbeside  4, 3 literal n", "0x1p+1,3 beside 0x1p+2,3 literal y"},
        {"clamp.int", "1,0,255 literal zy", "1,0,255 literal yz"},
        {"divide.int", "-128,127 narrow s8", "-128,127 narrow s8"},
        {"bitfield_extract_unsigned.uint", "3,300,0 narrow u7", "3,300,0 narrow u7"},
        {"ldexp.float", "1,-150,16 expression 1", "0x1p+0,-150,16 expression 1"},
        {"abs.int", "1 group 7 launch 14 padded", "1 padded launch 14 group 7"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *read = read_as(calls[i][0], calls[i][1], (CallOrigin){"--at"});
        assert_string_equal(read, calls[i][2]);
    }
}

TEST(a_call_that_cannot_be_made_is_refused_with_the_cause) {
    static const char *const calls[][3] = {
        {"pow.float", "2,nan literal z", "--at: the function has no argument z to be a literal"},
        {"pow.float", "2,3 literal", "'literal' takes the letters of arguments"},
        {"pow.float", "2,3 literal w", "and not 'w'"},
        {"pow.float", "2,3 litteral y", "'litteral' is neither a value nor one of the words"},
        {"pow.float", "2,3 literal x literal y", "'literal' is given twice"},
        {"pow.float", "2,3 beside 2,4 literal y", "the literal y must be the same in every lane"},
        {"pow.float", "2,3 literal y beside 4,3", "and not 'y beside 4,3'"},
        {"pow.float", "2,3 narrow u8", "only integers can be narrow"},
        {"divide.uint", "1,2 narrow u99", "'narrow' takes u or s and under 64 bits"},
        {"divide.ushort", "1,2 narrow u12", "ushort can be narrow in these ways alone: u8 s8 u9 u15"},
        {"divide.uint", "100000000,2 narrow u8", "an argument does not fit 'narrow u8'"},
        {"divide.int", "1,2 beside 128,2 narrow s8", "does not fit 'narrow s8'"},
        {"divide.int", "1,2 literal y narrow u8", "each have a form of their own"},
        {"divide.int", "1,2 literal y launch 3", "each have a form of their own"},
        {"sin.float", "1 expression 1", "sin has no such expression"},
        {"sin.float", "1 expression 0", "'expression' takes a number from 1"},
        {"sin.float", "1 launch 0", "'launch' takes a number of work-items"},
        {"sin.float", "1 launch 99999", "from 1 to 65536"},
        {"sin.float", "1 group 7", "'group' needs a launch"},
        {"sin.float", "1 launch 15 group 7", "not whole groups of 7"},
        {"sin.float", "1 padded 3", "'padded' takes nothing"},
        {"sin.float", "1 beside", "lane 2 has no values"},
        {"sin.float", "1 beside 1 / 3", "'/' is neither a value"},
        {"length.float", "1,2,3,4", "4 values where the function takes 1 in each lane: put 'beside' between"},
        {"xoshiro256p.ulong", "1 beside 2", "takes no arguments"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autofree char *problem = read_as(calls[i][0], calls[i][1], (CallOrigin){"--at"});
        assert_contains(problem, calls[i][2]);
    }
}

TEST(a_hard_case_is_as_strict_and_a_stored_call_is_rounded) {
    const CallOrigin hard = {"hard.txt:1", .has_slashes = true};
    g_autofree char *lanes = read_as("abs.int", "1 / 2 beside 3", hard);
    assert_string_equal(lanes, "1 beside 2 beside 3");
    g_autofree char *fraction = read_as("sin.float", "1/3", hard);
    assert_contains(fraction, "hard.txt:1: '1/3' is not a number");
    g_autofree char *huge = read_as("sin.float", "1e99", hard);
    assert_contains(huge, "too large");
    g_autofree char *stored = read_as("sin.float", "1e99", (CallOrigin){"known.txt:1", .is_stored = true});
    assert_string_equal(stored, "inf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_is_read_as_meant),
        cmocka_unit_test(a_call_that_cannot_be_made_is_refused_with_the_cause),
        cmocka_unit_test(a_hard_case_is_as_strict_and_a_stored_call_is_rounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
