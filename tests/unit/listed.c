// Lists of inputs and ranges, as people and other programs write them.
#include "common/text/listed.h"

#include "common/text/value_text.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

static Subject subject_named(const char *name) {
    made_up_settings();
    const Group group = group_named(name);
    const Function *function = catalog_function(group.function);
    return subject_of(function->result, function->stored, group.type);
}

// The inputs, exactly and between semicolons, or the problem. Free it.
static char *read_as(const char *name, Listing listing) {
    const Subject subject = subject_named(name);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    char *problem = listing_read(&listing, &subject, inputs);
    if (problem) {
        return problem;
    }
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < inputs->len; i++) {
        for (size_t k = 0; k < subject.arity; k++) {
            const Value value = {subject.argument_types[k], g_array_index(inputs, Arguments, i).bits[k]};
            g_string_append_printf(text, "%s%s", k ? " " : i ? ";" : "", value_exact_text(value).text);
        }
    }
    return g_string_free(text, FALSE);
}

static void check_read(const char *const rows[][3], size_t count, bool is_file) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *read = read_as(rows[i][0], (Listing){(char *)rows[i][1], "in.wc", is_file});
        assert_string_equal(read, rows[i][2]);
    }
}

TEST(a_value_is_read_as_meant) {
    static const char *const rows[][3] = {{"pow.float", "1.#INF,-1.#INF00", "inf -inf"},
                                          {"pow.float", "-1.#IND 1.#QNAN0e+000", "-nan nan"},
                                          {"pow.float", "0x3e800000,0x0", "0x1p-2 0x0p+0"},
                                          {"pow.half", "0x1000 1e-7", "0x1p-11 0x1p-23"},
                                          {"pow.float", "40000000,0e9", "0x1.312dp+25 0x0p+0"},
                                          {"pow.float", "1,5;-2,5E-1", "0x1.8p+0 -0x1p-2"},
                                          {"pow.float", "1,5\t2", "0x1.8p+0 0x1p+1"},
                                          {"pow.float", "1,\t2#note", "0x1p+0 0x1p+1"},
                                          {"pow.float", "\"0x1p3,2\"", "0x1p+3 0x1p+1"},
                                          {"pow.float",
                                           "\xe2\x88\x92"
                                           "1\xc2\xa0,2",
                                           "-0x1p+0 0x1p+1"},
                                          {"max.char", "-128,0xc8", "-128 -56"},
                                          {"max.uchar", "200,-0", "200 0"}};
    check_read(rows, G_N_ELEMENTS(rows), false);
}

TEST(a_file_may_have_headings_and_core_maths_notes) {
    static const char *const rows[][3] = {
        {"pow.float", "Hard cases, run 7\n\n\"x\",\"y\"\n1,2\nx,y\n2,1\n", "0x1p+0 0x1p+1;0x1p+1 0x1p+0"},
        {"pow.float", "x,y,want\n1,2,one or so\n2,1\n", "0x1p+0 0x1p+1;0x1p+1 0x1p+0"},
        {"pow.float", "+0x1p-1022,-0x1p+1023\n", "0x0p+0 -inf"},
        {"pow.float", "sep=;\nbase;exponent;\n1;2;\n", "0x1p+0 0x1p+1"},
        {"exp.double", "#NOTE: big\n####\n0x1p+10, ERANGE\n-2,EDOM # why\n0x1\n", "0x1p+10;-0x1p+1;0x1p+0"}};
    check_read(rows, G_N_ELEMENTS(rows), true);
}

TEST(a_failure_line_of_the_cts_gives_its_arguments) {
    static const char *const rows[][3] = {
        {"sin.float", "ERROR: sin4: -5.1 ulp error at 0x1.8p+3 (0x41400000): *0x1p-1 vs. 0x1p-2", "0x1.8p+3"},
        {"ldexp.float",
         "\nERROR: ldexp: 1.0 ulp error at {-0x1p+0 (0xbf800000), -129}: *0x0p+0 (0x0) vs. 0x0p+0",
         "-0x1p+0 -129"},
        {"pow.float", "ERROR: pow2: nan ulp error at {0x1p-149 (0x1), nan (0x7fc00001)}: *nan vs. 0x1p+0",
         "0x1p-149 0x7fc00001"},
        {"fma.float",
         "ERROR: fma: 2.0 ulp error at {0x1p+0, -nan, inf} ({0x3f800000, 0xffc00002, 0x7f800000}): *1",
         "0x1p+0 0xffc00002 inf"},
        {"remquo.double",
         "ERROR: remquoD: {0.0, 3} ulp error at {0x1.0000000000000p+1, 0x1p+0} ({ 0x40, 0x3f}): *{",
         "0x1p+1 0x1p+0"},
        {"exp.half",
         "ERROR: exp: 3.0 ulp error at 0x1p+0 (half 0x3c00)\nExpected: 0x1p+1 (half 0x4000) \n"
         "Actual: 0x1p+2 (half 0x4400)\n",
         "0x1p+0"}};
    check_read(rows, G_N_ELEMENTS(rows), false);
    check_read(rows, G_N_ELEMENTS(rows), true);
}

