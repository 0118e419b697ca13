#include "test_expression/blame.h"

#include "common/explain/trials.h"
#include "common/support/clock.h"
#include "common/support/text.h"
#include "test_expression/kernels.h"

static void run_kernel(const Site *site, Instance *const *instances, size_t count, const Reproducer *kernel) {
    Trials *trials = site->trials;
    g_autofree uint8_t *contents = trials->run(trials, kernel);
    if (contents) {
        kernel_check(site, instances, count, kernel, contents);
        return;
    }
    Observed observed = {is_drivers_halt(trials->halt) ? HAD_NO_RESULT : WAS_NOT_RUN, .halt = trials->halt};
    g_autofree char *reason =
        g_strdup_printf("%s: %.*s", halt_names[trials->halt], NOTE_SIZE / 2, trials->reason);
    g_autofree char *line = printable_text(reason, false);
    g_strlcpy(observed.reason, line, sizeof observed.reason);
    for (size_t i = 0; i < count; i++) {
        instances[i]->observed = observed;
    }
}

bool looks_unwritten(const Instance *instance) {
    const Expression *expression = &instance->evaluator.expression;
    const Format format = type_format(expression->nodes[expression->results[0]].type);
    const uint64_t got = instance->observed.got[0];
    return instance->observed.ending == WAS_WRONG &&
           (got == poison_of(format, FIRST_POISON) || got == poison_of(format, SECOND_POISON));
}

// The place of the first that another may have spoilt, or `count`. A compiler that takes one expression for
// undefined may drop the stores of all.
static size_t first_spoilt(Instance *const *instances, size_t count) {
    size_t i = 0;
    while (i < count && instances[i]->observed.ending != HAD_NO_RESULT && !looks_unwritten(instances[i])) {
        i++;
    }
    return i;
}

static void run_together(const Site *site, Instance *const *instances, size_t count) {
    g_autoptr(Reproducer) kernel = kernel_new(site, instances, count);
    run_kernel(site, instances, count, kernel);
}

static size_t first_with(Instance *const *instances, size_t count, Ending ending) {
    size_t i = 0;
    while (i < count && instances[i]->observed.ending != ending) {
        i++;
    }
    return i;
}

// Whether one of them spoils a kernel in the same way, and so accounts for the whole's failure.
static bool any_failed_like(Instance *const *instances, size_t count, const Observed *whole) {
    for (size_t i = 0; i < count; i++) {
        const Observed *own = &instances[i]->observed;
        if (whole->ending == HAD_NO_RESULT ? own->ending == HAD_NO_RESULT && own->halt == whole->halt
                                           : looks_unwritten(instances[i])) {
            return true;
        }
    }
    return false;
}

typedef struct {
    Instance *instance;
    Observed observed;
} WrongValue;

// Those that were written, and so are not the mere loss of a store. Free them.
static GArray *wrong_values_of(Instance *const *instances, size_t count) {
    GArray *wrong = g_array_new(FALSE, FALSE, sizeof(WrongValue));
    for (size_t i = 0; i < count; i++) {
        if (instances[i]->observed.ending == WAS_WRONG && !looks_unwritten(instances[i])) {
            g_array_append_vals(wrong, &(WrongValue){instances[i], instances[i]->observed}, 1);
        }
    }
    return wrong;
}

// A wrong value counts even if it is right in a smaller kernel.
static void restore_wrong_values(const GArray *wrong) {
    for (uint32_t i = 0; i < wrong->len; i++) {
        const WrongValue *value = &g_array_index(wrong, WrongValue, i);
        if (value->instance->observed.ending == WAS_RIGHT) {
            value->instance->observed = value->observed;
        }
    }
}

// For a failure of their kernel that no smaller one has. `spoilt` is the first that showed it.
static void keep_failure_of_whole(Instance *const *instances, size_t count, size_t spoilt, Observed whole) {
    // Any of them can bear a crash, so it need not take the place of a wrong result.
    const size_t right = whole.ending == HAD_NO_RESULT ? first_with(instances, count, WAS_RIGHT) : count;
    instances[right < count ? right : spoilt]->observed = whole;
}

