// The checker, with all its shortcuts, against the judge alone with the reference's values: on right, nearly
// right and wrong results of every row and type, under each set of rules that a device and options can give.
#include <inttypes.h>

#include "common/check/checker.h"
#include "common/engines/elementwise/variant.h"
#include "reference/output.h"
#include "reference/shortcuts.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

// A subject has a pool of inputs, of which most trials take a row's worth or two.
enum {
    ROUNDS = 8,
    POOL = 2 * ROW_LANES,
    MOST_LANES = 2 * BLOCK_LANES,
    COLUMN_BYTES = MOST_LANES * sizeof(uint64_t)
};

static uint64_t seed = 1, draws;

static uint64_t draw(uint64_t count) {
    const uint64_t word = random_word(seed, draws++);
    return count ? word % count : word;
}

static struct {
    Arguments in[POOL];
    Truths exact[POOL];
} pool;

static struct {
    _Alignas(64) uint8_t input[MAX_ARGUMENTS * COLUMN_BYTES];
    uint8_t outputs[2][WIDTH_COUNT * MAX_OUTPUTS * COLUMN_BYTES]; // Under each poison.
    size_t source[MOST_LANES];                                    // In the pool.
    uint32_t places[MOST_LANES];
    Verdict verdicts[WIDTH_COUNT][MOST_LANES];
    WorstSoFar worst_so_far[WIDTH_COUNT];
    KnownRegions known[WIDTH_COUNT];
    Region region;
    char name[2 * CASE_NAME_SIZE];
} trial;

static uint64_t trials, broken[RULE_COUNT], seen[OBSERVATION_COUNT];

// A quarter special values, and the rest from the row's own families.
static void fill_pool(Group group, const Variant *variant, const Settings *settings) {
    static Stream stream;
    static ArgumentBlock block;
    const Subject *subject = &variant->subject;
    for (size_t i = 0; i < POOL; i++) {
        const bool special = i < POOL / 4;
        if (i == 0 || i == POOL / 4) {
            job_stream(&(Job){group,
                              {.kind = special ? INPUTS_SPECIAL : INPUTS_AIMED, .seed = draw(0)},
                              .settings = settings},
                       variant, &stream);
        }
        if (i % 8 == 0) {
            stream_fill(&stream, draw(special ? stream_grid_size(&stream) / BLOCK_LANES + 1 : 1000), &block);
        }
        pool.in[i] = arguments_at(&block, draw(BLOCK_LANES));
        for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
            pool.in[i].bits[k] &= k < subject->arity ? all_bits(subject->argument_formats[k]) : 0;
        }
        pool.exact[i].source = BY_SCREEN; // Until it is needed.
    }
}

static const Truths *exact_of(const Subject *subject, size_t source) {
    if (pool.exact[source].source != BY_REFERENCE) {
        pool.exact[source] = subject_truths(subject, BY_REFERENCE, pool.in[source]);
    }
    return &pool.exact[source];
}

// A result on or beside the edge of some rule.
static uint64_t near_miss(const Subject *subject, size_t k, Arguments in, uint64_t right, uint64_t kind) {
    const Format format = subject->output_formats[k];
    const uint64_t sign = sign_bit(format);
    const uint64_t step = draw(3) - 1;
    if (!is_real(format)) {
        const uint64_t choices[] = {
            right + step, right ^ sign, right + 128, 0 - right, 0, draw(0), poison_of(format, FIRST_POISON)};
        return choices[kind % G_N_ELEMENTS(choices)];
    }
    const Bound bound = judge_bound(subject, in);
    const uint64_t edge = (uint64_t)fmin(bound.ulps, 1 << 20) << draw(3) >> 1;
    const double value = decode_real(format, right);
    const Interval formula = bound.force == DERIVED
                                 ? subject->rules.formula(in, subject->rules.embedded)
                                 : (Interval){value - bound.absolute, value + bound.absolute};
    const uint64_t any_sign = draw(2) * sign;
    const uint64_t choices[] = {right + 1,
                                right - 1,
                                right + edge + step,
                                right - edge + step,
                                encode_real(format, formula.least) + step,
                                encode_real(format, formula.most) + step,
                                right ^ sign,
                                right ^ sign,
                                right & sign,
                                any_sign,
                                any_sign | draw(smallest_normal_bits(format)),
                                (right & sign) | (infinity_bits(format) + step),
                                any_sign | quiet_nan_bits(format),
                                right + draw(1 << 10),
                                draw(0),
                                poison_of(format, FIRST_POISON)};
    return choices[kind % G_N_ELEMENTS(choices)];
}

