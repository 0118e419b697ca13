#include "common/plan/plan.h"

#include "common/catalog/group_rules.h"
#include "common/catalog/lacking.h"
#include "common/plan/expected_inputs.h"
#include "common/plan/failure_replays.h"
#include "common/plan/hard_cases.h"
#include "common/plan/program_sets.h"
#include "common/plan/recorded.h"
#include "common/plan/siblings.h"
#include "common/support/quit.h"
#include "common/support/text.h"
#include "common/text/listed.h"
#include "common/text/witness_text.h"

// Starting a segment, with its share of a build, takes about as long as this many results.
enum { SEGMENT_OVERHEAD = 1 << 20 };

typedef struct {
    uint64_t offset, count;
    char *problem;
} ListedInputs;

typedef struct {
    Plan *plan;
    Selection selection; // The plan's, with what the user's file adds to it.
    Listing listing;
    GHashTable *listed; // By argument types.
    char *first_problem;
    bool any_suited;
} Planning;

static Segment *segment_at(const PlannedGroup *planned, uint32_t i) {
    return &g_array_index(planned->segments, Segment, i);
}

static uint64_t chunks_of(const Segment *segment) {
    return segment_chunks(segment) - segment->first_chunk;
}

static const Segment *find_segment(const PlannedGroup *planned, uint64_t *ordinal) {
    uint32_t i = 0;
    for (; *ordinal >= chunks_of(segment_at(planned, i)); i++) {
        *ordinal -= chunks_of(segment_at(planned, i));
    }
    return segment_at(planned, i);
}

const Segment *planned_segment(const PlannedGroup *planned, uint64_t ordinal) {
    return find_segment(planned, &ordinal);
}

void cluster_join(PlannedGroup *first, PlannedGroup *newcomer) {
    PlannedGroup **end = &first->next_in_cluster;
    while (*end) {
        end = &(*end)->next_in_cluster;
    }
    *end = newcomer == first ? NULL : newcomer;
    newcomer->first_in_cluster = first;
    newcomer->is_home = first->is_home;
}

Job plan_job(const Plan *plan, const PlannedGroup *planned, Task task) {
    const Segment *segment = find_segment(planned, &task.ordinal);
    Job job = {planned->group, *segment, task.widths & segment->widths, segment->first_chunk + task.ordinal,
               .settings = &plan->shared.shared->settings};
    FOR_EACH_WIDTH (width, job.widths & planned->widths) {
        job.known[width] = planned->cases[width]->known;
    }
    const PlannedGroup *first = planned->first_in_cluster;
    job.cluster = planned->set || first->next_in_cluster ? first->number + 1 : 0;
    // The last chunk is padded to whole work-groups, whose size may differ.
    if (segment->shares_inputs && job_inputs(&job) == segment->chunk_inputs) {
        job.inputs_id = (job.chunk * SEGMENT_NUMBERS + segment->number) * plan->groups->len + job.cluster;
    }
    return job;
}

// How many of the segment's first `end` chunks are this shard's. A large one is dealt round from its home.
static uint64_t own_chunks_under(const Plan *plan, const PlannedGroup *planned, const Segment *segment,
                                 uint64_t end) {
    if (!is_long_segment(segment) || planned->set) {
        return planned->is_home ? end : 0;
    }
    const uint64_t shards = plan->selection->shard_count;
    const uint64_t first =
        (plan->selection->shard - 1 + shards - scramble(planned->first_in_cluster->number) % shards) % shards;
    return (end + shards - 1 - first) / shards;
}

bool plan_find_job(const Plan *plan, const CaseResult *result, const Finding *finding, Job *job) {
    const PlannedGroup *planned = plan->groups->pdata[result->number / WIDTH_COUNT];
    const uint32_t widths = ONLY(result->number % WIDTH_COUNT);
    const uint64_t chunk = finding ? finding->chunk : result->halted_chunk;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = &g_array_index(planned->segments, Segment, i);
        *job = (Job){planned->group, *segment, widths, chunk / SEGMENT_NUMBERS,
                     .settings = &plan->shared.shared->settings};
        if (segment->number == chunk % SEGMENT_NUMBERS && (segment->widths & widths) &&
            job->chunk >= segment->first_chunk && job->chunk < segment_chunks(segment) &&
            (!finding || (job_order(job, finding->lane) == finding->order && segment->seed == finding->seed &&
                          job_inputs(job) == finding->chunk_inputs))) {
            return true;
        }
    }
    return false;
}

