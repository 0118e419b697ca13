#include "common/elementwise/scan.h"

#include "common/elementwise/layout.h"

LANE void find_targets(Format format, const TruthBlock *restrict truths, TargetBlock *restrict targets,
                       size_t *nontrivial) {
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const Target target = target_of(format, real_truth_at(format, truths, i));
        targets->high[i] = target.high;
        targets->low[i] = target.low;
        targets->whole[i] = target.whole;
        targets->ulp_exponent[i] = target.ulp_exponent;
        targets->nearest[i] = target.nearest;
        count += is_nontrivial(format, target.nearest);
    }
    *nontrivial = count;
}

VECTORISED size_t scan_targets(Format format, const TruthBlock *truths, TargetBlock *targets) {
    size_t nontrivial = 0;
    WITH_CONSTANT_FORMAT(format, find_targets, truths, targets, &nontrivial)
    return nontrivial;
}

LANE void compare_reals(Format format, const void *restrict packed, uint64_t poison,
                        const uint64_t *restrict want, uint8_t *restrict suspects) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const uint64_t got = packed_at(format.bits, packed, i);
        suspects[i] |= (uint8_t)(!same_value(format, want[i], got) | (got == poison));
    }
}

LANE void compare_integers(int32_t bits, const void *restrict packed, uint64_t poison,
                           const uint64_t *restrict want, uint8_t *restrict suspects) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const uint64_t got = packed_at(bits, packed, i);
        suspects[i] |= (uint8_t)((got != (want[i] & (UINT64_MAX >> (64 - bits)))) | (got == poison));
    }
}

VECTORISED void scan_bits(Results results, const uint64_t *want, uint8_t *suspects) {
    if (is_real(results.format)) {
        WITH_CONSTANT_FORMAT(results.format, compare_reals, results.got, results.poison, want, suspects)
    } else {
        WITH_CONSTANT_SIZE(results.format.bits, compare_integers, results.got, results.poison, want,
                           suspects);
    }
}

LANE void measure(Format format, const void *restrict packed, uint64_t poison,
                  const TargetBlock *restrict targets, double slack, double limit, uint8_t *restrict suspects,
                  double *restrict errors) {
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const Target target = {targets->high[i], format.bits == 64 ? targets->low[i] : 0,
                               targets->ulp_exponent[i], targets->whole[i], targets->nearest[i]};
        const uint64_t got = packed_at(format.bits, packed, i);
        errors[i] = plain_error(format, target, slack, got);
        suspects[i] |= (uint8_t)is_suspect(errors[i], limit, got, poison);
    }
}

VECTORISED void scan_errors(Results results, const TargetBlock *targets, double slack, double limit,
                            uint8_t *suspects, double *errors) {
    WITH_CONSTANT_FORMAT(results.format, measure, results.got, results.poison, targets, slack, limit,
                         suspects, errors)
}
