/* Libraries test this macro before they declare their half-precision API. */
#pragma once
#define __CUDA_FP16_TYPES_EXIST__
typedef struct __half {
    unsigned short bits;
} __half, half;
typedef struct __half2 {
    unsigned int bits;
} __half2, half2;
