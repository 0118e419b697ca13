#include "common/text/witness_text.h"

#include "common/text/listed.h"
#include "common/text/value_text.h"

enum { MOST_WORK_ITEMS = 1 << 16 };

static const char argument_names[] = "xyz";

typedef struct {
    const char *start, *between_lanes, *between_arguments;
    bool is_stored;
} Spelling;

static const Spelling as_stored = {"at ", " / ", " ", true}, as_typed = {"", " beside ", ",", false};

static char *spelt(const Finding *finding, const Spelling *spelling) {
    const Witness *witness = &finding->witness;
    GString *text = g_string_new(spelling->start);
    for (uint32_t i = 0; i < witness->lane_count * finding->arity; i++) {
        const uint32_t k = i % finding->arity;
        const Value value = {finding->arguments[k].type, witness->lanes[i / finding->arity].bits[k]};
        g_string_append_printf(text, "%s%s",
                               k   ? spelling->between_arguments
                               : i ? spelling->between_lanes
                                   : "",
                               value_exact_text(value).text);
    }
    g_string_append(text, witness->literal_positions ? " literal " : "");
    for (uint32_t k = 0; k < MAX_ARGUMENTS; k++) {
        g_string_append_len(text, &argument_names[k], (witness->literal_positions & ONLY(k)) != 0);
    }
    if (witness->narrowing) {
        g_string_append_printf(text, " narrow %c%d", witness->narrowing < 0 ? 's' : 'u',
                               abs(witness->narrowing));
    }
    if (witness->composition) {
        g_string_append_printf(text, " expression %u", witness->composition);
    }
    g_string_append(text, witness->padded ? " padded" : "");
    if (witness->work_items) {
        g_string_append_printf(text, " launch %u", witness->work_items);
    }
    if (witness->local_size) {
        g_string_append_printf(text, " group %u", witness->local_size);
    }
    return g_string_free(text, FALSE);
}

char *witness_text(const Finding *finding) {
    return spelt(finding, &as_stored);
}

char *call_text_of(const Finding *finding) {
    return spelt(finding, &as_typed);
}

bool is_call_text(const char *text) {
    return g_regex_match_simple(" (beside|literal|narrow|expression|padded|launch)\\b", text, G_REGEX_RAW, 0);
}

bool names_form_of_call(const char *text) {
    return strstr(text, " literal ") || strstr(text, " narrow ") || strstr(text, " expression ");
}

// Returns the lanes' text. Free it.
static char *read_options(const char *text, Witness *witness) {
    enum { LANES = 1, LITERAL, NARROW, EXPRESSION, PADDED, LAUNCH, GROUP, PARTS };
    static GRegex *form;
    form = form ? form
                : g_regex_new("^at(.*?)(?: literal ([xyz]+))?(?: narrow ([su]\\d{1,2}))?(?: expression "
                              "(\\d{1,2}))?( padded)?"
                              "(?: launch (\\d{1,5})(?: group (\\d{1,4}))?)?$",
                              G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(form, text, 0, &match);
    g_auto(GStrv) found = g_match_info_fetch_all(match);
    const char *parts[PARTS];
    for (size_t i = 0; i < PARTS; i++) {
        parts[i] = found && i < g_strv_length(found) ? found[i] : "";
    }
    *witness =
        (Witness){.composition = (uint32_t)g_ascii_strtoull(parts[EXPRESSION], NULL, 10),
                  .padded = *parts[PADDED] != '\0',
                  .work_items = (uint32_t)MIN(g_ascii_strtoull(parts[LAUNCH], NULL, 10), MOST_WORK_ITEMS),
                  .local_size = (uint32_t)g_ascii_strtoull(parts[GROUP], NULL, 10)};
    if (*parts[NARROW]) {
        witness->narrowing =
            (*parts[NARROW] == 's' ? -1 : 1) * (Narrowing)g_ascii_strtoll(parts[NARROW] + 1, NULL, 10);
    }
    for (const char *name = parts[LITERAL]; *name; name++) {
        witness->literal_positions |= ONLY(*name - argument_names[0]);
    }
    return g_strdup(parts[LANES]);
}

static char *read_lanes(const char *text, const Subject *subject, const char *source,
                        const Spelling *spelling, Witness *witness) {
    g_auto(GStrv) lanes =
        g_strsplit(*text ? text : " ", spelling == &as_stored ? "/" : spelling->between_lanes, MAX_LANES);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    for (char **lane = lanes; *lane; lane++) {
        char *problem =
            listing_read(&(Listing){*lane, source, .is_stored = spelling->is_stored}, subject, inputs);
        if (problem) {
            return problem;
        }
        witness->lanes[witness->lane_count++] = g_array_index(inputs, Arguments, inputs->len - 1);
    }
    if (witness->local_size && witness->work_items % witness->local_size != 0) {
        return g_strdup_printf("%s: a launch of %u is not whole groups of %u", source, witness->work_items,
                               witness->local_size);
    }
    return NULL;
}

bool group_subject(Group group, uint32_t composition, Subject *subject) {
    const Function *function = catalog_function(group.function);
    uint32_t count = 0;
    while (function->compositions && function->compositions[count].expression) {
        count++;
    }
    if (!function->result || composition > count) {
        return false;
    }
    *subject = composition ? subject_of(function->compositions[composition - 1].definition, NULL, group.type)
                           : subject_of(function->result, function->stored, group.type);
    return true;
}

static char *read_for_group(const char *text, Group group, const char *source, const Spelling *spelling,
                            Witness *witness) {
    g_autofree char *lanes = read_options(text, witness);
    Subject subject;
    if (!group_subject(group, witness->composition, &subject)) {
        return g_strdup_printf(witness->composition ? "%s: %s has no such expression"
                                                    : "%s: %s takes no arguments for a witness to give",
                               source, catalog_function(group.function)->name);
    }
    return read_lanes(lanes, &subject, source, spelling, witness);
}

char *witness_read(const char *text, Group group, const char *source, Witness *witness) {
    return read_for_group(text, group, source, &as_stored, witness);
}

char *call_read(const char *text, Group group, Witness *witness) {
    return read_for_group(kept_format("at %s", text), group, "--at", &as_typed, witness);
}

char *entry_call_read(const char *text, Group group, const char *source, Witness *witness) {
    g_autofree char *whole = g_strconcat("at ", text, NULL);
    return read_for_group(whole, group, source, &(Spelling){"", " beside ", ",", true}, witness);
}

char *witness_read_into(const char *text, Finding *finding) {
    g_autofree char *lanes = read_options(text, &finding->witness);
    Subject subject = {.arity = finding->arity};
    for (uint32_t k = 0; k < finding->arity; k++) {
        subject.argument_types[k] = finding->arguments[k].type;
        subject.argument_formats[k] = type_format(finding->arguments[k].type);
    }
    return read_lanes(lanes, &subject, "a witness", &as_stored, &finding->witness);
}
