/* A way to compile the headers, and a forecast of which branches it takes. The forecast ignores the
 * order of definitions, so it only plans parses: the compiler says what was read. */
#pragma once

#include "analyzer/headers/header_set.h"

typedef enum Compiler {
    COMPILER_PLAIN,
    COMPILER_NEWER, /* the newest C++ standard */
    COMPILER_NVCC,  /* nvcc's pass for the host */
    COMPILER_DEVICE /* its pass for one GPU */
} Compiler;

typedef struct Configuration {
    Language language;
    Compiler compiler;
    unsigned gpu;     /* __CUDA_ARCH__, for COMPILER_DEVICE */
    Str standard;     /* NULL: the default */
    StrList features; /* macros that users define, as NAME=VALUE */
} Configuration;

/* Appends the configuration's -x, -std, -D and -include options. */
void configuration_add_arguments(const Configuration *configuration, const HeaderSet *set,
                                 StrVec *arguments);

static inline bool configuration_is_cuda(const Configuration *configuration) {
    return configuration->compiler >= COMPILER_NVCC;
}

typedef enum Chance { CHANCE_NEVER, CHANCE_MAYBE, CHANCE_SURE } Chance;

typedef struct Forecast {
    const HeaderSet *set;
    Configuration configuration;
    Map macros; /* name -> what is known of it */
    StrVec *switches;
    unsigned depth;
    Arena arena;
} Forecast;

static inline Forecast forecast_new(const HeaderSet *set, Configuration configuration) {
    return (Forecast){.set = set, .configuration = configuration};
}

/* Whether the compiler reads the branch. Unless `switches` is NULL, appends the macros that decide
 * this and that users may define. */
Chance forecast_branch(Forecast *forecast, const Header *header, int branch, StrVec *switches);
void forecast_free(Forecast *forecast);

/* Whether no configuration can take the branch, as under `#if 0`. */
bool branch_is_dead(const Header *header, int branch);
