#include "common/verdict/expected.h"

#include <inttypes.h>

#include "common/text/region_text.h"
#include "common/text/witness_text.h"

// A row of like inputs fails as one, so any limit on a share allows for two rows more.
enum { ROWS_OF_FAILURES = 2 * DRAW_ROW_LANES };

// What the case's faults come to in the regions of some lines.
typedef struct {
    uint64_t count, sample_count;
    double sample_error;
} Sum;

// A case's faults, sorted to its lines. Lines whose regions overlap cannot tell whose a failure is, so they
// form a set, and are counted together.
typedef struct {
    const CaseResult *result;
    uint32_t count;
    const Expectation *lines[MAX_KNOWN_REGIONS];
    uint64_t sets[MAX_KNOWN_REGIONS]; // Each line's, as a mask of lines.
} Sorting;

#define LINE_BIT(i) (UINT64_C(1) << (i))
#define FOR_EACH_BIT(i, mask)                            \
    for (uint32_t i = 0; (i) < MAX_KNOWN_REGIONS; (i)++) \
        if ((mask)&LINE_BIT(i))

// The lines whose regions hold the fault.
static uint64_t lines_holding(const Sorting *sorting, const Fault *fault) {
    uint64_t holding = 0, meeting = 0;
    Region around = {0};
    for (uint32_t i = 0; i < sorting->count; i++) {
        const Region *region = &sorting->lines[i]->region;
        if (sorting->lines[i]->has_region && regions_meet(region, &fault->region)) {
            around = meeting ? around : *region;
            region_join(&around, region);
            meeting |= LINE_BIT(i);
            holding |= region_holds(region, &fault->region) ? LINE_BIT(i) : 0;
        }
    }
    const bool straddles = sorting->result->lines_are_new && meeting && region_holds(&around, &fault->region);
    return holding || !straddles ? holding : meeting;
}

static void join_sets(Sorting *sorting, uint64_t lines) {
    uint64_t all = lines;
    FOR_EACH_BIT(i, lines) {
        all |= sorting->sets[i];
    }
    FOR_EACH_BIT(i, all) {
        sorting->sets[i] = all;
    }
}

static Sorting sort_faults(const CaseResult *result) {
    Sorting sorting = {result};
    FOR_EACH_LINE (line, result->lines) {
        uint64_t overlapping = LINE_BIT(sorting.count);
        for (uint32_t i = 0; i < sorting.count; i++) {
            overlapping |=
                line->has_region && regions_meet(&line->region, &sorting.lines[i]->region) ? LINE_BIT(i) : 0;
        }
        sorting.lines[sorting.count++] = line;
        join_sets(&sorting, overlapping);
    }
    FOR_EACH_FAULT (fault, result->faults) {
        join_sets(&sorting, lines_holding(&sorting, fault));
    }
    return sorting;
}

static Sum found_in(const Sorting *sorting, uint64_t set) {
    Sum sum = {0};
    FOR_EACH_FAULT (fault, sorting->result->faults) {
        if (lines_holding(sorting, fault) & set) {
            sum = (Sum){sum.count + fault->count, sum.sample_count + fault->sample_count,
                        MAX(sum.sample_error, fault->sample_error)};
        }
    }
    return sum;
}

// Whether the case has run the very inputs that the line's count is of.
static bool has_same_sample(const CaseResult *result, const Expectation *line) {
    return line->has_count && line->has_sample && result->has_sample &&
           same_sample(&line->sample, &result->sample) && line->digest == result->tally.sample_digest;
}

// What the lines of a set record. Its `count` is the size of their sample, or 0 if one of them has no count.
static Sum recorded_in(const Sorting *sorting, uint64_t set, bool *is_exact) {
    Sum sum = {UINT64_MAX};
    *is_exact = true;
    FOR_EACH_BIT(i, set) {
        const Expectation *line = sorting->lines[i];
        *is_exact = *is_exact && has_same_sample(sorting->result, line);
        sum = (Sum){MIN(sum.count, line->inputs), sum.sample_count + line->wrong,
                    MAX(sum.sample_error, line->wrong ? line->sample_error : 0)};
    }
    return sum;
}

