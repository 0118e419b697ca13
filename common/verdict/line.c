#include "common/verdict/line.h"

#include <inttypes.h>

#include "common/catalog/engine.h"
#include "common/support/quit.h"
#include "common/text/region_text.h"
#include "common/text/witness_text.h"

char *tidy_field(char *field) {
    char *kept = g_strstrip(g_strdelimit(field, "\t\"", ' '));
    for (const char *at = field; *at; at++) {
        if (*at != ' ' || at[1] != ' ') {
            *kept++ = *at;
        }
    }
    *kept = '\0';
    return field;
}

static const Halt halt_of_status[LISTED_COUNT] = {
    [LISTED_BUILD_ERROR] = HALT_BUILD_ERROR, [LISTED_TIMEOUT] = HALT_TIMEOUT, [LISTED_CRASH] = HALT_CRASH};

static Listed read_status(const char *source, const char *word) {
    for (Listed status = 0; status < LISTED_COUNT; status++) {
        if (g_ascii_strcasecmp(word, listed_names[status]) == 0 ||
            (halt_of_status[status] && g_str_equal(word, halt_names[halt_of_status[status]]))) {
            return status;
        }
    }
    quit(EXIT_BAD_USAGE,
         "%s: '%.60s' is not a status; a line is pattern,Status with Fail, MayFail, Flake, Crash, Timeout, "
         "BuildError, Skip or Pass",
         source, word);
}

// Each of these takes its words from the start of the text, and is false if they are not there.
static bool take_words(const char **text, const char *words) {
    const bool there = g_str_has_prefix(*text, words);
    *text += there ? strlen(words) : 0;
    return there;
}

static bool take_count(const char **text, const char *words, uint64_t most, uint64_t *count) {
    if (!g_str_has_prefix(*text, words) || !g_ascii_isdigit((*text)[strlen(words)])) {
        return false;
    }
    *count = g_ascii_strtoull(*text + strlen(words), (char **)text, 10);
    return *count <= most;
}

// Infinite if it is not there, and NaN if it is no number.
static double take_ceiling(const char **text) {
    const char *number = *text;
    if (!take_words(&number, " up to ")) {
        return DOUBLE_INFINITY;
    }
    const double ceiling = g_ascii_strtod(number, (char **)text);
    return *text > number ? ceiling : DOUBLE_NAN;
}

// "sample quick seed 1 inputs 4096 thorough id 0123abcd", after its first word.
static bool read_sample(const char *text, Expectation *line) {
    Sample *sample = &line->sample;
    while (sample->level < LEVEL_COUNT && !take_words(&text, level_names[sample->level])) {
        sample->level++;
    }
    const bool read =
        sample->level < LEVEL_COUNT && take_count(&text, " seed ", INT64_MAX, &sample->seed) &&
        (!g_str_has_prefix(text, " inputs ") || take_count(&text, " inputs ", MOST_INPUTS, &sample->inputs));
    sample->thorough = take_words(&text, " thorough");
    if (take_words(&text, " id ")) {
        line->digest = (uint32_t)g_ascii_strtoull(text, (char **)&text, 16);
    }
    return read && !*text;
}

static bool read_rule(const char *field, Expectation *line) {
    g_autofree char *name = g_strndup(field, strcspn(field, " "));
    const Rule rule = (Rule)term_named(rule_terms, RULE_COUNT, name);
    const char *rest = field + strlen(name);
    if (rule == RULE_COUNT || (line->rules & ONLY(rule))) {
        return false;
    }
    line->rules |= ONLY(rule);
    line->ceilings[rule] = take_ceiling(&rest);
    return !*rest && line->ceilings[rule] >= 0;
}

// Takes the problem, which may be NULL.
static void require_none(const char *source, char *problem) {
    if (problem) {
        quit(EXIT_BAD_USAGE, "%s%s%s", source, *source ? ": " : "", problem);
    }
}

