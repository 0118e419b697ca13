#include "common/verdict/new_entries.h"

#include "common/support/text.h"
#include "common/text/fault_text.h"
#include "common/text/region_text.h"
#include "common/text/witness_text.h"
#include "common/verdict/entry_text.h"

enum { LONGEST_LIST = 100 }; // In characters, of functions or patterns on one line.

// A draft in the words of a file.
typedef struct {
    const Draft *draft;
    const char *cases; // What follows the function and type.
    const char *rule;  // With its ceiling; or the name of its halt.
    const char *where; // "" for everywhere.
    uint32_t entry;    // The place of its entry's first draft.
} Worded;

static bool has_measure(const Fault *fault) {
    return fault->example->exact[0] && fault->region.rule != RULE_UNWRITTEN;
}

static const char *rule_text(const Fault *fault) {
    const char *name = rule_terms[fault->region.rule].name;
    // Which rule an expression breaks depends on the input that it was shrunk at.
    if (fault->region.expression) {
        return fault->region.rule == RULE_NO_RESULT ? name : ANY_RULE;
    }
    const int precision = type_format(fault->example->got[0].type).precision;
    const double ceiling =
        has_measure(fault) ? error_ceiling(fault->error, fault->count, precision) : DOUBLE_INFINITY;
    return isfinite(ceiling) ? kept_format("%s up to %.12g", name, ceiling) : name;
}

static Worded worded(const Draft *draft, uint32_t place) {
    g_autofree char *cases = case_box_text(draft->group, draft->listed);
    if (draft->first.halt) {
        return (Worded){draft, kept_text(cases), halt_names[draft->first.halt], "", place};
    }
    const Region reach = fault_reach(&draft->sum);
    g_autofree char *where = region_conditions(&reach);
    return (Worded){draft, kept_text(cases), rule_text(&draft->sum), kept_text(where), place};
}

// What it takes to show the fault on one axis: 0 if the plainest case does.
static uint32_t needed(const Draft *draft, size_t axis) {
    const uint32_t mask = draft->seen.masks[axis];
    if (mask & 1) {
        return 0;
    }
    return axis == WIDTH_AXIS ? 1 : mask & (0 - mask);
}

static bool have_same_needs(const Draft *one, const Draft *other) {
    for (size_t axis = 0; axis < CASE_AXES; axis++) {
        if (needed(one, axis) != needed(other, axis)) {
            return false;
        }
    }
    return true;
}

static const Explanation *explanation_of(const Draft *draft) {
    const Explanation *explanation = fault_explanation(draft->first.fault);
    return explanation && *explanation->sentence ? explanation : NULL;
}

// For two drafts of one function and type.
static bool are_one_fault(const Draft *one, const Draft *other) {
    if (explanation_of(one) && explanation_of(one) == explanation_of(other)) {
        return true;
    }
    const bool need_same_option = needed(one, MODE_AXIS) == needed(other, MODE_AXIS);
    if (need_same_option && needed(one, MODE_AXIS)) {
        return true;
    }
    if (needed(one, WIDTH_AXIS) != needed(other, WIDTH_AXIS)) {
        return false;
    }
    // A wrong result shows in the expressions that hold it, and breaks another rule under relaxed math.
    const Region own = fault_reach(&one->sum);
    Region reach = fault_reach(&other->sum);
    if (reach.composition != own.composition) {
        return need_same_option;
    }
    const bool is_relaxed = other->seen.masks[MODE_AXIS] == ONLY(MODE_RELAXED);
    reach.rule = own.rule;
    return regions_meet(&own, &reach) && (is_relaxed || have_same_needs(one, other));
}

static bool needs_something(const Draft *draft) {
    return needed(draft, MODE_AXIS) || needed(draft, FORM_AXIS) || needed(draft, WIDTH_AXIS);
}

// The same words are weak evidence if they only name one special value.
static bool are_described_alike(const Worded *one, const Worded *other) {
    const Explanation *a = explanation_of(one->draft), *b = explanation_of(other->draft);
    const bool has_same_words =
        a && b ? g_str_equal(a->sentence, b->sentence) : g_str_equal(one->where, other->where);
    const Extent sizes = one->draft->sum.region.extents[0];
    return has_same_words && (needs_something(one->draft) || sizes.least < sizes.most);
}

static bool have_one_cause(const Worded *one, const Worded *other) {
    const Draft *a = one->draft, *b = other->draft;
    if (a->first.halt != b->first.halt || a->first.varies != b->first.varies) {
        return false;
    }
    if (a->sum.region.expression || b->sum.region.expression) {
        return a->sum.region.expression == b->sum.region.expression;
    }
    const bool is_same_function = a->group.function == b->group.function;
    if (a->first.halt) {
        return is_same_function || g_str_equal(one->cases, other->cases);
    }
    if (is_same_function && a->group.type == b->group.type) {
        return are_one_fault(a, b);
    }
    return have_same_needs(a, b) && a->sum.region.rule == b->sum.region.rule &&
           (is_same_function || are_described_alike(one, other));
}

