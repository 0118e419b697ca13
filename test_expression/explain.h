// What is left to say of a fault that has been shrunk: whether it needs the optimiser, and its reproducer.
#pragma once

#include "common/catalog/engine.h"
#include "test_expression/instance.h"

// For Engine.explain.
void explain_expressions(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases);

// The finding's expression alone, with checks on its call, which it must have. NULL if the site cannot run
// it.
Reproducer *kernel_of_finding(const Site *site, const Finding *finding);
