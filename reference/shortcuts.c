#include "reference/shortcuts.h"

#include <string.h>

// A shortcut's list of what it allows for is a run of ALLOW, each of which clears a member in a copy of the
// rules and definitions. It is permitted if nothing is left, so a new member forbids it until it is listed.
typedef struct {
    Rules rules;
    Definition outputs[MAX_OUTPUTS];
} Demands;

#define ALLOW(member) memset(&(member), 0, sizeof(member))
// Up to this value of an enumeration.
#define ALLOW_UP_TO(member, last) memset(&(member), 0, (member) <= (last) ? sizeof(member) : 0)

static bool is_all_allowed(Demands *left) {
    static const uint8_t nothing[sizeof *left];
    // Elsewhere, stray padding would cost the shortcuts, which tests/unit/checker.c would show.
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(left);
#endif
    return memcmp((const uint8_t *)left, nothing, sizeof nothing) == 0;
}

// What every shortcut allows for.
static void allow_the_usual(Demands *left) {
    Rules *rules = &left->rules;
    ALLOW(rules->bound.ulps);
    ALLOW(rules->ceiling);
    ALLOW(rules->embedded);
    ALLOW(rules->edge_cases_bind);
    ALLOW(rules->may_flush);
    ALLOW(rules->keeps_subnormal_arguments);
    ALLOW(rules->keeps_subnormal_results);
    ALLOW_UP_TO(rules->bound.force, UNBOUNDED);
    ALLOW(rules->nan_saturates_freely); // The fast fail asks is_free_nan.
    ALLOW(rules->accuracy_waived);      // It acts only where the force is UNBOUNDED.
    for (Definition *output = left->outputs; output < left->outputs + MAX_OUTPUTS; output++) {
        // These say what the true value is, or have been turned into the subject's formats and rules.
        ALLOW(output->result);
        ALLOW(output->arguments);
        ALLOW(output->real);
        ALLOW(output->integer);
        output->screen = NULL;
        output->by_spec_alone = output->of_scalars = output->also_tolerated = NULL;
        ALLOW(output->scalar_types);
        ALLOW(output->join_rules);
        ALLOW(output->names_rounding);
        ALLOW(output->rounding);
        ALLOW(output->copies_bits);
        // expected_of leaves the judge every result that could be prescribed, and every signaling NaN.
        ALLOW(output->prescription);
        ALLOW(output->prescribes_only_powers_of_two);
        ALLOW(output->nan_must_be_quiet);
    }
}

// These let more results pass, or ask for a rounding that plain_error does not depend on.
static void allow_latitude(Demands *left) {
    ALLOW(left->rules.bound.absolute);
    ALLOW(left->rules.formula);
    ALLOW(left->rules.formula_is_borrowed);
    ALLOW(left->rules.zeros_unsigned);
    ALLOW(left->rules.may_give_plus_zero);
    ALLOW_UP_TO(left->rules.rounding, TOWARD_NEGATIVE);
    ALLOW(left->outputs[0].tolerates);
    ALLOW(left->outputs[1].tolerates);
}

// The host finds the undefined lanes, and leaves the judge each NaN whose sign matters.
static void allow_on_the_host(Demands *left) {
    for (Definition *output = left->outputs; output < left->outputs + MAX_OUTPUTS; output++) {
        ALLOW(output->defined);
        ALLOW(output->mark_undefined);
        ALLOW(output->domain);
    }
    ALLOW_UP_TO(left->outputs[0].nan_sign, NAN_SIGN_REQUIRED);
}

static bool permits_fast_fail(const Subject *subject, Demands left, Bound bound, bool scan_rounded) {
    const bool real = is_real(subject->output_formats[0]);
    allow_on_the_host(&left);
    ALLOW(left.outputs[1].tolerates); // It asks.
    ALLOW_UP_TO(left.rules.rounding, real ? TO_NEAREST_EVEN : TOWARD_NEGATIVE);
    const bool stores_an_integer = real && subject->output_count == 2 &&
                                   !is_real(subject->output_formats[1]) && !is_rounded_only(bound) &&
                                   subject->rules.edge_cases_bind;
    const bool bounded = subject->output_count == 1 && bound.force == BINDING;
    if (real && subject->rules.formula) { // It reads each lane's bound, and asks the formula.
        ALLOW(left.rules.bound);
        ALLOW(left.rules.bound_at);
        ALLOW(left.rules.formula);
        ALLOW(left.rules.formula_is_borrowed);
        ALLOW(left.rules.finite_only);
        ALLOW(left.rules.zeros_unsigned);
        return is_all_allowed(&left) && subject->output_count == 1 && subject->rules.bound_at;
    }
    return is_all_allowed(&left) && (bounded || stores_an_integer) &&
           (!is_rounded_only(bound) || scan_rounded);
}

Shortcuts shortcuts_permitted(const Subject *subject) {
    const Rules *rules = &subject->rules;
    const Bound bound = bound_under_ceiling(rules->bound, rules->ceiling);
    const bool one_real = subject->output_count == 1 && is_real(subject->output_formats[0]);
    Demands left = {*rules};
    bool rounds = true;
    for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
        const Screen *screen = subject->outputs[k]->screen;
        left.outputs[k] = *subject->outputs[k];
        rounds =
            rounds &&
            (!is_real(subject->output_formats[k]) ||
             (screen->rounds_correctly && (screen->rounds_any_way || rules->rounding == TO_NEAREST_EVEN)));
    }
    Shortcuts permitted = {0};
    allow_the_usual(&left);
    permitted.fast_fail = permits_fast_fail(subject, left, bound, rounds);
    permitted.zeros_alike =
        permitted.fast_fail && one_real && !rules->may_flush && !rules->formula && !is_rounded_only(bound);
    allow_latitude(&left);
    permitted.device_screen = is_all_allowed(&left) && one_real && rules->ceiling > 0;
    allow_on_the_host(&left);
    ALLOW(left.rules.finite_only);
    permitted.one_bound = is_all_allowed(&left) && bound.absolute == 0;
    // The scan holds each lane to the bound that the judge gives it.
    ALLOW(left.rules.bound_at);
    ALLOW(left.rules.ceiling_loosens);
    ALLOW(left.outputs[0].call_bound);
    ALLOW(left.outputs[0].call_bounds);
    left.outputs[0].call_budgets = NULL;
    ALLOW(left.outputs[0].reduces);
    permitted.scan = is_all_allowed(&left);
    permitted.scan_rounded = permitted.scan && rounds;
    permitted.fast_pass = permitted.scan && one_real;
    permitted.flushed_arguments =
        permitted.fast_pass && may_flush_arguments(rules) && !takes_whole_vectors(subject->outputs[0]);
    return permitted;
}
