#include "signatures/model/conditions.h"

#include <inttypes.h>
#include <string.h>

bool condition_is_feature(Str condition) {
    return condition && !starts_with(condition, CONDITION_CXX) &&
           !str_equal(condition, CONDITION_NVCC) && !starts_with(condition, CONDITION_DEVICE);
}

Str condition_of(const Entity *entity) {
    if (!entity->least_gpu || condition_is_feature(entity->condition))
        return entity->condition;
    return str_format(CONDITION_DEVICE " >= %" PRIu32, entity->least_gpu);
}

Entity variant_from_declaration(Entity declaration) {
    declaration.space = SPACE_VARIANT;
    declaration.scope =
        str_format("%s;%s", condition_of(&declaration), declaration.scope ? declaration.scope : "");
    return declaration;
}

Entity declaration_from_variant(Entity variant) {
    const char *separator = strchr(variant.scope, ';');
    variant.space = SPACE_SOURCE;
    variant.scope = separator && separator[1] ? str_intern(separator + 1) : NULL;
    return variant;
}

Flags cuda_space_flags(void) {
    return FLAGS(FLAG_HOST, FLAG_DEVICE, FLAG_KERNEL, FLAG_CONSTANT_MEMORY, FLAG_SHARED_MEMORY,
                 FLAG_MANAGED);
}

Str spell_cuda_spaces(const Entity *entity) {
    return str_format("%s%s%s%s%s%s", HAS(entity, HOST) ? "__host__ " : "",
                      HAS(entity, DEVICE) ? "__device__ " : "",
                      HAS(entity, KERNEL) ? "__global__ " : "",
                      HAS(entity, CONSTANT_MEMORY) ? "__constant__ " : "",
                      HAS(entity, SHARED_MEMORY) ? "__shared__ " : "",
                      HAS(entity, MANAGED) ? "__managed__ " : "");
}
