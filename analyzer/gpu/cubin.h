/* Reads a cubin: an ELF file of machine code for one GPU target. */
#pragma once

#include "signatures/model/gpu_target.h"
#include "signatures/model/kernel.h"
#include "support/error.h"

/* Appends the kernels that it defines. Errors do not name the file. */
MUST_CHECK Error *cubin_read(Text *image, GpuTarget *target, KernelVec *kernels);
