#include "test_group/suite.h"

#include "test_group/engine.h"

#define INT ONLY(TYPE_INT)
#define UINT ONLY(TYPE_UINT)
#define WIDE_INTEGERS (INT | UINT | ONLY(TYPE_LONG) | ONLY(TYPE_ULONG))
#define VECTORS (ALL_WIDTHS & ~ONLY(V1))

#define COLLECTIVE(name, types, own_widths, own_engine, own_extension, core, may_diverge, ...)  \
    {                                                                                           \
        name, types, .traits = FOLLOWS_ROUNDING_MODE | NEEDS_INF_NAN, .widths = (own_widths),   \
                     .extension = (own_extension), .language = (core), .engine = &(own_engine), \
                     .detail = &(const GroupFunction) {                                         \
            {__VA_ARGS__}, may_diverge                                                          \
        }                                                                                       \
    }

// Each ends with a Collective. `core` is the version of OpenCL C that has the extension's functions, or 0.
#define WORK_GROUP(name, types, ...) \
    COLLECTIVE("work_group_" name, types, ONLY(V1), work_group_engine, NULL, 0, false, __VA_ARGS__)
#define UNIFORM_ARITHMETIC(name, types, ...)                           \
    COLLECTIVE("work_group_" name, types, ONLY(V1), work_group_engine, \
               "cl_khr_work_group_uniform_arithmetic", 0, false, __VA_ARGS__)
#define SUB_GROUP(name, types, ...) \
    COLLECTIVE("sub_group_" name, types, ONLY(V1), sub_group_engine, NULL, 0, false, __VA_ARGS__)
#define EXTENDED(extension, core, name, types, ...)                                                      \
    COLLECTIVE("sub_group_" name, types, ONLY(V1), sub_group_engine, "cl_khr_subgroup_" extension, core, \
               true, __VA_ARGS__)
#define BALLOTS(name, types, widths, ...) \
    COLLECTIVE(name, types, widths, ballot_engine, "cl_khr_subgroup_ballot", 0, true, __VA_ARGS__)
#define NON_UNIFORM(name, types, ...) \
    EXTENDED("non_uniform_arithmetic", 0, "non_uniform_" name, types, __VA_ARGS__)
#define MASK(name, kind) BALLOTS("get_sub_group_" name "_mask", UINT, ONLY(V1), kind)
#define OF_BALLOT(name, kind) BALLOTS("sub_group_" name, UINT, ONLY(V4), kind)

#define FOLDS(MAKE, name, types, operation)                             \
    MAKE("reduce_" name, types, REDUCE, operation),                     \
        MAKE("scan_inclusive_" name, types, SCAN_INCLUSIVE, operation), \
        MAKE("scan_exclusive_" name, types, SCAN_EXCLUSIVE, operation)
#define CLUSTERED(extension, name, types, operation) \
    EXTENDED(extension, 0, "clustered_reduce_" name, types, REDUCE, operation, true)

#define BASIC_OPERATIONS(EACH, how, types) \
    EACH(how, "add", types, FOLD_ADD), EACH(how, "min", types, FOLD_MIN), EACH(how, "max", types, FOLD_MAX)
#define FURTHER_OPERATIONS(EACH, how, integers)                                                \
    EACH(how, "mul", REAL_TYPES | (integers), FOLD_MUL), EACH(how, "and", integers, FOLD_AND), \
        EACH(how, "or", integers, FOLD_OR), EACH(how, "xor", integers, FOLD_XOR),              \
        EACH(how, "logical_and", INT, LOGICAL_AND), EACH(how, "logical_or", INT, LOGICAL_OR),  \
        EACH(how, "logical_xor", INT, LOGICAL_XOR)

