#include "common/engines/elementwise/literals.h"

#include "common/engines/elementwise/narrow.h"
#include "common/text/value_text.h"
#include "reference/judge.h"

enum { SPECIAL_EXPONENTS = 40, SPECIAL_INTEGERS = 12, CONSTANT_CALLS = 6 * BLOCK_ROWS };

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
        const int32_t most = is_real(subject->format) ? SPECIAL_EXPONENTS
                             : is_count               ? subject->format.bits + 8
                                                      : SPECIAL_INTEGERS;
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

// Where the build options promise finite values, or a function's range or domain is the implementation's to
// define, a compiler that sees any other value may drop the store, or the whole kernel.
static void add_call(Subject subject, Literal call, GArray *calls) {
    subject.rules.finite_only |= !subject.rules.edge_cases_bind;
    bool kept = !is_outside(subject.domain, subject.argument_formats[0], call.values.bits[0]);
    for (size_t k = 0; subject.rules.finite_only && k < subject.arity && k < MAX_ARGUMENTS; k++) {
        const Format format = subject.argument_formats[k];
        kept = kept && (!is_real(format) || isfinite(decode_real(format, call.values.bits[k])));
    }
    // So it may where it sees that an integer call is undefined.
    if (kept && (subject.rules.finite_only || !is_real(subject.format)) &&
        call.positions == ONLY(subject.arity) - 1) {
        const Truths truths = subject_truths(&subject, BY_SCREEN, call.values);
        kept = judge_input(&subject, judge_bound(&subject, call.values), &truths) == JUDGED_PASS;
    }
    g_array_append_vals(calls, &call, kept);
}

// Every literal call, in order. Returns how many of them come before those that are all literals.
static uint32_t list_literals(const Function *function, const Variant *variant, GArray *calls) {
    const size_t arity = variant->subject.arity;
    ValueList lists[MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < arity; k++) {
        lists[k] = literal_values(function, variant, k);
    }
    // Most rewrites look at the last argument, so it has two turns for each one of the others.
    for (uint64_t turn = 0; turn < (uint64_t)2 * MAX_LISTED_VALUES; turn++) {
        for (size_t k = arity; k-- > 0;) {
            const bool last = k == arity - 1;
            const uint64_t place = last ? turn : turn / 2;
            if ((last || turn % 2) && place < lists[k].count) {
                Literal call = {.positions = ONLY(k)};
                call.values.bits[k] = lists[k].bits[place];
                add_call(variant->subject, call, calls);
            }
        }
    }
    const uint32_t mixed = calls->len;
    for (uint64_t turn = 0; arity > 1 && turn < CONSTANT_CALLS; turn++) {
        const uint64_t places[MAX_ARGUMENTS] = {turn % 8, turn / 8, turn % 11};
        Literal call = {.positions = ONLY(arity) - 1};
        for (size_t k = 0; k < arity && k < MAX_ARGUMENTS; k++) {
            call.values.bits[k] = lists[k].bits[places[k] % MAX(lists[k].count, 1)];
        }
        add_call(variant->subject, call, calls);
    }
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
