#include "reference/vector/flushed.h"

#include "reference/measure.h"
#include "reference/output.h"
#include "reference/vector/geometric.h"

// What one lane of the operands may be taken as, the most flushed first.
typedef struct {
    double x[4], y[4];
    uint32_t count;
} Choices;

static void add_choice(Choices *choices, double x, double y) {
    choices->x[choices->count] = x;
    choices->y[choices->count++] = y;
}

// A subnormal operand may be flushed, and so may a difference that is then under the limit.
static Choices choices_for(double x, double y, double normal, double limit) {
    const double flushed_x = magnitude(x) < normal ? 0 : x, flushed_y = magnitude(y) < normal ? 0 : y;
    const double nearest = fmin(magnitude(x - y), magnitude(flushed_x - flushed_y));
    Choices choices = {0};
    if (x != y && nearest < limit) {
        add_choice(&choices, 0, 0);
    }
    if (flushed_x != x && y != 0) {
        add_choice(&choices, 0, y);
    }
    if (flushed_y != y && x != 0) {
        add_choice(&choices, x, 0);
    }
    add_choice(&choices, x, y);
    return choices;
}

// Whether the result is within the budget of this value, or is a flushed one that would be.
static bool is_near(const Mismatch *mismatch, Truth truth, double ulps) {
    const Format format = mismatch->format;
    const double slack = mismatch->subject->slack[0];
    if (is_unknown(truth)) {
        return false;
    }
    const Target target = target_of(format, truth);
    return measure_error(format, target, slack, mismatch->got, ulps, 0).within != NO ||
           (magnitude_bits(format, mismatch->got) == 0 &&
            subnormal_before_rounding(format, target, slack, ulps) != NO);
}

static bool is_own_lane(const Mismatch *mismatch, Vectors in) {
    return decode_real(mismatch->format, mismatch->got) == in.x[in.own];
}

// A lane that has left the sum gives 0. Where only its square has vanished, it may still be divided by the
// length of the others. Where no lane is left the operand counts as zeros, and comes back as it is.
static bool is_normalized(const Mismatch *mismatch, Vectors given, Vectors taken, bool squares_flush,
                          double ulps) {
    const Format format = mismatch->format;
    const double own = given.x[given.own];
    const bool has_left = taken.x[taken.own] != own;
    if (has_left && magnitude_bits(format, mismatch->got) == 0) {
        return true;
    }
    if (screened_distance(format, taken).high == 0) {
        return is_own_lane(mismatch, given);
    }
    return (!has_left || squares_flush) &&
           is_near(mismatch, screened_over_distance(format, taken, own), ulps);
}

static bool is_any_choice_right(const Mismatch *mismatch, bool squares_flush) {
    const Subject *subject = mismatch->subject;
    const Vectors given = vectors_of(subject, mismatch->in);
    const double normal = power_of_two(emin_of(subject->format));
    Choices choices[MOST_DIMENSIONS];
    uint32_t combinations = 1;
    for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
        if (!isfinite(given.x[i]) || !isfinite(given.y[i])) {
            return false;
        }
        choices[i] = choices_for(given.x[i], given.y[i], normal, squares_flush ? sqrt(normal) : normal);
        combinations *= choices[i].count;
    }
    const double ulps = judge_bound(subject, mismatch->in).ulps;
    // The last combination flushes nothing, and the judge has refused it.
    for (uint32_t combination = 0; combination + 1 < combinations; combination++) {
        Vectors taken = given;
        uint32_t rest = combination;
        for (uint32_t i = 0; i < MOST_DIMENSIONS; i++) {
            taken.x[i] = choices[i].x[rest % choices[i].count];
            taken.y[i] = choices[i].y[rest % choices[i].count];
            rest /= choices[i].count;
        }
        if (subject->outputs[0]->reduces ? is_near(mismatch, screened_distance(subject->format, taken), ulps)
                                         : is_normalized(mismatch, given, taken, squares_flush, ulps)) {
            return true;
        }
    }
    return false;
}

// Options that waive edge cases let the squares be summed as they are.
bool is_careful_result_flushed(const Mismatch *mismatch) {
    return mismatch->rules->may_flush && is_any_choice_right(mismatch, !mismatch->rules->edge_cases_bind);
}

bool is_fast_result_flushed(const Mismatch *mismatch) {
    const Vectors given = vectors_of(mismatch->subject, mismatch->in);
    const double length = screened_distance(mismatch->format, given).high;
    const bool underflows = length * length < ABOVE_LEAST_SUM * power_of_two(emin_of(mismatch->format));
    return (!mismatch->subject->outputs[0]->reduces && underflows && is_own_lane(mismatch, given)) ||
           (mismatch->rules->may_flush && is_any_choice_right(mismatch, true));
}
