// The device's half of opencl/digests.c. `in` holds parts of at.s0 words, and each part has at.s1 work-items.
// at.s2 and s3 are the key, and the digests go to out + at.s4. WORDS_AN_ITEM is defined.

// As in reference/portable/lane.h, which needs double.
static ulong random_word(ulong key, uint counter) {
    ulong word = key + counter * 0x9e3779b97f4a7c15UL;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9UL;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebUL;
    return word ^ (word >> 31);
}

kernel void digest_parts(global const uchar *in, global uchar *out, uint8 at) {
    const uint item = (uint)get_global_id(0);
    const ulong key = (ulong)at.s3 << 32 | at.s2;
    global const uint *words = (global const uint *)in + item / at.s1 * at.s0;
    ulong sum = random_word(key, WORDS_AN_ITEM + item);
    // There are few work-items, so each must have many loads under way. No branch may lie between them.
#pragma unroll 32
    for (uint turn = 0; turn < WORDS_AN_ITEM; turn++) {
        const uint place = turn * at.s1 + item % at.s1;
        const uint word = words[min(place, at.s0 - 1)];
        sum += (random_word(key, turn) | 1) * (((ulong)word + 1) & -(ulong)(place < at.s0));
    }
    ((global ulong *)(out + at.s4))[item] = sum;
}
