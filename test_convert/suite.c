#include "test_convert/suite.h"

Suite convert_suite = {convert_functions, memory_functions, NULL};
