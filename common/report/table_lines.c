#include "common/report/table_lines.h"

const char *case_reason(const CaseResult *result) {
    if (*result->reason) {
        return result->reason;
    }
    return result->status == STATUS_NOT_RUN ? "the run ended first" : status_names[result->status];
}

static void free_line(void *line) {
    g_ptr_array_unref(((TableLine *)line)->cases);
    g_free(line);
}

static const char *in_mode(const CaseResult *result, const char *mode) {
    return kept_format("%s.%s.%s", result->parts[CASE_FUNCTION], result->parts[CASE_TYPE], mode);
}

GPtrArray *table_lines(const RunResults *results) {
    g_autoptr(GHashTable) faulty = g_hash_table_new(NULL, NULL);
    FOR_EACH_CASE (result, results->cases) {
        if (case_is_broken(result)) {
            g_hash_table_add(faulty, (char *)in_mode(result, result->parts[CASE_MODE]));
        }
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(free_line);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    FOR_EACH_CASE (result, results->cases) {
        // A fault of one mode must not hide how accurate the function is without it.
        const char *own = in_mode(result, result->parts[CASE_MODE]), *strict = in_mode(result, "strict");
        const bool apart = g_hash_table_contains(faulty, own) && !g_hash_table_contains(faulty, strict);
        const char *key = kept_format("%s %s", apart ? own : strict, result->budget);
        TableLine *line = g_hash_table_lookup(by_key, key);
        if (!line) {
            line = g_memdup2(&(TableLine){result, g_ptr_array_new()}, sizeof *line);
            g_ptr_array_add(lines, line);
            g_hash_table_insert(by_key, (char *)key, line);
        }
        const Tally *tally = &result->tally;
        g_ptr_array_add(line->cases, result);
        line->inputs += tally->inputs;
        line->nontrivial += tally->nontrivial;
        line->counted[case_counts_as(result)]++;
        line->status = MAX(line->status, result->status);
        if (tally->worst.present && (!line->worst || tally->worst.error > line->worst->tally.worst.error)) {
            line->worst = result;
        }
    }
    return lines;
}

Tone tone_of_status(Status status) {
    if (status == STATUS_PASS) {
        return GOOD;
    }
    if (status <= STATUS_MEASURED) {
        return PLAIN;
    }
    return status <= STATUS_NOT_RUN ? DOUBTFUL : BAD;
}
