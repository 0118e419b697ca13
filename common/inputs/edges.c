#include "common/inputs/edges.h"

#include <glib.h>

#include "common/inputs/stream.h"

enum {
    // A function of one argument is scanned once a binade, and finely where it has its zeros and poles.
    FINE_FROM = -6,
    FINE_TO = 9,
    FINE_STEPS = 128,
    // A function of several is scanned coarsely, along many lines.
    LINES = 64,
    LINE_STEPS = 16,
    // A periodic function has no last edge, so a line keeps the first few of each sort.
    MOST_OF_A_SORT = 6
};

#define OVER_ANY_SCREENS_ERROR 0x1p-30

typedef enum {
    ZERO,
    LEAST_SUBNORMAL,
    SUBNORMAL,
    UNDER_ONE,
    ONE,
    OVER_ONE,
    TOP_BINADE,
    INFINITE,
    NOT_A_NUMBER
} Size;

// A kind of result is its size and these.
enum { NEGATIVE = 16, AS_AN_ARGUMENT = 32, AS_AT_AN_END = 64, KINDS = 128 };

// The inputs that differ only in the magnitude of one argument, whose pattern is a place on the line.
typedef struct {
    const Subject *subject;
    size_t output;
    Edge base;
    uint64_t ends[2]; // The results at the least and the largest finite magnitude.
    uint8_t changes[KINDS][KINDS], turns;
    GArray *edges;
} ScannedLine;

static Format line_format(const ScannedLine *line) {
    return line->subject->argument_formats[line->base.position];
}

static Edge edge_at(const ScannedLine *line, uint64_t place) {
    Edge edge = line->base;
    edge.in.bits[edge.position] = (edge.in.bits[edge.position] & sign_bit(line_format(line))) | place;
    return edge;
}

static Truth truth_at(const ScannedLine *line, Source source, uint64_t place) {
    const Arguments in = edge_at(line, place).in;
    const Truth truth = subject_truths(line->subject, source, in).outputs[line->output];
    const bool unknown = is_nan(truth.low) && isfinite(truth.high);
    return unknown ? subject_truths(line->subject, BY_REFERENCE, in).outputs[line->output] : truth;
}

static uint64_t result_at(const ScannedLine *line, Source source, uint64_t place) {
    const Format format = line->subject->output_formats[line->output];
    const Truth truth = truth_at(line, source, place);
    const Target target = target_of(format, truth);
    // The low part decides a tie of the high one.
    const double past = (magnitude(target.high) - target.whole) * 2;
    const bool moves = magnitude(past) == 1 && past * target.low * with_sign_of(1, target.high) > 0;
    return moves && magnitude_bits(format, target.nearest) < infinity_bits(format) + (past < 0)
               ? target.nearest + (uint64_t)(int64_t)past
               : target.nearest;
}

static Size size_of(Format format, uint64_t size) {
    const uint64_t top = infinity_bits(format) - smallest_normal_bits(format);
    const uint64_t starts[] = {1,
                               2,
                               smallest_normal_bits(format),
                               one_bits(format),
                               one_bits(format) + 1,
                               top,
                               infinity_bits(format),
                               infinity_bits(format) + 1};
    Size found = ZERO;
    while (found < NOT_A_NUMBER && size >= starts[found]) {
        found++;
    }
    return found;
}

static uint32_t kind_at(const ScannedLine *line, Source source, uint64_t place) {
    const Subject *subject = line->subject;
    const Format format = subject->output_formats[line->output];
    const uint64_t result = result_at(line, source, place), size = magnitude_bits(format, result);
    const Arguments in = edge_at(line, place).in;
    uint32_t kind = size_of(format, size) | (result == size ? 0 : NEGATIVE) |
                    (result == line->ends[0] || result == line->ends[1] ? AS_AT_AN_END : 0);
    for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
        const bool comparable = subject->argument_types[k] == subject->output_types[line->output];
        kind |= comparable && magnitude_bits(format, in.bits[k]) == size ? AS_AN_ARGUMENT : 0;
    }
    return kind;
}

// The kind is `kind` at `from` and not at `to`. Gives a place between them of which that is true of the next.
static uint64_t bisect(const ScannedLine *line, Source source, uint32_t kind, uint64_t from, uint64_t to) {
    while (to - from > 1) {
        const uint64_t middle = from + (to - from) / 2;
        *(kind_at(line, source, middle) == kind ? &from : &to) = middle;
    }
    return from;
}

// The screen finds the place, and MPFR moves it if they differ there.
static void add_change(ScannedLine *line, uint64_t place, uint64_t from, uint64_t to) {
    const uint32_t kind = kind_at(line, BY_REFERENCE, place);
    if (kind_at(line, BY_REFERENCE, place + 1) == kind) {
        const uint32_t first = kind_at(line, BY_REFERENCE, from);
        place = first == kind ? bisect(line, BY_REFERENCE, kind, place, to)
                              : bisect(line, BY_REFERENCE, first, from, place);
    }
    const Edge edge = edge_at(line, place);
    g_array_append_val(line->edges, edge);
}

static void add_changes(ScannedLine *line, uint64_t from, uint64_t to) {
    const uint32_t last = kind_at(line, BY_SCREEN, to);
    for (uint32_t kind = kind_at(line, BY_SCREEN, from);
         kind != last && line->changes[kind][last] < MOST_OF_A_SORT; kind = kind_at(line, BY_SCREEN, from)) {
        line->changes[kind][last]++;
        const uint64_t place = bisect(line, BY_SCREEN, kind, from, to);
        add_change(line, place, from, to);
        from = place + 1;
    }
}

