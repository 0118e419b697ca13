#include "common/plan/workload.h"

#include <inttypes.h>

#include "common/plan/program_sets.h"

static void free_program(void *program) {
    g_array_unref(((ProgramLoad *)program)->segments);
    g_free(program);
}

static ProgramLoad *program_for(Workload *workload, GHashTable *known, const SegmentLoad *load,
                                const Segment *segment) {
    const bool is_shared = planned_sharers(load->planned, segment).count > 0;
    const PlannedGroup *owner = is_shared ? load->planned->first_in_cluster : load->planned;
    // Only a literal puts listed inputs in the source, and it has a program number of its own.
    const uint64_t listed =
        segment->kind == INPUTS_LISTED && segment->inputs == 1 ? segment->listed_offset : 0;
    char *key = g_strdup_printf("%u %d %u %u %" PRIu64, owner->number, is_shared,
                                is_shared ? segment->shared_program : segment->program, load->widths,
                                is_shared ? 0 : listed);
    ProgramLoad *program = g_hash_table_lookup(known, key);
    if (!program) {
        program = g_new0(ProgramLoad, 1);
        program->segments = g_array_new(FALSE, FALSE, sizeof(SegmentLoad));
        g_ptr_array_add(workload->programs, program);
    }
    g_hash_table_insert(known, key, program);
    return program;
}

static void add_segment(Workload *workload, GHashTable *known, SegmentLoad load, const Segment *segment) {
    ProgramLoad *program = program_for(workload, known, &load, segment);
    load.compiles =
        program->segments->len == 0 ||
        (segment->work_items && g_array_index(program->segments, SegmentLoad, 0).planned == load.planned);
    g_array_append_val(program->segments, load);
    const double kernels = load.compiles ? __builtin_popcount(load.widths) : 0;
    const double inputs = (double)(segment->inputs - segment->first_chunk * segment->chunk_inputs);
    const double results = inputs * (double)load.left.own_chunks / (double)load.left.chunks *
                           __builtin_popcount(load.widths & ~segment->idle_widths);
    program->kernels += kernels;
    program->chunks += (double)load.left.own_chunks;
    program->results += results;
    workload->kernels += kernels;
    workload->results += results;
}

Workload workload_of(const Plan *plan) {
    Workload workload = {g_ptr_array_new_with_free_func(free_program)};
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < plan->groups->len; i++) {
        PlannedGroup *planned = plan->groups->pdata[i];
        FOR_EACH_WIDTH (width, planned->widths) {
            const Case *own = planned->cases[width];
            workload.cases += own->halt == HALT_NONE && own->tally.chunks < own->own_chunks;
            workload.skipped += own->halt == HALT_SKIP && planned->is_home;
        }
        for (uint32_t k = 0; k < planned->segments->len; k++) {
            const Segment *segment = &g_array_index(planned->segments, Segment, k);
            const SegmentLoad load = {planned, plan_segment_left(plan, planned, k),
                                      planned_live_widths(planned) & segment->widths};
            if (load.left.own_chunks && load.widths) {
                add_segment(&workload, known, load, segment);
            }
        }
    }
    return workload;
}

void workload_clear(Workload *workload) {
    g_clear_pointer(&workload->programs, g_ptr_array_unref);
}
