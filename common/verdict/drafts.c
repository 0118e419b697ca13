#include "common/verdict/drafts.h"

#include "common/model/function_faults.h"

static CaseBox box_of_case(Group group, Width width) {
    return (CaseBox){{ONLY(group.mode), ONLY(group.form), ONLY(width)}};
}

// Strict mode, the buffer form and width 1 are each the first on their axis.
static bool has_plainest(CaseBox box, size_t axis) {
    return (box.masks[axis] & 1) != 0;
}

static bool box_has(CaseBox box, size_t axis, CaseBox other) {
    return (other.masks[axis] & ~box.masks[axis]) == 0;
}

// A mask of the axes on which the other box reaches outside.
static uint32_t differing_axes(CaseBox box, CaseBox other) {
    uint32_t axes = 0;
    for (size_t axis = 0; axis < CASE_AXES; axis++) {
        axes |= box_has(box, axis, other) ? 0 : ONLY(axis);
    }
    return axes;
}

// A fault of the plain call shows in other modes and forms too, on whichever of its inputs those happen to
// have.
static bool is_part_of(const Draft *draft, CaseBox one, const Fault *fault) {
    const Region reach = fault_reach(&draft->sum);
    return box_has(draft->seen, WIDTH_AXIS, one) &&
           (box_has(draft->seen, MODE_AXIS, one) || has_plainest(draft->seen, MODE_AXIS)) &&
           (box_has(draft->seen, FORM_AXIS, one) || has_plainest(draft->seen, FORM_AXIS)) &&
           region_holds(&reach, &fault->region);
}

// Whether the trials found it to be the same fault, in a case that the draft has already.
static bool is_explained_alike(const Draft *draft, CaseBox one, const Fault *fault) {
    const Explanation *explanation = fault_explanation(fault);
    return explanation && explanation == fault_explanation(&draft->sum) &&
           fault->region.rule == draft->sum.region.rule &&
           fault->region.composition == draft->sum.region.composition &&
           differing_axes(draft->seen, one) == 0;
}

static bool belongs_to(const Draft *draft, const Draft *other) {
    const Unlisted *first = &draft->first;
    if (draft->group.function != other->group.function || draft->group.type != other->group.type ||
        first->halt != other->first.halt || first->varies != other->first.varies) {
        return false;
    }
    // Such an entry must name no other case, since it would take that one's failures out of the record.
    const bool is_same_group =
        box_has(draft->seen, MODE_AXIS, other->seen) && box_has(draft->seen, FORM_AXIS, other->seen);
    if ((first->varies || first->halt) && !is_same_group) {
        return false;
    }
    // Boxes that differ on two axes would take in cases that neither has, such as a scalar in strict mode.
    const bool is_adjacent = __builtin_popcount(differing_axes(draft->seen, other->seen)) <= 1;
    return first->halt || is_part_of(draft, other->seen, &other->sum) ||
           (is_adjacent && faults_are_alike(&draft->sum, &other->sum)) ||
           is_explained_alike(draft, other->seen, &other->sum);
}

static void absorb(Draft *draft, const Draft *other) {
    for (size_t axis = 0; axis < CASE_AXES; axis++) {
        draft->seen.masks[axis] |= other->seen.masks[axis];
    }
    g_array_append_vals(draft->members, other->members->data, other->members->len);
    Fault without_example = other->sum;
    without_example.example = NULL;
    // Widths repeat the same inputs, which makes a fault no better seen.
    const uint64_t count = MAX(draft->sum.count, other->sum.count);
    cell_absorb(&draft->sum, &without_example);
    draft->sum.count = count;
}

static void clear_draft(void *draft) {
    g_array_unref(((Draft *)draft)->members);
}

// Adds the draft to the first that it belongs to, or else to the end. Takes its members.
static void add_draft(GArray *drafts, Draft own) {
    for (uint32_t i = 0; i < drafts->len; i++) {
        Draft *draft = &g_array_index(drafts, Draft, i);
        if (belongs_to(draft, &own)) {
            absorb(draft, &own);
            clear_draft(&own);
            return;
        }
    }
    g_array_append_val(drafts, own);
}

