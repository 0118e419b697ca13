#include "common/model/witness.h"

Arguments witness_lane(const Witness *witness, size_t lane) {
    return witness->lanes[lane < witness->lane_count ? lane : witness->lane_count - 1];
}

Witness witness_beside(const Witness *whole, Arguments own, Arguments other) {
    Witness pair = *whole;
    pair.lane_count = same_arguments(own, other) ? 1 : 2;
    pair.lanes[0] = own;
    pair.lanes[1] = other;
    return pair;
}

size_t simpler_witnesses(const Witness *whole, Arguments own, Witness simpler[MAX_LANES + 1]) {
    size_t count = 0;
    simpler[count++] = witness_beside(whole, own, own);
    for (uint32_t lane = 0; lane < whole->lane_count; lane++) {
        bool is_new = true;
        for (size_t i = 0; i < count; i++) {
            is_new = is_new && !same_arguments(simpler[i].lanes[1], whole->lanes[lane]);
        }
        if (is_new) {
            simpler[count++] = witness_beside(whole, own, whole->lanes[lane]);
        }
    }
    return count;
}
