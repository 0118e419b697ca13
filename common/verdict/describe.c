#include "common/verdict/describe.h"

#include "common/catalog/engine.h"
#include "common/text/witness_text.h"
#include "common/verdict/expected.h"
#include "common/verdict/line.h"

enum {
    LARGE_ERROR = 1024,
    SURE_HITS = 64,   // A case that should have met a fault fewer times may have missed it by chance.
    SAMPLE_CHUNKS = 6 // On any device, so many of a segment's are in the sample.
};

// Other inputs find a larger error, by little unless the function is ill-conditioned there. The steps are 1,
// 1.5, 2, 3, 4, 6 and so on. A result with no right digit cannot get worse.
double error_ceiling(double largest, uint64_t count, int precision) {
    const double headroom = (largest < LARGE_ERROR ? 2 : 16) * (largest <= 1              ? 1
                                                                : count < SURE_HITS       ? 32
                                                                : count < WELL_SEEN_COUNT ? 4
                                                                                          : 1);
    int exponent = 0;
    const double fraction = frexp(fmax(largest * headroom, 1), &exponent);
    return largest * headroom >= ldexp(1, precision - 1) ? DOUBLE_INFINITY
                                                         : ldexp(ceil(4 * fraction) / 4, exponent);
}

static uint64_t power_of_two_under(double value) {
    return value < 2 ? 0 : UINT64_C(1) << (int)fmin(log2(value), 62);
}

// The special values are the same under every seed, so what they show does not hang on chance.
static bool is_of_special_values(const Fault *fault) {
    return fault->example->chunk % SEGMENT_NUMBERS == 0;
}

static bool may_have_missed(const CaseResult *result, const CaseResult *kin, const Fault *fault) {
    return !is_of_special_values(fault) &&
           (double)fault->count * (double)result->tally.inputs < SURE_HITS * (double)kin->tally.inputs;
}

static bool meets_a_fault_of(const CaseResult *result, const Fault *fault) {
    bool meets = false;
    FOR_EACH_FAULT (own, result->faults) {
        const Region reach = fault_reach(own);
        meets = meets || regions_meet(&reach, &fault->region);
    }
    return meets;
}

// Among the pooled faults, `has_witness` marks those of the case itself.
static void pool_fault(GArray **pool, const Fault *fault, bool is_own) {
    Fault pooled = {fault->region,
                    .has_witness = is_own,
                    fault->count,
                    is_own ? fault->sample_count : 0,
                    .error = fault->error,
                    is_own ? fault->sample_error : 0,
                    finding_shared(fault->example)};
    if (!is_own) { // Any example of its own is then the plainer.
        pooled.example->beside_undefined = true;
        pooled.example->order |= UINT64_C(1) << 63;
    }
    cells_append(pool, &pooled);
    g_rc_box_release(pooled.example);
}

// Nothing shows that a flake is mended, so its line stays.
static bool is_listed_as_flake(const CaseResult *result, const Fault *fault) {
    bool listed = false;
    FOR_EACH_LINE (line, result->lines) {
        listed = listed || (fault->is_expected && line->status == LISTED_FLAKE && line->has_region &&
                            region_holds(&line->region, &fault->region));
    }
    return listed;
}

static GArray *pooled_faults(const CaseResult *result, const CaseResult *const kin[KIN_COUNT],
                             bool has_literals) {
    g_autoptr(GArray) pool = NULL;
    FOR_EACH_FAULT (fault, result ? result->faults : NULL) {
        if (!is_listed_as_flake(result, fault)) {
            pool_fault(&pool, fault, true);
        }
    }
    for (size_t i = 0; i < KIN_COUNT; i++) {
        FOR_EACH_FAULT (fault, kin[i] && kin[i] != result ? kin[i]->faults : NULL) {
            // A higher level has more literals.
            if (!result || has_literals || may_have_missed(result, kin[i], fault) ||
                meets_a_fault_of(result, fault)) {
                pool_fault(&pool, fault, false);
            }
        }
    }
    return faults_of(pool);
}

static bool has_measure(const Fault *fault) {
    return fault->example->exact[0] && fault->region.rule != RULE_UNWRITTEN;
}

// One special value that was met many times is no tip of a wider fault.
static bool is_thinly_seen(const Fault *fault) {
    bool is_one_value = is_of_special_values(fault) && fault->count >= 16;
    for (size_t k = 0; k < fault->region.arity; k++) {
        is_one_value = is_one_value && fault->region.extents[k].least == fault->region.extents[k].most;
    }
    return fault_may_stray(fault) && !is_one_value;
}

static double share_in(const CaseResult *result, const Fault *fault) {
    uint64_t count = 0;
    FOR_EACH_FAULT (own, result ? result->faults : NULL) {
        count += regions_meet(&own->region, &fault->region) ? own->count : 0;
    }
    return count ? (double)count / (double)MAX(result->tally.inputs, count) : 0;
}

