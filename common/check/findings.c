#include "common/check/findings.h"

#include "common/text/value_text.h"

void describe_values(const Subject *subject, Width width, Arguments in, const uint64_t *got,
                     const Truths *exact, Verdict verdict, Finding *finding) {
    finding->failed = verdict.outcome == JUDGED_FAIL;
    finding->rule = verdict.rule;
    finding->arity = (uint32_t)subject->arity;
    finding->output_count = (uint32_t)subject->output_count;
    for (size_t k = 0; k < subject->arity; k++) {
        finding->arguments[k] = (Value){subject->argument_types[k], in.bits[k]};
    }
    for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        finding->got[k] = (Value){subject->output_types[k], with_true_negated(subject, k, width, got[k])};
        finding->want[k] = (Value){subject->output_types[k],
                                   with_true_negated(subject, k, width, judge_wanted(subject, exact, k))};
    }
    if (is_real(subject->output_formats[0])) {
        finding->error = verdict.most_error;
        g_strlcpy(finding->exact, truth_text(exact->outputs[0]).text, sizeof finding->exact);
        g_strlcpy(finding->budget, bound_text(judge_bound(subject, in)).text, sizeof finding->budget);
    }
}

Finding describe_call(const Chunk *chunk, Width width, size_t lane, const Truths *exact, Verdict verdict) {
    uint64_t got[MAX_OUTPUTS];
    chunk_results(chunk, width, lane, got);
    Finding finding = chunk->origin;
    finding.order = order_of(chunk, lane);
    finding.lane = place_of(chunk, lane);
    describe_values(chunk->subject, width, chunk_arguments(chunk, lane), got, exact, verdict, &finding);
    finding.witness.lane_count = (uint32_t)known_lanes(chunk, width);
    for (size_t i = 0; i < finding.witness.lane_count; i++) {
        finding.witness.lanes[i] = chunk_arguments(chunk, first_of_call(chunk, width, lane) + i);
    }
    return finding;
}