bool plan_owns(const Plan *plan, const PlannedGroup *planned, uint64_t ordinal) {
    const Segment *segment = find_segment(planned, &ordinal);
    return own_chunks_under(plan, planned, segment, ordinal + 1) >
           own_chunks_under(plan, planned, segment, ordinal);
}

static double work_in(const PlannedGroup *planned, const Segment *segment, uint64_t chunks) {
    const int widths =
        __builtin_popcount(planned->widths & ~planned->left_out & segment->widths & ~segment->idle_widths);
    const double inputs = (double)chunks * (double)MIN(segment->chunk_inputs, segment->inputs);
    return chunks && widths ? inputs * widths + SEGMENT_OVERHEAD : 0;
}

// A task that was begun counts as not done.
static uint64_t ordinals_done(const PlannedGroup *planned) {
    return planned->next - MIN(planned->next, planned->unfinished->len);
}

SegmentLeft plan_segment_left(const Plan *plan, const PlannedGroup *planned, uint32_t index) {
    const Segment *segment = segment_at(planned, index);
    SegmentLeft left = {.chunks = chunks_of(segment)};
    for (uint32_t i = 0; i < index; i++) {
        left.first_ordinal += chunks_of(segment_at(planned, i));
    }
    const uint64_t done = ordinals_done(planned);
    const uint64_t passed = MIN(done - MIN(done, left.first_ordinal), left.chunks);
    left.own_chunks = planned_is_finished(planned) ? 0
                                                   : own_chunks_under(plan, planned, segment, left.chunks) -
                                                         own_chunks_under(plan, planned, segment, passed);
    return left;
}

double plan_share_done(const Plan *plan) {
    double all = 0;
    double left = 0;
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        const PlannedGroup *planned = plan->groups->pdata[i];
        const bool finished = planned_is_finished(planned);
        uint64_t done = ordinals_done(planned);
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const Segment *segment = segment_at(planned, k);
            const uint64_t passed = MIN(done, chunks_of(segment));
            const double work =
                work_in(planned, segment, own_chunks_under(plan, planned, segment, chunks_of(segment)));
            all += work;
            left += finished
                        ? 0
                        : work - work_in(planned, segment, own_chunks_under(plan, planned, segment, passed));
            done -= passed;
        }
    }
    return all > 0 ? 1 - left / all : 1;
}

uint32_t planned_live_widths(const PlannedGroup *planned) {
    uint32_t live = 0;
    FOR_EACH_WIDTH (width, planned->widths) {
        const Halt halt = planned->cases[width]->halt;
        live |= halt == HALT_NONE || is_drivers_halt(halt) ? ONLY(width) : 0;
    }
    return live;
}

// A case that has halted runs only some of its chunks, so it is finished when its group has no task left.
bool planned_is_finished(const PlannedGroup *planned) {
    const bool has_tasks = planned->next < planned->ordinals || planned->unfinished->len > 0;
    FOR_EACH_WIDTH (width, planned_live_widths(planned)) {
        const Case *own = planned->cases[width];
        if (own->halt == HALT_NONE ? own->tally.chunks != own->own_chunks : has_tasks) {
            return false;
        }
    }
    return true;
}

static void free_listed(void *listed) {
    g_free(((ListedInputs *)listed)->problem);
    g_free(listed);
}

static const ListedInputs *listed_inputs(Planning *planning, Group group, const Subject *subject) {
    // Functions with the same arguments share one reading, unless the file gives each its own lines.
    uint32_t key =
        listing_names_cases(&planning->listing) ? 1 + (uint32_t)group.function * TYPE_COUNT + group.type : 1;
    planning->listing.function = catalog_function(group.function)->name;
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        key = key * (TYPE_COUNT + 1) + (k < subject->arity ? subject->argument_types[k] : TYPE_COUNT);
    }
    ListedInputs *listed = g_hash_table_lookup(planning->listed, GUINT_TO_POINTER(key));
    if (!listed) {
        g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
        listed = g_new0(ListedInputs, 1);
        listed->problem = listing_read(&planning->listing, subject, inputs);
        listed->count = listed->problem ? 0 : inputs->len;
        listed->offset =
            shared_file_add(planning->plan->shared, (const Arguments *)(void *)inputs->data, listed->count);
        g_hash_table_insert(planning->listed, GUINT_TO_POINTER(key), listed);
    }
    return listed;
}

