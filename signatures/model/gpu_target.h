/* CUDA's names for what GPU code is compiled for, and which GPUs can run it. */
#pragma once

#include "support/str.h"

typedef enum GpuReach {
    GPU_PORTABLE,
    GPU_ONE_FAMILY,       /* sm_100f */
    GPU_ONE_ARCHITECTURE, /* sm_90a */
} GpuReach;

typedef struct GpuTarget {
    bool is_ptx;
    unsigned capability; /* 86 for 8.6 */
    GpuReach reach;
} GpuTarget;

/* "sm_90a", or "compute_90" for PTX. */
Str gpu_target_name(GpuTarget target);
GpuTarget gpu_target_parse(const char *name);

/* The placeholder target name for GPU code that could not be read. */
Str gpu_unknown_target(void);

bool gpu_target_runs_on(GpuTarget code, unsigned capability);

/* "machine code for compute capability 8.6". */
Str spell_gpu_target(const char *name);
