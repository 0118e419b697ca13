// The host model of the generators, against published figures and against algebra.
#include <glib.h>
#include <gmp.h>

#include "reference/prng/leap.h"
#include "tests/support/testing.h"

static const struct {
    const char *name;
    const Generator *generator;
} named[] = {{"xoshiro256+", &xoshiro256p},        {"xoshiro256++", &xoshiro256pp},
             {"xoshiro256**", &xoshiro256ss},      {"xoshiro128+", &xoshiro128p},
             {"xoshiro128++", &xoshiro128pp},      {"xoshiro128**", &xoshiro128ss},
             {"xoroshiro128+", &xoroshiro128p},    {"xoroshiro128++", &xoroshiro128pp},
             {"xoroshiro128**", &xoroshiro128ss},  {"splitmix64", &splitmix64},
             {"construct", &xoshiro256p_construct}};

static State leapt(const Recurrence *recurrence, uint32_t exponent, State from) {
    g_autofree Leap *leaps = g_new(Leap, 2);
    leap_of_one_step(recurrence, &leaps[0]);
    for (uint32_t i = 0; i < exponent; i++) {
        leap_doubled(recurrence, &leaps[i % 2], &leaps[1 - i % 2]);
    }
    return leap_from(recurrence, &leaps[exponent % 2], from);
}

static State stepped(const Generator *generator, uint64_t steps, State from) {
    for (; steps > 0; steps--) {
        generator_next(generator, &from);
    }
    return from;
}

static uint64_t hex(const char *text) {
    return g_ascii_strtoull(text, NULL, 16);
}

// Tab-separated: generator, first state, steps to take, and the outputs or state words that follow.
static void check_answer(const char *line) {
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    size_t which = 0;
    while (!g_str_equal(named[which].name, fields[0])) {
        assert_true(++which < G_N_ELEMENTS(named));
    }
    const Generator *generator = named[which].generator;
    const Recurrence *recurrence = generator->recurrence;
    g_auto(GStrv) words = g_strsplit(fields[1], ",", MAX_STATE_WORDS);
    g_auto(GStrv) steps = g_strsplit(fields[2], ",", -1);
    g_auto(GStrv) expected = g_strsplit(fields[3], ",", -1);
    State at = {0};
    for (size_t k = 0; words[k]; k++) {
        at.words[k] = hex(words[k]);
    }
    char **step = steps;
    for (; step[1]; step++) {
        if (g_str_equal(*step, "seed")) {
            at = seeded_state(recurrence, at.words[0]);
        } else if (g_str_has_prefix(*step, "skip")) {
            at = stepped(generator, g_ascii_strtoull(*step + strlen("skip"), NULL, 10), at);
        } else {
            at = leapt(recurrence, jump_exponent(recurrence, g_str_equal(*step, "jump") ? JUMP : LONG_JUMP),
                       at);
        }
    }
    assert_non_null(expected[0]);
    for (size_t i = 0; expected[i]; i++) {
        const uint64_t got = g_str_equal(*step, "state") ? at.words[i] : generator_next(generator, &at);
        if (got != hex(expected[i])) {
            fail_msg("value %zu is 0x%" G_GINT64_MODIFIER "x in: %s", i, got, line);
        }
    }
}

TEST(the_model_gives_published_figures) {
    static const char *const answers[] = {
        // From the tests of rand_xoshiro (rust-random/rngs), which took them from the authors' C.
        "xoshiro256+\t1,2,3,4\tnext\t5,c00000000007,c00018000007,8001600018040302,8061900024040305",
        "xoshiro256++\t1,2,3,4\tnext\t2800001,3800067,cc00003800067,cc201994400b2",
        "xoshiro256**\t1,2,3,4\tnext\t2d00,0,5a007080,10e0000000009d80",
        "xoshiro128+\t1,2,3,4\tnext\t5,3007,1803007,1a05c0e",
        "xoshiro128++\t1,2,3,4\tnext\t281,180387,c0183387,d1ae3b02",
        "xoshiro128**\t1,2,3,4\tnext\t2d00,0,5a7080,4389d80",
        "xoshiro128+\t1,2,3,4\tlong_jump,state\t6014af26,7eb5a852,399fbba1,be5ebfce",
        "xoroshiro128+\t1,2\tnext\t3,6001030003,20c102c302000c03",
        "xoroshiro128++\t1,2\tnext\t60001,260c000660007,180acc04718606d3",
        "xoroshiro128**\t1,2\tnext\t1680,16c3804380,86b5b3ad00004380",
        "splitmix64\t14821d7fa0a048bd\tnext\t1b8cfae92bc829e2,295883a20d7e72f3",
        // From the tests of PHP's random extension.
        "xoshiro256**\t4d2\tseed,skip10000,jump,long_jump,next\t239196a79c7e191f"};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        check_answer(answers[i]);
    }
}

TEST(the_model_gives_the_whole_table_of_known_answers) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(SOURCE_DIR "/../shared/prng/known-answers.tsv", &text, NULL, NULL)) {
        skip();
    }
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    assert_true(g_strv_length(lines) > 1);
    for (char **line = lines + 1; *line; line++) {
        check_answer(*line);
    }
}

TEST(a_leap_is_that_many_steps) {
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        const Generator *generator = named[i].generator;
        const State from = seeded_state(generator->recurrence, i);
        for (uint32_t exponent = 0; exponent <= 12; exponent += 3) {
            const State far = leapt(generator->recurrence, exponent, from);
            const State near = stepped(generator, UINT64_C(1) << exponent, from);
            assert_memory_equal(&far, &near, sizeof far);
        }
    }
}

