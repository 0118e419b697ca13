// The corpus in tests/faults/, through --impl at level quick and under two seeds, and a third with the
// device screen. A comment before each function of the corpus names the one case that it is run in, and what
// must come of that:
//     // FAILS case rule: what is wrong      The rule is among those broken.
//     // HALTS case status: ...              Such as build_error.
//     // SHOWS case ulps: ...                The spec sets no bound, and max_ulp is at least that.
//     // PASSES case: why that is legal
// A fault in the code round a call is planted by the test ICD, in every program of that file's run:
//     // REPLACES text WITH text
// A file that says "// NEEDS groups" runs on the driver of use_group_driver.
// An argument picks one file. With MENDED set in the environment, no fault is planted and nothing may fail:
// run that after adding a function, to see that it fails for its fault alone.
#include "tests/support/icd.h"

enum { SEEDS = 2 };

static bool is_mended(void) {
    return g_getenv("MENDED") != NULL;
}

typedef struct {
    char *verb, *id, *detail, *story;
} Claim;

static void clear_claim(void *data) {
    Claim *claim = data;
    g_free(claim->verb);
    g_free(claim->id);
    g_free(claim->detail);
    g_free(claim->story);
}

static char *corpus_text(const char *name) {
    g_autofree char *path = g_build_filename(SOURCE_DIR, "tests", "faults", name, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static GMatchInfo *first_match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

static GArray *claims_of(const char *text) {
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_array_set_clear_func(claims, clear_claim);
    g_autoptr(GMatchInfo) match =
        first_match("^// (FAILS|HALTS|SHOWS|PASSES) ([\\w.]+) ?(\\S*): (.*)$", text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const Claim claim = {g_match_info_fetch(match, 1), g_match_info_fetch(match, 2),
                             g_match_info_fetch(match, 3), g_match_info_fetch(match, 4)};
        g_array_append_val(claims, claim);
    }
    // A mistyped comment must not leave a function untried.
    uint32_t functions = 0;
    g_autoptr(GMatchInfo) definition = first_match("^\\w.* impl_\\w+\\(", text);
    for (; g_match_info_matches(definition); g_match_info_next(definition, NULL)) {
        functions++;
    }
    assert_int_equal(claims->len, functions);
    return claims;
}

static bool needs_groups(const char *text) {
    return strstr(text, "// NEEDS groups") != NULL;
}

static void choose_driver(const char *text) {
    if (needs_groups(text)) {
        use_group_driver();
        return;
    }
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = first_match("^// REPLACES (.*) WITH (.*)$", text);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *suffix =
            settings->len ? g_strdup_printf("_%u", settings->len / 2 + 1) : g_strdup("");
        g_autofree char *old = g_match_info_fetch(match, 1);
        g_autofree char *new = g_match_info_fetch(match, 2);
        g_ptr_array_add(settings, g_strdup_printf("REPLACE%s=%s", suffix, old));
        g_ptr_array_add(settings, g_strdup_printf("WITH%s=%s", suffix, new));
    }
    if (settings->len == 0 || is_mended()) {
        use_real_driver();
        return;
    }
    g_ptr_array_add(settings, NULL);
    use_test_icd((const char *const *)settings->pdata);
}

static bool holds(const Claim *claim, const json_t *item) {
    if (g_str_equal(claim->verb, "HALTS")) {
        return text_is(item, "status", claim->detail);
    }
    if (g_str_equal(claim->verb, "SHOWS")) {
        const bool shown = number_of(item, "max_ulp") >= g_ascii_strtod(claim->detail, NULL);
        return text_is(item, "status", "measured") && shown != is_mended();
    }
    if (g_str_equal(claim->verb, "PASSES") || is_mended()) {
        return text_is(item, "status", "pass");
    }
    bool broken = false;
    size_t i = 0;
    const json_t *finding = NULL;
    json_array_foreach (json_object_get(item, "findings"), i, finding) {
        broken |= text_is(finding, "rule", claim->detail);
    }
    return broken && text_is(item, "status", "fail");
}

// Wraps the function so that its first lane is also far off for one input in 256, and for the value 3.
static void add_second_fault(const GMatchInfo *match, GString *source) {
    enum { BEFORE = 1, RESULT, RESULT_LANES, NAME, PARAMETERS, FIRST_TYPE, FIRST_LANES, FIRST };
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autoptr(GRegex) parameter = g_regex_new("[^,]*?(\\w+)(\\[\\d\\])?(,|$)", 0, 0, NULL);
    g_autofree char *names = g_regex_replace(parameter, parts[PARAMETERS], -1, 0, "\\1\\3", 0, NULL);
    if (g_str_equal(parts[RESULT], "void")) { // A store, whose value is spoilt first.
        g_string_append_printf(
            source,
            "void impl_%s(%s) {\n    uchar *bytes = (uchar *)&%s;\n"
            "    bytes[sizeof(%s) - 1] ^= bytes[0] == 0x5a ? 0x20 : 0;\n    first_%s(%s);\n}\n",
            parts[NAME], parts[PARAMETERS], parts[FIRST], parts[FIRST_TYPE], parts[NAME], names);
        return;
    }
    g_string_append_printf(
        source,
        "%s%s%s impl_%s(%s) {\n    const %s%s given = %s%s;\n    %s%s r = first_%s(%s);\n"
        "    const bool also = *(const uchar *)&given %% 64 == 26 || *(const %s *)&given == 3;\n"
        "    ((uchar *)&r)[sizeof(%s) - 1] ^= also ? 0x20 : 0;\n    return r;\n}\n",
        parts[BEFORE], parts[RESULT], parts[RESULT_LANES], parts[NAME], parts[PARAMETERS], parts[FIRST_TYPE],
        parts[FIRST_LANES], parts[FIRST], g_str_has_suffix(parts[FIRST], "[") ? "0]" : "", parts[RESULT],
        parts[RESULT_LANES], parts[NAME], names, parts[FIRST_TYPE], parts[RESULT]);
}

static char *with_second_faults(const char *source) {
    GString *text = g_string_new(source);
    g_string_replace(text, "impl_", "first_", 0);
    g_autoptr(GMatchInfo) match = first_match(
        "^(\\w.* )?([a-z]+)(\\d*) impl_(\\w+)\\(((?:global const )?([a-z_]+)(\\d*) (\\*?\\w+\\[?)[^)]*)\\)",
        source);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        add_second_fault(match, text);
    }
    return g_string_free(text, FALSE);
}

