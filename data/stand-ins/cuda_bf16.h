/* Libraries test this macro before they declare their bfloat16 API. */
#pragma once
#define __CUDA_BF16_TYPES_EXIST__
typedef struct __nv_bfloat16 {
    unsigned short bits;
} __nv_bfloat16, nv_bfloat16;
typedef struct __nv_bfloat162 {
    unsigned int bits;
} __nv_bfloat162, nv_bfloat162;
