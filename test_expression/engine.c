#include "test_expression/engine.h"

#include "common/catalog/build_options.h"
#include "common/opencl/link.h"
#include "test_expression/blame.h"
#include "test_expression/explain.h"
#include "test_expression/kernels.h"
#include "test_expression/lines.h"
#include "test_expression/runner_trials.h"
#include "test_expression/segments.h"
#include "test_expression/shrink.h"

// The usual timeout would keep a hunt from ending for many minutes.
enum { HUNT_TIMEOUT_SECONDS = 15 };

enum { MOST_SHRINKING_ROUNDS = 8 }; // For one expression.

static const char *const forms[] = {[FORM_BUFFER] = "buffer",
                                    [FORM_BRANCH] = "branch",
                                    [FORM_LOOP] = "loop",
                                    [FORM_BARRIER] = "barrier",
                                    NULL};

// Relaxed math lets the compiler change an expression's value.
static uint32_t widths(Group group) {
    return group.mode == MODE_RELAXED ? 0 : ALL_WIDTHS;
}

// For the user's own expression, at any width that its text suits.
static const char *own_expression_lacking(Group group, const Settings *settings) {
    Expression expression;
    Witness call;
    g_autofree char *as_scalars = read_written(settings->expressions, false, &expression, &call);
    g_autofree char *as_vectors =
        as_scalars ? read_written(settings->expressions, true, &expression, &call) : NULL;
    g_autofree Evaluator *evaluator = g_new(Evaluator, 1);
    g_autofree char *problem =
        as_vectors ? NULL : evaluator_init(evaluator, &expression, group.mode, settings);
    return problem ? g_intern_string(problem) : NULL;
}

// OpenCL API, Math Intrinsics Options and Optimization Options.
static const char *lacking(Group group, const Settings *settings) {
    static const char *const options[] = {"-cl-mad-enable", "-cl-no-signed-zeros", "-cl-finite-math-only",
                                          "-cl-single-precision-constant"};
    bool changes_values = group_is_unsafe_math(group, settings);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        changes_values = changes_values || group_has_option(group, settings, options[i]);
    }
    if (changes_values) {
        return "the build options let the compiler change the value of an expression";
    }
    return settings->has_own_expression ? own_expression_lacking(group, settings) : NULL;
}

static const char *budget_text(Group group) {
    (void)group;
    return "as its last step";
}

static bool write_prototype(GString *source, Group group, Width width, const char *name) {
    (void)source, (void)group, (void)width, (void)name;
    return false;
}

static bool is_trivial(Value value) {
    const Format format = type_format(value.type);
    if (!is_real(format)) {
        return value.bits <= 1 || (format.is_signed && value.bits == all_bits(format));
    }
    const uint64_t size = magnitude_bits(format, value.bits);
    return size == 0 || size == one_bits(format) || size >= infinity_bits(format);
}

static void count_inputs(const Job *job, const Instance *instance, Tally tallies[WIDTH_COUNT]) {
    const Expression *expression = &instance->evaluator.expression;
    const Type type = expression->nodes[expression->results[0]].type;
    Tally *tally = &tallies[first_width(job->widths)];
    tally->inputs += instance->count;
    for (uint32_t lane = 0; lane < instance->count; lane++) {
        tally->nontrivial += !is_trivial((Value){type, instance->want[lane][0]});
    }
    job_digest_inputs(job, &(uint32_t){g_str_hash(instance->text)}, sizeof(uint32_t), tallies);
    job_digest_inputs(job, instance->inputs, instance->count * sizeof(Arguments), tallies);
}

// The failures go in the cell of the expression that they shrink to.
static void add_cell(const Finding *finding, uint32_t count, uint64_t digest, Tally *tally) {
    Cell cell = {region_anywhere(finding->rule), .count = count, .digest = digest,
                 .error = isnan(finding->error) ? 0 : finding->error, .example = finding_shared(finding)};
    cell.region.expression = expression_key(finding->expression);
    tally->broken[finding->rule] += cell.count;
    tally->most_error[finding->rule] = MAX(tally->most_error[finding->rule], cell.error);
    cells_append(&tally->cells, &cell);
    cells_settle(tally->cells);
    g_rc_box_release(cell.example);
}

// An expression may hold several faults, and a known one must not hide the others. So it is shrunk again
// from a wrong lane that no earlier fault accounts for. The last round takes the lanes that are left.
static void add_failures(const Job *job, const Site *site, Instance *failed, uint64_t first_lane,
                         GHashTable *known, Tally *tally) {
    const Observed *observed = &failed->observed;
    const uint64_t digest = wrong_call_digest(job_order(job, first_lane), observed->digest + observed->halt);
    uint64_t first_fault = 0;
    uint32_t left = MAX(observed->wrong_count, 1);
    for (uint32_t round = 1; left > 0; round++) {
        Finding finding = job_finding(job, first_lane + observed->lane);
        shrink_failure(site, failed, known, &finding);
        const uint32_t marked = instance_wrong_lanes(failed);
        const uint32_t unexplained = round < MOST_SHRINKING_ROUNDS ? MIN(marked, left - 1) : 0;
        const uint64_t fault = expression_key(finding.expression);
        add_cell(&finding, left - unexplained, fault == first_fault ? 0 : digest, tally);
        first_fault = round == 1 ? fault : first_fault;
        left = unexplained;
        if (left > 0) {
            instance_observe_next_wrong(failed);
        }
    }
}

