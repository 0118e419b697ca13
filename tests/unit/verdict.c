// The gate's rules and its file, on made-up runs of floor.
#include "common/verdict/verdict.h"
#include "common/plan/program_sets.h"
#include "common/verdict/case_verdict.h"
#include "common/verdict/update.h"
#include "tests/support/made_up_run.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

#define FLOOR_V1 "floor.float.strict.buffer.v1"
#define FLOOR_V4 "floor.float.strict.buffer.v4"

// The results for an x in this range are so many units too high, in the cases whose names hold the text.
typedef struct {
    float least, most;
    uint32_t off;
    const char *in_cases;
} Wrong;

// A list of them ends with one that is off by 0.
#define WRONG(...) ((const Wrong[]){__VA_ARGS__, {0}})
#define NONE_WRONG ((const Wrong[]){{0}})
#define KNOWN \
    { 16, 1024, 20, "" }
#define FAR \
    { 1e9F, 1e10F, 20, "" }

static uint32_t wrong_in_ranges(const void *context, const char *case_name, Arguments in, uint32_t right) {
    const double x = decode_real(FLOAT_FORMAT, in.bits[0]);
    for (const Wrong *wrong = context; wrong->off; wrong++) {
        if (x >= (double)wrong->least && x < (double)wrong->most && strstr(case_name, wrong->in_cases)) {
            return right + wrong->off;
        }
    }
    return right;
}

static MadeUpRun run_of(const char *patterns, const Wrong *wrong) {
    return (MadeUpRun){patterns, 1, 6000, wrong_in_ranges, wrong};
}

static char *updated(const char *file, const char *patterns, const Wrong *wrong) {
    const MadeUpRun run = run_of(patterns, wrong);
    return made_up_update(&run, file);
}

static void check_run(MadeUpRun run, const char *file, ExitCode code, const char *part) {
    g_autofree char *said = NULL;
    const ExitCode found = made_up_gate(&run, file, &said);
    if (found != code || !strstr(said, part)) {
        fail_msg("wanted %d and '%s', but got %d and:\n%s\nwith:\n%s", code, part, found, said, file);
    }
}

static void check_gate(const char *file, const char *patterns, const Wrong *wrong, ExitCode code,
                       const char *part) {
    check_run(run_of(patterns, wrong), file, code, part);
}

// Free it.
static char *replaced(const char *text, const char *form, const char *with) {
    g_autoptr(GRegex) regex = g_regex_new(form, G_REGEX_MULTILINE, 0, NULL);
    char *result = g_regex_replace(regex, text, -1, 0, with, 0, NULL);
    assert_string_not_equal(result, text);
    return result;
}

TEST(each_change_on_recorded_inputs_has_its_word) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    const struct {
        const Wrong *wrong;
        ExitCode code;
        const char *said;
    } changes[] = {
        {WRONG(KNOWN), EXIT_AS_EXPECTED, "xfail"},
        {WRONG({16, 1100, 20, ""}), EXIT_DRIVER_FAILED, "fail worse: the recorded inputs give"},
        {WRONG({16, 900, 20, ""}), EXIT_DRIVER_FAILED, "xpass better:"},
        {WRONG({16, 1024, 19, ""}), EXIT_DRIVER_FAILED, "fail changed:"},
        {NONE_WRONG, EXIT_DRIVER_FAILED, "xpass gone:"},
        {WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED, "the nearest is [floor-correct-rounding] (known.txt:"},
        {WRONG({16, 1024, 1 << 20, ""}), EXIT_DRIVER_FAILED, "ulp, but the error reaches"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        check_gate(file, FLOOR_V1, changes[i].wrong, changes[i].code, changes[i].said);
    }
}

TEST(a_gate_with_another_seed_or_count_runs_the_recorded_inputs_too) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    check_run((MadeUpRun){FLOOR_V1, 9, 1, wrong_in_ranges, WRONG(KNOWN)}, file, EXIT_AS_EXPECTED, "xfail");
    check_run((MadeUpRun){FLOOR_V1, 9, 1, wrong_in_ranges, WRONG({16, 1024, 19, ""})}, file,
              EXIT_DRIVER_FAILED, "changed:");
}

