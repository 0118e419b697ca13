#include "common/engines/elementwise/literals.h"

#include "common/engines/elementwise/narrow.h"
#include "common/text/value_text.h"
#include "reference/output.h"

enum { SPECIAL_EXPONENTS = 40, SPECIAL_INTEGERS = 12, CONSTANT_CALLS = 6 * BLOCK_ROWS };

// Of three arguments, any two take so many values each. So many of those calls are on the first page, and on
// the second.
enum { PAIRED_VALUES = 4, FIRST_PAIRS = 9, SECOND_PAIRS = 6 };

// The values that compilers single out.
static const char usual_reals[] = "2 0.5 1 -1 0 -0.5 -0 inf nan -inf 3 -2 10 0.25 -3 4";

static ValueList literal_values(const Function *function, const Variant *variant, size_t position) {
    const Subject *subject = &variant->subject;
    const Format format = subject->argument_formats[position];
    const char *text = function->literals[position];
    if (function->add_specials && position == 0) {
        ValueList list = {0};
        function->add_specials(subject, &list);
        return list;
    }
    if (!text && !is_real(format)) {
        const bool is_count = (variant->count_positions & ONLY(position)) != 0;
        ValueList list = special_values(subject, position, is_count);
        const int32_t of_integers = is_count ? subject->format.bits + 8 : SPECIAL_INTEGERS;
        const int32_t most = is_real(subject->format) ? SPECIAL_EXPONENTS : of_integers;
        list.count = MIN(list.count, (uint64_t)most);
        return list;
    }
    ValueList list = {0};
    g_auto(GStrv) words = g_strsplit(text ? text : usual_reals, " ", -1);
    for (char **word = words; *word; word++) {
        uint64_t bits = 0;
        if (!value_parse(*word, subject->argument_types[position], &bits)) {
            value_list_add(&list, format, bits);
        }
    }
    return list;
}

// What the calls of one function are made from.
typedef struct {
    Subject subject;
    ValueList lists[MAX_ARGUMENTS];
} Literals;

static bool is_defined(const Subject *subject, Arguments in) {
    const Truths truths = subject_truths(subject, BY_SCREEN, in);
    return judge_input(subject, judge_bound(subject, in), &truths) == JUDGED_PASS;
}

// The call has one argument at most that is no literal.
static bool is_ever_defined(const Literals *literals, Literal call) {
    const Subject *subject = &literals->subject;
    const size_t loaded = (size_t)__builtin_ctz(~call.positions);
    if (loaded >= subject->arity) {
        return is_defined(subject, call.values);
    }
    for (uint64_t i = 0; i < literals->lists[loaded].count; i++) {
        call.values.bits[loaded] = literals->lists[loaded].bits[i];
        if (is_defined(subject, call.values)) {
            return true;
        }
    }
    return false;
}

// A compiler that sees an undefined call may drop the store, or the whole kernel. So it may for a value
// outside the domain, or an infinity where the build options promise none.
static void add_call(const Literals *literals, Literal call, GArray *calls) {
    const Subject *subject = &literals->subject;
    if (is_outside(subject->domain, subject->argument_formats[0], call.values.bits[0]) ||
        (subject->rules.finite_only && has_real_argument(subject, call.values, INF_OR_NAN))) {
        return;
    }
    const int count = __builtin_popcount(call.positions);
    if ((count == 1 && subject->arity > 1) || is_ever_defined(literals, call)) {
        g_array_append_val(calls, call);
    }
}

// Most rewrites look at the last argument, so it has two turns for each one of the others.
static GArray *calls_with_one(const Literals *literals) {
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Literal));
    const size_t arity = literals->subject.arity;
    for (uint64_t turn = 0; turn < (uint64_t)2 * MAX_LISTED_VALUES; turn++) {
        for (size_t k = arity; k-- > 0;) {
            const bool last = k == arity - 1;
            const uint64_t place = last ? turn : turn / 2;
            if ((last || turn % 2) && place < literals->lists[k].count) {
                Literal call = {.positions = ONLY(k)};
                call.values.bits[k] = literals->lists[k].bits[place];
                add_call(literals, call, calls);
            }
        }
    }
    return calls;
}