static const Function work_group_functions[] = {
    WORK_GROUP("all", INT, REDUCE, LOGICAL_AND),
    WORK_GROUP("any", INT, REDUCE, LOGICAL_OR),
    WORK_GROUP("broadcast", REAL_TYPES | WIDE_INTEGERS, BROADCAST),
    BASIC_OPERATIONS(FOLDS, WORK_GROUP, REAL_TYPES | WIDE_INTEGERS),
    FURTHER_OPERATIONS(FOLDS, UNIFORM_ARITHMETIC, WIDE_INTEGERS),
    {0}};

static const Function sub_group_functions[] = {
    SUB_GROUP("all", INT, REDUCE, LOGICAL_AND),
    SUB_GROUP("any", INT, REDUCE, LOGICAL_OR),
    SUB_GROUP("broadcast", ALL_TYPES, BROADCAST),
    COLLECTIVE("sub_group_broadcast", ALL_TYPES, VECTORS, sub_group_engine, "cl_khr_subgroup_extended_types",
               310, false, BROADCAST),
    BASIC_OPERATIONS(FOLDS, SUB_GROUP, ALL_TYPES),
    EXTENDED("shuffle", 310, "shuffle", ALL_TYPES, SHUFFLE),
    EXTENDED("shuffle", 310, "shuffle_xor", ALL_TYPES, SHUFFLE_XOR),
    EXTENDED("shuffle_relative", 310, "shuffle_up", ALL_TYPES, SHUFFLE_UP),
    EXTENDED("shuffle_relative", 310, "shuffle_down", ALL_TYPES, SHUFFLE_DOWN),
    EXTENDED("rotate", 310, "rotate", ALL_TYPES, ROTATE),
    EXTENDED("rotate", 310, "clustered_rotate", ALL_TYPES, ROTATE, .clustered = true),
    EXTENDED("non_uniform_vote", 0, "elect", INT, ELECT),
    EXTENDED("non_uniform_vote", 0, "non_uniform_all", INT, REDUCE, LOGICAL_AND),
    EXTENDED("non_uniform_vote", 0, "non_uniform_any", INT, REDUCE, LOGICAL_OR),
    EXTENDED("non_uniform_vote", 0, "non_uniform_all_equal", ALL_TYPES, REDUCE, ALL_EQUAL),
    BALLOTS("sub_group_non_uniform_broadcast", ALL_TYPES, ONLY(V1), BROADCAST),
    BALLOTS("sub_group_non_uniform_broadcast", ALL_TYPES, VECTORS, BROADCAST),
    BALLOTS("sub_group_broadcast_first", ALL_TYPES, ONLY(V1), BROADCAST_FIRST),
    BALLOTS("sub_group_ballot", INT, ONLY(V1), BALLOT, LOGICAL_OR),
    OF_BALLOT("inverse_ballot", INVERSE_BALLOT),
    OF_BALLOT("ballot_bit_extract", BIT_EXTRACT),
    OF_BALLOT("ballot_bit_count", BIT_COUNT),
    OF_BALLOT("ballot_inclusive_scan", COUNT_INCLUSIVE),
    OF_BALLOT("ballot_exclusive_scan", COUNT_EXCLUSIVE),
    OF_BALLOT("ballot_find_lsb", FIND_LSB),
    OF_BALLOT("ballot_find_msb", FIND_MSB),
    MASK("eq", MASK_EQ),
    MASK("ge", MASK_GE),
    MASK("gt", MASK_GT),
    MASK("le", MASK_LE),
    MASK("lt", MASK_LT),
    BASIC_OPERATIONS(FOLDS, NON_UNIFORM, ALL_TYPES),
    FURTHER_OPERATIONS(FOLDS, NON_UNIFORM, INTEGER_TYPES),
    BASIC_OPERATIONS(CLUSTERED, "clustered_reduce", ALL_TYPES),
    FURTHER_OPERATIONS(CLUSTERED, "clustered_reduce", INTEGER_TYPES),
    {0}};

Suite group_suite = {work_group_functions, sub_group_functions, NULL};