// Berlekamp-Massey over GF(2), on one bit of the state. Bit i of an integer is the coefficient of x^i.
static void find_characteristic_polynomial(const Generator *generator, size_t degree, mpz_t polynomial) {
    mpz_t connection, before, history, product;
    mpz_init_set_ui(connection, 1);
    mpz_init_set_ui(before, 1);
    mpz_inits(history, product, NULL);
    State at = seeded_state(generator->recurrence, 1);
    size_t length = 0;
    for (size_t n = 0; n < 2 * degree; n++) {
        generator_next(generator, &at);
        mpz_mul_2exp(history, history, 1);
        mpz_add_ui(history, history, at.words[0] & 1);
        mpz_mul_2exp(before, before, 1);
        mpz_and(product, connection, history);
        if (mpz_popcount(product) % 2 == 0) {
            continue;
        }
        mpz_xor(product, connection, before);
        if (2 * length <= n) {
            length = n + 1 - length;
            mpz_set(before, connection);
        }
        mpz_set(connection, product);
    }
    assert_int_equal(length, degree);
    for (size_t i = 0; i <= degree; i++) {
        if (mpz_tstbit(connection, i)) {
            mpz_setbit(polynomial, degree - i);
        }
    }
    mpz_clears(connection, before, history, product, NULL);
}

static void square_modulo(mpz_t value, const mpz_t modulus, size_t degree) {
    mpz_t square;
    mpz_init(square);
    for (size_t i = degree; i-- > 0;) {
        mpz_mul_2exp(square, square, 1);
        if (mpz_tstbit(square, degree)) {
            mpz_xor(square, square, modulus);
        }
        if (mpz_tstbit(value, i)) {
            mpz_xor(square, square, value);
        }
    }
    mpz_swap(value, square);
    mpz_clear(square);
}

TEST(the_jump_polynomials_follow_from_the_recurrences) {
    const Generator *const generators[] = {&xoshiro256p, &xoshiro128p, &xoroshiro128p, &xoroshiro128pp};
    for (size_t i = 0; i < G_N_ELEMENTS(generators) * JUMP_KINDS; i++) {
        const Generator *generator = generators[i / JUMP_KINDS];
        const Recurrence *recurrence = generator->recurrence;
        const JumpKind kind = (JumpKind)(i % JUMP_KINDS);
        const size_t degree = recurrence->bits * recurrence->words;
        mpz_t characteristic, power;
        mpz_init(characteristic);
        mpz_init_set_ui(power, 2);
        find_characteristic_polynomial(generator, degree, characteristic);
        for (uint32_t k = 0; k < jump_exponent(recurrence, kind); k++) {
            square_modulo(power, characteristic, degree);
        }
        State derived = {0};
        mpz_export(derived.words, NULL, -1, sizeof(uint64_t), 0, 64 - recurrence->bits, power);
        assert_memory_equal(&derived, &recurrence->jumps[kind], sizeof derived);
        mpz_clears(characteristic, power, NULL);
    }
}

TEST(the_construct_generator_is_not_xoshiro) {
    check_answer("construct\t1,2,3,4\tnext\t5,c00000000007,1400018000003");
    const State from = seeded_state(xoshiro256p_construct.recurrence, 7);
    State at = from;
    for (size_t step = 1; step <= 192; step++) {
        generator_next(&xoshiro256p_construct, &at);
        assert_int_equal(memcmp(&at, &from, sizeof at) == 0, step == 192);
    }
}

TEST(narrow_words_are_seeded_low_half_first) {
    check_answer("xoshiro128+\t14821d7fa0a048bd\tseed,state\t2bc829e2,1b8cfae9,0d7e72f3,295883a2");
}

static uint64_t unit_bits(const Generator *generator, Format format, uint64_t output) {
    uint64_t outputs[ROW_LANES] = {output};
    to_unit_interval(generator->recurrence, format, outputs);
    return outputs[0];
}

TEST(conversions_stay_under_one) {
    assert_int_equal(unit_bits(&xoshiro256p, FLOAT_FORMAT, UINT64_MAX), 0x3f7fffff);
    assert_int_equal(unit_bits(&xoshiro256p, FLOAT_FORMAT, (UINT64_C(1) << 40) - 1), 0);
    assert_int_equal(unit_bits(&xoshiro256p, DOUBLE_FORMAT, UINT64_MAX), bits_of(1 - 0x1p-53));
    assert_int_equal(unit_bits(&xoshiro256p, DOUBLE_FORMAT, 1 << 11), bits_of(0x1p-53));
    assert_int_equal(unit_bits(&xoshiro128p, FLOAT_FORMAT, 0x800000ff), 0x3f000000);
    assert_int_equal(unit_bits(&xoshiro128p, DOUBLE_FORMAT, UINT32_MAX), bits_of(1 - 0x1p-32));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_model_gives_published_figures),
                                       cmocka_unit_test(the_model_gives_the_whole_table_of_known_answers),
                                       cmocka_unit_test(a_leap_is_that_many_steps),
                                       cmocka_unit_test(the_jump_polynomials_follow_from_the_recurrences),
                                       cmocka_unit_test(the_construct_generator_is_not_xoshiro),
                                       cmocka_unit_test(narrow_words_are_seeded_low_half_first),
                                       cmocka_unit_test(conversions_stay_under_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