// What a device that flushes arguments aims at. The screen's value is near enough.
static uint64_t wanted_once_flushed(const Subject *subject, Arguments in, size_t k) {
    const Truths truths = subject_truths(subject, BY_SCREEN, with_subnormals_flushed(subject, in));
    return judge_wanted(subject, &truths, k);
}

// Some of the results that are the poison were not written.
static void make_results(const Chunk *chunk, Width width, size_t first, size_t lanes) {
    const Subject *subject = chunk->subject;
    const uint64_t one_in = ONLY(draw(4));
    const uint64_t habit = draw(3) ? 0 : draw(0); // A real driver goes wrong in one way.
    const bool flushes = draw(2);
    for (size_t lane = first; lane < first + lanes; lane++) {
        const size_t source = trial.source[lane];
        const Truths *exact = exact_of(subject, source);
        uint64_t got[MAX_OUTPUTS] = {0};
        bool unwritten = false;
        for (size_t k = 0; k < subject->output_count && k < MAX_OUTPUTS; k++) {
            const Format format = subject->output_formats[k];
            const uint64_t right = flushes && has_real_argument(subject, pool.in[source], SUBNORMAL)
                                       ? wanted_once_flushed(subject, pool.in[source], k)
                                       : judge_wanted(subject, exact, k);
            got[k] = (draw(one_in) ? right
                                   : near_miss(subject, k, pool.in[source], right, habit ? habit : draw(0))) &
                     all_bits(format);
            const bool left = got[k] == poison_of(format, FIRST_POISON) && draw(2);
            unwritten = unwritten || left;
            store_packed(format.bits, trial.outputs[0] + chunk->output_offsets[width][k], lane, got[k]);
            store_packed(format.bits, trial.outputs[1] + chunk->output_offsets[width][k], lane,
                         left ? poison_of(format, SECOND_POISON) : got[k]);
        }
        Verdict *verdict = &trial.verdicts[width][lane];
        *verdict = judge(subject, pool.in[source], exact, got);
        if (lane < chunk->first_judged || (chunk->origin.witness.padded && lane % 4 == 3)) {
            verdict->outcome = JUDGED_UNDEFINED;
        } else if (unwritten && verdict->outcome != JUDGED_UNDEFINED) {
            *verdict =
                (Verdict){JUDGED_FAIL, RULE_UNWRITTEN, OBSERVED_NOTHING, DOUBLE_INFINITY, DOUBLE_INFINITY};
        }
    }
}

static void copy_results(const Chunk *chunk, Width to, Width from, size_t lanes) {
    for (size_t run = 0; run < 2; run++) {
        for (size_t k = 0; k < chunk->subject->output_count; k++) {
            memcpy(trial.outputs[run] + chunk->output_offsets[to][k],
                   trial.outputs[run] + chunk->output_offsets[from][k],
                   lanes * format_bytes(chunk->subject->output_formats[k]));
        }
    }
    memcpy(trial.verdicts[to], trial.verdicts[from], lanes * sizeof(Verdict));
}

static const uint8_t *second_output(void *context __attribute__((unused))) {
    return trial.outputs[1];
}

// Shortcuts act only on errors that cannot be the worst, so most trials start with a large one.
static WorstSoFar some_worst(const Chunk *chunk, Width width) {
    const Verdict verdict = trial.verdicts[width][draw(chunk->judged[width])];
    const uint64_t kind = draw(4);
    const double error = kind < 2 && isfinite(verdict.most_error) ? verdict.most_error : 0x1p1000;
    return (WorstSoFar){kind == 0 && draw(2) ? -1 : error_rank(error, draw(2)), draw(2) ? 0 : UINT64_MAX};
}

// Wrong zeros share a verdict only where a block has several.
static size_t draw_source(const Subject *subject, bool prefers_zeros) {
    size_t source = draw(POOL);
    for (size_t tries = prefers_zeros ? 16 : 0;
         tries > 0 &&
         magnitude_bits(subject->output_formats[0], judge_wanted(subject, exact_of(subject, source), 0));
         tries--) {
        source = draw(POOL);
    }
    return source;
}

