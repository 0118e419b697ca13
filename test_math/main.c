#include "common/cli/main.h"
#include "test_math/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){math_suite, NULL});
}
