"""Prints tables.h, the screens' tables of coefficients. It needs mpmath.

    python3 reference/math/tables.py >reference/math/tables.h

The figures in its comments are computed here. Those called measured are the largest on a grid of points.
"""

import math
import textwrap

from mpmath import mp, mpf

mp.prec = 256


def hexadecimal(value, bits=53):
    with mp.workprec(bits):
        digits, exponent = float(+mpf(value)).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}" if value else "0"


def low_part(value):
    return value - float(value)


def pair(value):
    return f"{{{hexadecimal(value)}, {hexadecimal(low_part(value))}}}"


def at_most(value):
    return f"2^{math.ceil(10 * mp.log(value, 2)) / 10:g}"


def at_least(value):
    return f"2^{math.floor(10 * mp.log(value, 2)) / 10:g}"


def grid(least, most, count):
    return mp.linspace(mpf(least), mpf(most), count)


def polynomial(coefficients, t):
    return mp.polyval(coefficients[::-1], t)


def wrapped(text, first, rest):
    return textwrap.fill(text, 110, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def comment(text):
    print("\n" + wrapped(text, "// ", "// "))


def array(declaration, entries):
    whole_entries = ", ".join(str(entry).replace(" ", "~") for entry in entries)
    print(wrapped(f"{{{whole_entries}}};", f"static const {declaration}[] = ", "    ").replace("~", " "))


def series_divisors():
    comment("(2k + 1)!, for the sine.")
    array("double sine_divisors", (f"{math.factorial(2 * k + 1)}.0" for k in range(13)))
    comment("2k + 1, for the arc tangent.")
    array("double atan_divisors", (2 * k + 1 for k in range(14)))
    comment("k! (2k + 1), for erf.")
    array("double erf_divisors", (math.factorial(k) * (2 * k + 1) for k in range(15)))
    comment("2k (2k - 1) / B(2k) from k = 1, with the Bernoulli numbers B, for Stirling's series.")
    divisors = []
    for k in range(1, 13):
        top, bottom = mp.bernfrac(2 * k)
        common = math.gcd(top, 2 * k * (2 * k - 1)) * (1 if top > 0 else -1)
        whole, parts = 2 * k * (2 * k - 1) * bottom // common, top // common
        divisors.append(whole if parts == 1 else f"{whole}.0 / {parts}")
    array("double stirling_divisors", divisors)


def nearest_to_quarter_turn(two_over_pi, bits, precision, emax):
    """The least distance of x 2 / pi from a whole number, over the x from 1/2 up. Of all m under a limit,
    m a is nearest to a whole number at the last denominator of a's continued fraction under that limit."""
    least = 1
    for exponent in range(-precision, emax - precision + 2):
        unit = 1 << (bits - exponent)
        before, distance, earlier, multiple = unit, two_over_pi % unit, 0, 1
        while (following := before // distance * multiple + earlier) < 1 << precision:
            before, distance, earlier, multiple = distance, before % distance, multiple, following
        least = min(least, mpf(distance) / unit)
    return least


def reduction():
    bits = 1200
    with mp.workprec(2 * bits):
        digits = int(mp.floor(mp.ldexp(2 / mp.pi, bits)))
    comment(
        f"The first {bits} bits of 2 / pi, 48 at a time. By its continued fractions, every float from 1/2 up is"
        f" {at_least(nearest_to_quarter_turn(digits, bits, 24, 127))} or more of a quarter turn from a whole one,"
        f" and every such double {at_least(nearest_to_quarter_turn(digits, bits, 53, 1023))}."
    )
    array("double two_over_pi", (f"{digits >> shift & (1 << 48) - 1:#x}" for shift in range(bits - 48, -1, -48)))


def erfc_polynomial():
    count, erfc_paired, erf_paired, end = 28, 12, 10, mpf(7) / 8

    def t_of(x):
        return mpf(9) / 8 - 8 / (mpf(x) + 4)

    def smooth(t):
        x = 8 / (mpf(9) / 8 - t) - 4
        return mp.erfc(x) * mp.exp(x * x) * (x + 4)

    nodes = [end * mp.cospi(mpf(2 * k + 1) / (2 * count)) for k in range(count)]
    powers = mp.matrix([[t**k for k in range(count)] for t in nodes])
    exact = list(mp.lu_solve(powers, mp.matrix([smooth(t) for t in nodes])))

    def sizes(t, first):
        return sum(abs(exact[k] * t**k) for k in range(first, count)) / polynomial(exact, t)

    def partial_sums(t):
        return sum(abs(polynomial(exact[k:], t) * t**k) for k in range(count)) / polynomial(exact, t)

    everywhere = grid(-end, end, 281)
    error = max(abs(polynomial(exact, t) / smooth(t) - 1) for t in everywhere)
    weight = max(sizes(t, 0) + partial_sums(t) for t in everywhere[::10])
    plain = max(
        *(sizes(t, erfc_paired) for t in everywhere[::10]),
        *(sizes(t, erf_paired) for t in grid(t_of(0.5), t_of(10), 29)),
    )
    comment(
        f"The polynomial that meets P of error_function.c at the {count} Chebyshev nodes of [-7/8, 7/8]. Measured,"
        f" relative to P: it is within {at_most(error)}; its terms and Horner's partial sums add up in size to"
        f" {math.ceil(weight)} at most; the terms that are not summed as pairs, to {at_most(plain)}."
    )
    print(f"enum {{ ERFC_TERMS = {count}, ERFC_PAIRED_TERMS = {erfc_paired}, ERF_PAIRED_TERMS = {erf_paired} }};")
    array("double erfc_highs", map(hexadecimal, exact))
    array("double erfc_lows", (hexadecimal(low_part(value)) for value in exact[:erfc_paired]))


def lgamma_zeros():
    count = 8
    shares = {"narrow": mpf(2) ** -10, "wide": mpf(2) ** -12}  # As in gamma.c.
    errors = dict.fromkeys(shares, 0)
    largest_rest = 0

    def lgamma(x):
        return mp.log(abs(mp.gamma(x)))

    rows = []
    for guess in (1, 2, -2.457, -2.7477, -3.1436, -3.9553, -4.03936, -4.99154):
        at = mpf(float(mp.findroot(lgamma, mpf(guess), solver="newton")))
        value, slope = lgamma(at), mp.psi(0, at)
        # Each term is under 2^-6 of the one before, so it needs 6 bits fewer.
        rest = [hexadecimal(mp.psi(k + 1, at) / mp.factorial(k + 2), 53 - 6 * max(k - 1, 0)) for k in range(count)]
        higher = [mpf(float.fromhex(text)) for text in rest]
        rows.append(f"{{{hexadecimal(at)}, {pair(value)}, {pair(slope)}, {{{', '.join(rest)}}}}}")
        for name, share in shares.items():
            # A tenth more than the slope gives covers the curvature.
            reach = 1.1 * share * lgamma(abs(at) + 10) / abs(slope)
            assert reach * abs(slope) < 2**-5
            for d in grid(-reach, reach, 40):
                assert abs(d) < reach or abs(lgamma(at + d)) > share * lgamma(abs(at + d) + 10)
                errors[name] = max(errors[name], abs(polynomial([value, slope, *higher], d) / lgamma(at + d) - 1))
                if name == "wide":
                    largest_rest = max(largest_rest, abs(d * polynomial(higher, d) / slope))
    comment(
        "Taylor's series of lgamma at the doubles nearest its eight largest zeros: value + slope d + d^2 (higher[0]"
        " + higher[1] d + ...), for x = at + d. Measured where gamma.c uses them, they are within"
        f" {at_most(errors['narrow'])} for half and float and {at_most(errors['wide'])} for double, where the higher"
        f" terms come to {at_most(largest_rest)} of slope d at most."
    )
    print(f"enum {{ LGAMMA_HIGHER_TERMS = {count} }};")
    print("static const struct { double at; Pair value, slope; double higher[LGAMMA_HIGHER_TERMS]; } lgamma_zeros[] = {")
    for row in rows:
        print(wrapped(row + ("};" if row is rows[-1] else ","), "    ", "     "))


print("// The screens' tables of coefficients, as tables.py prints them. Change that script, never this file.")
print('#pragma once\n\n#include "reference/portable/pair.h"\n\n// clang-format off', end="\n")
series_divisors()
reduction()
erfc_polynomial()
lgamma_zeros()
print("// clang-format on")
