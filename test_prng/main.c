#include "common/cli/main.h"
#include "test_prng/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){prng_suite, NULL});
}
