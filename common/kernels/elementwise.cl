// One width of an element-wise function. The arguments start at in + at.s0, s1 and s2, and the outputs at
// out + at.s3 and s4. CALL(a, b, c, p) is the expression under test. HEAD is KERNEL, or nothing
// in a kernel that is already open.
#undef LOAD
#undef STORE
#if W == 3 && !PADDED
// PoCL's vload3 shuffles, which slows a short function by a fifth.
#define LOAD(type, base, i) \
    (VECTOR(type))(vload2(0, (global const type *)(base) + 3 * (i)), ((global const type *)(base))[3 * (i) + 2])
#define STORE(type, base, i, value) vstore3(value, i, (global type *)(base))
#else
#define LOAD(type, base, i) ((global const VECTOR(type) *)(base))[i]
#define STORE(type, base, i, value) ((global VECTOR(type) *)(base))[i] = (value)
#endif

#undef RUN
#define LOAD_SCALAR(type, base, i) ((global const type *)(base))[(i)*W]
#if ACCESSES
#define RUN(i, a, b, c) ACCESS(i, a)
#elif !defined(R1)
#define RUN(i, a, b, c) STORE(R0, out + at.s3, i, CALL(a, b, c, 0))
#else
// The pointer's target starts as the poison in the output, so a call that stores nothing is seen.
#define RUN(i, a, b, c) \
    { \
        VECTOR(R1) in_private; \
        *(POINTER(i)) = LOAD(R1, out + at.s4, i); \
        STORE(R0, out + at.s3, i, CALL(a, b, c, POINTER(i))); \
        STORE(R1, out + at.s4, i, *(POINTER(i))); \
    }
#endif
#define RUN_LOADED(i) RUN(i, ARGUMENT_0(i), ARGUMENT_1(i), ARGUMENT_2(i))

HEAD {
    const size_t item = get_global_id(0);
#ifdef LOCAL_SLOTS
    local VECTOR(R1) in_local[LOCAL_SLOTS];
#endif
#if defined(LITERAL_CALLS)
    // The item takes one vector from each of several rows, and each row has its own literals or narrowing.
    const size_t row = ROW_LANES / W;
    const size_t first = item / row * row * PER_ITEM + item % row;
    LITERAL_CALLS
#elif PER_ITEM > 1
    // Neighbouring items make their calls on different turns, and leave the loop at different times.
    uint done = 0;
    for (uint turn = (uint)item * 0x9e3779b9U; done < PER_ITEM; turn = turn * 1664525U + 1013904223U) {
        if (turn >> 31) {
            RUN_LOADED(item * PER_ITEM + done);
            done++;
        }
    }
#else
    RUN_LOADED(item);
#endif
}
