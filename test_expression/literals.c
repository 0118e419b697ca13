#include "test_expression/literals.h"

#include <inttypes.h>

#include "common/text/user_value.h"

static const struct {
    const char *name;
    Value value;
} macros[] = {{"INFINITY", {TYPE_FLOAT, 0x7f800000}},
              {"NAN", {TYPE_FLOAT, 0x7fc00000}},
              {"FLT_MIN", {TYPE_FLOAT, 0x00800000}},
              {"FLT_MAX", {TYPE_FLOAT, 0x7f7fffff}},
              {"DBL_MIN", {TYPE_DOUBLE, 0x0010000000000000}},
              {"DBL_MAX", {TYPE_DOUBLE, 0x7fefffffffffffff}},
              {"INT_MIN", {TYPE_INT, 0x80000000}},
              {"INT_MAX", {TYPE_INT, INT32_MAX}},
              {"UINT_MAX", {TYPE_UINT, UINT32_MAX}},
              {"LONG_MIN", {TYPE_LONG, 0x8000000000000000}},
              {"LONG_MAX", {TYPE_LONG, INT64_MAX}},
              {"ULONG_MAX", {TYPE_ULONG, UINT64_MAX}}};

static const char *parse_real(const char *word, Value *value) {
    const size_t length = strlen(word);
    const char suffix = g_ascii_tolower(word[length - 1]);
    value->type = TYPE_DOUBLE;
    if (suffix == 'f' || suffix == 'h') {
        value->type = suffix == 'f' ? TYPE_FLOAT : TYPE_HALF;
    }
    g_autofree char *digits = g_strndup(word, length - (value->type != TYPE_DOUBLE));
    // With a sign it cannot be taken for raw bits.
    g_autofree char *number = g_strconcat("+", digits, NULL);
    return user_value_parse(number, value->type, &value->bits);
}

// C99 6.4.4.1: the first type that holds it, of those that its suffix and base allow.
static const char *parse_integer(const char *word, bool is_hex, Value *value) {
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", NULL};
    char *end = NULL;
    errno = 0;
    value->bits = g_ascii_strtoull(word, &end, 0);
    const bool overflowed = errno != 0;
    g_autofree char *suffix = g_ascii_strdown(end, -1);
    if (!g_strv_contains(suffixes, suffix)) {
        return "is not a number";
    }
    const bool is_unsigned = strchr(suffix, 'u') != NULL, may_be_unsigned = is_hex || *word == '0';
    for (value->type = strchr(suffix, 'l') ? TYPE_LONG : TYPE_INT; value->type < TYPE_COUNT; value->type++) {
        const Format format = type_format(value->type);
        const bool allowed = format.is_signed ? !is_unsigned : is_unsigned || may_be_unsigned;
        if (allowed && !overflowed && value->bits <= all_bits(format) >> format.is_signed) {
            return NULL;
        }
    }
    return "is too large for its type";
}

const char *literal_parse(const char *word, Value *value) {
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
        if (g_str_equal(word, macros[i].name)) {
            *value = macros[i].value;
            return NULL;
        }
    }
    if (!g_ascii_isdigit(word[*word == '.'])) {
        return "is not a number";
    }
    const bool is_hex = g_ascii_strncasecmp(word, "0x", 2) == 0;
    return strpbrk(word, is_hex ? "pP" : ".eE") ? parse_real(word, value)
                                                : parse_integer(word, is_hex, value);
}

static void append_real(GString *text, Value value) {
    const double real = decode_real(type_format(value.type), value.bits);
    // The macros are floats, and only some compilers know a suffix for half.
    if (value.type == TYPE_HALF || (value.type == TYPE_DOUBLE && !isfinite(real))) {
        g_string_append_printf(text, "(%s)", type_name(value.type));
    }
    const char *suffix = value.type == TYPE_DOUBLE ? "" : "f";
    if (isnan(real)) {
        g_string_append(text, "NAN");
    } else if (isinf(real)) {
        g_string_append(text, real < 0 ? "-INFINITY" : "INFINITY");
    } else if (fabs(real) < 0x1p17 && real * 8 == trunc(real * 8)) {
        g_string_append_printf(text, "%.9g%s%s", real, real == trunc(real) ? ".0" : "", suffix);
    } else {
        g_string_append_printf(text, "%a%s", real, suffix);
    }
}

