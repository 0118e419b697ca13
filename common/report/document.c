#include "common/report/document.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "common/catalog/terms.h"
#include "common/report/tally_json.h"

#define SPEC_REVISION "KhronosGroup/OpenCL-Docs 1fb076bc72bd (after v3.1.1)"

static const char *const level_names[] = {"quick", "standard", "full"};
static const char *const screen_names[] = {"host", "device", "off"};

static const char *const halt_names[HALT_COUNT] = {
    [HALT_NONE] = "",       [HALT_SKIP] = "skip",       [HALT_BUILD_ERROR] = "build_error",
    [HALT_CRASH] = "crash", [HALT_TIMEOUT] = "timeout", [HALT_NOT_RUN] = "not_run"};

Halt halt_named(const char *name) {
    Halt halt = HALT_NONE;
    while (halt < HALT_COUNT && !g_str_equal(halt_names[halt], name)) {
        halt++;
    }
    return halt;
}

static json_t *capabilities_json(const Capabilities *capabilities) {
    json_t *object = json_pack("{s:b, s:b, s:b}", "full_profile", !capabilities->embedded, "int64",
                               capabilities->int64, "rounded_divide_sqrt", capabilities->rounded_divide_sqrt);
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        const RealSupport support = capabilities->reals[type];
        const char *const suffixes[] = {"", "_subnormals", "_inf_nan", "_round_to_nearest"};
        const bool flags[] = {support.present, support.subnormals, support.inf_nan,
                              support.rounds_to_nearest};
        for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
            g_autofree char *key = g_strconcat(type_name(type), suffixes[i], NULL);
            json_object_set_new(object, key, json_boolean(flags[i]));
        }
    }
    return object;
}

static json_t *device_json(const DeviceInfo *device) {
    const Capabilities *capabilities = &device->capabilities;
    return json_pack("{s:o, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:o, s:s, s:o}", "selector",
                     json_sprintf("%u:%u", device->platform_index, device->device_index), "name",
                     device->name, "vendor", device->vendor, "kind", device->kind, "version", device->version,
                     "driver_version", device->driver_version, "platform", device->platform,
                     "platform_version", device->platform_version, "library", any_string(device->library),
                     "language",
                     json_sprintf("%u.%u", capabilities->language / 100, capabilities->language / 10 % 10),
                     "extensions", capabilities->extensions, "capabilities", capabilities_json(capabilities));
}

// What every replay needs.
static json_t *replay_options(const Settings *settings) {
    json_t *options = json_array();
    append_formatted(options, "--device=%u:%u", settings->device.platform_index,
                     settings->device.device_index);
    for (uint32_t i = 0; i < settings->impl.file_count; i++) {
        append_formatted(options, "--impl=%s", settings->impl.files[i].path);
    }
    if (settings->build_options[0] || settings->impl.include_options[0]) {
        append_formatted(options, "--build-options=%s%s", settings->impl.include_options,
                         settings->build_options);
    }
    if (isfinite(settings->max_ulp)) {
        append_formatted(options, "--max-ulp=%.15g", settings->max_ulp);
    }
    return options;
}

// What the replay of a chunk needs as well.
static json_t *plan_options(const Selection *selection) {
    json_t *options = json_array();
    if (selection->level != LEVEL_QUICK) {
        append_formatted(options, "--level=%s", level_names[selection->level]);
    }
    if (selection->inputs) {
        append_formatted(options, "--inputs=%" PRIu64, selection->inputs);
    }
    if (selection->at || selection->inputs_from) {
        append_formatted(options, selection->at ? "--at=%s" : "--inputs-from=%s",
                         selection->at ? selection->at : selection->inputs_from);
    }
    for (uint32_t i = 0; i < selection->ranges->len; i++) {
        append_formatted(options, "--range=%s", (char *)selection->ranges->pdata[i]);
    }
    if (selection->hunt_seconds > 0) {
        append_formatted(options, "--hunt=%g", selection->hunt_seconds);
    }
    return options;
}

