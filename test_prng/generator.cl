// One width of a generator: each lane of each work-item is a stream. `at` is a Course, of kernels.h.
#include "test_prng/recurrences.cl"
#undef READ
#undef WRITE
#if W == 1
#define READ(cells) (*(cells))
#define WRITE(cells, value) (*(cells) = (value))
#else
#define READ(cells) JOIN(vload, W)(0, cells)
#define WRITE(cells, value) JOIN(vstore, W)(value, 0, cells)
#endif

#ifndef WORD
#define WORD VECTOR(T)
#define NEXT JOIN(ulpgate_next_, W)

#if defined(IN_GLOBAL)
#define PLACE global T *
#define GET(k) READ(s + (k)*streams)
#define PUT(k, value) WRITE(s + (k)*streams, value)
#else
#if defined(IN_LOCAL)
#define PLACE local WORD *
#else
#define PLACE private WORD *
#endif
#define GET(k) s[k]
#define PUT(k, value) s[k] = (value)
#endif

// The top bits that the format holds exactly, scaled into [0, 1).
#if defined(TO_FLOAT)
#define STORED(output) CONVERT(CELL, AS(uint, CONVERT(float, (output) >> (T_BITS - 24)) * 0x1p-24f))
#elif defined(TO_DOUBLE) && T_BITS == 64
#define STORED(output) AS(ulong, CONVERT(double, (output) >> 11) * 0x1p-53)
#elif defined(TO_DOUBLE)
#define STORED(output) AS(ulong, CONVERT(double, output) * 0x1p-32)
#else
#define STORED(output) CONVERT(CELL, output)
#endif

#define IMPL_LANE(lane) \
    { \
        T of_lane[STATE_WORDS]; \
        EACH_WORD(of_lane[k] = words[k].lane) \
        result.lane = IMPL(of_lane); \
        EACH_WORD(words[k].lane = of_lane[k]) \
    }

#ifdef JUMP_POLYNOMIALS
constant T ulpgate_polynomials[] = {JUMP_POLYNOMIALS};
#endif
#endif

static inline WORD NEXT(PLACE s, uint streams) {
#ifdef IMPL
    WORD words[STATE_WORDS], result;
    EACH_WORD(words[k] = GET(k))
    IMPL_CALL
    EACH_WORD(PUT(k, words[k]))
#else
    const WORD result = SCRAMBLED();
    UPDATE();
#endif
    return result;
}

KERNEL {
    const uint streams = at.s0, prelude = at.s1, stored = at.s4, stored_before = at.s5;
    const uint skipped = at.s2 + at.s3 * (uint)get_global_id(0);
    size_t stream = get_global_id(0) * W;
    global CELL *states = (global CELL *)out;
    global const CELL *from = stored_before ? states : (global const CELL *)in;
#if defined(IN_GLOBAL)
    PLACE s = states + stream;
#elif defined(IN_LOCAL)
    local WORD slots[LOCAL_SLOTS * STATE_WORDS];
    PLACE s = slots + get_local_id(0) * STATE_WORDS;
#else
    WORD s[STATE_WORDS];
#endif
    EACH_WORD(PUT(k, CONVERT(T, READ(from + k * streams + stream))))

#if defined(SEEDED)
    if (prelude) {
        const VECTOR(ulong) seed = READ(from + stream);
        for (uint bit = 0; bit < STATE_WORDS * T_BITS; bit += T_BITS) {
            const VECTOR(ulong) sum = seed + (bit / 64 + 1) * WEYL_STEP;
            PUT(bit / T_BITS, CONVERT(T, MIXED(sum) >> (bit % 64)));
        }
    }
#elif defined(JUMP_POLYNOMIALS)
    for (uint jumps = prelude ? STREAM_JUMPS(stream) : 0; jumps > 0; jumps--) {
        WORD sum[STATE_WORDS];
        EACH_WORD(sum[k] = (WORD)(0))
        for (uint bit = 0; bit < STATE_WORDS * T_BITS; bit++) {
            if ((ulpgate_polynomials[(prelude - 1) * STATE_WORDS + bit / T_BITS] >> (bit % T_BITS)) & 1) {
                EACH_WORD(sum[k] ^= GET(k))
            }
            NEXT(s, streams);
        }
        EACH_WORD(PUT(k, sum[k]))
    }
#endif

    for (uint call = 0; call < skipped; call++) {
        NEXT(s, streams);
    }
    for (uint call = 0; call < stored; call++) {
#ifdef IN_LOCAL
        // Each call is made by another work-item, so no compiler can keep the state in registers.
        barrier(CLK_LOCAL_MEM_FENCE);
        const size_t slot = (get_local_id(0) + call + 1) % get_local_size(0);
        s = slots + slot * STATE_WORDS;
        stream = (get_group_id(0) * get_local_size(0) + slot) * W;
#endif
        const WORD output = NEXT(s, streams);
        WRITE(states + (STATE_WORDS + stored_before + call) * streams + stream, STORED(output));
    }
#ifndef IN_GLOBAL
    EACH_WORD(WRITE(states + k * streams + stream, CONVERT(CELL, GET(k))))
#endif
}
