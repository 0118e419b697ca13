#include "common/cli/main.h"
#include "test_expression/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){expression_suite, NULL});
}
