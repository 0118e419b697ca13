#include "common/cli/main.h"
#include "test_group/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){group_suite, NULL});
}
