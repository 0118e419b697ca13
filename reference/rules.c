#include "reference/rules.h"

#include <string.h>

size_t term_named(const Term *terms, size_t count, const char *name) {
    size_t term = 0;
    while (term < count && strcmp(terms[term].name, name) != 0) {
        term++;
    }
    return term;
}

const Term rule_terms[RULE_COUNT] = {
    [RULE_ULP_BUDGET] = {"ulp-budget", "the error exceeds the budget (OpenCL C, Relative Error as ULPs)"},
    [RULE_ABSOLUTE_BUDGET] = {"absolute-budget",
                              "the absolute error exceeds the budget (OpenCL C, Relative Error as ULPs)"},
    [RULE_CORRECT_ROUNDING] = {"correct-rounding",
                               "the result must be correctly rounded (OpenCL C, Relative Error as ULPs)"},
    [RULE_PRESCRIBED] = {"prescribed",
                         "this edge case has one permitted result (OpenCL C, Edge Case Behavior)"},
    [RULE_NAN] = {"nan", "NaN is due exactly where the function has no value (OpenCL C, Edge Case Behavior)"},
    [RULE_SIGN] =
        {"sign",
         "no formula permitted under relaxed math gives this sign (OpenCL C, Relative Error as ULPs)"},
    [RULE_EXACT] = {"exact", "the result must match bit for bit"},
    [RULE_UNWRITTEN] = {"unwritten", "the kernel left this result unwritten"},
    [RULE_OVERRUN] = {"overrun",
                      "the kernel wrote past the end of its output, or a store changed a neighbour"},
    [RULE_NO_RESULT] = {"no-result", "the driver crashed on this expression, hung, or refused to build it"},
};

const Term observation_terms[OBSERVATION_COUNT] = {
    [OBSERVED_ZERO_SIGN] = {"zero-sign", "a zero of the wrong sign where no clause prescribes the sign"},
    [OBSERVED_PRESCRIBED_FLUSHED] = {"prescribed-flushed",
                                     "a prescribed result changed by permitted flushing"},
    [OBSERVED_BEYOND_DERIVED] = {"beyond-derived", "over 8192 ulp, as a permitted relaxed formula may be"},
    [OBSERVED_NO_FINITE_ERROR] = {"no-finite-error",
                                  "NaN or inf on one side only, where the spec sets no bound"},
    [OBSERVED_UNBOUNDED_FORMULA] = {"unbounded-formula",
                                    "beyond the budget where the permitted relaxed formula has no bound"},
    [OBSERVED_BORROWED_FORMULA] = {"borrowed-formula",
                                   "a half_ function over 8192 ulp, as its relaxed namesake may be"},
    [OBSERVED_UNDEFINED_FLUSHED] = {"undefined-flushed",
                                    "a wrong result of a call that permitted flushing makes undefined"},
    [OBSERVED_PARTLY_FLUSHED] =
        {"partly-flushed", "a subnormal where flushing gives zero, under options that waive edge cases"},
    [OBSERVED_WAIVED_INTEGER] = {"waived-integer",
                                 "a wrong integer result under options that waive accuracy"},
    [OBSERVED_NAN_SIGN] = {"nan-sign", "a NaN of the wrong sign where no clause prescribes the sign"},
    [OBSERVED_SATURATED_NAN] = {"saturated-nan", "a saturated NaN that is not 0, which OpenCL 3.1 forbids"},
};
