// The parts of expectations, plans and values that need no driver.
#include "common/gate/cover.h"
#include "common/gate/expect_write.h"
#include "common/run/plan.h"
#include "common/support/value_text.h"
#include "test_math/suite.h"
#include "tests/support/command.h"

static int load_catalog(void **state) {
    (void)state;
    static const Function *const *const suites[] = {math_suite, NULL};
    catalog_load(suites);
    return 0;
}

TEST(a_ceiling_has_headroom_but_catches_a_doubling) {
    for (int step = 0; step < 600; step++) {
        const double error = 0.6 * pow(1.0123, step);
        assert_true(error_ceiling(error, 24) >= 1.25 * error);
        assert_true(error_ceiling(error, 24) < 2 * error);
    }
    assert_true(error_ceiling(0, 24) == 1);
    assert_true(error_ceiling(0x1p30, 53) == 0x1p32);
    assert_true(isinf(error_ceiling(0x1p22, 24)));
}

// Texts that go together along some axes, with a few odd cases.
static char *seeded_text(void *seed, Group group, Width width) {
    const uint64_t key = *(uint64_t *)seed + group.function * 99 + group.type;
    const uint64_t odd = scramble(key ^ g_str_hash(case_name(group, width).text)) % 23 == 0;
    const uint64_t kind =
        (scramble(key) >> (group.form + 4 * (group.mode % 2) + (width > V2 ? 8 : 0))) % 2 + 2 * odd;
    return group.function < 4 && kind ? g_strdup_printf("%d", (int)kind) : NULL;
}

TEST(a_cover_gives_each_case_its_own_text_in_few_lines) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        g_autofree char *text = cover_catalog(seeded_text, &seed);
        g_auto(GStrv) lines = g_strsplit(g_strdelimit(text, ",", '\n'), "\n", -1);
        size_t listed = 0;
        for (Group group = BEFORE_FIRST_GROUP; group_next(&group) && group.function < 5;) {
            FOR_EACH_WIDTH (width, group_widths(group)) {
                g_autofree char *wanted = seeded_text(&seed, group, width);
                size_t matches = 0;
                for (char **line = lines; *line; line += **line ? 2 : 1) {
                    if (**line && pattern_matches(line[0], group, width)) {
                        assert_string_equal(line[1], wanted ? wanted : "no text");
                        matches++;
                    }
                }
                assert_int_equal(matches > 0, wanted != NULL);
                listed += matches > 0;
            }
        }
        assert_true(g_strv_length(lines) / 2 < listed / 2);
    }
}

static json_t *judged_case(const char *id, int inputs, int failures, int first_chunk) {
    json_t *findings = json_array();
    if (failures) {
        json_array_append_new(findings, json_pack("{s:s, s:i, s:f, s:s, s:{s:i}}", "rule", "ulp-budget",
                                                  "count", failures, "largest_error", 17.0, "witness",
                                                  "at 2 3", "place", "chunk", first_chunk));
    }
    return json_pack("{s:s, s:s, s:i, s:i, s:o}", "id", id, "status", failures ? "fail" : "pass", "inputs",
                     inputs, "failures", failures, "findings", findings);
}

// Of the width's buffer, nested and literal forms, the report has the first two.
static void check_written(int failures, int first_chunk, const char *wanted) {
    g_autoptr(json_t) report =
        json_pack("{s:{s:[s]}, s:[o, o, o]}", "run", "patterns", "pow.float.strict.v1|v2", "cases",
                  judged_case("pow.float.strict.buffer.v1", 1 << 20, failures, first_chunk),
                  judged_case("pow.float.strict.buffer.v2", 1 << 20, 0, 0),
                  judged_case("pow.float.strict.nested.v1", 1 << 15, 0, 0));
    g_autoptr(GPtrArray) no_files = g_ptr_array_new();
    Expectations *none = expectations_load(no_files);
    g_autofree char *text = expectations_text(report, none);
    expectations_free(none);
    const char *first = "\n\npow.float.strict.buffer.v1,Fail,ulp-budget up to 24,at 2 3\n";
    assert_contains(text, first);
    assert_string_equal(strstr(text, first) + strlen(first), wanted);
}

