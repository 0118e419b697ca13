// A placeholder has one value throughout a shape, and a digit after its name makes another with the same
// choices.
//     $T the case's type    $U, $S its unsigned and signed twins    $W, $N wider and narrower types of its
//     kind $I any integer type   $R any real type                        $bits its size $k a literal $mask a
//     run of ones                     $count a shift by less than its size
// The others are in `words`.
#include "test_expression/shape_table.h"

#include "test_expression/literals.h"

// clang-format off
const Shape plain_shapes[] = {
    // A comparison chooses, often between its own operands.
    {ALL_TYPES, "x $cmp $k ? ($W)$k : ($W)x"},
    {ALL_TYPES, "x $cmp $k ? $k : x"},
    {ALL_TYPES, "x $cmp $k ? y : $k"},
    {ALL_TYPES, "x $cmp $k ? x : $k2"},
    {ALL_TYPES, "x $cmp y ? x : y"},
    {ALL_TYPES, "x $cmp $k ? -x : x"},
    {ALL_TYPES, "x $cmp y ? x - y : y - x"},
    {ALL_TYPES, "x $cmp y ? x - y : $k"},
    {ALL_TYPES, "x $cmp y ? z $op $k : z"},
    {ALL_TYPES, "x $cmp $k ? x $op y : y"},
    {ALL_TYPES, "x $cmp $k ? $k : (x $cmp2 $k2 ? $k2 : x)"},
    {ALL_TYPES, "x $cmp $k ? ($N)x : ($N)$k"},
    {ALL_TYPES, "$min($min2(x, $k), $k2)"},
    {ALL_TYPES, "(x $cmp $k) $logic (x $cmp2 $k2)"},
    {ALL_TYPES, "(x $cmp y) $logic (y $cmp2 x)"},
    {ALL_TYPES, "(x $op $k) $cmp $k2"},
    {ALL_TYPES, "($T)(x $cmp y) $op z"},
    {INTEGER_TYPES, "(x $op y) $cmp x ? $k : x $op y"},
    {INTEGER_TYPES, "x $cmp $k ? $f(x) : $f(y)"},
    {INTEGER_TYPES, "x == 0 ? ($T)$count : $f(x)"},
    {INTEGER_TYPES, "(x & $mask) $cmp $k ? y $op $k2 : y"},
    {REAL_TYPES, "$class(x) ? $k : $f(x)"},
    {REAL_TYPES, "$f(x) $cmp $k"},
    {REAL_TYPES, "$class(x $op $k)"},

    // What is known of an operand's range lets a step be simplified.
    {ALL_TYPES, "$f($min($k, x))"},
    {ALL_TYPES, "$f(($T)(x $op $k))"},
    {ALL_TYPES, "$f(($T)$f2(x))"},
    {ALL_TYPES, "$g(($T)$f(x), x)"},
    {ALL_TYPES, "$g($g2(x, $k), $k2)"},
    {ALL_TYPES, "$g(($T)x, ($T)y)", "$N x, y"},
    {ALL_TYPES, "$g(($T)-x, ($T)-y)"},
    {ALL_TYPES, "(x $op $k) $op2 $k2"},
    {ALL_TYPES, "(x $op y) $op2 x"},
    {ALL_TYPES, "(x $op y) $op2 (x $op z)"},

    // Shifts and masks, and changes of width.
    {INTEGER_TYPES, "convert_$W_sat(x) $shift $count"},
    {INTEGER_TYPES, "($W)(x $shift $count)"},
    {INTEGER_TYPES, "($W)x $shift $count"},
    {INTEGER_TYPES, "(x & $mask) $shift $count"},
    {INTEGER_TYPES, "(x $shift $count) & $mask"},
    {INTEGER_TYPES, "(x $shift $count) $shift2 $count2"},
    {INTEGER_TYPES, "($N)(x >> $count)"},
    {INTEGER_TYPES, "($T)(uchar)(x >> $count) $op y"},
    {INTEGER_TYPES, "(x & $mask) | (y & ~$mask)"},
    {INTEGER_TYPES, "(x & (($T)1 << y)) $cmp 0"},
    {INTEGER_TYPES, "(uchar)((x & 15) | (y << 4))"},
    {INTEGER_TYPES, "($N)$min($min2(x, $k), $k2)"},
    {INTEGER_TYPES, "convert_$I_sat(x $op y)"},
    {INTEGER_TYPES, "($T)((($W)x $op ($W)y) >> $count)"},
    {INTEGER_TYPES, "($T)((($W)x * ($W)y) >> $bits)"},
    {INTEGER_TYPES, "($T)((($W)x + ($W)y + 1) >> 1)"},
    {INTEGER_TYPES, "($W)x * ($W)y + ($W)z"},
    {ALL_TYPES, "($T)(($W)x $op ($W)y)"},
    {ALL_TYPES, "($T)$f(($W)x)"},

    // Rotations, written as shifts.
    {INTEGER_TYPES, "($U)((x << $count) $join (x >> ($bits - $count)))", "$U x"},
    {INTEGER_TYPES, "($U)((x << $count) $join (y >> ($bits - $count)))", "$U x, y"},
    {INTEGER_TYPES, "($U)((x << (y & ($bits - 1))) | (x >> (-y & ($bits - 1))))", "$U x, y"},
    {INTEGER_TYPES, "($U)((x >> y) $join (x << ($bits - y)))", "$U x, y"},
    {INTEGER_TYPES, "rotate(rotate(x, ($T)$count), y)"},
    {INTEGER_TYPES, "rotate(($T)(x & $mask), ($T)$count)"},

    // Division.
    {INTEGER_TYPES, "(x / $divisor) % $divisor2"},
    {INTEGER_TYPES, "(x * y) / x != y"},
    {INTEGER_TYPES, "(x % $divisor) $cmp $k"},
    {INTEGER_TYPES, "x - (x / $divisor) * $divisor"},
    {INTEGER_TYPES, "(x $op $k) / $divisor"},
    {INTEGER_TYPES, "x / y, x % y"},

    // Mixed types.
    {INTEGER_TYPES, "x $op y", "$T x; $I y"},
    {ALL_TYPES, "($R)x $cmp ($R)y"},
    {INTEGER_TYPES, "($I)($R)x"},
    {INTEGER_TYPES, "($R)x $sum ($R)y"},
    {INTEGER_TYPES, "convert_$R$rounding(x $op $k)"},
    {REAL_TYPES, "($T)($I)x"},
    {REAL_TYPES, "convert_$I_sat$rounding(x $op $k)"},
    {REAL_TYPES, "($I)$f(x)"},
    {REAL_TYPES, "as_$T(as_$U(x) $join ($U)$mask)"},

    // A step that may be fused into a narrowing, or with another.
    {REAL_TYPES, "convert_$N$rounding(x $op y)"},
    {REAL_TYPES, "($N)(x * y)"},
    {REAL_TYPES, "($N)fma(x, y, z)"},
    {REAL_TYPES, "($N)($R)x"},
    {REAL_TYPES, "($T)fma(($W)x, ($W)y, ($W)z)"},
    {REAL_TYPES, "-fma(x, $k, y)"},
    {REAL_TYPES, "(x * $k) $sum y"},

    // Functions with a budget, which compilers rewrite on what they know of the arguments.
    {REAL_TYPES, "$pow($f(x), y)"},
    {REAL_TYPES, "$pow(x, ($T)y)", "$T x; $I y"},
    {REAL_TYPES, "$pow($base, x)"},
    {REAL_TYPES, "$pow($base, ($T)x)", "$I x"},
    {REAL_TYPES, "$pow($f(x), $exponent)"},
    {REAL_TYPES, "$pow(x * x, $exponent)"},
    {REAL_TYPES, "$pow(x, $f(y))"},
    {REAL_TYPES, "$pown(-x, $small * y)", "$T x; int y"},
    {REAL_TYPES, "$pown($f(x), y $join $small)", "$T x; int y"},
    {REAL_TYPES, "ldexp($k, x)", "int x"},
    {REAL_TYPES, "ldexp(ldexp(x, y), $small)", "$T x; int y"},
    {REAL_TYPES, "x * ldexp($base, y)", "$T x; int y"},
    {REAL_TYPES, "$math($f(x))"},
    {REAL_TYPES, "$math(($T)x)", "$I x"},
    {REAL_TYPES, "$f(x) / $f2(y)"},
    {0}};