static Chunk make_chunk(const Subject *subject) {
    const size_t lanes = draw(128) ? ROW_LANES : BLOCK_LANES + ROW_LANES;
    const bool from_device = draw(16) == 0;
    const bool of_zeros = draw(8) == 0;
    Chunk chunk = {subject,
                   draw(32) != 0,
                   0,
                   trial.input,
                   .run_again = second_output,
                   .origin = {.present = true, .order = 1000, .seed = draw(0)},
                   .first_input = draw(16) ? 1000 * BLOCK_LANES : 0,
                   .places = from_device ? trial.places : NULL,
                   .worst_so_far = trial.worst_so_far,
                   .known = trial.known};
    chunk.origin.witness.padded = !from_device && draw(32) == 0;
    chunk.first_judged = !from_device && draw(32) == 0 ? 5 : 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        trial.source[lane] = draw_source(subject, of_zeros);
        trial.places[lane] = (uint32_t)(lane * 769 % 4096);
        for (size_t k = 0; k < subject->arity && k < MAX_ARGUMENTS; k++) {
            chunk.argument_offsets[k] = k * COLUMN_BYTES;
            store_packed(subject->argument_formats[k].bits, trial.input + k * COLUMN_BYTES, lane,
                         pool.in[trial.source[lane]].bits[k]);
        }
    }
    // A known region, which cuts through cells.
    trial.region = region_anywhere((Rule)draw(RULE_UNWRITTEN));
    trial.region.extents[0].most = size_of_value(subject->argument_formats[0], pool.in[draw(POOL)].bits[0]);
    trial.region.signs[0] = (uint8_t)(1 + draw(EITHER_SIGN));
    chunk.widths = ONLY(draw(WIDTH_COUNT));
    chunk.widths = chunk.origin.witness.padded ? ONLY(V3) : chunk.widths | ONLY(draw(WIDTH_COUNT));
    chunk.widths = !chunk.origin.witness.padded && draw(32) == 0 ? ALL_WIDTHS : chunk.widths;
    FOR_EACH_WIDTH (width, chunk.widths) {
        chunk.output_offsets[width][0] = (size_t)width * MAX_OUTPUTS * COLUMN_BYTES;
        chunk.output_offsets[width][1] = chunk.output_offsets[width][0] + COLUMN_BYTES;
        for (size_t k = 0; k < MAX_OUTPUTS; k++) {
            chunk.results[width][k] = trial.outputs[0] + chunk.output_offsets[width][k];
        }
        chunk.judged[width] = draw(16) ? lanes : ROW_LANES;
        if (width == first_width(chunk.widths) || draw(3) == 0) {
            make_results(&chunk, width, 0, lanes);
        } else {
            copy_results(&chunk, width, first_width(chunk.widths), lanes);
            make_results(&chunk, width, draw(lanes), draw(3) == 0); // Now and then, alike but for one lane.
        }
        trial.worst_so_far[width] = some_worst(&chunk, width);
        const uint32_t count = draw(4) == 0;
        trial.known[width] = (KnownRegions){count, count, &trial.region};
    }
    return chunk;
}

static Cell cell_of_failure(const Chunk *chunk, Width width, size_t lane) {
    const Subject *subject = chunk->subject;
    const Verdict verdict = trial.verdicts[width][lane];
    Cell cell = {{verdict.rule, .arity = (uint32_t)subject->arity}, .count = 1, .error = verdict.most_error};
    Region *region = &cell.region;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        const uint64_t bits = pool.in[trial.source[lane]].bits[k];
        const uint64_t size = k < subject->arity ? size_of_value(subject->argument_formats[k], bits) : 0;
        region->types[k] = subject->argument_types[k];
        region->extents[k] = (Extent){size, size};
        region->signs[k] =
            k < subject->arity && is_negative_value(subject->argument_formats[k], bits) ? NEGATIVE : POSITIVE;
    }
    // A region's results are rounded to nearest, unless the screen rounds as the rules do.
    Subject rounded = *subject;
    if (!subject->outputs[0]->screen->rounds_any_way ||
        !is_rounded_only(judge_bound(subject, pool.in[trial.source[lane]]))) {
        rounded.rules.rounding = TO_NEAREST_EVEN;
    }
    const uint64_t right = judge_wanted(&rounded, exact_of(subject, trial.source[lane]), 0);
    const uint64_t size =
        is_real(subject->output_formats[0]) ? magnitude_bits(subject->output_formats[0], right) : 0;
    region->types[RESULT_AXIS] = subject->output_types[0];
    region->extents[RESULT_AXIS] = (Extent){size, size};
    Finding example = {.order = order_of(chunk, lane)};
    const size_t first = lane - lane % (chunk->origin.witness.padded ? 4 : width_lanes(width));
    for (size_t other = first; other < first + width_lanes(width); other++) {
        const size_t known = chunk->places ? lane : other;
        example.beside_undefined |= trial.verdicts[width][known].outcome == JUDGED_UNDEFINED;
        region->largest_lane = MAX(region->largest_lane, size_of_value(subject->argument_formats[0],
                                                                       pool.in[trial.source[known]].bits[0]));
    }
    region->largest_lane = chunk->places && width != V1 ? UINT64_MAX : region->largest_lane;
    cell.known = trial.known[width].count && region_holds(&trial.region, region);
    cell.example = finding_shared(&example);
    return cell;
}

