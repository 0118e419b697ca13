// Inputs are a pure function of the seed and their place. It prints a digest of them, for comparing hosts.
#include "common/inputs/related_words.h"
#include "common/inputs/stream.h"
#include "test_convert/suite.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "test_vector/suite.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Past 2^24 inputs, many rows are strata.
enum { BLOCKS = 64, LANES = BLOCKS * BLOCK_LANES, LATE_BLOCK = (1 << 25) / BLOCK_LANES };

static uint64_t digest;

// Gives a hash of each lane's arguments.
static void check_block(const Stream *stream, uint64_t block, uint64_t *hashes) {
    static ArgumentBlock made[2];
    for (int i = 0; i < 2; i++) {
        memset(&made[i], i, sizeof made[i]);
        stream_fill(stream, block, &made[i]);
    }
    memset(hashes, 0, BLOCK_LANES * sizeof *hashes);
    for (size_t k = 0; k < stream->arity; k++) {
        assert_memory_equal(made[0].bits[k], made[1].bits[k], sizeof made[0].bits[k]);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            const uint64_t bits = made[0].bits[k][lane] & all_bits(stream->argument_formats[k]);
            digest = random_word(digest, bits);
            hashes[lane] = random_word(hashes[lane], bits);
        }
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Gives the number of distinct inputs.
static size_t check_blocks(const Stream *stream, uint64_t first) {
    static uint64_t hashes[LANES];
    for (uint64_t block = 0; block < BLOCKS; block++) {
        check_block(stream, first + block, &hashes[block * BLOCK_LANES]);
    }
    qsort(hashes, LANES, sizeof *hashes, by_value);
    size_t distinct = 1;
    for (size_t i = 1; i < LANES; i++) {
        distinct += hashes[i] != hashes[i - 1];
    }
    return distinct;
}

static void check_kind(Stream *stream, StreamKind kind) {
    stream->kind = kind;
    for (uint64_t block = 0; block < 4; block++) {
        check_block(stream, random_word(stream->key, block) % 4096, (uint64_t[BLOCK_LANES]){0});
    }
}

// What every function of reals gets beside its families.
static void check_shared_kinds(Stream *stream, const Subject *subject, const WeightedFamily *mix) {
    stream->edges = edges_of(subject, mix);
    check_kind(stream, STREAM_EDGES);
    check_kind(stream, STREAM_CROSSINGS);
    check_kind(stream, STREAM_CUT_OFFS);
    if (subject->arity <= 2) {
        check_kind(stream, STREAM_POWERS);
    }
    if (subject->arity == 1) {
        check_kind(stream, STREAM_HIGH_WORDS);
    }
}

static void check_row(const Function *row, Type type) {
    static Stream stream;
    const Subject subject = subject_of(row->result, row->stored, type);
    stream = (Stream){STREAM_GRID, subject.arity, subject.format, .result_format = subject.output_formats[0]};
    for (size_t k = 0; k < subject.arity; k++) {
        stream.argument_formats[k] = subject.argument_formats[k];
        stream.lists[k] = special_values(&subject, k, row->count_positions & ONLY(k));
    }
    check_block(&stream, 0, (uint64_t[BLOCK_LANES]){0});
    stream.kind = STREAM_AIMED;
    stream.key = stream_key(1, row->name, type, "buffer", 1);
    stream_deal_slots(stream.slots, MIX_SLOTS, row->inputs);
    const size_t early = check_blocks(&stream, 0);
    const size_t late = check_blocks(&stream, LATE_BLOCK);
    // Strata must cost little variety. Narrow types have few values, and are exhaustive at `full`.
    // A conversion's inputs are mostly patterns that a stratum holds still.
    if (subject.format.bits >= 32 && late < (row->result->join_rules ? early / 3 * 2 : early / 5 * 4)) {
        fail_msg("%s.%s: %zu distinct late inputs, %zu early", row->name, type_name(type), late, early);
    }
    stream.subject = subject;
    if (wide_positions(&subject)) {
        check_kind(&stream, STREAM_RELATED_WORDS);
    }
    if ((row->traits & DIVIDES) && subject.format.bits >= 16) {
        check_kind(&stream, STREAM_DIVISORS);
    }
    if (subject.format.precision > HALF_FORMAT.precision && subject.argument_types[0] == type &&
        is_real(subject.output_formats[0]) && !(row->traits & IS_CONVERSION)) {
        check_shared_kinds(&stream, &subject, row->inputs);
    }
}

static void check_suite(const Function *const *tables) {
    for (; *tables; tables++) {
        for (const Function *row = *tables; row->name; row++) {
            for (Type type = TYPE_HALF; row->result && type < TYPE_COUNT; type++) {
                if (row->types & ONLY(type)) {
                    check_row(row, type);
                }
            }
            printf("inputs up to %s: %016" PRIx64 "\n", row->name, digest);
        }
    }
}

TEST(inputs_are_made_afresh_and_stay_varied) {
    check_suite(vector_suite);
    check_suite(math_suite);
    check_suite(integer_suite);
    // Every conversion has the families of these few rows.
    check_suite((Suite){memory_functions, NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(inputs_are_made_afresh_and_stay_varied)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
