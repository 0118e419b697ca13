#include "common/cli/main.h"
#include "test_convert/suite.h"

int main(int argc, char **argv) {
    return ulpgate_main(argc, argv, (const Function *const *const[]){convert_suite, NULL});
}
