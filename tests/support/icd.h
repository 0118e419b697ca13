// The test ICD: PoCL, with edited answers and faults on demand. OCL_ICD_VENDORS=build/tests/libtest_icd.so
// selects it, and variables named TEST_ICD_ and one of the following steer it.
//
// Answers, named after their queries. A suffix such as _1 applies one to that device alone.
//   NAME VENDOR VERSION OPENCL_C_VERSION DRIVER_VERSION PROFILE EXTENSIONS IL_VERSION PLATFORM_NAME
//       Any bytes.
//   TYPE HALF_FP_CONFIG SINGLE_FP_CONFIG DOUBLE_FP_CONFIG AVAILABLE COMPILER_AVAILABLE ENDIAN_LITTLE
//   MAX_COMPUTE_UNITS
//       Numbers. TYPE 4 is a GPU, and a configuration of 1 is CL_FP_DENORM.
//   GLOBAL_MEM_SIZE MAX_MEM_ALLOC_SIZE LOCAL_MEM_SIZE MAX_WORK_GROUP_SIZE MAX_WORK_ITEM_SIZES
//       Limits, which are enforced, as is VERSION 1.x.
//   WITHOUT    An extension to withhold. For cl_khr_fp64 and cles_khr_int64, its types no longer compile.
//   DEVICES    How many, up to 8.
// Programs.
//   REPLACE WITH     Replaces each occurrence in every source. REPLACE_2 and WITH_2, up to 9, follow in turn.
//   BUILD_OPTIONS    Added to every build.
//   COMPILER         A library that is opened at the first build.
//   BUILD_LOG        Stands for every log.
// LAST_WORDS    Printed before a fatal signal.
// TRACE    A file that gets a line "PLACE PROCESS DETAIL" for each call, fault and helper process.
// FAULTS   Faults separated by semicolons, each an action and then conditions, separated by blanks:
//   segv abort kill exit=N stop hang sleep=MILLISECONDS error=STATUS signal-parent=N
//   spin=SECONDS     Keeps the processor busy, and touches no new memory.
//   one-thread       Aborts if another thread of the process has been here.
//   round            Sets the thread's rounding and flushing modes.
//   fork daemon      Starts a helper process; the daemon has its own session.
//   nothing          The launch or read reports success and does nothing.
//   fail             The launch's event fails, and later commands go on.
//   stall lose       The launch never completes; or from then on every wait fails.
//   flip             The read spoils its first eight bytes.
//   at=PLACE         list, describe, start, allocate, build, create (a kernel), launch or read.
//   source=TEXT      The program's source has this text, or the options of this build do.
//   kernel=NAME      The launch is of this kernel, or the program being built has it.
//   after=N times=N every=N    Counted over all processes, in files of the working folder.
#pragma once

#include "tests/support/command.h"

// Commands get the test ICD until the next call, with these variables and no others, and fresh counts:
//     USE_TEST_ICD("NAME=Other", "FAULTS=segv at=build kernel=run_v4 source=pown( times=1");
#define USE_TEST_ICD(...) use_test_icd((const char *const[]){__VA_ARGS__, NULL})
void use_test_icd(const char *const *settings);

void use_real_driver(void);

// For the tests of PoCL's own faults: it compiles a kernel for each work-group size, as it does for users.
int compile_as_for_users(void **state);

// Skips the test unless this environment variable names the .icd file of a driver.
void use_driver_named_by(const char *variable);

// Debian's PoCL has no work-group or sub-group functions, so ULPGATE_TEST_GROUP_ICD names a driver that has.
void use_group_driver(void);