static void append_integer(GString *text, Value value) {
    static const char *const suffixes[TYPE_COUNT] = {
        [TYPE_INT] = "", [TYPE_UINT] = "U", [TYPE_LONG] = "L", [TYPE_ULONG] = "UL"};
    const Format format = type_format(value.type);
    const int64_t whole = decode_integer(format, value.bits);
    if (is_promoted(value.type)) {
        g_string_append_printf(text, "(%s)%" PRId64, type_name(value.type), whole);
    } else if (format.is_signed && value.bits == sign_bit(format)) {
        g_string_append(text, value.type == TYPE_INT ? "INT_MIN" : "LONG_MIN");
    } else if (format.is_signed) {
        g_string_append_printf(text, "%" PRId64 "%s", whole, suffixes[value.type]);
    } else {
        g_string_append_printf(text, value.bits > UINT16_MAX ? "%#" PRIx64 "%s" : "%" PRIu64 "%s", value.bits,
                               suffixes[value.type]);
    }
}

void append_literal(GString *text, Value value) {
    (is_real(type_format(value.type)) ? append_real : append_integer)(text, value);
}

static void list_reals(ValueList *list, Format format) {
    const double values[] = {0,     -0.0,  1,      -1,     2,      DOUBLE_INFINITY,  DOUBLE_NAN, 0.5,
                             255,   -2,    3,      -0.5,   0.1,    -DOUBLE_INFINITY, 127,        -128,
                             65535, 32767, -32768, 0x1p24, 0x1p31, -0x1p31,          0x1p32,     0x1p63};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        value_list_add(list, format, encode_real(format, values[i]));
    }
    value_list_add(list, format, smallest_normal_bits(format));
    value_list_add(list, format, infinity_bits(format) - 1);
}

static void list_integers(ValueList *list, Format format) {
    const int64_t top = (int64_t)sign_bit(format), under_top = (int64_t)(sign_bit(format) - 1);
    const int64_t values[] = {0,    1,      -1,        2,         top,        under_top, 255,      127,
                              128,  -128,   3,         7,         8,          -2,        15,       16,
                              256,  65535,  32767,     32768,     -32768,     65536,     -256,     0xff00,
                              0xf0, -65536, INT32_MAX, INT32_MIN, UINT32_MAX, 1L << 31,  1L << 32, 0xffffff};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        value_list_add(list, format, (uint64_t)values[i]);
    }
}

const ValueList *telling_literals(Type type) {
    static ValueList *lists[TYPE_COUNT];
    if (g_once_init_enter(&lists[type])) {
        ValueList *list = g_new0(ValueList, 1);
        (is_real(type_format(type)) ? list_reals : list_integers)(list, type_format(type));
        g_once_init_leave(&lists[type], list);
    }
    return lists[type];
}

Value literal_for(const Step *step, size_t position, uint64_t word) {
    const Type type = step->subject.argument_types[position];
    const Format format = type_format(type);
    const uint64_t choice = word >> 8;
    if (step->function->count_positions & ONLY(position)) {
        return (Value){type, 1 + choice % (uint64_t)(format.bits - 1)};
    }
    if (!is_real(format) && word % 4 == 0) { // A run of ones.
        const uint64_t ones = all_bits(format) >> choice % (uint64_t)format.bits;
        return (Value){type, (ones << (choice >> 8) % 2 * ((choice >> 16) % (uint64_t)format.bits)) &
                                 all_bits(format)};
    }
    const ValueList *list = telling_literals(type);
    return (Value){type, list->bits[choice % (word % 4 == 1 ? 6 : list->count)]};
}
