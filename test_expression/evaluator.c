#include "test_expression/evaluator.h"

#include "common/catalog/group_rules.h"
#include "common/catalog/lacking.h"
#include "reference/output.h"

static char *only_last(const Step *step, const char *where) {
    return g_strdup_printf("%s has more than one right result in %s%s, so it can only be the last step",
                           step->name, type_name(step->subject.type), where);
}

char *expression_refusal(const Expression *expression) {
    const uint64_t inner = inner_nodes(expression);
    for (NodeId id = 0; id < expression->node_count; id++) {
        const Step *step = expression->nodes[id].step;
        if (step && !step->is_exact && (inner & single_bit(id))) {
            return only_last(step, "");
        }
    }
    return NULL;
}

static char *init_step(Evaluator *evaluator, NodeId id, Mode mode, const Settings *settings) {
    const Step *step = evaluator->expression.nodes[id].step;
    const Group group = {.type = step->subject.type, .mode = mode};
    g_autofree char *lacking = function_lacking(step->function, group, settings);
    if (lacking) {
        return g_strdup_printf("%s: %s", step->name, lacking);
    }
    Subject *subject = &evaluator->subjects[id];
    *subject = step->subject;
    subject->rules = function_rules(step->function, group, settings);
    if (!is_real(subject->format) && !is_real(type_format(step->result))) {
        evaluator->of_integers |= single_bit(id);
    }
    if (has_exact_rules(subject)) {
        evaluator->exact |= single_bit(id);
    } else if (evaluator->inner & single_bit(id)) {
        return only_last(step, step->is_exact ? " outside mode cr" : "");
    }
    return NULL;
}

char *evaluator_init(Evaluator *evaluator, const Expression *expression, Mode mode,
                     const Settings *settings) {
    evaluator->expression = *expression;
    evaluator->inner = inner_nodes(expression);
    evaluator->exact = evaluator->of_integers = 0;
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        const char *lacking = type_lacking(expression->variables[k], &settings->device.capabilities);
        if (lacking) {
            return g_strdup(lacking);
        }
    }
    char *problem = NULL;
    for (NodeId id = 0; id < expression->node_count && !problem; id++) {
        if (expression->nodes[id].kind == STEP_NODE) {
            problem = init_step(evaluator, id, mode, settings);
        }
    }
    return problem;
}

Arguments step_arguments(const Evaluator *evaluator, NodeId id, const NodeValues *values) {
    const Node *node = &evaluator->expression.nodes[id];
    Arguments in = {{0}};
    for (size_t k = 0; k < operand_count(node); k++) {
        in.bits[k] = values->of[node->operands[k]];
    }
    // A scalar condition may be wider than the function's.
    if (node->step->notation == AS_CONDITIONAL && !evaluator->expression.is_vector) {
        in.bits[CONDITION] = in.bits[CONDITION] != 0;
    }
    return in;
}

uint64_t with_judged_truth(const Evaluator *evaluator, NodeId id, uint64_t bits) {
    const bool negated =
        evaluator->expression.is_vector && is_comparison(evaluator->expression.nodes[id].step);
    return negated ? (0 - bits) & all_bits(evaluator->subjects[id].output_formats[0]) : bits;
}

static bool screen_tells_rounding(const Subject *subject, Truth truth) {
    const Screen *screen = subject->outputs[0]->screen;
    return !is_real(subject->output_formats[0]) ||
           (!is_unknown(truth) && (screen->rounds_any_way ||
                                   (screen->rounds_correctly && subject->rules.rounding == TO_NEAREST_EVEN)));
}

// One call of a step's function.
typedef struct {
    const Subject *subject;
    Arguments in;
    Truths truths;
    uint64_t want;
} StepCall;

static StepCall call_of(const Subject *subject, bool is_exact, Source source, Arguments in) {
    StepCall call = {subject, in, subject_truths(subject, source, in)};
    if (is_exact && source == BY_SCREEN && !screen_tells_rounding(subject, call.truths.outputs[0])) {
        call.truths = subject_truths(subject, BY_REFERENCE, in);
    }
    call.want = judge_wanted(subject, &call.truths, 0);
    return call;
}

static bool may_give(const StepCall *call, uint64_t bits) {
    const uint64_t got[MAX_OUTPUTS] = {bits};
    Outcome outcome = judge(call->subject, call->in, &call->truths, got).outcome;
    if (outcome == JUDGED_UNSURE) {
        const Truths exact = subject_truths(call->subject, BY_REFERENCE, call->in);
        outcome = judge(call->subject, call->in, &exact, got).outcome;
    }
    return outcome != JUDGED_FAIL;
}