static bool exceeds_share(uint64_t inputs, const RunRecord *run, uint64_t count, double share) {
    return (double)count > share * (double)inputs + (run->own_inputs ? 0 : ROWS_OF_FAILURES);
}

// How the faults in a set of lines have grown, or NULL.
static const char *growth_in(const Sorting *sorting, const RunRecord *run, uint64_t set) {
    const CaseResult *result = sorting->result;
    bool is_exact = false;
    const Sum found = found_in(sorting, set), recorded = recorded_in(sorting, set, &is_exact);
    if (is_exact && found.sample_count > recorded.sample_count) {
        return kept_format("lists %" PRIu64 " wrong results here, but on the same inputs there are %" PRIu64,
                           recorded.sample_count, found.sample_count);
    }
    if (is_exact && found.sample_error > recorded.sample_error) {
        return kept_format("lists errors up to %g ulp here, but on the same inputs they reach %.4g",
                           recorded.sample_error, found.sample_error);
    }
    double share = 0;
    FOR_EACH_BIT(i, set) {
        const Expectation *line = sorting->lines[i];
        // Other input families may aim a good part of all inputs at one fault.
        share += line->one_in                ? 1 / (double)line->one_in
                 : line->inputs && !is_exact ? 2 * (double)line->wrong / (double)line->inputs + 0.25
                                             : 1;
    }
    // The user's inputs, or every input that there is, lie otherwise than those of the record.
    const bool compares = case_is_complete(result) && result->coverage == COVERED_SAMPLED && !run->own_inputs;
    // Nor does the record count the inputs outside its sample, many of which lie close together.
    const bool by_sample = recorded.count > 0 && result->tally.sample_inputs > 0;
    const uint64_t count = by_sample ? found.sample_count : found.count;
    const uint64_t inputs = by_sample ? result->tally.sample_inputs : result->tally.inputs;
    return compares && exceeds_share(inputs, run, count, share)
               ? kept_format("permits %.2g%% of the results to be wrong here, but %.2g%% are", 100 * share,
                             100 * (double)count / (double)inputs)
               : NULL;
}

static const char *over_ceiling(const Expectation *line, Rule rule, double error) {
    return error > line->ceilings[rule]
               ? kept_format("%s lists %s up to %g ulp, but the error reaches %.6g", line->source,
                             rule_terms[rule].name, line->ceilings[rule], error)
               : NULL;
}

static const char *surprise_inside(const Sorting *sorting, const RunRecord *run, const Fault *fault,
                                   uint64_t holding) {
    const Rule rule = fault->region.rule;
    const Expectation *loosest = sorting->lines[__builtin_ctzll(holding)];
    FOR_EACH_BIT(i, holding) {
        loosest = sorting->lines[i]->ceilings[rule] > loosest->ceilings[rule] ? sorting->lines[i] : loosest;
    }
    const char *over = over_ceiling(loosest, rule, fault_error(sorting->result, fault));
    const char *growth = growth_in(sorting, run, sorting->sets[__builtin_ctzll(holding)]);
    return over ? over : growth ? kept_format("%s %s", loosest->source, growth) : NULL;
}

// A fault that was thinly seen may show in new places, and with any error, on other inputs, but never on its
// sample.
static bool strays_from(const Sorting *sorting, const RunRecord *run, const Fault *fault,
                        const Expectation *line) {
    const CaseResult *result = sorting->result;
    uint64_t outside = 0;
    FOR_EACH_FAULT (other, result->faults) {
        outside +=
            other->region.rule == fault->region.rule && !lines_holding(sorting, other) ? other->count : 0;
    }
    return line->elsewhere_one_in && !run->own_inputs &&
           !(fault->sample_count && has_same_sample(result, line)) &&
           !exceeds_share(result->tally.inputs, run, outside, 1 / (double)line->elsewhere_one_in);
}

