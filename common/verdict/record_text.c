#include "common/verdict/record_text.h"

#include <inttypes.h>

#include "common/plan/recorded.h"
#include "common/support/quit.h"

#define RUN_PREFIX "run."

GHashTable *case_records_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static bool read_number(const char *text, uint32_t base, uint64_t most, uint64_t *number) {
    return g_ascii_string_to_unsigned(text, base, 0, most, number, NULL);
}

// What follows the prefix, or NULL.
static const char *after(const char *word, const char *prefix) {
    return g_str_has_prefix(word, prefix) ? word + strlen(prefix) : NULL;
}

static bool read_run_word(const char *word, RecordedRun *run) {
    if (after(word, "--seed=")) {
        return read_number(after(word, "--seed="), 10, INT64_MAX, &run->seed);
    }
    if (after(word, "--inputs=")) {
        return read_number(after(word, "--inputs="), 10, MOST_RECORDED_INPUTS, &run->inputs);
    }
    if (after(word, "--exclude=")) {
        texts_add(&run->excludes, "%s", after(word, "--exclude="));
    } else if (g_str_equal(word, "--impl")) {
        run->has_impl = true;
    } else if (after(word, "--")) {
        return false;
    } else {
        texts_add(&run->patterns, "%s", word);
    }
    return true;
}

static bool read_run(const char *text, GArray *runs) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, NULL) || !after(words[0], "--seed=")) {
        return false;
    }
    recorded_runs_add(runs, &(RecordedRun){0});
    for (char **word = words; *word; word++) {
        if (!read_run_word(*word, &g_array_index(runs, RecordedRun, runs->len - 1))) {
            return false;
        }
    }
    return true;
}

static bool read_outcome(char *const *words, CaseRecord *record) {
    const guint count = g_strv_length((char **)words);
    if (count == 1 || count == 2) {
        record->halt = (Halt)index_of_name(halt_names, HALT_COUNT, words[0]);
        return record->halt < HALT_COUNT && is_drivers_halt(record->halt) &&
               (count == 1 || read_number(words[1], 10, INT64_MAX, &record->judged));
    }
    uint64_t inputs_digest = 0;
    const bool read = count == 3 && read_number(words[0], 10, INT64_MAX, &record->wrong) &&
                      read_number(words[1], 16, RECORDED_DIGEST_MASK, &record->digest) &&
                      read_number(words[2], 16, UINT32_MAX, &inputs_digest);
    record->inputs_digest = (uint32_t)inputs_digest;
    return read && record->wrong > 0;
}

// As in "strict.buffer.v2|v4 crash 3072".
static bool read_item(const char *function_and_type, char *item, GHashTable *records) {
    g_auto(GStrv) words = g_strsplit(g_strstrip(item), " ", -1);
    char *widths = words[0] ? strrchr(words[0], '.') : NULL;
    CaseRecord record = {0};
    if (!widths || !read_outcome(words + 1, &record)) {
        return false;
    }
    *widths++ = '\0';
    g_auto(GStrv) names = g_strsplit(widths, "|", -1);
    for (char **width = names; *width; width++) {
        char *name = g_strjoin(".", function_and_type, words[0], *width, NULL);
        if (!g_hash_table_insert(records, name, g_memdup2(&record, sizeof record))) {
            return false;
        }
    }
    return *names != NULL;
}

static bool read_line(const char *key, char *value, GArray *runs, GHashTable *records) {
    if (g_str_has_prefix(key, RUN_PREFIX)) {
        return read_run(value, runs);
    }
    g_auto(GStrv) items = g_strsplit(tidy_words(value), ",", -1);
    for (char **item = items; *item; item++) {
        if (!read_item(key, *item, records)) {
            return false;
        }
    }
    return *items && runs->len > 0;
}

