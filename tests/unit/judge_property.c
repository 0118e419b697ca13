// The judge against a naive statement of the spec in MPFR, which shares none of its arithmetic.
#include <inttypes.h>

#include "common/inputs/stream.h"
#include "reference/math/power.h"
#include "test_math/suite.h"
#include "tests/support/judging.h"
#include "tests/support/testing.h"

// EXACT_BITS holds the sum of any two doubles.
enum { VALUE_BITS = 200, EXACT_BITS = 2400, AIMED_BLOCKS = 2, SPECIAL_BLOCKS = 2 };

// One value of the function, with all that conforms to it when nothing is flushed.
typedef struct {
    Format format;
    mpfr_t value, least, most;
    double rounded, nearest;
    bool one_value, sign_binds;
} Naive;

static long naive_ulp_exponent(Format format, mpfr_srcptr value) {
    long below = mpfr_zero_p(value) ? emin_of(format) : mpfr_get_exp(value) - 1;
    if (mpfr_min_prec(value) == 1) {
        below--; // A power of two.
    }
    below = below < emin_of(format) ? emin_of(format) : below > format.emax ? format.emax : below;
    return below - (format.precision - 1);
}

static double naive_round(Format format, mpfr_srcptr value, mpfr_rnd_t rounding) {
    if (!mpfr_regular_p(value)) {
        return mpfr_get_d(value, MPFR_RNDN);
    }
    MPFR_DECL_INIT(units, VALUE_BITS + 1);
    const long exponent = naive_ulp_exponent(format, value);
    mpfr_mul_2si(units, value, -exponent, MPFR_RNDZ);
    mpfr_rint(units, units, rounding);
    const double largest = decode_real(format, infinity_bits(format) - 1);
    const double size = fabs(ldexp(mpfr_get_d(units, MPFR_RNDN), (int)exponent));
    const double overflowed = rounding == MPFR_RNDZ ? largest : DOUBLE_INFINITY;
    return copysign(size > largest ? overflowed : size, mpfr_signbit(value) ? -1 : 1);
}

static void naive_init(Naive *naive, const Subject *subject, Arguments in) {
    const Definition *definition = subject->outputs[0];
    const Format format = naive->format = subject->format;
    MPFR_DECL_INIT(x, 64);
    MPFR_DECL_INIT(y, 64);
    mpfr_set_d(x, real_argument(format, in, 0), MPFR_RNDN);
    mpfr_set_d(
        y, is_real(subject->argument_formats[1]) ? real_argument(format, in, 1) : (double)int_argument(in, 1),
        MPFR_RNDN);
    mpfr_init2(naive->value, VALUE_BITS);
    mpfr_inits2(EXACT_BITS, naive->least, naive->most, NULL);
    const int ternary = definition->real(naive->value, &(RealOperands){format, in, x, y}, MPFR_RNDZ);
    mpfr_prec_round(naive->value, VALUE_BITS + 1, MPFR_RNDZ);
    if (ternary < 0) {
        mpfr_nextabove(naive->value);
    } else if (ternary > 0) {
        mpfr_nextbelow(naive->value);
    }
    const Prescription prescription = definition->prescription(format, in);
    naive->one_value = prescription != BY_BUDGET || subject->rules.bound.ulps == 0;
    naive->sign_binds = naive->one_value && prescription != UNLISTED;
    naive->nearest = naive_round(format, naive->value, MPFR_RNDN);
    naive->rounded = subject->rules.rounding == TOWARD_ZERO ? naive_round(format, naive->value, MPFR_RNDZ)
                                                            : naive->nearest;
}

// Whether the value is within `ulps` of `centre`, or strictly so.
static bool is_near(Naive *naive, double centre, double ulps, bool strictly) {
    mpfr_set_d(naive->most, ulps, MPFR_RNDN);
    mpfr_mul_2si(naive->most, naive->most, naive_ulp_exponent(naive->format, naive->value), MPFR_RNDN);
    MPFR_DECL_INIT(middle, 64);
    mpfr_set_d(middle, centre, MPFR_RNDN);
    if (isinf(centre)) {
        mpfr_set_si_2exp(middle, centre < 0 ? -1 : 1, naive->format.emax + 1, MPFR_RNDN);
    }
    mpfr_sub(naive->least, middle, naive->most, MPFR_RNDN);
    mpfr_add(naive->most, middle, naive->most, MPFR_RNDN);
    const int above = mpfr_cmp(naive->value, naive->least);
    const int below = mpfr_cmp(naive->most, naive->value);
    return strictly ? above > 0 && below > 0 : above >= 0 && below >= 0;
}

static bool conforms(Naive *naive, const Rules *rules, double got) {
    if (isnan(got) || mpfr_nan_p(naive->value)) {
        return isnan(got) && mpfr_nan_p(naive->value);
    }
    if (rules->may_flush && got == 0 && mpfr_regular_p(naive->value)) {
        const double least_normal = ldexp(1, (int)emin_of(naive->format));
        if (mpfr_get_exp(naive->value) <= emin_of(naive->format) ||
            (!naive->one_value && is_near(naive, mpfr_signbit(naive->value) ? -least_normal : least_normal,
                                          rules->bound.ulps, true))) {
            return true;
        }
    }
    if (naive->one_value) {
        return got == naive->rounded && (!naive->sign_binds || !signbit(got) == !signbit(naive->rounded));
    }
    return got == naive->rounded || got == naive->nearest ||
           (!mpfr_inf_p(naive->value) && is_near(naive, got, rules->bound.ulps, false));
}

