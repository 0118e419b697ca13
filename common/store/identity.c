#include "common/store/identity.h"

#include <inttypes.h>

#include "common/opencl/cache_key.h"
#include "common/opencl/translator.h"
#include "common/plan/hard_cases.h"
#include "common/text/region_text.h"

enum { SHORT_DIGEST = 16 };

static const char *short_digest(const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return kept_format("%.*s", *text ? SHORT_DIGEST : 0, digest);
}

// `owner` names the file in a notice, if it cannot be read.
static const char *file_digest(const char *path, const char *owner, RunRecord *run) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file) {
        texts_add(&run->notices, "cannot read %s '%s': builds of one version will pass as one", owner, path);
        return "unknown";
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return kept_text(digest);
}

static const char *translator_digest(const Settings *settings, RunRecord *run) {
    if (settings->route == VIA_SOURCE) {
        return "";
    }
    g_autoptr(GString) digests = g_string_new(NULL);
    g_autoptr(GPtrArray) files = translator_files(settings->translator.command);
    FOR_EACH_TEXT (path, files) {
        g_string_append(digests, file_digest(path, "the translator's file", run));
    }
    return short_digest(digests->str);
}

// A report is passed on, so it has each variable's name, and only a digest of its value.
static const char *driver_settings(void) {
    g_autoptr(GPtrArray) names = driver_variables();
    g_autoptr(GPtrArray) settings = NULL;
    FOR_EACH_TEXT (name, names) {
        texts_add(&settings, "%s=#%.8s", name, short_digest(g_getenv(name)));
    }
    g_autofree char *joined = texts_joined(settings, " ");
    return kept_text(joined);
}

static const char *translator_name(const Settings *settings) {
    const Translator *translator = &settings->translator;
    return settings->route == VIA_SOURCE || *translator->command
               ? translator->command
               : kept_format("clang%s and llvm-spirv%s", translator->suffix, translator->suffix);
}

// They decide which failures a cell may hold together.
static void describe_known_regions(const Case *own, GString *expected) {
    const GArray *scopes = own->expectation ? own->expectation->scopes : NULL;
    for (uint32_t i = 0; i < array_length(scopes); i++) {
        const Scope *scope = &g_array_index(scopes, Scope, i);
        g_autofree char *region = region_text(&scope->region);
        g_string_append_printf(expected, ",%u %s", scope->rules, region);
    }
    g_string_append_printf(expected, ";%d %" PRIu64, own->recorded.present, own->recorded.seed);
}

static void describe_plan(const Plan *plan, GString *chunks, GString *expected) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        g_string_append_printf(chunks, "\n%s %u", case_name(planned->group, V1).text, planned->widths);
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const Segment *segment = &g_array_index(planned->segments, Segment, k);
            g_string_append_printf(segment->repeat ? expected : chunks,
                                   ",%u %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %g",
                                   segment->number, segment->widths, segment->kind, segment->inputs,
                                   segment->chunk_inputs, segment->first_chunk, segment->seed,
                                   segment->seconds);
        }
        FOR_EACH_WIDTH (width, planned->widths) {
            describe_known_regions(planned->cases[width], expected);
            g_string_append(expected, planned->left_out & ONLY(width) ? "skipped" : "");
        }
    }
}

void identity_set(RunResults *results, const Plan *plan, bool hash_driver) {
    RunRecord *run = &results->run;
    const DeviceRecord *device = &results->device;
    const Settings *settings = &plan->shared.shared->settings;
    g_autoptr(GString) chunks = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    describe_plan(plan, chunks, expected);
    g_autofree char *ranges = texts_joined(plan->selection->ranges, " ");
    g_autofree char *has = texts_joined(device->has, " ");
    // In the order in which a difference is named: the cause before what follows from it.
    const char *const members[][2] = {
        {"ulpgate version", ULPGATE_VERSION},
        {"build of ulpgate", source_digest},
        {"device", device->name},
        {"driver version", device->driver_version},
        {"driver library",
         hash_driver ? file_digest(settings->device.library, "the driver's library", run) : ""},
        {"driver setting", driver_settings()},
        {"set of capabilities",
         short_digest(kept_format("%s %s %s", has, device->language, device->extensions))},
        {"--via",
         settings->route == VIA_SOURCE ? "" : route_names[settings->route]}, // As older files have it.
        {"translator", translator_name(settings)},
        {"file of the translator", hash_driver ? translator_digest(settings, run) : ""},
        {"seed", kept_format("%" PRIu64, run->seed)},
        {"level", level_names[run->level]},
        {"--inputs", kept_format("%" PRIu64, run->inputs)},
        {"--screen", screen_names[run->screen]},
        {"--budget", settings->has_own_budget ? kept_format("%.15g", settings->max_ulp) : ""},
        {"--max-ulp", kept_format("%.15g", settings->has_own_budget ? DOUBLE_INFINITY : settings->max_ulp)},
        {"--failures", settings->lists_failures ? "given" : ""},
        {"--build-options", settings->build_options},
        {"--range", ranges},
        {"--expression", plan->selection->expression ? plan->selection->expression : ""},
        {settings->impl.given ? "--impl file" : "included header", short_digest(settings->impl.source)},
        {"list of inputs", short_digest(plan->listed_digest ? plan->listed_digest : "")},
        {"list of hard cases", short_digest(hard_cases_digest(plan->hard_cases))},
        {"selection", short_digest(chunks->str)},
        {"--expect file", short_digest(expected->str)}};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        pairs_add(&run->identity, members[i][0], members[i][1]);
    }
}

const char *identity_difference(const Texts *found, const Texts *wanted) {
    const Texts *const both[] = {wanted, found};
    for (size_t side = 0; side < G_N_ELEMENTS(both); side++) {
        for (uint32_t i = 0; i < texts_count(both[side]); i += 2) {
            const char *name = texts_at(both[side], i);
            if (!g_str_equal(pairs_find(found, name), pairs_find(wanted, name))) {
                return kept_format("%.100s ('%.100s', not '%.100s')", name, pairs_find(found, name),
                                   pairs_find(wanted, name));
            }
        }
    }
    return NULL;
}
