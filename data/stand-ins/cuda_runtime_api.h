/* The runtime's handles, for libraries that are packaged apart from CUDA. */
#pragma once
#include <crt/host_defines.h>
#include <limits.h>
#include <stddef.h>
#include <vector_types.h>
/* The newest release, so that no declaration hides behind a version test. */
#define CUDART_VERSION 13000
typedef enum cudaError { cudaSuccess } cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct cudaDeviceProp cudaDeviceProp;
/* Frameworks mirror the capture states, and assert that their values agree. */
enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone,
    cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated
};
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal };
enum cudaMemcpyKind { cudaMemcpyHostToHost };
#define cudaEventDisableTiming 2
