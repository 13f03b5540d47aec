/* The driver's handles, for libraries that are packaged apart from CUDA. */
#pragma once
#include <stdint.h>
#include <stdlib.h>
#define CUDA_VERSION 13000
typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
