#include "common/inputs/reductions.h"

#include "reference/definition.h"

// A significand of 53 bits leaves over 100 bits of its distance, which is never under 2^-63.
enum { FRACTION_BITS = 160, KEPT_OF_A_PARITY = 3, REACH = 8 };

// A whole number of ulps, which is `offset` quarter turns past a multiple of this parity.
typedef struct {
    int64_t ulps;
    double offset;
    bool odd;
} Approach;

// `turns` is the quarter turns in an ulp, in units of 2^-FRACTION_BITS.
static Approach approach_of(mpz_srcptr turns, int64_t ulps) {
    mpz_t product;
    mpz_init(product);
    mpz_mul_si(product, turns, ulps);
    const bool is_under = mpz_tstbit(product, FRACTION_BITS - 1);
    const bool odd = mpz_tstbit(product, FRACTION_BITS) != is_under;
    (is_under ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(product, product, FRACTION_BITS);
    const Approach approach = {ulps, mpz_get_d(product) * power_of_two(-FRACTION_BITS), odd};
    mpz_clear(product);
    return approach;
}

// The denominators of the last two convergents that are under the limit.
static void last_convergents(mpz_srcptr turns, int64_t limit, int64_t denominators[2]) {
    mpz_t above, below, quotient;
    mpz_inits(above, below, quotient, NULL);
    mpz_setbit(above, FRACTION_BITS);
    mpz_fdiv_r_2exp(below, turns, FRACTION_BITS);
    denominators[0] = 0;
    denominators[1] = 1;
    while (mpz_sgn(below) > 0) {
        mpz_fdiv_qr(quotient, above, above, below);
        mpz_swap(above, below);
        if (mpz_cmp_si(quotient, (limit - 1 - denominators[0]) / denominators[1]) > 0) {
            break;
        }
        const int64_t next = mpz_get_si(quotient) * denominators[1] + denominators[0];
        denominators[0] = denominators[1];
        denominators[1] = next;
    }
    mpz_clears(above, below, quotient, NULL);
}

static void keep_if_near(Approach nearest[KEPT_OF_A_PARITY], Approach approach) {
    for (size_t i = 0; i < KEPT_OF_A_PARITY && approach.ulps && approach.ulps != nearest[i].ulps; i++) {
        if (!nearest[i].ulps || magnitude(approach.offset) < magnitude(nearest[i].offset)) {
            const Approach displaced = nearest[i];
            nearest[i] = approach;
            approach = displaced;
        }
    }
}

// Every near approach is s p + t q, for those denominators p and q and a small s. The best t for an s cancels
// the offsets, as far as the binade has room.
static void add_binade(Format format, int64_t exponent, mpz_srcptr turns, GArray *values) {
    const int64_t least = (int64_t)smallest_normal_bits(format);
    int64_t denominators[2];
    last_convergents(turns, 2 * least, denominators);
    const int64_t p = denominators[0], q = denominators[1];
    const double ratio = (p ? approach_of(turns, p).offset : -1) / approach_of(turns, q).offset;
    Approach nearest[2][KEPT_OF_A_PARITY] = {0};
    for (int64_t s = -REACH; s <= REACH; s++) {
        const int64_t best = clamp_integer((int64_t)clamp_real((double)-s * ratio, -0x1p60, 0x1p60),
                                           (least - s * p) / q, (2 * least - s * p) / q);
        for (int64_t t = best - KEPT_OF_A_PARITY; t <= best + KEPT_OF_A_PARITY; t++) {
            const int64_t ulps = s * p + t * q;
            if (ulps >= least && ulps < 2 * least) {
                const Approach approach = approach_of(turns, ulps);
                keep_if_near(nearest[approach.odd], approach);
            }
        }
    }
    for (size_t i = 0; i < (size_t)2 * KEPT_OF_A_PARITY; i++) {
        const int64_t ulps = nearest[i % 2][i / 2].ulps;
        const double value = scaled((double)ulps, exponent - (format.precision - 1));
        g_array_append_vals(values, &value, value > 0);
    }
}

void add_hardest_reductions(Format format, GArray *values) {
    mpfr_t scaled_turns;
    mpfr_init2(scaled_turns, format.emax + 2 * FRACTION_BITS);
    mpfr_const_pi(scaled_turns, MPFR_RNDN);
    mpfr_ui_div(scaled_turns, 2, scaled_turns, MPFR_RNDN);
    mpfr_mul_2si(scaled_turns, scaled_turns, FRACTION_BITS - (format.precision - 1), MPFR_RNDN);
    mpz_t turns;
    mpz_init(turns);
    for (int64_t exponent = 0; exponent <= format.emax; exponent++) {
        mpfr_get_z(turns, scaled_turns, MPFR_RNDN);
        mpz_fdiv_r_2exp(turns, turns, FRACTION_BITS + 1);
        add_binade(format, exponent, turns, values);
        mpfr_mul_2si(scaled_turns, scaled_turns, 1, MPFR_RNDN);
    }
    mpz_clear(turns);
    mpfr_clear(scaled_turns);
}
