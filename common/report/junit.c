#include "common/report/junit.h"

#include <inttypes.h>

#include "common/explain/failure_text.h"
#include "common/explain/finding_text.h"
#include "common/model/untested.h"
#include "common/report/entries.h"
#include "common/report/facts.h"
#include "common/report/markup.h"
#include "common/report/table_lines.h"

typedef enum { TEST_PASSED, TEST_FAILED, TEST_IN_ERROR, TEST_SKIPPED, TEST_ENDINGS } Ending;

// An error is a case that did not finish, whether the driver or the end of the run stopped it.
static Ending ending_of(const CaseResult *result) {
    if (case_counts_as(result) == COUNTS_AS_PASSED) {
        return TEST_PASSED;
    }
    if (case_counts_as(result) == COUNTS_AS_SKIPPED) {
        return TEST_SKIPPED;
    }
    return result->status == STATUS_FAIL || result->status == STATUS_XPASS ? TEST_FAILED : TEST_IN_ERROR;
}

static void open_counted(Markup *markup, const char *element, const char *name,
                         const size_t endings[TEST_ENDINGS], double seconds) {
    markup_open(markup, element, NULL);
    markup_attribute(markup, "name", "%s", name);
    markup_attribute(markup, "tests", "%zu",
                     endings[TEST_PASSED] + endings[TEST_FAILED] + endings[TEST_IN_ERROR] +
                         endings[TEST_SKIPPED]);
    markup_attribute(markup, "failures", "%zu", endings[TEST_FAILED]);
    markup_attribute(markup, "errors", "%zu", endings[TEST_IN_ERROR]);
    markup_attribute(markup, "skipped", "%zu", endings[TEST_SKIPPED]);
    markup_attribute(markup, "time", "%.3f", seconds);
}

static void close_line(Markup *markup) {
    markup_close(markup);
    markup_text(markup, "\n");
}

// Jenkins takes the class's name as package.class. GitLab needs the class and the name to be unique together.
static void open_test(Markup *markup, const char *suite, const char *name, double seconds) {
    markup_open(markup, "testcase", NULL);
    markup_attribute(markup, "classname", "ulpgate.%s", suite);
    markup_attribute(markup, "name", "%s", name);
    markup_attribute(markup, "time", "%.3f", seconds);
}

// What every case of the file is written with.
typedef struct {
    Markup *markup;
    const RunResults *results;
    const char *program;
} Writer;

// A red case tells of what is new, and only names the entries for the rest.
static void write_account(const Writer *writer, const CaseResult *result) {
    const RunRecord *run = &writer->results->run;
    const bool is_red = case_counts_as(result) == COUNTS_AS_FAILED;
    FOR_EACH_FAULT (fault, result->faults) {
        if (!is_red || !fault->is_expected) {
            g_autofree char *text = failure_text(run, result, fault, writer->program);
            markup_text(writer->markup, "%" PRIu64 " of %" PRIu64 " results, such as:\n%s", fault->count,
                        result->tally.inputs, text);
        }
    }
    if (is_drivers_halt(result->halt) || differs_only_from_record(result)) {
        g_autofree char *text = failure_text(run, result, NULL, writer->program);
        markup_text(writer->markup, "%s", text);
    }
    g_autoptr(GPtrArray) entries = entries_excusing(result);
    for (uint32_t i = 0; i < entries->len; i++) {
        g_autofree char *title = entry_title(entries->pdata[i]);
        markup_text(writer->markup, "Known: %s\n", title);
    }
}

static uint64_t unexpected_failures(const CaseResult *result) {
    uint64_t count = 0;
    FOR_EACH_FAULT (fault, result->faults) {
        if (!fault->is_expected) {
            count += fault->count;
        }
    }
    return count;
}

static void write_case(const Writer *writer, const CaseResult *result) {
    static const char *const elements[TEST_ENDINGS] = {"system-out", "failure", "error", "skipped"};
    Markup *markup = writer->markup;
    const Tally *tally = &result->tally;
    const Ending ending = ending_of(result);
    open_test(markup, result->parts[CASE_FUNCTION], result->id, result->seconds);
    markup_open(markup, elements[ending], NULL);
    if (ending == TEST_FAILED || ending == TEST_IN_ERROR) {
        markup_attribute(markup, "type", "%s", status_names[result->status]);
    }
    if (ending == TEST_PASSED) {
        markup_text(markup, "%s: %" PRIu64 " inputs", status_names[result->status], tally->inputs);
        if (tally->worst.present) {
            g_autofree char *input = finding_input_text(&tally->worst);
            markup_text(markup, ", largest error %.4g ulp at %s", tally->worst.error, input);
        }
        markup_text(markup, ", budget %s\n", result->budget);
    } else if (result->status == STATUS_FAIL && !differs_only_from_record(result)) {
        const Fault *fault = first_fault(result);
        markup_attribute(markup, "message", "%" PRIu64 " of %" PRIu64 " results are wrong: %s: %s",
                         unexpected_failures(result), tally->inputs, rule_terms[fault->region.rule].name,
                         fault_sentence(fault));
    } else {
        markup_attribute(markup, "message", "%s", case_reason(result));
    }
    write_account(writer, result);
    markup_close(markup);
    close_line(markup);
}

