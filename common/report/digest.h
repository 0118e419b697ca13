// A report's cases, gathered as people read them.
#pragma once

#include "common/report/json.h"

enum { CASE_FUNCTION, CASE_TYPE, CASE_MODE, CASE_FORM, CASE_WIDTH, CASE_PARTS };

// One part of the case's name. Free it.
char *case_part(const json_t *item, size_t part);

// Why the case was skipped or stopped, or else its status.
const char *case_reason(const json_t *item);

// Whether every input that there is was judged.
bool case_is_exhaustive(const json_t *item);

const char *graver_status(const char *one, const char *other);

// The cases of one function and type that have one budget. A mode that fails where strict does not has a
// row of its own.
typedef struct {
    char *function, *type;
    char *mode; // Of its first case.
    GPtrArray *cases;
    const json_t *worst; // The case with the largest error, or NULL.
    uint64_t inputs, nontrivial;
    uint32_t counted[3]; // By Counted.
    const char *status;  // The gravest among its cases.
} DigestRow;

// In the report's order. Free it with g_ptr_array_unref.
GPtrArray *digest_rows(const json_t *report);

// The cases of one function and type that fail in one way.
typedef struct {
    const json_t *item;    // The plainest of them.
    const json_t *finding; // Its finding; NULL for a build error, crash, timeout or unexpected pass.
    GPtrArray *cases;
    uint64_t wrong_results;
} DigestFailure;

// Those that no expectation covers, and those of xfail and flake cases.
GPtrArray *digest_failures(const json_t *report);
GPtrArray *digest_expected_failures(const json_t *report);

// The finding's rule; with no finding, a word such as crash or xpass.
const char *failure_kind(const json_t *item, const json_t *finding);

// Such as "modes strict ftz; forms buffer; widths v4 v8". Free it.
char *cases_extent_text(const GPtrArray *cases);

// Lines that tell a finding: the call, got, want, the exact value, the error and the rule. Free it.
char *finding_text(const json_t *item, const json_t *finding);

// All that is known of how the case failed, with the command that replays it. Free it.
char *failure_text(const json_t *item, const json_t *finding, const char *program);

// Quoted for a shell. Free it.
char *command_text(const char *program, const json_t *arguments);
