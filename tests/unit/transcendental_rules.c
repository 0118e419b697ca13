// Holds the rows of the transcendental functions, through the judge, to the spec's text and to well-known
// values.
#include "reference/judge.h"
#include "test_math/suite.h"
#include "tests/support/testing.h"

#include <glib.h>

#define INF DOUBLE_INFINITY
#define NO_VALUE DOUBLE_NAN

typedef struct {
    const char *functions; // Blank-separated. Their half_ forms are tried too.
    double x, result;
    double y;      // The second argument.
    double stored; // The second output.
} Call;

static const Function *row_named(const char *prefix, const char *name) {
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    for (const Function *const *table = math_suite; *table; table++) {
        for (const Function *row = *table; row->name; row++) {
            if (g_str_equal(row->name, whole)) {
                return row;
            }
        }
    }
    return NULL;
}

static uint64_t pattern_of(Format format, double value) {
    return is_real(format) ? encode_real(format, value) : (uint64_t)(int64_t)value & all_bits(format);
}

typedef struct {
    const Function *row;
    Subject subject;
    Call call;
} Trial;

// The budget is so wide that only an edge case can fail a near miss.
static Trial trial_of(const Function *row, Type type, Call call) {
    assert_non_null(row);
    Trial trial = {row, subject_of(row->result, row->stored, type), call};
    trial.subject.rules.bound = (Bound){16, 0, isinf(row->budget.f32) ? UNBOUNDED : BINDING};
    return trial;
}

// Judges the call's results with `flip` xored into the first. The screen may be unsure, but not of another
// mind.
static Verdict expect(const Trial *trial, uint64_t flip, Outcome outcome) {
    const Subject *subject = &trial->subject;
    const Call call = trial->call;
    const Arguments in = {{pattern_of(subject->format, call.x),
                           subject->arity > 1 ? pattern_of(subject->argument_formats[1], call.y) : 0}};
    const uint64_t got[MAX_OUTPUTS] = {
        pattern_of(subject->format, call.result) ^ flip,
        subject->output_count > 1 ? pattern_of(subject->output_formats[1], call.stored) : 0};
    const Truths exact = subject_truths(subject, BY_REFERENCE, in);
    const Truths screened = subject_truths(subject, BY_SCREEN, in);
    const Verdict verdict = judge(subject, in, &exact, got);
    const Outcome quick = judge(subject, in, &screened, got).outcome;
    if (verdict.outcome != outcome || (quick != outcome && quick != JUDGED_UNSURE)) {
        fail_msg("%s.%s(%a, %a) = %a: outcome %d, by the screen %d, not %d", trial->row->name,
                 type_name(subject->type), call.x, call.y, decode_real(subject->format, got[0]),
                 verdict.outcome, quick, outcome);
    }
    return verdict;
}

static void in_every_type(const Call *calls, size_t count, void (*check)(const Trial *trial)) {
    for (const Call *call = calls; call < calls + count; call++) {
        g_auto(GStrv) names = g_strsplit(call->functions, " ", -1);
        for (char **name = names; *name; name++) {
            for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
                const Trial trial = trial_of(row_named("", *name), type, *call);
                check(&trial);
            }
            if (row_named("half_", *name)) {
                const Trial trial = trial_of(row_named("half_", *name), TYPE_FLOAT, *call);
                check(&trial);
            }
        }
    }
}

// Neither the neighbour nor the opposite will do, and no number for a NaN.
static void check_only_result(const Trial *trial) {
    const Format format = trial->subject.format;
    const double result = trial->call.result;
    assert_int_equal(expect(trial, 0, JUDGED_PASS).observation, OBSERVED_NOTHING);
    expect(trial,
           isnan(result)   ? quiet_nan_bits(format)
           : isinf(result) ? infinity_bits(format) ^ (infinity_bits(format) - 1)
                           : 1,
           JUDGED_FAIL);
    expect(trial, sign_bit(format), isnan(result) ? JUDGED_PASS : JUDGED_FAIL);
}

static void check_both_signs(const Trial *trial) {
    Trial mirrored = *trial;
    mirrored.call.x = -trial->call.x;
    mirrored.call.result = -trial->call.result;
    check_only_result(trial);
    check_only_result(&mirrored);
}

