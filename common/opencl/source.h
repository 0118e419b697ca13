// The whole OpenCL C source of a job. It needs no driver.
#pragma once

#include "common/catalog/engine.h"

#define HALF_PRAGMA "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
#define DOUBLE_PRAGMA "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"

// What goes before any code: chiefly, the pragmas for the device's types.
GString *source_start(const Settings *settings);

// The start, then the --impl file that has the job's function, under its own name and line numbers.
GString *source_preamble(const Job *job);

void append_impl_prototypes(GString *source, const Job *job);

// What follows the preamble, and the two together. Free them.
char *job_kernels(const Job *job);
char *job_source(const Job *job);

// impl_pow_float4 and the like. Free it.
char *impl_name(Group group, Width width);

// Whether the --impl file defines the group's function at this very width.
bool impl_defines(const Settings *settings, Group group, Width width);

void append_define(GString *source, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

// For printf, with the width's name and the qualifiers of the input.
#define KERNEL_HEAD "kernel void run_%s(%s uchar *in, global uchar *out, uint8 at)"

// Appends kernels/width.cl and the template, if there is one, set for this width and the group's type.
void append_for_width(GString *source, Group group, Width width, const char *template_path);
