#include "common/report/page.h"

#include <inttypes.h>

#include "common/report/console.h"
#include "common/report/digest.h"
#include "common/report/facts.h"
#include "common/report/page_coverage.h"
#include "common/report/page_results.h"
#include "common/report/verdict.h"
#include "common/support/embedded.h"

typedef struct {
    const json_t *report, *run, *cases;
    GPtrArray *rows, *failures, *expected;
    Markup *markup;
} Page;

static void write_meta(Markup *markup, const char *key, const char *name, const char *content) {
    markup_open(markup, "meta", NULL);
    markup_attribute(markup, key, "%s", name);
    markup_attribute(markup, "content", "%s", content);
    xmlTextWriterEndElement(markup->writer); // It has no end tag.
}

static void write_head(const Page *page, const char *device) {
    Markup *markup = page->markup;
    markup_open(markup, "head", NULL);
    write_meta(markup, "http-equiv", "Content-Type", "text/html; charset=utf-8");
    write_meta(markup, "http-equiv", "Content-Security-Policy",
               "default-src 'none'; style-src 'unsafe-inline'");
    write_meta(markup, "name", "viewport", "width=device-width, initial-scale=1");
    markup_element(markup, "title", NULL, "ulpgate: %s", device);
    markup_open(markup, "style", NULL);
    xmlTextWriterWriteRaw(markup->writer, (const xmlChar *)embedded_text("common/report/page.css"));
    markup_close(markup);
    markup_close(markup);
}

static void write_list(Markup *markup, const char *heading, const json_t *strings) {
    if (json_array_size(strings) == 0) {
        return;
    }
    markup_element(markup, "h3", NULL, "%s", heading);
    markup_open(markup, "ul", NULL);
    for (size_t i = 0; i < json_array_size(strings); i++) {
        const char *text = json_string_value(json_array_get(strings, i));
        markup_element(markup, "li", NULL, "%s", text ? text : "");
    }
    markup_close(markup);
}

static void write_verdict(const Page *page) {
    Markup *markup = page->markup;
    const bool passed = text_is(page->run, "verdict", "pass");
    const bool failed = text_is(page->run, "verdict", "fail");
    const bool qualified = page->expected->len > 0 || json_object_get(page->run, "shard");
    markup_open(markup, "div",
                failed                 ? "verdict bad"
                : passed && !qualified ? "verdict good"
                                       : "verdict doubtful");
    markup_element(markup, "strong", NULL, "%s",
                   failed                    ? "Fail"
                   : !passed                 ? "No verdict"
                   : page->expected->len > 0 ? "Pass, with expected failures"
                                             : "Pass");
    markup_text(markup, " %s", verdict_text(page->report));
    write_list(markup, "Errors", json_object_get(page->run, "errors"));
    write_list(markup, "Failures outside any case", json_object_get(page->run, "incidents"));
    write_list(markup, "Where this run is less than its level promises",
               json_object_get(page->run, "deviations"));
    write_list(markup, "Notes", json_object_get(page->run, "notices"));
    markup_close(markup);
}

static void write_figure(Markup *markup, const char *class, uint64_t count, const char *label) {
    g_autofree char *number =
        count < 100000 ? g_strdup_printf("%" PRIu64, count) : short_count((double)count);
    markup_open(markup, "div", count > 0 ? class : NULL);
    markup_element(markup, "b", NULL, "%s", number);
    markup_text(markup, "%s", label);
    markup_close(markup);
}

static void write_figures(const Page *page) {
    uint64_t counted[3] = {0}, results = 0, expected = 0, measured = 0;
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (page->cases, i, item) {
        counted[case_counts_as(item)]++;
        results += count_of(item, "inputs");
        expected += text_is(item, "status", "xfail") || text_is(item, "status", "flake");
        measured += text_is(item, "status", "measured");
    }
    markup_open(page->markup, "div", "figures");
    write_figure(page->markup, "good", counted[COUNTS_AS_PASSED] - expected - measured, "cases passed");
    write_figure(page->markup, "bad", counted[COUNTS_AS_FAILED], "failed");
    if (expected > 0) {
        write_figure(page->markup, "doubtful", expected, "failed as expected");
    }
    write_figure(page->markup, NULL, measured, "measured, with no bound");
    write_figure(page->markup, NULL, counted[COUNTS_AS_SKIPPED], "skipped or not run");
    write_figure(page->markup, NULL, results, "results judged");
    markup_close(page->markup);
}

