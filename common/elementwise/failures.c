// Sorts a chunk's failures into the cells of their tallies. Widths with the same results share a table, so
// that a driver that is wrong everywhere pays once for all six.
#include "common/elementwise/checker_state.h"
#include "common/elementwise/findings.h"
#include "common/run/link.h"

enum { TABLE_ENTRIES = 256, INDEX_BITS = 10 };

// A cell in the making.
typedef struct {
    uint64_t key, known;
    Extent extents[REGION_AXES];
    uint64_t count;
    double error;
    // A failure has nothing to add to the members below if its first argument is at least this large, and it
    // comes after every example.
    uint64_t enough;
    uint32_t last_example;
    uint64_t largest_lanes[WIDTH_COUNT];
    uint32_t example_lanes[WIDTH_COUNT]; // In the checker's buffers.
    uint32_t has_example, has_plain_example;
    Rule rule;
    uint8_t signs[MAX_ARGUMENTS];
} Entry;

struct FailureTable {
    uint32_t widths;
    size_t count;
    uint8_t shifts[RULE_COUNT][MAX_ARGUMENTS];
    uint16_t index[1 << INDEX_BITS]; // Of entries, from 1.
    Entry entries[TABLE_ENTRIES];
};

static const GArray *earlier_cells(const Checker *checker, Width width) {
    return checker->job->earlier ? checker->job->earlier[width] : NULL;
}

// Starts from the bands that each of its widths has reached, which the whole run can only widen.
static void empty_table(const Checker *checker, FailureTable *table) {
    table->count = 0;
    memset(table->index, 0, sizeof table->index);
    memset(table->shifts, UINT8_MAX, sizeof table->shifts);
    const uint32_t composition = checker->layout->variant.composition_number;
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        FOR_EACH_WIDTH (width, table->widths) {
            const Cell *before = cells_first_of(earlier_cells(checker, width), rule, composition);
            const Cell *own = cells_first_of(checker->tallies[width].cells, rule, composition);
            for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
                const int shift = MAX(before ? before->shifts[k] : 0, own ? own->shifts[k] : 0);
                table->shifts[rule][k] = (uint8_t)MIN(table->shifts[rule][k], shift);
            }
        }
    }
}

static Region region_of(const Checker *checker, const Entry *entry, Width width) {
    const Subject *subject = checker->subject;
    Region region = {entry->rule, checker->layout->variant.composition_number, (uint32_t)subject->arity,
                     .largest_lane = entry->largest_lanes[width]};
    memcpy(region.types, subject->argument_types, subject->arity * sizeof(Type));
    region.types[RESULT_AXIS] = subject->output_types[0];
    memcpy(region.extents, entry->extents, sizeof region.extents);
    memcpy(region.signs, entry->signs, sizeof region.signs);
    return region;
}

// The device screen's suspects come without their neighbours.
static size_t known_lanes(const Checker *checker, Width width) {
    return checker->places ? 1 : width_lanes(width);
}

static size_t first_of_call(const Checker *checker, Width width, size_t lane) {
    return checker->places ? lane : lane - lane % lanes_a_call(&checker->layout->variant, width);
}

static uint64_t place_at(const Checker *checker, size_t lane) {
    return checker->places ? checker->places[lane] : lane;
}

// It has the raw results and the whole call, and is described later if it is still an example then.
static Finding *new_example(const Checker *checker, const Entry *entry, Width width) {
    const Layout *layout = checker->layout;
    const size_t lane = entry->example_lanes[width];
    Finding *example = g_rc_box_new(Finding);
    *example = job_finding(checker->job, place_at(checker, lane));
    example->beside_undefined = !(entry->has_plain_example & ONLY(width));
    example->witness.lane_count = (uint32_t)known_lanes(checker, width);
    for (size_t i = 0; i < example->witness.lane_count; i++) {
        example->witness.lanes[i] =
            layout_arguments(layout, checker->input, first_of_call(checker, width, lane) + i);
    }
    for (size_t k = 0; k < checker->subject->output_count; k++) {
        example->got[k].bits = layout_result(layout, checker->output, width, k, lane);
    }
    return example;
}

static void flush_table(const Checker *checker, FailureTable *table) {
    FOR_EACH_WIDTH (width, table->count ? table->widths : 0) {
        for (const Entry *entry = table->entries; entry < table->entries + table->count; entry++) {
            Cell cell = {region_of(checker, entry, width), entry->known, .count = entry->count,
                         .error = entry->error};
            memcpy(cell.shifts, table->shifts[entry->rule], sizeof cell.shifts);
            const Cell *before = cells_find(earlier_cells(checker, width), &cell);
            const bool is_plain = (entry->has_plain_example & ONLY(width)) != 0;
            const bool has_plainer =
                before && before->example &&
                (before->example->beside_undefined == is_plain
                     ? !is_plain
                     : before->example->order <
                           job_order(checker->job, place_at(checker, entry->example_lanes[width])));
            cell.example = has_plainer ? NULL : new_example(checker, entry, width);
            cells_append(&checker->tallies[width].cells, &cell);
            g_clear_pointer(&cell.example, g_rc_box_release);
        }
        cells_settle(checker->tallies[width].cells);
    }
    empty_table(checker, table);
}

