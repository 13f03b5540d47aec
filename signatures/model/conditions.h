/*
 * Declarations that depend on how users compile. One that only some configuration declares is in
 * SPACE_SOURCE, with a `condition`. Where a configuration declares a name otherwise than the
 * default one does, its version is a variant, in SPACE_VARIANT.
 */
#pragma once

#include "signatures/model/entity.h"

#define CONDITION_CXX "__cplusplus"
#define CONDITION_NEWER_CXX "__cplusplus >= 202002L"
#define CONDITION_UNNAMED "some feature"
#define CONDITION_NVCC "__CUDACC__"
#define CONDITION_DEVICE "__CUDA_ARCH__"

/* Whether users meet the condition by defining macros, not by their choice of compiler. */
bool condition_is_feature(Str condition);

/* "USE_CUDA" or "__CUDA_ARCH__ >= 800"; NULL if the entity needs nothing. */
Str condition_of(const Entity *entity);

/* The declaration as SPACE_VARIANT stores it, and the reverse. */
Entity variant_from_declaration(Entity declaration);
Entity declaration_from_variant(Entity variant);

/* The flags that say where CUDA code runs, and where a variable lives. */
Flags cuda_space_flags(void);

/* "__host__ __device__ " or "__constant__ "; "" for plain host code. */
Str spell_cuda_spaces(const Entity *entity);

static inline bool is_device_only(const Entity *entity) {
    return (HAS(entity, DEVICE) && !HAS(entity, HOST)) || HAS(entity, CONSTANT_MEMORY) ||
           HAS(entity, SHARED_MEMORY);
}
