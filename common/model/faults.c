#include "common/model/faults.h"

#include <math.h>

enum {
    MOST_FAULTS_A_RULE = 4,
    SURE_COUNT = 256,       // Rows of like inputs fail together, so fewer failures may be a few draws.
    MOST_NARROW_BINADES = 8 // Arguments this narrow describe a fault without its result.
};

// Sizes on a logarithmic scale, in binades.
static double position_of(Format format, uint64_t size) {
    size =
        is_real(format) && size > top_size(format) ? top_size(format) + smallest_normal_bits(format) : size;
    return is_real(format) ? (double)size / (double)smallest_normal_bits(format) : log2((double)size + 1);
}

typedef struct {
    double least, most;
} Binades;

static Binades binades_on(const Region *region, size_t axis) {
    const Format format = type_format(region->types[axis]);
    return (Binades){position_of(format, region->extents[axis].least),
                     position_of(format, region->extents[axis].most)};
}

static double span_of(Binades binades) {
    return binades.most - binades.least;
}

// How far past its last failure a fault may go unseen, as a share of its span.
static double margin_share(uint64_t count) {
    return CLAMP(16 / sqrt((double)count), 1.0 / 16, 4);
}

static bool are_rivals(const Fault *one, const Fault *other) {
    return one->region.rule == other->region.rule && one->region.composition == other->region.composition &&
           one->region.expression == other->region.expression && one->known == other->known;
}

static bool is_narrow(const Region *region) {
    bool narrow = true;
    for (size_t k = 0; k < region->arity; k++) {
        narrow = narrow && span_of(binades_on(region, k)) <= MOST_NARROW_BINADES;
    }
    return narrow;
}

// Not 0 if the results all underflow, or all nearly overflow, from a wide range of arguments. Such failures
// lie along a curve, of which the inputs meet only stretches.
static uint64_t edge_of_range(const Region *region) {
    const Format format = type_format(region->types[RESULT_AXIS]);
    const Extent result = region->extents[RESULT_AXIS];
    const uint64_t kind = kind_of_result(format, result.least);
    return region->arity > 1 && kind == kind_of_result(format, result.most) && result.most > 0 &&
                   result.least < top_size(format) && !is_narrow(region)
               ? kind
               : 0;
}

typedef struct {
    Fault *fault;  // NULL once it has joined another.
    double volume; // Of the boxes that it was joined from.
    uint64_t edge;
    Binades axes[REGION_AXES];
} FaultPart;

// Each span counts as a little more, so that a single value has a size.
static double volume_around(const FaultPart *one, const FaultPart *other) {
    double volume = 1;
    for (size_t k = 0; k < one->fault->region.arity; k++) {
        volume *= MAX(one->axes[k].most, other->axes[k].most) -
                  MIN(one->axes[k].least, other->axes[k].least) + 1.0 / 16;
    }
    return volume;
}

static FaultPart part_of(Fault *fault) {
    FaultPart part = {fault, 0, edge_of_range(&fault->region)};
    for (size_t axis = 0; axis < REGION_AXES; axis++) {
        part.axes[axis] = binades_on(&fault->region, axis);
    }
    part.volume = volume_around(&part, &part);
    return part;
}

// How far apart two stretches of one fault may be by chance.
static double chance_gap(const FaultPart *part, size_t axis) {
    return span_of(part->axes[axis]) * CLAMP(4 / sqrt((double)part->fault->count), 1.0 / 16, 1);
}

// Few failures are scattered over the arguments that do not matter, so they go with those that have one
// argument in the same narrow range, or at the same end of its type.
static bool is_scattered_from(const FaultPart *thin, const FaultPart *other) {
    bool shares = false;
    if (thin->fault->count < SURE_COUNT) {
        for (size_t k = 0; k < thin->fault->region.arity; k++) {
            const Binades own = thin->axes[k], range = other->axes[k];
            const Extent sizes = other->fault->region.extents[k];
            const bool at_an_end =
                sizes.most == 0 || sizes.least >= top_size(type_format(other->fault->region.types[k]));
            shares = shares || ((span_of(range) > 0 || at_an_end) && span_of(range) <= 2 &&
                                own.least >= range.least - chance_gap(other, k) &&
                                own.most <= range.most + chance_gap(other, k));
        }
    }
    return shares;
}

typedef struct {
    // The box round both may be so many times the size of the two. Faults that cross waste much.
    double waste;
    enum { NEIGHBOURS, SCATTERED, WITHIN_A_BINADE, ANY_DISTANCE } reach;
} Joining;

