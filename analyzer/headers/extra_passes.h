/* Plans the parses that read what the default configuration leaves out: CUDA, other C++ standards,
 * and features that users turn on. */
#pragma once

#include "analyzer/headers/schedule.h"

/* Adds the tasks of the next pass that has something to read. Adds none when finished. */
void plan_extra_passes(Schedule *schedule, TaskVec *tasks);

typedef VEC(unsigned) GpuVec;

/* The values of __CUDA_ARCH__ at which the headers' conditions may change, from the lowest. */
GpuVec gpu_thresholds(const HeaderSet *set);