// Fills in the effort and the parts that all the group's segments share. Returns NULL, or why the user's
// inputs do not suit the group.
static char *read_users_inputs(Planning *planning, Group group, Effort *effort, Segment *common) {
    const Selection *selection = planning->plan->selection;
    const Function *function = catalog_function(group.function);
    if (!planning->listing.text && selection->ranges->len == 0) {
        return NULL;
    }
    if (!function->result) {
        return g_strdup("it takes no arguments to give or limit");
    }
    const Subject subject = subject_of(function->result, function->stored, group.type);
    char *problem = NULL;
    for (uint32_t i = 0; i < selection->ranges->len && !problem; i++) {
        problem = range_read(selection->ranges->pdata[i], &subject, common->ranges);
    }
    if (planning->listing.text && !problem) {
        const ListedInputs *listed = listed_inputs(planning, group, &subject);
        *effort = (Effort){.level = effort->level, .kind = INPUTS_LISTED, .inputs = listed->count};
        common->listed_offset = listed->offset;
        problem = g_strdup(listed->problem);
    }
    return problem;
}

// False if the function's lines in a file of --failures have only replays.
static bool listing_has_values(Planning *planning, Group group) {
    const Function *function = catalog_function(group.function);
    if (!function->result) {
        return false;
    }
    const Subject subject = subject_of(function->result, function->stored, group.type);
    const ListedInputs *listed = listed_inputs(planning, group, &subject);
    return listed->count > 0 || !strstr(listed->problem, NO_INPUTS_PROBLEM);
}

// For an --at that says more than the arguments. Returns NULL, or why it does not suit the group.
static char *add_call(const Plan *plan, PlannedGroup *planned) {
    Witness witness;
    const Subjects subjects = group_subjects(planned->group);
    char *problem = call_read(plan->selection->at, (CallOrigin){"--at"}, &subjects, &witness);
    if (problem) {
        return problem;
    }
    add_call_at_each_width(plan, planned, &witness);
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        segment_at(planned, i)->shows_call = true;
    }
    return NULL;
}

// How many groups share the time of a hunt. Each function and type has all of it, but expressions share it.
static uint32_t hunts_at_once(const Plan *plan, Group own) {
    const Settings *settings = &plan->shared.shared->settings;
    if (plan->selection->hunt_seconds == 0 || !runs_expressions(catalog_function(own.function))) {
        return 1;
    }
    uint32_t count = 0;
    for (Group group = {own.function, .form = UINT32_MAX};
         group_next(&group) && group.function == own.function;) {
        g_autofree char *lacking = group_lacking(group, settings);
        count += !lacking && selection_choose(plan->selection, &settings->impl, group).widths;
    }
    return MAX(count, 1);
}