static json_t *deviations_json(const Selection *selection, const Settings *settings) {
    static const uint8_t promised_bits[] = {20, 24, 32};
    json_t *deviations = json_array();
    if (selection->inputs && selection->inputs < UINT64_C(1) << promised_bits[selection->level]) {
        append_formatted(deviations, "--inputs %" PRIu64 " is fewer than the level's", selection->inputs);
    }
    for (uint32_t i = 0; i < selection->patterns->len; i++) {
        append_formatted(deviations, "limited to cases that match %s", (char *)selection->patterns->pdata[i]);
    }
    for (uint32_t i = 0; i < selection->excludes->len; i++) {
        append_formatted(deviations, "--exclude %s", (char *)selection->excludes->pdata[i]);
    }
    const struct {
        bool applies;
        const char *text;
    } others[] = {
        {selection->at || selection->inputs_from, "the user's inputs replace the level's"},
        {selection->ranges->len > 0, "--range limits the inputs"},
        {selection->has_chunk, "--chunk runs one chunk"},
        {selection->hunt_seconds > 0, "--hunt replaces the level's inputs with a search"},
        {settings->impl.given, "--impl tests a file's functions, not the driver's built-ins"},
        {settings->build_options[0] != '\0', "--build-options changes how kernels are built"},
        {settings->screen == SCREEN_DEVICE, "--screen device trusts the device, audited by sample"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (others[i].applies) {
            json_array_append_new(deviations, json_string(others[i].text));
        }
    }
    return deviations;
}

// A pattern is a request to test something, so one that only skips leaves the run without a verdict.
static json_t *unmet_patterns(const Plan *plan) {
    json_t *errors = json_array();
    for (uint32_t i = 0; i < plan->selection->patterns->len; i++) {
        const char *pattern = plan->selection->patterns->pdata[i];
        const char *reason = "the other options leave none of its cases";
        for (uint32_t k = 0; k < plan->groups->len && reason; k++) {
            const PlannedGroup *planned = plan->groups->pdata[k];
            FOR_EACH_WIDTH (width, planned->widths) {
                if (reason && pattern_matches(pattern, planned->group, width)) {
                    reason = planned->cases[width]->planned_chunks ? NULL : planned->cases[width]->reason;
                }
            }
        }
        if (reason) {
            append_formatted(errors, "nothing was tested for '%s': %s", pattern, reason);
        }
    }
    return errors;
}

json_t *document_begin(const Plan *plan, char *const *command) {
    const Selection *selection = plan->selection;
    const Settings *settings = &plan->shared.shared->settings;
    struct utsname host = {0};
    uname(&host);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    json_t *run =
        json_pack("{s:o, s:s, s:b, s:o, s:s, s:I, s:s, s:o, s:s, s:f}", "command", words_json(command),
                  "version", ULPGATE_VERSION, "complete", false, "deviations",
                  deviations_json(selection, settings), "level", level_names[selection->level], "seed",
                  (json_int_t)selection->seed, "screen", screen_names[settings->screen], "patterns",
                  strings_json(selection->patterns), "started", started, "seconds", 0.0);
    json_object_update_new(
        run, json_pack("{s:{s:o, s:o, s:s}, s:{s:s, s:s}, s:s, s:o, s:o, s:o, s:[], s:[]}", "host", "name",
                       any_string(host.nodename), "system", json_sprintf("%s %s", host.sysname, host.release),
                       "machine", host.machine, "libraries", "mpfr", mpfr_get_version(), "gmp", gmp_version,
                       "spec", SPEC_REVISION, "replay_options", replay_options(settings), "plan_options",
                       plan_options(selection), "errors", unmet_patterns(plan), "incidents", "notices"));
    json_object_set_new(run, "excludes", strings_json(selection->excludes));
    set_flag(run, "own_inputs", selection_has_own_inputs(selection));
    set_count(run, "planned_cases", plan->case_count);
    if (selection->shard_count > 1) {
        json_object_set_new(
            run, "shard",
            json_pack("{s:i, s:i}", "index", selection->shard, "count", selection->shard_count));
    }
    return json_pack("{s:i, s:o, s:o, s:[]}", "schema", REPORT_SCHEMA, "device",
                     device_json(&settings->device), "run", run, "cases");
}

static const char *coverage_of(const PlannedGroup *planned, Width width) {
    static const char *const names[] = {[INPUTS_AIMED] = "sampled",
                                        [INPUTS_SPECIAL] = "sampled",
                                        [INPUTS_EXHAUSTIVE] = "exhaustive",
                                        [INPUTS_LISTED] = "listed",
                                        [INPUTS_HUNTED] = "hunted"};
    InputKind kind = INPUTS_AIMED;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        if ((segment->widths & ONLY(width)) && !segment->witness && !segment->is_excerpt) {
            kind = MAX(kind, segment->kind);
        }
    }
    return names[kind];
}

json_t *document_case(const Plan *plan, const PlannedGroup *planned, Width width, const json_t *run) {
    const Settings *settings = &plan->shared.shared->settings;
    const Case *result = planned->cases[width];
    const Rules rules = group_rules(planned->group, settings);
    const Bound bound = bound_under_ceiling(rules.bound, rules.ceiling);
    const bool real = is_real(group_result_format(planned->group));
    g_autofree char *budget = group_budget_text(planned->group, settings);
    json_t *item = json_pack(
        "{s:s, s:s, s:i, s:b, s:b, s:s, s:s, s:I}", "id", case_name(planned->group, width).text, "status", "",
        "number", planned->number * WIDTH_COUNT + width, "real", real, "bounded", bound.force != UNBOUNDED,
        "budget", budget, "coverage", result->halt == HALT_SKIP ? "none" : coverage_of(planned, width),
        "planned_chunks", (json_int_t)result->planned_chunks);
    if (real && !rules.bound_at && bound.force == BINDING && bound.absolute == 0) {
        json_object_set_new(item, "budget_ulp", json_real(bound.ulps));
    }
    if (plan->selection->shard_count > 1) {
        set_count(item, "own_chunks", result->own_chunks);
    }
    if (result->witnesses) {
        json_object_set_new(item, "witnesses", strings_json(result->witnesses));
    }
    if (result->halt != HALT_NONE) {
        set_text(item, "halted", halt_names[result->halt]);
        json_object_set_new(item, "reason", any_string(result->reason));
    }
    if (result->kernel_source) {
        set_count(item, "halted_chunk", result->halted_chunk);
        set_text(item, "kernel_source", result->kernel_source);
        set_text(item, "build_log", result->build_log ? result->build_log : "");
    }
    tally_to_case(&result->tally, item, run);
    return item;
}

void document_set_cases(json_t *report, const Plan *plan) {
    json_t *run = json_object_get(report, "run");
    json_t *cases = json_array();
    bool complete = true;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        complete = complete && planned_is_finished(planned);
        FOR_EACH_WIDTH (width, planned->widths) {
            complete = complete && planned->cases[width]->halt != HALT_NOT_RUN;
            if (planned->cases[width]->own_chunks > 0 ||
                (planned->is_home && planned->cases[width]->planned_chunks == 0)) {
                json_array_append_new(cases, document_case(plan, planned, width, run));
            }
        }
    }
    json_object_set_new(report, "cases", cases);
    json_object_set_new(run, "complete", json_boolean(complete));
}