static Tally tally_by_the_judge(const Chunk *chunk, Width width) {
    Tally tally = {.cells = cells_new()};
    WorstSoFar worst = trial.worst_so_far[width];
    for (size_t lane = 0; lane < chunk->judged[width]; lane++) {
        const Verdict verdict = trial.verdicts[width][lane];
        const bool failed = verdict.outcome == JUDGED_FAIL;
        if (verdict.outcome == JUDGED_UNDEFINED) {
            continue;
        }
        tally.inputs += !chunk->places;
        if (failed) {
            const Cell cell = cell_of_failure(chunk, width, lane);
            g_array_append_val(tally.cells, cell);
            tally.broken[verdict.rule]++;
            tally.most_error[verdict.rule] = fmax(tally.most_error[verdict.rule], verdict.most_error);
        } else if (verdict.observation != OBSERVED_NOTHING) {
            tally.observed[verdict.observation]++;
        }
        if (is_real(chunk->subject->output_formats[0]) && isfinite(verdict.least_error) &&
            outranks(error_rank(verdict.most_error, failed), order_of(chunk, lane), &worst)) {
            tally.worst =
                (Finding){true, failed, .order = order_of(chunk, lane), .error = verdict.most_error};
            worst = tally_worst_so_far(&tally);
        }
    }
    cells_settle(tally.cells);
    return tally;
}

#define HOLD(condition)                                                                     \
    do {                                                                                    \
        if (!(condition)) {                                                                 \
            fail_msg("%s, trial %" PRIu64 ": not so that " #condition, trial.name, trials); \
        }                                                                                   \
    } while (0)

// The screen measures an error to within its slack, and a cell's may be twice the true one.
static bool is_about(double error, double exact, double factor) {
    return error == exact || (error >= exact * 0.99 - 0.05 && error <= exact * factor + 0.05);
}

static void compare_cells(const Cell *got, const Cell *want) {
    HOLD(got->count == want->count && got->known == want->known && got->region.rule == want->region.rule);
    HOLD(memcmp(got->region.extents, want->region.extents, MAX_ARGUMENTS * sizeof(Extent)) == 0);
    HOLD(memcmp(got->region.signs, want->region.signs, MAX_ARGUMENTS) == 0);
    const Format first = type_format(want->region.types[0]);
    HOLD(got->region.largest_lane <= want->region.largest_lane &&
         binade_of(first, got->region.largest_lane) == binade_of(first, want->region.largest_lane));
    // Near a tie, the screen's value may round to the neighbour of the right result.
    HOLD(got->region.extents[RESULT_AXIS].least + 1 - want->region.extents[RESULT_AXIS].least <= 2);
    HOLD(got->region.extents[RESULT_AXIS].most + 1 - want->region.extents[RESULT_AXIS].most <= 2);
    HOLD(got->example->order == want->example->order &&
         got->example->beside_undefined == want->example->beside_undefined);
    HOLD(is_about(got->error, want->error, 2.02));
}

static void compare_tallies(const Tally *got, const Tally *want) {
    HOLD(got->inputs == want->inputs);
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        HOLD(got->broken[rule] == want->broken[rule]);
        HOLD(is_about(got->most_error[rule], want->most_error[rule], 1.01));
        broken[rule] += want->broken[rule];
    }
    for (Observation kind = 0; kind < OBSERVATION_COUNT; kind++) {
        HOLD(got->observed[kind] == want->observed[kind]);
        seen[kind] += want->observed[kind];
    }
    HOLD(got->worst.present == want->worst.present && got->worst.order == want->worst.order);
    HOLD(got->worst.error == want->worst.error && got->worst.failed == want->worst.failed);
    HOLD((got->cells ? got->cells->len : 0) == want->cells->len);
    for (uint32_t i = 0; got->cells && i < got->cells->len; i++) {
        compare_cells(&g_array_index(got->cells, Cell, i), &g_array_index(want->cells, Cell, i));
    }
}

