#include "common/text/value_text.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>

#include "reference/definition.h"
#include "reference/measure.h"
#include "reference/subject.h"

static bool is_hex(const char *digits) {
    return g_ascii_strncasecmp(digits, "0x", 2) == 0;
}

static const char *parse_integer(const char *text, Format format, uint64_t *bits) {
    const bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    char *end = NULL;
    errno = 0;
    const uint64_t size = g_ascii_strtoull(digits, &end, is_hex(digits) ? 16 : 10);
    if (*end == '.' && !is_hex(digits)) { // Spreadsheets write 3.0.
        end += 1 + strspn(end + 1, "0");
    }
    if (!g_ascii_isdigit(*digits) || *end) {
        return "is not an integer";
    }
    *bits = (negative ? 0 - size : size) & all_bits(format);
    return errno || size > (negative ? sign_bit(format) : all_bits(format)) ? "is out of the type's range"
                                                                            : NULL;
}

// 0x with neither point nor exponent. The number of digits tells the format.
static const char *parse_raw_bits(const char *text, Format format, uint64_t *bits) {
    char *end = NULL;
    const uint64_t raw = g_ascii_strtoull(text, &end, 16);
    if (*end || end == text) {
        return "is not a number";
    }
    if (is_hex(text)) {
        for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
            const Format written = type_format(type);
            if (strlen(text) == 2 + (size_t)written.bits / 4) {
                *bits = written.bits == format.bits ? raw : encode_real(format, decode_real(written, raw));
                return NULL;
            }
        }
    }
    *bits = *text == '-' ? sign_bit(format) : 0;
    return raw == 0 ? NULL : "is ambiguous: give raw bits as 4, 8 or 16 digits, or end a hex float with p0";
}

static const char *parse_real(const char *text, Format format, uint64_t *bits) {
    const char *digits = text + (*text == '-' || *text == '+');
    const uint64_t sign = *text == '-' ? sign_bit(format) : 0;
    if (g_ascii_strcasecmp(digits, "nan") == 0 || g_ascii_strcasecmp(digits, "snan") == 0) {
        *bits = sign | (g_ascii_tolower(*digits) == 'n' ? quiet_nan_bits(format) : infinity_bits(format) + 1);
        return NULL;
    }
    if (is_hex(digits) && !strpbrk(digits, ".pP")) {
        return parse_raw_bits(text, format, bits);
    }
    MPFR_DECL_INIT(value, TRUTH_BITS - 1);
    char *end = NULL;
    const int ternary = mpfr_strtofr(value, text, &end, is_hex(digits) ? 16 : 10, MPFR_RNDZ);
    const bool c_suffix = !mpfr_inf_p(value) && g_ascii_tolower(*end) == 'f';
    if (end == text || end[c_suffix] || mpfr_nan_p(value)) {
        return "is not a number";
    }
    *bits = round_target(format, target_of(format, truth_rounded_to_odd(value, ternary != 0)), 0, false).bits;
    return NULL;
}

const char *value_parse(const char *text, Type type, uint64_t *bits) {
    const Format format = type_format(type);
    return is_real(format) ? parse_real(text, format, bits) : parse_integer(text, format, bits);
}

G_GNUC_PRINTF(1, 2) static ValueText formatted(const char *format, ...) {
    ValueText made;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

ValueText value_bits_text(Value value) {
    return formatted("0x%0*" PRIx64, type_format(value.type).bits / 4, value.bits);
}

ValueText value_decimal_text(Value value) {
    const Format format = type_format(value.type);
    if (is_real(format)) {
        const int digits = 2 + format.precision * 3 / 10; // Enough to tell neighbours apart.
        return formatted("%.*g", digits, decode_real(format, value.bits));
    }
    return format.is_signed ? formatted("%" PRId64, decode_integer(format, value.bits))
                            : formatted("%" PRIu64, value.bits);
}

ValueText value_exact_text(Value value) {
    const Format format = type_format(value.type);
    if (!is_real(format)) {
        return value_decimal_text(value);
    }
    const uint64_t size = magnitude_bits(format, value.bits);
    if (size == quiet_nan_bits(format)) {
        return formatted("%snan", size == value.bits ? "" : "-");
    }
    return is_nan_bits(format, value.bits) ? value_bits_text(value)
                                           : formatted("%a", decode_real(format, value.bits));
}

ValueText value_literal_text(Value value) {
    const Format format = type_format(value.type);
    const char *type = type_name(value.type);
    if (!is_real(format)) {
        const int64_t whole = decode_integer(format, value.bits);
        // The most negative number has no literal of its own.
        return format.is_signed && whole < 0
                   ? formatted("(%s)(%" PRId64 "%s - 1)", type, whole + 1, format.bits == 64 ? "L" : "")
                   : formatted("(%s)%" PRIu64 "%s", type, value.bits, format.bits == 64 ? "UL" : "U");
    }
    const double real = decode_real(format, value.bits);
    if (!isfinite(real)) {
        return formatted("(%s)%s", type, isnan(real) ? "NAN" : real < 0 ? "-INFINITY" : "INFINITY");
    }
    return formatted("%s%a%s", value.type == TYPE_HALF ? "(half)" : "", real,
                     value.type == TYPE_DOUBLE ? "" : "f");
}

ValueText truth_text(Truth truth) {
    const bool beyond_mpfr =
        isfinite(truth.high) && (truth.exponent >= mpfr_get_emax() || truth.exponent < mpfr_get_emin());
    if (beyond_mpfr) {
        return formatted("%s, %s 1e%s300000000 in size", truth.high < 0 ? "negative" : "positive",
                         truth.exponent < 0 ? "under" : "over", truth.exponent < 0 ? "-" : "");
    }
    MPFR_DECL_INIT(value, 128);
    mpfr_set_d(value, truth.high, MPFR_RNDN);
    if (truth.low != 0) {
        mpfr_add_d(value, value, truth.low, MPFR_RNDN);
    }
    mpfr_mul_2si(value, value, truth.exponent, MPFR_RNDN);
    ValueText made;
    mpfr_snprintf(made.text, sizeof made.text, "%.25Rg", value);
    return made;
}

ValueText bound_text(Bound bound) {
    ValueText text;
    if (bound.force == UNBOUNDED || is_rounded_only(bound)) {
        (void)snprintf(text.text, sizeof text.text, "%s",
                       bound.force == UNBOUNDED ? "none" : "correctly rounded");
    } else if (bound.absolute > 0) {
        (void)snprintf(text.text, sizeof text.text, "%g absolute", bound.absolute);
    } else {
        (void)snprintf(text.text, sizeof text.text, "%g ulp%s", bound.ulps,
                       bound.force == BINDING ? "" : " or derived");
    }
    return text;
}
