#include "common/plan/expected_inputs.h"

#include "common/catalog/group_rules.h"
#include "common/support/quit.h"
#include "common/text/witness_text.h"

bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments) {
    const Effort efforts[] = {effort,
                              {LEVEL_STANDARD, INPUTS_AIMED, 0, true, effort.ranged},
                              {LEVEL_FULL, INPUTS_AIMED, 0, true, effort.ranged},
                              {LEVEL_FULL, INPUTS_AIMED, MOST_INPUTS, true, effort.ranged}};
    for (size_t i = 0; i < (effort.kind == INPUTS_AIMED ? G_N_ELEMENTS(efforts) : 1); i++) {
        g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Segment));
        Effort tried = efforts[i];
        tried.single_chunks = true;
        function_engine(catalog_function(group.function))->add_segments(group, settings, tried, all);
        for (uint32_t k = 0; k < all->len; k++) {
            Segment segment = g_array_index(all, Segment, k);
            if (segment_excerpt(&segment, chunk)) {
                g_array_append_val(segments, segment);
                return true;
            }
        }
    }
    return false;
}

bool plan_call(Job *job, Witness witness, GArray *inputs) {
    const Engine *engine = function_engine(catalog_function(job->group.function));
    if (!engine->plan_witness) {
        return false;
    }
    if (engine->plan_witness(job, &witness, inputs)) {
        return job->segment.inputs >= witness.lane_count; // Literals that are not named have no neighbours.
    }
    // Literals that no page has get a program of their own. Its row r has the positions r + 1.
    const uint32_t positions = witness.literal_positions;
    if (!positions || witness.lane_count > 1 || inputs->len == 0) {
        return false;
    }
    witness.literal_positions = 0;
    const bool is_planned = engine->plan_witness(job, &witness, g_array_set_size(inputs, 0));
    job->segment.first_judged = (positions - 1) * ROW_LANES;
    job->segment.judged_lanes = ROW_LANES;
    return is_planned;
}

void add_call_at_each_width(const Plan *plan, PlannedGroup *planned, const Witness *witness) {
    FOR_EACH_WIDTH (width, planned->widths) {
        Job job = {planned->group, .widths = ONLY(width), .settings = &plan->shared.shared->settings};
        g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
        if (witness->lane_count <= width_lanes(width) && plan_call(&job, *witness, inputs)) {
            job.segment.seed = plan->selection->seed;
            job.segment.listed_offset =
                shared_file_add(plan->shared, &g_array_index(inputs, Arguments, 0), inputs->len);
            g_array_append_val(planned->segments, job.segment);
        }
    }
}

// What is being added to a group, for one of its cases.
typedef struct {
    const Plan *plan;
    PlannedGroup *planned;
    const Settings *settings;
    const Engine *engine;
    uint32_t own_segments;
    GHashTable *offsets; // Of the bytes that the group has in the shared file.
    Width width;
} Adding;

// Equal arrays get one offset.
static uint64_t put_in_shared_file(const Adding *adding, const GArray *array) {
    GBytes *bytes = g_bytes_new(array->data, (size_t)array->len * g_array_get_element_size((GArray *)array));
    size_t offset = GPOINTER_TO_SIZE(g_hash_table_lookup(adding->offsets, bytes));
    offset =
        offset ? offset : shared_file_add_bytes(adding->plan->shared, array->data, g_bytes_get_size(bytes));
    g_hash_table_insert(adding->offsets, bytes, GSIZE_TO_POINTER(offset));
    return offset;
}

static Segment *segment_at(const Adding *adding, uint32_t i) {
    return &g_array_index(adding->planned->segments, Segment, i);
}

static bool have_same_inputs(const Segment *a, const Segment *b) {
    const bool is_drawn =
        a->kind != INPUTS_SPECIAL && a->kind != INPUTS_EXHAUSTIVE && a->kind != INPUTS_LISTED;
    return a->number == b->number && a->program == b->program && a->kind == b->kind &&
           a->inputs == b->inputs && (!is_drawn || a->seed == b->seed) &&
           a->listed_offset == b->listed_offset && a->first_judged == b->first_judged &&
           a->judged_lanes == b->judged_lanes && a->work_items == b->work_items &&
           a->local_size == b->local_size;
}

static bool runs_width(const Segment *segment, Width width) {
    return (segment->widths & ~segment->idle_widths & ONLY(width)) != 0;
}

