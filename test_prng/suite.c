#include "test_prng/suite.h"

Suite prng_suite = {NULL};