static bool read_field(const char *field, const Group *group, Expectation *line) {
    const Halt halt = (Halt)index_of_name(halt_names, HALT_COUNT, field);
    if (is_value_witness(field) || read_chunk_witness(field, &(ChunkWitness){0})) {
        require_none("", group && is_value_witness(field)
                             ? witness_read(field, *group, line->source, &(Witness){0})
                             : NULL);
        texts_add(&line->witnesses, "%s", field);
        return true;
    }
    if (is_region_text(field) && !line->has_region) {
        require_none(line->source, group ? region_read(field, *group, &line->region) : NULL);
        return line->has_region = true;
    }
    if (halt < HALT_COUNT && is_drivers_halt(halt) && line->status == LISTED_MAY_FAIL && !line->halt) {
        line->halt = halt;
        return true;
    }
    if (!line->has_sample && take_words(&field, "sample ")) {
        return line->has_sample = read_sample(field, line);
    }
    if (!line->has_count && take_count(&field, "wrong ", INT64_MAX, &line->wrong)) {
        line->has_count = take_count(&field, " of ", INT64_MAX, &line->inputs);
        line->sample_error = take_ceiling(&field);
        return line->has_count && !*field && line->sample_error >= 0;
    }
    if (take_count(&field, "share 1 in ", INT64_MAX, &line->one_in) ||
        take_count(&field, "elsewhere 1 in ", INT64_MAX, &line->elsewhere_one_in)) {
        return !*field;
    }
    return read_rule(field, line);
}

static const char *inconsistency(const Expectation *line) {
    if (line->has_region &&
        (__builtin_popcount(line->rules) != 1 || line->status > LISTED_FLAKE || line->halt)) {
        return "a line with a region is one fault: it needs Fail, MayFail or Flake, and one rule";
    }
    if (!line->has_region &&
        (line->has_count || line->one_in || line->elsewhere_one_in || (line->has_sample && !line->halt))) {
        return "a count, a share or a sample needs a region, such as 'anywhere'";
    }
    return NULL;
}

Expectation *line_read(const char *source, const char *text, const char *plan, const Group *group) {
    g_autofree char *lowered = g_ascii_strdown(text, -1);
    g_auto(GStrv) fields = g_strsplit_set(*lowered ? lowered : " ", ",;", -1);
    Expectation *line = g_rc_box_new0(Expectation);
    line->source = kept_text(source);
    line->plan = plan;
    line->status = read_status(source, tidy_field(fields[0]));
    line->halt = halt_of_status[line->status];
    g_autoptr(GString) tidied = g_string_new(listed_names[line->status]);
    for (char **field = fields + 1; *field; field++) {
        if (*tidy_field(*field) && !read_field(*field, group, line)) {
            quit(EXIT_BAD_USAGE,
                 "%s: '%.60s' is neither a further rule, as in 'ulp-budget up to 24', nor a witness, as in "
                 "'at 0x1p3 -129', nor a region, count, share or sample",
                 source, *field);
        }
        g_string_append_printf(tidied, **field ? ",%s" : "%s", *field);
    }
    require_none(source, g_strdup(inconsistency(line)));
    line->region.rule = line->has_region ? (Rule)__builtin_ctz(line->rules) : RULE_COUNT;
    line->text = kept_text(tidied->str);
    return line;
}

static void append_ceiling(GString *text, double ceiling) {
    if (isfinite(ceiling)) {
        g_string_append_printf(text, " up to %.12g", ceiling);
    }
}

const char *line_text(const Expectation *line) {
    g_autoptr(GString) text = g_string_new(listed_names[line->status]);
    if (line->halt && line->status == LISTED_MAY_FAIL) {
        g_string_append_printf(text, ",%s", halt_names[line->halt]);
    }
    if (line->has_region) {
        g_autofree char *region = region_text(&line->region);
        g_string_append_printf(text, ",%s", rule_terms[line->region.rule].name);
        append_ceiling(text, line->ceilings[line->region.rule]);
        g_string_append_printf(text, ",%s", region);
    }
    if (line->one_in) {
        g_string_append_printf(text, ",share 1 in %" PRIu64, line->one_in);
    }
    if (line->elsewhere_one_in) {
        g_string_append_printf(text, ",elsewhere 1 in %" PRIu64, line->elsewhere_one_in);
    }
    if (line->has_count) {
        g_string_append_printf(text, ",wrong %" PRIu64 " of %" PRIu64, line->wrong, line->inputs);
        append_ceiling(text, line->sample_error);
    }
    if (line->has_sample) {
        const Sample *sample = &line->sample;
        g_string_append_printf(text, ",sample %s seed %" PRIu64, level_names[sample->level], sample->seed);
        if (sample->inputs) {
            g_string_append_printf(text, " inputs %" PRIu64, sample->inputs);
        }
        g_string_append(text, sample->thorough ? " thorough" : "");
        if (line->has_count) {
            g_string_append_printf(text, " id %08x", line->digest);
        }
    }
    FOR_EACH_TEXT (witness, line->witnesses) {
        g_string_append_printf(text, ",%s", witness);
    }
    return kept_text(text->str);
}
