#include "common/report/cause_text.h"

#include "common/catalog/catalog.h"
#include "common/text/fault_text.h"

// Functions are named until their names take up so many characters.
enum { MOST_NAME_CHARACTERS = 44 };

// Such as "float|double". Free it.
static char *types_text(const GPtrArray *cases, const char *function) {
    g_autoptr(GPtrArray) types = NULL;
    FOR_EACH_CASE (result, cases) {
        if (g_str_equal(result->parts[CASE_FUNCTION], function)) {
            texts_add_once(&types, "%s", result->parts[CASE_TYPE]);
        }
    }
    return texts_joined(types, "|");
}

char *function_names_text(const GPtrArray *cases) {
    g_autoptr(GPtrArray) functions = NULL;
    FOR_EACH_CASE (result, cases) {
        texts_add_once(&functions, "%s", result->parts[CASE_FUNCTION]);
    }
    GString *text = g_string_new(NULL);
    g_autofree char *types = NULL; // Of the last name, and not yet written.
    uint32_t named = 0;
    for (; named < texts_count(functions); named++) {
        const char *function = texts_at(functions, named);
        if (named > 0 && text->len + strlen(function) > MOST_NAME_CHARACTERS) {
            break;
        }
        char *own_types = types_text(cases, function);
        if (g_strcmp0(types, own_types) == 0) {
            g_string_append_c(text, '|');
        } else if (types) {
            g_string_append_printf(text, ".%s ", types);
        }
        g_string_append(text, function);
        g_free(types);
        types = own_types;
    }
    if (types) {
        g_string_append_printf(text, ".%s", types);
    }
    if (named < texts_count(functions)) {
        g_string_append_printf(text, " and %u more", texts_count(functions) - named);
    }
    return g_string_free(text, FALSE);
}

char *cause_names_text(const Cause *cause) {
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (uint32_t i = 0; i < cause->faults->len; i++) {
        g_ptr_array_add(cases, (void *)((const FunctionFault *)cause->faults->pdata[i])->result);
    }
    return function_names_text(cases);
}

// Such as "ulp-budget, up to 5.2 ulp".
static char *rule_text(const Fault *fault, double error) {
    const char *rule = rule_terms[fault->region.rule].name;
    return error > 0 && isfinite(error) ? g_strdup_printf("%s, up to %.3g ulp", rule, error) : g_strdup(rule);
}

static char *fault_text(const Fault *fault, double error) {
    const char *sentence = fault_sentence(fault);
    if (fault->region.rule == RULE_UNWRITTEN && g_str_has_prefix(sentence, "unwritten")) {
        return g_strdup(sentence);
    }
    g_autofree char *rule = rule_text(fault, error);
    return g_strdup_printf("%s: %s", rule, sentence);
}

static char *first_line(const char *text) {
    return g_strndup(text, strcspn(text, "\n"));
}

char *function_fault_text(const FunctionFault *joined) {
    if (joined->fault) {
        return fault_text(joined->fault, joined->error);
    }
    return first_line(joined->result->halt == HALT_BUILD_ERROR ? "it does not build"
                                                               : joined->result->reason);
}

// A report from another release may have a mode that this one lacks.
static const char *options_of_mode(const char *name) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        if (g_str_equal(mode_name(mode), name)) {
            return mode_options(mode);
        }
    }
    return name;
}

char *cause_title(const Cause *cause) {
    const Fault *first = ((const FunctionFault *)cause->faults->pdata[0])->fault;
    const uint32_t count = cause->faults->len;
    g_autofree char *faults = g_strdup_printf("%u fault%s", count, count == 1 ? "" : "s");
    switch (cause->trigger) {
    case TRIGGER_ENDING:
        return first_line(cause->detail);
    case TRIGGER_NO_RESULT:
        return g_strdup_printf("%s with no result", faults);
    case TRIGGER_MODE:
        return g_strdup_printf("%s with %s", faults, options_of_mode(cause->detail));
    case TRIGGER_FORM:
        return g_strdup_printf("%s in the %s form (%s)", faults, cause->detail,
                               rule_terms[first->region.rule].name);
    case TRIGGER_LANES:
        return g_strdup_printf("%s beside other values in the vector", faults);
    case TRIGGER_ZERO_SIGN:
        return g_strdup_printf("%s in the sign of a zero", faults);
    default: {
        g_autofree char *rule = rule_text(first, cause->error);
        return g_strdup_printf("%s (%s)", faults, rule);
    }
    }
}

static bool all_read_alike(const Cause *cause) {
    const Fault *first = ((const FunctionFault *)cause->faults->pdata[0])->fault;
    for (uint32_t i = 1; i < cause->faults->len; i++) {
        const Fault *fault = ((const FunctionFault *)cause->faults->pdata[i])->fault;
        if (!g_str_equal(fault_sentence(fault), fault_sentence(first))) {
            return false;
        }
    }
    return true;
}

char *cause_text(const Cause *cause) {
    const FunctionFault *first = cause->faults->pdata[0];
    if (cause->trigger == TRIGGER_ENDING) {
        return cause_title(cause);
    }
    if (all_read_alike(cause)) {
        return fault_text(first->fault, cause->error);
    }
    g_autofree char *title = cause_title(cause);
    return g_strdup_printf("%s, such as in %s.%s: %s", title, first->result->parts[CASE_FUNCTION],
                           first->result->parts[CASE_TYPE], fault_sentence(first->fault));
}
