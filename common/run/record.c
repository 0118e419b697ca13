#include "common/run/record.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "common/catalog/budget_text.h"
#include "common/catalog/group_rules.h"
#include "common/run/halts.h"

#define SPEC_REVISION "KhronosGroup/OpenCL-Docs 1fb076bc72bd (after v3.1.1)"

static void add_capability(DeviceRecord *device, bool has, const char *name, const char *suffix) {
    texts_add(has ? &device->has : &device->lacks, "%s%s", name, suffix);
}

DeviceRecord record_device(const DeviceInfo *info) {
    const Capabilities *capabilities = &info->capabilities;
    DeviceRecord device = {
        kept_format("%u:%u", info->platform_index, info->device_index),
        kept_text(info->name),
        kept_text(info->vendor),
        kept_text(info->kind),
        kept_text(info->version),
        kept_text(info->driver_version),
        kept_text(info->platform),
        kept_text(info->platform_version),
        kept_text(info->library),
        kept_format("%u.%u", capabilities->language / 100, capabilities->language / 10 % 10),
        kept_text(capabilities->extensions)};
    add_capability(&device, !capabilities->embedded, "full_profile", "");
    add_capability(&device, capabilities->int64, "int64", "");
    add_capability(&device, capabilities->rounded_divide_sqrt, "rounded_divide_sqrt", "");
    for (Type type = TYPE_HALF; type <= TYPE_DOUBLE; type++) {
        const RealSupport support = capabilities->reals[type];
        add_capability(&device, support.present, type_name(type), "");
        add_capability(&device, support.subnormals, type_name(type), "_subnormals");
        add_capability(&device, support.inf_nan, type_name(type), "_inf_nan");
        add_capability(&device, support.rounds_to_nearest, type_name(type), "_round_to_nearest");
    }
    return device;
}

// What every replay command needs, beside its case.
static Texts *replay_options(const Settings *settings) {
    Texts *options = NULL;
    texts_add(&options, "--device=%u:%u", settings->device.platform_index, settings->device.device_index);
    if (settings->route != VIA_SOURCE) {
        texts_add(&options, "--via=%s", route_names[settings->route]);
    }
    if (*settings->translator.command) {
        texts_add(&options, "--translator=%s", settings->translator.command);
    }
    for (uint32_t i = 0; i < settings->impl.file_count; i++) {
        texts_add(&options, "--impl=%s", settings->impl.files[i].path);
    }
    if (settings->build_options[0] || settings->impl.include_options[0]) {
        texts_add(&options, "--build-options=%s%s", settings->impl.include_options, settings->build_options);
    }
    if (isfinite(settings->max_ulp)) {
        texts_add(&options, "--%s=%.15g", settings->has_own_budget ? "budget" : "max-ulp", settings->max_ulp);
    }
    return options;
}

// Smoke needs no option: quick repeats each of its cases, and is what a command must run to record them.
// What the replay of a chunk needs as well, to make the same inputs.
static Texts *plan_options(const Selection *selection) {
    Texts *options = NULL;
    if (selection->level != LEVEL_QUICK) {
        texts_add(&options, "--level=%s", level_names[selection->level]);
    }
    if (selection->inputs) {
        texts_add(&options, "--inputs=%" PRIu64, selection->inputs);
    }
    if (selection->at || selection->inputs_from) {
        texts_add(&options, selection->at ? "--at=%s" : "--inputs-from=%s",
                  selection->at ? selection->at : selection->inputs_from);
    }
    if (selection->expression) {
        texts_add(&options, "--expression=%s", selection->expression);
    }
    if (selection->hard_cases) {
        texts_add(&options, "--hard-cases=%s", selection->hard_cases);
    }
    FOR_EACH_TEXT (range, selection->ranges) {
        texts_add(&options, "--range=%s", range);
    }
    if (selection->hunt_seconds > 0) {
        texts_add(&options, "--hunt=%g", selection->hunt_seconds);
    }
    return options;
}

