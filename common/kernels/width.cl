#pragma once
// For every kernel. Also defined: the scalar type T, its integer twins SIGNED_T and UNSIGNED_T, T_BITS, the
// width W, VECTOR(type) for that width, and KERNEL, the kernel's head.
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define AS(type, value) JOIN(as_, VECTOR(type))(value)
#define CONVERT(type, value) JOIN(convert_, VECTOR(type))(value)