// OpenCL C, Relative Error as ULPs: half may be computed as float, and rounded only when it is stored.
static bool may_stay_unrounded(const Step *step, const StepCall *call) {
    const Truth truth = call->truths.outputs[0];
    return step->result == TYPE_HALF && !is_conversion(step) && !step->subject.outputs[0]->copies_bits &&
           !isnan(truth.high) &&
           (truth.low != 0 || ldexp(truth.high, (int)truth.exponent) != decode_real(HALF_FORMAT, call->want));
}

// Whether the spec permits another result, but for another NaN. An exact step has a choice only where it may
// flush, in the sign of a zero, or in the integer that it makes of a real with no value. The judge knows
// where.
static bool has_choice(const StepCall *call, Format format) {
    const Subject *subject = call->subject;
    if (may_flush_arguments(&subject->rules) && has_real_argument(subject, call->in, SUBNORMAL)) {
        return true;
    }
    const Definition *definition = subject->outputs[0];
    const bool may_have = is_real(format) ? magnitude_bits(format, call->want) <= smallest_normal_bits(format)
                                          : (definition->tolerates && !definition->copies_bits) ||
                                                has_real_argument(subject, call->in, INF_OR_NAN);
    const uint64_t rivals[] = {0, sign_bit(format), sign_bit(format) - 1, sign_bit(format) + 1};
    const size_t count = is_real(format) ? 2 : G_N_ELEMENTS(rivals);
    for (size_t i = 0; may_have && i < count; i++) {
        if (rivals[i] != call->want && may_give(call, rivals[i])) {
            return true;
        }
    }
    return false;
}

// Only a variable's NaN has known bits. The signs and payloads of the others must not matter, in any
// combination. No NaN may signal, since support for that is optional.
static bool depends_on_nan_bits(const Evaluator *evaluator, NodeId id, const StepCall *call) {
    const Node *nodes = evaluator->expression.nodes;
    const Format *formats = call->subject->argument_formats;
    uint32_t unknown = 0;
    for (size_t k = 0; k < call->subject->arity; k++) {
        if (!is_real(formats[k]) || !is_nan_bits(formats[k], call->in.bits[k])) {
            continue;
        }
        if (is_signaling(formats[k], call->in.bits[k])) {
            return true;
        }
        if (nodes[nodes[id].operands[k]].kind != VARIABLE_NODE) {
            unknown |= ONLY(k);
        }
    }
    for (uint32_t flipped = unknown; flipped; flipped = (flipped - 1) & unknown) {
        Arguments in = call->in;
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            if (flipped & ONLY(k)) {
                in.bits[k] ^= ~quiet_nan_bits(formats[k]) & all_bits(formats[k]);
            }
        }
        const uint64_t other = call_of(call->subject, true, call->truths.source, in).want;
        if (other != call->want && !may_give(call, other)) {
            return true;
        }
    }
    return false;
}

static bool evaluate_step(const Evaluator *evaluator, Source source, NodeId id, NodeValues *values) {
    const Subject *subject = &evaluator->subjects[id];
    const Arguments in = step_arguments(evaluator, id, values);
    const Bound bound = judge_bound(subject, in);
    if (bound.force == UNDEFINED) {
        return false;
    }
    if (source == BY_SCREEN && (evaluator->of_integers & single_bit(id))) {
        const uint64_t bits = subject->outputs[0]->screen->one(subject, in).integer;
        values->of[id] = with_judged_truth(evaluator, id, bits & all_bits(subject->output_formats[0]));
        return true;
    }
    const StepCall call = call_of(subject, evaluator->exact & single_bit(id), source, in);
    values->of[id] = with_judged_truth(evaluator, id, call.want);
    if (subject->rules.finite_only && judge_input(subject, bound, &call.truths) != JUDGED_PASS) {
        return false;
    }
    const Step *step = evaluator->expression.nodes[id].step;
    if ((evaluator->inner & single_bit(id)) &&
        (has_choice(&call, type_format(step->result)) || may_stay_unrounded(step, &call))) {
        return false;
    }
    return !depends_on_nan_bits(evaluator, id, &call);
}

bool evaluate_until(const Evaluator *evaluator, Source source, Arguments in, NodeId end, NodeValues *values) {
    for (NodeId id = 0; id < end; id++) {
        const Node *node = &evaluator->expression.nodes[id];
        if (node->kind != STEP_NODE) {
            values->of[id] = node->kind == LITERAL_NODE ? node->bits : in.bits[node->bits];
        } else if (!evaluate_step(evaluator, source, id, values)) {
            return false;
        }
    }
    return true;
}

Verdict judge_node(const Evaluator *evaluator, Source source, NodeId id, const NodeValues *values,
                   uint64_t got) {
    const Subject *subject = &evaluator->subjects[id];
    const Arguments in = step_arguments(evaluator, id, values);
    const Truths truths = subject_truths(subject, source, in);
    return judge(subject, in, &truths, (uint64_t[MAX_OUTPUTS]){with_judged_truth(evaluator, id, got)});
}
