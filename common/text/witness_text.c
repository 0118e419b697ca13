#include "common/text/witness_text.h"

#include "common/model/narrowing.h"
#include "common/text/listed.h"
#include "common/text/value_text.h"

#define FORM_WORDS "literal|narrow|expression"
#define QUALIFIER_WORDS FORM_WORDS "|padded|launch|group"

enum { MOST_WORK_ITEMS = 1 << 16, MOST_LOCAL_SIZE = 1 << 13 };

static const char argument_names[] = "xyz";

static void append_narrowing(GString *text, Narrowing narrowing) {
    g_string_append_printf(text, " %c%d", narrowing < 0 ? 's' : 'u', abs(narrowing));
}

static void append_qualifiers(GString *text, const Witness *witness) {
    if (witness->literal_positions) {
        g_string_append(text, " literal ");
    }
    for (uint32_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (witness->literal_positions & ONLY(k)) {
            g_string_append_c(text, argument_names[k]);
        }
    }
    if (witness->narrowing) {
        append_narrowing(g_string_append(text, " narrow"), witness->narrowing);
    }
    if (witness->composition) {
        g_string_append_printf(text, " expression %u", witness->composition);
    }
    if (witness->padded) {
        g_string_append(text, " padded");
    }
    if (witness->work_items) {
        g_string_append_printf(text, " launch %u", witness->work_items);
    }
    if (witness->local_size) {
        g_string_append_printf(text, " group %u", witness->local_size);
    }
}

static char *spelt(const Finding *finding, const char *start, const char *between_lanes,
                   const char *between_arguments) {
    const Witness *witness = &finding->witness;
    GString *text = g_string_new(start);
    for (uint32_t lane = 0; lane < witness->lane_count; lane++) {
        g_string_append(text, lane ? between_lanes : "");
        for (uint32_t k = 0; k < finding->arity; k++) {
            const Value value = {finding->arguments[k].type, witness->lanes[lane].bits[k]};
            g_string_append_printf(text, "%s%s", k ? between_arguments : "", value_exact_text(value).text);
        }
    }
    append_qualifiers(text, witness);
    return g_string_free(text, FALSE);
}

char *witness_text(const Finding *finding) {
    return spelt(finding, WITNESS_START, " / ", " ");
}

char *call_text_of(const Finding *finding) {
    return spelt(finding, "", " beside ", ",");
}

bool is_call_text(const char *text) {
    return g_regex_match_simple("\\s(?:beside|" QUALIFIER_WORDS ")\\b", text, G_REGEX_RAW, 0);
}

bool names_form_of_call(const char *text) {
    return g_regex_match_simple("\\s(?:" FORM_WORDS ")\\b", text, G_REGEX_RAW, 0);
}

static bool read_count(const char *text, uint32_t most, uint32_t *count) {
    guint64 number = 0;
    const bool is_read = g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL);
    *count = (uint32_t)number;
    return is_read;
}

static bool read_literal(const char *text, Witness *witness) {
    for (const char *name = text; *name; name++) {
        const char *found = strchr(argument_names, *name == 'n' ? 'y' : *name);
        if (!found) {
            return false;
        }
        witness->literal_positions |= ONLY(found - argument_names);
    }
    return *text != '\0';
}

static bool read_narrow(const char *text, Witness *witness) {
    uint32_t bits = 0;
    if ((*text != 'u' && *text != 's') || !read_count(text + 1, 63, &bits)) {
        return false;
    }
    witness->narrowing = *text == 's' ? -(Narrowing)bits : (Narrowing)bits;
    return true;
}

static bool read_expression(const char *text, Witness *witness) {
    return read_count(text, UINT8_MAX, &witness->composition);
}

static bool read_padded(const char *text, Witness *witness) {
    witness->padded = true;
    return *text == '\0';
}

static bool read_launch(const char *text, Witness *witness) {
    return read_count(text, MOST_WORK_ITEMS, &witness->work_items);
}

static bool read_group(const char *text, Witness *witness) {
    return read_count(text, MOST_LOCAL_SIZE, &witness->local_size);
}

static const struct {
    const char *word;
    bool (*read)(const char *text, Witness *witness);
    const char *takes;
} qualifiers[] = {{"literal", read_literal, "the letters of arguments, as in 'literal xy'"},
                  {"narrow", read_narrow, "u or s and under 64 bits, as in 'narrow u24'"},
                  {"expression", read_expression, "a number from 1"},
                  {"padded", read_padded, "nothing"},
                  {"launch", read_launch, "a number of work-items, from 1 to 65536"},
                  {"group", read_group, "the size of a work-group, from 1 to 8192"}};

// `parts` has each qualifier's word, and then the text up to the next one.
static char *read_qualifiers(char **parts, Witness *witness) {
    uint32_t seen = 0;
    for (; *parts; parts += 2) {
        size_t i = 0;
        while (!g_str_equal(qualifiers[i].word, parts[0])) {
            i++;
        }
        const char *value = g_strstrip(parts[1]);
        if (seen & ONLY(i)) {
            return g_strdup_printf("'%s' is given twice", parts[0]);
        }
        if (!qualifiers[i].read(value, witness)) {
            return g_strdup_printf("'%s' takes %s, and not '%.60s'", parts[0], qualifiers[i].takes, value);
        }
        seen |= ONLY(i);
    }
    if (witness->local_size && !witness->work_items) {
        return g_strdup("'group' needs a launch, as in 'launch 14 group 7'");
    }
    if (witness->local_size && witness->work_items % witness->local_size != 0) {
        return g_strdup_printf("a launch of %u is not whole groups of %u", witness->work_items,
                               witness->local_size);
    }
    return NULL;
}