const Shape divisible_shapes[] = {
    // Two results with a part in common. The first is two rounds of a butterfly.
    {REAL_TYPES, "fma(x, fma(-x, y, z), fma(x, y, z)), fma(-x, fma(-x, y, z), fma(x, y, z))"},
    {ALL_TYPES, "(x * y + z) + (z - x * y), (x * y + z) - (z - x * y)"},
    {ALL_TYPES, "(x $op y) $op2 z, (x $op y) $op3 z"},
    {ALL_TYPES, "$g(($T)$f(x), y), $g2(($T)$f(x), y)"},
    {ALL_TYPES, "x $op y, (x $op y) $cmp x"},
    {ALL_TYPES, "x $cmp y ? x : y, x $cmp y ? y : x"},

    {INTEGER_TYPES, "x $cmp y", "$U x; $S y"},
    {INTEGER_TYPES, "x >= y ? x : y", "$U x; $S y"},
    {INTEGER_TYPES, "x $cmp y", "$T x; $I y"},
    {ALL_TYPES, "x $cmp $k ? y : x"},
    {ALL_TYPES, "($W)x $op ($W)y"},
    {ALL_TYPES, "($N)(x $op y)"},
    {ALL_TYPES, "$f(($T)(x $op y))"},
    {ALL_TYPES, "$g(($T)-x, ($T)$f(y))"},
    {INTEGER_TYPES, "(x $shift $count) $op (y & $mask)"},
    {INTEGER_TYPES, "(x / $divisor) $op y"},
    {0}};
// clang-format on

