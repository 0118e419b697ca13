#include "common/run/witness.h"

#include <inttypes.h>

#include "common/run/listed.h"
#include "common/support/quit.h"
#include "common/support/value_text.h"

typedef struct {
    uint64_t chunk, seed, inputs;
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

static bool is_input_witness(const char *text) {
    return g_ascii_strncasecmp(text, "at", 2) == 0 && g_ascii_isspace(text[2]);
}

static bool read_chunk_witness(const char *text, ChunkWitness *witness) {
    static const char *const words[] = {"chunk", "seed", "inputs"};
    uint64_t *const numbers[] = {&witness->chunk, &witness->seed, &witness->inputs};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        text += strspn(text, " \t");
        if (g_ascii_strncasecmp(text, words[i], strlen(words[i])) != 0) {
            return false;
        }
        char *end = NULL;
        *numbers[i] = g_ascii_strtoull(text + strlen(words[i]), &end, 10);
        text = end;
    }
    return *text == '\0' && witness->inputs > 0;
}

bool is_witness(const char *text) {
    return is_input_witness(text) || read_chunk_witness(text, &(ChunkWitness){0});
}

bool add_one_chunk(Group group, const Settings *settings, Effort effort, uint64_t chunk, GArray *segments) {
    const uint64_t place = chunk / SEGMENT_NUMBERS;
    const Effort efforts[] = {effort,
                              {LEVEL_STANDARD, INPUTS_AIMED, 0, true, effort.ranged},
                              {LEVEL_FULL, INPUTS_AIMED, 0, true, effort.ranged},
                              {LEVEL_FULL, INPUTS_AIMED, MOST_INPUTS, true, effort.ranged}};
    for (size_t i = 0; i < (effort.kind == INPUTS_AIMED ? G_N_ELEMENTS(efforts) : 1); i++) {
        g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Segment));
        function_engine(catalog_function(group.function))->add_segments(group, settings, efforts[i], all);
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

static void add_chunk_witness(Group group, Width width, const Settings *settings, ChunkWitness witness,
                              GArray *segments) {
    const uint64_t place = witness.chunk / SEGMENT_NUMBERS;
    for (uint32_t i = 0; i < segments->len; i++) {
        const Segment *planned = &g_array_index(segments, Segment, i);
        if (planned->number == witness.chunk % SEGMENT_NUMBERS && planned->seed == witness.seed &&
            (planned->widths & ONLY(width)) && place >= planned->first_chunk &&
            place < segment_chunks(planned) &&
            MIN(planned->chunk_inputs, planned->inputs - place * planned->chunk_inputs) == witness.inputs) {
            return;
        }
    }
    if (add_one_chunk(group, settings, (Effort){LEVEL_STANDARD, .thorough = true}, witness.chunk, segments)) {
        Segment *added = &g_array_index(segments, Segment, segments->len - 1);
        added->seed = witness.seed;
        added->inputs = place * added->chunk_inputs + MIN(witness.inputs, added->chunk_inputs);
    }
}

static void add_input_witnesses(SharedFile shared, Group group, GPtrArray *texts, GArray *segments) {
    const Function *function = catalog_function(group.function);
    const Subject subject = subject_of(function->result, function->stored, group.type);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(Arguments));
    for (uint32_t i = 0; i < texts->len; i++) {
        const Listing listing = {(char *)texts->pdata[i] + strlen("at"), "a witness of the expectations",
                                 false};
        const char *problem = listing_read(&listing, &subject, inputs);
        if (problem) {
            quit(EXIT_BAD_USAGE, "%s.%s: %s", function->name, type_name(group.type), problem);
        }
    }
    const uint32_t before = segments->len;
    const Effort effort = {.kind = INPUTS_LISTED, .inputs = 1};
    // Each fills a launch, as it did when it was found to fail alone.
    for (uint32_t i = 0; i < inputs->len; i++) {
        function_engine(function)->add_segments(group, &shared.shared->settings, effort, segments);
        if (segments->len > before + i) {
            Segment *added = &g_array_index(segments, Segment, before + i);
            added->number = WITNESS_SEGMENT;
            added->listed_offset = shared_file_add(shared, &g_array_index(inputs, Arguments, i), 1);
        }
    }
}

void add_witnesses(const Selection *selection, SharedFile shared, Group group, uint32_t widths,
                   GArray *segments) {
    g_autoptr(GPtrArray) input_texts = g_ptr_array_new();
    FOR_EACH_WIDTH (width, widths) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new();
        selection->add_witnesses(selection->witness_context, case_name(group, width).text, texts);
        for (uint32_t i = 0; i < texts->len; i++) {
            ChunkWitness witness;
            if (read_chunk_witness(texts->pdata[i], &witness)) {
                add_chunk_witness(group, width, &shared.shared->settings, witness, segments);
            } else if (!g_ptr_array_find_with_equal_func(input_texts, texts->pdata[i], g_str_equal, NULL)) {
                g_ptr_array_add(input_texts, texts->pdata[i]);
            }
        }
    }
    if (catalog_function(group.function)->result) {
        add_input_witnesses(shared, group, input_texts, segments);
    }
}
