// Which faults are one cause, in which order they come, and how the summary and the page show them.
#include <glib/gstdio.h>
#include <unistd.h>

#include "common/report/acceptance.h"
#include "common/report/cause_text.h"
#include "common/report/page.h"
#include "tests/support/testing.h"

enum { MOST_PLANTED = 8 };

// A case with one fault at one float argument, whatever type its name has; or a case that halted.
typedef struct {
    const char *id;
    double x, error;
    Rule rule;
    uint32_t lanes;
    const char *sentence;
    const char *shrunk_to; // By default, its own case.
    Halt halt;
} Planted;

#define WRONG_AT(name, ...) \
    { name, __VA_ARGS__, .rule = RULE_ULP_BUDGET }
#define WRONG_ZERO(name) \
    { name, 1, 0, RULE_PRESCRIBED }

static void plant(RunResults *results, const Planted *planted) {
    CaseResult *result = case_result_new(planted->id);
    g_ptr_array_add(results->cases, result);
    result->halt = planted->halt;
    result->reason = halt_names[planted->halt];
    if (planted->halt == HALT_NONE) {
        const uint64_t x = encode_real(FLOAT_FORMAT, planted->x);
        const uint64_t want = planted->rule == RULE_PRESCRIBED ? 0 : one_bits(FLOAT_FORMAT);
        Finding example = {.present = true,
                           .failed = true,
                           .rule = planted->rule,
                           .arity = 1,
                           .output_count = 1,
                           .arguments = {{TYPE_FLOAT, x}},
                           .got = {{TYPE_FLOAT, want | sign_bit(FLOAT_FORMAT)}},
                           .want = {{TYPE_FLOAT, want}},
                           .exact = "1",
                           .witness_is_tried = true,
                           .witness = {MAX(planted->lanes, 1), {{{x}}}}};
        if (planted->sentence) {
            example.explanation = kept_explanation((Explanation){
                planted->sentence, example, planted->shrunk_to ? planted->shrunk_to : planted->id});
        }
        const Cell cell = {{planted->rule, 0, 1, .types = {TYPE_FLOAT, [RESULT_AXIS] = TYPE_FLOAT},
                            .extents = {{x, x}, [RESULT_AXIS] = {want, want}},
                            .signs = {POSITIVE, POSITIVE, POSITIVE}},
                           .count = 1,
                           .error = planted->error,
                           .example = finding_shared(&example)};
        cells_append(&result->tally.cells, &cell);
        g_rc_box_release(cell.example);
        result->tally.inputs = result->tally.broken[planted->rule] = 1;
        result->tally.most_error[planted->rule] = planted->error;
    }
    case_result_settle(result);
}

// The names of each cause's functions, in order. Free it.
static char *causes_listed(const Planted *planted) {
    g_autoptr(RunResults) results = results_new();
    for (size_t i = 0; i < MOST_PLANTED && planted[i].id; i++) {
        plant(results, &planted[i]);
    }
    g_autoptr(GPtrArray) faults = unexpected_function_faults(results);
    g_autoptr(GPtrArray) causes = causes_of(faults);
    g_autoptr(GPtrArray) names = NULL;
    for (uint32_t i = 0; i < causes->len; i++) {
        g_autofree char *own = cause_names_text(causes->pdata[i]);
        texts_add(&names, "%s", own);
    }
    return texts_joined(names, "; ");
}

