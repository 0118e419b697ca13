#include "common/engines/compare/rule_failures.h"

Finding *rule_failures_count(RuleFailures *failures, const Job *job, uint64_t input, Rule rule) {
    Finding *example = &failures->examples[rule];
    failures->counts[rule]++;
    if (example->present && example->lane <= input) {
        return NULL;
    }
    *example = job_finding(job, input);
    example->failed = true;
    example->rule = rule;
    return example;
}

void rule_failures_digest(RuleFailures *failures, const Job *job, uint64_t input, Rule rule, uint64_t place,
                          uint64_t got) {
    failures->digests[rule] += wrong_call_digest(job_order(job, input), scramble(place) + got);
}

void rule_failures_tally(const RuleFailures *failures, Tally *tally) {
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        if (failures->counts[rule]) {
            tally_add_failures(tally, &failures->examples[rule], failures->counts[rule],
                               failures->digests[rule]);
        }
    }
}