TEST(a_case_that_passed_must_pass_and_a_fault_of_vectors_excuses_no_scalar) {
    const Wrong *of_vectors = WRONG({16, 1024, 20, ".v4"});
    g_autofree char *file = updated(NULL, FLOOR_V1 " " FLOOR_V4, of_vectors);
    check_gate(file, "floor.float.noopt.buffer.v4", of_vectors, EXIT_AS_EXPECTED, "xfail");
    check_gate(file, "floor.float.noopt.buffer.v1", WRONG(KNOWN), EXIT_DRIVER_FAILED,
               "is listed for other cases");
    g_autofree char *widened = replaced(file, "^cases=.*", "cases=floor");
    check_gate(widened, FLOOR_V1, WRONG(KNOWN), EXIT_DRIVER_FAILED, "worse:");
}

TEST(a_fault_that_needs_an_option_is_listed_only_with_it) {
    g_autofree char *file =
        updated(NULL, "floor.float.strict|noopt.buffer.v1", WRONG({16, 1024, 20, "noopt"}));
    assert_contains(file, "\ncases=floor.float.noopt.v1\n");
}

TEST(two_faults_in_one_region_list_no_case_that_has_neither) {
    const Wrong *both = WRONG({16, 1024, 20, "strict.buffer.v4"}, {16, 1024, 20, "noopt.buffer.v1"});
    g_autofree char *file = updated(NULL, "floor.float.strict|noopt.buffer.v1|v4", both);
    check_gate(file, "floor.float.strict.nested.v1", WRONG(KNOWN), EXIT_DRIVER_FAILED,
               "is listed for other cases");
}

TEST(a_stale_record_gives_no_verdict_until_it_is_renewed) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *stale = replaced(file, " [0-9a-f]{8}$", " 00000000");
    const Wrong *grown = WRONG({16, 1100, 20, ""});
    check_gate(stale, FLOOR_V1, grown, EXIT_NO_VERDICT,
               "--expect=known.txt --write-expect=known.txt " FLOOR_V1);
    check_gate(stale, FLOOR_V1, WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED, "no entry lists this");
    g_autofree char *renewed = updated(stale, FLOOR_V1, WRONG(KNOWN));
    assert_string_equal(renewed, file);
}

TEST(an_update_adds_an_entry_and_changes_no_other) {
    g_autofree char *first = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *named = replaced(
        first,
        "^\\[floor.*\\nlink=", "# Ours.\n\n# Since March.\n[bug 7] # open\nlink=https://bugs.example/7#top");
    g_autofree char *file = replaced(named, "^rule=.*", "rule=correct-rounding up to 41  # tightened");
    g_autofree char *both = updated(file, FLOOR_V1, WRONG(KNOWN, FAR));
    assert_memory_equal(both, file, (size_t)(strstr(file, "[record]") - file));
    check_gate(both, FLOOR_V1, WRONG(KNOWN, FAR), EXIT_AS_EXPECTED, "xfail");
    g_autofree char *again = updated(both, FLOOR_V1, WRONG(KNOWN));
    assert_string_equal(again, file);
    g_autofree char *none = updated(again, FLOOR_V1, NONE_WRONG);
    assert_contains(none, "# Ours.\n");
    assert_null(strstr(none, "March"));
    assert_null(strstr(none, "bug 7"));
}

TEST(an_entry_for_a_larger_error_goes_when_the_error_is_small_again) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *worse = updated(file, FLOOR_V1, WRONG({16, 1024, 5000, ""}));
    assert_contains(worse, "[floor-correct-rounding-2]");
    g_autofree char *again = updated(worse, FLOOR_V1, WRONG(KNOWN));
    assert_string_equal(again, file);
}