// Takes the facts.
static void write_facts(Markup *markup, json_t *facts) {
    const char *label = NULL;
    const json_t *text = NULL;
    markup_open(markup, "dl", NULL);
    json_object_foreach (facts, label, text) {
        markup_element(markup, "dt", NULL, "%s", label);
        markup_element(markup, "dd", NULL, "%s", json_string_value(text));
    }
    markup_close(markup);
    json_decref(facts);
}

static void write_folded(Markup *markup, const char *summary, const char *text) {
    if (*text) {
        markup_open(markup, "details", NULL);
        markup_element(markup, "summary", "note", "%s", summary);
        markup_element(markup, "pre", NULL, "%s", text);
        markup_close(markup);
    }
}

static void write_setting(const Page *page) {
    markup_open(page->markup, "div", "facts");
    write_facts(page->markup, device_facts(page->report));
    write_facts(page->markup, run_facts(page->report));
    markup_close(page->markup);
    write_facts(page->markup, part_facts(page->report));
    write_folded(page->markup, "Extensions and features",
                 text_of(json_object_get(page->report, "device"), "extensions"));
}

static void write_failure_list(Markup *markup, const GPtrArray *failures) {
    enum { MOST_SHOWN_OPEN = 6 };
    for (uint32_t i = 0; i < failures->len; i++) {
        const DigestFailure *failure = failures->pdata[i];
        g_autofree char *function = case_part(failure->item, CASE_FUNCTION);
        g_autofree char *type = case_part(failure->item, CASE_TYPE);
        g_autofree char *extent = cases_extent_text(failure->cases);
        g_autofree char *text = failure_text(failure->item, failure->finding, "ulpgate");
        markup_open(markup, "details", "failure");
        if (failures->len <= MOST_SHOWN_OPEN) {
            markup_attribute(markup, "open", "open");
        }
        markup_open(markup, "summary", NULL);
        markup_element(markup, "b", NULL, "%s.%s", function, type);
        write_status(markup, text_of(failure->item, "status"));
        if (failure->finding) {
            markup_text(markup, " %s: %" PRIu64 " wrong", text_of(failure->finding, "rule"),
                        failure->wrong_results);
        }
        markup_element(markup, "small", NULL, " in %u case%s: %s", failure->cases->len,
                       failure->cases->len == 1 ? "" : "s", extent);
        markup_close(markup);
        const char *source = text_of(json_object_get(failure->item, "expectation"), "source");
        markup_element(markup, "pre", NULL, "case       %s\n%s%s%s", text_of(failure->item, "id"), text,
                       *source ? "listed at  " : "", source);
        write_folded(markup, "Build log", failure->finding ? "" : text_of(failure->item, "build_log"));
        write_folded(markup, "Kernel source",
                     failure->finding ? "" : text_of(failure->item, "kernel_source"));
        markup_close(markup);
    }
}

static void write_failures(const Page *page) {
    write_failure_list(page->markup, page->failures);
}

static void write_expected_failures(const Page *page) {
    write_failure_list(page->markup, page->expected);
}

