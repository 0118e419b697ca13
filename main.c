// The ulpgate command: all the catalogs as one run.
#include "common/cli/main.h"
#include "test_convert/suite.h"
#include "test_expression/suite.h"
#include "test_group/suite.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "test_prng/suite.h"
#include "test_vector/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv,
                        (const Function *const *const[]){math_suite, integer_suite, prng_suite, convert_suite,
                                                         vector_suite, group_suite, expression_suite, NULL});
}
