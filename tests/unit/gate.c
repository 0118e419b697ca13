// The parts of expectations, plans and values that need no driver.
#include "common/engines/elementwise/elementwise.h"
#include "common/plan/plan.h"
#include "common/text/value_text.h"
#include "common/verdict/drafts.h"
#include "test_math/suite.h"
#include "tests/support/command.h"

static int load_catalog(void **state) {
    (void)state;
    static const Function *const *const suites[] = {math_suite, NULL};
    catalog_load(suites, &elementwise_engine);
    return 0;
}

TEST(a_ceiling_has_headroom_and_more_where_few_failures_were_seen) {
    for (int step = 0; step < 600; step++) {
        const double error = 0.6 * pow(1.0123, step);
        assert_true(error_ceiling(error, 1 << 20, 24) >= 2 * error);
        assert_true(error_ceiling(error, 1 << 20, 24) <= 3 * error);
        assert_true(error_ceiling(error, 1, 24) >= error_ceiling(error, 1 << 20, 24));
    }
    assert_true(error_ceiling(0, 1, 24) == 1);
    assert_true(error_ceiling(0x1p30, 1 << 20, 53) == 0x1p34);
    assert_true(isinf(error_ceiling(0x1p22, 1 << 20, 24)));
}

TEST(a_pattern_may_name_any_number_of_functions) {
    g_autoptr(GString) pattern = g_string_new("pow");
    for (uint32_t i = 1; i < catalog_size(); i++) {
        g_string_append_printf(pattern, "|%s", catalog_function(i)->name);
    }
    g_autoptr(GArray) named = cases_matching(g_string_append(pattern, ".float.v4")->str);
    g_autoptr(GArray) all = cases_matching("*.float.v4");
    assert_true(pattern->len > 500 && all->len > catalog_size());
    assert_int_equal(named->len, all->len);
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
        // Each segment is dealt out apart.
        const uint64_t segments = own->segments->len;
        assert_in_range(owned + segments, (own->ordinals - shapes) / 7,
                        own->ordinals / 7 + shapes + 2 * segments);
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
        cmocka_unit_test(a_ceiling_has_headroom_and_more_where_few_failures_were_seen),
        cmocka_unit_test(a_pattern_may_name_any_number_of_functions),
        cmocka_unit_test(shards_own_each_chunk_once_and_progress_weighs_chunks_by_size),
        cmocka_unit_test(every_text_of_a_value_reads_back), cmocka_unit_test(a_decimal_is_rounded_once)};
    return cmocka_run_group_tests(tests, load_catalog, NULL);
}
