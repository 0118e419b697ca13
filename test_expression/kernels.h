// The kernel that runs instances, with its buffers and its launch. That of a single instance is fit for a bug
// report.
#pragma once

#include "common/opencl/reproducer.h"
#include "test_expression/instance.h"

// How many generated expressions share a kernel.
uint64_t expressions_in_a_kernel(Group group, const Settings *settings);

// Each instance must have an input. It gets no checks.
Reproducer *kernel_new(const Site *site, Instance *const *instances, size_t count);

// Has each instance check its results, in the buffers that a launch of their kernel left.
void kernel_check(const Site *site, Instance *const *instances, size_t count, const Reproducer *kernel,
                  const uint8_t *contents);

// Adds checks of the results in one lane of one of the kernel's instances.
void kernel_add_checks(const Site *site, Instance *const *instances, size_t count, size_t which,
                       uint32_t lane, Reproducer *kernel);