// 1 if the result is larger at the second place, -1 if it is smaller, and 0 if by under this share.
static int32_t rise(const ScannedLine *line, uint64_t from, uint64_t to, double share) {
    const Truth a = truth_at(line, BY_SCREEN, from), b = truth_at(line, BY_SCREEN, to);
    const int64_t shift = clamp_integer(b.exponent - a.exponent, -2044, 2046);
    const double step = (scaled(b.high, shift) - a.high) + (scaled(b.low, shift) - a.low);
    return (step > share * magnitude(a.high)) - (step < -share * magnitude(a.high));
}

// An extremum or a pole, toward which the result moves in this direction from `from`.
static void add_turn(ScannedLine *line, int32_t direction, uint64_t from, uint64_t to) {
    while (to - from > 2) {
        const uint64_t third = (to - from) / 3;
        if (rise(line, from + third, to - third, 0) == direction) {
            from += third;
        } else {
            to -= third;
        }
    }
    const Edge edge = edge_at(line, from + 1);
    g_array_append_val(line->edges, edge);
    line->turns++;
}

// The steps are a little short, so that they do not all fall on integers.
static uint64_t place_after(const ScannedLine *line, uint64_t place) {
    const Format format = line_format(line);
    const int64_t exponent = (int64_t)(place >> (format.precision - 1)) - format.emax;
    const uint64_t step = line->subject->arity > 1 ? infinity_bits(format) / LINE_STEPS
                          : exponent >= FINE_FROM && exponent < FINE_TO
                              ? smallest_normal_bits(format) / FINE_STEPS
                              : smallest_normal_bits(format);
    return MIN(place + step - step / 61, infinity_bits(format) - 1);
}

static void search_line(const Subject *subject, size_t output, Edge base, GArray *edges) {
    g_autofree ScannedLine *line = g_new(ScannedLine, 1);
    *line = (ScannedLine){subject, output, base, .edges = edges};
    const uint64_t last = infinity_bits(line_format(line)) - 1;
    line->ends[0] = result_at(line, BY_SCREEN, 1);
    line->ends[1] = result_at(line, BY_SCREEN, last);
    int32_t direction = 0;
    for (uint64_t before = 1, place = 1; place < last; before = place, place = place_after(line, place)) {
        const uint64_t next = place_after(line, place);
        add_changes(line, place, next);
        const int32_t own = subject->arity == 1 && line->turns < MOST_OF_A_SORT
                                ? rise(line, place, next, OVER_ANY_SCREENS_ERROR)
                                : 0;
        if (own * direction < 0) {
            add_turn(line, direction, before, next);
        }
        direction = own;
    }
}

static void search_lines(const Subject *subject, size_t output, const WeightedFamily *mix, GArray *edges) {
    g_autofree Stream *stream = g_new(Stream, 1);
    *stream =
        (Stream){STREAM_AIMED, subject->arity, subject->format, .result_format = subject->output_formats[0]};
    stream_deal_slots(stream->slots, MIX_SLOTS, mix);
    for (uint64_t number = 0; number < LINES; number++) {
        ArgumentBlock block;
        stream_fill(stream, number, &block);
        Edge base = {.position = number % subject->arity};
        for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
            base.in.bits[k] = block.bits[k][0] & all_bits(subject->argument_formats[k]);
        }
        if (!is_real(subject->argument_formats[base.position])) {
            base.position = 0;
        }
        search_line(subject, output, base, edges);
    }
}

static GArray *find_edges(const Subject *subject, const WeightedFamily *mix) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (size_t k = 0; k < subject->output_count; k++) {
        if (is_real(subject->output_formats[k]) && subject->arity > 1) {
            search_lines(subject, k, mix, edges);
        } else if (is_real(subject->output_formats[k])) {
            search_line(subject, k, (Edge){0}, edges);
            search_line(subject, k, (Edge){{{sign_bit(subject->argument_formats[0])}}}, edges);
        }
    }
    // A function with no other edge still has the one at zero.
    g_array_append_vals(edges, &(Edge){0}, edges->len == 0);
    return edges;
}

EdgeList edges_of(const Subject *subject, const WeightedFamily *mix) {
    static GMutex lock;
    static GHashTable *found;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    (void)locker;
    if (!found) {
        found = g_hash_table_new(g_str_hash, g_str_equal);
    }
    g_autofree char *key =
        g_strdup_printf("%p %p %p %d", (const void *)subject->outputs[0], (const void *)subject->outputs[1],
                        (const void *)mix, subject->type);
    GArray *edges = g_hash_table_lookup(found, key);
    if (!edges) {
        Subject plain = subject_of(subject->outputs[0], subject->outputs[1], subject->type);
        edges = find_edges(&plain, mix);
        g_hash_table_insert(found, g_steal_pointer(&key), edges);
    }
    return (EdgeList){&g_array_index(edges, Edge, 0), edges->len};
}

uint64_t beside_edge(Format format, uint64_t bits, uint64_t word) {
    const int64_t length = between(word >> 1, 0, format.precision - 1);
    const int64_t steps = (int64_t)((scramble(word) | DOUBLE_SIGN) >> 1 >> (63 - length));
    const int64_t place = (int64_t)magnitude_bits(format, bits);
    return bits + (uint64_t)clamp_integer(word & 1 ? 1 + steps : -steps, -place,
                                          (int64_t)infinity_bits(format) - 1 - place);
}

void edges_fill(EdgeList list, const Format *formats, bool rows_alike, uint64_t key, ArgumentBlock *out) {
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const uint64_t choice = random_word(~key, rows_alike ? lane / ROW_LANES : lane);
        const Edge *edge = &list.edges[(choice >> 32) * list.count >> 32];
        Arguments in = edge->in;
        in.bits[edge->position] =
            beside_edge(formats[edge->position], in.bits[edge->position], random_word(key, lane));
        store_arguments(out, lane, MAX_ARGUMENTS, in);
    }
}