static void write_changes(const Page *page) {
    static const char *const keys[] = {"id", "kind", "before", "after"};
    static const char *const headings[] = {"case", "change", "before", "now"};
    Markup *markup = page->markup;
    const json_t *baseline = json_object_get(page->report, "baseline");
    const json_t *changes = json_object_get(baseline, "changes");
    markup_element(markup, "p", NULL, "%zu change%s since %s (%s, driver %s, %s).", json_array_size(changes),
                   json_array_size(changes) == 1 ? "" : "s", text_of(baseline, "file"),
                   text_of(baseline, "device"), text_of(baseline, "driver_version"),
                   text_of(baseline, "started"));
    write_list(markup, "Notes", json_object_get(baseline, "notes"));
    markup_open(markup, "table", NULL);
    for (size_t i = 0; json_array_size(changes) > 0 && i <= json_array_size(changes); i++) {
        markup_open(markup, "tr", NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
            g_autofree char *text =
                g_strdup(i ? text_of(json_array_get(changes, i - 1), keys[k]) : headings[k]);
            const bool is_kind = i > 0 && g_str_equal(keys[k], "kind");
            markup_element(markup, i ? "td" : "th",
                           !is_kind                     ? NULL
                           : g_str_equal(text, "fixed") ? "change good"
                                                        : "change bad",
                           "%s", is_kind ? g_strdelimit(text, "_", ' ') : text);
        }
        markup_close(markup);
    }
    markup_close(markup);
}

static void write_results(const Page *page) {
    write_result_tables(page->markup, page->rows);
}

static void write_details(const Page *page) {
    write_result_details(page->markup, page->rows);
}

static void write_coverage(const Page *page) {
    write_coverage_lists(page->markup, page->cases);
}

static void write_sections(const Page *page) {
    Markup *markup = page->markup;
    const struct {
        const char *id, *heading;
        bool shown;
        void (*write)(const Page *page);
    } sections[] = {{"setting", "Device and run", true, write_setting},
                    {"failures", "Failures", page->failures->len > 0, write_failures},
                    {"expected", "Expected failures", page->expected->len > 0, write_expected_failures},
                    {"changes", "Changes", json_object_get(page->report, "baseline") != NULL, write_changes},
                    {"results", "Largest errors", true, write_results},
                    {"coverage", "Coverage", true, write_coverage},
                    {"details", "Errors by function", true, write_details}};
    markup_open(markup, "nav", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (sections[i].shown) {
            markup_open(markup, "a", NULL);
            markup_attribute(markup, "href", "#%s", sections[i].id);
            markup_text(markup, "%s", sections[i].heading);
            markup_close(markup);
        }
    }
    markup_close(markup);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (sections[i].shown) {
            markup_open(markup, "section", NULL);
            markup_attribute(markup, "id", "%s", sections[i].id);
            markup_element(markup, "h2", NULL, "%s", sections[i].heading);
            sections[i].write(page);
            markup_close(markup);
        }
    }
}

char *page_text(const json_t *report) {
    g_autoptr(GPtrArray) rows = digest_rows(report);
    g_autoptr(GPtrArray) failures = digest_failures(report);
    g_autoptr(GPtrArray) expected = digest_expected_failures(report);
    Markup *markup = markup_new();
    const Page page = {
        report, json_object_get(report, "run"), json_object_get(report, "cases"), rows, failures, expected,
        markup};
    const json_t *device = json_object_get(report, "device");
    xmlTextWriterWriteDTD(markup->writer, (const xmlChar *)"html", NULL, NULL, NULL);
    markup_open(markup, "html", NULL);
    markup_attribute(markup, "lang", "en");
    write_head(&page, text_of(device, "name"));
    markup_open(markup, "body", NULL);
    markup_element(markup, "p", "kicker", "Accuracy of OpenCL built-in functions");
    markup_element(markup, "h1", NULL, "%s", text_of(device, "name"));
    markup_element(markup, "p", NULL, "%s, driver %s; level %s; %.10s", text_of(device, "platform"),
                   text_of(device, "driver_version"), text_of(page.run, "level"),
                   text_of(page.run, "started"));
    write_verdict(&page);
    write_figures(&page);
    write_sections(&page);
    markup_element(
        markup, "footer", NULL,
        "Made by ulpgate %s. This is not a Khronos conformance submission, which needs the Khronos CTS.",
        text_of(page.run, "version"));
    return markup_finish(markup);
}
