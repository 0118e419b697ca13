#include "common/engines/elementwise/permitted.h"

#include "common/check/findings.h"

typedef struct {
    const Subject *subject;
    Arguments in;
    Truths truths;
    uint64_t results[MAX_OUTPUTS];
    size_t output;
    uint64_t refused;
    GArray *spans;
} SpanSearch;

static bool is_permitted(SpanSearch *search, uint64_t bits) {
    search->results[search->output] = bits;
    return bits != search->refused &&
           judge(search->subject, search->in, &search->truths, search->results).outcome != JUDGED_FAIL;
}

// The last permitted pattern on the way from a permitted one to the limit. Steps double and then halve.
static uint64_t edge_toward(SpanSearch *search, uint64_t edge, uint64_t limit) {
    bool growing = true;
    uint64_t step = 1;
    while (step > 0) {
        const uint64_t next = limit > edge ? edge + step : edge - step;
        if (step <= MAX(edge, limit) - MIN(edge, limit) && is_permitted(search, next)) {
            edge = next;
        } else {
            growing = false;
        }
        step = growing ? step * 2 : step / 2;
    }
    return edge;
}

// Zeros, infinities and NaNs may be permitted apart from their neighbours, so no search crosses into them.
static Span class_of(Format format, uint64_t bits) {
    if (!is_real(format)) {
        return (Span){0, all_bits(format)};
    }
    const uint64_t firsts[] = {0, 1, infinity_bits(format), infinity_bits(format) + 1, sign_bit(format)};
    size_t place = 0;
    while (magnitude_bits(format, bits) >= firsts[place + 1] && place + 2 < G_N_ELEMENTS(firsts)) {
        place++;
    }
    return (Span){(bits & sign_bit(format)) | firsts[place],
                  (bits & sign_bit(format)) | (firsts[place + 1] - 1)};
}

static void add_span_around(SpanSearch *search, uint64_t bits) {
    const Format format = search->subject->output_formats[search->output];
    bits &= all_bits(format);
    Span limits = class_of(format, bits);
    if (limits.least <= search->refused && search->refused <= limits.most) {
        *(search->refused < bits ? &limits.least : &limits.most) = search->refused;
    }
    for (uint32_t i = 0; i < search->spans->len; i++) {
        const Span known = g_array_index(search->spans, Span, i);
        if (known.least <= bits && bits <= known.most) {
            return;
        }
    }
    if (is_permitted(search, bits)) {
        const Span span = {edge_toward(search, bits, limits.least), edge_toward(search, bits, limits.most)};
        g_array_append_val(search->spans, span);
    }
}

// What a definition gives with each choice of its subnormal arguments taken as zeros. The judge sorts out
// signs.
static void add_flushed_spans(SpanSearch *search, const Definition *definition, uint64_t sign) {
    if (!definition) {
        return;
    }
    Subject own = *search->subject, *subject = &own;
    subject->outputs[search->output] = definition;
    for (uint32_t chosen = 0; chosen < ONLY(2 * subject->arity); chosen++) {
        Arguments in = search->in;
        for (size_t k = 0; k < subject->arity; k++) {
            const Format format = subject->argument_formats[k];
            if (is_real(format) && is_subnormal_bits(format, in.bits[k]) && (chosen & ONLY(2 * k))) {
                in.bits[k] = chosen & ONLY(2 * k + 1) ? sign_bit(format) : 0;
            }
        }
        const Truths truths = subject_truths(subject, BY_REFERENCE, in);
        add_span_around(search, judge_wanted(subject, &truths, search->output) ^ sign);
    }
}

static int by_least(const void *a, const void *b) {
    return (((const Span *)a)->least > ((const Span *)b)->least) -
           (((const Span *)a)->least < ((const Span *)b)->least);
}

static void join_neighbours(GArray *spans) {
    g_array_sort(spans, by_least);
    for (uint32_t i = 1; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        if (span->least <= span[-1].most || span->least - 1 == span[-1].most) {
            span[-1].most = MAX(span[-1].most, span->most);
            g_array_remove_index(spans, i--);
        }
    }
}