TEST(an_update_of_some_cases_keeps_the_others) {
    g_autofree char *file = updated(NULL, FLOOR_V1 " " FLOOR_V4, WRONG(KNOWN));
    const Wrong *half_mended = WRONG({16, 1024, 20, ".v4"});
    g_autofree char *next = updated(file, FLOOR_V1, half_mended);
    check_gate(next, FLOOR_V1 " " FLOOR_V4, half_mended, EXIT_AS_EXPECTED, FLOOR_V4 " xfail");
    check_gate(next, FLOOR_V1, WRONG(KNOWN), EXIT_DRIVER_FAILED, "worse:");
    g_autofree char *wider = updated(next, "floor.float.noopt.buffer.v4", half_mended);
    assert_contains(wider, "\nrun.2=--seed=1 --inputs=6000 floor.float.noopt.buffer.v4\n");
}

TEST(entries_written_by_hand_mean_what_they_say) {
    const struct {
        const char *keys;
        const Wrong *wrong;
        ExitCode code;
    } entries[] = {
        {"rule=any", WRONG(KNOWN, FAR), EXIT_AS_EXPECTED},
        {"rule=any", NONE_WRONG, EXIT_AS_EXPECTED},
        {"rule=any\nin=" FLOOR_V1, NONE_WRONG, EXIT_DRIVER_FAILED},
        {"rule=any\nexcept=floor.v1", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"rule=nan", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"rule=correct-rounding up to 40", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"rule=correct-rounding up to 9", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"rule=correct-rounding\nwhere=16 <= x <= 1024", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"rule=correct-rounding\nwhere=16 <= x <= 1000", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"rule=correct-rounding\nwhere=|x| <= 1024 and |x| >= 16", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"rule=correct-rounding\nwhere=|x| <= 1024 and |x| >= 16", WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED},
        {"rule=correct-rounding\nwhere=|x| <= 1024\nalso.1=floor, correct-rounding, x >= 1e9",
         WRONG(KNOWN, FAR), EXIT_AS_EXPECTED},
        {"ends=crash", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"rule=any\nmax-ulp=40", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"rule=any\nmax-ulp=10", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"skip=true", WRONG(KNOWN), EXIT_NO_VERDICT}};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_autofree char *file = g_strdup_printf("[mine]\ncases=floor.float\n%s\n", entries[i].keys);
        check_gate(file, FLOOR_V1, entries[i].wrong, entries[i].code, "");
    }
}

TEST(an_entry_by_hand_accepts_a_fault_beside_a_record) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *more =
        g_strconcat(file, "[mine]\ncases=floor\nrule=correct-rounding\nwhere=x >= 1e9\n", NULL);
    check_gate(more, FLOOR_V1, WRONG(KNOWN, FAR), EXIT_AS_EXPECTED, "xfail");
    check_gate(more, FLOOR_V1, WRONG({16, 1024, 19, ""}, FAR), EXIT_DRIVER_FAILED, "changed:");
}

TEST(an_entry_by_hand_over_a_recorded_one_leaves_it_exact) {
    g_autofree char *first = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *file = g_strconcat(first, "\n[mine]\ncases=floor\nrule=any\n", NULL);
    check_gate(file, FLOOR_V1, WRONG(KNOWN), EXIT_AS_EXPECTED, "xfail");
    g_autofree char *renewed = updated(file, FLOOR_V1, WRONG(KNOWN));
    check_gate(renewed, FLOOR_V1, WRONG({16, 1024, 19, ""}), EXIT_DRIVER_FAILED, "changed:");
}

TEST(a_recorded_entry_may_be_made_to_vary_or_be_made_ones_own) {
    g_autofree char *file = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    static const char *const edits[] = {"\\0\nvaries=true", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autofree char *edited = replaced(file, "^found=.*", edits[i]);
        check_gate(edited, FLOOR_V1, WRONG(KNOWN), EXIT_AS_EXPECTED, "");
        check_gate(edited, FLOOR_V1, WRONG({16, 900, 19, ""}), EXIT_AS_EXPECTED, "");
        check_gate(edited, FLOOR_V1, WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED, "no entry lists this");
    }
}