static void run_turn(const Job *whole, Width width, uint64_t turn, GHashTable *known,
                     Tally tallies[WIDTH_COUNT]) {
    Job job = *whole;
    job.widths = ONLY(width);
    Site site = site_of(&job, width);
    const double timeout = job.settings->timeout_seconds;
    site.trials = runner_trials(job.settings, site.is_hunt ? MIN(timeout, HUNT_TIMEOUT_SECONDS) : timeout);
    g_autoptr(GPtrArray) instances = chunk_instances(&job, width, turn);
    run_instances(&site, (Instance **)instances->pdata, instances->len);
    for (uint32_t i = 0; i < instances->len; i++) {
        Instance *instance = instances->pdata[i];
        if (instance->observed.ending == WAS_NOT_RUN) {
            link_abandon(REPLY_HARNESS_ERROR, "%s could not be run: %s", instance->text,
                         instance->observed.reason);
        }
        count_inputs(&job, instance, tallies);
        if (job.settings->has_own_expression && line_has_call(job.settings->expressions)) {
            tallies[width].only = job_finding(&job, instance->observed.lane);
            instance_describe(instance, &tallies[width].only);
        }
        if (instance->observed.ending != WAS_RIGHT) {
            const uint64_t first_lane = turn * job.segment.chunk_inputs + (uint64_t)i * EXPRESSION_LANES;
            add_failures(&job, &site, instance, first_lane, known, &tallies[width]);
        }
    }
}

// Half the turns are the first width's.
static Width hunted_width(uint32_t widths, uint64_t word) {
    const uint64_t skipped = word % 2 ? 0 : word / 2 % (uint64_t)__builtin_popcount(widths);
    for (uint64_t i = 0; i < skipped; i++) {
        widths &= widths - 1;
    }
    return first_width(widths);
}

static GHashTable *texts_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// A turn may outlast its chunk's seconds, which the runner's later chunks then make up for. No record holds a
// hunt, so its chunks may share the faults that they know.
static void hunt(const Job *job, Tally tallies[WIDTH_COUNT]) {
    static _Thread_local double seconds_left;
    static _Thread_local GHashTable *known;
    if (!known) {
        known = texts_set_new();
    }
    seconds_left += job->segment.seconds;
    for (uint64_t turn = 0; seconds_left > 0; turn++) {
        const int64_t start = g_get_monotonic_time();
        const uint64_t word = random_word(job->chunk * TYPE_COUNT + job->group.type, turn);
        run_turn(job, hunted_width(job->widths, word), turn, known, tallies);
        seconds_left -= (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    }
}

static void finish(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    (void)batch, (void)spare;
    if (job->segment.kind == INPUTS_HUNTED) {
        hunt(job, tallies);
    } else {
        FOR_EACH_WIDTH (width, job->widths & ~job->segment.idle_widths) {
            g_autoptr(GHashTable) known = texts_set_new();
            run_turn(job, width, 0, known, tallies);
        }
    }
    job_mark_tallies(job, tallies);
}

// The kernel of all the chunk's expressions.
static Reproducer *chunk_kernel(const Job *job, const Site *site, const Finding *finding) {
    const uint64_t lane = finding ? finding->lane : 0;
    g_autoptr(GPtrArray) all = chunk_instances(job, site->width, lane / job->segment.chunk_inputs);
    if (all->len == 0) {
        return NULL;
    }
    Instance *const *instances = (Instance **)all->pdata;
    Reproducer *kernel = kernel_new(site, instances, all->len);
    const uint64_t place = lane % job->segment.chunk_inputs;
    if (finding && finding->rule != RULE_NO_RESULT) {
        kernel_add_checks(site, instances, all->len, place / instances[0]->lanes,
                          (uint32_t)(place % instances[0]->lanes), kernel);
    }
    return kernel;
}

static void describe(Reproducer *reproducer, const Job *job, const Finding *finding) {
    const Site site = site_of(job, first_width(job->widths));
    g_autoptr(Reproducer) made = finding && finding->witness.lane_count ? kernel_of_finding(&site, finding)
                                                                        : chunk_kernel(job, &site, finding);
    if (made) {
        const Reproducer empty = *reproducer;
        *reproducer = *made;
        *made = empty;
    }
}

const Engine expression_engine = {.forms = forms,
                                  .widths = widths,
                                  .quick_widths = expression_quick_widths,
                                  .add_segments = add_expression_segments,
                                  .write_prototype = write_prototype,
                                  .finish = finish,
                                  .describe = describe,
                                  .explain = explain_expressions,
                                  .lacking = lacking,
                                  .budget_text = budget_text,
                                  .check_expression = check_written};
