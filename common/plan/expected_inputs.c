#include "common/plan/expected_inputs.h"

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
    if (!engine->plan_witness || engine->plan_witness(job, &witness, inputs)) {
        return engine->plan_witness != NULL;
    }
    const bool has_other_literals = witness.literal_positions && witness.lane_count == 1 && inputs->len > 0;
    witness.literal_positions = 0;
    return has_other_literals && engine->plan_witness(job, &witness, g_array_set_size(inputs, 0));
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

static uint64_t share(const Adding *adding, const GArray *array) {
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

static bool same_start(const Segment *a, const Segment *b) {
    const bool is_drawn =
        a->kind != INPUTS_SPECIAL && a->kind != INPUTS_EXHAUSTIVE && a->kind != INPUTS_LISTED;
    return a->number == b->number && a->program == b->program && a->kind == b->kind &&
           (!is_drawn || a->seed == b->seed) && a->first_chunk == b->first_chunk &&
           a->listed_offset == b->listed_offset && a->first_judged == b->first_judged &&
           a->judged_lanes == b->judged_lanes && a->work_items == b->work_items &&
           a->local_size == b->local_size;
}

// Has the case run the segment, which other cases of the group may have added already. It runs only in those
// that ask for it: in another, it could show a fault that the level does not.
static Segment *add_for_case(const Adding *adding, Segment segment) {
    GArray *segments = adding->planned->segments;
    uint32_t i = adding->own_segments;
    while (i < segments->len && !(same_start(segment_at(adding, i), &segment) &&
                                  segment_at(adding, i)->inputs == segment.inputs)) {
        i++;
    }
    if (i == segments->len) {
        segment.addition = i - adding->own_segments + 1;
        segment.widths = segment.idle_widths = 0;
        g_array_append_val(segments, segment);
    }
    Segment *added = segment_at(adding, i);
    const uint32_t running = (added->widths & ~added->idle_widths) | ONLY(adding->width);
    for (uint32_t k = 0; k < adding->own_segments; k++) {
        const Segment *own = segment_at(adding, k);
        added->widths |=
            own->program == added->program && (own->widths & ONLY(adding->width)) ? own->widths : 0;
    }
    added->widths |= running;
    added->idle_widths = added->widths & ~running;
    return added;
}

static bool add_chunk_witness(const Adding *adding, ChunkWitness witness) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Segment));
    if (!add_one_chunk(adding->planned->group, adding->settings, (Effort){LEVEL_STANDARD, .thorough = true},
                       witness.chunk, found) ||
        !(g_array_index(found, Segment, 0).widths & ONLY(adding->width))) {
        return false;
    }
    Segment segment = g_array_index(found, Segment, 0);
    const uint64_t before = segment.first_chunk * segment.chunk_inputs;
    // Only a stream of aimed inputs has no end.
    const uint64_t most = segment.kind == INPUTS_AIMED ? segment.chunk_inputs : segment.inputs - before;
    segment.inputs = witness.inputs ? before + MIN(witness.inputs, most) : segment.inputs;
    segment.seed = witness.seed;
    add_for_case(adding, segment);
    return true;
}

static bool add_value_witness(const Adding *adding, const char *text) {
    const Group group = adding->planned->group;
    Witness witness;
    g_autofree char *problem = witness_read(text, group, "a witness", &witness);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    Job job = {group, .widths = ONLY(adding->width), .settings = adding->settings};
    if (problem || !adding->engine->plan_witness || !adding->engine->plan_witness(&job, &witness, inputs)) {
        return false;
    }
    job.segment.seed = adding->plan->selection->seed;
    job.segment.listed_offset = share(adding, inputs);
    add_for_case(adding, job.segment);
    return true;
}

static void add_sample(const Adding *adding, const Sample *sample) {
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Segment));
    adding->engine->add_segments(
        adding->planned->group, adding->settings,
        (Effort){sample->level, INPUTS_AIMED, sample->inputs, sample->thorough, .single_chunks = true},
        wanted);
    for (uint32_t k = 0; k < wanted->len; k++) {
        Segment segment = g_array_index(wanted, Segment, k);
        segment.seed = sample->seed;
        segment.inputs = MIN(segment.inputs, round_up(SAMPLE_INPUTS, segment.chunk_inputs));
        Segment *holder = NULL;
        for (uint32_t i = 0; i < adding->own_segments; i++) {
            Segment *own = segment_at(adding, i);
            const bool holds =
                same_start(own, &segment) && (own->widths & ONLY(adding->width)) &&
                MIN(own->inputs, round_up(SAMPLE_INPUTS, segment.chunk_inputs)) == segment.inputs;
            holder = holds ? own : holder;
        }
        if ((segment.widths & ONLY(adding->width)) && !segment.is_extra) {
            (holder ? holder : add_for_case(adding, segment))->sample_widths |= ONLY(adding->width);
        }
    }
}

static void guide_case(const Adding *adding, const Sample *own) {
    const Selection *selection = adding->plan->selection;
    Case *guided = adding->planned->cases[adding->width];
    g_autoptr(GPtrArray) witnesses = NULL;
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(Region));
    const Sample *sample = NULL;
    FOR_EACH_LINE (line, guided->lines) {
        g_array_append_vals(regions, &line->region, line->has_region && regions->len < MAX_KNOWN_REGIONS);
        texts_extend_once(&witnesses, line->witnesses);
        sample = line->has_sample ? &line->sample : sample;
    }
    guided->known = (KnownRegions){regions->len ? share(adding, regions) : 0, regions->len, NULL};
    if (selection_has_own_inputs(selection)) {
        return;
    }
    guided->has_sample = true;
    guided->sample = sample ? *sample : *own;
    if (sample) {
        add_sample(adding, sample);
    }
    for (uint32_t i = 0; !sample && i < adding->own_segments; i++) {
        segment_at(adding, i)->sample_widths |= segment_at(adding, i)->is_extra ? 0 : ONLY(adding->width);
    }
    FOR_EACH_TEXT (text, witnesses) {
        ChunkWitness chunk;
        if (read_chunk_witness(text, &chunk) ? add_chunk_witness(adding, chunk)
                                             : add_value_witness(adding, text)) {
            texts_add(&guided->witnesses, "%s", text);
        }
    }
}

void add_expected_inputs(const Plan *plan, PlannedGroup *planned, Effort effort) {
    g_autoptr(GHashTable) offsets =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Adding adding = {plan,
                     planned,
                     &plan->shared.shared->settings,
                     function_engine(catalog_function(planned->group.function)),
                     planned->segments->len,
                     offsets};
    const Sample own = {effort.level, plan->selection->seed, effort.inputs, effort.thorough};
    FOR_EACH_WIDTH (width, planned->widths & ~planned->left_out) {
        adding.width = width;
        guide_case(&adding, &own);
    }
}
