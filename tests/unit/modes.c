// Under the rules of every mode, and of the weakest device, the screen and the scan agree with the reference.
#include "common/engines/elementwise/variant.h"
#include "tests/support/judging.h"
#include "tests/support/planning.h"
#include "tests/support/testing.h"

// One lane in so many of a block of special inputs and of a block of aimed ones. Prime, to meet every list.
enum { LANE_STEP = 7 };

static void check_call(const Subject *subject, Arguments in) {
    const Truths exact = subject_truths(subject, BY_REFERENCE, in);
    const Format format = subject->output_formats[0];
    const uint64_t right = judge_wanted(subject, &exact, 0);
    const uint64_t stored = subject->output_count > 1 ? judge_wanted(subject, &exact, 1) : 0;
    const uint64_t edge = (uint64_t)fmin(judge_bound(subject, in).ulps, 0x1p30);
    assert_true(judge_every_way(subject, in, &exact, (uint64_t[]){right, stored}).outcome != JUDGED_FAIL);
    const uint64_t tried[] = {
        right + edge, right + edge + 1, right - edge - 1, right ^ sign_bit(format), 0, sign_bit(format)};
    for (size_t i = 0; i < G_N_ELEMENTS(tried); i++) {
        judge_every_way(subject, in, &exact, (uint64_t[]){tried[i] & all_bits(format), stored});
    }
}

static void check_group(Group group, const Settings *settings) {
    static Stream stream;
    static ArgumentBlock block;
    const Variant variant = variant_of(group, PROGRAM_PLAIN, settings);
    const Subject *subject = &variant.subject;
    for (InputKind kind = INPUTS_AIMED; kind <= INPUTS_SPECIAL; kind++) {
        job_stream(&(Job){group, {.kind = kind, .seed = group.mode}, .settings = settings}, &variant,
                   &stream);
        stream_fill(&stream, 0, &block);
        for (size_t lane = 0; lane < BLOCK_LANES; lane += LANE_STEP) {
            Arguments in = {{0}};
            for (size_t k = 0; k < subject->arity; k++) {
                in.bits[k] = block.bits[k][lane] & all_bits(subject->argument_formats[k]);
            }
            if (judge_bound(subject, in).force != UNDEFINED) {
                check_call(subject, in);
            }
        }
    }
}

static void check_mode(Mode mode, const Settings *settings) {
    size_t count = 0;
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        if (group.mode == mode && group.form == FORM_BUFFER && catalog_function(group.function)->result &&
            is_real(type_format(group.type))) {
            check_group(group, settings);
            count++;
        }
    }
    assert_true(count > 0);
}

TEST(in_every_mode) {
    check_mode(MODE_STRICT, made_up_settings());
    check_mode(MODE_FTZ, made_up_settings());
    check_mode(MODE_RELAXED, made_up_settings());
}

TEST(on_the_weakest_device) {
    Settings *settings = made_up_settings();
    Capabilities *device = &settings->device.capabilities;
    device->embedded = true;
    device->reals[TYPE_HALF] = device->reals[TYPE_FLOAT] = (RealSupport){true};
    check_mode(MODE_STRICT, settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_every_mode),
        cmocka_unit_test(on_the_weakest_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