// A pooled fault is taken to be as dense as in the case where it is densest, since a case with far more
// inputs may not have it at all.
static uint64_t inputs_for(const Fault *fault, const CaseResult *result,
                           const CaseResult *const kin[KIN_COUNT]) {
    double share = share_in(result, fault);
    for (size_t i = 0; i < KIN_COUNT; i++) {
        share = fmax(share, share_in(kin[i], fault));
    }
    return (uint64_t)llround((double)fault->count / share);
}

// `inputs` are those that its failures were counted among.
static Expectation line_for(const CaseResult *result, const Fault *fault, uint64_t inputs,
                            bool has_literals) {
    const Rule rule = fault->region.rule;
    const Finding *example = fault->example;
    const bool is_own = fault->has_witness, has_values = is_own && example->witness.lane_count > 0;
    const bool is_flake = is_own && example->intermittent;
    Expectation line = {.status = is_flake                            ? LISTED_FLAKE
                                  : has_values || fault->sample_count ? LISTED_FAIL
                                                                      : LISTED_MAY_FAIL,
                        .has_region = true,
                        .region = fault_reach(fault)};
    line.ceilings[rule] = has_measure(fault) ? error_ceiling(fault->error, fault->count,
                                                             type_format(example->got[0].type).precision)
                                             : DOUBLE_INFINITY;
    if (is_thinly_seen(fault)) {
        line.elsewhere_one_in =
            MAX(power_of_two_under((double)inputs /
                                   (double)(16 + (fault->count < WELL_SEEN_COUNT ? 4 * fault->count : 0))),
                256);
    }
    if (result && result->has_sample && !is_flake) {
        line.has_sample = line.has_count = true;
        line.sample = result->sample;
        line.digest = result->tally.sample_digest;
        line.wrong = fault->sample_count;
        line.inputs = result->tally.sample_inputs;
        line.sample_error = fault->sample_error >= NEGLIGIBLE_ERROR && has_measure(fault)
                                ? sample_ceiling(fault->sample_error)
                                : DOUBLE_INFINITY;
    } else if (!has_literals) { // One literal may put a good part of all calls in the region.
        line.one_in = power_of_two_under(1 / (4 * (double)fault->count / (double)inputs + 1.0 / 64));
    }
    if (has_values) {
        g_autofree char *witness = witness_text(example);
        texts_add(&line.witnesses, "%s", example->shrunk_witness ? example->shrunk_witness : witness);
    }
    return line;
}

static void describe_halt(Texts **texts, const RunRecord *run, const CaseResult *halted, bool is_own) {
    static const Listed statuses[HALT_COUNT] = {[HALT_BUILD_ERROR] = LISTED_BUILD_ERROR,
                                                [HALT_TIMEOUT] = LISTED_TIMEOUT,
                                                [HALT_CRASH] = LISTED_CRASH};
    const bool recurs = is_own && halted->halted_chunk / SEGMENT_NUMBERS < SAMPLE_CHUNKS;
    const Expectation line = {.status = recurs ? statuses[halted->halt] : LISTED_MAY_FAIL,
                              .halt = halted->halt,
                              .has_sample = recurs,
                              .sample = {run->level, run->seed, run->inputs, halted->sample.thorough}};
    texts_add_once(texts, "%s", line_text(&line));
    // Which chunks end before a halt is a matter of timing, so they say nothing of where or how often.
    for (Rule rule = 0; rule < RULE_COUNT; rule++) {
        Expectation wrong = {.status = LISTED_MAY_FAIL, .has_region = true, .region = region_anywhere(rule)};
        wrong.ceilings[rule] = DOUBLE_INFINITY;
        if (halted->tally.broken[rule]) {
            texts_add_once(texts, "%s", line_text(&wrong));
        }
    }
}

Texts *describe_case(const RunRecord *run, const CaseResult *result, const CaseResult *const kin[KIN_COUNT],
                     bool has_literals) {
    Texts *texts = NULL;
    FOR_EACH_LINE (line, result ? result->lines : NULL) {
        if (line->status == LISTED_FLAKE && line->has_region) {
            texts_add(&texts, "%s", line->text);
        }
    }
    if (result && is_drivers_halt(result->halt)) {
        describe_halt(&texts, run, result, true);
        return texts;
    }
    const CaseResult *sound[KIN_COUNT] = {0};
    for (size_t i = 0; i < KIN_COUNT; i++) {
        // Whether a case builds does not depend on its inputs.
        if (kin[i] && is_drivers_halt(kin[i]->halt) &&
            (!result || (kin[i]->halt != HALT_BUILD_ERROR && has_literals))) {
            describe_halt(&texts, run, kin[i], false);
        }
        sound[i] = kin[i] && kin[i]->halt == HALT_NONE ? kin[i] : NULL;
    }
    g_autoptr(GArray) faults = pooled_faults(result, sound, has_literals);
    FOR_EACH_FAULT (fault, faults) {
        const Expectation line = line_for(result, fault, inputs_for(fault, result, sound), has_literals);
        g_autoptr(GPtrArray) witnesses = line.witnesses;
        texts_add_once(&texts, "%s", line_text(&line));
        (void)witnesses;
    }
    return texts;
}
