#include "common/report/digest.h"

const char *case_reason(const CaseResult *result) {
    if (*result->reason) {
        return result->reason;
    }
    return result->status == STATUS_NOT_RUN ? "the run ended first" : status_names[result->status];
}

static void free_row(void *row) {
    g_ptr_array_unref(((DigestRow *)row)->cases);
    g_free(row);
}

static const char *in_mode(const CaseResult *result, const char *mode) {
    return kept_format("%s.%s.%s", result->parts[CASE_FUNCTION], result->parts[CASE_TYPE], mode);
}

GPtrArray *digest_rows(const RunResults *results) {
    g_autoptr(GHashTable) faulty = g_hash_table_new(NULL, NULL);
    FOR_EACH_CASE (result, results->cases) {
        if (case_is_broken(result)) {
            g_hash_table_add(faulty, (char *)in_mode(result, result->parts[CASE_MODE]));
        }
    }
    GPtrArray *rows = g_ptr_array_new_with_free_func(free_row);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    FOR_EACH_CASE (result, results->cases) {
        // A fault of one mode must not hide how accurate the function is without it.
        const char *own = in_mode(result, result->parts[CASE_MODE]), *strict = in_mode(result, "strict");
        const bool apart = g_hash_table_contains(faulty, own) && !g_hash_table_contains(faulty, strict);
        const char *key = kept_format("%s %s", apart ? own : strict, result->budget);
        DigestRow *row = g_hash_table_lookup(by_key, key);
        if (!row) {
            row = g_memdup2(&(DigestRow){result, g_ptr_array_new()}, sizeof *row);
            g_ptr_array_add(rows, row);
            g_hash_table_insert(by_key, (char *)key, row);
        }
        const Tally *tally = &result->tally;
        g_ptr_array_add(row->cases, result);
        row->inputs += tally->inputs;
        row->nontrivial += tally->nontrivial;
        row->counted[case_counts_as(result)]++;
        row->status = MAX(row->status, result->status);
        if (tally->worst.present && (!row->worst || tally->worst.error > row->worst->tally.worst.error)) {
            row->worst = result;
        }
    }
    return rows;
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
