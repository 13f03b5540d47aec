/* What nvcc reads before any source. Its spaces become annotations, which libclang shows. */
#include <crt/host_defines.h>
#undef __location__
#define __location__(place) __attribute__((annotate(#place)))
#include <cuda_runtime.h>
