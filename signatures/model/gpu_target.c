#include "signatures/model/gpu_target.h"

#include <stdlib.h>
#include <string.h>

Str gpu_target_name(GpuTarget target) {
    static const char *const suffixes[] = {
        [GPU_PORTABLE] = "", [GPU_ONE_FAMILY] = "f", [GPU_ONE_ARCHITECTURE] = "a"};
    return str_format("%s_%u%s", target.is_ptx ? "compute" : "sm", target.capability,
                      suffixes[target.reach]);
}

GpuTarget gpu_target_parse(const char *name) {
    char *suffix = NULL;
    GpuTarget target = {.is_ptx = starts_with(name, "compute_")};
    target.capability = (unsigned)strtoul(name + strcspn(name, "0123456789"), &suffix, 10);
    target.reach = *suffix == 'a'   ? GPU_ONE_ARCHITECTURE
                   : *suffix == 'f' ? GPU_ONE_FAMILY
                                    : GPU_PORTABLE;
    return target;
}

Str gpu_unknown_target(void) {
    return str_intern("unreadable");
}

bool gpu_target_runs_on(GpuTarget code, unsigned capability) {
    if (code.reach == GPU_ONE_ARCHITECTURE)
        return code.capability == capability;
    bool crosses_majors = code.is_ptx && code.reach == GPU_PORTABLE;
    return code.capability <= capability &&
           (crosses_majors || code.capability / 10 == capability / 10);
}

Str spell_gpu_target(const char *name) {
    GpuTarget target = gpu_target_parse(name);
    const char *extent = target.reach == GPU_ONE_ARCHITECTURE ? " alone"
                         : target.reach == GPU_ONE_FAMILY     ? " and its family"
                         : target.is_ptx                      ? " and later"
                                                              : "";
    return str_format("%s for compute capability %u.%u%s", target.is_ptx ? "PTX" : "machine code",
                      target.capability / 10, target.capability % 10, extent);
}
