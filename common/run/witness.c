#include "common/run/witness.h"

#include <inttypes.h>

#include "common/run/listed.h"
#include "common/support/value_text.h"

typedef struct {
    uint64_t chunk, seed, inputs; // 0 inputs for as many as the chunk has.
} ChunkWitness;

char *finding_witness(const Finding *finding) {
    if (!finding->fails_alone) {
        return g_strdup_printf("chunk %" PRIu64 " seed %" PRIu64 " inputs %" PRIu64, finding->chunk,
                               finding->seed, finding->chunk_inputs);
    }
    GString *text = g_string_new("at");
    for (uint32_t k = 0; k < finding->arity; k++) {
        g_string_append_printf(text, " %s", value_exact_text(finding->arguments[k]).text);
    }
    return g_string_free(text, FALSE);
}

bool is_input_witness(const char *text) {
    return g_str_has_prefix(text, "at ");
}

static bool read_chunk_witness(const char *text, ChunkWitness *witness) {
    static const char *const words[] = {"chunk", "seed", "inputs"};
    guint64 numbers[G_N_ELEMENTS(words)] = {0};
    g_auto(GStrv) parts = g_strsplit(text, " ", 2 * G_N_ELEMENTS(words));
    const size_t count = g_strv_length(parts);
    bool read = count >= 4 && count % 2 == 0;
    for (size_t i = 0; read && i < MIN(count / 2, G_N_ELEMENTS(words)); i++) {
        read = g_str_equal(parts[2 * i], words[i]) &&
               g_ascii_string_to_unsigned(parts[2 * i + 1], 10, 0, INT64_MAX, &numbers[i], NULL);
    }
    *witness = (ChunkWitness){numbers[0], numbers[1], numbers[2]};
    return read;
}

bool is_witness(const char *text) {
    return is_input_witness(text) || read_chunk_witness(text, &(ChunkWitness){0});
}

static char *read_input_witness(const char *text, Group group, const char *source, GArray *inputs) {
    const Function *function = catalog_function(group.function);
    if (!function->result) {
        return g_strdup_printf("%s: %s takes no arguments for a witness to give", source, function->name);
    }
    const Subject subject = subject_of(function->result, function->stored, group.type);
    return listing_read(&(Listing){(char *)text + strlen("at"), source, false, true}, &subject, inputs);
}

char *witness_problem(const char *text, Group group, const char *source) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    return is_input_witness(text) ? read_input_witness(text, group, source, inputs) : NULL;
}

bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments) {
    const uint64_t place = chunk / SEGMENT_NUMBERS;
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
            if (segment.number == chunk % SEGMENT_NUMBERS && place < segment_chunks(&segment)) {
                segment.is_excerpt = true;
                segment.first_chunk = place;
                segment.inputs = MIN(segment.inputs, (place + 1) * segment.chunk_inputs);
                g_array_append_val(segments, segment);
                return true;
            }
        }
    }
    return false;
}

static Segment *last_segment(const PlannedGroup *planned) {
    return &g_array_index(planned->segments, Segment, planned->segments->len - 1);
}

static bool holds_chunk(const Segment *segment, ChunkWitness witness) {
    const uint64_t place = witness.chunk / SEGMENT_NUMBERS;
    return segment->number == witness.chunk % SEGMENT_NUMBERS && segment->seed == witness.seed &&
           !segment->host_chunk_inputs && place >= segment->first_chunk && place < segment_chunks(segment) &&
           MIN(segment->chunk_inputs, segment->inputs - place * segment->chunk_inputs) == witness.inputs;
}

// Returns the widths at which the group now runs it.
static uint32_t add_chunk_witness(const Plan *plan, PlannedGroup *planned, uint32_t widths,
                                  ChunkWitness witness) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Segment));
    if (!add_one_chunk(planned->group, &plan->shared.shared->settings,
                       (Effort){LEVEL_STANDARD, .thorough = true}, witness.chunk, found)) {
        return 0;
    }
    Segment segment = g_array_index(found, Segment, 0);
    const uint64_t before = segment.first_chunk * segment.chunk_inputs;
    // Only a stream of aimed inputs has no end.
    const uint64_t most = segment.kind == INPUTS_AIMED ? segment.chunk_inputs : segment.inputs - before;
    witness.inputs = witness.inputs ? MIN(witness.inputs, most) : segment.inputs - before;
    const uint32_t possible = segment.widths &= widths;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        const Segment *other = &g_array_index(planned->segments, Segment, i);
        segment.widths &= holds_chunk(other, witness) ? ~other->widths : ALL_WIDTHS;
    }
    segment.seed = witness.seed;
    segment.inputs = before + witness.inputs;
    segment.witness = planned->segments->len + 1;
    g_array_append_vals(planned->segments, &segment, segment.widths != 0);
    return possible;
}

// It fills a launch, as it did when it was found to fail alone.
static uint32_t add_input_witness(const Plan *plan, PlannedGroup *planned, uint32_t widths,
                                  const char *text) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    g_autofree char *problem = read_input_witness(text, planned->group, "a witness", inputs);
    const uint32_t before = planned->segments->len;
    if (!problem) {
        function_engine(catalog_function(planned->group.function))
            ->add_segments(planned->group, &plan->shared.shared->settings,
                           (Effort){.kind = INPUTS_LISTED, .inputs = 1}, planned->segments);
    }
    if (planned->segments->len == before) {
        return 0;
    }
    Segment *added = last_segment(planned);
    added->number = WITNESS_SEGMENT;
    added->seed = plan->selection->seed;
    added->witness = planned->segments->len;
    added->listed_offset = shared_file_add(plan->shared, &g_array_index(inputs, Arguments, 0), 1);
    return added->widths &= widths;
}

// A witness runs only in the cases that list it: in another, it could show a fault that the level does not.
void add_witnesses(const Plan *plan, PlannedGroup *planned) {
    const Selection *selection = plan->selection;
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    g_autoptr(GHashTable) widths_by_text = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_WIDTH (width, planned->widths & ~planned->left_out) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new();
        selection->add_witnesses(selection->expectations, case_name(planned->group, width).text, texts);
        for (uint32_t i = 0; i < texts->len; i++) {
            const uint32_t widths = GPOINTER_TO_UINT(g_hash_table_lookup(widths_by_text, texts->pdata[i]));
            if (g_hash_table_insert(widths_by_text, texts->pdata[i],
                                    GUINT_TO_POINTER(widths | ONLY(width)))) {
                g_ptr_array_add(distinct, texts->pdata[i]);
            }
        }
    }
    for (uint32_t i = 0; i < distinct->len; i++) {
        char *text = distinct->pdata[i];
        const uint32_t listing = GPOINTER_TO_UINT(g_hash_table_lookup(widths_by_text, text));
        ChunkWitness witness;
        const uint32_t running = read_chunk_witness(text, &witness)
                                     ? add_chunk_witness(plan, planned, listing, witness)
                                     : add_input_witness(plan, planned, listing, text);
        FOR_EACH_WIDTH (width, running) {
            Case *listed = planned->cases[width];
            listed->witnesses = listed->witnesses ? listed->witnesses : g_ptr_array_new();
            g_ptr_array_add(listed->witnesses, text);
        }
    }
}
