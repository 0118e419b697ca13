#include "common/engines/elementwise/hunt.h"

#include "common/engines/elementwise/chunk.h"
#include "common/engines/elementwise/regions.h"

// Short rounds give many generations. Most run one width, since widths often share their code.
enum { ROUND_BLOCKS = 128, ROUNDS_TO_ALL_WIDTHS = 13 };

static GMutex lock;
static GHashTable *regions_by_case;

static Regions *regions_of(Group group) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    (void)locker;
    if (!regions_by_case) {
        regions_by_case = g_hash_table_new(g_str_hash, g_str_equal);
    }
    const CaseName name = case_name(group, V1);
    if (!g_hash_table_contains(regions_by_case, name.text)) {
        g_hash_table_insert(regions_by_case, g_strdup(name.text), g_new0(Regions, 1));
    }
    return g_hash_table_lookup(regions_by_case, name.text);
}

typedef struct {
    Stream stream;
    ArgumentBlock block;
    Regions known; // A copy, which needs no lock.
    Peak peaks[ROUND_BLOCKS];
} HuntStep;

// So that every width meets the worst inputs of all.
static void fill_with_best(HuntStep *round) {
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        const Peak *peak = &round->known.best[lane % SCALE_COUNT][lane / SCALE_COUNT % REGIONS_A_SCALE];
        for (size_t k = 0; k < MAX_ARGUMENTS && peak->error > 0; k++) {
            round->block.bits[k][lane] = peak->in.bits[k];
        }
    }
}

// Half the blocks explore with the function's own families, until the last eighth of the time.
static void make_round(HuntStep *round, const Layout *layout, const Job *job, uint64_t chance, Batch *batch) {
    const Subject *subject = &layout->variant.subject;
    const bool late = job->chunk * 8 >= segment_chunks(&job->segment) * 7;
    uint8_t *input = batch_input(batch, layout->input_bytes);
    for (size_t block = 0; block < layout->lanes / BLOCK_LANES; block++) {
        const uint64_t word = random_word(chance, block);
        if (block == 0 || round->known.best[0][0].error == 0 || (!late && block % 2)) {
            stream_fill(&round->stream, word >> 16, &round->block);
        } else {
            const Box box =
                regions_choose(&round->known, subject, job->segment.ranges, word, late && block % 2);
            box_fill(&box, subject, word, &round->block);
        }
        if (block == 0) {
            fill_with_best(round);
        }
        layout_store_block(layout, &round->block, block * BLOCK_LANES, input);
    }
}

static uint32_t one_width(uint32_t widths, uint64_t turn) {
    for (turn %= (uint64_t)__builtin_popcount(widths); turn > 0; turn--) {
        widths &= widths - 1;
    }
    return widths & (0 - widths);
}

void hunt(Batch *batch, Batch *spare, const Job *job, Tally tallies[WIDTH_COUNT]) {
    const int64_t deadline = g_get_monotonic_time() + (int64_t)(job->segment.seconds * G_USEC_PER_SEC);
    Regions *regions = regions_of(job->group);
    Job part = *job;
    HuntStep *round = g_aligned_alloc0(1, sizeof *round, _Alignof(HuntStep));
    const Variant variant = variant_of(job->group, job->segment.program, job->settings);
    job_stream(job, &variant, &round->stream);
    bool last = false;
    for (uint64_t turn = 0; !last; turn++) {
        last = turn > 0 && g_get_monotonic_time() >= deadline;
        part.widths = last || turn % ROUNDS_TO_ALL_WIDTHS == 0 ? job->widths : one_width(job->widths, turn);
        const Layout layout =
            layout_for(&part, last ? LAUNCH_GRANULE : MIN(job_inputs(job), ROUND_BLOCKS * BLOCK_LANES));
        g_mutex_lock(&lock);
        for (size_t block = 0; block < ROUND_BLOCKS; block++) {
            regions_offer(regions, &variant.subject, round->peaks[block]);
        }
        round->known = *regions;
        g_mutex_unlock(&lock);
        memset(round->peaks, 0, sizeof round->peaks);
        make_round(round, &layout, &part, random_word(round->stream.key + job->chunk, turn), batch);
        chunk_run_part(&layout, &part, batch, spare, tallies, round->peaks);
    }
    g_aligned_free(round);
}