// Returns NULL, or why the group is skipped.
static char *add_segments(Planning *planning, PlannedGroup *planned, bool thorough) {
    const Selection *selection = planning->plan->selection;
    const Settings *settings = &planning->plan->shared.shared->settings;
    const Group group = planned->group;
    Effort effort = {selection->level, INPUTS_AIMED, selection->inputs, thorough, selection->ranges->len > 0};
    Segment common = {.seed = selection->seed};
    // Slices of a second or less, a runner each at a time.
    const double seconds = selection->hunt_seconds / hunts_at_once(planning->plan, group);
    const double slices = ceil(seconds);
    if (slices > 0) {
        effort.kind = INPUTS_HUNTED;
        effort.inputs = (uint64_t)slices * selection->jobs;
    }
    const bool is_call = selection->at && is_call_text(selection->at);
    char *problem =
        is_call ? add_call(planning->plan, planned) : read_users_inputs(planning, group, &effort, &common);
    const Texts *replays = selection_replays(&planning->selection, group);
    const bool has_only_replays = texts_count(replays) > 0 && !listing_has_values(planning, group);
    if (has_only_replays) {
        g_clear_pointer(&problem, g_free);
    }
    planning->any_suited |= !problem;
    if (problem && !planning->first_problem) {
        planning->first_problem = g_strdup_printf("%s: %s", catalog_function(group.function)->name, problem);
    }
    if (problem || (problem = group_lacking(group, settings))) {
        g_array_set_size(planned->segments, 0);
        return problem;
    }
    if (is_call) {
        add_expected_inputs(planning->plan, planned);
        return NULL;
    }
    if (selection->has_chunk) {
        add_one_chunk(group, settings, effort, selection->chunk, planned->segments);
    } else if (!has_only_replays) {
        function_engine(catalog_function(group.function))
            ->add_segments(group, settings, effort, planned->segments);
    }
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        Segment *segment = segment_at(planned, i);
        segment->seed = common.seed;
        segment->listed_offset = common.listed_offset;
        segment->seconds = slices > 0 ? seconds / slices : 0;
        memcpy(segment->ranges, common.ranges, sizeof segment->ranges);
    }
    add_failure_replays(planning->plan, planned, replays, selection->inputs_from);
    add_hard_cases(planning->plan, planned, common.ranges);
    add_expected_inputs(planning->plan, planned);
    return NULL;
}

static void count_chunks(const Plan *plan, PlannedGroup *planned) {
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = segment_at(planned, i);
        const uint64_t chunks = chunks_of(segment);
        planned->ordinals += chunks;
        FOR_EACH_WIDTH (width, planned->widths & ~planned->left_out & segment->widths) {
            planned->cases[width]->planned_chunks += chunks;
            planned->cases[width]->own_chunks += own_chunks_under(plan, planned, segment, chunks);
        }
    }
}

static void free_group(void *data) {
    PlannedGroup *planned = data;
    FOR_EACH_WIDTH (width, planned->widths) {
        tally_clear(&planned->cases[width]->tally);
        g_free(planned->cases[width]->reason);
        g_free(planned->cases[width]->build_log);
        g_free(planned->cases[width]->kernel_source);
        g_clear_pointer(&planned->cases[width]->witnesses, g_ptr_array_unref);
        g_clear_pointer(&planned->cases[width]->halts, g_array_unref);
        g_free(planned->cases[width]);
    }
    g_array_unref(planned->segments);
    g_array_unref(planned->unfinished);
    g_free(planned);
}

// At quick, a recorded case is tried as thoroughly as it was then, whichever pattern chooses it now.
static bool is_thorough(const Plan *plan, const PlannedGroup *planned, Chosen chosen) {
    if (plan->selection->level != LEVEL_QUICK || plan->shared.shared->settings.impl.given) {
        return chosen.thorough;
    }
    bool thorough = false;
    FOR_EACH_WIDTH (width, planned->widths) {
        const RecordedInputs recorded = planned->cases[width]->recorded;
        thorough |= recorded.present ? recorded.thorough : chosen.thorough;
    }
    return thorough;
}

static const char *why_no_hunt(Group group) {
    const Function *function = catalog_function(group.function);
    if (!function->result || takes_whole_vectors(function->result)) {
        return "a hunt takes only functions that work lane by lane";
    }
    if (!is_real(group_result_format(group))) {
        return "its results are exact, so a hunt has no error to climb; try more --inputs";
    }
    return "a hunt runs only in the buffer form";
}

static const char *why_no_inputs(const Selection *selection, Group group) {
    if (selection->has_chunk) {
        return "the case has no such chunk";
    }
    if (selection->hunt_seconds > 0) {
        return why_no_hunt(group);
    }
    if (selection->at && is_call_text(selection->at)) {
        return "the call of --at needs another form or width";
    }
    return "the case cannot be run with these options";
}