// Has the case run the segment, which other cases of the group may have added already. It runs only in those
// that ask for it: in another, it could show a fault that the level does not.
static Segment *repeat_for_case(const Adding *adding, Segment segment) {
    GArray *segments = adding->planned->segments;
    uint32_t i = adding->own_segments;
    while (i < segments->len && !have_same_inputs(segment_at(adding, i), &segment)) {
        i++;
    }
    if (i == segments->len) {
        segment.repeat = i - adding->own_segments + 1;
        if (segment.repeat > MOST_REPEATS) {
            quit(EXIT_BAD_USAGE, "the expectations give the cases beside %s more than %d calls to make",
                 case_name(adding->planned->group, adding->width).text, MOST_REPEATS);
        }
        segment.widths = segment.idle_widths = 0;
        g_array_append_val(segments, segment);
    }
    Segment *added = segment_at(adding, i);
    const uint32_t running = (added->widths & ~added->idle_widths) | ONLY(adding->width);
    // It is built with the widths of the case's own segments, so that their program serves.
    for (uint32_t k = 0; k < adding->own_segments; k++) {
        const Segment *own = segment_at(adding, k);
        if (own->program == added->program && (own->widths & ONLY(adding->width))) {
            added->widths |= own->widths;
        }
    }
    added->widths |= running;
    added->idle_widths = added->widths & ~running;
    return added;
}

// False if the case cannot make that call.
static bool add_call(const Adding *adding, const Entry *entry) {
    const Group group = adding->planned->group;
    Witness witness;
    const Subjects subjects = group_subjects(group);
    g_autofree char *problem =
        call_read(entry->at, (CallOrigin){entry->source, .is_stored = true}, &subjects, &witness);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    Job job = {group, .widths = ONLY(adding->width), .settings = adding->settings};
    if (problem || !adding->engine->plan_witness || !adding->engine->plan_witness(&job, &witness, inputs)) {
        return false;
    }
    job.segment.seed = adding->plan->selection->seed;
    job.segment.listed_offset = put_in_shared_file(adding, inputs);
    repeat_for_case(adding, job.segment);
    return true;
}

static Segment *own_segment_like(const Adding *adding, const Segment *wanted) {
    for (uint32_t i = 0; i < adding->own_segments; i++) {
        Segment *own = segment_at(adding, i);
        if (have_same_inputs(own, wanted) && runs_width(own, adding->width)) {
            return own;
        }
    }
    return NULL;
}

// `wanted` are the segments of the recorded inputs. The hard cases are the same at every level and seed.
static void add_recorded_inputs(const Adding *adding, const GArray *wanted, uint64_t seed) {
    for (uint32_t k = 0; k < wanted->len; k++) {
        Segment segment = g_array_index(wanted, Segment, k);
        segment.seed = seed;
        if (runs_width(&segment, adding->width)) {
            Segment *own = own_segment_like(adding, &segment);
            Segment *holder = own ? own : repeat_for_case(adding, segment);
            holder->recorded_widths |= ONLY(adding->width);
        }
    }
    for (uint32_t i = 0; i < adding->own_segments; i++) {
        Segment *own = segment_at(adding, i);
        if (own->number == HARD_CASE_SEGMENT) {
            own->recorded_widths |= ONLY(adding->width);
        }
    }
}

static KnownRegions known_regions(const Adding *adding, const Expectation *expectation) {
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Region));
    for (uint32_t i = 0; i < expectation->scopes->len; i++) {
        const Scope *scope = &g_array_index(expectation->scopes, Scope, i);
        if (scope->has_region) {
            g_array_append_val(regions, scope->region);
        }
    }
    return (KnownRegions){regions->len ? put_in_shared_file(adding, regions) : 0, regions->len, NULL};
}

static void follow_expectation(const Adding *adding, Case *own) {
    own->known = known_regions(adding, own->expectation);
    if (selection_has_own_inputs(adding->plan->selection)) {
        return;
    }
    for (uint32_t i = 0; i < own->expectation->due->len; i++) {
        const Entry *entry = own->expectation->due->pdata[i];
        if (*entry->at && add_call(adding, entry)) {
            texts_add(&own->witnesses, "%s", entry->at);
        }
    }
}

void add_expected_inputs(const Plan *plan, PlannedGroup *planned) {
    g_autoptr(GHashTable) offsets =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Adding adding = {plan,
                     planned,
                     &plan->shared.shared->settings,
                     function_engine(catalog_function(planned->group.function)),
                     planned->segments->len,
                     offsets};
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Segment));
    RecordedInputs wanted_for = {0};
    FOR_EACH_WIDTH (width, planned->widths & ~planned->left_out) {
        Case *own = planned->cases[width];
        adding.width = width;
        if (own->recorded.present && !same_recorded_inputs(own->recorded, wanted_for)) {
            wanted_for = own->recorded;
            const Effort effort = {LEVEL_QUICK, INPUTS_AIMED, wanted_for.inputs, wanted_for.thorough};
            adding.engine->add_segments(planned->group, adding.settings, effort, g_array_set_size(wanted, 0));
        }
        if (own->recorded.present) {
            add_recorded_inputs(&adding, wanted, wanted_for.seed);
        }
        if (own->expectation) {
            follow_expectation(&adding, own);
        }
    }
}
