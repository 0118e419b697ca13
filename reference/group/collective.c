#include "reference/group/collective.h"

static bool makes_ballot(Collective collective) {
    return collective.kind >= BALLOT && collective.kind <= MASK_LT;
}

Type collective_result_type(Collective collective, Type type) {
    if (collective.kind < ELECT) {
        return collective.operation == ALL_EQUAL ? TYPE_INT : type;
    }
    return collective.kind == ELECT || collective.kind == INVERSE_BALLOT || collective.kind == BIT_EXTRACT
               ? TYPE_INT
               : TYPE_UINT;
}

uint32_t collective_result_lanes(Collective collective, uint32_t lanes) {
    return collective.kind < ELECT ? lanes : makes_ballot(collective) ? BALLOT_LANES : 1;
}

// A scan goes by increasing local id, and a cluster is a run of ids.
static void fold_results(Collective collective, const CollectiveCall *call, CollectiveResult *results) {
    const uint32_t step = collective.clustered ? call->cluster_size : call->size;
    for (uint32_t first = 0; first < call->size; first += step) {
        const uint32_t end = first + step < call->size ? first + step : call->size;
        Fold fold = fold_start(collective.operation, call->format, call->rules);
        for (uint32_t id = first; id < end; id++) {
            if (call->active[id] && collective.kind == SCAN_EXCLUSIVE) {
                results[id] = fold_result(&fold);
            }
            if (call->active[id]) {
                fold_add(&fold, call->values[id]);
            }
            if (call->active[id] && collective.kind == SCAN_INCLUSIVE) {
                results[id] = fold_result(&fold);
            }
        }
        const CollectiveResult whole = fold_result(&fold);
        if (collective.kind == REDUCE) {
            for (uint32_t id = first; id < end; id++) {
                results[id] = whole;
            }
        }
    }
}

// It may lie outside the group.
static int64_t source_id(Collective collective, const CollectiveCall *call, int64_t id,
                         int64_t first_active) {
    const int64_t index = call->indices[id];
    const int64_t period = collective.clustered ? call->cluster_size : call->max_size;
    switch (collective.kind) {
    case BROADCAST_FIRST:
        return first_active;
    case SHUFFLE_XOR:
        return id ^ index;
    case SHUFFLE_UP:
        return id - index;
    case SHUFFLE_DOWN:
        return id + index;
    case ROTATE: // The spec does not say which remainder a negative sum has.
        return id % period + index < 0 ? -1 : id - id % period + (id + index) % period;
    default:
        return index;
    }
}

// The bits of one lane of a ballot that stand for the ids under `end`.
static uint32_t ids_under(uint32_t end, uint32_t lane) {
    return end <= 32 * lane ? 0 : end >= 32 * lane + 32 ? UINT32_MAX : (1U << end % 32) - 1;
}

static uint32_t mask_lane(CollectiveKind kind, uint32_t id, uint32_t max_size, uint32_t lane) {
    const uint32_t first = kind == MASK_GT ? id + 1 : kind == MASK_EQ || kind == MASK_GE ? id : 0;
    const uint32_t end = kind == MASK_LT ? id : kind == MASK_EQ || kind == MASK_LE ? id + 1 : max_size;
    return ids_under(end, lane) & ~ids_under(first, lane);
}

static CollectiveResult read_ballot(CollectiveKind kind, const CollectiveCall *call, uint32_t id) {
    const uint64_t *ballot = &call->values[(size_t)id * BALLOT_LANES];
    if (kind == INVERSE_BALLOT || kind == BIT_EXTRACT) {
        const uint32_t bit = kind == BIT_EXTRACT ? (uint32_t)call->indices[id] : id;
        return bit < call->size ? truth_result(ballot[bit / 32] >> bit % 32 & 1) : NOT_JUDGED;
    }
    const uint32_t end = kind == COUNT_INCLUSIVE ? id + 1 : kind == COUNT_EXCLUSIVE ? id : call->max_size;
    uint32_t count = 0, lowest = 0, highest = 0;
    for (uint32_t lane = 0; lane < BALLOT_LANES; lane++) {
        const uint32_t bits = (uint32_t)ballot[lane] & ids_under(end, lane);
        if (bits) {
            if (count == 0) {
                lowest = 32 * lane + (uint32_t)__builtin_ctz(bits);
            }
            highest = 32 * lane + 31 - (uint32_t)__builtin_clz(bits);
            count += (uint32_t)__builtin_popcount(bits);
        }
    }
    if (kind != FIND_LSB && kind != FIND_MSB) {
        return bits_result(count);
    }
    // Undefined unless the bit of one of the sub-group's own work-items is set.
    return count && lowest < call->size ? bits_result(kind == FIND_LSB ? lowest : highest) : NOT_JUDGED;
}

static CollectiveResult moved_result(const CollectiveCall *call, int64_t source, uint32_t lane) {
    if (source < 0 || source >= call->size || !call->active[source]) {
        return NOT_JUDGED;
    }
    CollectiveResult result = bits_result(call->values[source * call->lanes + lane]);
    if (call->rules->may_flush && is_subnormal_bits(call->format, result.bits)) {
        result.demand = BITS_OR_ZERO;
    }
    return result;
}

void collective_results(Collective collective, const CollectiveCall *call, CollectiveResult *results) {
    const CollectiveKind kind = collective.kind;
    const uint32_t lanes = collective_result_lanes(collective, call->lanes);
    // A ballot has no room for a larger sub-group.
    const bool is_defined = kind < BALLOT || call->size <= BALLOT_BITS;
    uint32_t first_active = 0, ballot[BALLOT_LANES] = {0};
    while (first_active < call->size && !call->active[first_active]) {
        first_active++;
    }
    if (kind == BALLOT && is_defined) {
        for (uint32_t id = 0; id < call->size; id++) {
            ballot[id / 32] |= (uint32_t)(call->active[id] && call->values[id]) << id % 32;
        }
    }
    if (kind < BROADCAST) {
        fold_results(collective, call, results);
    }
    for (uint32_t id = 0; id < call->size; id++) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            CollectiveResult *result = &results[id * lanes + lane];
            if (!call->active[id] || !is_defined) {
                *result = NOT_JUDGED;
            } else if (kind >= INVERSE_BALLOT) {
                *result = read_ballot(kind, call, id);
            } else if (kind >= BALLOT) {
                *result =
                    bits_result(kind == BALLOT ? ballot[lane] : mask_lane(kind, id, call->max_size, lane));
            } else if (kind == ELECT) {
                *result = truth_result(id == first_active);
            } else if (kind >= BROADCAST) {
                *result = moved_result(call, source_id(collective, call, id, first_active), lane);
            }
        }
    }
}