// C99 F.9 and OpenCL C, Additional Requirements Beyond C99 TC2: the rows that they write with a plus-minus
// sign.
TEST(prescribed_results_keep_the_sign_of_the_argument) {
    static const Call calls[] = {
        {"asin asinpi atan atanpi sin tan sinpi tanpi asinh sinh cbrt atanh tanh erf expm1 log1p", 0, 0},
        {"sincos", 0, 0, .stored = 1},
        {"acos acospi asin asinpi cos sin tan cospi sinpi tanpi atanh", INF, NO_VALUE},
        {"sincos", INF, NO_VALUE, .stored = NO_VALUE},
        {"acos acospi asin asinpi atanh", 1.5, NO_VALUE},
        {"asinh sinh cbrt", INF, INF},
        {"tanh erf", INF, 1},
        {"atanpi", INF, 0.5},
        {"atanh", 1, INF},
        {"tgamma rsqrt", 0, INF},
        {"sinpi", 1, 0},
        {"sinpi tanpi", 2, 0},
        {"sinpi tanpi", 60000, 0},
        {"tanpi", 1, -0.0},
        {"tanpi", 2047, -0.0},
        {"tanpi", 0.5, INF},
        {"tanpi", 1.5, -INF},
        {"tanpi", 1022.5, INF},
        {"atan2 atan2pi", 0, 0, 0},
        {"atan2 atan2pi", 0, 0, 3},
        {"atan2 atan2pi", 3, 0, INF},
        {"atan2pi", 0, 1, -0.0},
        {"atan2pi", 0, 1, -3},
        {"atan2pi", 3, 1, -INF},
        {"atan2pi", 3, 0.5, 0},
        {"atan2pi", 3, 0.5, -0.0},
        {"atan2pi", INF, 0.5, -3},
        {"atan2pi", INF, 0.75, -INF},
        {"atan2pi", INF, 0.25, INF},
        {"rootn", 0, 0, 3},
        {"rootn", 0, INF, -3},
        {"rootn", 0, 0, INT32_MAX},
        {"rootn", INF, INF, 3},
        {"rootn", 8, NO_VALUE, 0},
        {"rootn", 0, NO_VALUE, 0}};
    in_every_type(calls, G_N_ELEMENTS(calls), check_both_signs);
}

TEST(the_other_prescribed_results_are_required) {
    static const Call calls[] = {
        {"cos cospi cosh exp exp2", 0, 1},
        {"cos cospi cosh exp exp2", -0.0, 1},
        {"acos acospi acosh log log2 log10 lgamma", 1, 0},
        {"lgamma", 2, 0},
        {"cospi", 0.5, 0},
        {"cospi", -0.5, 0},
        {"cospi", 1.5, 0},
        {"cospi", -1023.5, 0},
        {"acosh cosh exp exp2 exp10 expm1 log log2 log10 log1p lgamma tgamma", INF, INF},
        {"cosh lgamma", -INF, INF},
        {"exp exp2 exp10", -INF, 0},
        {"exp10", 0, 1},
        {"exp10", -0.0, 1},
        {"expm1", -INF, -1},
        {"erfc", INF, 0},
        {"erfc", -INF, 2},
        {"log log2 log10", 0, -INF},
        {"log log2 log10", -0.0, -INF},
        {"log1p", -1, -INF},
        {"acosh log log2 log10 log1p rsqrt tgamma", -2, NO_VALUE},
        {"acosh log log2 log10 log1p rsqrt tgamma", -INF, NO_VALUE},
        {"acosh", 0.5, NO_VALUE},
        {"lgamma lgamma_r", 0, INF},
        {"lgamma lgamma_r", -0.0, INF},
        {"lgamma lgamma_r", -3, INF},
        {"lgamma_r", 2, 0, .stored = 1},
        {"rootn", -0.0, 0, 2},
        {"rootn", -0.0, INF, -2},
        {"rootn", -0.0, INF, INT32_MIN},
        {"rootn", -4, NO_VALUE, 2},
        {"rootn", -INF, NO_VALUE, -2},
        {"hypot", -3, 3, -0.0},
        {"hypot", 0, 3, -3},
        {"hypot", -0.0, 0, -0.0},
        {"hypot", -INF, INF, NO_VALUE},
        {"hypot", NO_VALUE, INF, -INF},
        {"hypot atan2 atan2pi", NO_VALUE, NO_VALUE, 0},
        {"atan2 atan2pi", INF, NO_VALUE, NO_VALUE}};
    in_every_type(calls, G_N_ELEMENTS(calls), check_only_result);
}

static void check_budget_applies(const Trial *trial) {
    assert_true(expect(trial, 0, JUDGED_PASS).most_error <= 0.5);
    assert_true(expect(trial, 1, JUDGED_PASS).least_error >= 0.5);
    expect(trial, 64, trial->subject.rules.bound.force == BINDING ? JUDGED_FAIL : JUDGED_PASS);
}

