// A driver for tests: the real PoCL, with edited answers and faults on demand. tests/support/icd.h says how
// to steer it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/opencl/opencl.h"

#include <CL/cl_icd.h>

// PoCL's own entry points.
extern cl_icd_dispatch real;

void wrap_answers(cl_icd_dispatch *table);
void wrap_programs(cl_icd_dispatch *table);
void wrap_queues(cl_icd_dispatch *table);

// The variable TEST_ICD_name_number if it is set, else TEST_ICD_name, else NULL.
const char *numbered_setting(const char *name, uint32_t number);
const char *setting(const char *name);

// Whether the variable is set to a number under `wanted`.
bool exceeds_limit(const char *name, uint64_t wanted);

bool is_withheld(const char *extension);
bool is_opencl_1(void);

// `bytes` as the result of a clGet...Info call.
cl_int give_answer(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out);

// A copy of the text with every `old` replaced. Free it.
char *replaced(const char *text, const char *old, const char *replacement);

// A call that a fault may strike.
typedef struct {
    const char *place;
    cl_program program;  // Or NULL.
    const char *options; // Of a build.
    const char *kernel;  // Of a launch or a read.
} Site;

// Whether the source of its program, or the options of its build, have this text.
bool program_has(Site site, const char *text);

// What a fault leaves for the call to do.
typedef struct {
    cl_int error;
    bool nothing, stall, fail, lose, flip;
} Effect;

Effect strike(Site site);
