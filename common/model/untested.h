// The limits of every run, which each report states.
#pragma once

#include "common/model/results.h"

// What no run of ulpgate says anything of. Free it.
Texts *untested_texts(const RunRecord *run);