TEST(a_fault_that_varies_may_take_the_place_of_recorded_failures) {
    g_autofree char *first = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *file = g_strconcat(first, "[flaky]\ncases=floor\nrule=nan\nvaries=true\n", NULL);
    const Wrong to_nan = {512, 1024, 0x7f800000 - 0x44000000 + 1, ""};
    check_gate(file, FLOOR_V1, WRONG(to_nan, KNOWN), EXIT_AS_EXPECTED, "flake");
    check_gate(file, FLOOR_V1, WRONG(to_nan, {32, 1024, 20, ""}, {16, 17, 20, ""}), EXIT_DRIVER_FAILED,
               "better:");
}

TEST(a_limit_on_the_error_outlives_the_fault_of_its_entry) {
    const char *file = "[mine]\ncases=floor\nrule=correct-rounding\nin=" FLOOR_V1 " # ours\nmax-ulp=40\n";
    g_autofree char *mended = updated(file, FLOOR_V1, NONE_WRONG);
    assert_contains(mended, "\n# ours\nmax-ulp=40\n");
    check_gate(mended, FLOOR_V1, NONE_WRONG, EXIT_AS_EXPECTED, "pass");
    check_gate(mended, FLOOR_V1, WRONG({16, 1024, 99, ""}), EXIT_DRIVER_FAILED, "holds it to 40 ulp");
}

TEST(an_entry_stays_for_a_case_that_may_still_have_its_fault) {
    g_autofree char *first = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    g_autofree char *wider = replaced(first, "^found=.*", "\\0\nalso.1=ceil.float");
    g_autofree char *kept = updated(wider, FLOOR_V1, NONE_WRONG);
    assert_contains(kept, "\nalso.1=ceil.float\n");

    const char *of_other_inputs =
        "[rare]\ncases=floor.float\nrule=nan\nin=" FLOOR_V1 "\nfound=on other inputs\n"
        "[record]\nrun.1=--seed=1 --inputs=6000 " FLOOR_V1 " " FLOOR_V4 "\n";
    g_autofree char *in_part = updated(of_other_inputs, FLOOR_V1, NONE_WRONG);
    assert_contains(in_part, "\nexcept=" FLOOR_V1 "\n");
    g_autofree char *in_whole = updated(of_other_inputs, FLOOR_V1 " " FLOOR_V4, NONE_WRONG);
    assert_null(strstr(in_whole, "[rare]"));
}

TEST(a_fault_that_differs_in_a_second_run_has_only_rule_2) {
    g_autoptr(Expectations) none = expectations_of_text(NULL);
    const MadeUpRun first = run_of(FLOOR_V1 " " FLOOR_V4, WRONG(KNOWN));
    const MadeUpRun second = run_of(FLOOR_V1 " " FLOOR_V4, WRONG({16, 1024, 19, ".v4"}, KNOWN));
    g_autoptr(RunResults) results = made_up_results(&first, none);
    g_autoptr(RunResults) again = made_up_results(&second, none);
    g_autofree char *file = expectations_text(results, again, none, "known.txt");
    check_run(second, file, EXIT_AS_EXPECTED, FLOOR_V4 " flake");
    check_gate(file, FLOOR_V4, NONE_WRONG, EXIT_AS_EXPECTED, "pass");
    check_gate(file, FLOOR_V4, WRONG(FAR), EXIT_DRIVER_FAILED, "no entry lists this");
    check_gate(file, FLOOR_V1, WRONG({16, 1024, 19, ""}), EXIT_DRIVER_FAILED, "changed:");
}

// The run has no expectations, as parts may not have, and only its verdict does.
static ExitCode merged_verdict(MadeUpRun run, const char *file) {
    g_autoptr(Expectations) none = expectations_of_text(NULL);
    g_autoptr(Expectations) expectations = expectations_of_text(file);
    g_autoptr(RunResults) results = made_up_results(&run, none);
    verdict_apply(expectations, results, false, "ulpgate");
    return results_exit_code(results);
}

