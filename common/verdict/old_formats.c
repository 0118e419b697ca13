#include "common/verdict/old_formats.h"

#include "common/plan/selection.h"
#include "common/support/quit.h"
#include "common/verdict/entry_text.h"
#include "common/verdict/head.h"

typedef enum { FAIL, MAY_FAIL, FLAKE, BUILD_ERROR, TIMEOUT, CRASH, SKIP, PASS, OLD_STATUSES } OldStatus;

static const char *const old_status_names[OLD_STATUSES] = {"fail",    "mayfail", "flake", "builderror",
                                                           "timeout", "crash",   "skip",  "pass"};

static const char *const generated_comments[] = {
    "# Known failures, for ulpgate --expect. The last line that matches a case counts.",
    "# pattern,Status,each rule broken with its ceiling in ulps,each witness",
    ("# Known faults, for ulpgate --expect. A line is one fault: its cases, a status, the rule that it "
     "breaks "
     "with a"),
    ("# ceiling in ulps, its region, how often it shows on a sample of inputs that every run repeats, and a "
     "witness."),
    NULL};

typedef struct {
    const char *source, *pattern;
    OldStatus status;
    Halt halt;
    Texts *rules;      // With their ceilings.
    const char *where; // Or NULL.
    const char *at;    // The first witness that has values, or NULL.
    bool has_witness;  // It may be the number of a chunk, which no longer says anything.
    bool has_sample, has_count, has_allowance;
} OldLine;

typedef struct {
    GPtrArray *sections; // The first is the head.
    GString *comments;   // Those that no section has yet.
    int format;          // 0 until a heading gives it.
    GHashTable *by_case; // The sections whose lines count for a case so far, in a GPtrArray.
} Conversion;

static bool has_form(const char *field, const char *form) {
    return g_regex_match_simple(form, field, G_REGEX_RAW, 0);
}

static void read_status(const char *word, OldLine *line) {
    const char *name = g_str_equal(word, halt_names[HALT_BUILD_ERROR]) ? old_status_names[BUILD_ERROR] : word;
    line->status = (OldStatus)index_of_name(old_status_names, OLD_STATUSES, name);
    if (line->status == OLD_STATUSES) {
        quit(EXIT_BAD_USAGE,
             "%s: '%.60s' is not a status; a line is pattern,Status with Fail, MayFail, Flake, Crash, "
             "Timeout, "
             "BuildError, Skip or Pass. A file of format 3 starts with [" HEAD_SECTION "]",
             line->source, word);
    }
    if (line->status >= BUILD_ERROR && line->status <= CRASH) {
        line->halt = (Halt)(HALT_BUILD_ERROR + (line->status - BUILD_ERROR));
    }
}

static bool read_rule(const char *field, OldLine *line) {
    uint32_t rules = 0;
    double ceiling = 0;
    if (!rule_read(field, &rules, &ceiling)) {
        return false;
    }
    FOR_EACH_TEXT (earlier, line->rules) {
        if (strncmp(earlier, field, strcspn(field, " ")) == 0) {
            return false;
        }
    }
    texts_add(&line->rules, "%s", field);
    return true;
}

static void read_call(const char *values, OldLine *line) {
    g_auto(GStrv) lanes = g_strsplit(values, "/", -1);
    g_autofree char *call = g_strjoinv(" beside ", lanes);
    if (!line->at) {
        line->at = kept_text(tidy_words(call));
    }
    line->has_witness = true;
}

static bool read_field(const char *field, OldLine *line) {
    const Halt halt = (Halt)index_of_name(halt_names, HALT_COUNT, field);
    if (g_str_has_prefix(field, "at ")) {
        read_call(field + strlen("at "), line);
    } else if (has_form(field, "^chunk \\d+ seed \\d+( inputs \\d+)?$")) {
        line->has_witness = true;
    } else if (!line->where && has_form(field, "^(anywhere$|where )")) {
        line->where = kept_text(*field == 'w' ? field + strlen("where ") : field);
    } else if (halt < HALT_COUNT && is_drivers_halt(halt) && line->status == MAY_FAIL && !line->halt) {
        line->halt = halt;
    } else if (has_form(field,
                        "^sample (quick|standard|full) seed \\d+( inputs \\d+)?( thorough)?( id \\w+)?$")) {
        line->has_sample = true;
    } else if (has_form(field, "^(wrong \\d+ of \\d+( up to \\S+)?|share 1 in 0*[1-9]\\d*)$")) {
        line->has_count = true;
    } else if (has_form(field, "^elsewhere 1 in 0*[1-9]\\d*$")) {
        line->has_allowance = true;
    } else {
        return read_rule(field, line);
    }
    return true;
}