TEST(only_cases_too_thinly_tested_to_show_their_kins_fault_may_fail) {
    check_written(10, 1, "pow.float.strict.literal|nested.v1,MayFail,ulp-budget up to 24\n");
    check_written(9999, 1, "pow.float.strict.literal.v1,MayFail,ulp-budget up to 24\n");
    check_written(10, 0, "pow.float.strict.literal.v1,MayFail,ulp-budget up to 24\n");
}

static Plan *plan_of_pow(Selection *selection, SharedFile shared, uint32_t shard, uint32_t shards) {
    selection->shard = shard;
    selection->shard_count = shards;
    return plan_new(selection, shared);
}

TEST(shards_own_each_chunk_once_and_progress_weighs_chunks_by_size) {
    const SharedFile shared = shared_file_new();
    shared.shared->settings.device.capabilities =
        (Capabilities){.reals = {[TYPE_FLOAT] = {true}}, .max_allocation = 1 << 30};
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    g_ptr_array_add(patterns, (char *)"pow.float.strict.buffer");
    Selection selection = {patterns, none, LEVEL_STANDARD, .ranges = none};
    Plan *whole = plan_of_pow(&selection, shared, 1, 1);
    PlannedGroup *planned = whole->groups->pdata[0];
    // The launch shapes come last, in many small chunks.
    const uint64_t shapes = 12;
    planned->next = planned->ordinals - shapes;
    assert_true(plan_share_done(whole) >
                0.5 + 0.5 * (double)planned->next / (double)planned->ordinals - 0.02);
    planned->next = (planned->ordinals - shapes) / 2;
    assert_in_range(100 * plan_share_done(whole), 45, 55);
    g_autofree uint8_t *owners = g_malloc0(planned->ordinals);
    for (uint32_t shard = 1; shard <= 7; shard++) {
        Plan *part = plan_of_pow(&selection, shared, shard, 7);
        const PlannedGroup *own = part->groups->pdata[0];
        uint64_t owned = 0;
        for (uint64_t ordinal = 0; ordinal < own->ordinals; ordinal++) {
            owners[ordinal] += plan_owns(part, own, ordinal);
            owned += plan_owns(part, own, ordinal);
        }
        assert_int_equal(own->cases[V3]->own_chunks, owned);
        assert_in_range(owned, (own->ordinals - shapes) / 7 - 1, own->ordinals / 7 + shapes + 1);
        plan_free(part);
    }
    for (uint64_t ordinal = 0; ordinal < planned->ordinals; ordinal++) {
        assert_int_equal(owners[ordinal], 1);
    }
    plan_free(whole);
}

TEST(every_text_of_a_value_reads_back) {
    for (Type type = TYPE_HALF; type < TYPE_COUNT; type++) {
        const Format format = type_format(type);
        for (uint64_t i = 0; i < 2000; i++) {
            const Value value = {type, (scramble(i) >> (i % 4 ? 0 : i % 61)) & all_bits(format)};
            const bool is_nan = is_real(format) && isnan(decode_real(format, value.bits));
            const ValueText texts[] = {value_exact_text(value), value_bits_text(value),
                                       value_decimal_text(value)};
            for (size_t k = 0; k < G_N_ELEMENTS(texts) - is_nan; k++) {
                uint64_t bits = 0;
                assert_null(value_parse(texts[k].text, type, &bits));
                assert_int_equal(bits, value.bits);
            }
        }
    }
}

// Each is just past a tie of its type, and on that tie as a double.
TEST(a_decimal_is_rounded_once) {
    uint64_t bits = 0;
    assert_null(value_parse("1.0000000596046447753906250000001", TYPE_FLOAT, &bits));
    assert_int_equal(bits, 0x3f800001);
    assert_null(value_parse("1.00048828125000000000000001", TYPE_HALF, &bits));
    assert_int_equal(bits, 0x3c01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ceiling_has_headroom_but_catches_a_doubling),
        cmocka_unit_test(a_cover_gives_each_case_its_own_text_in_few_lines),
        cmocka_unit_test(only_cases_too_thinly_tested_to_show_their_kins_fault_may_fail),
        cmocka_unit_test(shards_own_each_chunk_once_and_progress_weighs_chunks_by_size),
        cmocka_unit_test(every_text_of_a_value_reads_back),
        cmocka_unit_test(a_decimal_is_rounded_once)};
    return cmocka_run_group_tests(tests, load_catalog, NULL);
}
