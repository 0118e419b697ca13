#pragma once
// The generators, as programs write them: in place, with rotate(). GET(k) and PUT(k, value) reach word k of
// the state, wherever that is, and WORD is its type.
#define TURNED(value, count) rotate(value, (WORD)(count))
#define XOR_INTO(k, value) PUT(k, GET(k) ^ (value))

#define XOSHIRO(a, b, into_second) \
    const WORD shifted = GET(1) << (a); \
    XOR_INTO(2, GET(0)); \
    XOR_INTO(3, GET(1)); \
    XOR_INTO(1, GET(into_second)); \
    XOR_INTO(0, GET(3)); \
    XOR_INTO(2, shifted); \
    PUT(3, TURNED(GET(3), b))
#define UPDATE_XOSHIRO(a, b, c) XOSHIRO(a, b, 2)
#define UPDATE_CONSTRUCT(a, b, c) XOSHIRO(a, b, 3)
#define UPDATE_XOROSHIRO(a, b, c) \
    XOR_INTO(1, GET(0)); \
    PUT(0, TURNED(GET(0), a) ^ GET(1) ^ (GET(1) << (b))); \
    PUT(1, TURNED(GET(1), c))
#define WEYL_STEP 0x9e3779b97f4a7c15UL
#define UPDATE_WEYL(a, b, c) PUT(0, GET(0) + WEYL_STEP)

#if STATE_WORDS == 4
#define LAST_WORD 3
#define STARRED_WORD 1
#else
#define LAST_WORD 1
#define STARRED_WORD 0
#endif
#define SCRAMBLER_PLUS(r) (GET(0) + GET(LAST_WORD))
#define SCRAMBLER_PLUS_PLUS(r) (TURNED(SCRAMBLER_PLUS(r), r) + GET(0))
#define SCRAMBLER_STAR_STAR(r) (TURNED(GET(STARRED_WORD) * (T)5, r) * (T)9)
#define SCRAMBLER_MIX(r) MIXED(GET(0) + WEYL_STEP)

#define FOLDED(x, count) ((x) ^ ((x) >> (count)))
#define MIXED(x) FOLDED(FOLDED(FOLDED(x, 30) * 0xbf58476d1ce4e5b9UL, 27) * 0x94d049bb133111ebUL, 31)

// Written out, since llvmpipe ends a work-item after 65535 turns of all its loops together.
#define AT_WORD(number, statement) { const uint k = number; statement; }
#if STATE_WORDS == 1
#define EACH_WORD(statement) AT_WORD(0, statement)
#elif STATE_WORDS == 2
#define EACH_WORD(statement) AT_WORD(0, statement) AT_WORD(1, statement)
#else
#define EACH_WORD(statement) AT_WORD(0, statement) AT_WORD(1, statement) AT_WORD(2, statement) AT_WORD(3, statement)
#endif
