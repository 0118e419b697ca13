#include "test_expression/steps.h"

#include "reference/requirements.h"
#include "test_convert/suite.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"

// The functions that are written otherwise than by their names, or in a second way.
static const struct {
    const char *function, *name;
    Notation notation;
} spellings[] = {{"add", "+", AS_INFIX},
                 {"subtract", "-", AS_INFIX},
                 {"multiply", "*", AS_INFIX},
                 {"divide", "/", AS_INFIX},
                 {"modulo", "%", AS_INFIX},
                 {"shift_left", "<<", AS_INFIX},
                 {"shift_right", ">>", AS_INFIX},
                 {"bit_and", "&", AS_INFIX},
                 {"bit_or", "|", AS_INFIX},
                 {"bit_xor", "^", AS_INFIX},
                 {"logical_and", "&&", AS_INFIX},
                 {"logical_or", "||", AS_INFIX},
                 {"equal", "==", AS_INFIX},
                 {"not_equal", "!=", AS_INFIX},
                 {"less", "<", AS_INFIX},
                 {"less_equal", "<=", AS_INFIX},
                 {"greater", ">", AS_INFIX},
                 {"greater_equal", ">=", AS_INFIX},
                 {"isequal", "==", AS_INFIX},
                 {"isnotequal", "!=", AS_INFIX},
                 {"isless", "<", AS_INFIX},
                 {"islessequal", "<=", AS_INFIX},
                 {"isgreater", ">", AS_INFIX},
                 {"isgreaterequal", ">=", AS_INFIX},
                 {"negation", "-", AS_PREFIX},
                 {"bit_not", "~", AS_PREFIX},
                 {"not", "!", AS_PREFIX},
                 {"ternary", "?:", AS_CONDITIONAL},
                 {"ternary_unsigned", "?:", AS_CONDITIONAL},
                 {"select_unsigned", "select", AS_CALL}};

typedef struct {
    GPtrArray *all;
    GHashTable *by_name; // Of GPtrArray.
    bool is_vector;
} StepTable;

bool has_exact_rules(const Subject *subject) {
    const Rules *rules = &subject->rules;
    return is_rounded_only(rules->bound) && rules->bound.force == BINDING && !rules->bound_at &&
           !subject->outputs[0]->also_tolerated;
}

static Subject ideal_subject(const Function *function, Type type, bool is_vector) {
    static const RealSupport reals[] = {
        {true, true, true, true}, {true, true, true, true}, {true, true, true, true}};
    const Conditions ideal = {reals, .language = 300, .rounded_divide_sqrt = true,
                              .ceiling = DOUBLE_INFINITY};
    const Accuracy accuracy = {function->result, function->budget, function->absolute_budget,
                               function->relaxed, function->traits};
    // An optimiser may rely on all that the spec leaves undefined, whatever the Khronos CTS demands.
    Subject subject = subject_of(required_result(function->result, false, true), NULL, type);
    subject.rules = required_rules(&accuracy, type, &ideal);
    return is_vector ? subject : subject_of_scalars(&subject);
}

static bool is_possible(const Step *step, bool is_vector) {
    if (step->subject.rules.bound.force == UNBOUNDED) {
        return false;
    }
    if (is_vector || step->notation == AS_CALL || step->notation == AS_CAST) {
        return !(is_vector && step->notation == AS_CAST);
    }
    // A scalar condition has any type, so one of the two overloads of ?: is enough.
    const bool is_second_conditional =
        step->notation == AS_CONDITIONAL && !step->subject.argument_formats[CONDITION].is_signed;
    return !is_promoted(step->subject.type) && !is_second_conditional;
}

static void add_overloads(StepTable *table, const Function *function, const char *name, Notation notation) {
    for (Type type = 0; type < TYPE_COUNT; type++) {
        if (!(function->types & ONLY(type))) {
            continue;
        }
        Step step = {name, notation, function, ideal_subject(function, type, table->is_vector)};
        step.result = is_comparison(&step) && !table->is_vector ? TYPE_INT : step.subject.output_types[0];
        step.is_exact = has_exact_rules(&step.subject);
        if (!is_possible(&step, table->is_vector)) {
            continue;
        }
        if (!g_hash_table_contains(table->by_name, name)) {
            g_hash_table_insert(table->by_name, (char *)name, g_ptr_array_new());
        }
        Step *added = g_memdup2(&step, sizeof step);
        g_ptr_array_add(table->all, added);
        g_ptr_array_add(g_hash_table_lookup(table->by_name, name), added);
    }
}

static const char *cast_name(Type type) {
    g_autofree char *name = g_strdup_printf("(%s)", type_name(type));
    return g_intern_string(name);
}

// A step works lane by lane, at every width, and gives one value.
static void add_function(StepTable *table, const Function *function) {
    if (!function->result || function->stored || function->access != NO_ACCESS || function->widths ||
        function->always_scalar || function->engine) {
        return;
    }
    if (function->traits & IS_CAST) {
        add_overloads(table, function, cast_name(type_in_role(TYPE_INT, function->result->result)), AS_CAST);
    } else if (!function->expression || (function->traits & IS_CONVERSION)) {
        add_overloads(table, function, function->name, AS_CALL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_str_equal(spellings[i].function, function->name)) {
            add_overloads(table, function, spellings[i].name, spellings[i].notation);
        }
    }
}

static StepTable *table_new(bool is_vector) {
    const Function *const *const suites[] = {math_suite, integer_suite, convert_suite};
    StepTable *table = g_new(StepTable, 1);
    *table = (StepTable){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal), is_vector};
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
        for (const Function *const *functions = suites[i]; *functions; functions++) {
            for (const Function *function = *functions; function->name; function++) {
                add_function(table, function);
            }
        }
    }
    return table;
}

static const StepTable *table_for(bool is_vector) {
    static StepTable *tables[2];
    if (g_once_init_enter(&tables[is_vector])) {
        g_once_init_leave(&tables[is_vector], table_new(is_vector));
    }
    return tables[is_vector];
}

const GPtrArray *all_steps(bool is_vector) {
    return table_for(is_vector)->all;
}

const GPtrArray *steps_named(const char *name, bool is_vector) {
    return g_hash_table_lookup(table_for(is_vector)->by_name, name);
}

const Step *step_taking(const char *name, bool is_vector, const Type *arguments, size_t count) {
    const GPtrArray *overloads = steps_named(name, is_vector);
    for (uint32_t i = 0; overloads && i < overloads->len; i++) {
        const Step *step = overloads->pdata[i];
        if (step->subject.arity == count &&
            memcmp(step->subject.argument_types, arguments, count * sizeof *arguments) == 0) {
            return step;
        }
    }
    return NULL;
}

const Step *conversion_step(Type from, Type to, bool is_vector) {
    g_autofree char *name = g_strconcat("convert_", type_name(to), NULL);
    return step_taking(is_vector ? name : cast_name(to), is_vector, &from, 1);
}