// Some of a file's claims, which are run together.
typedef struct {
    GPtrArray *claims;
    const char *inputs;       // An option, or "" for those of quick.
    const char *expectations; // The file that the first seed records.
} Round;

// Free it.
static char *patterns_of(const GPtrArray *claims) {
    GString *patterns = g_string_new(NULL);
    for (uint32_t i = 0; i < claims->len; i++) {
        g_string_append_printf(patterns, " %s", ((const Claim *)claims->pdata[i])->id);
    }
    return g_string_free(patterns, FALSE);
}

static bool is_red(const Claim *claim) {
    return g_str_equal(claim->verb, "HALTS") || (g_str_equal(claim->verb, "FAILS") && !is_mended());
}

// Moves the claims that do not hold from the round to `unmet`.
static void run_round(Round round, int seed, GPtrArray *unmet) {
    if (round.claims->len == 0) {
        return;
    }
    g_autofree char *patterns = patterns_of(round.claims);
    g_autofree char *recording =
        seed == 1 ? g_strconcat("--write-expect=", round.expectations, NULL) : g_strdup("");
    g_auto(Ran) ran = run_ulpgate("--impl=impl.cl --seed=%d --screen=%s %s %s%s", seed,
                                  seed > SEEDS ? "device" : "host", round.inputs, recording, patterns);
    bool has_red = false;
    for (uint32_t i = round.claims->len; i-- > 0;) {
        const Claim *claim = round.claims->pdata[i];
        if (holds(claim, case_of(&ran, claim->id))) {
            has_red |= is_red(claim);
        } else {
            g_ptr_array_add(unmet, g_ptr_array_steal_index(round.claims, i));
        }
    }
    if (has_red || unmet->len == 0) {
        check_exit(&ran, has_red);
    }
}