// With these places in their lists, for each two of three arguments. Equal values tell little.
static void add_pairs(const Literals *literals, uint64_t first_place, uint64_t second_place, GArray *calls) {
    static const size_t pairs[][2] = {{1, 2}, {0, 1}, {0, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const size_t first = pairs[i][0], second = pairs[i][1];
        if (first_place >= literals->lists[first].count || second_place >= literals->lists[second].count) {
            continue;
        }
        Literal call = {.positions = ONLY(first) | ONLY(second)};
        call.values.bits[first] = literals->lists[first].bits[first_place];
        call.values.bits[second] = literals->lists[second].bits[second_place];
        if (call.values.bits[first] != call.values.bits[second]) {
            add_call(literals, call, calls);
        }
    }
}

// The most telling values meet first.
static GArray *calls_with_two_of_three(const Literals *literals) {
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Literal));
    if (literals->subject.arity == 3) {
        for (uint64_t later = 0; later < PAIRED_VALUES; later++) {
            for (uint64_t earlier = 0; earlier < later; earlier++) {
                add_pairs(literals, earlier, later, calls);
                add_pairs(literals, later, earlier, calls);
            }
            add_pairs(literals, later, later, calls);
        }
    }
    return calls;
}

// Of several arguments. The first call has a different place in each list, and so different values.
static GArray *calls_with_all(const Literals *literals) {
    enum { FIRST_TURN = 10 };
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Literal));
    const size_t arity = literals->subject.arity;
    if (arity == 1) {
        return calls;
    }
    for (uint64_t i = 0; i < CONSTANT_CALLS; i++) {
        const uint64_t turn = (i + FIRST_TURN) % CONSTANT_CALLS;
        const uint64_t places[MAX_ARGUMENTS] = {turn % 8, turn / 8, turn % 11};
        Literal call = {.positions = ONLY(arity) - 1};
        for (size_t k = 0; k < MIN(arity, MAX_ARGUMENTS); k++) {
            call.values.bits[k] = literals->lists[k].bits[places[k] % MAX(literals->lists[k].count, 1)];
        }
        add_call(literals, call, calls);
    }
    return calls;
}

// Moves calls from the start of `from` until there are `count` in `to`, or none are left.
static void fill_up(GArray *to, GArray *from, uint32_t count) {
    const uint32_t moved = MIN(count - to->len, from->len);
    g_array_append_vals(to, from->data, moved);
    g_array_remove_range(from, 0, moved);
}

// Every literal call, in order. The first page has every choice of positions. Returns how many calls come
// before the run of those that are all literals.
static uint32_t list_literals(const Function *function, const Variant *variant, GArray *calls) {
    Literals literals = {variant->subject};
    literals.subject.rules.finite_only |= !variant->subject.rules.edge_cases_bind;
    for (size_t k = 0; k < variant->subject.arity; k++) {
        literals.lists[k] = literal_values(function, variant, k);
    }
    g_autoptr(GArray) with_one = calls_with_one(&literals);
    g_autoptr(GArray) with_two = calls_with_two_of_three(&literals);
    g_autoptr(GArray) with_all = calls_with_all(&literals);
    fill_up(calls, with_two, FIRST_PAIRS);
    fill_up(calls, with_one, BLOCK_ROWS - 1);
    fill_up(calls, with_all, calls->len + 1);
    fill_up(calls, with_one, 2 * BLOCK_ROWS - SECOND_PAIRS);
    fill_up(calls, with_two, UINT32_MAX);
    fill_up(calls, with_one, UINT32_MAX);
    const uint32_t mixed = calls->len;
    fill_up(calls, with_all, UINT32_MAX);
    return mixed;
}

PageCounts literal_page_counts(const Function *function, const Variant *variant) {
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Literal));
    const uint32_t mixed = list_literals(function, variant, calls);
    return (PageCounts){(mixed + variant->per_item - 1) / variant->per_item,
                        (calls->len + variant->per_item - 1) / variant->per_item};
}

void literal_page(const Job *job, const Variant *variant, Literal page[BLOCK_ROWS]) {
    if (job->group.form == FORM_NARROW) {
        narrow_page(job, variant, page);
        return;
    }
    if (job->segment.program == PROGRAM_LISTED_LITERAL) {
        const uint32_t choices = ONLY(variant->subject.arity) - 1;
        for (uint32_t row = 0; row < BLOCK_ROWS; row++) {
            page[row] = (Literal){1 + row % choices, job->listed[0]};
        }
        return;
    }
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Literal));
    list_literals(catalog_function(job->group.function), variant, calls);
    const bool is_short = job->segment.program >= PROGRAM_FIRST_SHORT_PAGE;
    const uint32_t first =
        (job->segment.program - (is_short ? PROGRAM_FIRST_SHORT_PAGE : PROGRAM_FIRST_PAGE)) *
        variant->per_item;
    for (uint32_t row = 0; row < BLOCK_ROWS; row++) {
        page[row] = g_array_index(calls, Literal, (first + row % variant->per_item) % calls->len);
    }
}
