#include "common/inputs/family.h"

#include "common/inputs/portable/general.h"

INTEGER_FAMILY(uniform_bits_family, uniform_bits);
GENERAL_FAMILY(any_binade_family, any_binade);
GENERAL_FAMILY(moderate_reals_family, moderate_reals);
GENERAL_FAMILY(patterned_reals_family, patterned_reals);
GENERAL_FAMILY(edge_reals_family, edge_reals);

const WeightedFamily general_real_inputs[] = {{&uniform_bits_family, 1},   {&any_binade_family, 1},
                                              {&moderate_reals_family, 1}, {&patterned_reals_family, 1},
                                              {&edge_reals_family, 1},     {0}};

const WeightedFamily literal_partner_inputs[] = {
    {&any_binade_family, 1}, {&moderate_reals_family, 2}, {&patterned_reals_family, 1}, {0}};