static uint64_t largest_in_call(const Checker *checker, Width width, size_t lane) {
    uint64_t largest = checker->places && width != V1 ? UINT64_MAX : 0;
    for (size_t i = 0; i < known_lanes(checker, width); i++) {
        const uint64_t bits = checker->in.bits[0][first_of_call(checker, width, lane) + i];
        largest = MAX(largest, size_of_value(checker->subject->argument_formats[0], bits));
    }
    return largest;
}

// What differs from width to width. Few failures get here.
static void look_at_neighbours(const Checker *checker, uint32_t widths, Entry *entry, size_t lane) {
    entry->enough = 0;
    FOR_EACH_WIDTH (width, widths) {
        const uint32_t own = (uint32_t)(checker->first_lane + lane);
        const bool plain = !memchr(&checker->undefined[first_of_call(checker, width, lane)], true,
                                   known_lanes(checker, width));
        const bool was_plain = (entry->has_plain_example & ONLY(width)) != 0;
        if (!(entry->has_example & ONLY(width)) ||
            (plain == was_plain ? place_at(checker, own) < place_at(checker, entry->example_lanes[width])
                                : plain)) {
            entry->example_lanes[width] = own;
            entry->last_example = MAX(entry->last_example, own);
            entry->has_example |= ONLY(width);
            entry->has_plain_example |= plain ? ONLY(width) : 0;
        }
        entry->largest_lanes[width] = MIN(entry->largest_lanes[width], largest_in_call(checker, width, lane));
        entry->enough = MAX(entry->enough, entry->largest_lanes[width]);
    }
    entry->enough = checker->places || entry->has_plain_example != widths ? UINT64_MAX : entry->enough;
}

static Entry *new_entry(const Checker *checker, FailureTable *table, const Failure *failure) {
    Entry *entry = &table->entries[table->count++];
    *entry = (Entry){.enough = UINT64_MAX, .rule = failure->rule};
    memset(entry->largest_lanes, UINT8_MAX, sizeof entry->largest_lanes);
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        entry->extents[axis].least = UINT64_MAX;
    }
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const bool negative =
            k < checker->subject->arity &&
            is_negative_value(checker->subject->argument_formats[k], checker->in.bits[k][failure->lane]);
        entry->signs[k] = negative ? NEGATIVE : POSITIVE;
    }
    return entry;
}

// Which of the width's known regions hold the failure.
static uint64_t known_bits(const Checker *checker, Width width, const Failure *failure,
                           const uint64_t *sizes) {
    const KnownRegions *known = &checker->job->known[width];
    uint64_t bits = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        const Region *region = &known->regions[i];
        bool inside = (region->rule == failure->rule) &
                      (region->composition == checker->layout->variant.composition_number);
        UNROLLED for (size_t axis = 0; axis < REGION_AXES; axis++) {
            inside &=
                (sizes[axis] >= region->extents[axis].least) & (sizes[axis] <= region->extents[axis].most);
        }
        for (size_t k = 0; inside && k < checker->subject->arity; k++) {
            const bool negative =
                is_negative_value(checker->subject->argument_formats[k], checker->in.bits[k][failure->lane]);
            inside = (region->signs[k] & (negative ? NEGATIVE : POSITIVE)) != 0;
        }
        inside = inside && (!region->largest_lane ||
                            largest_in_call(checker, width, failure->lane) >= region->largest_lane);
        bits |= (uint64_t)inside << i;
    }
    return bits;
}

static uint64_t result_size(Checker *checker, size_t lane) {
    const Format format = checker->subject->output_formats[0];
    if (!is_real(format)) {
        return 0;
    }
    const uint64_t nearest = checker->expected[0].nearest[lane];
    return magnitude_bits(format, nearest == UNKNOWN_BITS
                                      ? judge_wanted(checker->subject, exact_truths(checker, lane), 0)
                                      : nearest);
}

