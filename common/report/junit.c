#include "common/report/junit.h"

#include <inttypes.h>

#include "common/report/digest.h"
#include "common/report/facts.h"
#include "common/report/markup.h"
#include "common/report/verdict.h"

typedef enum { TEST_PASSED, TEST_FAILED, TEST_IN_ERROR, TEST_SKIPPED, TEST_ENDINGS } Ending;

// An error is a case that the driver did not let finish.
static Ending ending_of(const json_t *item) {
    const bool judged = text_is(item, "status", "fail") || text_is(item, "status", "xpass");
    return case_counts_as(item) == COUNTS_AS_PASSED    ? TEST_PASSED
           : case_counts_as(item) == COUNTS_AS_SKIPPED ? TEST_SKIPPED
           : judged                                    ? TEST_FAILED
                                                       : TEST_IN_ERROR;
}

static void open_counted(Markup *markup, const char *element, const char *name,
                         const size_t endings[TEST_ENDINGS]) {
    markup_open(markup, element, NULL);
    markup_attribute(markup, "name", "%s", name);
    markup_attribute(markup, "tests", "%zu",
                     endings[TEST_PASSED] + endings[TEST_FAILED] + endings[TEST_IN_ERROR] +
                         endings[TEST_SKIPPED]);
    markup_attribute(markup, "failures", "%zu", endings[TEST_FAILED]);
    markup_attribute(markup, "errors", "%zu", endings[TEST_IN_ERROR]);
    markup_attribute(markup, "skipped", "%zu", endings[TEST_SKIPPED]);
}

static void close_line(Markup *markup) {
    markup_close(markup);
    markup_text(markup, "\n");
}

// Jenkins takes the class's name as package.class. GitLab needs the class and the name to be unique together.
static void open_test(Markup *markup, const char *suite, const char *name) {
    markup_open(markup, "testcase", NULL);
    markup_attribute(markup, "classname", "ulpgate.%s", suite);
    markup_attribute(markup, "name", "%s", name);
}

static void write_account(Markup *markup, const json_t *item, const char *program) {
    const json_t *findings = json_object_get(item, "findings");
    for (size_t k = 0; k < json_array_size(findings); k++) {
        g_autofree char *text = failure_text(item, json_array_get(findings, k), program);
        markup_text(markup, "%" PRIu64 " of %" PRIu64 " results, such as:\n%s",
                    count_of(json_array_get(findings, k), "count"), count_of(item, "inputs"), text);
    }
    if (json_array_size(findings) == 0 || json_object_get(item, "halted_chunk")) {
        g_autofree char *text = failure_text(item, NULL, program);
        markup_text(markup, "%s", text);
    }
}

static void write_case(Markup *markup, const char *function, const json_t *item, const char *program) {
    const Ending ending = ending_of(item);
    const char *status = text_of(item, "status");
    const json_t *first = json_array_get(json_object_get(item, "findings"), 0);
    open_test(markup, function, text_of(item, "id"));
    if (ending == TEST_PASSED) {
        markup_open(markup, "system-out", NULL);
        markup_text(markup, "%s: %" PRIu64 " inputs", status, count_of(item, "inputs"));
        if (json_object_get(item, "worst")) {
            markup_text(markup, ", largest error %.4g ulp at %s", number_of(item, "max_ulp"),
                        text_of(json_object_get(item, "worst"), "input"));
        }
        markup_text(markup, ", budget %s\n", text_of(item, "budget"));
    } else {
        markup_open(markup,
                    ending == TEST_SKIPPED  ? "skipped"
                    : ending == TEST_FAILED ? "failure"
                                            : "error",
                    NULL);
        if (ending != TEST_SKIPPED) {
            markup_attribute(markup, "type", "%s", status);
        }
        if (first && text_is(item, "status", "fail")) {
            markup_attribute(markup, "message", "%" PRIu64 " of %" PRIu64 " results are wrong: %s at %s",
                             count_of(item, "failures"), count_of(item, "inputs"), text_of(first, "rule"),
                             text_of(first, "input"));
        } else {
            markup_attribute(markup, "message", "%s", case_reason(item));
        }
    }
    if (first || json_object_get(item, "halted_chunk") || case_counts_as(item) == COUNTS_AS_FAILED) {
        write_account(markup, item, program);
    }
    markup_close(markup);
    close_line(markup);
}

