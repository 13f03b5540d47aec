/* CUDA's vector types, with their real sizes and alignments. */
#pragma once
#define __SIGTRAIL_VECTORS(name, type)                                                             \
    typedef struct name##1 {                                                                       \
        type x;                                                                                    \
    }                                                                                              \
    name##1;                                                                                       \
    typedef struct __attribute__((aligned(2 * sizeof(type)))) name##2 {                            \
        type x, y;                                                                                 \
    }                                                                                              \
    name##2;                                                                                       \
    typedef struct name##3 {                                                                       \
        type x, y, z;                                                                              \
    }                                                                                              \
    name##3;                                                                                       \
    typedef struct __attribute__((aligned(sizeof(type) > 4 ? 16 : 4 * sizeof(type)))) name##4 {    \
        type x, y, z, w;                                                                           \
    }                                                                                              \
    name##4;
__SIGTRAIL_VECTORS(char, signed char)
__SIGTRAIL_VECTORS(uchar, unsigned char)
__SIGTRAIL_VECTORS(short, short)
__SIGTRAIL_VECTORS(ushort, unsigned short)
__SIGTRAIL_VECTORS(int, int)
__SIGTRAIL_VECTORS(uint, unsigned int)
__SIGTRAIL_VECTORS(long, long)
__SIGTRAIL_VECTORS(ulong, unsigned long)
__SIGTRAIL_VECTORS(longlong, long long)
__SIGTRAIL_VECTORS(ulonglong, unsigned long long)
__SIGTRAIL_VECTORS(float, float)
__SIGTRAIL_VECTORS(double, double)
typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int a = 1, unsigned int b = 1, unsigned int c = 1) : x(a), y(b), z(c) {
    }
#endif
} dim3;
