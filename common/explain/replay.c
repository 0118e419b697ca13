#include "common/explain/replay.h"

#include <inttypes.h>

#include "common/catalog/engine.h"
#include "common/explain/finding_text.h"

static void add_expectations(Texts **words, const RunRecord *run) {
    FOR_EACH_TEXT (path, run->expectations) {
        texts_add(words, "--expect=%s", path);
    }
}

// --expect is added wherever the replay would otherwise fail on a known fault too.
static Texts *call_words(const RunRecord *run, const char *case_id, const Finding *finding,
                         bool with_expectations) {
    Texts *words = NULL;
    g_autofree char *input = finding_input_text(finding);
    texts_extend(&words, run->replay_options);
    texts_add(&words, "--at=%s", input);
    if (with_expectations) {
        add_expectations(&words, run);
    }
    texts_add(&words, "%s", case_id);
    return words;
}

// What chooses the device and the source, and then the inputs.
static Texts *first_words(const RunRecord *run, const CaseResult *result, uint64_t seed) {
    Texts *words = NULL;
    texts_extend(&words, run->replay_options);
    texts_add(&words, "--seed=%" PRIu64, seed);
    texts_extend(&words, run->plan_options);
    if (result->halt == HALT_TIMEOUT && run->timeout > 0) {
        texts_add(&words, "--timeout=%g", run->timeout);
    }
    return words;
}

// The whole case, as the run had it.
static Texts *case_words(const RunRecord *run, const CaseResult *result) {
    Texts *words = first_words(run, result, run->seed);
    add_expectations(&words, run);
    texts_add(&words, "%s", result->id);
    return words;
}

// `is_new` if no expectation covers what is to be shown. The chunk may hold known faults too.
static Texts *chunk_words(const RunRecord *run, const CaseResult *result, uint64_t seed, uint64_t chunk,
                          bool is_new) {
    Texts *words = first_words(run, result, seed);
    texts_add(&words, "--chunk=%" PRIu64, chunk);
    if (is_new && result->expectation && result->expectation->scopes->len > 0) {
        add_expectations(&words, run);
    }
    texts_add(&words, "%s", result->id);
    return words;
}

static Texts *expression_words(const RunRecord *run, const CaseResult *result, const Finding *finding) {
    Texts *words = NULL;
    texts_extend(&words, run->replay_options);
    texts_add(&words, "--expression=%s", finding->expression);
    if (has_witness(finding)) {
        g_autofree char *input = finding_input_text(finding);
        texts_add(&words, "--at=%s", input);
    } else {
        texts_add(&words, "--seed=%" PRIu64, finding->seed);
    }
    // The pattern has no type, since a shrunk expression's may not be its case's.
    const char *const *parts = result->parts;
    texts_add(&words, "%s.%s.%s.%s", parts[CASE_FUNCTION], parts[CASE_MODE], parts[CASE_FORM],
              parts[CASE_WIDTH]);
    return words;
}

// `fault` is the one that the finding is of, or NULL.
static Texts *finding_words(const RunRecord *run, const CaseResult *result, const Finding *finding,
                            const Fault *fault) {
    if (*finding->expression && finding->witness_is_tried) {
        return expression_words(run, result, finding);
    }
    // Its arguments, or its whole call, have been seen to fail outside their chunk.
    if (finding->fails_alone || has_witness(finding)) {
        return call_words(run, result->id, finding, fault && exceeds_known_fault(fault));
    }
    // It is in a segment that the expectations added, which --chunk cannot name.
    if (finding->order & ORDER_REPEAT_BITS) {
        return case_words(run, result);
    }
    return chunk_words(run, result, finding->seed, finding->chunk, fault && !fault->is_expected);
}

static Texts *halt_words(const RunRecord *run, const CaseResult *result) {
    // A chunk's number does not tell whether it was of a segment that the expectations added: an entry's
    // call, or the recorded inputs of another seed.
    const bool is_entrys_call = result->halted_chunk % SEGMENT_NUMBERS == WITNESS_SEGMENT;
    if (is_entrys_call || (result->recorded.present && result->recorded.seed != run->seed)) {
        return case_words(run, result);
    }
    return chunk_words(run, result, run->seed, result->halted_chunk, has_unexpected_halt(result));
}

Texts *replay_words(const RunRecord *run, const CaseResult *result, const Finding *finding) {
    if (!finding) {
        return halt_words(run, result);
    }
    FOR_EACH_FAULT (fault, result->faults) {
        if (fault->example == finding) {
            return finding_words(run, result, finding, fault);
        }
    }
    return finding_words(run, result, finding, NULL);
}

Texts *smallest_replay_words(const RunRecord *run, const Fault *fault) {
    const Explanation *explanation = fault_explanation(fault);
    if (!explanation || !has_witness(&explanation->smallest)) {
        return NULL;
    }
    return call_words(run, explanation->case_id, &explanation->smallest, exceeds_known_fault(fault));
}

static Texts *plainest_words(const RunRecord *run, const CaseResult *result, const Fault *fault) {
    if (!fault) {
        return differs_only_from_record(result) ? case_words(run, result) : halt_words(run, result);
    }
    Texts *smallest = smallest_replay_words(run, fault);
    return smallest ? smallest : finding_words(run, result, fault_example(result, fault), fault);
}

char *failure_command(const RunRecord *run, const CaseResult *result, const Fault *fault,
                      const char *program) {
    g_autoptr(GPtrArray) words = plainest_words(run, result, fault);
    return command_text(program, words, 0);
}
