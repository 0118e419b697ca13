// Conversions: every row against a naive statement of the spec, and the rules against worked values. An
// argument gives the number of aimed blocks for each function and type.
#include "common/check/scan.h"
#include "common/engines/elementwise/variant.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

#include <inttypes.h>

static uint64_t aimed_blocks = 1;

// What a function's name asks for.
typedef struct {
    bool is_cast, saturates;
    mpfr_rnd_t mode;
} Asked;

static Asked asked_by(const char *name, Format result) {
    return (Asked){g_str_has_prefix(name, "cast_"), strstr(name, "_sat") != NULL,
                   strstr(name, "_rtp")                                                 ? MPFR_RNDU
                   : strstr(name, "_rtn")                                               ? MPFR_RNDD
                   : strstr(name, "_rte") || (is_real(result) && !strstr(name, "_rtz")) ? MPFR_RNDN
                                                                                        : MPFR_RNDZ};
}

// MPFR's own rounding, in the format's precision and exponent range.
static uint64_t naive_real(mpfr_srcptr x, Format format, mpfr_rnd_t mode) {
    const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    mpfr_t rounded;
    mpfr_init2(rounded, format.precision);
    const int ternary = mpfr_set(rounded, x, mode);
    mpfr_set_emin(etiny_of(format) + 1);
    mpfr_set_emax(format.emax + 1);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, ternary, mode), mode);
    const uint64_t bits = encode_real(format, mpfr_get_d(rounded, MPFR_RNDN));
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    mpfr_clear(rounded);
    return bits;
}

// False where the result is the implementation's to define.
static bool naive_integer(mpfr_ptr x, bool from_real, Format format, Asked asked, uint64_t *bits) {
    MPFR_DECL_INIT(least, 64);
    MPFR_DECL_INIT(most, 64);
    mpfr_set_si_2exp(least, -format.is_signed, format.bits - 1, MPFR_RNDN);
    mpfr_set_uj(most, all_bits(format) >> format.is_signed, MPFR_RNDN);
    if (asked.is_cast) {
        mpfr_trunc(x, x);
    }
    const bool in_range = mpfr_greaterequal_p(x, least) && mpfr_lessequal_p(x, most);
    if (asked.saturates) {
        mpfr_set(x, mpfr_less_p(x, least) ? least : mpfr_greater_p(x, most) ? most : x, MPFR_RNDN);
    }
    *bits = all_bits(format) & (mpfr_nan_p(x)     ? 0
                                : mpfr_signbit(x) ? (uint64_t)mpfr_get_sj(x, asked.mode)
                                                  : mpfr_get_uj(x, asked.mode));
    return in_range || asked.saturates || (!from_real && !format.is_signed);
}

static bool naive_result(const Subject *subject, Asked asked, uint64_t argument, uint64_t *bits) {
    const Format source = subject->argument_formats[0], result = subject->output_formats[0];
    MPFR_DECL_INIT(x, 64);
    if (is_real(source)) {
        mpfr_set_d(x, decode_real(source, argument), MPFR_RNDN);
    } else if (source.is_signed) {
        mpfr_set_sj(x, decode_integer(source, argument), MPFR_RNDN);
    } else {
        mpfr_set_uj(x, argument, MPFR_RNDN);
    }
    *bits = is_real(result) ? naive_real(x, result, asked.mode) : argument;
    return is_real(result) || subject->outputs[0]->copies_bits ||
           naive_integer(x, is_real(source), result, asked, bits);
}

// The reference, the screen and the scan must each give the naive result, and the judge must pass no other.
static void check_block(Group group, const Subject *subject, ArgumentBlock *in, size_t lanes) {
    static TruthBlock truths;
    static ExpectedBlock expected;
    const Format format = subject->output_formats[0];
    const Asked asked = asked_by(catalog_function(group.function)->name, format);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        in->bits[0][lane] &= all_bits(subject->argument_formats[0]);
    }
    subject->outputs[0]->screen->block(subject, in, &truths);
    if (is_real(format)) {
        scan_nearest(format, subject->rules.rounding, &truths, &expected);
    }
    for (size_t lane = 0; lane < lanes; lane++) {
        const Arguments call = {{in->bits[0][lane]}};
        uint64_t want = 0;
        const bool defined = naive_result(subject, asked, call.bits[0], &want);
        const Truths exact = subject_truths(subject, BY_REFERENCE, call);
        const Truths screened = subject_truths(subject, BY_SCREEN, call);
        const uint64_t scanned =
            (is_real(format) ? expected.nearest : truths.integer)[lane] & all_bits(format);
        const uint64_t others[] = {want + 1, want - 1, want ^ sign_bit(format)};
        const uint64_t wrong = others[lane % 3] & all_bits(format);
        const bool both_nan = is_real(format) && is_nan_bits(format, want) && is_nan_bits(format, wrong);
        const Outcome right = judge_every_way(subject, call, &exact, &want).outcome;
        if (!defined
                ? right != JUDGED_UNDEFINED
                : right != JUDGED_PASS || scanned != want || !screen_encloses(subject, &screened, &exact) ||
                      (!both_nan && judge_every_way(subject, call, &exact, &wrong).outcome != JUDGED_FAIL)) {
            fail_msg("%s at bits %" PRIx64 " is %s %" PRIx64 "; the scan has %" PRIx64,
                     case_name(group, V1).text, call.bits[0], defined ? "due" : "undefined, not", want,
                     scanned);
        }
    }
}

