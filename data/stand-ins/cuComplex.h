/* CUDA's complex numbers, with their real sizes and alignments. */
#pragma once
typedef struct __attribute__((aligned(8))) float2 {
    float x, y;
} cuFloatComplex, cuComplex;
typedef struct __attribute__((aligned(16))) double2 {
    double x, y;
} cuDoubleComplex;
