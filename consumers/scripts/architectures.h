/* The GPU architectures that a consumer's build scripts ask the compiler for. */
#pragma once

#include "consumers/consumer.h"
#include "consumers/scripts/script.h"
#include "signatures/model/snapshot.h"

typedef struct ArchitectureUse {
    Str name; /* "compute_70" or "sm_90a"; a list's "7.0" is the former */
    Str file;
    uint32_t line;
    bool is_guarded; /* a condition on a version decides whether the compiler sees it */
    ToolkitRange toolkits;
} ArchitectureUse;

typedef VEC(ArchitectureUse) ArchitectureUseVec;

/* Reads the CONSUMER_SCRIPT and CONSUMER_PYTHON files; unreadable scripts go into `gaps`. */
void architectures_read(const Consumer *consumer, ArchitectureUseVec *uses, GapVec *gaps);