static bool is_plain_conversion(Group group) {
    return (catalog_function(group.function)->traits & IS_CONVERSION) && group.mode == MODE_STRICT &&
           group.form == FORM_BUFFER;
}

TEST(every_conversion_is_as_the_spec_says) {
    static Stream stream;
    static ArgumentBlock block;
    const Settings *settings = made_up_settings();
    size_t forms = 0;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if (!is_plain_conversion(group)) {
            continue;
        }
        forms += g_str_has_prefix(catalog_function(group.function)->name, "convert_") &&
                 group_widths(group) == ALL_WIDTHS;
        const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
        for (uint64_t turn = 0; turn <= aimed_blocks; turn++) {
            job_stream(&(Job){group,
                              {.kind = turn ? INPUTS_AIMED : INPUTS_SPECIAL, .seed = 1},
                              .settings = settings},
                       &variant, &stream);
            stream_fill(&stream, turn, &block);
            check_block(group, &variant.subject, &block, turn ? BLOCK_LANES : stream_grid_size(&stream));
        }
    }
    assert_int_equal(forms, 1045);
}

typedef struct {
    const char *group, *call, *verdict;
} Worked;

static void check_worked(const Worked *rows, const Settings *settings) {
    for (const Worked *row = rows; row->group; row++) {
        const Subject subject = variant_of(group_named(row->group), PROGRAM_PLAIN, settings).subject;
        Arguments in = {{0}};
        uint64_t got[MAX_OUTPUTS] = {0};
        read_call(&subject, row->call, &in, got);
        const Truths exact = subject_truths(&subject, BY_REFERENCE, in);
        const char *verdict = verdict_name(judge_every_way(&subject, in, &exact, got));
        if (!g_str_equal(verdict, row->verdict)) {
            fail_msg("%s, %s: %s, not %s", row->group, row->call, verdict, row->verdict);
        }
    }
}

TEST(worked_values) {
    static const Worked rows[] = {{"convert_half.double", "0x1.0020000000001p0 = 0x3c01", "pass"},
                                  {"convert_half.double", "0x1.0020000000001p0 = 0x3c00", "correct-rounding"},
                                  {"convert_float.ulong", "1152921573326323713 = 0x1.000002p60", "pass"},
                                  {"convert_half.ushort", "65520 = inf", "pass"},
                                  {"convert_half_rtn.ushort", "65535 = 65504", "pass"},
                                  {"vstore_half_rtp.double", "1e-300 = 0x0001", "pass"},
                                  {"vstore_half_rtp.float", "-1e-30 = 0", "correct-rounding"},
                                  {"vstore_half_rtz.float", "inf = 65504", "correct-rounding"},
                                  {"vstore_half.float", "snan = inf", "nan"},
                                  {"convert_uint_sat.float", "nan = 0xffffffff", "exact"},
                                  {"convert_int.float", "0x1p31 = 0", "undefined"},
                                  {"convert_uchar.float", "-0.5 = 1", "undefined"},
                                  {"cast_uchar.float", "-0.5 = 1", "exact"},
                                  {"convert_char.int", "128 = 0", "undefined"},
                                  {"convert_uchar.int", "257 = 255", "exact"},
                                  {"as_float.uint", "0x7f800001 = 0x7fc00001", "exact"},
                                  // Each side flushes as its own type may.
                                  {"convert_int_rtp.float.strict", "0x1p-140 = 0", "exact"},
                                  {"convert_int_rtp.float.ftz", "0x1p-140 = 0", "pass"},
                                  {"convert_float.double.ftz", "0x1p-140 = -0", "pass"},
                                  {"convert_half.float.ftz", "0x1p-20 = 0", "correct-rounding"},
                                  {"convert_float.half.ftz", "0x1p-20 = 0", "correct-rounding"},
                                  {"vstore_half_rtp.float.ftz", "0x1p-140 = 0", "pass"},
                                  {"vstore_half.float.relaxed", "0x1p-20 = 0", "correct-rounding"},
                                  {"vload_half.float.relaxed", "0x1p-20 = 0", "correct-rounding"},
                                  {"as_uint.float.ftz", "0x1p-140 = 0", "exact"},
                                  {"convert_int_sat.float.relaxed", "nan = 1", "undefined"},
                                  {"convert_int_sat.float.relaxed", "1e20 = 1", "exact"},
                                  {"vstore_half_rtp.float.relaxed", "65505 = 0", "undefined"},
                                  {0}};
    check_worked(rows, made_up_settings());
}