// --hunt climbs from the peaks, so a result that flushing excuses must not be one. The scan measures those
// that are within the budget, and those that were not written.
static void compare_peaks(const Chunk *chunk, const Peak *peaks) {
    const Bound bound = chunk->subject->rules.bound;
    double most = bound.force == BINDING && shortcuts_permitted(chunk->subject).one_bound ? bound.ulps
                                                                                          : DOUBLE_INFINITY;
    FOR_EACH_WIDTH (width, chunk->widths) {
        for (size_t lane = 0; lane < chunk->judged[width]; lane++) {
            const Verdict verdict = trial.verdicts[width][lane];
            most = isfinite(verdict.most_error) || verdict.rule == RULE_UNWRITTEN
                       ? fmax(most, verdict.most_error)
                       : most;
        }
    }
    HOLD(fmax(peaks[0].error, peaks[1].error) <= 2.02 * most + 0.05);
}

static void run_trial(const Subject *subject) {
    static Tally tallies[WIDTH_COUNT];
    const Chunk chunk = make_chunk(subject);
    trials++;
    HOLD(shortcuts_permitted(subject).scan);
    Peak peaks[MOST_LANES / BLOCK_LANES] = {0};
    const bool hunts = draw(2);
    HOLD(!check_chunk(&chunk, tallies, hunts ? peaks : NULL).found);
    compare_peaks(&chunk, peaks);
    FOR_EACH_WIDTH (width, chunk.widths) {
        Tally want = tally_by_the_judge(&chunk, width);
        compare_tallies(&tallies[width], &want);
        tally_clear(&want);
        tally_clear(&tallies[width]);
    }
}

// Each set of build options, on a full device and on an embedded one that has as little as it may; and then
// the user's budgets.
static const char *const options[] = {"",
                                      "-cl-denorms-are-zero",
                                      "-cl-fast-relaxed-math",
                                      "-cl-finite-math-only",
                                      "-cl-no-signed-zeros",
                                      "-cl-fp32-correctly-rounded-divide-sqrt",
                                      "-cl-fast-relaxed-math -cl-std=CL1.2"};
static const struct {
    double ceiling;
    size_t options;
    bool loosens;
} ceilings[] = {{0, 0}, {0.25, 0}, {1, 1}, {100, 2}, {20, 0, true}, {20, 2, true}};

enum { ON_DEVICES = 2 * G_N_ELEMENTS(options), CONDITIONS = ON_DEVICES + G_N_ELEMENTS(ceilings) };

static Settings *settings_for(size_t condition) {
    Settings *settings = made_up_settings();
    const bool embedded = condition < ON_DEVICES && condition % 2;
    settings->max_ulp = condition < ON_DEVICES ? DOUBLE_INFINITY : ceilings[condition - ON_DEVICES].ceiling;
    settings->has_own_budget = condition >= ON_DEVICES && ceilings[condition - ON_DEVICES].loosens;
    g_strlcpy(settings->build_options,
              options[condition < ON_DEVICES ? condition / 2 : ceilings[condition - ON_DEVICES].options],
              MAX_BUILD_OPTIONS);
    settings->device.capabilities.embedded = embedded;
    settings->device.capabilities.version = embedded ? 120 : 310;
    for (Type type = TYPE_HALF; embedded && type <= TYPE_FLOAT; type++) {
        settings->device.capabilities.reals[type] = (RealSupport){.present = true, .inf_nan = condition > 1};
    }
    return settings;
}

static void try_program(Group group, uint32_t program, Width width) {
    Rules tried[CONDITIONS];
    const Definition *last = NULL;
    for (size_t condition = 0; condition < CONDITIONS; condition++) {
        const Settings *settings = settings_for(condition);
        const Variant variant = variant_of(group, program, settings);
        if (condition == 0) {
            fill_pool(group, &variant, settings);
        }
        // Padding can only cost a trial more.
        memcpy(&tried[condition], &variant.subject.rules, sizeof(Rules));
        size_t same = 0;
        while (memcmp((const char *)&tried[same], (const char *)&tried[condition], sizeof(Rules)) != 0) {
            same++;
        }
        g_snprintf(trial.name, sizeof trial.name, "%s, program %u, condition %zu", case_name(group, V1).text,
                   program, condition);
        // The true value of two operations depends on how the first is rounded, if it is.
        if (condition > 0 && (tried[condition].rounding != tried[condition - 1].rounding ||
                              variant.subject.outputs[0] != last)) {
            for (size_t i = 0; i < POOL; i++) {
                pool.exact[i].source = BY_SCREEN;
            }
        }
        last = variant.subject.outputs[0];
        if (same == condition) {
            const Subject subject = variant_subject(&variant, width);
            run_trial(&subject);
        }
    }
}