// A line with neither a region nor a rule means any wrong result, unless it is of a halt.
static const char *surprise_outside(const Sorting *sorting, const RunRecord *run, const Fault *fault) {
    const Rule rule = fault->region.rule;
    const char *surprise =
        kept_format("%s does not list the rule %s", sorting->lines[0]->source, rule_terms[rule].name);
    for (uint32_t i = 0; surprise && i < sorting->count; i++) {
        const Expectation *line = sorting->lines[i];
        if (line->has_region && line->region.rule == rule) {
            g_autofree char *region = region_text(&line->region);
            surprise = strays_from(sorting, run, fault, line)
                           ? NULL
                           : kept_format("these lie outside every known fault, such as that of %s %s",
                                         line->source, region);
        } else if (line->rules & ONLY(rule)) {
            surprise = over_ceiling(line, rule, sorting->result->tally.most_error[rule]);
        } else if (!line->rules && !line->halt && line->status <= LISTED_FLAKE) {
            surprise = NULL;
        }
    }
    return surprise;
}

void expected_excuse(CaseResult *result, const RunRecord *run) {
    if (!result->lines || !case_is_broken(result)) {
        return;
    }
    const Sorting sorting = sort_faults(result);
    bool halt_is_expected = !is_drivers_halt(result->halt), flaky = false;
    FOR_EACH_LINE (line, result->lines) {
        halt_is_expected = halt_is_expected || permits_halt(line, result->halt);
        flaky = flaky || line->status == LISTED_FLAKE;
    }
    const char *surprise = NULL;
    FOR_EACH_FAULT (fault, result->faults) {
        const uint64_t holding = lines_holding(&sorting, fault);
        const bool is_for_any = !is_one_fault(sorting.lines[0]);
        fault->surprise = holding ? surprise_inside(&sorting, run, fault, holding) : NULL;
        if (!holding || (fault->surprise && is_for_any &&
                         !surprise_outside(&(Sorting){result, 1, {sorting.lines[0]}}, run, fault))) {
            fault->surprise = holding ? NULL : surprise_outside(&sorting, run, fault);
        }
        fault->is_expected = !fault->surprise;
        surprise = surprise ? surprise : fault->surprise;
    }
    if (halt_is_expected) {
        result->status = surprise ? STATUS_FAIL : flaky ? STATUS_FLAKE : STATUS_XFAIL;
    }
    result->reason = surprise && result->halt == HALT_NONE ? surprise : result->reason;
}

typedef enum { STILL_THERE, GONE, UNDECIDED } Fate;

// Whether the case has met again inputs on which the line says that it failed. A chunk is only a hint, since
// its inputs may have changed.
static bool has_met_evidence(const CaseResult *result, const RunRecord *run, const Expectation *line) {
    bool has_values = false, has_met_values = true;
    FOR_EACH_TEXT (witness, line->witnesses) {
        has_values = has_values || is_value_witness(witness);
        has_met_values =
            has_met_values && (!is_value_witness(witness) || texts_have(result->witnesses, witness));
    }
    const bool same_plan = *line->plan && g_str_equal(line->plan, pairs_find(run->identity, "selection"));
    const bool has_run_sample =
        line->has_sample && result->has_sample && same_sample(&line->sample, &result->sample);
    return (!line->witnesses && !line->has_sample) || line->halt == HALT_BUILD_ERROR ||
           (has_values && (has_met_values || same_plan)) || (line->halt && has_run_sample) ||
           (line->wrong > 0 && has_same_sample(result, line));
}

// A failure that another line holds too may be that line's, unless it is a witness's.
static bool shows_its_fault(const Sorting *sorting, uint32_t i) {
    bool is_exact = false;
    const Sum recorded = recorded_in(sorting, sorting->sets[i], &is_exact);
    bool shows = is_exact && sorting->lines[i]->wrong > 0 &&
                 found_in(sorting, sorting->sets[i]).sample_count >= recorded.sample_count;
    FOR_EACH_FAULT (fault, sorting->result->faults) {
        const uint64_t holding = lines_holding(sorting, fault);
        shows = shows || holding == LINE_BIT(i) ||
                ((holding & LINE_BIT(i)) &&
                 (fault->has_witness || sorting->result->lines_are_new || !sorting->lines[i]->witnesses));
    }
    return shows;
}

// The case is complete, so it has no halt.
static Fate fate_of(const Sorting *sorting, const RunRecord *run, uint32_t i) {
    const Expectation *line = sorting->lines[i];
    const bool must_show = line->status == LISTED_FAIL || (line->halt && line->status != LISTED_MAY_FAIL);
    if (!must_show ||
        (line->has_region ? shows_its_fault(sorting, i) : !line->halt && case_is_broken(sorting->result))) {
        return STILL_THERE;
    }
    return has_met_evidence(sorting->result, run, line) ? GONE : UNDECIDED;
}

