#include "common/gate/expected.h"

static double amount_or_infinity(const json_t *amount) {
    return json_is_null(amount) ? DOUBLE_INFINITY : json_number_value(amount);
}

double finding_largest_error(const json_t *finding) {
    return amount_or_infinity(json_object_get(finding, "largest_error"));
}

double rule_ceiling(const json_t *rules, const char *rule) {
    return amount_or_infinity(json_object_get(rules, rule));
}

bool case_is_broken(const json_t *item) {
    return count_of(item, "failures") > 0 || status_for_halt(text_of(item, "halted"));
}

// Where the case lists no rule, a wrong result of any kind is meant, unless it is listed as halting.
static char *finding_surprise(const json_t *item, const json_t *finding, const json_t *entry) {
    static const char *const of_results[] = {"Fail", "MayFail", "Flake", NULL};
    const json_t *rules = json_object_get(entry, "rules");
    const char *rule = text_of(finding, "rule");
    if (json_object_size(rules) == 0 && g_strv_contains(of_results, text_of(entry, "status"))) {
        return NULL;
    }
    if (!json_object_get(rules, rule)) {
        return g_strdup_printf("does not list the rule %s", rule);
    }
    const json_t *worst = json_object_get(item, "worst");
    const double largest = finding_largest_error(finding);
    const bool located = isfinite(largest) && text_is(worst, "rule", rule);
    return largest > rule_ceiling(rules, rule)
               ? g_strdup_printf("lists %s up to %g ulp, but the error reaches %.6g%s%s", rule,
                                 rule_ceiling(rules, rule), largest, located ? " at " : "",
                                 located ? text_of(worst, "input") : "")
               : NULL;
}

// A halt keeps its own.
static void give_reason(json_t *item, const json_t *entry, const char *reason) {
    if (!*text_of(item, "halted")) {
        json_object_set_new(item, "reason", json_sprintf("%s %s", text_of(entry, "source"), reason));
    }
}

void expected_excuse(json_t *item, json_t *entry) {
    if (!entry || !case_is_broken(item)) {
        return;
    }
    const bool flaky = text_is(entry, "status", "Flake");
    const char *halt = status_for_halt(text_of(item, "halted"));
    bool expected = !halt || text_is(entry, "status", halt) ||
                    (flaky && json_object_size(json_object_get(entry, "rules")) == 0);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach (json_object_get(item, "findings"), i, finding) {
        g_autofree char *surprise = finding_surprise(item, finding, entry);
        set_flag(finding, "expected", !surprise);
        if (surprise && expected && !halt) {
            give_reason(item, entry, surprise);
            json_object_set(item, "replay", json_object_get(finding, "replay"));
        }
        expected = expected && !surprise;
    }
    if (expected) {
        set_text(item, "status", flaky ? "flake" : "xfail");
    } else if (halt && text_is(entry, "status", halt)) {
        set_text(item, "status", "fail");
    }
}

// Whether the case has met again all the inputs on which it failed: as witnesses, or in the very same plan.
static bool met_witnesses(const json_t *item, const json_t *entry, const json_t *run) {
    const json_t *listed = json_object_get(entry, "witnesses");
    bool all = true;
    for (size_t i = 0; i < json_array_size(listed); i++) {
        all = all && has_text(json_object_get(item, "witnesses"), text_at(listed, i));
    }
    return all || text_is(entry, "plan", text_of(json_object_get(run, "identity"), "selection"));
}

// A complete case has no halt, so one that is listed as halting has stopped doing so.
static bool has_recovered(const json_t *item, const json_t *entry) {
    static const char *const halting[] = {"Crash", "Timeout", "BuildError", NULL};
    return flag_of(item, "complete") && count_of(item, "inputs") > 0 &&
           (g_strv_contains(halting, text_of(entry, "status"))
                ? !text_is(item, "status", "fail")
                : text_is(entry, "status", "Fail") && !case_is_broken(item));
}

void expected_apply(const Expectations *expectations, json_t *report) {
    json_t *run = json_object_get(report, "run");
    // An error is what the wrong device gives, and its passes say nothing of the right one.
    const bool decisive = !json_object_get(run, "shard") && !flag_of(run, "own_inputs") &&
                          json_array_size(json_object_get(run, "errors")) == 0;
    size_t undecided = 0;
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(report, "cases"), i, item) {
        if (expectations_are_given(expectations)) {
            json_object_del(item, "expectation");
            json_object_set(item, "expectation", expectations_entry(expectations, text_of(item, "id")));
        }
        json_t *entry = json_object_get(item, "expectation");
        expected_excuse(item, entry);
        if (text_is(entry, "status", "Skip")) {
            set_text(item, "status", "skip");
            set_text(item, "reason", LEFT_OUT_REASON);
            append_once(json_object_get(run, "deviations"), "the expectations skip some cases");
        } else if (decisive && has_recovered(item, entry) && met_witnesses(item, entry, run)) {
            g_autofree char *reason = g_strdup_printf(
                "lists it as %s, which it no longer is: update that line", text_of(entry, "status"));
            set_text(item, "status", "xpass");
            give_reason(item, entry, reason);
        } else {
            undecided += decisive && has_recovered(item, entry);
        }
    }
    if (undecided) {
        append_formatted(json_object_get(run, "notices"),
                         "%zu listed cases passed without meeting their witnesses, so are not called xpass",
                         undecided);
    }
}