LANE void add_to_table(size_t arity, Checker *checker, FailureTable *table, const Failure *failure) {
    const Subject *subject = checker->subject;
    if (table->count == TABLE_ENTRIES) {
        flush_table(checker, table);
    }
    uint64_t sizes[REGION_AXES] = {[RESULT_AXIS] = result_size(checker, failure->lane)};
    uint64_t key =
        failure->rule << 2 | (arity > 1 ? kind_of_result(subject->output_formats[0], sizes[RESULT_AXIS]) : 0);
    UNROLLED for (size_t k = 0; k < arity; k++) {
        const Format format = subject->argument_formats[k];
        const uint64_t bits = checker->in.bits[k][failure->lane];
        sizes[k] = size_of_value(format, bits);
        key = key << 16 | place_of_size(format, is_negative_value(format, bits), sizes[k]) >>
                              table->shifts[failure->rule][k];
    }
    const Width first = (Width)__builtin_ctz(table->widths);
    const uint64_t known = checker->job->known[first].count ? known_bits(checker, first, failure, sizes) : 0;
    size_t slot = (key + known) * GOLDEN_STEP >> (64 - INDEX_BITS);
    while (table->index[slot] && (table->entries[table->index[slot] - 1].key != key ||
                                  table->entries[table->index[slot] - 1].known != known)) {
        slot = (slot + 1) % G_N_ELEMENTS(table->index);
    }
    if (!table->index[slot]) {
        Entry *added = new_entry(checker, table, failure);
        added->key = key;
        added->known = known;
        table->index[slot] = (uint16_t)table->count;
    }
    Entry *entry = &table->entries[table->index[slot] - 1];
    entry->count++;
    entry->error = MAX(entry->error, failure->error);
    UNROLLED for (size_t axis = 0; axis < REGION_AXES; axis++) {
        entry->extents[axis].least = MIN(entry->extents[axis].least, sizes[axis]);
        entry->extents[axis].most = MAX(entry->extents[axis].most, sizes[axis]);
    }
    if (sizes[0] < entry->enough || entry->enough == UINT64_MAX ||
        checker->first_lane + failure->lane < entry->last_example) {
        look_at_neighbours(checker, table->widths, entry, failure->lane);
    }
}

// Those of the widths for which the same regions hold the same failures as for the first.
static uint32_t widths_known_alike(const Job *job, uint32_t widths) {
    const Width first = (Width)__builtin_ctz(widths);
    const KnownRegions *known = &job->known[first];
    uint32_t alike = 0;
    FOR_EACH_WIDTH (width, widths) {
        alike |= job->known[width].offset == known->offset ? ONLY(width) : 0;
    }
    for (uint32_t i = 0; i < known->count; i++) {
        alike = known->regions[i].largest_lane ? ONLY(first) : alike;
    }
    return alike;
}

void place_failures(Checker *checker, uint32_t widths, const Failure *failures, size_t count) {
    for (uint32_t alike = 0; widths && count; widths &= ~alike) {
        alike = widths_known_alike(checker->job, widths);
        FailureTable *table = checker->tables[alike];
        if (!table) {
            table = checker->tables[alike] = g_new(FailureTable, 1);
            table->widths = alike;
            empty_table(checker, table);
        }
        for (size_t i = 0; i < count; i++) {
            if (checker->subject->arity == 1) {
                add_to_table(1, checker, table, &failures[i]);
            } else if (checker->subject->arity == 2) {
                add_to_table(2, checker, table, &failures[i]);
            } else {
                add_to_table(3, checker, table, &failures[i]);
            }
        }
    }
}

void flush_failures(Checker *checker) {
    for (size_t widths = 0; widths < G_N_ELEMENTS(checker->tables); widths++) {
        if (checker->tables[widths]) {
            flush_table(checker, checker->tables[widths]);
            g_free(g_steal_pointer(&checker->tables[widths]));
        }
    }
}

static void describe_example(const Checker *checker, Width width, Rule rule, Finding *example) {
    const Variant *variant = &checker->layout->variant;
    const Finding raw = *example;
    const Arguments in = raw.witness.lanes[checker->places ? 0 : raw.lane % lanes_a_call(variant, width)];
    const uint64_t got[MAX_OUTPUTS] = {raw.got[0].bits, raw.got[1].bits};
    const Truths exact = subject_truths(checker->subject, BY_REFERENCE, in);
    Call call = {in, got, &exact,
                 rule == RULE_UNWRITTEN ? UNWRITTEN_VERDICT : judge(checker->subject, in, &exact, got)};
    const Truths screened = subject_truths(checker->subject, BY_SCREEN, in);
    if (call.verdict.outcome != JUDGED_FAIL ||
        (checker->screened && !screen_encloses(checker->subject, &screened, &exact))) {
        disagree(checker, in);
    }
    call.verdict.rule = rule;
    *example = describe_call(checker->job, variant, width, raw.lane, call);
    example->beside_undefined = raw.beside_undefined;
    example->witness.lane_count = raw.witness.lane_count;
    memcpy(example->witness.lanes, raw.witness.lanes, sizeof raw.witness.lanes);
}

void describe_examples(const Checker *checker) {
    FOR_EACH_WIDTH (width, checker->job->widths) {
        const GArray *cells = checker->tallies[width].cells;
        bool any = false;
        for (uint32_t i = 0; cells && i < cells->len; i++) {
            const Cell *cell = &g_array_index(cells, Cell, i);
            if (cell->example) {
                describe_example(checker, width, cell->region.rule, cell->example);
                any = true;
            }
        }
        if (any) {
            job_remember(checker->job, width, cells);
        }
    }
}
