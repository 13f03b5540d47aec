/* The handles that CUDA's interoperability headers name. Few machines have the real header. */
#pragma once
#include <stdint.h>
typedef uint32_t VdpDevice, VdpVideoSurface, VdpOutputSurface;
typedef int VdpGetProcAddress(VdpDevice device, uint32_t function, void **address);
