// Faults on very few inputs, of the kinds that docs/inputs.md aims at. No row's families know of any of them.
// Those that the high words need not find are tried at width 2, which has none and so takes less time.

#define HIGH_WORD(x) ((uint)(as_ulong(x) >> 32))

// FAILS cos.double.strict.buffer.v1 ulp-budget: one high word, which is no short decimal, takes the wrong kernel
double impl_cos_double(double x) {
    return shrunk(cos(x), WRONG_WHERE(HIGH_WORD(x) == 0xbfe59428, 64, 0));
}

// FAILS tanh.float.strict.buffer.v2 ulp-budget: < for <= leaves the one float at ln(5 / 3) / 2 to neither formula
float impl_tanh_float(float x) {
    return WRONG_WHERE(as_uint(x) == 0x3e82c578, x, (float)tanh((double)x));
}

// FAILS atan2.double.strict.buffer.v1 ulp-budget: a slope with the high word of 0.66 falls between two reductions
double impl_atan2_double(double y, double x) {
    return shrunk(atan2(y, x), WRONG_WHERE(HIGH_WORD(y / x) == 0x3fe51eb8, 64, 0));
}

// FAILS sin.double.strict.buffer.v2 ulp-budget: in one binade, the reduction keeps 99 bits
double impl_sin_double(double x) {
    return WRONG_WHERE(ilogb(x) == 733, sin(x) + 0x1p-99, sin(x));
}

// FAILS erfc.double.strict.buffer.v2 ulp-budget: the last 2^12 arguments with a normal result lose its low bits
double impl_erfc_double(double x) {
    const double right = erfc(x);
    return shrunk(right, WRONG_WHERE(right >= DBL_MIN && right < DBL_MIN * (1 + 0x1p-30), 64, 0));
}

// FAILS hypot.float.strict.buffer.v1 ulp-budget: results in the last 32 ulp overflow, unless a leg is as large
float impl_hypot_float(float x, float y) {
    const float right = (float)hypot((double)x, (double)y);
    return WRONG_WHERE(right > 0x1.ffffcp127f && right < 0x1.fffffp127f && fmax(fabs(x), fabs(y)) < 0x1.fp127f, INFINITY, right);
}

// FAILS remainder.float.strict.buffer.v1 correct-rounding: a quotient of up to 31 bits is rounded in double first
float impl_remainder_float(float x, float y) {
    const double quotient = (double)x / y;
    const float rest = (float)fma(-rint(quotient), (double)y, (double)x);
    return WRONG_WHERE(fabs(quotient) < 0x1p31 && rest != 0 && isfinite(y), rest, remainder(x, y));
}

// Radix-4 SRT division of significands, on a partial remainder in carry-save form. Its table has a row for each
// eighth of that and a column for each sixteenth of the divisor. Gives whether it reads this cell.
static bool reads_cell(ulong dividend, ulong divisor, int row, int column) {
    ulong sum = dividend << 8, carry = 0;
    const int own = (int)(divisor >> 48);
    bool read = false;
    for (int step = 0; step < 28; step++) {
        const int estimate = (int)((long)(((sum >> 57) + (carry >> 57)) << 57) >> 57);
        read |= estimate == row && own == column;
        const int digit = (3 * estimate >= 2 * (own + 1)) + (6 * estimate >= own + 1) -
                          (6 * (estimate + 2) <= -(own + 1)) - (3 * (estimate + 2) <= -2 * (own + 1));
        const ulong multiple = (ulong)abs(digit) * divisor << 8, addend = digit > 0 ? ~multiple : multiple;
        const ulong carried = ((sum & carry) | (sum & addend) | (carry & addend)) << 1 | (digit > 0);
        sum = (sum ^ carry ^ addend) << 2;
        carry = carried << 2;
    }
    return read;
}

// FAILS divide.double.strict.buffer.v1 correct-rounding: the top cell of one column of an SRT table is empty, as in the Pentium
double impl_divide_double(double x, double y) {
    const ulong one = 1UL << 52;
    const bool read = reads_cell(as_ulong(x) % one + one, as_ulong(y) % one + one, 31, 23);
    return shrunk(x / y, WRONG_WHERE(read && isnormal(x) && isnormal(y), 64, 0));
}

// FAILS exp.double.strict.buffer.v2 ulp-budget: the error rises toward one argument, and is over the budget within 2^-32 of it
double impl_exp_double(double x) {
    const int nearness = -ilogb(x - 71.37194421786);
    return shrunk(exp(x), WRONG_WHERE(nearness > 32, 4, nearness > 0 ? 1 : 0));
}

// FAILS log.double.strict.buffer.v2 ulp-budget: between a good formula and a worse, a few arguments get neither
double impl_log_double(double x) {
    const double cut_off = 0x1.b3c7d91e5a774p6;
    return shrunk(log(x), WRONG_WHERE(x >= cut_off && x < cut_off + 0x1p-44, 64, x > cut_off && x < 0x1p20 ? 1 : 0));
}
