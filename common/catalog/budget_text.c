#include "common/catalog/budget_text.h"

#include "common/catalog/engine.h"
#include "common/catalog/group_rules.h"
#include "common/text/value_text.h"

char *group_budget_text(Group group, const Settings *settings) {
    const Function *function = catalog_function(group.function);
    const Rules rules = group_rules(group, settings);
    const Engine *engine = function_engine(function);
    if (engine->budget_text && engine->budget_text(group)) {
        return g_strdup(engine->budget_text(group));
    }
    if (!is_real(group_result_format(group))) {
        return g_strdup(rules.accuracy_waived && isinf(rules.ceiling) ? "none" : "exact");
    }
    if (takes_whole_vectors(function->result) && rules.bound.force == BINDING && !rules.ceiling_loosens) {
        const char *text = function->result->call_budgets[group.type].text;
        return isfinite(rules.ceiling) && strstr(text, " ulp")
                   ? g_strdup_printf("%s; at most %g ulp", text, rules.ceiling)
                   : g_strdup(text);
    }
    if (!rules.bound_at) {
        return g_strdup(bound_text(bound_under_ceiling(rules.bound, rules.ceiling)).text);
    }
    if (rules.ceiling_loosens) {
        return g_strdup_printf("%g ulp%s", rules.ceiling,
                               strstr(function->relaxed.text, "absolute") ? ", or the spec's absolute bound"
                                                                          : "");
    }
    return isfinite(rules.ceiling) && strstr(function->relaxed.text, " ulp")
               ? g_strdup_printf("%s; at most %g ulp", function->relaxed.text, rules.ceiling)
               : g_strdup(function->relaxed.text);
}