void record_read(const Section *section, GArray *runs, GHashTable *records) {
    g_autoptr(GKeyFile) keys = section_keys(section);
    g_auto(GStrv) names = g_key_file_get_keys(keys, section->name, NULL, NULL);
    for (char **key = names; *key; key++) {
        g_autofree char *value = section_value(section, keys, *key, true);
        if (!read_line(*key, value, runs, records)) {
            quit(EXIT_BAD_USAGE,
                 "%s: the record is damaged at '%.60s'. Restore it, or delete the whole section and update "
                 "the file",
                 section->source, *key);
        }
    }
}

static void append_word(GString *text, const char *prefix, const char *word) {
    g_autofree char *line = g_strdelimit(g_strdup(word), "\r\n", ' ');
    g_autofree char *quoted = !*line || strpbrk(line, " \t\"'\\#") ? g_shell_quote(line) : g_strdup(line);
    g_string_append_printf(text, " %s%s", prefix, quoted);
}

static void append_run(GString *text, uint32_t number, const RecordedRun *run) {
    g_string_append_printf(text, RUN_PREFIX "%u=--seed=%" PRIu64, number, run->seed);
    if (run->inputs) {
        g_string_append_printf(text, " --inputs=%" PRIu64, run->inputs);
    }
    if (run->has_impl) {
        g_string_append(text, " --impl");
    }
    FOR_EACH_TEXT (pattern, run->excludes) {
        append_word(text, "--exclude=", pattern);
    }
    FOR_EACH_TEXT (pattern, run->patterns) {
        append_word(text, "", pattern);
    }
    g_string_append_c(text, '\n');
}

// Free it.
static char *outcome_text(const CaseRecord *record) {
    if (record->halt) {
        return record->judged ? g_strdup_printf("%s %" PRIu64, halt_names[record->halt], record->judged)
                              : g_strdup(halt_names[record->halt]);
    }
    return g_strdup_printf("%" PRIu64 " %012" PRIx64 " %08x", record->wrong, record->digest,
                           record->inputs_digest);
}

// Shorter names come first, so that v16 follows v8.
static int by_name(const void *a, const void *b) {
    const char *one = *(const char *const *)a;
    const char *other = *(const char *const *)b;
    const size_t length = (size_t)(strrchr(one, '.') - one);
    if (strncmp(one, other, length + 1) == 0 && strlen(one) != strlen(other)) {
        return strlen(one) > strlen(other) ? 1 : -1;
    }
    return strcmp(one, other);
}

// The length of "sin.float" in a case's name.
static size_t function_and_type_length(const char *name) {
    const size_t function = strcspn(name, ".") + 1;
    return function + strcspn(name + function, ".");
}

// Neighbouring widths with one outcome share an item.
static void append_cases(GString *text, GHashTable *records) {
    guint count = 0;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(records, &count);
    qsort(names, count, sizeof *names, by_name);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = names[i];
        const size_t key_length = function_and_type_length(name);
        const size_t group_length = (size_t)(strrchr(name, '.') - name);
        if (i == 0 || strncmp(names[i - 1], name, key_length + 1) != 0) {
            g_string_append_printf(text, "%.*s=", (int)key_length, name);
        }
        const bool continues = text->str[text->len - 1] == '|';
        g_string_append(text, name + (continues ? group_length : key_length) + 1);
        const char *next = i + 1 < count ? names[i + 1] : "";
        g_autofree char *outcome = outcome_text(g_hash_table_lookup(records, name));
        g_autofree char *next_outcome = *next ? outcome_text(g_hash_table_lookup(records, next)) : NULL;
        if (strncmp(name, next, group_length + 1) == 0 && g_strcmp0(outcome, next_outcome) == 0) {
            g_string_append_c(text, '|');
        } else {
            g_string_append_printf(text, " %s%s", outcome,
                                   strncmp(name, next, key_length + 1) == 0 ? ", " : "\n");
        }
    }
}

char *record_lines(const GArray *runs, GHashTable *records) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < runs->len; i++) {
        append_run(text, i + 1, &g_array_index(runs, RecordedRun, i));
    }
    append_cases(text, records);
    return g_string_free(text, FALSE);
}