TEST(faults_are_gathered_and_ordered) {
    static const struct {
        const char *causes;
        Planted planted[MOST_PLANTED];
    } table[] = {
        // Harm comes before the size of the error.
        {"plain.float; hang.float; build.float; huge.float; constant.float; flush.float; inf.float; "
         "zero.float",
         {WRONG_ZERO("zero.float.strict.buffer.v1"),
          WRONG_AT("inf.float.strict.buffer.v1", DOUBLE_INFINITY, 1e9),
          WRONG_AT("flush.float.ftz.buffer.v1", 1, 1e8),
          WRONG_AT("constant.float.strict.literal.v1", 1, 1e7),
          WRONG_AT("huge.float.strict.buffer.v1", 1e30, 1e6),
          {"build.float.strict.buffer.v1", .halt = HALT_BUILD_ERROR},
          {"hang.float.noopt.buffer.v1", .halt = HALT_TIMEOUT},
          WRONG_AT("plain.float.strict.buffer.v1", 1, 5)}},
        {"b.float; a.float",
         {WRONG_AT("a.float.strict.buffer.v1", 1, 5), WRONG_AT("b.float.strict.buffer.v1", 1, 6)}},
        // One mode joins any rule and type. Another mode is another cause.
        {"c.float; a.float b.double",
         {WRONG_AT("a.float.ftz.buffer.v1", 1, 5),
          {"b.double.ftz.buffer.v1", 1, 5, RULE_NAN},
          WRONG_AT("c.float.relaxed.buffer.v1", 1, 9)}},
        // A fault that strict has too does not need the mode, whether the run or shrinking showed that.
        {"a.float; b.float; c.float",
         {WRONG_AT("a.float.strict.buffer.v1", 1, 7), WRONG_AT("a.float.ftz.buffer.v1", 1, 7),
          WRONG_AT("b.float.ftz.buffer.v1", 1, 6, .sentence = "wrong",
                   .shrunk_to = "b.float.strict.buffer.v1"),
          WRONG_AT("c.float.ftz.buffer.v1", 1, 9)}},
        {"a.float|double",
         {WRONG_AT("a.float.strict.buffer.v1", 1, 5), WRONG_AT("a.double.strict.buffer.v1", 2, 5)}},
        {"a.float; a.double",
         {WRONG_AT("a.float.strict.buffer.v1", 1, 5), {"a.double.strict.buffer.v1", 1, 5, RULE_NAN}}},
        // Two ranges in one function and type are two causes.
        {"a.float; a.float",
         {WRONG_AT("a.float.strict.buffer.v1", 1, 5), WRONG_AT("a.float.strict.buffer.v2", 1e9, 5)}},
        // The call with the fewest lanes is shown.
        {"cos|sin.float; pow.double",
         {WRONG_AT("sin.float.strict.buffer.v4", 1, 9, .lanes = 4),
          WRONG_AT("cos.float.strict.buffer.v4", 1, 5, .lanes = 2),
          WRONG_AT("pow.double.strict.buffer.v4", 1, 7, .lanes = 2)}},
        {"sinh|cosh.float; a.float; b.float",
         {WRONG_AT("sinh.float.strict.buffer.v1", 89, 9, .sentence = "wrong for x > 88"),
          WRONG_AT("cosh.float.strict.buffer.v1", 89, 9, .sentence = "wrong for x > 88"),
          WRONG_AT("a.float.strict.buffer.v1", 1, 5, .sentence = "wrong for every value tried"),
          WRONG_AT("b.float.strict.buffer.v1", 1, 5, .sentence = "wrong for every value tried")}},
        // The commonest sentence is shown.
        {"b|a|c.float",
         {WRONG_AT("a.float.strict.literal.v1", 1, 5, .sentence = "odd"),
          WRONG_AT("b.float.strict.literal.v1", 1, 5, .sentence = "usual"),
          WRONG_AT("c.float.strict.literal.v1", 1, 5, .sentence = "usual")}},
        {"a|b.float", {WRONG_ZERO("a.float.strict.buffer.v1"), WRONG_ZERO("b.float.strict.buffer.v1")}},
        {"a|c.float; b.float",
         {{"a.float.strict.buffer.v1", .halt = HALT_CRASH},
          {"b.float.strict.buffer.v1", .halt = HALT_TIMEOUT},
          {"c.float.strict.buffer.v1", .halt = HALT_CRASH}}}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        g_autofree char *causes = causes_listed(table[i].planted);
        assert_string_equal(causes, table[i].causes);
    }
}

