#include "common/run/tally.h"

#include <stddef.h>

enum { DROPPED_BITS = 52 - 16 };
#define HALF_STEP (UINT64_C(1) << (DROPPED_BITS - 1))

int64_t error_rank(double error, bool failed) {
    const uint64_t step = error < NEGLIGIBLE_ERROR ? 0 : (bits_of(error) + HALF_STEP) >> DROPPED_BITS;
    return (int64_t)(2 * step) + failed;
}

bool outranks(int64_t rank, uint64_t order, const Standing *standing) {
    return rank > standing->rank || (rank == standing->rank && order < standing->order);
}

double error_to_outrank(const Standing *standing, uint64_t order) {
    if (standing->rank < 0) {
        return 0;
    }
    const uint64_t step = (uint64_t)standing->rank / 2;
    const bool wins_tie = order < standing->order;
    if (step == 0) {
        return wins_tie ? 0 : NEGLIGIBLE_ERROR;
    }
    return double_of((step << DROPPED_BITS) + (wins_tie ? 0 - HALF_STEP : HALF_STEP));
}

uint64_t tally_failures(const Tally *tally) {
    uint64_t failures = 0;
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        failures += tally->broken[rule];
    }
    return failures;
}

Standing tally_standing(const Tally *tally) {
    const Finding *worst = &tally->worst;
    Standing standing = {worst->present ? error_rank(worst->error, worst->failed) : -1, worst->order, {0}};
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        standing.first_order[rule] = tally->first[rule].present ? tally->first[rule].order : UINT64_MAX;
    }
    return standing;
}

static void keep_earlier(Finding *kept, const Finding *other) {
    if (other->present && (!kept->present || other->order < kept->order)) {
        *kept = *other;
    }
}

void tally_add_failure(Tally *tally, const Finding *finding) {
    tally->broken[finding->rule]++;
    tally->most_error[finding->rule] = fmax(tally->most_error[finding->rule], finding->error);
    keep_earlier(&tally->first[finding->rule], finding);
}

static void add_counts(uint64_t *into, const uint64_t *other, size_t count) {
    for (size_t i = 0; i < count; i++) {
        into[i] += other[i];
    }
}

void tally_merge(Tally *into, const Tally *other) {
    into->chunks += other->chunks;
    into->inputs += other->inputs;
    into->nontrivial += other->nontrivial;
    add_counts(into->broken, other->broken, RULE_COUNT);
    add_counts(into->observed, other->observed, OBSERVATION_COUNT);
    add_counts(into->histogram, other->histogram, HISTOGRAM_BUCKETS);
    for (size_t row = 0; row < PLANE_SIDE; row++) {
        for (size_t column = 0; column < PLANE_SIDE; column++) {
            const uint8_t seen = other->plane[row][column];
            into->plane[row][column] = seen > into->plane[row][column] ? seen : into->plane[row][column];
        }
    }
    const Standing standing = tally_standing(into);
    if (other->worst.present &&
        outranks(error_rank(other->worst.error, other->worst.failed), other->worst.order, &standing)) {
        into->worst = other->worst;
    }
    keep_earlier(&into->only, &other->only);
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        into->most_error[rule] = fmax(into->most_error[rule], other->most_error[rule]);
        keep_earlier(&into->first[rule], &other->first[rule]);
    }
}
