/* Gathers the GPU targets and kernels of one library, archive or standalone module. */
#pragma once

#include "analyzer/elf/elf_file.h"
#include "signatures/model/kernel.h"

typedef struct BuiltKernel {
    Kernel kernel;
    uint64_t targets; /* bits, by index in GpuCode */
    bool is_local;    /* in an anonymous namespace, or static */
} BuiltKernel;

enum { MOST_GPU_TARGETS = 64 };

/* A zeroed one is empty. */
typedef struct GpuCode {
    bool is_module; /* a cubin, PTX or fat binary of its own, whose kernels users look up */
    StrVec targets;
    size_t unread_entries[MOST_GPU_TARGETS]; /* by target: those whose kernels are unknown */
    VEC(BuiltKernel) kernels;
    Map numbers;                            /* a kernel's symbol -> 1 + its index */
    Text buffer;                            /* for the entry that is being read */
    uint64_t unpacked;                      /* bytes, so far */
    Error *target_failure, *kernel_failure; /* why some of either are unknown */
} GpuCode;

void gpu_code_free(GpuCode *code);

/* Reads the fat binaries of a library or object file, which starts at `base` in the open file. */
void gpu_code_read_sections(GpuCode *code, const ElfFile *file, int descriptor, uint64_t base);

/* Reads a standalone module, all of it or nothing. The error does not name the file. */
MUST_CHECK Error *gpu_code_read_module(GpuCode *code, const char *path);

/* Adds the targets and kernels of `library`, with its flag ARCHIVE. Where some of either are
 * unknown, it also adds an UNREADABLE one named gpu_unknown_target(). */
void gpu_code_store(const GpuCode *code, const Entity *library, Snapshot *snapshot);

/* Why a gap is due, or NULL. A library's kernels are private, so only a local fault or a limit
 * makes it one that they are unknown. */
Str gpu_code_gap(const GpuCode *code);
