/* CUDA's complex numbers. */
#pragma once
#include <vector_types.h>
typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;