static void add_group(Planning *planning, Group group, Chosen chosen) {
    Plan *plan = planning->plan;
    PlannedGroup *planned = g_new(PlannedGroup, 1);
    *planned = (PlannedGroup){group,
                              chosen.widths,
                              plan->groups->len,
                              .segments = g_array_new(FALSE, FALSE, sizeof(Segment)),
                              .first_in_cluster = planned,
                              .unfinished = g_array_new(FALSE, FALSE, sizeof(Task))};
    const Selection *selection = plan->selection;
    planned->is_home = scramble(planned->number) % selection->shard_count == selection->shard - 1;
    g_ptr_array_add(plan->groups, planned);
    FOR_EACH_WIDTH (width, planned->widths) {
        planned->cases[width] = g_new0(Case, 1);
        plan->case_count++;
        planned->cases[width]->expectation = selection_expectation(selection, group, width);
        planned->cases[width]->recorded = recorded_inputs_of(plan->recorded_runs, group, width);
        if (expectation_skips(planned->cases[width]->expectation)) {
            planned->left_out |= ONLY(width);
        }
    }
    const bool thorough = is_thorough(plan, planned, chosen);
    g_autofree char *reason = add_segments(planning, planned, thorough);
    program_set_join(plan, group, planned, thorough);
    siblings_join(plan, planned);
    count_chunks(plan, planned);
    FOR_EACH_WIDTH (width, planned->widths) {
        if (planned->cases[width]->planned_chunks == 0) {
            planned->cases[width]->halt = HALT_SKIP;
            const char *own = reason ? reason : why_no_inputs(selection, group);
            planned->cases[width]->reason = g_strdup(planned->left_out & ONLY(width) ? LEFT_OUT_REASON : own);
        }
    }
}

// Any run of quick's inputs can be recorded later, by a merge.
static GArray *runs_to_follow(const Selection *selection, const Settings *settings) {
    GArray *runs = recorded_runs_new();
    if (selection_has_own_inputs(selection)) {
        return runs;
    }
    for (uint32_t i = 0; i < array_length(selection->recorded_runs); i++) {
        recorded_runs_add(runs, &g_array_index(selection->recorded_runs, RecordedRun, i));
    }
    if (selection->records ||
        (selection->level == LEVEL_QUICK && selection->inputs <= MOST_RECORDED_INPUTS)) {
        const RecordedRun own = run_to_record(selection->patterns, selection->excludes, selection->seed,
                                              selection->inputs, settings->impl.given);
        recorded_runs_add(runs, &own);
    }
    return runs;
}

Plan *plan_new(const Selection *selection, SharedFile shared) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){selection,
                   shared,
                   g_ptr_array_new_with_free_func(free_group),
                   .sets = g_ptr_array_new_with_free_func(program_set_free),
                   .hard_cases = hard_cases_load(selection->hard_cases),
                   .recorded_runs = runs_to_follow(selection, &shared.shared->settings)};
    Settings *settings = &shared.shared->settings;
    settings->has_own_expression = selection->expression != NULL;
    g_strlcpy(settings->expressions,
              selection->expression ? selection->expression : hard_expressions(plan->hard_cases),
              sizeof settings->expressions);
    g_autofree char *text = selection->inputs_from
                                ? read_text_file(selection->inputs_from, MAX_LISTED_FILE_BYTES)
                                : g_strdup(selection->at);
    plan->listed_digest = text ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
    g_autoptr(GHashTable) listed = g_hash_table_new_full(NULL, NULL, NULL, free_listed);
    Planning planning = {
        plan,
        *selection,
        {text, selection->inputs_from ? selection->inputs_from : "--at", selection->inputs_from != NULL},
        listed,
        NULL,
        false};
    g_autoptr(GHashTable) replays =
        listing_names_cases(&planning.listing) ? failure_replays_read(text) : NULL;
    planning.selection.failure_replays = replays;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Chosen chosen = selection_choose(&planning.selection, &shared.shared->settings.impl, group);
        if (chosen.widths) {
            add_group(&planning, group, chosen);
        } else {
            program_set_join(plan, group, NULL, false);
        }
    }
    program_sets_finish(plan);
    if (planning.first_problem && !planning.any_suited) {
        quit(EXIT_BAD_USAGE, "%s", planning.first_problem);
    }
    g_free(planning.first_problem);
    return plan;
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->groups);
    g_ptr_array_unref(plan->sets);
    g_array_unref(plan->recorded_runs);
    hard_cases_free(plan->hard_cases);
    g_free(plan->listed_digest);
    g_free(plan);
}
