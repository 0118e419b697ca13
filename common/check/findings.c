#include "common/check/findings.h"

#include "common/model/value_text.h"

Finding describe_call(const Chunk *chunk, Width width, size_t lane, const Truths *exact, Verdict verdict) {
    const Subject *subject = chunk->subject;
    const Arguments in = chunk_arguments(chunk, lane);
    uint64_t got[MAX_OUTPUTS];
    chunk_results(chunk, chunk->output, width, lane, got);
    Finding finding = chunk->origin;
    finding.order = order_of(chunk, lane);
    finding.lane = place_of(chunk, lane);
    finding.failed = verdict.outcome == JUDGED_FAIL;
    finding.rule = verdict.rule;
    finding.arity = (uint32_t)subject->arity;
    finding.output_count = (uint32_t)subject->output_count;
    for (size_t k = 0; k < subject->arity; k++) {
        finding.arguments[k] = (Value){subject->argument_types[k], in.bits[k]};
    }
    for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        // Undoes what the kernel did to a vector's true.
        const uint64_t factor = subject->outputs[k]->result == ROLE_BOOLEAN && width != V1 ? UINT64_MAX : 1;
        const uint64_t mask = all_bits(subject->output_formats[k]);
        finding.got[k] = (Value){subject->output_types[k], (got[k] * factor) & mask};
        finding.want[k] =
            (Value){subject->output_types[k], (judge_wanted(subject, exact, k) * factor) & mask};
    }
    if (is_real(subject->output_formats[0])) {
        finding.error = verdict.most_error;
        g_strlcpy(finding.exact, truth_text(exact->outputs[0]).text, sizeof finding.exact);
        g_strlcpy(finding.budget, bound_text(judge_bound(subject, in)).text, sizeof finding.budget);
    }
    return finding;
}