TEST(a_merge_alone_can_hold_parts_to_the_record_if_they_ran_its_inputs) {
    g_autofree char *first = updated(NULL, FLOOR_V1, WRONG(KNOWN));
    const Wrong *wider = WRONG({16, 1 << 20, 20, ""});
    g_autofree char *file = updated(first, FLOOR_V1, wider);
    assert_int_equal(merged_verdict(run_of(FLOOR_V1, wider), file), EXIT_AS_EXPECTED);
    assert_int_equal(merged_verdict(run_of(FLOOR_V1, WRONG({16, 1100, 20, ""})), first), EXIT_DRIVER_FAILED);
    assert_int_equal(merged_verdict((MadeUpRun){FLOOR_V1, 2, 6000, wrong_in_ranges, WRONG(KNOWN)}, first),
                     EXIT_NO_VERDICT);
}

TEST(a_merge_alone_has_no_verdict_on_a_call_that_no_part_made) {
    const char *file = "[rare]\ncases=floor\nrule=nan\nat=7.25\nin=" FLOOR_V1 "\n";
    assert_int_equal(merged_verdict(run_of(FLOOR_V1, NONE_WRONG), file), EXIT_NO_VERDICT);
}

static Status status_after_halt(const char *file, const Wrong *wrong, Halt halt) {
    g_autoptr(Expectations) expectations = expectations_of_text(file);
    const MadeUpRun run = run_of(FLOOR_V1, wrong);
    g_autoptr(RunResults) results = made_up_results(&run, expectations);
    CaseResult *result = results->cases->pdata[0];
    result->halt = halt;
    case_result_settle(result);
    verdict_apply(expectations, results, false, "ulpgate");
    return result->status;
}

TEST(a_listed_halt_excuses_only_itself) {
    const char *file =
        "[dies]\ncases=floor\nends=crash\nfound=on recorded inputs\n"
        "[record]\nrun.1=--seed=1 --inputs=6000 " FLOOR_V1 "\nfloor.float=strict.buffer.v1 crash\n";
    assert_int_equal(status_after_halt(file, NONE_WRONG, HALT_CRASH), STATUS_XFAIL);
    assert_int_equal(status_after_halt(file, NONE_WRONG, HALT_TIMEOUT), STATUS_TIMEOUT);
    assert_int_equal(status_after_halt(file, WRONG(KNOWN), HALT_CRASH), STATUS_FAIL);
    assert_int_equal(status_after_halt(file, NONE_WRONG, HALT_NONE), STATUS_XPASS);
    g_autofree char *later = replaced(file, "v1 crash$", "v1 crash 1000000");
    assert_int_equal(status_after_halt(later, NONE_WRONG, HALT_CRASH), STATUS_FAIL);
    g_autofree char *sooner = replaced(file, "v1 crash$", "v1 crash 10");
    assert_int_equal(status_after_halt(sooner, NONE_WRONG, HALT_CRASH), STATUS_XFAIL);
    g_autofree char *passed = replaced(file, "^floor.float=.*", "");
    assert_int_equal(status_after_halt(passed, NONE_WRONG, HALT_CRASH), STATUS_FAIL);
}

TEST(an_event_is_excused_only_by_an_entry_for_all_its_cases) {
    g_autoptr(GPtrArray) events = events_new();
    Event *event = events_add(events, EVENT_CRASH, "the driver crashed");
    texts_add(&event->cases, FLOOR_V1);
    texts_add(&event->cases, "ceil.float.strict.buffer.v1");
    const struct {
        const char *file;
        bool excuses;
    } files[] = {{"[a]\ncases=floor|ceil\ntogether=crash\n", true},
                 {"[a]\ncases=floor\ntogether=crash\n", false},
                 {"[a]\ncases=floor\ntogether=crash\nalso.1=ceil\n", true},
                 {"[a]\ncases=floor|ceil\ntogether=timeout\n", false},
                 {"[a]\ncases=floor|ceil\nends=crash\n", false},
                 {"floor|ceil,MayFail,crash\n", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Expectations) expectations = expectations_of_text(files[i].file);
        assert_int_equal(entry_for_event(expectations, event) != NULL, files[i].excuses);
    }
}