// Returns whether some line's fault did not show, and yet cannot be called gone.
static bool look_for_fixes(CaseResult *result, const RunRecord *run) {
    const Sorting sorting = sort_faults(result);
    bool undecided = false;
    for (uint32_t i = 0; i < sorting.count && result->status < STATUS_XPASS; i++) {
        const Expectation *line = sorting.lines[i];
        const Fate fate = fate_of(&sorting, run, i);
        undecided = undecided || fate == UNDECIDED;
        if (fate == GONE) {
            g_autofree char *region = line->has_region ? region_text(&line->region) : NULL;
            result->status = STATUS_XPASS;
            result->reason = region
                                 ? kept_format("%s lists a fault that is gone: %s %s", line->source,
                                               rule_terms[line->region.rule].name, region)
                                 : kept_format("%s lists it as %s, which it no longer is: update that line",
                                               line->source, listed_names[line->status]);
        }
    }
    return undecided;
}

double sample_ceiling(double error) {
    const double padded = error * 1.002 + 0.002; // For the screen's own error.
    const double unit = pow(10, floor(log10(padded)) - 2);
    return isfinite(padded) ? g_ascii_strtod(kept_format("%.3g", ceil(padded / unit) * unit), NULL) : padded;
}

bool is_as_recorded(const CaseResult *result) {
    const Sorting sorting = sort_faults(result);
    bool same = case_counts_as(result) != COUNTS_AS_FAILED;
    for (uint32_t i = 0; same && i < sorting.count && case_is_complete(result); i++) {
        bool is_exact = false;
        const Sum found = found_in(&sorting, sorting.sets[i]),
                  recorded = recorded_in(&sorting, sorting.sets[i], &is_exact);
        const bool has_measure = found.sample_error >= NEGLIGIBLE_ERROR;
        same = sorting.lines[i]->status == LISTED_FLAKE ||
               (is_exact && found.sample_count == recorded.sample_count &&
                (!has_measure || sample_ceiling(found.sample_error) >= recorded.sample_error));
    }
    return same;
}

static bool same_lines(const GPtrArray *one, const GPtrArray *other) {
    bool same = texts_count(one) == texts_count(other);
    for (uint32_t i = 0; same && i < texts_count(one); i++) {
        same = ((const Expectation *)one->pdata[i])->text == ((const Expectation *)other->pdata[i])->text;
    }
    return same;
}

static bool lacks_its_sample(const CaseResult *result) {
    bool lacks = false;
    FOR_EACH_LINE (line, result->lines) {
        lacks = lacks || (line->has_count && line->has_sample && !has_same_sample(result, line));
    }
    return lacks;
}

void expected_apply(const Expectations *expectations, RunResults *results) {
    RunRecord *run = &results->run;
    size_t undecided = 0, unsampled = 0;
    FOR_EACH_CASE (result, results->cases) {
        if (expectations->files->len > 0) {
            GPtrArray *lines = expectations_lines(expectations, result->id);
            result->lines_are_new = !same_lines(lines, result->lines);
            g_clear_pointer(&result->lines, g_ptr_array_unref);
            result->lines = lines ? g_ptr_array_ref(lines) : NULL;
        }
        if (result->lines && ((const Expectation *)result->lines->pdata[0])->status == LISTED_SKIP) {
            result->status = STATUS_SKIP;
            result->reason = LEFT_OUT_REASON;
            texts_add_once(&run->deviations, "the expectations skip some cases");
            continue;
        }
        expected_excuse(result, run);
        if (!run->shard_count && !run->own_inputs && case_is_complete(result) && result->tally.inputs > 0) {
            undecided += look_for_fixes(result, run);
            unsampled += lacks_its_sample(result);
        }
    }
    if (undecided) {
        texts_add_once(&run->notices,
                       "%zu listed cases passed without meeting their witnesses, so are not called xpass",
                       undecided);
    }
    if (unsampled) {
        texts_add_once(&run->notices,
                       "%zu listed cases did not run the inputs that their failures were counted on, so only "
                       "a large growth "
                       "would show: update the file, and give --expect to every part of a run",
                       unsampled);
    }
}
