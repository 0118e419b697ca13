// Each tests the top bits of the lanes, a scalar's too, and gives 1 or 0.
#include "reference/vector/vector.h"

// The result is judged once, in the first lane.
static Bound in_first_lane(const Subject *subject, Arguments in) {
    return (Bound){0, 0, lanes_of_call(subject, &in).own == 0 ? BINDING : UNDEFINED};
}

static uint32_t negative_lanes(const Subject *subject, Lanes call) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < call.count; i++) {
        count += decode_integer(subject->format, call.all[i].bits[0]) < 0;
    }
    return count;
}

// Where one lane with this top bit decides the result.
static Truth decided_by(const Subject *subject, Arguments in, bool top_bit) {
    const Lanes call = lanes_of_call(subject, &in);
    uint64_t found = 0;
    if (call.own == 0) {
        for (uint32_t i = 0; i < call.count; i++) {
            found |= top_bit ? call.all[i].bits[0] : ~call.all[i].bits[0];
        }
    }
    return integer_truth(((found & sign_bit(subject->format)) != 0) == top_bit);
}

#define TEST_OF_LANES(name, top_bit, least)                                                      \
    static int name##_reference(mpfr_ptr result, const RealOperands *in, mpfr_rnd_t rounding) {  \
        const Lanes call = lanes_of_call(in->subject, &in->raw);                                 \
        return mpfr_set_ui(result, negative_lanes(in->subject, call) >= (least), rounding);      \
    }                                                                                            \
    static Truth name##_one(const Subject *subject, Arguments in) {                              \
        return decided_by(subject, in, top_bit);                                                 \
    }                                                                                            \
    static void name##_block(const Subject *subject, const ArgumentBlock *in, TruthBlock *out) { \
        for (size_t i = 0; i < BLOCK_LANES; i++) {                                               \
            out->integer[i] = name##_one(subject, arguments_at(in, i)).integer;                  \
        }                                                                                        \
    }                                                                                            \
    const Definition name = {ROLE_INT,                                                           \
                             {ROLE_SAME},                                                        \
                             .real = name##_reference,                                           \
                             .screen = &(const Screen){name##_block, name##_one, 0, 0, true},    \
                             .call_bound = in_first_lane,                                        \
                             .reduces = true}

TEST_OF_LANES(any_definition, true, 1);
TEST_OF_LANES(all_definition, false, call.count);