TEST(old_lines_keep_their_meaning_and_lose_their_allowances) {
    const struct {
        const char *file;
        const Wrong *wrong;
        ExitCode code;
    } files[] = {
        {"floor,Fail", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"floor,Fail", NONE_WRONG, EXIT_DRIVER_FAILED},
        {"floor,MayFail", NONE_WRONG, EXIT_AS_EXPECTED},
        {"floor,Flake", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"floor,Fail\nfloor.v1,Pass", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"floor,Skip\nfloor.v1,Fail,correct-rounding,anywhere", WRONG(KNOWN), EXIT_AS_EXPECTED},
        {"floor,Fail\nfloor.v1,Fail,nan", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"floor,Fail,correct-rounding,where x >= 1e9\nfloor,Fail,correct-rounding,where |x| <= 1e4",
         WRONG(KNOWN, FAR), EXIT_AS_EXPECTED},
        {"floor,Fail,correct-rounding,where |x| <= 1e4,elsewhere 1 in 2", WRONG(KNOWN, FAR),
         EXIT_DRIVER_FAILED},
        {"floor,Fail,correct-rounding,where |x| <= 1e4 and |x| >= 3", WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED},
        {"@format,2\nfloor.float,MayFail,correct-rounding,anywhere", WRONG(KNOWN), EXIT_DRIVER_FAILED},
        {"floor,Fail,correct-rounding,anywhere,wrong 1 of 32266 up to 5", WRONG(KNOWN), EXIT_NO_VERDICT},
        {"floor,Fail,correct-rounding,anywhere,share 1 in 4096", WRONG(KNOWN), EXIT_NO_VERDICT}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        check_gate(files[i].file, FLOOR_V1, files[i].wrong, files[i].code, "");
    }
}

TEST(an_upgrade_keeps_comments_and_the_lines_of_other_cases) {
    const char *old =
        "# Ours.\n@format,2\n@device,*\n"
        "floor.float.strict.buffer.v1|v4,Fail,correct-rounding,anywhere,wrong 9 of 99,sample quick seed 1 id "
        "1 # both\n" FLOOR_V1
        ",Fail,correct-rounding,where x >= 1,wrong 9 of 99,sample quick seed 1 id 1 # bug 7\n" FLOOR_V1
        ",Fail,nan,anywhere,wrong 9 of 99,sample quick seed 1 id 1 # mended\n"
        "floor.float.ftz,MayFail,nan,anywhere,share 1 in 8 # inferred\nceil,Skip # slow\n# The end.\n";
    g_autofree char *file = updated(old, FLOOR_V1, WRONG(KNOWN));
    static const char *const parts[] = {"format=3\ndevice=*\n",
                                        "# Ours.\n",
                                        "# both\n",
                                        "# bug 7\n[floor-correct-rounding]\n",
                                        "# mended\n",
                                        "# inferred\n",
                                        "# slow\n[ceil-line-8]\ncases=ceil\nskip=true\n",
                                        "# The end.\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(file, parts[i]);
    }
    check_gate(file, FLOOR_V1, WRONG(KNOWN), EXIT_AS_EXPECTED, "xfail");
    check_gate(file, FLOOR_V1, WRONG(KNOWN, FAR), EXIT_DRIVER_FAILED, "no entry lists this");
    check_gate(file, FLOOR_V4, WRONG(KNOWN), EXIT_NO_VERDICT, "stale");
    g_autofree char *whole = updated(file, FLOOR_V4, WRONG(KNOWN));
    assert_contains(whole, "# both\n");
    assert_null(strstr(whole, "format 2"));
}

