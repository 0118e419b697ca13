#include "common/text/user_value.h"

#include <glib.h>

#define HEX_DIGITS G_CSET_DIGITS "abcdefABCDEF"

static const char too_large[] = "is too large for the type, and would be read as inf";
static const char too_small[] = "is too small for the type, and would be read as 0";

static const char *after_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

static bool has_hex_prefix(const char *digits) {
    return digits[0] == '0' && g_ascii_tolower(digits[1]) == 'x';
}

// Such as 3e800000, 4000000f and 00800000, which are decimal numbers too.
static bool is_bare_bits(const char *text, int bits) {
    const size_t length = strlen(text);
    const bool is_power_of_ten = g_str_has_prefix(text, "1e") && text[2] != '0'; // As 1e30.
    return (length == 8 || length == 16 || (length == 4 && bits == 16 && !is_power_of_ten)) &&
           strspn(text, HEX_DIGITS) == length &&
           (strspn(text, G_CSET_DIGITS) < length || (*text == '0' && strspn(text, "0") < length));
}

// What Microsoft's printf writes, padded to the precision. NULL for any other text.
static const char *microsoft_name(const char *digits) {
    static const char *const names[][2] = {{"1.#INF", "inf"},   {"1.#IND", "nan"},   {"1.#QNAN", "nan"},
                                           {"1.#SNAN", "snan"}, {"nan(ind)", "nan"}, {"nan(snan)", "snan"}};
    if (strpbrk(digits, "#(")) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const size_t length = strlen(names[i][0]);
            if (g_ascii_strncasecmp(digits, names[i][0], length) == 0 &&
                !digits[length + strspn(digits + length, "0eEpP+")]) {
                return names[i][1];
            }
        }
    }
    return NULL;
}

static const char *parse_real(const char *text, Type type, uint64_t *bits) {
    const Format format = type_format(type);
    const char *digits = after_sign(text);
    const char *name = microsoft_name(digits);
    if (name) {
        const char *problem = value_parse(name, type, bits);
        *bits |= *text == '-' ? sign_bit(format) : 0;
        return problem;
    }
    if (is_bare_bits(text, format.bits)) {
        return "looks like raw bits: put 0x before them, or write the number with a point";
    }
    const bool is_hex = has_hex_prefix(digits);
    const size_t hex_digits = is_hex ? strspn(digits + 2, HEX_DIGITS) : 0;
    const bool is_raw = is_hex && !digits[2 + hex_digits];
    if (is_raw && hex_digits != (size_t)format.bits / 4 && strspn(digits + 2, "0") < hex_digits) {
        return "is ambiguous: give raw bits with all of the type's digits, or end a hex float with p0";
    }
    const char *problem = value_parse(text, type, bits);
    if (problem || is_raw || g_ascii_isalpha(*digits)) {
        return problem;
    }
    const char after_zeros = digits[strspn(digits, "0.xX")];
    const bool is_zero = is_hex ? !g_ascii_isxdigit(after_zeros) : !g_ascii_isdigit(after_zeros);
    const uint64_t size = magnitude_bits(format, *bits);
    return size == infinity_bits(format) ? too_large : size == 0 && !is_zero ? too_small : NULL;
}

// Hex without a sign gives the bits.
static const char *parse_integer(const char *text, Type type, uint64_t *bits) {
    const Format format = type_format(type);
    if (is_bare_bits(text, format.bits) && strlen(text) == (size_t)format.bits / 4) {
        return "looks like hex: put 0x before it, or drop the leading zeros";
    }
    const char *problem = value_parse(text, type, bits);
    const bool is_negative = format.is_signed && (*bits & sign_bit(format));
    const bool wraps = !has_hex_prefix(text) && *bits != 0 && is_negative != (*text == '-');
    return !problem && wraps ? "is out of the type's range" : problem;
}

const char *user_value_parse(const char *text, Type type, uint64_t *bits) {
    return (is_real(type_format(type)) ? parse_real : parse_integer)(text, type, bits);
}

const char *user_end_parse(const char *text, Type type, bool is_least, uint64_t *bits) {
    const char *problem = user_value_parse(text, type, bits);
    const bool is_outer = is_least == (*text == '-'); // The interval lies between this end and zero.
    if (problem == too_small || (problem == too_large && is_outer)) {
        *bits = problem == too_large ? *bits - 1 : *bits + !is_outer;
        return NULL;
    }
    return problem;
}

bool looks_like_value(const char *text) {
    return g_regex_match_simple(
        "^(?:[-+.(]|\xe2\x88\x92)*(?:\\d|\xe2\x88\x9e|(?i:[sq]?nan|inf|infinity|pi|n/?a|null)$|"
        "(?:M|FLT|DBL|HALF|U?(?:CHAR|SHRT|INT|LONG))_[A-Z]|MAXFLOAT|HUGE_VAL|"
        "[[:xdigit:]]{8,}$|[a-fA-F][[:xdigit:]]{2}\\d$)",
        text, G_REGEX_RAW, 0);
}
