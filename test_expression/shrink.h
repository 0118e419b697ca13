// From a failing instance to the smallest expression that fails in the same way in a kernel of its own, and
// its simplest values. That expression is the fault. Only the driver's answers bear on the outcome.
#pragma once

#include "test_expression/instance.h"

// Completes the finding for the observed lane, and takes the mark off each wrong lane that has the same
// fault. `known` has the texts of the faults that the chunk has shown so far, and gets this one's: their
// kernels are built already, so they are tried first.
void shrink_failure(const Site *site, Instance *failed, GHashTable *known, Finding *finding);