static bool belong_together(const FaultPart *one, const FaultPart *other, Joining joining) {
    if ((one->edge && one->edge == other->edge) ||
        (joining.reach == SCATTERED && (is_scattered_from(one, other) || is_scattered_from(other, one)))) {
        return true;
    }
    if (joining.reach != ANY_DISTANCE) {
        for (size_t axis = 0; axis < REGION_AXES; axis++) {
            const Binades a = one->axes[axis], b = other->axes[axis];
            const double room = joining.reach == WITHIN_A_BINADE ? 1 : 0;
            if (MAX(a.least, b.least) - MIN(a.most, b.most) >
                room + chance_gap(one, axis) + chance_gap(other, axis)) {
                return false;
            }
        }
    }
    return volume_around(one, other) <= joining.waste * (one->volume + other->volume);
}

// Stops when `enough` parts are left. Returns how many are.
static size_t join_parts(FaultPart *parts, size_t count, Joining joining, size_t enough) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        left += parts[i].fault != NULL;
    }
    for (size_t before = SIZE_MAX; left < before;) {
        before = left;
        for (FaultPart *one = parts; one < parts + count; one++) {
            for (FaultPart *other = one + 1; one->fault && other < parts + count && left > enough; other++) {
                if (other->fault && belong_together(one, other, joining)) {
                    cell_absorb(one->fault, other->fault);
                    g_steal_pointer(&other->fault)->count = 0;
                    const double volume = one->volume + other->volume;
                    *one = part_of(one->fault);
                    one->volume = MIN(one->volume, volume);
                    left--;
                }
            }
        }
    }
    return left;
}

// The snuggest joins come first. Leaves a count of 0 in each that has joined another.
static void join_rivals(FaultPart *parts, size_t count) {
    join_parts(parts, count, (Joining){1.25, NEIGHBOURS}, 1);
    join_parts(parts, count, (Joining){1.75, NEIGHBOURS}, 1);
    size_t left = join_parts(parts, count, (Joining){1.75, SCATTERED}, 1);
    // So many parts are likelier to be one fault that shows here and there.
    left = left > MOST_FAULTS_A_RULE ? join_parts(parts, count, (Joining){16, WITHIN_A_BINADE}, 1) : left;
    for (int doublings = 0; left > MOST_FAULTS_A_RULE; doublings++) {
        left = join_parts(parts, count, (Joining){ldexp(1.25, doublings), ANY_DISTANCE}, MOST_FAULTS_A_RULE);
    }
    join_parts(parts, count, (Joining){1.75, SCATTERED}, 1);
}

static int by_example(const void *a, const void *b) {
    const Finding *one = ((const Fault *)a)->example, *other = ((const Fault *)b)->example;
    return is_plainer(other, one) - is_plainer(one, other);
}

GArray *faults_of(const GArray *cells) {
    GArray *faults = cells_new();
    for (uint32_t i = 0; i < array_length(cells); i++) {
        cells_append(&faults, &g_array_index(cells, Cell, i));
    }
    Fault *const all = &g_array_index(faults, Fault, 0);
    g_autofree FaultPart *parts = g_new(FaultPart, faults->len);
    g_autofree bool *taken = g_new0(bool, faults->len);
    for (uint32_t first = 0; first < faults->len; first++) {
        size_t count = 0;
        for (uint32_t i = first; !taken[first] && i < faults->len; i++) {
            if (are_rivals(&all[first], &all[i])) {
                parts[count++] = part_of(&all[i]);
                taken[i] = i > first;
            }
        }
        join_rivals(parts, count);
    }
    for (uint32_t i = faults->len; i-- > 0;) {
        memset(all[i].shifts, 0, sizeof all[i].shifts);
        if (all[i].count == 0) {
            g_array_remove_index(faults, i);
        }
    }
    g_array_sort(faults, by_example);
    return faults;
}

// The size so many binades above or below this one, and beyond that to a round one.
static uint64_t moved(Format format, uint64_t size, double binades) {
    const uint64_t binade = is_real(format) ? smallest_normal_bits(format) : UINT64_MAX;
    const double exact =
        is_real(format) ? fabs(binades) * (double)binade : fabs(exp2(binades) - 1) * ((double)size + 1);
    const uint64_t room = binades < 0 ? size : top_size(format) - MIN(size, top_size(format));
    if (2 * exact >= (double)room && exact > 0) {
        return binades < 0 ? 0 : UINT64_MAX;
    }
    const uint64_t distance = (uint64_t)exact;
    const uint64_t step = MIN(UINT64_C(1) << (63 - __builtin_clzll(distance | 1)), binade);
    return binades < 0 ? (size - distance) / step * step : (size + distance + step - 1) / step * step;
}

