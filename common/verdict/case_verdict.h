// The gate's two rules, for one case. They need no device, no file and no run.
//
// 1. On recorded inputs nothing may change: the case's wrong calls must have the record's count and digest.
// 2. On any input, a failure is known only inside a scope of an entry, and under its ceiling.
#pragma once

#include "common/model/results.h"

// The scope that makes the fault known, or NULL. `expectation` may be NULL.
const Scope *scope_listing(const Expectation *expectation, const CaseResult *result, const Fault *fault);

// Whether an entry that varies holds the fault, or only entries by hand do. It then has only rule 2.
// `expectation` may be NULL.
bool fault_is_left_out_of_record(const Expectation *expectation, const Fault *fault);

// What a record would hold of the case: its other failures on recorded inputs.
CaseRecord case_record(const Expectation *expectation, const CaseResult *result);

// Whether the case halted as the entry says, or has a fault that meets one of the entry's scopes.
bool case_shows(const CaseResult *result, const Entry *entry);

// The same, but for faults that another entry lists under a lower ceiling.
bool case_needs(const CaseResult *result, const Entry *entry);

// Whether the case is complete, and has made the entry's call if that has one.
bool case_could_show(const CaseResult *result, const Entry *entry);

// Whether the case had to show the entry's fault, ran all that could show it, and did not.
bool case_has_lost(const CaseResult *result, const Entry *entry);

// What is known of the run in which a case had its results.
typedef struct {
    bool is_recorded;    // A record holds the case, and it has been given those inputs.
    bool has_own_inputs; // The user chose the inputs, so nothing can be called gone.
    // The run had other entries or none, as when only a merge has --expect. One of its faults may then be the
    // sum of several listed ones.
    bool had_other_entries;
    bool is_whole_recorded_run; // It is finished, is no shard, and had no inputs but the recorded ones.
} Circumstances;

// Holds the result, which may be unfinished, against its `expectation`. Sets its status, change and reason,
// and marks each fault as expected or not.
void case_verdict(CaseResult *result, Circumstances circumstances);