// Returns the place after the last case of the function.
static size_t write_function(const Writer *writer, size_t first) {
    const GPtrArray *cases = writer->results->cases;
    const CaseResult *const *all = (const CaseResult *const *)cases->pdata;
    size_t endings[TEST_ENDINGS] = {0};
    size_t end = first;
    double seconds = 0;
    while (end < cases->len && all[end]->parts[CASE_FUNCTION] == all[first]->parts[CASE_FUNCTION]) {
        seconds += all[end]->seconds;
        endings[ending_of(all[end++])]++;
    }
    open_counted(writer->markup, "testsuite", all[first]->parts[CASE_FUNCTION], endings, seconds);
    markup_text(writer->markup, "\n");
    for (size_t i = first; i < end; i++) {
        write_case(writer, all[i]);
    }
    close_line(writer->markup);
    return end;
}

// What belongs to no case, without which a reader of this file alone could take the run for a pass. Free it.
static char *run_problems(const RunResults *results) {
    g_autoptr(GPtrArray) problems = NULL;
    if (results_exit_code(results) == EXIT_NO_VERDICT || !results->run.complete) {
        texts_add(&problems, "%s", verdict_text(results));
    }
    texts_extend(&problems, results->run.errors);
    g_autoptr(GPtrArray) events = failing_event_sentences(results->run.events);
    texts_extend(&problems, events);
    return texts_joined(problems, "\n");
}

static void write_run(Markup *markup, const RunResults *results, const char *problems) {
    const RunRecord *run = &results->run;
    g_autoptr(GPtrArray) facts = NULL;
    add_device_facts(&facts, results);
    add_run_facts(&facts, results);
    add_part_facts(&facts, results);
    g_autofree char *deviations = texts_joined(run->deviations, "; ");
    g_autoptr(GPtrArray) untested = untested_texts(&results->run);
    g_autofree char *not_tested = texts_joined(untested, "; ");
    pairs_add(&facts, "Deviations", deviations);
    pairs_add(&facts, "Not tested", not_tested);
    g_autoptr(GArray) used = used_entries(results);
    for (uint32_t i = 0; i < used->len; i++) {
        g_autofree char *title = entry_title(g_array_index(used, UsedEntry, i).entry);
        g_autofree char *where = entry_use_text(&g_array_index(used, UsedEntry, i));
        g_autofree char *label = g_strconcat("Known: ", title, NULL);
        pairs_add(&facts, label, where);
    }
    open_counted(markup, "testsuite", "run",
                 (size_t[TEST_ENDINGS]){[TEST_PASSED] = !*problems, [TEST_IN_ERROR] = *problems != '\0'}, 0);
    markup_attribute(markup, "timestamp", "%.19s", run->started);
    markup_attribute(markup, "hostname", "%s", run->host.name);
    markup_open(markup, "properties", NULL);
    for (uint32_t i = 0; i < texts_count(facts); i += 2) {
        markup_open(markup, "property", NULL);
        markup_attribute(markup, "name", "%s", texts_at(facts, i));
        markup_attribute(markup, "value", "%s", texts_at(facts, i + 1));
        close_line(markup);
    }
    close_line(markup);
    open_test(markup, "run", "complete", 0);
    if (*problems) {
        markup_open(markup, "error", NULL);
        markup_attribute(markup, "message", "%.*s", (int)strcspn(problems, "\n"), problems);
        markup_text(markup, "%s", problems);
        markup_close(markup);
    }
    close_line(markup);
    close_line(markup);
}

char *junit_text(const RunResults *results, const char *program) {
    g_autofree char *problems = run_problems(results);
    size_t endings[TEST_ENDINGS] = {0};
    endings[*problems ? TEST_IN_ERROR : TEST_PASSED]++;
    FOR_EACH_CASE (result, results->cases) {
        endings[ending_of(result)]++;
    }
    const Writer writer = {markup_new(), results, program};
    xmlTextWriterStartDocument(writer.markup->writer, NULL, "UTF-8", NULL);
    open_counted(writer.markup, "testsuites", "ulpgate", endings, results->run.seconds);
    markup_text(writer.markup, "\n");
    write_run(writer.markup, results, problems);
    for (size_t i = 0; i < results->cases->len;) {
        i = write_function(&writer, i);
    }
    return markup_finish(writer.markup);
}
