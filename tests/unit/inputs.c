// Inputs are a pure function of the seed and their place. It prints a digest of them, for comparing hosts,
// and needs no library but MPFR's and cmocka, so that it can be cross-built.
#include "common/inputs/stream.h"
#include "test_integer/suite.h"
#include "test_math/suite.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <string.h>

enum { BLOCKS = 64 };

static uint64_t digest;

static void check_stream(const Stream *stream, uint64_t block) {
    static ArgumentBlock made[2];
    for (int i = 0; i < 2; i++) {
        memset(&made[i], i, sizeof made[i]);
        stream_fill(stream, block, &made[i]);
    }
    for (size_t k = 0; k < stream->arity; k++) {
        assert_memory_equal(made[0].bits[k], made[1].bits[k], sizeof made[0].bits[k]);
        for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
            digest = random_word(digest, made[0].bits[k][lane] & all_bits(stream->argument_formats[k]));
        }
    }
}

static void check_row(const Function *row, Type type) {
    static Stream stream;
    const Subject subject = subject_of(row->result, row->stored, type);
    stream = (Stream){STREAM_GRID, subject.arity, subject.format};
    for (size_t k = 0; k < subject.arity; k++) {
        stream.argument_formats[k] = subject.argument_formats[k];
        stream.lists[k] = special_values(&subject, k, row->count_positions & ONLY(k));
    }
    check_stream(&stream, 0);
    stream.kind = STREAM_AIMED;
    stream.key = stream_key(1, row->name, type, "buffer", 1);
    stream_deal_slots(stream.slots, MIX_SLOTS, row->inputs);
    for (uint64_t block = 0; block < BLOCKS; block++) {
        check_stream(&stream, block);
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

TEST(every_lane_is_made_afresh) {
    check_suite(math_suite);
    check_suite(integer_suite);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_lane_is_made_afresh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