static bool has_name(const GPtrArray *sections, const char *name) {
    for (uint32_t i = 0; i < sections->len; i++) {
        if (g_str_equal(((const Section *)sections->pdata[i])->name, name)) {
            return true;
        }
    }
    return false;
}

char *unused_name(const GPtrArray *sections, const char *wanted) {
    char *name = g_strdup(wanted);
    for (uint32_t number = 2; has_name(sections, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", wanted, number);
    }
    return name;
}

static Section *add_section(GPtrArray *sections, const char *wanted_name, const char *sentence) {
    g_autofree char *name = unused_name(sections, wanted_name);
    g_autofree char *says = printable_text(sentence, false);
    g_autofree char *text = g_strdup_printf("[%s]\nlink=\nsays=%s\n", name, says);
    return sections_add(sections, "", text, name, name);
}

// As in "atan2-ftz-ulp-budget".
static const char *name_for(const Draft *draft) {
    const CaseResult *result = draft->first.result;
    g_autoptr(GString) name = g_string_new(result->parts[CASE_FUNCTION]);
    if (needed(draft, MODE_AXIS)) {
        g_string_append_printf(name, "-%s", result->parts[CASE_MODE]);
    }
    if (needed(draft, FORM_AXIS)) {
        g_string_append_printf(name, "-%s", result->parts[CASE_FORM]);
    }
    if (needed(draft, WIDTH_AXIS)) {
        g_string_append(name, "-vectors");
    }
    const Fault *fault = draft->first.fault;
    return kept_format("%s-%s", name->str,
                       fault ? rule_terms[fault->region.rule].name : halt_names[draft->first.halt]);
}

static const char *sentence_for(const Draft *draft) {
    const Unlisted *first = &draft->first;
    if (explanation_of(draft)) {
        return explanation_of(draft)->sentence;
    }
    if (first->fault && first->fault->region.expression) {
        return fault_sentence(first->fault);
    }
    if (first->fault) {
        return rule_terms[first->fault->region.rule].meaning;
    }
    return first->halt == first->result->halt ? first->result->reason : halt_names[first->halt];
}

static bool is_same_scope(const Worded *one, const Worded *other) {
    return one->entry == other->entry && g_str_equal(one->rule, other->rule) &&
           g_str_equal(one->where, other->where);
}

// The types in which the draft's function has the same cases in the same scope, as in "float|double". Free
// them.
static char *types_like(const Worded *all, uint32_t count, const Worded *own) {
    g_autoptr(GPtrArray) types = NULL;
    for (const Worded *other = all; other < all + count; other++) {
        if (is_same_scope(own, other) && own->draft->group.function == other->draft->group.function &&
            g_str_equal(own->cases, other->cases)) {
            texts_add_once(&types, "%s", type_name(other->draft->group.type));
        }
    }
    return texts_joined(types, "|");
}

// Joins the texts, and starts anew wherever the result would pass that many characters. Free the list.
static Texts *joined_up_to(const Texts *texts, const char *separator, size_t most) {
    Texts *joined = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_TEXT (next, texts) {
        if (text->len > 0 && text->len + strlen(next) >= most) {
            texts_add(&joined, "%s", text->str);
            g_string_truncate(text, 0);
        }
        g_string_append_printf(text, "%s%s", text->len > 0 ? separator : "", next);
    }
    texts_add(&joined, "%s", text->str);
    return joined;
}

// The patterns of all the drafts with this one's scope, in as many lines as a reader needs. Functions with
// the same cases share a pattern. Free the list.
static Texts *patterns_like(const Worded *all, uint32_t count, const Worded *own) {
    g_autoptr(GPtrArray) endings = NULL;
    g_autoptr(GPtrArray) pairs = NULL;
    for (const Worded *other = all; other < all + count; other++) {
        if (is_same_scope(own, other)) {
            g_autofree char *types = types_like(all, count, other);
            // A part of an expression of any type may shrink to the same one.
            const char *ending = other->draft->sum.region.expression
                                     ? other->cases
                                     : kept_format(".%s%s", types, other->cases);
            texts_add_once(&endings, "%s", ending);
            pairs_add(&pairs, ending, catalog_function(other->draft->group.function)->name);
        }
    }
    g_autoptr(GPtrArray) patterns = NULL;
    FOR_EACH_TEXT (ending, endings) {
        g_autoptr(GPtrArray) functions = NULL;
        for (uint32_t i = 0; i < texts_count(pairs); i += 2) {
            if (g_str_equal(texts_at(pairs, i), ending)) {
                texts_add_once(&functions, "%s", texts_at(pairs, i + 1));
            }
        }
        g_autoptr(GPtrArray) lists = joined_up_to(functions, "|", LONGEST_LIST);
        FOR_EACH_TEXT (list, lists) {
            texts_add(&patterns, "%s%s", list, ending);
        }
    }
    return joined_up_to(patterns, " ", LONGEST_LIST);
}

static bool is_first_of_its_scope(const Worded *all, const Worded *own) {
    const Worded *first = all;
    while (!is_same_scope(first, own)) {
        first++;
    }
    return first == own;
}

static void add_also(Section *section, uint32_t *count, const char *value) {
    section_set(section, kept_format("also.%u", ++*count), value);
}

static void set_scopes(Section *section, const Worded *all, uint32_t count, const Worded *first) {
    g_autoptr(GPtrArray) cases = patterns_like(all, count, first);
    section_set(section, "cases", texts_at(cases, 0));
    section_set(section, first->draft->first.halt ? "ends" : "rule", first->rule);
    if (*first->where) {
        section_set(section, "where", first->where);
    }
    uint32_t further = 0;
    for (uint32_t i = 1; i < texts_count(cases); i++) {
        add_also(section, &further, texts_at(cases, i));
    }
    for (const Worded *other = first + 1; other < all + count; other++) {
        if (other->entry != first->entry || !is_first_of_its_scope(all, other)) {
            continue;
        }
        g_autoptr(GPtrArray) lines = patterns_like(all, count, other);
        FOR_EACH_TEXT (patterns, lines) {
            g_autofree char *value =
                g_strjoin(", ", patterns, other->rule, *other->where ? other->where : NULL, NULL);
            add_also(section, &further, value);
        }
    }
}

// Every run makes this call again, so it must be one that the case's own kernel has been seen to get wrong.
static void set_call(Section *section, const Draft *draft) {
    for (uint32_t i = 0; i < draft->members->len; i++) {
        const Unlisted *member = &g_array_index(draft->members, Unlisted, i);
        const Finding *example = member->fault ? member->fault->example : NULL;
        if (!example || !example->witness_is_tried || example->witness.lane_count == 0) {
            continue;
        }
        Finding shown = *example;
        if (example->shrunk_witness) {
            g_free(witness_read_into(example->shrunk_witness, &shown));
        }
        g_autofree char *call = call_text_of(&shown);
        section_set(section, "at", call);
        section_set(section, "in", member->result->id);
        return;
    }
}

static bool is_on_recorded_inputs(const Draft *draft) {
    return draft->first.halt ? draft->first.result->recorded.present : draft->sum.recorded_count > 0;
}

void add_entries_for_drafts(GPtrArray *sections, const GArray *drafts) {
    g_autofree Worded *all = g_new(Worded, drafts->len);
    for (uint32_t i = 0; i < drafts->len; i++) {
        all[i] = worded(&g_array_index(drafts, Draft, i), i);
        for (uint32_t k = 0; k < i; k++) {
            if (have_one_cause(&all[k], &all[i])) {
                all[i].entry = all[k].entry;
                break;
            }
        }
    }
    for (uint32_t i = 0; i < drafts->len; i++) {
        const Draft *draft = all[i].draft;
        if (all[i].entry != i) {
            continue;
        }
        Section *section = add_section(sections, name_for(draft), sentence_for(draft));
        set_scopes(section, all, drafts->len, &all[i]);
        if (draft->sum.region.expression) {
            section_set(section, "expression", draft->first.fault->example->expression);
        } else {
            set_call(section, draft);
        }
        if (draft->first.varies) {
            section_set(section, "varies", "true");
        }
        section_set(
            section, "found",
            found_names[is_on_recorded_inputs(draft) ? FOUND_ON_RECORDED_INPUTS : FOUND_ON_OTHER_INPUTS]);
    }
}

void add_entry_for_event(GPtrArray *sections, const Event *event) {
    const char *first = texts_at(event->cases, 0);
    const char *kind = event_kind_names[event->kind];
    Section *section = add_section(
        sections, kept_format("%.*s-together-%s", (int)strcspn(first, "."), first, kind), event->text);
    g_autoptr(GPtrArray) lines = joined_up_to(event->cases, " ", LONGEST_LIST);
    section_set(section, "cases", texts_at(lines, 0));
    section_set(section, "together", kind);
    uint32_t further = 0;
    for (uint32_t i = 1; i < texts_count(lines); i++) {
        add_also(section, &further, texts_at(lines, i));
    }
}
