/* The variables that tell a GPU thread where it is. */
#pragma once
#include <vector_types.h>
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
