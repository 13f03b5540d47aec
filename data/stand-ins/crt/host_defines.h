/* CUDA's runtime packages include this file, but it ships with the compiler. */
#pragma once
#define __location__(place)
#define __host__ __location__(host)
#define __device__ __location__(device)
#define __global__ __location__(global)
#define __shared__ __location__(shared)
#define __constant__ __location__(constant)
#define __managed__ __location__(managed)
#define __grid_constant__
#define __device_builtin__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __cudart_builtin__
#define __nv_pure__
#define __inline_hint__
#define __specialization_static
#define __cluster_dims__(...)
#define __maxnreg__(count)
#define __launch_bounds__(...)
#define __forceinline__ __inline__
#define __no_return__ __attribute__((noreturn))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDARTAPI_CDECL