static void add_unlisted(GArray *drafts, const Unlisted *unlisted) {
    Draft draft = {.first = *unlisted};
    Width width = V1;
    if (!case_named(unlisted->result->id, &draft.group, &width)) {
        return; // A merge may read the parts of a program with another catalog.
    }
    draft.seen = box_of_case(draft.group, width);
    draft.sum = unlisted->fault ? *unlisted->fault : (Fault){0};
    draft.members = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Unlisted)), unlisted, 1);
    add_draft(drafts, draft);
}

// Drafts that have grown may now belong together.
static void join_again(GArray *drafts) {
    size_t count = 0;
    g_autofree Draft *all = g_array_steal(drafts, &count);
    for (size_t i = 0; i < count; i++) {
        add_draft(drafts, all[i]);
    }
}

// The places on each axis at which a case was run that differs from a failing one only there.
static CaseBox places_tried(const Draft *draft, const GPtrArray *cases) {
    CaseBox tried = {{0}};
    const CaseResult *first = draft->first.result;
    FOR_EACH_CASE (result, cases) {
        Group group;
        Width width = V1;
        if (!same_function_and_type(result, first) || result->tally.inputs == 0 ||
            !case_named(result->id, &group, &width)) {
            continue;
        }
        const CaseBox one = box_of_case(group, width);
        for (size_t axis = 0; axis < CASE_AXES; axis++) {
            if ((differing_axes(draft->seen, one) & ~ONLY(axis)) == 0) {
                tried.masks[axis] |= one.masks[axis];
            }
        }
    }
    return tried;
}

// A fault that needs no option is listed for the modes that were not tried, and likewise for forms. One that
// every vector width has which was tried is listed for the other vector widths. Scalar code is seldom the
// vectors', so nothing follows for width 1.
static CaseBox cases_to_list(const Draft *draft, const GPtrArray *cases) {
    CaseBox listed = draft->seen;
    if (draft->first.varies || draft->first.halt) {
        return listed;
    }
    const CaseBox tried = places_tried(draft, cases);
    for (size_t axis = MODE_AXIS; axis <= FORM_AXIS; axis++) {
        if (has_plainest(listed, axis)) {
            listed.masks[axis] |= ~tried.masks[axis];
        }
    }
    const uint32_t vectors = ALL_WIDTHS & ~ONLY(V1);
    const uint32_t failed = listed.masks[WIDTH_AXIS] & vectors;
    if (failed && failed == (tried.masks[WIDTH_AXIS] & vectors)) {
        listed.masks[WIDTH_AXIS] |= vectors;
    }
    return listed;
}

GArray *drafts_of(const RunResults *results, const GArray *unlisted) {
    GArray *drafts = g_array_new(FALSE, FALSE, sizeof(Draft));
    g_array_set_clear_func(drafts, clear_draft);
    for (uint32_t i = 0; i < unlisted->len; i++) {
        add_unlisted(drafts, &g_array_index(unlisted, Unlisted, i));
    }
    join_again(drafts);
    for (uint32_t i = 0; i < drafts->len; i++) {
        Draft *draft = &g_array_index(drafts, Draft, i);
        draft->listed = cases_to_list(draft, results->cases);
    }
    return drafts;
}

char *case_box_text(Group group, CaseBox box) {
    Texts *names[CASE_AXES] = {0};
    bool is_whole[CASE_AXES] = {true, true, true};
    for (Group each = {group.function, group.type, .form = UINT32_MAX};
         group_next(&each) && each.function == group.function && each.type == group.type;) {
        FOR_EACH_WIDTH (width, group_widths(each)) {
            const CaseBox one = box_of_case(each, width);
            const char *const own[CASE_AXES] = {mode_name(each.mode), form_name(each), width_name(width)};
            for (size_t axis = 0; axis < CASE_AXES; axis++) {
                if (box_has(box, axis, one)) {
                    texts_add_once(&names[axis], "%s", own[axis]);
                } else {
                    is_whole[axis] = false;
                }
            }
        }
    }
    GString *text = g_string_new(NULL);
    for (size_t axis = 0; axis < CASE_AXES; axis++) {
        g_autofree char *joined = texts_joined(names[axis], "|");
        if (!is_whole[axis]) {
            g_string_append_printf(text, ".%s", joined);
        }
        g_clear_pointer(&names[axis], g_ptr_array_unref);
    }
    return g_string_free(text, FALSE);
}
