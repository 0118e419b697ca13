#include "common/cli/main.h"
#include "test_vector/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){vector_suite, NULL});
}