static void try_every_row(void) {
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Function *row = catalog_function(group.function);
        if (!row->result || group.mode != MODE_STRICT) {
            continue;
        }
        if (group.form == FORM_BUFFER || (group.form == FORM_LITERAL && row->result->by_spec_alone)) {
            try_program(group, PROGRAM_PLAIN, V4);
        }
        if (group.form == FORM_BUFFER && differs_for_scalars(row->result, group.type)) {
            try_program(group, PROGRAM_PLAIN, V1);
        }
        for (uint32_t i = 0;
             group.form == FORM_NESTED && row->compositions && row->compositions[i].expression; i++) {
            try_program(group, PROGRAM_FIRST_COMPOSITION + i, V4);
        }
    }
}

TEST(the_tallies_are_the_judges) {
    made_up_settings();
    for (size_t round = 0; round < ROUNDS; round++) {
        try_every_row();
    }
    for (Rule rule = 0; rule < RULE_OVERRUN; rule++) {
        assert_true(broken[rule] > 0);
    }
    for (Observation kind = 0; kind < OBSERVATION_COUNT; kind++) {
        assert_true(seen[kind] > 0 || kind == OBSERVED_BEYOND_DERIVED);
    }
}

static Subject subject_named(const char *name) {
    const Settings *settings = made_up_settings();
    return variant_of(group_named(name), PROGRAM_PLAIN, settings).subject;
}

// Its results are those of the screen, so only MPFR can tell.
TEST(a_wrong_screen_is_caught_by_the_samples_of_the_host_and_of_the_device_screen) {
    static Tally tallies[WIDTH_COUNT];
    Subject subject = subject_named("pow.float.strict.buffer");
    Definition wrong = *subject.outputs[0];
    wrong.screen = subject_named("fmax.float.strict.buffer").outputs[0]->screen;
    subject.outputs[0] = &wrong;
    const uint64_t three = encode_real(FLOAT_FORMAT, 3);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        store_packed(32, trial.input, lane, three);
        trial.places[lane] = (uint32_t)lane;
    }
    trial.worst_so_far[V1] = (WorstSoFar){error_rank(10, false), 0};
    Chunk chunk = {&subject,
                   true,
                   ONLY(V1),
                   trial.input,
                   {{trial.input}},
                   .judged = {BLOCK_LANES},
                   .origin = {.order = 1},
                   .worst_so_far = trial.worst_so_far,
                   .known = trial.known};
    const Disagreement on_host = check_chunk(&chunk, tallies, NULL);
    assert_true(on_host.found && on_host.in.bits[0] == three);
    tally_clear(tallies);
    chunk.first_input = 1000 * BLOCK_LANES;
    assert_false(check_chunk(&chunk, tallies, NULL).found);
    tally_clear(tallies);
    chunk.places = trial.places;
    assert_true(check_chunk(&chunk, tallies, NULL).found);
    tally_clear(tallies);
}

TEST(a_rule_that_is_not_listed_permits_no_shortcut) {
    Subject subject = subject_named("pow.float.strict.buffer");
    const Shortcuts usual = shortcuts_permitted(&subject);
    assert_true(usual.one_bound && usual.scan && usual.fast_pass && usual.fast_fail && usual.zeros_alike &&
                usual.device_screen);
    subject.rules.finite_only = true;
    const Shortcuts fewer = shortcuts_permitted(&subject);
    assert_true(fewer.scan && fewer.one_bound && !fewer.fast_fail && !fewer.device_screen);
    subject.rules.rounding = TOWARD_NEGATIVE + 1;
    const Shortcuts none = shortcuts_permitted(&subject);
    assert_memory_equal(&none, &(Shortcuts){0}, sizeof none);
}

// An argument is another seed.
int main(int count, char **arguments) {
    seed = count > 1 ? g_ascii_strtoull(arguments[1], NULL, 10) : seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tallies_are_the_judges),
        cmocka_unit_test(a_wrong_screen_is_caught_by_the_samples_of_the_host_and_of_the_device_screen),
        cmocka_unit_test(a_rule_that_is_not_listed_permits_no_shortcut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