TEST(what_could_be_misread_is_refused_with_the_cause) {
    static const char *const rows[][3] = {
        {"sin.float", "3e800000", "looks like raw bits"},
        {"sin.float", "3e000000", "looks like raw bits"},
        {"sin.float", "4000000f", "looks like raw bits"},
        {"sin.float", "bf800000\n1", "1: 'bf800000' looks like raw bits"},
        {"sin.half", "3e00", "looks like raw bits"},
        {"sin.float", "1e39", "too large for the type"},
        {"sin.float", "-0x1p-151", "too small for the type"},
        {"sin.float", "0x1000", "is ambiguous"},
        {"sin.double", "0x3f800000", "is ambiguous"},
        {"sin.float", "1.#J", "is not a number"},
        {"sin.float", "#NUM!\n1", "1: '#NUM!' is a spreadsheet's error"},
        {"pow.float", "1,2\n#N/A,2", "2: '#N/A' is a spreadsheet's error"},
        {"pow.float", "1;#DIV/0!", "is a spreadsheet's error"},
        {"pow.float", "\"1,5\"", "is ambiguous"},
        {"pow.float", "1,234;2", "is ambiguous"},
        {"pow.float", "two,2\n1,2", "1: 'two' is not a number"},
        {"pow.float", "x,y\nabout 1,2", "2: 'about' is not a number"},
        {"pow.float", "y,x\n1,2", "1: columns are read in the order of the arguments"},
        {"sin.float", "FLT_MAX\n1", "1: 'FLT_MAX' is not a number"},
        {"sin.float", "x\n1\nend", "3: 'end' is not a number"},
        {"clz.char", "200", "out of the type's range"},
        {"clz.uint", "-1", "out of the type's range"},
        {"clz.uint", "00000010", "looks like hex"},
        {"pown.float", "1,2147483648", "out of the type's range"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *read = read_as(rows[i][0], (Listing){(char *)rows[i][1], "in.csv", true});
        assert_contains(read, rows[i][2]);
    }
    g_autofree char *two = read_as("sin.float", (Listing){(char *)"1\n2", "--at"});
    assert_contains(two, "takes one input");
}

TEST(a_stored_witness_serves_both_signs_of_its_type) {
    g_autofree char *read = read_as("clz.char", (Listing){(char *)" 200", "known.txt:1", false, true});
    assert_string_equal(read, "-56");
}

TEST(a_range_holds_no_more_than_it_says) {
    const Subject subject = subject_named("pown.half");
    Range ranges[MAX_ARGUMENTS] = {0};
    assert_null(range_read("x=1e-30:1e30", &subject, ranges));
    assert_int_equal(bits_at_rank(subject.format, ranges[0].least), 1);
    assert_int_equal(bits_at_rank(subject.format, ranges[0].most), 0x7bff);
    g_autofree char *again = range_read("x=1:2", &subject, ranges);
    assert_contains(again, "has a range already");
    static const char *const bad[][2] = {{"n=2147483648:", "out of the type's range"},
                                         {"x=1e9:", "too large"},
                                         {"x=1e-30:1e-20", "the interval is empty"},
                                         {"x=0:3e800000", "looks like raw bits"}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autofree char *problem = range_read(bad[i][0], &subject, (Range[MAX_ARGUMENTS]){0});
        assert_contains(problem, bad[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_value_is_read_as_meant),
                                       cmocka_unit_test(a_file_may_have_headings_and_core_maths_notes),
                                       cmocka_unit_test(a_failure_line_of_the_cts_gives_its_arguments),
                                       cmocka_unit_test(what_could_be_misread_is_refused_with_the_cause),
                                       cmocka_unit_test(a_stored_witness_serves_both_signs_of_its_type),
                                       cmocka_unit_test(a_range_holds_no_more_than_it_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
