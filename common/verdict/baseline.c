#include "common/verdict/baseline.h"

#include <inttypes.h>

static bool is_tested(const CaseResult *result) {
    return result &&
           (case_is_broken(result) || (result->tally.inputs > 0 && result->status != STATUS_NOT_RUN));
}

static const char *outcome_text(const CaseResult *result) {
    if (!result || is_drivers_halt(result->halt)) {
        return result ? halt_names[result->halt] : "absent";
    }
    if (!is_tested(result)) {
        return kept_format("%s%s%s", status_names[result->status], *result->reason ? ": " : "",
                           result->reason);
    }
    const Tally *tally = &result->tally;
    const char *text = kept_format("%" PRIu64 " of %" PRIu64 " wrong", tally_failures(tally), tally->inputs);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        text = tally->broken[rule] ? kept_format("%s, %s", text, rule_terms[rule].name) : text;
    }
    return tally->worst.present ? kept_format("%s, %.6g ulp", text, tally->worst.error) : text;
}

static bool breaks_anew(const CaseResult *before, const CaseResult *after) {
    bool anew = is_drivers_halt(after->halt) && (!before || before->halt != after->halt);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        anew = anew || (after->tally.broken[rule] && (!before || !before->tally.broken[rule]));
    }
    return anew;
}

static bool has_larger_error(const Tally *tally, const Tally *other) {
    return error_rank(tally->worst.error, false) > error_rank(other->worst.error, false);
}

// Counts are samples, so only a factor of two is news.
static bool fails_worse(const Tally *tally, const Tally *other) {
    return has_larger_error(tally, other) || (double)tally_failures(tally) * (double)other->inputs >
                                                 2 * (double)tally_failures(other) * (double)tally->inputs;
}

// CHANGE_KINDS for no change.
static ChangeKind change_between(const CaseResult *before, const CaseResult *after) {
    if (after && breaks_anew(before, after)) {
        return NEW_FAILURE;
    }
    if (!is_tested(before) || !is_tested(after)) {
        return is_tested(before) ? LOST_COVERAGE : CHANGE_KINDS;
    }
    const Tally *old = &before->tally, *new = &after->tally;
    // Fewer inputs find less, which is no improvement.
    const bool as_many = new->inputs >= old->inputs;
    if (case_is_broken(after)) {
        return fails_worse(new, old)              ? FAILURE_GREW
               : as_many && fails_worse(old, new) ? FAILURE_SHRANK
                                                  : CHANGE_KINDS;
    }
    const bool fewer = 2 * new->inputs <= old->inputs;
    return case_is_broken(before) && !fewer        ? FIXED
           : has_larger_error(new, old)            ? ERROR_GREW
           : fewer                                 ? LOST_COVERAGE
           : as_many && has_larger_error(old, new) ? ERROR_SHRANK
                                                   : CHANGE_KINDS;
}

static void note_change(GArray *changes, const char *id, const CaseResult *before, const CaseResult *after) {
    const ChangeKind kind = change_between(before, after);
    if (kind != CHANGE_KINDS) {
        g_array_append_vals(changes, &(Change){id, kind, outcome_text(before), outcome_text(after)}, 1);
    }
}

static Texts *caveats(const RunResults *results, const RunResults *earlier) {
    static const char *const names[] = {"ulpgate version", "device",         "seed",     "level",
                                        "--inputs",        "--max-ulp",      "--range",  "list of inputs",
                                        "--build-options", "driver setting", "--budget", "--via",
                                        "translator"};
    Texts *notes = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *old = pairs_find(earlier->run.identity, names[i]);
        if (!g_str_equal(old, pairs_find(results->run.identity, names[i]))) {
            texts_add(&notes, "the baseline has another %s ('%.100s'), which may explain changes", names[i],
                      old);
        }
    }
    FOR_EACH_TEXT (name, earlier->device.has) {
        if (!texts_have(results->device.has, name)) {
            texts_add(&notes, "the device has lost %.100s", name);
        }
    }
    if (!earlier->run.complete || earlier->run.shard_count) {
        texts_add(&notes, "the baseline is not of a whole run");
    }
    return notes;
}

void baseline_compare(RunResults *results, const RunResults *earlier, const char *path) {
    g_autoptr(GHashTable) unmatched = cases_by_name(earlier->cases);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    FOR_EACH_CASE (after, results->cases) {
        note_change(changes, after->id, g_hash_table_lookup(unmatched, after->id), after);
        g_hash_table_remove(unmatched, after->id);
    }
    FOR_EACH_CASE (before, earlier->cases) {
        if (g_hash_table_contains(unmatched, before->id)) {
            note_change(changes, before->id, before, NULL);
        }
    }
    results->baseline =
        (Changes){kept_text(path),      earlier->device.name,      earlier->device.driver_version,
                  earlier->run.started, caveats(results, earlier), changes,
                  earlier->cases};
}
