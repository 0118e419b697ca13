#include "common/cli/main.h"
#include "test_integer/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){integer_suite, NULL});
}
