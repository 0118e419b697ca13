#include "test_expression/explain.h"

#include "common/explain/trials.h"
#include "common/text/fault_text.h"
#include "test_expression/blame.h"
#include "test_expression/inputs.h"
#include "test_expression/kernels.h"
#include "test_expression/parser.h"

// With no inputs yet, or NULL.
static Instance *instance_of(const Site *site, const Finding *finding) {
    Expression expression;
    g_autofree char *problem = expression_parse(finding->expression, site->width != V1, &expression);
    return problem ? NULL : instance_new(site, &expression, EXPRESSION_LANES);
}

Reproducer *kernel_of_finding(const Site *site, const Finding *finding) {
    g_autoptr(Instance) instance = instance_of(site, finding);
    if (!instance || !instance_add_calls(instance, &finding->witness, site->width, 1)) {
        return NULL;
    }
    Reproducer *kernel = kernel_new(site, &instance, 1);
    for (uint32_t lane = 0; finding->rule != RULE_NO_RESULT && lane < instance->count; lane++) {
        kernel_add_checks(site, &instance, 1, 0, lane, kernel);
    }
    return kernel;
}

// For a fault that no one call shows. NULL if the expression's own inputs do not show it either.
static Reproducer *kernel_with_aimed_inputs(const Site *site, const Finding *finding) {
    g_autoptr(Instance) instance = instance_of(site, finding);
    if (!instance) {
        return NULL;
    }
    add_aimed_inputs(instance, site->seed);
    if (instance->count == 0 || find_ending(site, &instance, 1, WAS_WRONG) != 0) {
        return NULL;
    }
    Reproducer *kernel = kernel_new(site, &instance, 1);
    kernel_add_checks(site, &instance, 1, 0, instance->observed.lane, kernel);
    return kernel;
}

static Showing showing_of(Trials *trials, const Reproducer *kernel) {
    g_autofree uint8_t *contents = trials->run(trials, kernel);
    if (!contents) {
        return is_drivers_halt(trials->halt) && kernel->checks->len == 0 ? WRONG : UNSETTLED;
    }
    return reproducer_passes(kernel, contents) ? RIGHT : WRONG;
}

static Showing showing_unoptimised(Trials *trials, Reproducer kernel) {
    g_autofree char *options = g_strjoin(" ", kernel.options, mode_options(MODE_NOOPT), NULL);
    kernel.options = options;
    return showing_of(trials, &kernel);
}

static void launch_one_item_if_enough(Trials *trials, Reproducer *kernel) {
    Launch *launch = &g_array_index(kernel->launches, Launch, 0);
    const Launch whole = *launch;
    *launch = (Launch){1, 1};
    if (showing_of(trials, kernel) != WRONG) {
        *launch = whole;
    }
}

// Or NULL.
static const Explanation *explanation_of(Trials *trials, const Unexplained *unexplained) {
    static const char *const cures[] = {
        [UNSETTLED] = "", [RIGHT] = "; right under -cl-opt-disable", [WRONG] = "; under -cl-opt-disable too"};
    const Finding *finding = unexplained->fault->example;
    const Site site = {unexplained->group,      unexplained->width, trials->settings,
                       trials->settings->route, finding->seed,      .trials = trials};
    if (!finding->witness_is_tried) { // It needs the other expressions of its chunk.
        return NULL;
    }
    Reproducer *kernel = finding->witness.lane_count ? kernel_of_finding(&site, finding)
                                                     : kernel_with_aimed_inputs(&site, finding);
    if (!kernel) {
        return NULL;
    }
    Showing unoptimised = UNSETTLED;
    if (!strstr(finding->note, halt_names[HALT_TIMEOUT])) {
        if (finding->witness.lane_count) {
            launch_one_item_if_enough(trials, kernel);
        }
        unoptimised = site.group.mode == MODE_NOOPT ? WRONG : showing_unoptimised(trials, *kernel);
    }
    const char *sentence = kept_format("%s%s", fault_sentence(unexplained->fault), cures[unoptimised]);
    return kept_explanation(
        (Explanation){sentence, .case_id = unexplained->result->id, .reproducer = kernel});
}

void explain_expressions(Trials *trials, const Unexplained *faults, size_t count, const GPtrArray *cases) {
    (void)cases;
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Unexplained *own = faults; own < faults + count && !trials->is_out_of_time; own++) {
        Finding *example = own->fault->example;
        example->explanation = g_hash_table_lookup(by_text, example->expression);
        if (!example->explanation) {
            example->explanation = explanation_of(trials, own);
            g_hash_table_insert(by_text, example->expression, (void *)example->explanation);
        }
    }
}