// A large kernel may keep a compiler quiet for long. This gives it the whole timeout. If it does take long,
// this returns true, and the runner's later kernels get the whole timeout too.
static bool needs_whole_timeout(const Site *site, Instance *const *instances, size_t count) {
    Trials *trials = site->trials;
    const double quiet_seconds = trials->quiet_seconds;
    if (quiet_seconds == 0) {
        return false;
    }
    g_autoptr(Reproducer) kernel = kernel_new(site, instances, count);
    const int64_t began = g_get_monotonic_time();
    trials->quiet_seconds = 0;
    g_free(trials->run(trials, kernel));
    if (seconds_since(began) > quiet_seconds) {
        return true;
    }
    trials->quiet_seconds = quiet_seconds;
    return false;
}

// Each try of a hang is costly, so a kernel that has hung is not halved: its instances run alone. Returns
// false if the kernel was only slow, and must be run again.
static bool blame_hang(const Site *site, Instance *const *instances, size_t count, bool is_judged) {
    const Observed whole = instances[0]->observed;
    for (size_t i = 0; i < count; i++) {
        run_together(site, instances + i, 1);
    }
    if (!is_judged || site->is_hunt || any_failed_like(instances, count, &whole)) {
        return true;
    }
    if (needs_whole_timeout(site, instances, count)) {
        return false;
    }
    keep_failure_of_whole(instances, count, 0, whole);
    return true;
}

// `enough` is an ending after which no more need be run, or NULL.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the count, and a runner is found slow only once.
static void run_by_halves(const Site *site, Instance *const *instances, size_t count, const Ending *enough) {
    run_together(site, instances, count);
    const size_t spoilt = first_spoilt(instances, count), half = count / 2;
    if (spoilt == count || count == 1) {
        return;
    }
    const Observed whole = instances[spoilt]->observed;
    if (whole.halt == HALT_TIMEOUT) {
        if (!blame_hang(site, instances, count, !enough)) {
            run_by_halves(site, instances, count, enough);
        }
        return;
    }
    g_autoptr(GArray) wrong_values = wrong_values_of(instances, count);
    run_by_halves(site, instances, half, enough);
    if (enough && first_with(instances, half, *enough) < half) {
        return;
    }
    run_by_halves(site, instances + half, count - half, enough);
    if (enough) {
        return;
    }
    restore_wrong_values(wrong_values);
    if (!any_failed_like(instances, count, &whole)) {
        keep_failure_of_whole(instances, count, spoilt, whole);
    }
}

void run_instances(const Site *site, Instance *const *instances, size_t count) {
    if (count > 0) {
        run_by_halves(site, instances, count, NULL);
    }
}

size_t find_ending(const Site *site, Instance *const *instances, size_t count, Ending ending) {
    if (count > 0) {
        run_by_halves(site, instances, count, &ending);
    }
    return first_with(instances, count, ending);
}

void run_again(const Site *site, Instance *instance, Finding *finding) {
    const Observed first = instance->observed;
    g_autoptr(Reproducer) kernel = kernel_new(site, &instance, 1);
    const uint8_t poison = kernel->poison;
    kernel->poison = poison == FIRST_POISON ? SECOND_POISON : FIRST_POISON;
    run_kernel(site, &instance, 1, kernel);
    const Observed second = instance->observed;
    instance->observed = first;
    for (uint32_t k = 0; k < finding->output_count; k++) {
        if (second.ending == WAS_WRONG && second.got[k] == first.got[k]) {
            continue;
        }
        const Format format = type_format(finding->got[k].type);
        if (first.got[k] == poison_of(format, poison) && second.got[k] == poison_of(format, kernel->poison)) {
            finding->rule = RULE_UNWRITTEN;
        } else {
            finding->intermittent = true;
        }
    }
}
