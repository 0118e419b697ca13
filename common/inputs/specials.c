#include "common/inputs/specials.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// Keeps the cross product for three arguments near 10^5.
enum { TERNARY_VALUES = 48 };

void value_list_add(ValueList *list, Format format, uint64_t bits) {
    for (uint64_t i = 0; i < list->count; i++) {
        if (list->bits[i] == (bits & all_bits(format))) {
            return;
        }
    }
    if (list->count < MAX_LISTED_VALUES) {
        list->bits[list->count++] = bits & all_bits(format);
    }
}

static void add_both_signs(ValueList *list, Format format, uint64_t bits) {
    value_list_add(list, format, bits);
    value_list_add(list, format, is_real(format) ? bits ^ sign_bit(format) : -bits);
}

static void add_reals(ValueList *list, Format format) {
    const uint64_t normal = smallest_normal_bits(format);
    const uint64_t one = one_bits(format);
    const uint64_t infinity = infinity_bits(format);
    const uint64_t whole = one + normal * (uint64_t)(format.precision - 1); // From here up, only integers.
    const uint64_t root_of_top = one + normal * (uint64_t)((format.emax + 1) / 2);
    const uint64_t patterns[] = {0,
                                 one,
                                 infinity,
                                 quiet_nan_bits(format),
                                 infinity + 1,
                                 1,
                                 normal - 1,
                                 normal,
                                 infinity - 1,
                                 one - 1,
                                 one + 1,
                                 one - normal,
                                 one + normal,
                                 whole - 1,
                                 whole + 1,
                                 whole + normal - 1,
                                 whole + normal,
                                 root_of_top,
                                 root_of_top - 1,
                                 3};
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        add_both_signs(list, format, patterns[i]);
    }
    const double values[] = {3,
                             1.5,
                             2.5,
                             0.25,
                             0.75,
                             4,
                             5,
                             10,
                             100,
                             1.0 / 3,
                             0.1,
                             0x1.5bf0a8b145769p+1,
                             0x1.921fb54442d18p+0,
                             0x1.921fb54442d18p+1,
                             0x1.6a09e667f3bcdp+0,
                             0x1p24,
                             0x1p24 + 1,
                             0x1p31 - 1,
                             0x1p31,
                             0x1p32,
                             0x1p32 + 1,
                             0x1p63,
                             0x1p64,
                             format.emax,
                             format.emax + 1,
                             (double)emin_of(format),
                             (double)etiny_of(format),
                             (double)etiny_of(format) - 1};
    for (size_t i = 0; i < LENGTH(values); i++) {
        add_both_signs(list, format, encode_real(format, values[i]));
    }
    const uint64_t neighbours[] = {2,
                                   normal / 2,
                                   normal + 1,
                                   2 * normal,
                                   one - normal - 1,
                                   one - normal + 1,
                                   one + normal - 1,
                                   one + normal + 1,
                                   whole,
                                   whole + normal + 1,
                                   infinity - normal,
                                   sign_bit(format) - 1};
    for (size_t i = 0; i < LENGTH(neighbours); i++) {
        add_both_signs(list, format, neighbours[i]);
    }
}

// For an int beside a real: the exponent limits of that real, and where n stops fitting narrower types.
static void add_exponents(ValueList *list, Format format, Format real) {
    const int64_t span = real.emax - etiny_of(real);
    const int64_t values[] = {0,
                              1,
                              2,
                              INT32_MAX,
                              INT32_MIN,
                              real.emax,
                              real.emax + 1,
                              emin_of(real),
                              etiny_of(real),
                              etiny_of(real) - 1,
                              span,
                              span + 1,
                              span + 2,
                              real.precision,
                              1 << 30,
                              3,
                              INT32_MAX - 1,
                              INT32_MAX - real.emax,
                              4,
                              5,
                              7,
                              8,
                              10,
                              31,
                              32,
                              33,
                              63,
                              64,
                              127,
                              128,
                              255,
                              256,
                              257,
                              real.precision - 1,
                              real.precision + 1,
                              2 * (int64_t)real.emax,
                              2 * (int64_t)real.emax + 2,
                              2047,
                              2048,
                              2049,
                              32767,
                              32768,
                              65535,
                              65536,
                              65537,
                              (1 << 24) - 1,
                              1 << 24,
                              (1 << 24) + 1,
                              (1 << 24) + 2,
                              (1 << 25) + 1,
                              (1 << 30) + 1};
    for (size_t i = 0; i < LENGTH(values); i++) {
        add_both_signs(list, format, (uint64_t)values[i]);
    }
}

static void add_integers(ValueList *list, Format format) {
    const uint64_t top = sign_bit(format);
    const uint64_t root = UINT64_C(1) << (format.bits / 2);
    const uint64_t values[] = {0,
                               1,
                               2,
                               top,
                               top - 1,
                               top - 2,
                               top / 2,
                               top / 2 - 1,
                               3,
                               root,
                               root - 1,
                               root + 1,
                               root / 2,
                               UINT64_C(0x5555555555555555),
                               UINT64_C(0xaaaaaaaaaaaaaaaa),
                               UINT64_C(0x0123456789abcdef),
                               1 << 23,
                               (1 << 23) - 1,
                               (1 << 24) - 1,
                               1 << 24};
    for (size_t i = 0; i < LENGTH(values); i++) {
        add_both_signs(list, format, values[i]);
    }
    for (int32_t shift = 2; shift < format.bits; shift++) {
        add_both_signs(list, format, UINT64_C(1) << shift);
        value_list_add(list, format, (UINT64_C(1) << shift) - 1);
    }
}

ValueList special_values(const Subject *subject, size_t position, bool is_count) {
    const Format format = subject->argument_formats[position];
    ValueList list = {0};
    if (is_count) {
        for (uint64_t count = 0; count <= (uint64_t)subject->format.bits + 1; count++) {
            value_list_add(&list, format, count);
        }
    }
    uint64_t most = MAX_LISTED_VALUES;
    if (subject->arity == MAX_ARGUMENTS) {
        most = list.count + (is_count ? 8 : TERNARY_VALUES);
    }
    if (is_real(format)) {
        add_reals(&list, format);
    } else if (is_real(subject->format)) {
        add_exponents(&list, format, subject->format);
    } else {
        add_integers(&list, format);
    }
    if (list.count > most) {
        list.count = most;
    }
    return list;
}

ValueList telling_exponents(const Subject *subject, size_t position) {
    ValueList list = special_values(subject, position, false);
    for (int64_t n = 0; n <= subject->format.emax - etiny_of(subject->format) + 2; n++) {
        add_both_signs(&list, subject->argument_formats[position], (uint64_t)n);
    }
    return list;
}