// Returns the place after the last case of the function.
static size_t write_function(Markup *markup, const json_t *cases, size_t first, const char *program) {
    g_autofree char *function = case_part(json_array_get(cases, first), CASE_FUNCTION);
    g_autofree char *prefix = g_strconcat(function, ".", NULL);
    size_t endings[TEST_ENDINGS] = {0};
    size_t end = first;
    do {
        endings[ending_of(json_array_get(cases, end++))]++;
    } while (g_str_has_prefix(text_of(json_array_get(cases, end), "id"), prefix));
    open_counted(markup, "testsuite", function, endings);
    markup_text(markup, "\n");
    for (size_t i = first; i < end; i++) {
        write_case(markup, function, json_array_get(cases, i), program);
    }
    close_line(markup);
    return end;
}

// What belongs to no case, without which a reader of this file alone could take the run for a pass. Free it.
static char *run_problems(const json_t *report) {
    const json_t *run = json_object_get(report, "run");
    g_autoptr(json_t) problems = json_array();
    if (text_is(run, "verdict", "none") || !flag_of(run, "complete")) {
        append_formatted(problems, "%s", verdict_text(report));
    }
    json_array_extend(problems, json_object_get(run, "errors"));
    json_array_extend(problems, json_object_get(run, "incidents"));
    return joined_text(problems, "\n");
}

static void write_run(Markup *markup, const json_t *report, const char *problems) {
    const json_t *run = json_object_get(report, "run");
    g_autoptr(json_t) facts = device_facts(report);
    json_object_update_new(facts, run_facts(report));
    json_object_update_new(facts, part_facts(report));
    g_autofree char *deviations = joined_text(json_object_get(run, "deviations"), "; ");
    set_text(facts, "Deviations", deviations);
    open_counted(markup, "testsuite", "run",
                 (size_t[TEST_ENDINGS]){[TEST_PASSED] = !*problems, [TEST_IN_ERROR] = *problems != '\0'});
    markup_attribute(markup, "time", "%.3f", number_of(run, "seconds"));
    markup_attribute(markup, "timestamp", "%.19s", text_of(run, "started"));
    markup_attribute(markup, "hostname", "%s", text_of(json_object_get(run, "host"), "name"));
    markup_open(markup, "properties", NULL);
    const char *label = NULL;
    const json_t *text = NULL;
    json_object_foreach (facts, label, text) {
        markup_open(markup, "property", NULL);
        markup_attribute(markup, "name", "%s", label);
        markup_attribute(markup, "value", "%s", json_string_value(text));
        close_line(markup);
    }
    close_line(markup);
    open_test(markup, "run", "complete");
    if (*problems) {
        markup_open(markup, "error", NULL);
        markup_attribute(markup, "message", "%.*s", (int)strcspn(problems, "\n"), problems);
        markup_text(markup, "%s", problems);
        markup_close(markup);
    }
    close_line(markup);
    close_line(markup);
}

char *junit_text(const json_t *report, const char *program) {
    const json_t *cases = json_object_get(report, "cases");
    g_autofree char *problems = run_problems(report);
    size_t endings[TEST_ENDINGS] = {0};
    endings[*problems ? TEST_IN_ERROR : TEST_PASSED]++;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        endings[ending_of(json_array_get(cases, i))]++;
    }
    Markup *markup = markup_new();
    xmlTextWriterStartDocument(markup->writer, NULL, "UTF-8", NULL);
    open_counted(markup, "testsuites", "ulpgate", endings);
    markup_text(markup, "\n");
    write_run(markup, report, problems);
    for (size_t i = 0; i < json_array_size(cases);) {
        i = write_function(markup, cases, i, program);
    }
    return markup_finish(markup);
}
