#include "common/run/plan.h"

#include "common/catalog/terms.h"
#include "common/run/listed.h"
#include "common/run/witness.h"
#include "common/support/quit.h"
#include "common/support/text.h"

// A segment of more chunks than this is worth a build on every shard.
enum { SMALL_SEGMENT_CHUNKS = 8 };

typedef struct {
    uint64_t offset, count;
    char *problem;
} ListedInputs;

typedef struct {
    Plan *plan;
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

Job plan_job(const Plan *plan, const PlannedGroup *planned, Task task) {
    const Segment *segment = find_segment(planned, &task.ordinal);
    return (Job){planned->group, *segment, task.widths & segment->widths, segment->first_chunk + task.ordinal,
                 .settings = &plan->shared.shared->settings};
}

static bool owns_chunk(const Selection *selection, const PlannedGroup *planned, const Segment *segment,
                       uint64_t chunk) {
    const uint64_t turn = chunks_of(segment) > SMALL_SEGMENT_CHUNKS ? chunk : 0;
    return (scramble(planned->number) % selection->shard_count + turn) % selection->shard_count ==
           selection->shard - 1;
}

bool plan_owns(const Plan *plan, const PlannedGroup *planned, uint64_t ordinal) {
    const Segment *segment = find_segment(planned, &ordinal);
    return owns_chunk(plan->selection, planned, segment, ordinal);
}

uint32_t planned_live_widths(const PlannedGroup *planned) {
    uint32_t live = 0;
    FOR_EACH_WIDTH (width, planned->widths) {
        live |= planned->cases[width]->halt == HALT_NONE ? ONLY(width) : 0;
    }
    return live;
}

bool planned_is_finished(const PlannedGroup *planned) {
    bool finished = true;
    FOR_EACH_WIDTH (width, planned_live_widths(planned)) {
        finished = finished && planned->cases[width]->tally.chunks == planned->cases[width]->own_chunks;
    }
    return finished;
}

static void free_listed(void *listed) {
    g_free(((ListedInputs *)listed)->problem);
    g_free(listed);
}

static const ListedInputs *listed_inputs(Planning *planning, const Subject *subject) {
    uint32_t key = 1;
    for (size_t k = 0; k < subject->arity; k++) {
        key = key * TYPE_COUNT * 2 + subject->argument_types[k];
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
        const ListedInputs *listed = listed_inputs(planning, &subject);
        *effort = (Effort){.level = effort->level, .kind = INPUTS_LISTED, .inputs = listed->count};
        common->listed_offset = listed->offset;
        problem = g_strdup(listed->problem);
    }
    return problem;
}

// Returns NULL, or why the group is skipped.
static char *add_segments(Planning *planning, PlannedGroup *planned, bool thorough) {
    const Selection *selection = planning->plan->selection;
    const Settings *settings = &planning->plan->shared.shared->settings;
    const Group group = planned->group;
    Effort effort = {selection->level, INPUTS_AIMED, selection->inputs, thorough, selection->ranges->len > 0};
    Segment common = {.seed = selection->seed};
    // Slices of a second or less, a runner each at a time.
    const double slices = ceil(selection->hunt_seconds);
    if (slices > 0) {
        effort.kind = INPUTS_HUNTED;
        effort.inputs = (uint64_t)slices * selection->jobs;
    }
    char *problem = read_users_inputs(planning, group, &effort, &common);
    planning->any_suited |= !problem;
    if (problem && !planning->first_problem) {
        planning->first_problem = g_strdup_printf("%s: %s", catalog_function(group.function)->name, problem);
    }
    if (problem || (problem = group_lacking(group, settings))) {
        return problem;
    }
    if (selection->has_chunk) {
        add_one_chunk(group, settings, effort, selection->chunk, planned->segments);
    } else {
        function_engine(catalog_function(group.function))
            ->add_segments(group, settings, effort, planned->segments);
    }
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        Segment *segment = segment_at(planned, i);
        segment->seed = common.seed;
        segment->listed_offset = common.listed_offset;
        segment->seconds = slices > 0 ? selection->hunt_seconds / slices : 0;
        memcpy(segment->ranges, common.ranges, sizeof segment->ranges);
    }
    if (selection->add_witnesses && effort.kind == INPUTS_AIMED && !effort.ranged && !selection->has_chunk) {
        add_witnesses(selection, planning->plan->shared, group, planned->widths, planned->segments);
    }
    return NULL;
}

