// The host's C preprocessor.
#pragma once

// Runs cpp, with no header or macro of the host's and with this one option, and returns what it made of the
// text. Sets `problem` to NULL, or to why cpp failed; the result is NULL if it could not be run. Free both.
char *preprocess(const char *text, const char *option, char **problem);
