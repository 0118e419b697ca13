// One call as text, for --at, hard cases, the entries of an expectation file and the witnesses of a report:
//     1,2 beside 3,4 literal y narrow u24 expression 1 padded launch 1001 group 7
// All after the first lane's values is optional. A report starts with "at", and has slashes between lanes.
#pragma once

#include <string.h>

#include "common/model/finding.h"
#include "common/model/subjects.h"

// Of a finding that has a witness, as a report stores it and as --at takes it. Free them.
char *witness_text(const Finding *finding);
char *call_text_of(const Finding *finding);

// Whether the text of --at has more than one lane's arguments.
bool is_call_text(const char *text);

// Whether it has what the buffer form cannot make.
bool names_form_of_call(const char *text);

#define WITNESS_START "at "

static inline bool is_value_witness(const char *text) {
    return strncmp(text, WITNESS_START, strlen(WITNESS_START)) == 0;
}

typedef struct {
    const char *name; // For messages: an option, or a file and a line.
    // It may have been written for another type, so values are rounded, and nothing is asked of a narrowing.
    bool is_stored;
    bool has_slashes; // A slash with blanks round it separates lanes too.
} CallOrigin;

// Each returns NULL, or what is wrong, after the origin. Free that. The second reads a report's witness, with
// the types of the finding's arguments.
char *call_read(const char *text, CallOrigin origin, const Subjects *subjects, Witness *witness);
char *witness_read_into(const char *text, Finding *finding);
