// The members of an Engine that write source.
#pragma once

#include "common/catalog/engine.h"

void write_group_kernels(GString *source, const Job *job);
bool write_group_prototype(GString *source, Group group, Width width, const char *name);