// Among them are the round results that no clause lists.
TEST(known_values_have_the_budget) {
    static const Call calls[] = {{"erfc", 0, 1},
                                 {"sinpi", 0.5, 1},
                                 {"cospi", 1, -1},
                                 {"tanpi", 0.25, 1},
                                 {"acospi", -1, 1},
                                 {"asinpi", 1, 0.5},
                                 {"atanpi", 1, 0.25},
                                 {"atan2pi", 2, 0.75, -2},
                                 {"acos", -1, M_PI},
                                 {"asin", 1, M_PI_2},
                                 {"atan", INF, M_PI_2},
                                 {"atan2", -0.0, -M_PI, -1},
                                 {"atan2", INF, M_PI_4, INF},
                                 {"exp", 1, M_E},
                                 {"exp2", 0.5, M_SQRT2},
                                 {"exp10", 3, 1000},
                                 {"expm1", 1, 1.71828182845904523536},
                                 {"log", 10, M_LN10},
                                 {"log2", 8, 3},
                                 {"log10", 2, 0.30102999566398119521},
                                 {"log1p", 1, M_LN2},
                                 {"sinh", 1, 1.17520119364380145688},
                                 {"cosh", 1, 1.54308063481524377848},
                                 {"tanh", 1, 0.76159415595576488812},
                                 {"asinh", 0.75, M_LN2},
                                 {"acosh", 1.25, M_LN2},
                                 {"atanh", 0.5, 0.54930614433405484570},
                                 {"sin", 1, 0.84147098480789650665},
                                 {"cos", 1, 0.54030230586813971740},
                                 {"tan", 1, 1.55740772465490223051},
                                 {"sincos", 1, 0.84147098480789650665, .stored = 0.54030230586813971740},
                                 {"cbrt", -27, -3},
                                 {"rootn", -243, -1.0 / 3, -5},
                                 {"rootn", 7, 7, 1},
                                 {"rsqrt", 2, M_SQRT1_2},
                                 {"hypot", 3, 5, -4},
                                 {"erf", 1, 0.84270079294971486934},
                                 {"erfc", 2, 0.00467773498104726584},
                                 {"tgamma", 5, 24},
                                 {"tgamma", -0.5, -3.54490770181103205460},
                                 {"lgamma lgamma_r", 3, M_LN2, .stored = 1},
                                 {"lgamma_r", -0.5, 1.26551212348464539649, .stored = -1}};
    in_every_type(calls, G_N_ELEMENTS(calls), check_budget_applies);
}

typedef struct {
    Call call;
    Outcome outcome;
    bool embedded;
} Ruling;

static void check_rulings(const Ruling *rulings, size_t count, bool relaxed) {
    for (const Ruling *ruling = rulings; ruling < rulings + count; ruling++) {
        g_auto(GStrv) names = g_strsplit(ruling->call.functions, " ", -1);
        for (char **name = names; *name; name++) {
            Trial trial = trial_of(row_named("", *name), TYPE_FLOAT, ruling->call);
            if (relaxed) {
                trial.subject.rules = (Rules){.bound_at = trial.row->relaxed.at,
                                              .formula = trial.row->relaxed.formula,
                                              .ceiling = INF,
                                              .embedded = ruling->embedded,
                                              .may_flush = true,
                                              .finite_only = true,
                                              .zeros_unsigned = true};
            }
            expect(&trial, 0, ruling->outcome);
        }
    }
}

TEST(domains_and_second_outputs) {
    static const Ruling rulings[] = {{{"half_sin half_cos half_tan", -0x1p16, 5}, JUDGED_FAIL},
                                     {{"half_sin half_cos half_tan", 0x1.000002p16, 5}, JUDGED_UNDEFINED},
                                     {{"sin", 0x1p127, 0.62338551295587020}, JUDGED_PASS},
                                     {{"sincos", 0, 0, .stored = 0x1.fffffep-1}, JUDGED_FAIL},
                                     {{"lgamma_r", -3, INF, .stored = 1}, JUDGED_FAIL},
                                     {{"lgamma_r", -0.0, INF, .stored = -1}, JUDGED_FAIL},
                                     {{"lgamma_r", -0.5, 1.2655121, .stored = 1}, JUDGED_FAIL},
                                     {{"lgamma_r", -1.5, 0.8600470, .stored = 1}, JUDGED_PASS},
                                     {{"lgamma_r", -INF, INF, .stored = -1}, JUDGED_PASS},
                                     {{"lgamma_r", NO_VALUE, NO_VALUE, .stored = 1}, JUDGED_PASS},
                                     {{"rootn", INF, -0.0, -2}, JUDGED_PASS},
                                     {{"rootn rsqrt", INF, 0x1p-149, -2}, JUDGED_FAIL}};
    check_rulings(rulings, G_N_ELEMENTS(rulings), false);
}

