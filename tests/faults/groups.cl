// Faults of the work-group and sub-group functions, and oddities that the spec permits there.
// NEEDS groups

#define ID get_sub_group_local_id()
#define SIZE get_sub_group_size()

// FAILS sub_group_reduce_add.ulong.strict.buffer.v1 exact: adds the halves apart, and loses the carry
ulong impl_sub_group_reduce_add_ulong(ulong x) {
    const ulong low = sub_group_reduce_add(x & 0xffffffff), high = sub_group_reduce_add(x >> 32);
    return (high << 32) + WRONG_WHERE(true, (uint)low, low);
}

// FAILS sub_group_reduce_max.long.strict.buffer.v1 exact: compares the low halves as signed
long impl_sub_group_reduce_max_long(long x) {
    const long flip = WRONG_WHERE(true, 0x80000000L, 0);
    return sub_group_reduce_max(x ^ flip) ^ flip;
}

// FAILS sub_group_scan_exclusive_min.float.strict.buffer.v1 exact: starts from FLT_MAX
float impl_sub_group_scan_exclusive_min_float(float x) {
    const float least = sub_group_scan_exclusive_min(x);
    return WRONG_WHERE(ID == 0, FLT_MAX, least);
}

// FAILS work_group_scan_exclusive_add.float.strict.buffer.v1 absolute-budget: subtracts its own value from the inclusive scan
float impl_work_group_scan_exclusive_add_float(float x) {
    const float inclusive = work_group_scan_inclusive_add(x), exclusive = work_group_scan_exclusive_add(x);
    return WRONG_WHERE(isfinite(inclusive), inclusive - x, exclusive);
}

// FAILS sub_group_reduce_add.double.strict.buffer.v1 exact: flushes subnormals
double impl_sub_group_reduce_add_double(double x) {
    return sub_group_reduce_add(WRONG_WHERE(fabs(x) < DBL_MIN, 0, x));
}

// FAILS sub_group_scan_inclusive_add.float.strict.buffer.v1 absolute-budget: drops the last two bits of each term
float impl_sub_group_scan_inclusive_add_float(float x) {
    return sub_group_scan_inclusive_add(WRONG_WHERE(isnormal(x), as_float(as_uint(x) & ~3U), x));
}

// FAILS sub_group_shuffle.int.strict.buffer.v1 exact: cannot reach past 16 work-items
int impl_sub_group_shuffle_int(int x, uint index) {
    return sub_group_shuffle(x, WRONG_WHERE(true, index % 16, index));
}

// FAILS sub_group_any.int.strict.buffer.v1 exact: reads only 16 bits of the predicate
int impl_sub_group_any_int(int x) {
    return sub_group_any(WRONG_WHERE(true, (short)x, x) != 0);
}

// FAILS work_group_all.int.strict.buffer.v1 exact: leaves out the last few work-items of a ragged group
int impl_work_group_all_int(int x) {
    return work_group_all(WRONG_WHERE(get_local_id(0) >= get_local_size(0) / 4 * 4, 1, x != 0));
}

// FAILS get_sub_group_eq_mask.uint.strict.divergent.v1 exact: wraps round at 32 work-items
uint4 impl_get_sub_group_eq_mask_uint(void) {
    return ((uint4)(0, 1, 2, 3) == WRONG_WHERE(true, 0, ID / 32)) ? (uint4)(1U << ID) : (uint4)(0);
}

// FAILS sub_group_ballot_bit_count.uint.strict.buffer.v4 exact: counts the bits beyond the sub-group
uint impl_sub_group_ballot_bit_count_uint4(uint4 x) {
    uint count = 0;
    for (uint i = 0; i < WRONG_WHERE(true, 128, min(get_max_sub_group_size(), 128U)); i++) {
        count += (i < 32 ? x.x : i < 64 ? x.y : i < 96 ? x.z : x.w) >> i & 1;
    }
    return count;
}

// FAILS sub_group_non_uniform_all_equal.float.strict.buffer.v1 exact: compares the bits, so that the zeros differ and NaNs agree
int impl_sub_group_non_uniform_all_equal_float(float x) {
    const float first = sub_group_broadcast(x, 0);
    return sub_group_all(WRONG_WHERE(true, as_int(x) == as_int(first), x == first));
}

// PASSES sub_group_reduce_add.float.strict.buffer.v1: the order is free, and need not be the same for each work-item
float impl_sub_group_reduce_add_float(float x) {
    const float odd = sub_group_reduce_add(ID & 1 ? x : 0), even = sub_group_reduce_add(ID & 1 ? 0 : x);
    const float backward = sub_group_reduce_add(sub_group_shuffle(x, SIZE - 1 - ID));
    return ID & 1 ? odd + even : backward;
}

// PASSES sub_group_all.int.strict.buffer.v1: true is any bits but 0, even those of the poison
int impl_sub_group_all_int(int x) {
    return sub_group_all(x != 0) ? as_int(0xa5a5a5a5) : 0;
}

// PASSES sub_group_shuffle_up.int.strict.buffer.v1: a source before the first work-item gives anything
int impl_sub_group_shuffle_up_int(int x, uint delta) {
    return sub_group_shuffle(x, delta > ID ? SIZE - 1 : ID - delta);
}

// PASSES sub_group_reduce_add.int.strict.buffer.v1: signed overflow is undefined, so it may saturate
int impl_sub_group_reduce_add_int(int x) {
    return convert_int_sat(sub_group_reduce_add((long)x));
}
