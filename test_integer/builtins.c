// The integer built-ins other than rotate.
#include "common/catalog/catalog.h"
#include "reference/integer/integer.h"
#include "test_integer/inputs.h"
#include "test_integer/suite.h"

#define WORD_TYPES (ONLY(TYPE_INT) | ONLY(TYPE_UINT))
#define BIT_OPS .extension = "cl_khr_extended_bit_ops", .language = 310
#define LAST_TWO (ONLY(1) | ONLY(2))

// In OpenCL C the four products of byte vectors share one name. Here each takes its operands' signs.
#define VECTOR_DOT(call)                                                                     \
    .inputs = dot_inputs, .expression = (call), .widths = ONLY(V1), .traits = NEEDS_FEATURE, \
    .extension = "__opencl_c_integer_dot_product_input_4x8bit"
#define PACKED_DOT                                                     \
    .inputs = dot_inputs, .widths = ONLY(V1), .traits = NEEDS_FEATURE, \
    .extension = "cl_khr_integer_dot_product", .language = 310

static const char factors[] = "1 0 2 -1 3 8388607 -8388608 16777215 256 65536 65535 -2";
static const char lower_bounds[] = "0 1 -1 -128 16 2 -2 -32768 -2147483648 -9223372036854775808";
static const char upper_bounds[] =
    "255 1 127 0 -1 2 100 32767 65535 2147483647 4294967295 9223372036854775807";
static const char places[] = "0 1 8 4 7 16 32 31 24 64 63 33";
static const char fields[] = "0 0x1 0x8 0x404 0x701 0x808 0x10 0x1010 0x20 0x1f01 0x2000 0x2020 0x40 0x4000";

const Function integer_functions[] = {
    {"abs", INTEGER_TYPES, &abs_definition, .inputs = bit_inputs},
    {"abs_diff", INTEGER_TYPES, &abs_diff_definition, .inputs = sum_inputs},
    {"add_sat", INTEGER_TYPES, &add_sat_definition, .inputs = sum_inputs},
    {"sub_sat", INTEGER_TYPES, &sub_sat_definition, .inputs = sum_inputs},
    {"hadd", INTEGER_TYPES, &hadd_definition, .inputs = sum_inputs},
    {"rhadd", INTEGER_TYPES, &rhadd_definition, .inputs = sum_inputs},
    {"max", INTEGER_TYPES, &integer_max_definition, .inputs = sum_inputs, .scalar_overload = ONLY(1)},
    {"min", INTEGER_TYPES, &integer_min_definition, .inputs = sum_inputs, .scalar_overload = ONLY(1)},
    {"clamp", INTEGER_TYPES, &integer_clamp_definition, .inputs = integer_clamp_inputs,
     .scalar_overload = LAST_TWO, .literals = {NULL, lower_bounds, upper_bounds}},
    {"clz", INTEGER_TYPES, &clz_definition, .inputs = bit_inputs},
    {"ctz", INTEGER_TYPES, &ctz_definition, .inputs = bit_inputs, .language = 200},
    {"popcount", INTEGER_TYPES, &popcount_definition, .inputs = bit_inputs, .language = 120},
    {"mul_hi", INTEGER_TYPES, &mul_hi_definition, .inputs = product_inputs},
    {"mad_hi", INTEGER_TYPES, &mad_hi_definition, .inputs = product_inputs},
    {"mad_sat", INTEGER_TYPES, &mad_sat_definition, .inputs = product_inputs},
    {"upsample", INTEGER_TYPES - ONLY(TYPE_LONG) - ONLY(TYPE_ULONG), &upsample_definition,
     .inputs = bit_inputs},
    {"mul24", WORD_TYPES, &mul24_definition, .inputs = factor24_inputs, .literals = {factors, factors}},
    {"mad24", WORD_TYPES, &mad24_definition, .inputs = factor24_inputs, .literals = {factors, factors}},

    {"bit_reverse", INTEGER_TYPES, &bit_reverse_definition, .inputs = bit_inputs, BIT_OPS},
    {"bitfield_insert", INTEGER_TYPES, &bitfield_insert_definition, .inputs = insert_inputs,
     .expression = "bitfield_insert(a, b, c / 256, c % 256)", .always_scalar = ONLY(2),
     .count_positions = ONLY(2), BIT_OPS, .literals = {NULL, NULL, fields}},
    {"bitfield_extract_signed", INTEGER_TYPES, &bitfield_extract_signed_definition, .inputs = extract_inputs,
     .always_scalar = LAST_TWO, .count_positions = LAST_TWO, BIT_OPS, .literals = {NULL, places, places}},
    {"bitfield_extract_unsigned", INTEGER_TYPES, &bitfield_extract_unsigned_definition,
     .inputs = extract_inputs, .always_scalar = LAST_TWO, .count_positions = LAST_TWO, BIT_OPS,
     .literals = {NULL, places, places}},

    {"dot_uu", ONLY(TYPE_UINT), &dot_uu_definition, VECTOR_DOT("dot(as_uchar4(a), as_uchar4(b))")},
    {"dot_ss", ONLY(TYPE_INT), &dot_ss_definition, VECTOR_DOT("dot(as_char4(a), as_char4(b))")},
    {"dot_us", ONLY(TYPE_INT), &dot_us_definition, VECTOR_DOT("dot(as_uchar4(a), as_char4(b))")},
    {"dot_su", ONLY(TYPE_INT), &dot_su_definition, VECTOR_DOT("dot(as_char4(a), as_uchar4(b))")},
    {"dot_acc_sat_uu", ONLY(TYPE_UINT), &dot_acc_sat_uu_definition,
     VECTOR_DOT("dot_acc_sat(as_uchar4(a), as_uchar4(b), c)")},
    {"dot_acc_sat_ss", ONLY(TYPE_INT), &dot_acc_sat_ss_definition,
     VECTOR_DOT("dot_acc_sat(as_char4(a), as_char4(b), c)")},
    {"dot_acc_sat_us", ONLY(TYPE_INT), &dot_acc_sat_us_definition,
     VECTOR_DOT("dot_acc_sat(as_uchar4(a), as_char4(b), c)")},
    {"dot_acc_sat_su", ONLY(TYPE_INT), &dot_acc_sat_su_definition,
     VECTOR_DOT("dot_acc_sat(as_char4(a), as_uchar4(b), c)")},
    {"dot_4x8packed_uu_uint", ONLY(TYPE_UINT), &dot_uu_definition, PACKED_DOT},
    {"dot_4x8packed_ss_int", ONLY(TYPE_INT), &dot_ss_definition, PACKED_DOT},
    {"dot_4x8packed_us_int", ONLY(TYPE_INT), &dot_us_definition, PACKED_DOT},
    {"dot_4x8packed_su_int", ONLY(TYPE_INT), &dot_su_definition, PACKED_DOT},
    {"dot_acc_sat_4x8packed_uu_uint", ONLY(TYPE_UINT), &dot_acc_sat_uu_definition, PACKED_DOT},
    {"dot_acc_sat_4x8packed_ss_int", ONLY(TYPE_INT), &dot_acc_sat_ss_definition, PACKED_DOT},
    {"dot_acc_sat_4x8packed_us_int", ONLY(TYPE_INT), &dot_acc_sat_us_definition, PACKED_DOT},
    {"dot_acc_sat_4x8packed_su_int", ONLY(TYPE_INT), &dot_acc_sat_su_definition, PACKED_DOT},
    {0}};
