// ACCESS(i, a) makes call i of a load or a store F, whose pointer is to POINTEE. The kernel itself reads and
// writes that memory one ELEMENT at a time. out + at.s6 is in the guard that follows the output.
#undef STRIDE
#undef SPACE
#undef REACH
#undef PLACE
#undef ACCESS
#if W == 3 && ALIGNED
#define STRIDE 4
#else
#define STRIDE W
#endif

// PLACE sets p and offset. REACH elements on either side of their vector, or W if that is fewer, belong to
// this call alone.
#define GLOBAL_PLACES ((global ELEMENT *)(out + at.s5))
#define LOCAL_PLACES ((local ELEMENT *)local_places)
#define PRIVATE_PLACES(count) ELEMENT private_places[(count)*STRIDE] __attribute__((aligned(32)))
#if SPACE_NUMBER == 0
#define SPACE private
#define REACH 4
#define PLACE(i) PRIVATE_PLACES(6); SPACE ELEMENT *p = private_places; const size_t offset = 1 + (i) / W % 3
#elif SPACE_NUMBER == 1
#define SPACE global
#define REACH 1
#define PLACE(i) SPACE ELEMENT *p = GLOBAL_PLACES; const size_t offset = 3 * (i) + 1
#elif SPACE_NUMBER == 2
#define SPACE local
#define REACH 1
#define PLACE(i) SPACE ELEMENT *p = LOCAL_PLACES; const size_t offset = 3 * get_local_id(0) + 1
#elif SPACE_NUMBER == 4
// Neighbouring calls point into different spaces.
#define SPACE
#define REACH 1
#define PLACE(i) \
    PRIVATE_PLACES(3); \
    ELEMENT *p = private_places; \
    if ((i) / W % 3 == 1) p = GLOBAL_PLACES + 3 * STRIDE * (i); \
    if ((i) / W % 3 == 2) p = LOCAL_PLACES + 3 * STRIDE * get_local_id(0); \
    const size_t offset = 1
#endif

// Without cl_khr_fp16, ELEMENT is ushort where POINTEE is half. The kernel then goes byte by byte, since only a
// character type may alias another (C99 6.5).
#undef READ
#undef WRITE
#if BY_BYTES
#define BYTE(place, k) ((SPACE uchar *)&(place))[k]
#define READ(place) as_ushort((uchar2)(BYTE(place, 0), BYTE(place, 1)))
#define WRITE(place, bits) BYTE(place, 0) = as_uchar2(bits).s0, BYTE(place, 1) = as_uchar2(bits).s1
#else
#define READ(place) (place)
#define WRITE(place, element) (place) = (element)
#endif

// These go to EACH_LANE, since PoCL 7.1 miscompiles a loop under a switch.
#define POISON(k) WRITE(data[k], poison); if (k < REACH) { WRITE(data[-1 - k], poison); WRITE(data[STRIDE + k], poison); }
#define PUT(k) WRITE(data[k], value.lanes[k]);
#define TAKE(k) value.lanes[k] = READ(data[k]);
#define IS_SPOILT(k) || (k < REACH && (READ(data[-1 - k]) != poison || READ(data[STRIDE + k]) != poison))

// Unless it must be aligned, the pointer takes every place within a vector in turn.
#define PREPARE(i) \
    PLACE(i); \
    p += ALIGNED ? 0 : (i) % W; \
    SPACE ELEMENT *const data = p + offset * STRIDE; \
    const ELEMENT poison = *(global ELEMENT *)(out + at.s6); \
    union { VECTOR(ELEMENT) whole; ELEMENT lanes[W]; } value; \
    EACH_LANE(POISON)

#if STORES
// The padding after three aligned lanes may be written (OpenCL C, Vector Data Load and Store Functions).
#define ACCESS(i, a) \
    { \
        PREPARE(i) \
        F(a, offset, (SPACE POINTEE *)p); \
        EACH_LANE(TAKE) \
        STORE(R0, out + at.s3, i, value.whole); \
        if (0 EACH_LANE(IS_SPOILT)) out[at.s6 - 1] = ~out[at.s6]; \
    }
#elif SPACE_NUMBER != 3
#define ACCESS(i, a) \
    { \
        PREPARE(i) \
        value.whole = a; \
        EACH_LANE(PUT) \
        STORE(R0, out + at.s3, i, F(offset, (SPACE const POINTEE *)p)); \
    }
#elif STRIDE == W
// Constant memory is the input itself.
#define ACCESS(i, a) STORE(R0, out + at.s3, i, F(i, (constant POINTEE *)(in + at.s0)))
#else
// There, every fourth element is padding to an aligned load of three, and is loaded alone.
#define LOAD_ELEMENT(k) \
    { \
        const size_t place = first + k; \
        const VECTOR(R0) three = F(place / 4, p); \
        ((global R0 *)(out + at.s3))[place] = \
            place % 4 == 0 ? three.x : place % 4 == 1 ? three.y : place % 4 == 2 ? three.z : vload_half(place, p); \
    }
#define ACCESS(i, a) \
    { \
        constant POINTEE *const p = (constant POINTEE *)(in + at.s0); \
        const size_t first = 3 * (i); \
        EACH_LANE(LOAD_ELEMENT) \
    }
#endif
