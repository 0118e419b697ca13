#include "common/opencl/digests.h"

#include "common/opencl/link.h"
#include "common/opencl/source.h"
#include "common/support/embedded.h"

// A work-item makes one digest, so digests take 1/64 of the bytes that they stand for.
enum { WORDS_AN_ITEM = 128, LOCAL_SIZE = 64, MOST_PARTS = 32 };

static Program *program;
static atomic_bool is_trusted;

static size_t words_a_part(Digests digests) {
    return digests.part_bytes / sizeof(uint32_t);
}

static size_t items_a_part(Digests digests) {
    return round_up(words_a_part(digests), (size_t)WORDS_AN_ITEM * LOCAL_SIZE) / WORDS_AN_ITEM;
}

size_t digests_bytes(Digests digests) {
    return digests.parts * items_a_part(digests) * sizeof(uint64_t);
}

uint64_t digests_new_key(void) {
    return (uint64_t)g_random_int() << 32 | g_random_int() | 1;
}

void digests_queue(Batch *batch, Digests digests) {
    static _Thread_local cl_kernel kernel; // Its arguments are the thread's own.
    if (!kernel) {
        kernel = program_create_kernel(program, "digest_parts");
    }
    const size_t items = items_a_part(digests);
    const Launch launch = {digests.parts * items,
                           LOCAL_SIZE,
                           {(uint32_t)words_a_part(digests), (uint32_t)items, (uint32_t)digests.key,
                            (uint32_t)(digests.key >> 32), (uint32_t)(digests.parts * digests.part_bytes)}};
    batch_launch_kernel(batch, program, kernel, batch_device_output(batch), batch_device_output(batch),
                        launch);
}

// Each word counts as one more than it is, so that a device that passes over a zero is found out too.
VECTORISED static void add_weighted(uint64_t *restrict sums, const uint32_t *restrict words, size_t count,
                                    uint64_t weight) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * words[i] + weight;
    }
}

VECTORISED static bool have_these_sums(const uint64_t *reported, const uint64_t *sums, size_t count,
                                       uint64_t key, size_t first_item) {
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        difference |= reported[i] ^ (sums[i] + random_word(key, WORDS_AN_ITEM + first_item + i));
    }
    return difference == 0;
}

uint32_t digests_matching(Digests digests, const uint8_t *reported, const uint8_t *bytes) {
    const size_t words = words_a_part(digests), items = items_a_part(digests);
    g_autofree uint64_t *sums = g_new0(uint64_t, items);
    for (size_t turn = 0; turn * items < words; turn++) {
        add_weighted(sums, (const uint32_t *)(const void *)bytes + turn * items,
                     MIN(items, words - turn * items), random_word(digests.key, turn) | 1);
    }
    uint32_t matching = 0;
    for (size_t part = 0; part < digests.parts; part++) {
        const uint64_t *own = (const uint64_t *)(const void *)reported + part * items;
        if (have_these_sums(own, sums, items, digests.key, part * items)) {
            matching |= ONLY(part);
        }
    }
    return matching;
}

// Results are mostly alike, so they would not show a kernel that reads one part for another, nor one that
// drops a bit which no right result has.
static bool tells_random_parts_apart(Batch *batch, Digests digests) {
    const size_t bytes = digests.parts * digests.part_bytes;
    g_autofree uint64_t *words = g_malloc0(bytes);
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
        words[i] = random_word(~digests.key, i);
    }
    batch_begin(batch, 0, bytes + digests_bytes(digests), FIRST_POISON);
    batch_write_output(batch, words, bytes);
    digests_queue(batch, digests);
    batch_fetch_range(batch, bytes, digests_bytes(digests));
    const uint8_t *reported = batch_wait(batch) + bytes;
    for (size_t part = 0; part < digests.parts; part++) {
        if (digests_matching(digests, reported, (uint8_t *)words + part * digests.part_bytes) != ONLY(part)) {
            return false;
        }
    }
    return true;
}

static Program *build_kernel(void) {
    g_autoptr(GString) source = g_string_new(NULL);
    append_define(source, "WORDS_AN_ITEM", "%d", WORDS_AN_ITEM);
    append_embedded(source, "common/kernels/digest.cl");
    return program_acquire(source->str, "", VIA_SOURCE);
}

bool digests_are_trusted(Batch *batch, size_t parts, size_t part_bytes) {
    static GMutex lock;
    static GHashTable *tried_sizes;
    g_mutex_lock(&lock);
    if (!program) {
        program = build_kernel();
        tried_sizes = g_hash_table_new(NULL, NULL);
        is_trusted = program->built != NULL;
    }
    if (is_trusted && g_hash_table_add(tried_sizes, GSIZE_TO_POINTER(part_bytes * MOST_PARTS + parts - 1)) &&
        !tells_random_parts_apart(batch, (Digests){parts, part_bytes, digests_new_key()})) {
        digests_distrust();
    }
    g_mutex_unlock(&lock);
    return is_trusted;
}

void digests_distrust(void) {
    is_trusted = false;
}