// Sets permitted[i] where got[i] conforms for these arguments.
static void permit(const Subject *subject, Arguments in, const uint64_t *got, bool *permitted, size_t count) {
    Naive naive;
    naive_init(&naive, subject, in);
    for (size_t i = 0; i < count; i++) {
        permitted[i] =
            permitted[i] || conforms(&naive, &subject->rules, decode_real(subject->format, got[i]));
    }
    mpfr_clears(naive.value, naive.least, naive.most, NULL);
}

static uint64_t verdicts[2];

static void check_input(Subject *subject, Arguments in, uint64_t chance) {
    static const double budgets[] = {0, 0.5, 1, 2.5, 4, 16, 16, 100};
    const Format format = subject->format;
    const double ulps = budgets[chance % 8];
    subject->rules.bound.ulps = ulps;
    subject->rules.may_flush = (chance >> 3) % 2;
    subject->rules.rounding =
        (chance >> 4) % 4 == 0 && (ulps == 0 || ulps >= 1) ? TOWARD_ZERO : TO_NEAREST_EVEN;
    const Truths exact = subject_truths(subject, BY_REFERENCE, in);
    const uint64_t right = judge_wanted(subject, &exact, 0);
    const uint64_t sign = sign_bit(format);
    const uint64_t edge = (uint64_t)ulps;
    uint64_t got[] = {right,
                      right + 1,
                      right - 1,
                      right + edge,
                      right + edge + 1,
                      right - edge,
                      right - edge - 1,
                      right + edge / 2,
                      right + edge / 2 + 1,
                      right - 2 * edge,
                      right ^ sign,
                      0,
                      sign,
                      one_bits(format),
                      infinity_bits(format) | (right & sign),
                      (infinity_bits(format) - 1) | (right & sign),
                      quiet_nan_bits(format)};
    enum { TRIED = sizeof got / sizeof *got };
    bool permitted[TRIED] = {false};
    bool may_flush[2];
    bool signaling = false;
    for (size_t k = 0; k < 2; k++) {
        const bool real = is_real(subject->argument_formats[k]);
        const uint64_t size = magnitude_bits(format, in.bits[k]);
        may_flush[k] = real && subject->rules.may_flush && size > 0 && size < smallest_normal_bits(format);
        signaling = signaling || (real && size > infinity_bits(format) && size < quiet_nan_bits(format));
    }
    for (size_t i = 0; i < TRIED; i++) {
        got[i] &= all_bits(format);
        permitted[i] = signaling && isnan(decode_real(format, got[i]));
    }
    const uint64_t xs[] = {in.bits[0], 0, sign};
    const uint64_t ys[] = {in.bits[1], 0, sign};
    for (size_t i = 0; i < (may_flush[0] ? 3 : 1); i++) {
        for (size_t k = 0; k < (may_flush[1] ? 3 : 1); k++) {
            permit(subject, (Arguments){{xs[i], ys[k]}}, got, permitted, TRIED);
        }
    }
    for (size_t i = 0; i < TRIED; i++) {
        const uint64_t results[MAX_OUTPUTS] = {got[i]};
        if ((judge_every_way(subject, in, &exact, results).outcome == JUDGED_PASS) != permitted[i]) {
            fail_msg("%s at %#" PRIx64 ", %#" PRIx64 ": %#" PRIx64
                     " should %s (%g ulp, flush %d, rounding %d)",
                     type_name(subject->type), in.bits[0], in.bits[1], got[i], permitted[i] ? "pass" : "fail",
                     ulps, subject->rules.may_flush, subject->rules.rounding);
        }
        verdicts[permitted[i]]++;
    }
}

static void check_row(const Function *row, Type type) {
    static Stream stream;
    static ArgumentBlock block;
    Subject subject = subject_of(row->result, NULL, type);
    stream = (Stream){STREAM_GRID, subject.arity, subject.format,
                      .key = stream_key(7, row->name, type, "buffer", 1)};
    for (size_t k = 0; k < subject.arity; k++) {
        stream.lists[k] = special_values(&subject, k, false);
    }
    stream_deal_slots(stream.slots, MIX_SLOTS, row->inputs);
    for (uint64_t number = 0; number < SPECIAL_BLOCKS + AIMED_BLOCKS; number++) {
        stream.kind = number < SPECIAL_BLOCKS ? STREAM_GRID : STREAM_AIMED;
        stream_fill(&stream, number, &block);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const Arguments in = {{block.bits[0][lane] & all_bits(subject.format),
                                   block.bits[1][lane] & all_bits(subject.argument_formats[1])}};
            check_input(&subject, in, random_word(stream.key + number, lane));
        }
    }
}

TEST(the_judge_says_what_the_spec_says) {
    for (const Function *row = power_functions; row->name; row++) {
        for (Type type = TYPE_HALF; row->types == REAL_TYPES && type <= TYPE_DOUBLE; type++) {
            check_row(row, type);
        }
    }
    assert_true(verdicts[false] > 100000 && verdicts[true] > 100000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_judge_says_what_the_spec_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