static void count_chunks(Plan *plan, PlannedGroup *planned) {
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *segment = segment_at(planned, i);
        const uint64_t chunks = chunks_of(segment);
        const uint32_t shards = plan->selection->shard_count;
        uint64_t own = 0;
        for (uint64_t first = 0; first < MIN(chunks, shards); first++) {
            own += owns_chunk(plan->selection, planned, segment, first)
                       ? (chunks - first + shards - 1) / shards
                       : 0;
        }
        planned->ordinals += chunks;
        FOR_EACH_WIDTH (width, planned->widths & segment->widths) {
            planned->cases[width]->planned_chunks += chunks;
            planned->cases[width]->own_chunks += own;
            plan->own_inputs += own * MIN(segment->chunk_inputs, segment->inputs);
        }
    }
}

static void free_group(void *data) {
    PlannedGroup *planned = data;
    FOR_EACH_WIDTH (width, planned->widths) {
        g_free(planned->cases[width]->reason);
        g_free(planned->cases[width]->build_log);
        g_free(planned->cases[width]->kernel_source);
        g_free(planned->cases[width]);
    }
    g_array_unref(planned->segments);
    g_array_unref(planned->unfinished);
    g_free(planned);
}

static void add_group(Planning *planning, Group group, Chosen chosen) {
    Plan *plan = planning->plan;
    PlannedGroup *planned = g_new(PlannedGroup, 1);
    *planned = (PlannedGroup){group, chosen.widths, plan->groups->len,
                              .segments = g_array_new(FALSE, FALSE, sizeof(Segment)),
                              .unfinished = g_array_new(FALSE, FALSE, sizeof(Task))};
    planned->is_home = owns_chunk(plan->selection, planned, &(Segment){.chunk_inputs = 1}, 0);
    g_ptr_array_add(plan->groups, planned);
    g_autofree char *reason = add_segments(planning, planned, chosen.thorough);
    FOR_EACH_WIDTH (width, planned->widths) {
        planned->cases[width] = g_new0(Case, 1);
    }
    count_chunks(plan, planned);
    FOR_EACH_WIDTH (width, planned->widths) {
        if (planned->cases[width]->planned_chunks == 0) {
            planned->cases[width]->halt = HALT_SKIP;
            planned->cases[width]->reason =
                g_strdup(reason                       ? reason
                         : plan->selection->has_chunk ? "the case has no such chunk"
                                                      : "the case cannot be run with these options");
        }
    }
}

Plan *plan_new(const Selection *selection, SharedFile shared) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){selection, shared, g_ptr_array_new_with_free_func(free_group), 0};
    g_autofree char *text = selection->inputs_from
                                ? read_text_file(selection->inputs_from, MAX_LISTED_FILE_BYTES)
                                : g_strdup(selection->at);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(NULL, NULL, NULL, free_listed);
    Planning planning = {
        plan,
        {text, selection->inputs_from ? selection->inputs_from : "--at", selection->inputs_from != NULL},
        listed,
        NULL,
        false};
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        const Chosen chosen = selection_choose(selection, &shared.shared->settings.impl, group);
        if (chosen.widths) {
            add_group(&planning, group, chosen);
        }
    }
    if (planning.first_problem && !planning.any_suited) {
        quit(EXIT_BAD_USAGE, "%s", planning.first_problem);
    }
    g_free(planning.first_problem);
    return plan;
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->groups);
    g_free(plan);
}