TEST(before_opencl_3_1_a_saturated_nan_is_only_observed) {
    static const Worked rows[] = {{"convert_uint_sat.float", "nan = 0xffffffff", "saturated-nan"},
                                  {"convert_char_sat_rtp.half", "nan = -128", "saturated-nan"},
                                  {"convert_uint_sat.float", "nan = 0", "pass"},
                                  {"convert_uint_sat.float", "inf = 0", "exact"},
                                  {"convert_int_sat.uint", "0x7fc00000 = 0", "exact"},
                                  {0}};
    Settings *settings = made_up_settings();
    settings->device.capabilities.version = 300;
    check_worked(rows, settings);
    settings->route = VIA_SPIRV;
    check_worked((const Worked[]){{"convert_uint_sat.float", "nan = 1", "exact"}, {0}}, settings);
    settings->route = VIA_SOURCE;
}

TEST(on_devices_that_flush_or_round_toward_zero) {
    static const Worked of_weak_half[] = {{"convert_half.float", "0x1p-20 = 0", "pass"},
                                          {"convert_half_rtp.float", "0x1p-14 = 0", "correct-rounding"},
                                          {"convert_half.int", "2051 = 2050", "pass"},
                                          {"convert_half.int", "2051 = 2052", "correct-rounding"},
                                          {"convert_half_rte.int", "2051 = 2052", "pass"},
                                          {"convert_float.double", "0x1p-140 = 0", "correct-rounding"},
                                          {"vstore_half.float", "2051 = 2052", "pass"},
                                          {"vstore_half.float", "0x1p-20 = 0", "correct-rounding"},
                                          {"vload_half.float", "0x1p-20 = 0", "correct-rounding"},
                                          {0}};
    static const Worked of_embedded[] = {{"vstore_half.float", "0x1p-20 = 0", "pass"},
                                         {"vload_half.float", "0x1p-20 = 0", "pass"},
                                         {"vstore_half.float", "2051 = 2050", "pass"},
                                         {"cast_float.int", "16777219 = 16777218", "pass"},
                                         {"convert_double.float", "inf = 0", "correct-rounding"},
                                         {0}};
    Settings *settings = made_up_settings();
    Capabilities *device = &settings->device.capabilities;
    device->reals[TYPE_HALF] = (RealSupport){true};
    check_worked(of_weak_half, settings);
    device->embedded = true;
    device->reals[TYPE_FLOAT] = (RealSupport){true};
    check_worked(of_embedded, settings);
}

static uint64_t exhaustive_inputs(const char *pattern, Level level) {
    const PlannedGroup *planned = made_up_plan(pattern, level)->groups->pdata[0];
    uint64_t inputs = 0;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        inputs += segment->kind == INPUTS_EXHAUSTIVE ? segment->inputs : 0;
    }
    return inputs;
}

TEST(narrow_sources_are_exhaustive_and_halves_are_stored_without_half) {
    made_up_settings()->device.capabilities.reals[TYPE_HALF].present = false;
    assert_int_equal(exhaustive_inputs("convert_float.short", LEVEL_QUICK), 1 << 16);
    assert_int_equal(exhaustive_inputs("vload_half.constant", LEVEL_QUICK), 1 << 16);
    assert_int_equal(exhaustive_inputs("convert_long_sat.float", LEVEL_FULL), UINT64_C(1) << 32);
    assert_int_equal(exhaustive_inputs("vstore_half_rtn.float.local", LEVEL_FULL), UINT64_C(1) << 32);
    assert_int_equal(exhaustive_inputs("convert_half.short", LEVEL_QUICK), 0);
}

int main(int argc, char **argv) {
    aimed_blocks = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : aimed_blocks;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_conversion_is_as_the_spec_says), cmocka_unit_test(worked_values),
        cmocka_unit_test(before_opencl_3_1_a_saturated_nan_is_only_observed),
        cmocka_unit_test(on_devices_that_flush_or_round_toward_zero),
        cmocka_unit_test(narrow_sources_are_exhaustive_and_halves_are_stored_without_half)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
