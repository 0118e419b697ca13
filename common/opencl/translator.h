// Turns OpenCL C into a SPIR-V module, with programs other than the driver.
#pragma once

#include "common/catalog/settings.h"

#include "common/support/texts.h"

// Returns a module that is valid and that the device must take, or else NULL and a problem to free. It calls
// `waiting`, unless that is NULL, every few milliseconds.
GBytes *translate(const Settings *settings, const char *source, const char *options, void (*waiting)(void),
                  char **problem);

// What follows the names of the newest clang and llvm-spirv that are both on PATH, such as "-15". Each
// llvm-spirv reads the bitcode of its own LLVM, and Debian has it only under a name with that number.
const char *translator_suffix(void);

// The programs and other files that a --translator command names, or those of the default for NULL or "".
Texts *translator_files(const char *command);