// The problem names its origin already.
static char *read_lanes(const char *text, CallOrigin origin, const Subject *subject, Witness *witness) {
    const char *between = origin.has_slashes ? "\\s(?:beside|/)(?:\\s|$)" : "\\sbeside(?:\\s|$)";
    g_auto(GStrv) lanes = g_regex_split_simple(between, text, G_REGEX_RAW, 0);
    if (g_strv_length(lanes) > MAX_LANES) {
        return g_strdup_printf("%s: a vector has %d lanes at most", origin.name, MAX_LANES);
    }
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    for (char **lane = lanes; *lane; lane++) {
        if (lanes[1] && !*g_strstrip(*lane)) {
            return g_strdup_printf("%s: lane %u has no values", origin.name, witness->lane_count + 1);
        }
        char *problem =
            listing_read(&(Listing){*lane, origin.name, .is_stored = origin.is_stored}, subject, inputs);
        if (problem) {
            return problem;
        }
        witness->lanes[witness->lane_count++] = g_array_index(inputs, Arguments, inputs->len - 1);
    }
    return NULL;
}

static char *literal_problem(const Subject *subject, const Witness *witness) {
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        if (!(witness->literal_positions & ONLY(k))) {
            continue;
        }
        if (k >= subject->arity) {
            return g_strdup_printf("the function has no argument %c to be a literal", argument_names[k]);
        }
        for (uint32_t lane = 1; lane < witness->lane_count; lane++) {
            if (witness->lanes[lane].bits[k] != witness->lanes[0].bits[k]) {
                return g_strdup_printf("the literal %c must be the same in every lane", argument_names[k]);
            }
        }
    }
    return NULL;
}

static char *narrowing_problem(const Subject *subject, uint32_t scalar_positions, const Witness *witness) {
    if (is_real(subject->format)) {
        return g_strdup("only integers can be narrow");
    }
    const Narrowings narrowings = narrowings_of(subject->type);
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_listed = false;
    for (uint32_t i = 0; i < narrowings.count; i++) {
        append_narrowing(names, narrowings.all[i]);
        is_listed |= narrowings.all[i] == witness->narrowing;
    }
    if (!is_listed) {
        return g_strdup_printf("%s can be narrow in these ways alone:%s", type_name(subject->type),
                               names->str);
    }
    for (uint32_t lane = 0; lane < witness->lane_count; lane++) {
        if (!narrowing_fits(subject, scalar_positions, witness->lanes[lane], witness->narrowing)) {
            append_narrowing(g_string_truncate(names, 0), witness->narrowing);
            return g_strdup_printf("an argument does not fit 'narrow%s'", names->str);
        }
    }
    return NULL;
}

// Why no kernel can make the call, or NULL.
static char *call_problem(const Subjects *subjects, const Witness *witness) {
    const Subject *subject = &subjects->all[witness->composition];
    const int forms = (witness->literal_positions != 0) + (witness->narrowing != 0) +
                      (witness->composition != 0) + (witness->padded || witness->work_items);
    if (forms > 1) {
        return g_strdup("literal, narrow and expression each have a form of their own, so none of them goes "
                        "with another, or with padded or launch");
    }
    if (witness->narrowing) {
        return narrowing_problem(subject, subjects->scalar_positions, witness);
    }
    return literal_problem(subject, witness);
}

// Frees the problem, which may be NULL.
static char *after_origin(CallOrigin origin, char *problem) {
    char *whole = problem ? g_strdup_printf("%s: %s", origin.name, problem) : NULL;
    g_free(problem);
    return whole;
}

// The lanes, and then the parts that read_qualifiers takes. Free them.
static char **split_call(const char *text) {
    g_autofree char *padded = g_strconcat(" ", text, " ", NULL);
    return g_regex_split_simple("(?<=\\s)(" QUALIFIER_WORDS ")(?=\\s)", padded, G_REGEX_RAW, 0);
}

char *call_read(const char *text, CallOrigin origin, const Subjects *subjects, Witness *witness) {
    *witness = (Witness){0};
    g_auto(GStrv) parts = split_call(text);
    char *problem = read_qualifiers(parts + 1, witness);
    if (problem) {
        return after_origin(origin, problem);
    }
    if (witness->composition >= subjects->count) {
        return g_strdup_printf(subjects->count ? "%s: %s has no such expression"
                                               : "%s: %s takes no arguments",
                               origin.name, subjects->name);
    }
    problem = read_lanes(parts[0], origin, &subjects->all[witness->composition], witness);
    if (problem || origin.is_stored) {
        return problem;
    }
    return after_origin(origin, call_problem(subjects, witness));
}

char *witness_read_into(const char *text, Finding *finding) {
    const CallOrigin origin = {"a witness", .is_stored = true, .has_slashes = true};
    Subject subject = {.arity = finding->arity};
    for (uint32_t k = 0; k < finding->arity; k++) {
        subject.argument_types[k] = finding->arguments[k].type;
        subject.argument_formats[k] = type_format(finding->arguments[k].type);
    }
    finding->witness = (Witness){0};
    g_auto(GStrv) parts = split_call(is_value_witness(text) ? text + strlen(WITNESS_START) : "");
    char *problem = after_origin(origin, read_qualifiers(parts + 1, &finding->witness));
    return problem ? problem : read_lanes(parts[0], origin, &subject, &finding->witness);
}
