// One width of a work-group or sub-group function. The input is a value for each of at.s1 work-items, and then
// from byte at.s2 their control words. The output is their results, and from byte at.s3 their groups' sizes.
KERNEL {
#if OF_SUB_GROUPS
    // Only the last sub-group may be smaller than the others (OpenCL API, Mapping Work-items onto an ND-range).
    const uint id = get_sub_group_local_id(), size = get_sub_group_size(), max_size = get_max_sub_group_size();
    const uint start = get_sub_group_id() + 1 == get_num_sub_groups() ? (uint)get_local_size(0) - size : get_sub_group_id() * size;
#else
    const uint id = get_local_id(0), size = get_local_size(0), max_size = size, start = 0;
#endif
    const uint first = min((uint)(get_global_id(0) - get_local_id(0)) + start, at.s1 - 1), place = min(first + id, at.s1 - 1);
    global const uint *controls = (global const uint *)(in + at.s2);
    const uint own = controls[place] >> 1, common = controls[first] >> 1;
    ((global uint *)(out + at.s3))[place] = max_size << 16 | size;
    CALLS
}
