#include "test_math/power_inputs.h"

#include "test_math/portable/power_inputs.h"

REAL_FAMILY(power_any_base_family, power_any_base);
REAL_FAMILY(power_small_base_family, power_small_base);
REAL_FAMILY(power_near_one_family, power_near_one);
REAL_FAMILY(power_subnormal_base_family, power_subnormal_base);
REAL_FAMILY(power_patterned_base_family, power_patterned_base);
REAL_FAMILY(power_at_edges_family, power_at_edges);
REAL_FAMILY(power_subnormal_result_family, power_subnormal_result);
REAL_FAMILY(power_small_result_family, power_small_result);
REAL_FAMILY(power_simple_exponent_family, power_simple_exponent);
REAL_FAMILY(power_whole_exponent_family, power_whole_exponent);
REAL_FAMILY(power_negative_base_family, power_negative_base);
REAL_FAMILY(power_nearly_whole_family, power_nearly_whole);
REAL_FAMILY(power_exact_family, power_exact);
REAL_FAMILY(pown_any_n_family, pown_any_n);
REAL_FAMILY(pown_small_n_family, pown_small_n);
REAL_FAMILY(pown_small_base_family, pown_small_base);
REAL_FAMILY(pown_near_one_family, pown_near_one);
REAL_FAMILY(pown_edge_n_family, pown_edge_n);
REAL_FAMILY(pown_exact_family, pown_exact);
REAL_FAMILY(edge_real_and_int_family, edge_real_and_int);

#define POSITIVE_BASE_FAMILIES                                                                             \
    {&power_any_base_family, 8}, {&power_small_base_family, 10}, {&power_near_one_family, 8},              \
        {&power_subnormal_base_family, 2}, {&power_patterned_base_family, 3}, {&power_at_edges_family, 5}, \
        {&power_subnormal_result_family, 3}, {&power_small_result_family, 4},                              \
        {&power_simple_exponent_family, 3}, {&power_whole_exponent_family, 3}, {&power_exact_family, 2},   \
        {&power_nearly_whole_family, 1}, {&uniform_bits_family, 2}, {&edge_reals_family, 2}, {             \
        &moderate_reals_family, 1                                                                          \
    }

const WeightedFamily pow_inputs[] = {POSITIVE_BASE_FAMILIES, {&power_negative_base_family, 7}, {0}};
const WeightedFamily powr_inputs[] = {POSITIVE_BASE_FAMILIES, {0}};

const WeightedFamily pown_inputs[] = {
    {&pown_any_n_family, 14},    {&pown_small_n_family, 18},     {&pown_small_base_family, 12},
    {&pown_near_one_family, 10}, {&pown_edge_n_family, 4},       {&pown_exact_family, 3},
    {&uniform_bits_family, 1},   {&edge_real_and_int_family, 2}, {0}};
