// The failures of one chunk at one width, for an engine that judges its results without the checker.
#pragma once

#include "common/catalog/engine.h"

// By rule. Start it as zeros.
typedef struct {
    uint64_t counts[RULE_COUNT], digests[RULE_COUNT];
    Finding examples[RULE_COUNT]; // Of the earliest input.
} RuleFailures;

// Counts an input of the chunk. Returns a finding to complete if that is now the rule's example, or else
// NULL.
Finding *rule_failures_count(RuleFailures *failures, const Job *job, uint64_t input, Rule rule);

// Adds a wrong value of a counted input to the digest. `place` tells its values apart.
void rule_failures_digest(RuleFailures *failures, const Job *job, uint64_t input, Rule rule, uint64_t place,
                          uint64_t got);

void rule_failures_tally(const RuleFailures *failures, Tally *tally);