static const struct {
    const char *name, *for_integers, *for_reals; // Blank-separated.
} words[] = {
    {"cmp", "< != >= > == <=", "< != >= > == <="},
    {"op", "+ - * & | ^", "+ * - /"},
    {"sum", "+ - *", "+ -"},
    {"logic", "&& || ^", "&& || ^"},
    {"join", "| ^ + &", "| ^ + &"},
    {"shift", "<< >>"},
    {"min", "max min", "fmax fmin max min"},
    {"f", "clz abs popcount ctz", "fabs - floor rint trunc ceil round sign sqrt"},
    {"g", "add_sat sub_sat mul_hi hadd rhadd min max rotate", "copysign fmin fmax fdim step maxmag minmag"},
    {"class", NULL, "isnan isinf signbit isfinite isnormal"},
    {"rounding", "_rte _rtz _rtp _rtn", "_rte _rtz _rtp _rtn"},
    {"divisor", "65536 6 3 7 -1 2 10 255 -8 16 1000 -3"},
    {"small", NULL, "2 1 -1 3 -2 127 -128"},
    {"pow", NULL, "pow powr"},
    {"pown", NULL, "pown rootn ldexp"},
    {"base", NULL, "2 10 1 0.5f -1 4 -2 0"},
    {"exponent", NULL, "0.5f 2 -1 -0.5f 3 1 0 -2 0.25f 1.5f"},
    {"math", NULL, "exp2 sqrt cos sin exp log log2 rsqrt cbrt tan exp10 cospi sinpi atan tanh"},
};

static bool stands_for_type(char name, Type type, Type other) {
    const Format own = type_format(type), format = type_format(other);
    const bool is_of_its_kind = is_real(format) == is_real(own);
    switch (name) {
    case 'T':
        return other == type;
    case 'U':
        return other == type_in_role(type, ROLE_UNSIGNED);
    case 'S':
        return other == type_in_role(type, ROLE_SIGNED);
    case 'W':
        return is_of_its_kind && format.bits > own.bits;
    case 'N':
        return is_of_its_kind && format.bits < own.bits;
    default:
        return is_real(format) == (name == 'R');
    }
}

static void add_literal_text(GPtrArray *choices, Value value) {
    GString *text = g_string_new(NULL);
    append_literal(text, value);
    g_ptr_array_add(choices, g_string_free(text, FALSE));
}

// Beside a real, they are of its unsigned twin.
static void add_masks(GPtrArray *choices, Type type) {
    const Type integer = is_real(type_format(type)) ? type_in_role(type, ROLE_UNSIGNED) : type;
    const Format format = type_format(integer);
    const uint64_t top = sign_bit(format), all = all_bits(format), half = all >> format.bits / 2;
    const uint64_t masks[] = {all << (format.bits - 4), top - 1, top, half, ~half, 1, 15, half << 4, top | 3};
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        add_literal_text(choices, (Value){integer, masks[i] & all});
    }
}

static void add_counts(GPtrArray *choices, int32_t bits) {
    const int32_t counts[] = {bits - 1, 1, bits / 2, bits * 3 / 4 - 1, bits - 8, 8, 4, bits / 2 - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree char *text = g_strdup_printf("%d", counts[i]);
        if (counts[i] % bits != 0 && !g_ptr_array_find_with_equal_func(choices, text, g_str_equal, NULL)) {
            g_ptr_array_add(choices, g_steal_pointer(&text));
        }
    }
}

static void add_words(GPtrArray *choices, const char *name, bool for_reals) {
    size_t i = 0;
    while (!g_str_equal(words[i].name, name)) {
        i++;
    }
    g_auto(GStrv) all = g_strsplit(for_reals ? words[i].for_reals : words[i].for_integers, " ", -1);
    for (char **word = all; *word; word++) {
        g_ptr_array_add(choices, g_strdup(*word));
    }
}

GPtrArray *placeholder_choices(const char *name, Type type) {
    // The commonest types come first, and half, which few devices have, last.
    static const Type types[] = {TYPE_INT,    TYPE_LONG, TYPE_UINT,  TYPE_UCHAR,  TYPE_SHORT, TYPE_ULONG,
                                 TYPE_USHORT, TYPE_CHAR, TYPE_FLOAT, TYPE_DOUBLE, TYPE_HALF};
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    if (g_ascii_isupper(*name)) {
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
            if (stands_for_type(*name, type, types[i])) {
                g_ptr_array_add(choices, g_strdup(type_name(types[i])));
            }
        }
    } else if (g_str_equal(name, "k")) {
        for (size_t i = 0; i < telling_literals(type)->count; i++) {
            add_literal_text(choices, (Value){type, telling_literals(type)->bits[i]});
        }
    } else if (g_str_equal(name, "mask")) {
        add_masks(choices, type);
    } else if (g_str_equal(name, "count")) {
        add_counts(choices, type_format(type).bits);
    } else if (g_str_equal(name, "bits")) {
        g_ptr_array_add(choices, g_strdup_printf("%d", type_format(type).bits));
    } else {
        add_words(choices, name, is_real(type_format(type)));
    }
    return choices;
}