// The calls that share a program with the first segment of the case's group, as text. Free it.
static char *sharers_of(const char *pattern, const char *file) {
    g_autoptr(Expectations) expectations = expectations_of_text(file);
    g_autoptr(GPtrArray) patterns = NULL;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    texts_add(&patterns, "%s", pattern);
    Selection selection = {patterns,       none,       LEVEL_QUICK,     .seed = 1,
                           .ranges = none, .shard = 1, .shard_count = 1};
    expectations_guide(expectations, &selection);
    Plan *plan = plan_new(&selection, made_up_shared_file());
    const Group wanted = group_named("hadd.int.strict.literal");
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        if (memcmp(&planned->group, &wanted, sizeof wanted) != 0) {
            continue;
        }
        const Sharers sharers = planned_sharers(planned, &g_array_index(planned->segments, Segment, 0));
        for (uint32_t k = 0; k < sharers.count; k++) {
            g_string_append_printf(text, "%s ", catalog_function(sharers.calls[k].function)->name);
        }
    }
    plan_free(plan);
    return g_string_free(text, FALSE);
}

TEST(a_recorded_case_shares_its_program_with_the_same_calls_in_any_selection) {
    g_autofree char *recorded = sharers_of("*.int", NULL);
    g_autofree char *alone = sharers_of("hadd.int.strict.literal.v1", NULL);
    g_autofree char *gated = sharers_of("hadd.int.strict.literal.v1", "[record]\nrun.1=--seed=1 *.int\n");
    assert_contains(recorded, "rhadd");
    assert_null(strstr(alone, "rhadd"));
    assert_string_equal(gated, recorded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_on_recorded_inputs_has_its_word),
        cmocka_unit_test(a_gate_with_another_seed_or_count_runs_the_recorded_inputs_too),
        cmocka_unit_test(a_case_that_passed_must_pass_and_a_fault_of_vectors_excuses_no_scalar),
        cmocka_unit_test(a_fault_that_needs_an_option_is_listed_only_with_it),
        cmocka_unit_test(two_faults_in_one_region_list_no_case_that_has_neither),
        cmocka_unit_test(a_stale_record_gives_no_verdict_until_it_is_renewed),
        cmocka_unit_test(an_update_adds_an_entry_and_changes_no_other),
        cmocka_unit_test(an_entry_for_a_larger_error_goes_when_the_error_is_small_again),
        cmocka_unit_test(an_update_of_some_cases_keeps_the_others),
        cmocka_unit_test(entries_written_by_hand_mean_what_they_say),
        cmocka_unit_test(an_entry_by_hand_accepts_a_fault_beside_a_record),
        cmocka_unit_test(an_entry_by_hand_over_a_recorded_one_leaves_it_exact),
        cmocka_unit_test(a_recorded_entry_may_be_made_to_vary_or_be_made_ones_own),
        cmocka_unit_test(a_fault_that_varies_may_take_the_place_of_recorded_failures),
        cmocka_unit_test(a_limit_on_the_error_outlives_the_fault_of_its_entry),
        cmocka_unit_test(an_entry_stays_for_a_case_that_may_still_have_its_fault),
        cmocka_unit_test(a_merge_alone_has_no_verdict_on_a_call_that_no_part_made),
        cmocka_unit_test(a_fault_that_differs_in_a_second_run_has_only_rule_2),
        cmocka_unit_test(a_merge_alone_can_hold_parts_to_the_record_if_they_ran_its_inputs),
        cmocka_unit_test(a_listed_halt_excuses_only_itself),
        cmocka_unit_test(an_event_is_excused_only_by_an_entry_for_all_its_cases),
        cmocka_unit_test(old_lines_keep_their_meaning_and_lose_their_allowances),
        cmocka_unit_test(an_upgrade_keeps_comments_and_the_lines_of_other_cases),
        cmocka_unit_test(a_recorded_case_shares_its_program_with_the_same_calls_in_any_selection)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