static const char *inconsistency(const OldLine *line) {
    if (line->where && (texts_count(line->rules) != 1 || line->status > FLAKE || line->halt)) {
        return "a line with a region is one fault: it needs Fail, MayFail or Flake, and one rule";
    }
    if (!line->where && (line->has_count || line->has_allowance || (line->has_sample && !line->halt))) {
        return "a count, a share or a sample needs a region, such as 'anywhere'";
    }
    if (line->status >= SKIP && line->rules) {
        return "Pass and Skip take no rule. To limit the error of cases that pass, remove the rule, update "
               "the "
               "file and add an entry with max-ulp";
    }
    return NULL;
}

// The text is in lower case, and has no comment.
static OldLine read_old_line(const char *source, char *text) {
    OldLine line = {source};
    g_auto(GStrv) fields = g_strsplit_set(text, ",;", -1);
    line.pattern = kept_text(tidy_words(fields[0]));
    read_status(fields[1] ? tidy_words(fields[1]) : line.pattern, &line);
    if (!fields[1] || !*line.pattern) {
        quit(EXIT_BAD_USAGE, "%s: the pattern is missing; a line is pattern,Status", source);
    }
    for (char **field = fields + 2; *field; field++) {
        if (*tidy_words(*field) && !read_field(*field, &line)) {
            quit(EXIT_BAD_USAGE,
                 "%s: '%.60s' is neither a further rule, as in 'ulp-budget up to 24', nor a witness, as in "
                 "'at 0x1p3 -129', nor a region, count, share or sample",
                 source, *field);
        }
    }
    if (inconsistency(&line)) {
        quit(EXIT_BAD_USAGE, "%s: %s", source, inconsistency(&line));
    }
    return line;
}

// Such a line added to the earlier lines for its cases. Any other replaced them.
static bool is_one_fault(const OldLine *line) {
    return line->where || line->has_sample || (line->halt && line->status == MAY_FAIL);
}

// --write-expect gave its files a format, and wrote no globs.
static bool may_be_generated(const Conversion *conversion, const OldLine *line) {
    return conversion->format != 0 && !strpbrk(line->pattern, "*?[");
}

static bool is_inferred(const Conversion *conversion, const OldLine *line) {
    if (line->status != MAY_FAIL) {
        return false;
    }
    const bool has_inferred_form = conversion->format == 1 ? line->rules != NULL : is_one_fault(line);
    return line->has_sample || line->has_allowance ||
           (may_be_generated(conversion, line) && has_inferred_form);
}

static FoundBy origin_of(const Conversion *conversion, const OldLine *line) {
    if (line->has_count) {
        return FOUND_IN_FORMAT_2;
    }
    const bool is_generated = may_be_generated(conversion, line) && (line->has_witness || line->has_sample);
    return is_generated && line->status != FLAKE ? FOUND_IN_FORMAT_1 : FOUND_BY_HAND;
}

static void set_wrong_results(Section *section, const OldLine *line) {
    for (uint32_t i = 0; i < texts_count(line->rules); i++) {
        const char *rule = texts_at(line->rules, i);
        if (i == 0) {
            section_set(section, "rule", rule);
        } else {
            section_set(section, kept_format("also.%u", i), kept_format("%s, %s", line->pattern, rule));
        }
    }
    if (!line->rules && !line->halt) {
        section_set(section, "rule", ANY_RULE);
    }
    if (line->where && !g_str_equal(line->where, "anywhere")) {
        section_set(section, "where", line->where);
    }
}

static void set_keys(const Conversion *conversion, const OldLine *line, Section *section) {
    section_set(section, "cases", line->pattern);
    if (line->status == SKIP) {
        section_set(section, "skip", "true");
        return;
    }
    set_wrong_results(section, line);
    if (line->halt) {
        section_set(section, "ends", halt_names[line->halt]);
    } else if (line->status == FLAKE && !line->rules) {
        section_set(section, "ends", "crash timeout build_error");
        section_set(section, "together", "crash timeout");
    }
    if (line->at) {
        section_set(section, "at", line->at);
    }
    if (line->status == FLAKE) {
        section_set(section, "varies", "true");
    } else if (line->status != MAY_FAIL && (line->at || !(line->has_witness || line->has_count))) {
        section_set(section, "in", line->pattern);
    }
    if (origin_of(conversion, line) != FOUND_BY_HAND) {
        section_set(section, "found", found_names[origin_of(conversion, line)]);
    }
}

static Section *add_entry(Conversion *conversion, const OldLine *line, const char *comment) {
    g_autofree char *function =
        g_strndup(line->pattern, strspn(line->pattern, G_CSET_a_2_z G_CSET_DIGITS "_"));
    g_autofree char *name =
        g_strdup_printf("%s%sline-%s", function, *function ? "-" : "", strrchr(line->source, ':') + 1);
    g_autofree char *text = g_strdup_printf("%s%s[%s]\n", comment, *comment ? "\n" : "", name);
    Section *section =
        sections_add(conversion->sections, conversion->comments->str, text, name, line->source);
    g_string_truncate(conversion->comments, 0);
    set_keys(conversion, line, section);
    return section;
}