// Only the low bits of remquo's quotient are prescribed. The check ignores each high bit, from the top, that
// may be flipped, unless that would let the refused result pass.
static void find_ignored_bits(SpanSearch *search, uint64_t got, Check *check) {
    const uint64_t want = check->want.bits;
    for (int32_t bit = search->subject->output_formats[search->output].bits - 2; bit > 0; bit--) {
        const uint64_t wider = check->ignored_bits | UINT64_C(1) << bit;
        if (((got ^ want) & ~wider) == 0 || !is_permitted(search, want ^ UINT64_C(1) << bit)) {
            return;
        }
        check->ignored_bits = wider;
    }
}

void find_permitted(const Subject *subject, Arguments in, const uint64_t results[MAX_OUTPUTS], size_t output,
                    uint64_t got, Check *check) {
    const Format format = subject->output_formats[output];
    SpanSearch search = {subject, in,  subject_truths(subject, BY_REFERENCE, in), {results[0], results[1]},
                         output,  got, g_array_set_size(check->permitted, 0)};
    const uint64_t want = check->want.bits;
    const uint64_t infinity = is_real(format) ? infinity_bits(format) : sign_bit(format) - 1;
    const uint64_t nan = is_real(format) ? quiet_nan_bits(format) : 1;
    const uint64_t normal = is_real(format) ? smallest_normal_bits(format) : 1;
    // Every stretch of results that the spec permits holds one of these, with one sign or the other.
    const uint64_t starts[] = {want, 0,       1,       normal,     infinity - 1, infinity,
                               nan,  got - 1, got + 1, in.bits[0], in.bits[1],   in.bits[2]};
    const uint64_t signs[] = {0, sign_bit(format)};
    for (size_t side = 0; side < G_N_ELEMENTS(signs); side++) {
        for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
            add_span_around(&search, starts[i] ^ signs[side]);
        }
        add_flushed_spans(&search, subject->outputs[output], signs[side]);
        add_flushed_spans(&search, subject->outputs[output]->also_tolerated, signs[side]);
    }
    join_neighbours(search.spans);
    if (!is_real(format)) {
        find_ignored_bits(&search, got, check);
    }
}

void check_outputs(Reproducer *reproducer, const Subject *subject, const Finding *finding,
                   const Check places[MAX_OUTPUTS], Width width, bool negates_true) {
    const Arguments in = in_its_call(subject, finding_arguments(finding), finding->lane);
    const Truths truths = subject_truths(subject, BY_REFERENCE, in);
    uint64_t want[MAX_OUTPUTS] = {0};
    for (size_t k = 0; k < MIN(subject->output_count, MAX_OUTPUTS); k++) {
        want[k] = judge_wanted(subject, &truths, k);
    }
    for (size_t k = 0; k < MIN(subject->output_count, MAX_OUTPUTS); k++) {
        uint64_t got = with_true_negated(subject, k, width, finding->got[k].bits);
        if (finding->rule == RULE_UNWRITTEN && got == want[k] && (uint8_t)got == reproducer->poison) {
            reproducer->poison = SECOND_POISON;
            got = poison_of(subject->output_formats[k], SECOND_POISON);
        }
        uint64_t results[MAX_OUTPUTS] = {want[0], want[1]};
        results[k] = got;
        const bool poisoned = finding->rule == RULE_UNWRITTEN && (uint8_t)got == reproducer->poison;
        // Two results that are each permitted may still not belong to one choice of flushed arguments.
        const bool last_chance = k + 1 == subject->output_count && reproducer->checks->len == 0;
        if (poisoned || last_chance || judge(subject, in, &truths, results).outcome == JUDGED_FAIL) {
            const uint64_t stored = negates_true ? want[k] : finding->want[k].bits;
            Check *check = reproducer_add_check(reproducer, places[k].buffer, places[k].offset,
                                                (Value){subject->output_types[k], stored});
            check->count = places[k].count;
            check->stride = places[k].stride;
            if (subject->outputs[k]->result != ROLE_BOOLEAN || negates_true || width == V1) {
                find_permitted(subject, in, want, k, got, check);
            }
        }
    }
}
