#include "common/model/region.h"

#include <glib.h>

const char *const axis_names[REGION_AXES] = {"x", "y", "z", "result"};

uint64_t expression_key(const char *text) {
    uint64_t key = 0;
    for (; *text; text++) {
        if (!g_ascii_isspace(*text)) {
            key = random_word(key, (uint8_t)*text);
        }
    }
    return key;
}

Region region_anywhere(Rule rule) {
    return (Region){rule, .extents = {ANY_SIZE, ANY_SIZE, ANY_SIZE, ANY_SIZE},
                    .signs = {EITHER_SIGN, EITHER_SIGN, EITHER_SIGN}};
}

bool regions_meet(const Region *one, const Region *other) {
    bool meet = one->rule == other->rule && one->composition == other->composition &&
                one->expression == other->expression;
    for (size_t axis = 0; meet && axis < REGION_AXES; axis++) {
        meet = one->extents[axis].least <= other->extents[axis].most &&
               other->extents[axis].least <= one->extents[axis].most &&
               (axis == RESULT_AXIS || (one->signs[axis] & other->signs[axis]));
    }
    return meet;
}

bool region_holds(const Region *outer, const Region *inner) {
    bool holds = outer->rule == inner->rule && outer->composition == inner->composition &&
                 outer->expression == inner->expression && outer->largest_lane <= inner->largest_lane;
    for (size_t axis = 0; holds && axis < REGION_AXES; axis++) {
        holds = outer->extents[axis].least <= inner->extents[axis].least &&
                outer->extents[axis].most >= inner->extents[axis].most &&
                (axis == RESULT_AXIS || !(inner->signs[axis] & ~outer->signs[axis]));
    }
    return holds;
}

bool region_has_call(const Region *region, const Finding *finding) {
    bool inside = finding->witness.composition == region->composition;
    for (size_t k = 0; k < region->arity; k++) {
        const Format format = type_format(region->types[k]);
        const uint64_t size = size_of_value(format, finding->arguments[k].bits);
        inside = inside && size >= region->extents[k].least && size <= region->extents[k].most &&
                 (region->signs[k] &
                  (is_negative_value(format, finding->arguments[k].bits) ? NEGATIVE : POSITIVE));
    }
    return inside;
}

void region_join(Region *region, const Region *other) {
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        region->extents[axis].least = MIN(region->extents[axis].least, other->extents[axis].least);
        region->extents[axis].most = MAX(region->extents[axis].most, other->extents[axis].most);
    }
    for (size_t k = 0; k < MAX_ARGUMENTS; k++) {
        region->signs[k] |= other->signs[k];
    }
    region->largest_lane = MIN(region->largest_lane, other->largest_lane);
}
