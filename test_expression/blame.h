// Runs instances in one kernel, and halves them where one may have spoilt it for all.
#pragma once

#include "test_expression/instance.h"

// Sets what each has shown. A failure that neither half has stays with an instance of the whole.
void run_instances(const Site *site, Instance *const *instances, size_t count);

// The same, but it may stop at the first with this ending. Returns its place, or `count`.
size_t find_ending(const Site *site, Instance *const *instances, size_t count, Ending ending);

// Runs an instance that was wrong alone once more, under the other poison. Tells the finding whether the
// result was unwritten, or is intermittent.
void run_again(const Site *site, Instance *instance, Finding *finding);

// Whether its first wrong result is the poison.
bool looks_unwritten(const Instance *instance);
