#include "test_expression/instance.h"

#include "common/model/cells.h"
#include "common/text/value_text.h"
#include "reference/output.h"
#include "test_expression/printer.h"

Instance *instance_new(const Site *site, const Expression *expression, uint32_t lanes) {
    g_autofree Instance *instance = g_new(Instance, 1);
    g_autofree char *problem =
        evaluator_init(&instance->evaluator, expression, site->group.mode, site->settings);
    g_autofree char *text = expression_text(expression);
    if (problem || strlen(text) >= EXPRESSION_SIZE) {
        return NULL;
    }
    instance->text = g_steal_pointer(&text);
    instance->lanes = lanes;
    instance->count = instance->first_lane = 0;
    instance->most_lanes = lanes;
    instance->inputs = g_new(Arguments, lanes);
    instance->want = g_malloc0_n(lanes, sizeof *instance->want);
    instance->results = g_new0(LaneResult, lanes);
    instance->observed = (Observed){WAS_NOT_RUN};
    return g_steal_pointer(&instance);
}

void instance_free(Instance *instance) {
    if (instance) {
        g_free(instance->text);
        g_free(instance->inputs);
        g_free(instance->want);
        g_free(instance->results);
        g_free(instance);
    }
}

static void free_instance(void *instance) {
    instance_free(instance);
}

GPtrArray *instances_new(void) {
    return g_ptr_array_new_with_free_func(free_instance);
}

bool instance_add(Instance *instance, Arguments in) {
    const Expression *expression = &instance->evaluator.expression;
    NodeValues values;
    if (instance->count == instance->lanes || !evaluate(&instance->evaluator, BY_SCREEN, in, &values)) {
        return false;
    }
    for (uint32_t k = 0; k < expression->result_count; k++) {
        instance->want[instance->count][k] = values.of[expression->results[k]];
    }
    instance->inputs[instance->count++] = in;
    return true;
}

bool instance_add_calls(Instance *instance, const Witness *call, Width width, uint32_t times) {
    const uint32_t before = instance->count, lanes = width_lanes(width);
    for (uint32_t i = 0; i < times * lanes; i++) {
        if (!instance_add(instance, call->lanes[MIN(i % lanes, call->lane_count - 1)])) {
            instance->count = before;
            return false;
        }
    }
    return true;
}

Witness instance_call(const Instance *instance, Width width, uint32_t lane) {
    Witness call = {width_lanes(width)};
    for (uint32_t i = 0; i < call.lane_count; i++) {
        call.lanes[i] = instance->inputs[(lane - lane % call.lane_count + i) % instance->count];
    }
    return call;
}

// The first verdict on a lane's results that is no pass, or else the last. Also gives which result that is.
static Verdict verdict_by(Source source, const Instance *instance, uint32_t lane, const uint64_t *got,
                          size_t *result) {
    const Evaluator *evaluator = &instance->evaluator;
    NodeValues values;
    Verdict verdict = undefined;
    *result = 0;
    if (!evaluate(evaluator, source, instance->inputs[lane], &values)) {
        return verdict;
    }
    for (size_t k = 0; k < evaluator->expression.result_count; k++) {
        *result = k;
        verdict = judge_node(evaluator, source, evaluator->expression.results[k], &values, got[k]);
        if (verdict.outcome != JUDGED_PASS) {
            break;
        }
    }
    return verdict;
}

static bool is_as_wanted(const Instance *instance, uint32_t lane, const uint64_t got[MAX_OUTPUTS]) {
    const Evaluator *evaluator = &instance->evaluator;
    bool same = true;
    for (uint32_t k = 0; k < evaluator->expression.result_count; k++) {
        same = same && (evaluator->exact & single_bit(evaluator->expression.results[k])) &&
               got[k] == instance->want[lane][k];
    }
    return same;
}

void instance_check(Instance *instance, uint32_t lane, const uint64_t got[MAX_OUTPUTS]) {
    Observed *observed = &instance->observed;
    if (lane == instance->first_lane) {
        *observed = (Observed){WAS_RIGHT, .lane = lane, .got = {got[0], got[1]}};
    }
    size_t result = 0;
    const bool is_wrong = !is_as_wanted(instance, lane, got) &&
                          verdict_by(BY_SCREEN, instance, lane, got, &result).outcome != JUDGED_PASS &&
                          verdict_by(BY_REFERENCE, instance, lane, got, &result).outcome == JUDGED_FAIL;
    instance->results[lane] = (LaneResult){is_wrong, {got[0], got[1]}};
    if (!is_wrong) {
        return;
    }
    if (observed->wrong_count == 0) {
        *observed = (Observed){WAS_WRONG, .lane = lane, .got = {got[0], got[1]}};
    }
    const uint64_t *in = instance->inputs[lane].bits;
    const uint64_t words[] = {in[0], in[1], in[2], got[0], got[1]};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        hash = random_word(hash, 1) ^ words[i];
    }
    observed->digest += wrong_call_digest(lane, hash);
    observed->wrong_count++;
}

uint32_t instance_wrong_lanes(const Instance *instance) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < instance->count; lane++) {
        count += instance->results[lane].is_wrong;
    }
    return count;
}

void instance_observe_next_wrong(Instance *instance) {
    uint32_t lane = 0;
    while (!instance->results[lane].is_wrong) {
        lane++;
    }
    instance->observed.lane = lane;
    memcpy(instance->observed.got, instance->results[lane].got, sizeof instance->observed.got);
}

static void describe_results(const Instance *instance, Finding *finding) {
    const Evaluator *evaluator = &instance->evaluator;
    const Expression *expression = &evaluator->expression;
    const Observed *observed = &instance->observed;
    NodeValues values = {{0}};
    evaluate(evaluator, BY_REFERENCE, instance->inputs[observed->lane], &values);
    finding->output_count = expression->result_count;
    for (uint32_t k = 0; k < expression->result_count; k++) {
        const NodeId id = expression->results[k];
        finding->got[k] = (Value){expression->nodes[id].type, observed->got[k]};
        finding->want[k] = (Value){expression->nodes[id].type, values.of[id]};
    }
    size_t result = 0;
    const Verdict verdict = verdict_by(BY_REFERENCE, instance, observed->lane, observed->got, &result);
    finding->rule = verdict.rule;
    const NodeId id = expression->results[result];
    const Subject *subject = &evaluator->subjects[id];
    if (is_real(subject->output_formats[0])) {
        const Arguments in = step_arguments(evaluator, id, &values);
        finding->error = verdict.most_error;
        g_strlcpy(finding->exact, truth_text(subject_truths(subject, BY_REFERENCE, in).outputs[0]).text,
                  sizeof finding->exact);
        g_strlcpy(finding->budget, bound_text(judge_bound(subject, in)).text, sizeof finding->budget);
    }
}

void instance_describe(const Instance *instance, Finding *finding) {
    const Expression *expression = &instance->evaluator.expression;
    const Observed *observed = &instance->observed;
    g_strlcpy(finding->expression, instance->text, sizeof finding->expression);
    finding->failed = observed->ending != WAS_RIGHT;
    finding->arity = expression->variable_count;
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        finding->arguments[k] = (Value){expression->variables[k], instance->inputs[observed->lane].bits[k]};
    }
    if (observed->ending == HAD_NO_RESULT) {
        finding->rule = RULE_NO_RESULT;
        g_strlcpy(finding->note, observed->reason, sizeof finding->note);
    } else {
        describe_results(instance, finding);
    }
}