// All that makes the run test less than its level promises.
static Texts *deviations_of(const Selection *selection, const Settings *settings) {
    static const uint8_t promised_bits[] = {20, 24, 32};
    Texts *deviations = NULL;
    if (selection->inputs && selection->inputs < UINT64_C(1) << promised_bits[selection->level]) {
        texts_add(&deviations, "--inputs %" PRIu64 " is fewer than the level's", selection->inputs);
    }
    FOR_EACH_TEXT (pattern, selection->patterns) {
        texts_add(&deviations, "limited to cases that match %s", pattern);
    }
    FOR_EACH_TEXT (pattern, selection->excludes) {
        texts_add(&deviations, "--exclude %s", pattern);
    }
    const struct {
        bool applies;
        const char *text;
    } others[] = {
        {selection->at || selection->inputs_from, "the user's inputs replace the level's"},
        {selection->expression != NULL, "--expression tests one expression"},
        {selection->ranges->len > 0, "--range limits the inputs"},
        {selection->hard_cases != NULL, "--hard-cases replaces the built-in hard cases"},
        {selection->has_chunk, "--chunk runs one chunk"},
        {selection->hunt_seconds > 0, "--hunt replaces the level's inputs with a search"},
        {settings->impl.given, "--impl tests a file's functions, not the driver's built-ins"},
        {settings->has_own_budget,
         kept_format("--budget %.15g replaces the specification's budgets", settings->max_ulp)},
        {settings->build_options[0] != '\0', "--build-options changes how kernels are built"},
        {settings->screen == SCREEN_DEVICE, "--screen device trusts the device, audited by sample"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (others[i].applies) {
            texts_add(&deviations, "%s", others[i].text);
        }
    }
    return deviations;
}

RunResults *record_command(const Selection *selection, char *const *command) {
    RunResults *results = results_new();
    RunRecord *run = &results->run;
    for (; *command; command++) {
        texts_add(&run->command, "%s", *command);
    }
    struct utsname host = {0};
    uname(&host);
    run->host = (Host){kept_text(host.nodename), kept_format("%s %s", host.sysname, host.release),
                       kept_text(host.machine)};
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    run->started = kept_text(started);
    run->version = ULPGATE_VERSION;
    run->spec = SPEC_REVISION;
    run->mpfr = mpfr_get_version();
    run->gmp = gmp_version;
    run->level = selection->is_smoke ? LEVEL_SMOKE : selection->level;
    run->seed = selection->seed;
    run->inputs = selection->inputs;
    run->own_inputs = selection_has_own_inputs(selection);
    run->shard = selection->shard_count > 1 ? selection->shard : 0;
    run->shard_count = selection->shard_count > 1 ? selection->shard_count : 0;
    run->plan_options = plan_options(selection);
    texts_extend(&run->patterns, selection->patterns);
    texts_extend(&run->excludes, selection->excludes);
    return results;
}

static void note_unmet(Texts **errors, const char *pattern, const char *reason) {
    if (reason) {
        texts_add_once(errors, "nothing was tested for '%s': %s", pattern, reason);
    }
}

// NULL if some case that matches has work. The plan can tell this before the run.
static const char *why_none_is_planned(const Plan *plan, const char *pattern) {
    const char *reason = "the other options leave none of its cases";
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            if (!pattern_matches(pattern, planned->group, width)) {
                continue;
            }
            if (planned->cases[width]->planned_chunks > 0) {
                return NULL;
            }
            reason = planned->cases[width]->reason;
        }
    }
    return reason;
}

// Why the cases that match were skipped although they had work. NULL if any ran, or none had work.
static const char *why_none_was_judged(const GPtrArray *cases, const char *pattern) {
    const char *reason = NULL;
    FOR_EACH_CASE (result, cases) {
        Group group;
        Width width = V1;
        if (!case_named(result->id, &group, &width) || !pattern_matches(pattern, group, width)) {
            continue;
        }
        if (result->status != STATUS_SKIP) {
            return NULL;
        }
        if (result->planned_chunks > 0) {
            reason = result->reason;
        }
    }
    return reason;
}

void note_unmet_patterns(RunResults *results) {
    if (results->run.shard_count > 0 || !results->run.complete) { // The rest of the run may yet meet them.
        return;
    }
    FOR_EACH_TEXT (pattern, results->run.patterns) {
        note_unmet(&results->run.errors, pattern, why_none_was_judged(results->cases, pattern));
    }
}

// Otherwise a user who meant to loosen a budget would take the failures for those of the looser one.
static void note_useless_max_ulp(RunRecord *run, const Plan *plan) {
    const Settings *settings = &plan->shared.shared->settings;
    if (!isfinite(settings->max_ulp) || settings->has_own_budget) {
        return;
    }
    const PlannedGroup *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        const Rules rules = group_rules(planned->group, settings);
        if (planned->ordinals > 0 && !rules.bound_at && rules.bound.force == BINDING &&
            rules.bound.ulps < rules.ceiling) {
            if (!first) {
                first = planned;
            }
            count += (uint32_t)__builtin_popcount(planned->widths);
        }
    }
    if (first) {
        g_autofree char *budget = group_budget_text(first->group, settings);
        texts_add(&run->notices,
                  "--max-ulp=%.15g has no effect on %u case%s, since it never loosens the spec's budget (%s: "
                  "%s). With --impl, --budget does",
                  settings->max_ulp, count, count == 1 ? "" : "s",
                  case_name(first->group, first_width(first->widths)).text, budget);
    }
}