static Extent reach_on(const Fault *fault, size_t axis) {
    const Format format = type_format(fault->region.types[axis]);
    const Extent seen = fault->region.extents[axis];
    const double margin = span_of(binades_on(&fault->region, axis)) * margin_share(fault->count);
    if (is_real(format) && seen.least > infinity_bits(format)) {
        return (Extent){infinity_bits(format) + 1, UINT64_MAX};
    }
    return (Extent){moved(format, seen.least, -margin),
                    seen.most > top_size(format) ? UINT64_MAX : moved(format, seen.most, margin)};
}

// Where the example needs its neighbours, and no failure came without a lane well above every failing one.
static uint64_t largest_lane_needed(const Fault *fault) {
    const Format format = type_format(fault->region.types[0]);
    const uint64_t largest = fault->region.largest_lane;
    const bool needed = fault->example->witness.lane_count > 1 && fault->count >= SURE_COUNT &&
                        position_of(format, largest) > binades_on(&fault->region, 0).most + 1;
    return needed && largest < UINT64_MAX ? binade_start(format, binade_of(format, largest)) : 0;
}

Region fault_reach(const Fault *fault) {
    const Region *seen = &fault->region;
    Region reach = region_anywhere(seen->rule);
    reach.composition = seen->composition;
    reach.expression = seen->expression;
    reach.arity = seen->arity;
    memcpy(reach.types, seen->types, sizeof reach.types);
    for (size_t k = 0; k < seen->arity; k++) {
        reach.extents[k] = reach_on(fault, k);
        reach.signs[k] = type_format(seen->types[k]).is_signed ? seen->signs[k] : EITHER_SIGN;
    }
    const Format result = type_format(seen->types[RESULT_AXIS]);
    if (seen->arity > 1 && is_real(result) && !is_narrow(seen) &&
        span_of(binades_on(seen, RESULT_AXIS)) < position_of(result, top_size(result)) / 4) {
        reach.extents[RESULT_AXIS] = reach_on(fault, RESULT_AXIS);
    }
    reach.largest_lane = seen->arity ? largest_lane_needed(fault) : 0;
    return reach;
}

// Each span counts as a binade more, so that single values are alike only to their near neighbours.
static double volume_of(const Region *region) {
    double volume = 1;
    for (size_t k = 0; k < region->arity; k++) {
        volume *= span_of(binades_on(region, k)) + 1;
    }
    return volume;
}

bool faults_are_alike(const Fault *one, const Fault *other) {
    enum { MOST_GROWTH = 3 };
    const Region first = fault_reach(one), second = fault_reach(other);
    if (!regions_meet(&first, &second) || !first.largest_lane != !second.largest_lane) {
        return false;
    }
    Region both = one->region;
    region_join(&both, &other->region);
    return volume_of(&both) <= MOST_GROWTH * MIN(volume_of(&one->region), volume_of(&other->region));
}

double binades_apart(const Region *one, const Region *other) {
    double gaps = 0;
    for (size_t k = 0; k < MIN(one->arity, other->arity); k++) {
        const Binades a = binades_on(one, k), b = binades_on(other, k);
        gaps += fmax(fmax(a.least, b.least) - fmin(a.most, b.most), 0);
    }
    return gaps;
}

// The steps are 1, 1.5, 2, 3, 4, 6 and so on. A result with no right digit cannot get worse.
double error_ceiling(double largest, uint64_t count, int precision) {
    enum { LARGE_ERROR = 1024, FEW_FAILURES = 64, MANY_FAILURES = 1024 };
    double headroom = largest < LARGE_ERROR ? 2 : 16;
    if (largest > 1 && count < MANY_FAILURES) {
        headroom *= count < FEW_FAILURES ? 32 : 4;
    }
    if (largest * headroom >= ldexp(1, precision - 1)) {
        return DOUBLE_INFINITY;
    }
    int exponent = 0;
    const double fraction = frexp(fmax(largest * headroom, 1), &exponent);
    return ldexp(ceil(4 * fraction) / 4, exponent);
}
