/* Libraries test this macro before they declare their 8-bit floating-point API. */
#pragma once
#define __CUDA_FP8_TYPES_EXIST__
typedef struct __nv_fp8_e4m3 {
    unsigned char bits;
} __nv_fp8_e4m3;
typedef struct __nv_fp8_e5m2 {
    unsigned char bits;
} __nv_fp8_e5m2;
