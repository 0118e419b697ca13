// One width of shuffle or shuffle2. CALLS shuffles x, or x and y, into each part of the item's results.
KERNEL {
    global const T *own = (global const T *)in + get_global_id(0) * (OPERAND_PLACES + ITEM_LANES);
    global T *results = (global T *)out + get_global_id(0) * ITEM_LANES;
    const VECTOR(T) x = ((global const VECTOR(T) *)own)[0], y = ((global const VECTOR(T) *)own)[1];
    CALLS
}
