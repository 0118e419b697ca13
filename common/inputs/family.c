#include "common/inputs/family.h"

#include "common/inputs/portable/general.h"

INTEGER_FAMILY(uniform_bits);
REAL_FAMILY(any_binade);
REAL_FAMILY(moderate_reals);
REAL_FAMILY(patterned_reals);
REAL_FAMILY(edge_reals);

const Share general_real_inputs[] = {{&uniform_bits_family, 1},   {&any_binade_family, 1},
                                     {&moderate_reals_family, 1}, {&patterned_reals_family, 1},
                                     {&edge_reals_family, 1},     {0}};

const Share literal_partner_inputs[] = {
    {&any_binade_family, 1}, {&moderate_reals_family, 2}, {&patterned_reals_family, 1}, {0}};