// Free it.
static char *summary_of(const RunResults *results, bool verbose) {
    g_autofree char *path = NULL;
    const int file = g_file_open_tmp(NULL, &path, NULL), own_output = dup(STDOUT_FILENO);
    assert_int_equal(fflush(stdout), 0);
    dup2(file, STDOUT_FILENO);
    print_heading(results);
    print_summary(results, &(Invocation){"ulpgate", verbose});
    assert_int_equal(fflush(stdout), 0);
    dup2(own_output, STDOUT_FILENO);
    close(own_output);
    close(file);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_unlink(path);
    return text;
}

TEST(a_summary_is_short_however_many_causes_there_are) {
    for (uint32_t count = 31; count < 300; count *= 3) {
        g_autoptr(RunResults) results = results_new();
        for (uint32_t i = 1; i <= count; i++) {
            plant(results, &(Planted)WRONG_AT(kept_format("f%u.float.strict.buffer.v1", i), 1, 10 + i,
                                              .sentence = kept_format(
                                                  "wrong only at widths 2 and up, when another lane holds "
                                                  "|x| >= 2^23, for 0 < |x| < 0.0078125 at y = %u",
                                                  i)));
        }
        g_autofree char *summary = summary_of(results, false);
        g_auto(GStrv) lines = g_strsplit(summary, "\n", -1);
        assert_in_range(g_strv_length(lines), 30, 49);
        for (char **line = lines; *line; line++) {
            assert_in_range(strlen(*line), 0, 120);
        }
        assert_true(g_str_has_prefix(strstr(summary, "FAIL"), kept_format("FAIL f%u.float", count)));
        assert_contains(summary, kept_format("These are %u faults", count));
        g_autofree char *verbose = summary_of(results, true);
        assert_contains(verbose, "\nFAIL f1.float: ");
        g_autofree char *page = page_text(results);
        assert_true(strstr(page, kept_format("<b>f%u.float</b>", count)) < strstr(page, "<b>f1.float</b>"));
    }
}

TEST(the_command_that_accepts_writes_only_a_new_file_or_one_that_it_reads) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    assert_int_equal(g_chdir(folder), 0);
    assert_true(g_file_set_contents("known-faults.txt", "", 0, NULL));
    static const struct {
        const char *expect, *part, *option;
        bool is_unfinished, writes;
        const char *ending;
    } table[] = {
        {.ending = ": ulpgate --seed=0 sin --write-expect=known-faults-2.txt"},
        {"known-faults.txt", .ending = " sin --expect=known-faults.txt --write-expect=known-faults.txt"},
        {"/dev/null", .ending = " sin --write-expect=known-faults-2.txt"},
        {.part = "a.json", .ending = ": ulpgate --merge a.json --write-expect=known-faults-2.txt"},
        {.part = "a.json",
         .is_unfinished = true,
         .ending = " --seed=0 sin --write-expect=known-faults-2.txt"},
        {.option = "--at=1", .ending = ": ulpgate --seed=0 sin --write-expect=known-faults-2.txt"},
        {.option = "--level=full", .ending = " --level=full --seed=0 sin --write-expect=known-faults-2.txt"},
        {.writes = true, .is_unfinished = true, .ending = " sin --write-expect=known-faults-2.txt"},
        {.writes = true}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        g_autoptr(RunResults) results = results_new();
        RunRecord *run = &results->run;
        g_autoptr(GPtrArray) parts = NULL;
        run->complete = !table[i].is_unfinished;
        texts_add(&run->patterns, "sin");
        if (table[i].expect) {
            texts_add(&run->expectations, "%s", table[i].expect);
        }
        if (table[i].part) {
            texts_add(&parts, "%s", table[i].part);
        }
        if (table[i].option) {
            texts_add(&run->plan_options, "%s", table[i].option);
        }
        g_autofree char *text = acceptance_text(run, &(Invocation){"ulpgate", false, parts, table[i].writes});
        assert_true(table[i].ending ? text && g_str_has_suffix(text, table[i].ending) : !text);
    }
    g_unlink("known-faults.txt");
    g_rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_gathered_and_ordered),
        cmocka_unit_test(a_summary_is_short_however_many_causes_there_are),
        cmocka_unit_test(the_command_that_accepts_writes_only_a_new_file_or_one_that_it_reads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