static void add_exception(Section *section, const char *pattern) {
    g_autoptr(GKeyFile) keys = section_keys(section);
    g_autofree char *earlier = section_value(section, keys, "except", false);
    g_autofree char *all = g_strjoin(" ", earlier, pattern, NULL);
    section_set(section, "except", g_strstrip(all));
}

// The line's cases become exceptions to the earlier entries that it replaced. `own` may be NULL.
static void replace_earlier(Conversion *conversion, const OldLine *line, Section *own) {
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) cases = cases_matching(line->pattern);
    for (uint32_t i = 0; i < cases->len; i++) {
        const CaseKey *key = &g_array_index(cases, CaseKey, i);
        const CaseName name = case_name(key->group, key->width);
        GPtrArray *counting = g_hash_table_lookup(conversion->by_case, name.text);
        if (!counting) {
            counting = g_ptr_array_new();
            g_hash_table_insert(conversion->by_case, g_strdup(name.text), counting);
        }
        for (uint32_t k = counting->len; k-- > 0;) {
            Section *earlier = counting->pdata[k];
            if (is_one_fault(line) && !strstr(earlier->text, "\nskip=true\n")) {
                continue;
            }
            g_ptr_array_remove_index(counting, k);
            if (g_hash_table_add(replaced, earlier)) {
                add_exception(earlier, line->pattern);
            }
        }
        if (own) {
            g_ptr_array_add(counting, own);
        }
    }
}

// Its value is the rest of the line, since a device's name may hold anything.
static void read_heading(Conversion *conversion, const char *source, const char *line) {
    const size_t length = strcspn(line, ",;");
    g_autofree char *heading = tidy_words(g_ascii_strdown(line, (gssize)length));
    g_autofree char *value = tidy_words(g_strdup(line + length + (line[length] != '\0')));
    for (size_t end = strlen(value); end > 0 && strchr(",; ", value[end - 1]); end--) {
        value[end - 1] = '\0';
    }
    const char *name = heading + 1;
    Section *head = conversion->sections->pdata[0];
    const HeadKey key = (HeadKey)index_of_name(head_key_names, HEAD_KEYS, name);
    if (key == HEAD_FORMAT) {
        conversion->format = (int)g_ascii_strtoll(value, NULL, 10);
        if (conversion->format != 1 && conversion->format != 2) {
            quit(EXIT_BAD_USAGE, "%s: this ulpgate reads lines of formats 1 and 2, not '%.20s'", source,
                 value);
        }
    } else if (key < HEAD_KEYS && !head_read(head).values[key]) {
        section_set(head, name, value);
    } else if (!g_str_equal(name, "plan")) {
        quit(EXIT_BAD_USAGE, "%s: '%.60s' is %s", source, heading,
             key < HEAD_KEYS ? "given twice" : "not a heading that this ulpgate knows");
    }
}

static void convert_line(Conversion *conversion, const char *source, const char *whole, Texts **named) {
    if (whole[strspn(whole, " \t\"")] == '@') {
        read_heading(conversion, source, whole);
        return;
    }
    const char *comment = whole + strcspn(whole, "#");
    g_autofree char *text = g_ascii_strdown(whole, comment - whole);
    Section *section = NULL;
    if (text[strspn(text, " \t\",;")]) {
        OldLine line = read_old_line(source, text);
        texts_add(named, "%s", line.pattern);
        if (line.status != PASS && !is_inferred(conversion, &line)) {
            section = add_entry(conversion, &line, comment);
        }
        replace_earlier(conversion, &line, section);
        g_clear_pointer(&line.rules, g_ptr_array_unref);
    }
    if (!section && *comment && !g_strv_contains(generated_comments, comment)) {
        g_string_append_printf(conversion->comments, "%s\n", comment);
    }
}

GPtrArray *old_format_sections(const char *path, const char *text, Texts **named) {
    g_autoptr(GString) comments = g_string_new(NULL);
    g_autoptr(GHashTable) by_case =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    Conversion conversion = {sections_new(), comments, 0, by_case};
    Section *head = sections_add(conversion.sections, "", "[" HEAD_SECTION "]\n", HEAD_SECTION, path);
    section_set(head, head_key_names[HEAD_FORMAT], kept_format("%d", EXPECTATIONS_FORMAT));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        g_autofree char *source = g_strdup_printf("%s:%zu", path, i + 1);
        convert_line(&conversion, source, lines[i], named);
    }
    sections_add(conversion.sections, comments->str, "", "", path);
    return conversion.sections;
}