// OpenCL C, ULP Values for Single Precision Built-in Math Functions with Unsafe Math Optimizations. Most come
// in twos: the last result that is allowed, and the first that is not.
TEST(relaxed_bounds_and_domains) {
    static const Ruling rulings[] = {{{"sin sinpi", 0, 0x1p-11}, JUDGED_PASS},
                                     {{"sin sinpi", 0, 0x1.000002p-11}, JUDGED_FAIL},
                                     {{"cos cospi", 0, 1 - 0x1p-11}, JUDGED_PASS},
                                     {{"cos cospi", 0, 1 - 0x1p-11 - 0x1p-24}, JUDGED_FAIL},
                                     {{"sincos", 0, 0, .stored = 1 + 0x1p-11}, JUDGED_PASS},
                                     {{"sincos", 0, 0, .stored = 1 + 0x1p-10}, JUDGED_FAIL},
                                     {{"sin cos sincos", -0x1.921fb4p+1, 5}, JUDGED_FAIL},
                                     {{"sin cos sincos", -0x1.921fb6p+1, 5}, JUDGED_UNDEFINED},
                                     {{"sinpi cospi", -1, 5}, JUDGED_FAIL},
                                     {{"sinpi cospi tanpi", -0x1.000002p0, 5}, JUDGED_UNDEFINED},
                                     {{"log log2 log10", 1, -0x1p-21}, JUDGED_PASS},
                                     {{"log log2 log10", 1, -0x1.000002p-21}, JUDGED_FAIL},
                                     {{"log2", 2, 1 - 0x1p-21}, JUDGED_PASS},
                                     {{"log2", 2, 1 - 0x1p-21 - 0x1p-24}, JUDGED_FAIL},
                                     {{"log2", 8, 3 + 0x3p-22}, JUDGED_PASS},
                                     {{"log2", 8, 3 + 0x4p-22}, JUDGED_FAIL},
                                     {{"log2", 8, 3 + 0x4p-22}, JUDGED_PASS, true},
                                     {{"log2", 8, 3 + 0x5p-22}, JUDGED_FAIL, true},
                                     {{"exp exp2", 0, 1 - 0x3p-24}, JUDGED_PASS},
                                     {{"exp exp2", 0, 1 - 0x4p-24}, JUDGED_FAIL},
                                     {{"exp2", -10, (1 - 0x17p-24) / 1024}, JUDGED_PASS},
                                     {{"exp2", -10, (1 - 0x18p-24) / 1024}, JUDGED_FAIL},
                                     {{"exp2", -10, (1 - 0x18p-24) / 1024}, JUDGED_PASS, true},
                                     {{"exp2", -10, (1 - 0x19p-24) / 1024}, JUDGED_FAIL, true},
                                     {{"asin", 1, M_PI_2 + 4095 * 0x1p-23}, JUDGED_PASS},
                                     {{"asin", 1, M_PI_2 + 4097 * 0x1p-23}, JUDGED_FAIL},
                                     {{"acos", 0, M_PI_2 + 4097 * 0x1p-23}, JUDGED_FAIL},
                                     {{"atan", 1, M_PI_4 + 4097 * 0x1p-24}, JUDGED_FAIL},
                                     {{"tanh", 100, NO_VALUE}, JUDGED_PASS},
                                     {{"atan2", 0, NO_VALUE, 0}, JUDGED_PASS},
                                     {{"sinh cosh", 88, -1}, JUDGED_FAIL},
                                     {{"sinh cosh", 88.5, -1}, JUDGED_UNDEFINED},
                                     {{"atanh", 1, 5}, JUDGED_UNDEFINED},
                                     {{"rootn", 0, 5, -1}, JUDGED_UNDEFINED},
                                     {{"rootn", -8, 5, 3}, JUDGED_FAIL}};
    check_rulings(rulings, G_N_ELEMENTS(rulings), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(prescribed_results_keep_the_sign_of_the_argument),
                                       cmocka_unit_test(the_other_prescribed_results_are_required),
                                       cmocka_unit_test(known_values_have_the_budget),
                                       cmocka_unit_test(domains_and_second_outputs),
                                       cmocka_unit_test(relaxed_bounds_and_domains)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
