/* See cuda_runtime_api.h. */
#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __CUDACC__
#include <crt/common_functions.h>
#include <device_launch_parameters.h>
#include <nvcc_intrinsics.h>
#endif