// The first inputs of each kind are among quick's, so what they show, quick shows too. Most faults need no
// more.
static void try_seed(const GArray *claims, int seed, Round few, Round all) {
    g_ptr_array_set_size(few.claims, 0);
    g_ptr_array_set_size(all.claims, 0);
    for (uint32_t i = 0; i < claims->len; i++) {
        Claim *claim = &g_array_index(claims, Claim, i);
        const bool must_pass = g_str_equal(claim->verb, "PASSES") || is_mended();
        g_ptr_array_add(must_pass ? all.claims : few.claims, claim);
    }
    // Most inputs are the same under every seed, and functions that pass need not see them again.
    if (seed > 1 && few.claims->len == 0) {
        all.inputs = "--inputs=100000";
    }
    g_autoptr(GPtrArray) unmet = g_ptr_array_new();
    run_round(few, seed, all.claims);
    run_round(all, seed, unmet);
    for (uint32_t i = 0; i < unmet->len; i++) {
        const Claim *claim = unmet->pdata[i];
        print_error("seed %d: not so that %s %s %s: %s\n", seed, claim->verb, claim->id, claim->detail,
                    claim->story);
    }
    assert_int_equal(unmet->len, 0);
}

// The recorded faults are green, and none hides a second one in its function.
static void try_as_known_faults(const char *source, Round round) {
    for (uint32_t i = round.claims->len; i-- > 0;) {
        if (!is_red(round.claims->pdata[i])) {
            g_ptr_array_remove_index(round.claims, i);
        }
    }
    if (round.claims->len == 0) {
        return;
    }
    g_autofree char *patterns = patterns_of(round.claims);
    write_scratch_file("impl.cl", source);
    g_auto(Ran) same =
        run_ulpgate("--impl=impl.cl --expect=%s --seed=1 %s%s", round.expectations, round.inputs, patterns);
    check_exit(&same, 0);
    g_autofree char *twice = with_second_faults(source);
    write_scratch_file("impl.cl", twice);
    g_auto(Ran) worse =
        run_ulpgate("--impl=impl.cl --expect=%s --seed=1 %s%s", round.expectations, round.inputs, patterns);
    for (uint32_t i = 0; i < round.claims->len; i++) {
        const Claim *claim = round.claims->pdata[i];
        // The second fault may turn a wrong result into a permitted one. Fewer failures are red too.
        if (g_str_equal(claim->verb, "FAILS") && !text_is(case_of(&worse, claim->id), "status", "xpass")) {
            check_status(&worse, claim->id, "fail");
        }
    }
}

static void try_file(void **state) {
    // A test that is skipped does not return to free the text.
    static char *text;
    g_free(text);
    text = corpus_text(*state);
    choose_driver(text);
    g_autofree char *bases = corpus_text("bases.cl");
    g_autofree char *source = g_strconcat(
        bases, is_mended() ? "#undef WRONG_WHERE\n#define WRONG_WHERE(c, wrong, right) (right)\n" : "", text,
        NULL);
    g_autoptr(GArray) claims = claims_of(text);
    write_scratch_file("impl.cl", source);
    g_autoptr(GPtrArray) easy = g_ptr_array_new(), hard = g_ptr_array_new();
    g_autofree char *of_easy = g_strconcat(*state, ".few.txt", NULL);
    g_autofree char *of_hard = g_strconcat(*state, ".all.txt", NULL);
    const Round few = {easy, "--inputs=8192", of_easy}, all = {hard, "", of_hard};
    // The device screen serves the power family. The first seed goes last, and leaves its rounds as it
    // recorded them.
    const int seeds = is_mended() ? 1 : SEEDS + (strstr(text, " impl_pow") != NULL);
    for (int seed = seeds; seed >= 1; seed--) {
        try_seed(claims, seed, few, all);
    }
    // with_second_faults needs an argument, which some functions of groups lack.
    if (!is_mended() && !needs_groups(text)) {
        try_as_known_faults(source, few);
        try_as_known_faults(source, all);
    }
}

#define CORPUS_FILE(name) \
    { name, try_file, .initial_state = (void *)(name) }

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CORPUS_FILE("power.cl"),          CORPUS_FILE("exact.cl"),   CORPUS_FILE("compiler.cl"),
        CORPUS_FILE("transcendental.cl"), CORPUS_FILE("integer.cl"), CORPUS_FILE("arithmetic.cl"),
        CORPUS_FILE("latitude.cl"),       CORPUS_FILE("legal.cl"),   CORPUS_FILE("formulas.cl"),
        CORPUS_FILE("conversions.cl"),    CORPUS_FILE("thin.cl"),    CORPUS_FILE("operators.cl"),
        CORPUS_FILE("vectors.cl"),        CORPUS_FILE("groups.cl"),  CORPUS_FILE("tables.cl")};
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
