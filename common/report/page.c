#include "common/report/page.h"

#include <inttypes.h>

#include "common/model/untested.h"
#include "common/report/entries.h"
#include "common/report/facts.h"
#include "common/report/page_coverage.h"
#include "common/report/page_faults.h"
#include "common/report/page_results.h"
#include "common/report/table_lines.h"
#include "common/support/console.h"
#include "common/support/embedded.h"

typedef struct {
    const RunResults *results;
    const RunRecord *run;
    GPtrArray *lines, *failures, *departures, *expected;
    GArray *used_entries;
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

static void write_list(Markup *markup, const char *heading, const Texts *texts) {
    if (texts_count(texts) == 0) {
        return;
    }
    markup_element(markup, "h3", NULL, "%s", heading);
    markup_open(markup, "ul", NULL);
    FOR_EACH_TEXT (text, texts) {
        markup_element(markup, "li", NULL, "%s", text);
    }
    markup_close(markup);
}

typedef struct {
    const char *class, *words;
} Banner;

static bool has_excused_failures(const Page *page) {
    for (uint32_t i = 0; i < page->used_entries->len; i++) {
        if (!g_array_index(page->used_entries, UsedEntry, i).entry->skips) {
            return true;
        }
    }
    return false;
}

static Banner banner_of(const Page *page) {
    const ExitCode code = results_exit_code(page->results);
    if (code == EXIT_DRIVER_FAILED) {
        return (Banner){"verdict bad", "Fail"};
    }
    if (code != EXIT_AS_EXPECTED) {
        return (Banner){"verdict doubtful", "No verdict"};
    }
    if (has_excused_failures(page)) {
        return (Banner){"verdict doubtful", "Pass, with expected failures"};
    }
    return (Banner){page->run->shard_count > 0 ? "verdict doubtful" : "verdict good", "Pass"};
}

static void write_verdict(const Page *page) {
    Markup *markup = page->markup;
    const Banner banner = banner_of(page);
    markup_open(markup, "div", banner.class);
    markup_element(markup, "strong", NULL, "%s", banner.words);
    markup_text(markup, " %s", verdict_text(page->results));
    write_list(markup, "Errors", page->run->errors);
    g_autoptr(GPtrArray) events = failing_event_sentences(page->run->events);
    write_list(markup, "Failures outside any case", events);
    write_list(markup, "Where this run is less than its level promises", page->run->deviations);
    write_list(markup, "Notes", page->run->notices);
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
    uint64_t counted[COUNTED_KINDS] = {0}, results = 0, expected = 0, measured = 0;
    FOR_EACH_CASE (result, page->results->cases) {
        counted[case_counts_as(result)]++;
        results += result->tally.inputs;
        expected += result->status == STATUS_XFAIL || result->status == STATUS_FLAKE;
        measured += result->status == STATUS_MEASURED;
    }
    markup_open(page->markup, "div", "figures");
    write_figure(page->markup, "good", counted[COUNTS_AS_PASSED] - expected - measured, "cases passed");
    write_figure(page->markup, "bad", counted[COUNTS_AS_FAILED], "failed");
    if (expected > 0) {
        write_figure(page->markup, "doubtful", expected, "failed as expected");
    }
    write_figure(page->markup, NULL, measured, "measured, with no bound");
    write_figure(page->markup, NULL, counted[COUNTS_AS_SKIPPED], "skipped");
    if (counted[COUNTS_AS_UNFINISHED] > 0) {
        write_figure(page->markup, "doubtful", counted[COUNTS_AS_UNFINISHED], "unfinished");
    }
    write_figure(page->markup, NULL, results, "results judged");
    markup_close(page->markup);
}

static void write_facts(const Page *page, void (*add_facts)(Texts **, const RunResults *)) {
    g_autoptr(GPtrArray) facts = NULL;
    add_facts(&facts, page->results);
    markup_open(page->markup, "dl", NULL);
    for (uint32_t i = 0; i < texts_count(facts); i++) {
        markup_element(page->markup, i % 2 ? "dd" : "dt", NULL, "%s", texts_at(facts, i));
    }
    markup_close(page->markup);
}

static void write_setting(const Page *page) {
    markup_open(page->markup, "div", "facts");
    write_facts(page, add_device_facts);
    write_facts(page, add_run_facts);
    markup_close(page->markup);
    write_facts(page, add_part_facts);
    markup_folded(page->markup, "Extensions and features", page->results->device.extensions);
}

static void write_failures(const Page *page) {
    write_causes(page->markup, page->run, page->failures);
    write_departures(page->markup, page->run, page->departures);
}

static void write_expected_failures(const Page *page) {
    write_known_faults(page->markup, page->run, page->used_entries, page->expected);
}

static void write_changes(const Page *page) {
    static const char *const headings[] = {"case", "change", "before", "now"};
    Markup *markup = page->markup;
    const Changes *baseline = &page->results->baseline;
    const uint32_t count = baseline->changes->len;
    markup_element(markup, "p", NULL, "%u change%s since %s (%s, driver %s, %s).", count,
                   count == 1 ? "" : "s", baseline->file, baseline->device, baseline->driver_version,
                   baseline->started);
    write_list(markup, "Notes", baseline->notes);
    if (count == 0) {
        return;
    }
    markup_open(markup, "table", NULL);
    markup_open(markup, "tr", NULL);
    for (size_t k = 0; k < G_N_ELEMENTS(headings); k++) {
        markup_element(markup, "th", NULL, "%s", headings[k]);
    }
    markup_close(markup);
    for (uint32_t i = 0; i < count; i++) {
        const Change *change = &g_array_index(baseline->changes, Change, i);
        g_autofree char *kind = g_strdelimit(g_strdup(change_names[change->kind]), "_", ' ');
        markup_open(markup, "tr", NULL);
        markup_element(markup, "td", NULL, "%s", change->id);
        markup_element(markup, "td", change->kind >= FIXED ? "change good" : "change bad", "%s", kind);
        markup_element(markup, "td", NULL, "%s", change->before);
        markup_element(markup, "td", NULL, "%s", change->after);
        markup_close(markup);
    }
    markup_close(markup);
}

static void write_results(const Page *page) {
    write_result_tables(page->markup, page->lines);
}

static void write_details(const Page *page) {
    write_result_details(page->markup, page->lines, page->results->baseline.cases);
}

static void write_coverage(const Page *page) {
    write_coverage_lists(page->markup, page->results->cases);
    g_autoptr(GPtrArray) untested = untested_texts(&page->results->run);
    write_list(page->markup, "What ulpgate does not test", untested);
}

static void write_sections(const Page *page) {
    Markup *markup = page->markup;
    const struct {
        const char *id, *heading;
        bool shown;
        void (*write)(const Page *page);
    } sections[] = {{"setting", "Device and run", true, write_setting},
                    {"failures", "Failures", page->failures->len + page->departures->len > 0, write_failures},
                    {"expected", "Expected failures", page->used_entries->len > 0, write_expected_failures},
                    {"changes", "Changes", page->results->baseline.changes != NULL, write_changes},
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

char *page_text(const RunResults *results) {
    g_autoptr(GPtrArray) lines = table_lines(results);
    g_autoptr(GPtrArray) failures = unexpected_function_faults(results);
    g_autoptr(GPtrArray) expected = expected_function_faults(results);
    g_autoptr(GPtrArray) departures = departures_of(results);
    g_autoptr(GArray) used = used_entries(results);
    Markup *markup = markup_new();
    const Page page = {results, &results->run, lines, failures, departures, expected, used, markup};
    const DeviceRecord *device = &results->device;
    xmlTextWriterWriteDTD(markup->writer, (const xmlChar *)"html", NULL, NULL, NULL);
    markup_open(markup, "html", NULL);
    markup_attribute(markup, "lang", "en");
    write_head(&page, device->name);
    markup_open(markup, "body", NULL);
    markup_element(markup, "p", "kicker", "Accuracy of OpenCL built-in functions");
    markup_element(markup, "h1", NULL, "%s", device->name);
    markup_element(markup, "p", NULL, "%s, driver %s; level %s; %.10s", device->platform,
                   device->driver_version, level_names[page.run->level], page.run->started);
    write_verdict(&page);
    write_figures(&page);
    write_sections(&page);
    markup_element(
        markup, "footer", NULL,
        "Made by ulpgate %s. This is not a Khronos conformance submission, which needs the Khronos CTS.",
        page.run->version);
    return markup_finish(markup);
}
