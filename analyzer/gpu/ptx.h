/* Reads the target and the kernels' declarations from PTX, CUDA's portable assembly. */
#pragma once

#include "signatures/model/gpu_target.h"
#include "signatures/model/kernel.h"
#include "support/error.h"

/* Appends the kernels that it defines. Errors do not name the file. */
MUST_CHECK Error *ptx_read(const char *text, GpuTarget *target, KernelVec *kernels);