void record_plan(RunResults *results, const Plan *plan) {
    const Settings *settings = &plan->shared.shared->settings;
    RunRecord *run = &results->run;
    run->screen = settings->screen;
    run->replay_options = replay_options(settings);
    run->deviations = deviations_of(plan->selection, settings);
    run->planned_cases = plan->case_count;
    note_useless_max_ulp(run, plan);
    FOR_EACH_TEXT (pattern, plan->selection->patterns) {
        note_unmet(&run->errors, pattern, why_none_is_planned(plan, pattern));
    }
}

static Coverage coverage_by(InputKind kind) {
    switch (kind) {
    case INPUTS_EXHAUSTIVE:
        return COVERED_EXHAUSTIVE;
    case INPUTS_LISTED:
        return COVERED_LISTED;
    case INPUTS_HUNTED:
        return COVERED_HUNTED;
    default:
        return COVERED_SAMPLED;
    }
}

static Coverage coverage_of(const PlannedGroup *planned, Width width) {
    Coverage coverage = COVERED_SAMPLED;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        if ((segment->widths & ONLY(width)) && !segment->repeat && !segment->is_excerpt &&
            !segment->is_extra) {
            coverage = MAX(coverage, coverage_by(segment->kind));
        }
    }
    return planned->cases[width]->halt == HALT_SKIP ? COVERED_NONE : coverage;
}

CaseResult *record_case(const Plan *plan, const PlannedGroup *planned, Width width) {
    const Settings *settings = &plan->shared.shared->settings;
    const Case *own = planned->cases[width];
    const Rules rules = group_rules(planned->group, settings);
    const Bound bound = bound_under_ceiling(rules.bound, rules.ceiling);
    g_autofree char *budget = group_budget_text(planned->group, settings);
    CaseResult *result = case_result_new(case_name(planned->group, width).text);
    result->number = planned->number * WIDTH_COUNT + width;
    result->real = is_real(group_result_format(planned->group));
    result->bounded = bound.force != UNBOUNDED;
    result->budget = kept_text(budget);
    if (result->real && !rules.bound_at && bound.force == BINDING && bound.absolute == 0) {
        result->budget_ulp = bound.ulps;
    }
    result->coverage = coverage_of(planned, width);
    result->planned_chunks = own->planned_chunks;
    result->own_chunks = own->own_chunks;
    result->seconds = own->seconds;
    result->halt = own->halt;
    result->halted_chunk = own->halted_chunk;
    result->reason = kept_text(own->reason);
    result->kernel_source = kept_text(own->kernel_source);
    result->build_log = kept_text(own->build_log);
    tally_merge(&result->tally, &own->tally);
    result->recorded = own->recorded;
    result->expectation = own->expectation;
    texts_extend(&result->witnesses, own->witnesses);
    case_result_settle(result);
    return result;
}

// Whether this shard reports it.
static bool is_own_case(const PlannedGroup *planned, Width width) {
    return planned->cases[width]->own_chunks > 0 ||
           (planned->is_home && planned->cases[width]->planned_chunks == 0);
}

static bool is_given_up(const Case *own) {
    FOR_EACH_HALT(at, own) {
        if (at->halt == HALT_NOT_RUN) {
            return true;
        }
    }
    return false;
}

bool plan_is_complete(const Plan *plan) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        if (!planned_is_finished(planned)) {
            return false;
        }
        FOR_EACH_WIDTH (width, planned->widths) {
            if (is_given_up(planned->cases[width])) {
                return false;
            }
        }
    }
    return true;
}

void record_run(RunResults *results, const Plan *plan, const EventLog *log, RunEnd end) {
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            if (is_own_case(planned, width)) {
                g_ptr_array_add(results->cases, record_case(plan, planned, width));
            }
        }
    }
    RunRecord *run = &results->run;
    run->complete = plan_is_complete(plan);
    run->harness_error = end.is_harness_error;
    events_extend_once(run->events, log->events);
    match_events_to_halts(results);
    texts_extend_once(&run->notices, log->notices);
    if (end.is_harness_error) {
        texts_add(&run->errors, "%s", end.reason);
    } else if (end.reason && !run->complete) {
        texts_add(&run->notices, "%s", end.reason);
    }
}
