// One stream as a program would write it, for an explanation. The work-item starts from `state`, makes
// JUMPS jumps if JUMP_POLYNOMIAL is defined, and stores the output of call number CALLS.
#include "test_prng/recurrences.cl"
#define WORD VECTOR(T)
#define GET(k) s[k]
#define PUT(k, value) s[k] = (value)
#if STATE_WORDS == 1
#define WORDS_OF(p) {p[0]}
#elif STATE_WORDS == 2
#define WORDS_OF(p) {p[0], p[1]}
#else
#define WORDS_OF(p) {p[0], p[1], p[2], p[3]}
#endif

#ifndef NEXT
#define NEXT next
WORD next(WORD *s) {
    const WORD result = SCRAMBLED();
    UPDATE();
    return result;
}
#endif

#ifdef JUMP_POLYNOMIAL
constant T polynomial[] = {JUMP_POLYNOMIAL};
#endif
kernel void test(global const WORD *state, global WORD *out) {
    size_t i = get_global_id(0);
    WORD s[] = WORDS_OF(state);
#ifdef JUMP_POLYNOMIAL
    for (uint left = JUMPS; left > 0; left--) {
        WORD sum[STATE_WORDS] = {0};
        for (uint bit = 0; bit < STATE_BITS; bit++) {
            if (polynomial[bit / T_BITS] >> bit % T_BITS & 1) for (int k = 0; k < STATE_WORDS; k++) sum[k] ^= s[k];
            NEXT(s);
        }
        for (int k = 0; k < STATE_WORDS; k++) s[k] = sum[k];
    }
#endif
#if CALLS > 1
    for (int call = 1; call < CALLS; call++) NEXT(s);
#endif
    out[i] = NEXT(s);
}
